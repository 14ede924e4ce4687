"""What a student reads in `perceptron/recipe`."""

from grader.api import Block, Grid, Message, PluralMessage, join_sentences, quote_input, typeset
from grader.toolkit.linear.rational import Rational
from grader.toolkit.threshold.parametric_gates import GATES
from grader.toolkit.threshold.unit import ThresholdUnit
from grader_perceptron.solvers.recipe import GateRecipeProblem, LinearRecipe
lazy from grader.toolkit.algebra.formatting import format_terms
lazy from grader.toolkit.threshold.messages import describe_conventions, describe_mismatch

BIAS_HINT = Message("It is added to the weighted sum. Give this or the threshold.")
THRESHOLD_HINT = Message("It is subtracted from the weighted sum, so threshold = −bias.")


def describe_question(problem: GateRecipeProblem) -> list[Block]:
    """Return the question."""
    task = Message(
        "One unit must compute the {gate} of {size} inputs. Each input is {off} for false or {on} for true. "
        "All inputs have the same weight. Give this weight, and the bias or the threshold. They may depend "
        "on {size}, and must be correct for every {size_range}.",
        gate=problem.gate.upper(),
        size=typeset(problem.size),
        size_range=typeset(f"{problem.size} ≥ 1"),
        off=problem.values[0],
        on=problem.values[1],
    )
    return [task, describe_conventions(problem.at_zero, problem.values)]


def describe_weight_field(size: str) -> Message:
    """Return the hint for the field `weight`."""
    return Message(
        "The weight of every input: a number, or an expression like `(7 {size} + 2)/{size}^2`.", size=size
    )


def format_bias(recipe: LinearRecipe, size: str) -> str:
    """Format the bias as an expression in `size`, with a positive term first if there is one."""
    terms: list[tuple[Rational, str]] = [(recipe.bias_slope, size), (recipe.bias_intercept, "")]
    return format_terms(terms if recipe.bias_slope > 0 else reversed(terms))


def explain_solution(problem: GateRecipeProblem, recipe: LinearRecipe) -> list[Block]:
    """Derive `recipe`, and check it on the extreme cases of the gate."""
    (off, on), weight = problem.values, recipe.weight

    def format_linear(slope: int, intercept: Rational) -> str:
        return typeset(format_terms([(slope, problem.size), (intercept, "")]))

    rows = []
    for case in GATES[problem.gate]:
        slope, intercept = weight * (off + (on - off) * case.per_input), weight * (on - off) * case.offset
        rows.append(
            [
                format_linear(case.per_input, case.offset),
                format_linear(slope, intercept),
                format_linear(slope + recipe.bias_slope, intercept + recipe.bias_intercept),
                Message("fires") if case.fires else Message("stays off"),
            ]
        )
    headings = [
        Message("true inputs"),
        Message("weighted sum"),
        Message("with the bias"),
        Message("the unit"),
    ]
    return [
        Message(
            "Give every input the weight {weight}. Each input that becomes true then changes the weighted "
            "sum by {step}. The gate changes its output at exactly one of these steps.",
            weight=weight,
            step=weight * (on - off),
        ),
        Message(
            "Put the threshold in the middle of that step, so that no sum is exactly 0. "
            "The bias is −threshold, which is {bias}.",
            bias=typeset(format_bias(recipe, problem.size)),
        ),
        Message("All other cases lie between these:"),
        Grid(headings, rows),
    ]


def describe_division_by_zero(problem: GateRecipeProblem, n: int, text: str) -> Message:
    """Say that the expression `text` is undefined for `n` inputs."""
    return Message(
        "For {size} = {n}, {text} divides by zero.", size=problem.size, n=n, text=quote_input(text)
    )


def describe_wrong_size(problem: GateRecipeProblem, n: int, true_count: int) -> Message:
    """Name a wrong case whose arithmetic is too long to show."""
    return PluralMessage(
        "For {size} = {n}, the unit is wrong when {count} of its inputs is true.",
        "For {size} = {n}, the unit is wrong when {count} of its inputs are true.",
        size=problem.size,
        n=n,
        count=true_count,
    )


def describe_wrong_sum(
    problem: GateRecipeProblem,
    unit: ThresholdUnit,
    n: int,
    true_count: int,
    input_sum: int,
    *,
    must_fire: bool,
) -> str:
    """Evaluate a wrong case. `unit` has the recipe's values for `n`, and `input_sum` as its only input."""
    gate = problem.gate.upper()
    values = Message(
        "For {size} = {n}, the weight is {weight} and the bias is {bias}.",
        size=problem.size,
        n=n,
        weight=unit.weights[0],
        bias=unit.bias,
    )
    arithmetic = PluralMessage(
        "With {count} true input and {false_count} false, the sum is {arithmetic}.",
        "With {count} true inputs and {false_count} false, the sum is {arithmetic}.",
        count=true_count,
        false_count=n - true_count,
        arithmetic=unit.format_arithmetic([input_sum]),
    )
    if must_fire:
        expectation = Message("But the {gate} is true.", gate=gate)
    else:
        expectation = Message("But the {gate} is false.", gate=gate)
    mismatch = describe_mismatch(unit.compute_sum([input_sum]), problem.at_zero, expectation)
    return join_sentences(values, arithmetic, mismatch)


def describe_other_gate(problem: GateRecipeProblem, gate: str) -> Message:
    """Say that the answer computes `gate`."""
    return Message(
        "Your unit computes {actual}, not {expected}.", actual=gate.upper(), expected=problem.gate.upper()
    )


def describe_unused_size(problem: GateRecipeProblem) -> Message:
    """Say that no constant answer is correct."""
    return Message(
        "No constant numbers are correct for every {size}. For this gate, your answer must depend on {size}.",
        size=problem.size,
    )
