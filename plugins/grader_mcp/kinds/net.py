"""mcp/net: a net of McCulloch-Pitts units for a formula or a table."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import replace
from functools import cached_property, partial
from itertools import chain
from typing import Any, override

from grader.api import (
    Block,
    ExportedAnswer,
    Frame,
    Kind,
    NetEditor,
    NetInputs,
    Record,
    Shape,
    Undecided,
    Verdict,
)
from grader.toolkit.boolean.normal_forms import DNF
from grader.toolkit.boolean.target_shape import BOOLEAN_FIELDS, make_target
from grader.toolkit.threshold.constraints import LIMIT_CODES, LIMIT_FIELDS, NET_CRITERIA, NetConstraints
from grader.toolkit.threshold.construction import ConstructedNet, select_net_within_limits
from grader.toolkit.threshold.diagnoses import NET_CODES, diagnose_net, generate_output_fixes
from grader.toolkit.threshold.gate_circuits import generate_circuits, remove_shortcuts
from grader.toolkit.threshold.generator import DnfGenerator
from grader.toolkit.threshold.readings import grade_readings
from grader_mcp.kinds.fixes import MCP_CODES, generate_fixes
from grader_mcp.kinds.notations import INVERTED_INPUTS, MCP_NET, NET_FIELDS
from grader_mcp.messages import net as messages
from grader_mcp.messages.diagrams import YOUR_NET, build_net_diagram
from grader_mcp.solvers.feedforward import McpNet, build_single_unit_net, compile_net
from grader_mcp.solvers.synthesis import convert_circuit, find_single_unit, insert_inverters
from grader_mcp.solvers.unit import McpUnit
lazy from grader_mcp.kinds.exports import export_net
lazy from grader_mcp.messages.frames import make_net_editor, simulate_net


class McpNetProblem:
    """A target, and the limits of its net."""

    def __init__(
        self, *, inverted_inputs: bool, layers: int | None, units: int | None, shortcuts: bool, **target: Any
    ) -> None:
        self.target, self.inverted = make_target(**target), inverted_inputs
        self.limits = NetConstraints(layers, units, shortcuts)

    @cached_property
    def solution(self) -> ConstructedNet[McpUnit]:
        return select_net_within_limits(self.limits, self._generate_nets())

    def _generate_nets(self) -> Iterator[ConstructedNet[McpUnit]]:
        """Yield the textbook constructions, and then a single unit if there is one."""
        inputs, inverted = self.target.inputs, self.inverted
        for circuit in generate_circuits(self.target, DNF, negate_clauses=True):
            gates = insert_inverters(circuit.gates, inputs, inverted=inverted)
            if not self.limits.shortcuts:
                gates = remove_shortcuts(gates, inputs)
            net = convert_circuit(gates, inputs, inverted=inverted)
            explain = partial(messages.explain_circuit, replace(circuit, gates=gates), net, inverted=inverted)
            yield ConstructedNet(net, explain)
        with suppress(Undecided):
            if unit := find_single_unit(self.target, inverted=inverted):
                net = build_single_unit_net(inputs, unit)
                yield ConstructedNet(net, partial(messages.explain_single_unit, net))


class McpNetKind(Kind[McpNetProblem, McpNet]):
    """Give a net of McCulloch-Pitts units that computes a formula or a table.

    Any net is accepted that is right on every input. The right function beyond a limit earns half.

    Limits: none on the number of inputs. Up to 20 inputs every row is tried. A formula of more goes to a SAT
    solver, and past its limits on wires and steps the answer is undecided.
    """

    name = "mcp/net"
    given = Record(McpNetProblem, **BOOLEAN_FIELDS, inverted_inputs=INVERTED_INPUTS, **LIMIT_FIELDS)
    example = "formula: x1 xor x2\nlayers: 2\n"
    criteria = NET_CRITERIA
    codes = NET_CODES | MCP_CODES | LIMIT_CODES
    generator = DnfGenerator()

    @override
    def describe(self, problem: McpNetProblem) -> list[Block]:
        question = messages.describe_problem(problem.target, inverted=problem.inverted)
        return [*question, *problem.limits.describe_limits()]

    @override
    def answer_shape(self, problem: McpNetProblem) -> Shape[McpNet]:
        return NET_FIELDS.refine(MCP_NET, inputs=list(problem.target.inputs), inverted=problem.inverted)

    @override
    def solve(self, problem: McpNetProblem) -> McpNet:
        return problem.solution.net

    @override
    def explain(self, problem: McpNetProblem) -> Sequence[Block]:
        return problem.solution.explain()

    @override
    def export_answer(self, problem: McpNetProblem, answer: McpNet, field: str, key: str) -> ExportedAnswer:
        if field:
            return ExportedAnswer()
        return export_net(answer, problem.target.inputs, inverted=problem.inverted)

    @override
    def grade(self, problem: McpNetProblem, answer: McpNet) -> Verdict:
        return grade_readings(partial(_grade_net, problem), answer)

    @override
    def sketch(self, problem: McpNetProblem, answer: McpNet) -> list[Block]:
        return build_net_diagram(answer, YOUR_NET)

    @override
    def get_editor(self, problem: McpNetProblem) -> NetEditor:
        return make_net_editor(problem.target.inputs, inverted=problem.inverted)

    @override
    def simulate(self, problem: McpNetProblem, answer: McpNet, inputs: NetInputs) -> list[Frame]:
        return simulate_net(answer, inputs)


def _grade_net(problem: McpNetProblem, net: McpNet) -> Verdict:
    target, compiled = problem.target, compile_net(net)
    violations = list(problem.limits.find_violations(net))
    if not (row := compiled.find_wrong_row(target)):
        return Verdict({"function": 1, "limits": int(not violations)}, violations)
    fixes = chain(
        generate_output_fixes(net, compile_net), generate_fixes(net, compiled, ("units", net.output))
    )
    findings = [messages.report_wrong_row(target, net, row), *diagnose_net(net, compiled, target, row, fixes)]
    return Verdict({"function": 0, "limits": 0}, findings + violations)
