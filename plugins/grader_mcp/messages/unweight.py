"""The text of mcp/unweight."""

from collections.abc import Sequence
from itertools import compress

from grader.api import Block, Finding, Math, Message, NumericText, join_sentences, show_number, typeset
from grader.toolkit.algebra.formatting import format_sum
from grader.toolkit.boolean.messages import introduce_row
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.linear.rational import Rational
from grader_mcp.messages.diagrams import THE_UNIT, YOUR_UNIT_WITH_VALUES, build_net_diagram
from grader_mcp.messages.units import describe_unit_output
from grader_mcp.solvers.feedforward import build_single_unit_net, evaluate_lines
from grader_mcp.solvers.problems import UnweightProblem
from grader_mcp.solvers.unit import McpUnit

STRICT_THRESHOLD = Message(
    "Your unit fires only when the sum is above the threshold. It must also fire when they are equal."
)
_MAX_SHOWN_TERMS = 12


def describe_problem(problem: UnweightProblem) -> list[Block]:
    """Return the question."""
    return [
        Message("Give a McCulloch-Pitts unit that fires exactly when this holds. Each input is 0 or 1."),
        _typeset_inequality(problem.inputs, problem.weights, problem.threshold),
        Message(
            "The unit fires when the number of active excitatory lines is at least its threshold. A line "
            "may be repeated, and then counts each time. No line may be inhibitory or inverted."
        ),
    ]


def explain_solution(problem: UnweightProblem) -> list[Block]:
    """Clear the denominators, and replace each weight by copies of its line."""
    scaled = problem.compiled.units[0]
    scaling = Message(
        "Multiply both sides by {factor}, the least common denominator. "
        "This factor is positive, so the inequality holds on the same inputs.",
        factor=scaled.weights[0] / problem.weights[0],
    )
    copying: str = Message(
        "An integer weight n has the same effect as n copies of its line, so repeat each line."
    )
    if scaled.bias > 0:
        copying = join_sentences(copying, Message("The sum is never below 0, so use the threshold 0."))
    diagram = build_net_diagram(build_single_unit_net(problem.inputs, problem.solution), THE_UNIT)
    return [scaling, _typeset_inequality(problem.inputs, scaled.weights, -scaled.bias), copying, *diagram]


def _typeset_inequality(inputs: Sequence[str], weights: Sequence[Rational], threshold: Rational) -> Math:
    terms = [(weight, f"·{name}") for name, weight in zip(inputs, weights, strict=True)]
    return typeset(f"{format_sum(terms)} ≥ {show_number(threshold)}")


def report_wrong_row(problem: UnweightProblem, unit: McpUnit, row: Example) -> Finding:
    """Report a `row` on which `unit` differs from the given unit."""
    active_weights = list(compress(problem.weights, row.x))
    total = sum(active_weights)
    arithmetic = show_number(total)
    if 1 < len(active_weights) <= _MAX_SHOWN_TERMS:
        arithmetic = NumericText(f"{' + '.join(map(show_number, active_weights))} = {arithmetic}")
    parameters = {"arithmetic": arithmetic, "threshold": problem.threshold}
    if total >= problem.threshold:
        expectation = Message(
            "The weighted sum is {arithmetic}, which is at least {threshold}, so your unit must fire.",
            **parameters,
        )
    else:
        expectation = Message(
            "The weighted sum is {arithmetic}, which is below {threshold}, so your unit must stay off.",
            **parameters,
        )
    rows, net = TargetFunction(problem.inputs), build_single_unit_net(problem.inputs, unit)
    lines = evaluate_lines(net, rows.get_bits(row))
    message = join_sentences(introduce_row(rows, row), expectation, describe_unit_output(unit, lines))
    blocks = build_net_diagram(net, YOUR_UNIT_WITH_VALUES, lines)
    return Finding("wrong-output", message, (), rows.make_witness(row), blocks)


def describe_unscaled_threshold(factor: Rational) -> Message:
    """Say that only the weights were multiplied by `factor`."""
    return Message(
        "Your numbers of copies are the weights times {factor}, which is correct. "
        "But your threshold does not match this factor.",
        factor=factor,
    )
