"""The plots, diagnoses and worked solution that the kinds with one unit share."""

from collections.abc import Collection

from grader.api import Block, Grid, Message, join_sentences, show_number, typeset
from grader.toolkit.boolean.messages import describe_target, plot_target
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.threshold.messages import UNIT_GOALS, describe_conventions
from grader.toolkit.threshold.unit import ThresholdUnit
from grader_perceptron.solvers.separation import SeparationProblem
lazy from grader_perceptron.messages.notation import (
    format_assignments,
    format_constraint,
    format_vector,
    list_weight_names,
)

MAX_SHOWN_ROWS = 32
SHADED_SIDE = Message("The unit fires on the shaded side.")
NEGATIONS_NOT_COUNTED = frozendict(
    bias=Message(
        "The bias does not count the negated inputs. With the values 0 and 1, `not x` is 1 − x, not −x."
    ),
    threshold=Message(
        "The threshold does not count the negated inputs. With the values 0 and 1, `not x` is 1 − x, not −x."
    ),
)
AND_OR_SWAPPED = frozendict(
    bias=Message("The unit computes the function with AND and OR swapped. Check the bias."),
    threshold=Message("The unit computes the function with AND and OR swapped. Check the threshold."),
)


def describe_unit_question(problem: SeparationProblem, *task: str) -> list[Block]:
    """Return a question of the sentences `task`, the target and the conventions."""
    target = problem.target
    conventions = describe_conventions(problem.at_zero, target.values)
    return [join_sentences(*task), *describe_target(target), conventions]


def describe_weights_question(problem: SeparationProblem) -> list[Block]:
    """Return the question of `perceptron/weights`."""
    task = Message("Give the weights, and the bias or the threshold, of one unit.")
    return describe_unit_question(problem, task, UNIT_GOALS[problem.target.source])


def get_row_heading(target: TargetFunction) -> Message:
    """Return the heading of a column of row names."""
    return Message("example") if target.examples else Message("row")


def plot_unit(
    target: TargetFunction, unit: ThresholdUnit, caption: str, marked: Collection[str] = ()
) -> list[Block]:
    """Plot the rows and the line of `unit`. Return [] unless it has two inputs."""
    if len(unit.weights) != 2:
        return []
    if not any(unit.weights):
        caption = Message("Both weights are 0, so there is no line. All points have the same sum.")
        return plot_target(target, caption, (), marked)
    return plot_target(target, join_sentences(caption, SHADED_SIDE), [unit.to_line()], marked)


def sketch_unit(target: TargetFunction, unit: ThresholdUnit) -> list[Block]:
    """Plot the student's `unit`."""
    return plot_unit(target, unit, Message("Your line."))


def plot_misclassified(target: TargetFunction, unit: ThresholdUnit, row: Example) -> list[Block]:
    """Plot the student's `unit`, and mark `row`."""
    return plot_unit(
        target, unit, Message("Your line. The point {name} is marked.", name=row.name), [row.name]
    )


def explain_constraints(problem: SeparationProblem) -> list[Block]:
    """Derive one inequality from each row."""
    target = problem.target
    rule = join_sentences(
        Message("Each example gives one inequality.")
        if target.examples
        else Message("Each row of the truth table gives one inequality."),
        Message(
            "The weighted sum is above the threshold θ = −bias where the unit must fire, "
            "and below θ where the unit must stay off."
        ),
    )
    if not _can_show_rows(problem):
        return [rule]
    rows = [
        [
            row.name,
            format_vector(row.x),
            Message("fires") if row.is_positive else Message("stays off"),
            typeset(format_constraint(row, problem.at_zero)),
        ]
        for row in target.rows
    ]
    inputs = typeset(f"({', '.join(target.inputs)})")
    return [rule, Grid([get_row_heading(target), inputs, Message("the unit"), Message("inequality")], rows)]


def explain_unit(problem: SeparationProblem, unit: ThresholdUnit) -> list[Block]:
    """Derive `unit` from the inequalities, and check it."""
    target = problem.target
    weights = format_assignments(list_weight_names(len(unit.weights)), unit.weights)
    threshold = Message(
        "Take the threshold θ = {threshold}, which is the bias {bias}.", threshold=-unit.bias, bias=unit.bias
    )
    if not _can_show_rows(problem):
        solution = Message("One solution has {weights}.", weights=weights)
        return [*explain_constraints(problem), join_sentences(solution, threshold)]
    method = Message(
        "Choose weights that give every positive point a larger weighted sum than every negative point, "
        "such as {weights}.",
        weights=weights,
    )
    checks = [
        [row.name, unit.format_arithmetic(row.x), show_number(target.values[row.is_positive])]
        for row in target.rows
    ]
    return [
        *explain_constraints(problem),
        join_sentences(
            method, *_describe_sum_bounds(target, unit), threshold, Message("Then check each sum.")
        ),
        Grid([get_row_heading(target), Message("w·x + bias"), Message("output")], checks),
        *plot_unit(target, unit, Message("One line that separates the classes.")),
        Message("Every other solution of the inequalities is also correct."),
    ]


def _can_show_rows(problem: SeparationProblem) -> bool:
    return problem.is_listed and len(problem.target.rows) <= MAX_SHOWN_ROWS


def _describe_sum_bounds(target: TargetFunction, unit: ThresholdUnit) -> list[str]:
    sentences: list[str] = []
    if sums := [unit.compute_sum(row.x) - unit.bias for row in target.rows if not row.is_positive]:
        sentences.append(Message("The negative points have sums of at most {bound}.", bound=max(sums)))
    if sums := [unit.compute_sum(row.x) - unit.bias for row in target.rows if row.is_positive]:
        sentences.append(Message("The positive points have sums of at least {bound}.", bound=min(sums)))
    return sentences
