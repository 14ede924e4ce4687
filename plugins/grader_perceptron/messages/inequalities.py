"""What a student reads in `perceptron/inequalities`."""

from collections.abc import Sequence

from grader.api import (
    Block,
    Grid,
    Message,
    PluralMessage,
    join_sentences,
    listing,
    quote_input,
    show_number,
    typeset,
)
from grader.toolkit.algebra.formatting import format_terms
from grader.toolkit.boolean.messages import introduce_row
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.linear.inequalities import Inequality
from grader.toolkit.threshold.messages import UNIT_GOALS, describe_wrong_sum
from grader.toolkit.threshold.unit import ThresholdUnit
from grader_perceptron.messages.notation import format_assignments, list_weight_names
from grader_perceptron.messages.separation import describe_unit_question, explain_constraints, plot_unit
from grader_perceptron.solvers.separation import SeparationProblem

FIELD_HINT = Message("Write each like `7 w1 - 1/2 >= 3 theta`. The bias `w0` is −theta.")
EMPTY_SYSTEM = Message("The list has no inequality.")
WRONG_STRICTNESS = Message(
    "Only the choice between `<` and `≤`, or between `>` and `≥`, is wrong. "
    "Check the rule for a sum of exactly 0."
)
SIGNS_FLIPPED = Message("Every inequality has the wrong direction.")
WRONG_THRESHOLD_SIGN = Message("θ has the wrong sign in every inequality. Note that `w0` is −θ.")


def describe_question(problem: SeparationProblem) -> list[Block]:
    """Return the question."""
    target = problem.target
    unknowns = PluralMessage(
        "One unit has the weight {weights} for {inputs}, and the threshold θ.",
        "One unit has the weights {weights} for {inputs}, and the threshold θ.",
        count=len(target.inputs),
        weights=listing(map(typeset, list_weight_names(len(target.inputs)))),
        inputs=listing(map(typeset, target.inputs)),
    )
    task = Message("Write inequalities that hold exactly when it does.")
    return [
        *describe_unit_question(problem, unknowns, UNIT_GOALS[target.source], task),
        Message("Write the threshold as `theta` or `θ`, or use the bias `w0`, which is −θ."),
    ]


def explain_solution(problem: SeparationProblem) -> list[Block]:
    """Derive the inequalities, and give one solution of them."""
    return [
        *explain_constraints(problem),
        Message("The inequalities have solutions, such as {unit}.", unit=_format_unit(problem.unit)),
        *plot_unit(problem.target, problem.unit, Message("The line of that solution.")),
    ]


def describe_count_limit(limit: int) -> Message:
    """Say that the list has more than `limit` inequalities."""
    return Message("The list exceeds the limit of {limit:,} inequalities.", limit=limit)


def describe_step_limit(limit: int) -> Message:
    """Say that parsing took more than `limit` steps."""
    return Message("Expanding the inequalities exceeds the limit of {limit:,} steps.", limit=limit)


def describe_admitted_unit(problem: SeparationProblem, unit: ThresholdUnit, row: Example) -> str:
    """Give a `unit` that satisfies the student's system but misclassifies `row`."""
    return join_sentences(
        Message("All your inequalities hold for {unit}.", unit=_format_unit(unit)),
        describe_wrong_sum(problem.target, row, unit, problem.at_zero),
    )


def plot_admitted_unit(target: TargetFunction, unit: ThresholdUnit, row: Example) -> list[Block]:
    """Plot the unit of `describe_admitted_unit`."""
    return plot_unit(target, unit, Message("A line that your inequalities allow."), [row.name])


def describe_admitted_zero(target: TargetFunction, row: Example, equation: str) -> str:
    """Say that the student's system allows `equation`, a sum of 0 for `row`."""
    message = Message(
        "It must not have a sum of exactly 0, but your inequalities allow {equation}. "
        "To check this, add that equation to your inequalities: they still have a solution.",
        equation=typeset(equation),
    )
    return join_sentences(introduce_row(target, row), message)


def describe_excluding_inequality(text: str) -> Message:
    """Return the first sentence of a finding about the inequality `text`."""
    return Message("The inequality {text} is false for some correct units.", text=quote_input(text))


def describe_excluded_zero(target: TargetFunction, row: Example) -> str:
    """Say that the student's inequality for `row` must not be strict."""
    message = Message("It may have a sum of exactly 0, but your inequality does not allow that.")
    return join_sentences(introduce_row(target, row), message)


def describe_satisfiable_opposite(opposite: str) -> Message:
    """Say that the correct system does not imply the inequality whose negation is `opposite`."""
    return Message(
        "To check this, write the inequality for each example or row. Yours is not among them, "
        "and they still have a solution when you add the opposite of yours, {opposite}.",
        opposite=typeset(opposite),
    )


def explain_contradiction(terms: Sequence[tuple[str, Inequality, int]]) -> tuple[Message, Grid]:
    """Add inequalities to a contradiction. Each of `terms` is a text, its inequality and a factor."""
    message = Message(
        "In fact, no unit satisfies all your inequalities. Multiply each simplified inequality in the table "
        "by its factor and add them. The result is {total} {relation} 0, which is false.",
        total=sum(factor * inequality.constant for _, inequality, factor in terms),
        relation=">" if any(inequality.strict for _, inequality, _ in terms) else "≥",
    )
    rows = [
        [text, typeset(format_inequality(inequality)), show_number(factor)]
        for text, inequality, factor in terms
    ]
    return message, Grid([Message("your inequality"), Message("simplified"), Message("factor")], rows)


def reveal_excluded_unit(target: TargetFunction, unit: ThresholdUnit, text: str) -> list[Block]:
    """Give a correct `unit` for which the inequality `text` is false, for a spoiler."""
    message = Message(
        "The unit with {unit} is correct, but {text} is false for it.",
        unit=_format_unit(unit),
        text=quote_input(text),
    )
    return [message, *plot_unit(target, unit, Message("A line that your inequality excludes."))]


def format_inequality(inequality: Inequality) -> str:
    """Format an `inequality` in the weights and the bias, with θ in place of the bias."""
    *weights, bias = inequality.coefficients
    names = list_weight_names(len(weights))
    terms = [*zip(weights, names, strict=True), (-bias, "θ"), (inequality.constant, "")]
    return f"{format_terms(terms)} {'>' if inequality.strict else '≥'} 0"


def _format_unit(unit: ThresholdUnit) -> str:
    names = [*list_weight_names(len(unit.weights)), "θ"]
    return format_assignments(names, [*unit.weights, -unit.bias], max_count=100)
