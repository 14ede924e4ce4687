"""mcp/gate: one McCulloch-Pitts unit for a formula or a table."""

from typing import override

from grader.api import Block, ExportedAnswer, Finding, Kind, Message, Record, Shape, Undecided, Verdict
from grader.toolkit.boolean.target_shape import BOOLEAN_FIELDS
from grader.toolkit.threshold.diagnoses import NET_CODES, confirm_fix
from grader_mcp.generators.gate import GateGenerator
from grader_mcp.kinds.fixes import MCP_CODES, generate_fixes
from grader_mcp.kinds.notations import INVERTED_INPUTS, MCP_GATE, UNIT_SHAPE
from grader_mcp.messages import gate as messages
from grader_mcp.messages.diagrams import YOUR_UNIT, build_net_diagram
from grader_mcp.solvers.feedforward import build_single_unit_net, compile_net
from grader_mcp.solvers.problems import GateProblem
from grader_mcp.solvers.synthesis import find_single_unit
from grader_mcp.solvers.unit import McpUnit
lazy from grader_mcp.kinds.exports import export_net


class GateKind(Kind[GateProblem, McpUnit]):
    """Give one McCulloch-Pitts unit that computes a formula or a table.

    Any unit is accepted that is right on every input. A target that no single unit computes is refused.

    Limits: none on the number of inputs. Up to 20 inputs every row is tried. A formula of more goes to a SAT
    solver, and past its limits on wires and steps the answer is undecided.
    """

    name = "mcp/gate"
    given = Record(GateProblem, **BOOLEAN_FIELDS, inverted_inputs=INVERTED_INPUTS)
    example = "formula: (x1 or x2) and not x3\n"
    criteria = {"answer": Message("the unit computes the target")}
    codes = {code: NET_CODES[code] for code in ("wrong-output", "and-or-swapped")} | MCP_CODES
    generator = GateGenerator()

    @override
    def verify(self, problem: GateProblem) -> list[Finding]:
        target, advice = problem.target, "Use the kind `mcp/net`."
        try:
            if problem.solution:
                return []
            if not problem.inverted and find_single_unit(target, inverted=True):
                advice = "Allow `inverted_inputs: true`, or use the kind `mcp/net`."
        except Undecided as error:
            return [Finding("limit", f"It is not known whether one unit is enough. {error}.", target.path)]
        message = f"No single McCulloch-Pitts unit computes this {target.source}. {advice}"
        return [Finding("no-single-unit", message, target.path)]

    @override
    def describe(self, problem: GateProblem) -> list[Block]:
        return messages.describe_problem(problem.target, inverted=problem.inverted)

    @override
    def answer_shape(self, problem: GateProblem) -> Shape[McpUnit]:
        return UNIT_SHAPE.refine(MCP_GATE, inputs=list(problem.target.inputs), inverted=problem.inverted)

    @override
    def solve(self, problem: GateProblem) -> McpUnit:
        assert problem.solution, "`verify` rejects a problem without a solution"
        return problem.solution

    @override
    def explain(self, problem: GateProblem) -> list[Block]:
        return messages.explain_solution(problem.target, self.solve(problem))

    @override
    def export_answer(self, problem: GateProblem, answer: McpUnit, field: str, key: str) -> ExportedAnswer:
        if field:
            return ExportedAnswer()
        inputs = problem.target.inputs
        return export_net(build_single_unit_net(inputs, answer), inputs, inverted=problem.inverted)

    @override
    def grade(self, problem: GateProblem, answer: McpUnit) -> Verdict:
        target = problem.target
        net = build_single_unit_net(target.inputs, answer)
        compiled = compile_net(net)
        if not (row := compiled.find_wrong_row(target)):
            return Verdict({"answer": 1})
        diagnosis = confirm_fix(target, row, generate_fixes(net, compiled, ()))
        return Verdict({"answer": 0}, [messages.report_wrong_row(target, net, row), *diagnosis])

    @override
    def sketch(self, problem: GateProblem, answer: McpUnit) -> list[Block]:
        return build_net_diagram(build_single_unit_net(problem.target.inputs, answer), YOUR_UNIT)
