"""mcp/unweight: a McCulloch-Pitts unit that is equivalent to a unit with positive weights."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import override

from grader.api import (
    Block,
    Finding,
    Kind,
    ListOf,
    Message,
    Number,
    Record,
    Shape,
    Undecided,
    Unreadable,
    Verdict,
    show_number,
)
from grader_mcp.generators.unweight import UnweightGenerator
from grader_mcp.kinds.notations import MCP_GATE, make_unit_shape
from grader_mcp.messages import unweight as messages
from grader_mcp.messages.diagrams import YOUR_UNIT, build_net_diagram
from grader_mcp.solvers.feedforward import build_single_unit_net
from grader_mcp.solvers.problems import UnweightProblem
from grader_mcp.solvers.unit import McpUnit


def _make_problem(weights: tuple[Fraction, ...], threshold: Fraction) -> UnweightProblem:
    for index, weight in enumerate(weights):
        if weight <= 0:
            message = f"The weights must be above 0, but this one is {show_number(weight)}."
            raise Unreadable(message, code="out-of-range", path=("weights", index))
    return UnweightProblem(weights, threshold)


class UnweightKind(Kind[UnweightProblem, McpUnit]):
    """Replace a unit that has positive rational weights by a McCulloch-Pitts unit without inhibition.

    Any unit is accepted that fires on the same inputs, whether or not it comes from clearing denominators.

    Limits: none on the number of inputs. Up to 20 inputs every row is tried. More go to a SAT solver, and
    past its limits on wires and steps the answer is undecided.
    """

    name = "mcp/unweight"
    given = Record(
        _make_problem,
        weights=ListOf(Number(), least=1).about("The weights of x1, x2, …, all above 0."),
        threshold=Number().about("The unit fires when w·x is at least this."),
    )
    example = "weights: [1/2, 1/3, 1/4]\nthreshold: 3/4\n"
    criteria = {"answer": Message("the unit fires exactly when w·x reaches the threshold")}
    codes = {
        "wrong-output": "the two units differ on the input shown",
        "rule-at-zero": "the unit does not fire where the sum equals the threshold",
        "threshold-not-scaled": "the weights were scaled correctly, but the threshold was not",
    }
    generator = UnweightGenerator()

    @override
    def describe(self, problem: UnweightProblem) -> list[Block]:
        return messages.describe_problem(problem)

    @override
    def answer_shape(self, problem: UnweightProblem) -> Shape[McpUnit]:
        unit = make_unit_shape(replaces_weights=True)
        return unit.refine(MCP_GATE, inputs=list(problem.inputs), inverted=False, inhibitors=False)

    @override
    def solve(self, problem: UnweightProblem) -> McpUnit:
        return problem.solution

    @override
    def explain(self, problem: UnweightProblem) -> list[Block]:
        return messages.explain_solution(problem)

    @override
    def grade(self, problem: UnweightProblem, answer: McpUnit) -> Verdict:
        if not (row := problem.find_differing_row(answer)):
            return Verdict({"answer": 1})
        finding = messages.report_wrong_row(problem, answer, row)
        return Verdict({"answer": 0}, [finding, *_diagnose_threshold(problem, answer, finding.witness)])

    @override
    def sketch(self, problem: UnweightProblem, answer: McpUnit) -> list[Block]:
        return build_net_diagram(build_single_unit_net(problem.inputs, answer), YOUR_UNIT)


def _diagnose_threshold(
    problem: UnweightProblem, unit: McpUnit, witness: Mapping[str, object]
) -> list[Finding]:
    with suppress(Undecided):
        if not problem.find_differing_row(unit, at_zero="negative"):
            return [Finding("rule-at-zero", messages.STRICT_THRESHOLD, ("threshold",), witness)]
    factors = {unit.excite.get(name, 0) / w for name, w in zip(problem.inputs, problem.weights, strict=True)}
    if len(factors) == 1 and (factor := factors.pop()):
        message = messages.describe_unscaled_threshold(factor)
        return [Finding("threshold-not-scaled", message, ("threshold",), witness)]
    return []
