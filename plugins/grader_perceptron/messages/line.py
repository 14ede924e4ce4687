"""What a student reads in `perceptron/line`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from grader.api import (
    Block,
    Line,
    Message,
    NumericText,
    Plot,
    PlotPoint,
    join_sentences,
    listing,
    quote_input,
    show_number,
    typeset,
    typeset_number,
)
from grader.toolkit.algebra.expression import Comparison
from grader.toolkit.algebra.formatting import format_terms
from grader.toolkit.linear.inequalities import Inequality
from grader.toolkit.threshold.messages import AT_ZERO_RULES, describe_activation
from grader_perceptron.messages.separation import SHADED_SIDE
from grader_perceptron.solvers.line import LineProblem

_MAX_SHOWN_DECIMALS = 12

CHAIN_NOT_ALLOWED = Message("Write one inequality, not a chain of inequalities.")
WRONG_STRICTNESS = Message(
    "Only the points on the line itself are wrong. Check the choice between `<` and `≤`, or `>` and `≥`."
)
WRONG_SIDE = Message("The line is correct, but your inequality describes its other side.")
NOT_REVERSED = join_sentences(WRONG_SIDE, Message("Dividing by a negative number reverses an inequality."))
WRONG_CONSTANT_SIGN = Message("The constant has the wrong sign. Note that threshold = −bias.")
ROUNDING = Message(
    "Your line is close to the correct line, so the cause may be rounding. Write exact numbers, such as "
    "fractions. You may round a number only if its decimals never end, and then you must keep at least "
    "two decimal places."
)


def describe_question(problem: LineProblem) -> list[Block]:
    """Return the question."""
    unit = problem.unit
    pairs = [
        Message("{weight} for {input}", weight=typeset_number(weight), input=typeset(name))
        for name, weight in zip(unit.inputs, unit.weights, strict=True)
    ]
    weights = listing(pairs, max_count=1000)
    if unit.as_threshold:
        definition = Message(
            "A unit has the weights {weights}, and the threshold {threshold}.",
            weights=weights,
            threshold=typeset_number(-unit.bias),
        )
    else:
        definition = Message(
            "A unit has the weights {weights}, and the bias {bias}.",
            weights=weights,
            bias=typeset_number(unit.bias),
        )
    task = [Message("Its inputs are real numbers. Write an inequality that holds exactly where it fires.")]
    if problem.solved_index is not None:
        name = typeset(unit.inputs[problem.solved_index])
        task.append(Message("The left side must be {input} alone.", input=name))
    rule = Message(
        "A unit's sum is w·x + bias, which is w·x − threshold. Above 0 the unit fires; below 0 it stays off."
    )
    return [join_sentences(definition, *task), join_sentences(rule, AT_ZERO_RULES[_get_rule(problem)])]


def describe_field(inputs: Sequence[str]) -> Message:
    """Return the hint for the field `fires_when`."""
    example = f"{inputs[-1]} >= 5/11 {inputs[0]} - 0.01" if len(inputs) > 1 else f"{inputs[0]} >= 5/11"
    return Message("An inequality with <, <=, > or >=, such as `{example}`.", example=example)


def format_steps(problem: LineProblem) -> list[str]:
    """Format the firing condition, then with one input on the left, then divided by that input's weight."""
    unit, (greater, less) = problem.unit, "><" if problem.firing.strict else "≥≤"
    terms = [*zip(unit.weights, unit.inputs, strict=True), (unit.bias, "")]
    condition = f"{format_terms(terms)} {greater} 0"
    if problem.solved_index is None:
        return [condition]
    weight, name = terms.pop(problem.solved_index)
    moved = format_terms((-coefficient, variable) for coefficient, variable in terms)
    divided = format_terms((Fraction(-coefficient, weight), variable) for coefficient, variable in terms)
    return [
        condition,
        f"{format_terms([(weight, name)])} {greater} {moved}",
        f"{name} {greater if weight > 0 else less} {divided}",
    ]


def explain_solution(problem: LineProblem) -> list[Block]:
    """Solve the firing condition step by step."""
    unit, index, steps = problem.unit, problem.solved_index, list(map(typeset, format_steps(problem)))
    blocks: list[Block] = [Message("The unit fires when {step}.", step=steps[0])]
    if index is not None:
        name, weight = typeset(unit.inputs[index]), unit.weights[index]
        blocks.append(Message("Keep only {input} on the left: {step}.", input=name, step=steps[1]))
        parameters = {"weight": typeset_number(weight), "step": steps[2]}
        if weight < 0:
            blocks.append(
                Message(
                    "Divide by {weight}. It is negative, so reverse the inequality: {step}.", **parameters
                )
            )
        elif weight != 1:
            blocks.append(Message("Divide by {weight}: {step}.", **parameters))
    return [*blocks, *_plot_half_plane(problem, problem.firing, SHADED_SIDE, ())]


def describe_wrong_point(
    problem: LineProblem,
    comparison: Comparison,
    point: Sequence[Fraction],
    exact_values: Mapping[str, Fraction],
) -> str:
    """Evaluate the unit and the student's `comparison` at a `point` where they disagree."""
    unit = problem.unit
    coordinates = NumericText(
        ", ".join(f"{name} = {show_number(x)}" for name, x in zip(unit.inputs, point, strict=True))
    )
    left, right = (show_number(side.evaluate_at(*point)) for side in (comparison.left, comparison.right))
    value = NumericText(f"{left} {comparison.relation} {right}")
    return join_sentences(
        Message("Consider the point {point}.", point=coordinates),
        Message("The sum is {arithmetic}.", arithmetic=unit.format_arithmetic(point)),
        describe_activation(unit.compute_sum(point), _get_rule(problem)),
        Message("But your inequality gives {value}, which is false.", value=value)
        if problem.firing.holds_at(point)
        else Message("But your inequality gives {value}, which is true.", value=value),
        *(
            Message("Your decimal {decimal} was read as {value}.", decimal=quote_input(text), value=exact)
            for text, exact in list(exact_values.items())[:_MAX_SHOWN_DECIMALS]
        ),
    )


def describe_unsolved(name: str) -> Message:
    """Say that the inequality is not solved for the input `name`."""
    return Message(
        "{input} must be alone on the left side, and must not be on the right side.", input=quote_input(name)
    )


def plot_claim(problem: LineProblem, claim: Inequality, witness: Sequence[Fraction] = ()) -> list[Block]:
    """Plot the student's inequality `claim`, and mark `witness` if there is one."""
    return _plot_half_plane(problem, claim, Message("Your inequality holds on the shaded side."), witness)


def _get_rule(problem: LineProblem) -> str:
    # Under `at_zero: mistake`, the unit does not fire on its line.
    return "negative" if problem.firing.strict else "positive"


def _plot_half_plane(
    problem: LineProblem, inequality: Inequality, caption: str, witness: Sequence[Fraction]
) -> list[Block]:
    if len(inequality.coefficients) != 2 or not any(inequality.coefficients):
        return []
    a, b, c = map(Fraction, [*inequality.coefficients, inequality.constant])
    points = []
    if witness:
        fires = problem.firing.holds_at(witness)
        points.append(PlotPoint((witness[0], witness[1]), style="on" if fires else "off", marked=True))
    return [Plot(caption, points, [Line(a, b, c)], axes=(problem.unit.inputs[0], problem.unit.inputs[1]))]
