"""The kind `perceptron/line`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import replace
from typing import override

from grader.api import (
    Block,
    Finding,
    Kind,
    Message,
    Notation,
    Record,
    Shape,
    Text,
    Unreadable,
    Verdict,
    listing,
    quote_input,
    suggest_spelling,
)
from grader.toolkit.algebra.expression import Comparison, parse_comparisons
from grader.toolkit.boolean.target import make_input_names
from grader.toolkit.boolean.target_shape import INPUTS, VALUES
from grader.toolkit.linear.inequalities import Inequality
from grader.toolkit.threshold.misconceptions import MISCONCEPTION_CODES
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.unit_shape import AT_ZERO, make_unit_shape
from grader_perceptron.solvers.line import (
    LineProblem,
    find_distinguishing_point,
    have_equal_terms,
    is_solved_for,
)
lazy from grader.toolkit.algebra.decimals import is_near_miss, restore_exact_values
lazy from grader.toolkit.algebra.formatting import to_ascii_operators
lazy from grader.toolkit.algebra.typesetting import typeset_expression
lazy from grader_perceptron.generators.line import LineGenerator
lazy from grader_perceptron.messages import line as messages

_PATH = ("fires_when",)

type Answer = Mapping[str, Comparison]


def _make_problem(
    unit: ThresholdUnit, inputs: tuple[str, ...] | None, solve_for: str | None, at_zero: str, values: object
) -> LineProblem:
    if inputs:
        unit = _rename_inputs(unit, inputs)
    if not any(unit.weights):
        raise Unreadable("All the weights are 0, so the unit has no line.", path=("unit", "weights"))
    firing = Inequality(unit.weights, unit.bias, strict=at_zero != "positive").normalize_scale()
    return LineProblem(unit, at_zero, _find_solved_index(unit, solve_for), firing)


def _rename_inputs(unit: ThresholdUnit, inputs: tuple[str, ...]) -> ThresholdUnit:
    """Return `unit` over `inputs`. Its weights must either name them or be a list in their order."""
    if set(unit.inputs) <= set(inputs):
        weight_by_name = dict(zip(unit.inputs, unit.weights, strict=True))
        return replace(unit, inputs=inputs, weights=tuple(weight_by_name.get(name, 0) for name in inputs))
    if unit.inputs != make_input_names(len(inputs)):
        message = f"The unit's weights are not for {listing(map(quote_input, inputs))}."
        raise Unreadable(message, code="unknown-name", path=("inputs",))
    return replace(unit, inputs=inputs)


def _find_solved_index(unit: ThresholdUnit, solve_for: str | None) -> int | None:
    name = solve_for or unit.sources[-1]
    if name in unit.sources:
        return unit.inputs.index(name)
    if name in unit.inputs:
        message = f"{quote_input(name)} has the weight 0, so the inequality cannot be solved for it."
        raise Unreadable(message, path=("solve_for",))
    if name.casefold() == "none":
        return None
    message = f"{quote_input(name)} is not an input. {suggest_spelling(name, [*unit.inputs, 'none'])}"
    raise Unreadable(message, code="unknown-name", path=("solve_for",))


def _parse_inequality(text: str, names: Sequence[str]) -> Comparison:
    # `0.333…` is a truncated decimal. Spaces keep the column of a syntax error.
    text = re.sub(r"(?<=[0-9]{2})(\.\.\.|…)", lambda ellipsis: " " * len(ellipsis[0]), text)
    comparisons = parse_comparisons(text, names)
    if len(comparisons) > 1:
        raise Unreadable(messages.CHAIN_NOT_ALLOWED, code="not-an-inequality")
    return comparisons[0]


INEQUALITY: Notation[str, Comparison] = Notation(
    "inequality",
    _parse_inequality,
    lambda comparison, **_: comparison.left.text,
    typeset=lambda comparison, names, **_: [typeset_expression(comparison.left.text, names)],
)


class LineKind(Kind[LineProblem, Answer]):
    """Write the inequality that says where a given unit fires.

    It must hold at exactly those points. One that is wrong only on the line itself, or that is not solved
    for the requested input, earns half. A number with no finite decimal expansion may be rounded or
    truncated to two or more decimal places, as 0.67 or 0.66 for 2/3. Every other number must be exact.

    Limits: an inequality of 1,000,000 characters. Past 1,000,000 steps of the search for the exact values of
    its decimals, which takes some hundreds of inputs, the answer is undecided.
    """

    name = "perceptron/line"
    given = Record(
        _make_problem,
        unit=make_unit_shape().about("The unit, like {weights: [3, -2], threshold: 1}."),
        inputs=INPUTS.optional(None, "The inputs' names in order, if they are not x1, x2, …"),
        solve_for=Text().optional(
            None, "The input to stand alone on the left: the last with a weight, or `none` for any form."
        ),
        at_zero=AT_ZERO,
        values=replace(VALUES, doc="Off and on, which do not change where the unit fires."),
    )
    example = "unit: {weights: [3, -2], threshold: 1}\n"
    criteria = {
        "side": Message("the line is correct, and so is its side"),
        "form": Message(
            "and the inequality is correct on the line itself, and solved for the requested input"
        ),
    }
    codes = {
        "wrong-point": "at some point the inequality and the unit disagree",
        "rounding": "the line is close, but a number is not exact or is rounded too much",
        "not-solved": "the requested input is not alone on the left",
        "not-turned": "the inequality was not reversed after a division by a negative weight",
        **MISCONCEPTION_CODES,
    }

    @property
    @override
    def generator(self) -> LineGenerator:
        return LineGenerator()

    @override
    def verify(self, problem: LineProblem) -> Iterable[Finding]:
        for name in problem.unit.inputs:
            if not name[:1].isalpha():
                message = f"{quote_input(name)} is not a valid variable. Start an input's name with a letter."
                yield Finding("bad-name", message, ("unit", "weights", name))

    @override
    def describe(self, problem: LineProblem) -> Sequence[Block]:
        return messages.describe_question(problem)

    @override
    def answer_shape(self, problem: LineProblem) -> Shape[Answer]:
        inputs = problem.unit.inputs
        inequality = Text().refine(INEQUALITY, names=list(inputs))
        return Record(
            dict,
            fires_when=inequality.about(
                messages.describe_field(inputs), label=Message("The unit fires when")
            ),
        )

    @override
    def get_grid_axes(self, problem: LineProblem) -> tuple[str, str] | None:
        inputs = problem.unit.inputs
        return (inputs[0], inputs[1]) if len(inputs) == 2 else None

    @override
    def solve(self, problem: LineProblem) -> Answer:
        text = to_ascii_operators(messages.format_steps(problem)[-1])
        return {"fires_when": _parse_inequality(text, problem.unit.inputs)}

    @override
    def explain(self, problem: LineProblem) -> Sequence[Block]:
        return messages.explain_solution(problem)

    @override
    def grade(self, problem: LineProblem, answer: Answer) -> Verdict:
        unit, firing, index = problem.unit, problem.firing, problem.solved_index
        exact = Inequality(unit.weights, unit.bias)
        comparison, exact_values = restore_exact_values(answer["fires_when"], unit.inputs, exact)
        claim = comparison.to_inequality(len(unit.inputs)).normalize_scale()
        findings = []
        if claim != firing:
            point = find_distinguishing_point(firing, claim)
            message = messages.describe_wrong_point(problem, comparison, point, exact_values)
            plot = messages.plot_claim(problem, claim, point)
            findings.append(Finding("wrong-point", message, _PATH, {"point": list(point)}, plot))
            findings += _diagnose_signs(problem, claim) or _diagnose_rounding(problem, comparison, exact)
        is_side_correct = have_equal_terms(claim, firing)
        if is_side_correct and index is not None and not is_solved_for(comparison, index):
            name = unit.inputs[index]
            findings.append(Finding("not-solved", messages.describe_unsolved(name), _PATH, {"input": name}))
        return Verdict({"side": int(is_side_correct), "form": int(not findings)}, findings)

    @override
    def sketch(self, problem: LineProblem, answer: Answer) -> Sequence[Block]:
        return messages.plot_claim(problem, answer["fires_when"].to_inequality(len(problem.unit.inputs)))


def _diagnose_signs(problem: LineProblem, claim: Inequality) -> list[Finding]:
    firing, index = problem.firing, problem.solved_index
    if have_equal_terms(claim, firing):
        return [Finding("rule-at-zero", messages.WRONG_STRICTNESS, _PATH)]
    if have_equal_terms(claim.get_complement(), firing):
        if index is not None and firing.coefficients[index] < 0:
            return [Finding("not-turned", messages.NOT_REVERSED, _PATH)]
        return [Finding("signs-flipped", messages.WRONG_SIDE, _PATH)]
    if have_equal_terms(claim, replace(firing, constant=-firing.constant)):
        return [Finding("bias-threshold-confused", messages.WRONG_CONSTANT_SIGN, _PATH)]
    return []


def _diagnose_rounding(problem: LineProblem, comparison: Comparison, exact: Inequality) -> list[Finding]:
    names = problem.unit.inputs
    if is_near_miss(comparison, names, exact):
        return [Finding("rounding", messages.ROUNDING, _PATH)]
    # Rounding must not hide a constant with the wrong sign.
    restored, _ = restore_exact_values(comparison, names, replace(exact, constant=-exact.constant))
    return _diagnose_signs(problem, restored.to_inequality(len(names)).normalize_scale())
