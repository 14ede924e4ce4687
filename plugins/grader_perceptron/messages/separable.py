"""What a student reads in `perceptron/separable`."""

from collections.abc import Mapping, Sequence

from grader.api import (
    Block,
    Grid,
    Message,
    NumericText,
    join_sentences,
    listing,
    quote_input,
    show_number,
    suggest_spelling,
    typeset,
)
from grader.toolkit.algebra.formatting import format_factor, format_terms
from grader.toolkit.boolean.messages import plot_target
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.threshold.messages import UNIT_GOALS
from grader.toolkit.threshold.unit import ThresholdUnit
from grader_perceptron.messages.notation import (
    format_constraint,
    format_relation,
    format_vector,
    format_weighted_sum,
)
from grader_perceptron.messages.separation import (
    describe_unit_question,
    explain_unit,
    get_row_heading,
    plot_unit,
)
from grader_perceptron.solvers.separation import InfeasibilityCertificate, SeparationProblem

EMPTY_CONFLICT = Message("The conflict is empty.")
_MAX_SHOWN_SUMS = 6


def describe_question(problem: SeparationProblem) -> list[Block]:
    """Return the question. It is the same whether or not the target is separable."""
    if problem.target.examples:
        conflict = Message(
            "If not, give a conflict: a list of examples that no unit classifies correctly. "
            "Every example in the list must be necessary."
        )
    else:
        conflict = Message(
            "If not, give a conflict: a list of rows that no unit classifies correctly. Every row in the "
            "list must be necessary. The name of a row is its bits, 0 for false and 1 for true."
        )
    task = Message("Is there such a unit? If so, give its weights, and its bias or threshold.")
    return describe_unit_question(problem, UNIT_GOALS[problem.target.source], task, conflict)


def describe_conflict_field(target: TargetFunction) -> Message:
    """Return the hint for the field `conflict`."""
    if target.examples:
        return Message("If there is no such unit: the names of the examples in the conflict.")
    return Message(
        "If there is no such unit: the rows in the conflict, each as {count} bits.", count=len(target.inputs)
    )


def describe_unknown_example(word: str, names: Sequence[str]) -> str:
    """Say that `word` is none of the example `names`."""
    message = Message("{word} is not an example.", word=quote_input(word))
    return join_sentences(message, suggest_spelling(word, names))


def describe_unknown_row(word: str, bit_count: int) -> Message:
    """Say that `word` is not the name of a row."""
    return Message(
        "{word} is not a row. The name of a row is its {count} bits, each 0 or 1.",
        word=quote_input(word),
        count=bit_count,
    )


def describe_redundant_row(name: str, *, earns_credit: bool) -> str:
    """Say that the conflict does not need the row `name`."""
    message = Message(
        "Your list is a conflict, but {name} is not necessary: no unit classifies the others correctly.",
        name=quote_input(name),
    )
    if earns_credit:
        return message
    return join_sentences(
        message, Message("Your list is too long to show where the conflict is, so it earns no marks.")
    )


def plot_redundant_row(target: TargetFunction, name: str) -> list[Block]:
    """Mark the row `name`."""
    return plot_target(target, Message("The point {name} is not necessary.", name=name), (), [name])


def sketch_conflict(target: TargetFunction, names: Sequence[str]) -> list[Block]:
    """Mark the rows of the student's conflict."""
    return plot_target(target, Message("The points of your conflict."), (), names)


def describe_false_conflict(names: Sequence[str], unit: ThresholdUnit | None) -> str:
    """Say that some unit fits the rows `names`, and give that `unit` unless it is None."""
    message = Message(
        "This is not a conflict, because a unit classifies {names} correctly.",
        names=listing(map(quote_input, names)),
    )
    return join_sentences(message, _describe_unit(unit)) if unit else message


def explain_false_conflict(
    target: TargetFunction, names: Sequence[str], rows: Mapping[str, Example], unit: ThresholdUnit
) -> list[Block]:
    """Show the sums and the line of a `unit` that fits `rows`."""
    sums = [
        Message("For {name} the sum is {sum}.", name=quote_input(name), sum=unit.format_arithmetic(row.x))
        for name, row in list(rows.items())[:_MAX_SHOWN_SUMS]
    ]
    plot = plot_unit(target, unit, Message("A line that separates the marked points."), names)
    return [join_sentences(*sums), *plot] if sums else plot


def reveal_false_conflict(
    target: TargetFunction, names: Sequence[str], rows: Mapping[str, Example], unit: ThresholdUnit
) -> list[Block]:
    """Give `unit` and `explain_false_conflict`, for a spoiler."""
    return [_describe_unit(unit), *explain_false_conflict(target, names, rows, unit)]


def explain_solution(problem: SeparationProblem) -> list[Block]:
    """Derive a unit, or add the inequalities of a conflict to a contradiction."""
    outcome, target = problem.outcome, problem.target
    if isinstance(outcome, ThresholdUnit):
        return [Message("One unit is enough."), *explain_unit(problem, outcome)]
    names = [row.name for row in outcome.rows]
    rows = [
        [row.name, typeset(format_constraint(row, problem.at_zero)), show_number(multiplier)]
        for row, multiplier in zip(outcome.rows, outcome.multipliers, strict=True)
    ]
    return [
        Message(
            "There is no such unit. Write the inequalities for {names}, with the threshold θ = −bias. "
            "Multiply each by a positive factor.",
            names=listing(names),
        ),
        Grid([get_row_heading(target), Message("inequality"), Message("factor")], rows),
        Message(
            "Add those where the unit must fire: {sum} gives {result}.",
            **_add_constraints(problem, outcome, is_positive=True),
        ),
        Message(
            "Add those where the unit must stay off: {sum} gives {result}.",
            **_add_constraints(problem, outcome, is_positive=False),
        ),
        Message(
            "The two results compare the same sums and contradict each other. Every inequality is "
            "necessary: if you remove any one, the others have a solution."
        ),
        *plot_target(target, Message("No line separates the marked points."), (), names),
    ]


def _describe_unit(unit: ThresholdUnit) -> Message:
    return Message(
        "The unit has the weights {weights} and the bias {bias}.",
        weights=format_vector(unit.weights),
        bias=unit.bias,
    )


def _add_constraints(
    problem: SeparationProblem, certificate: InfeasibilityCertificate, *, is_positive: bool
) -> dict[str, str]:
    """Format the weighted `sum` of the inequalities of one class, and its `result`."""
    pairs = zip(certificate.rows, certificate.multipliers, strict=True)
    terms = [(row, factor) for row, factor in pairs if row.is_positive is is_positive]
    x = [sum(factor * row.x[j] for row, factor in terms) for j in range(len(problem.target.inputs))]
    relation = format_relation(terms[0][0], problem.at_zero)
    right_side = format_terms([(sum(factor for _, factor in terms), "θ")])
    return {
        "sum": NumericText(" + ".join(f"{format_factor(factor)} × ({row.name})" for row, factor in terms)),
        "result": typeset(f"{format_weighted_sum(x)} {relation} {right_side}"),
    }
