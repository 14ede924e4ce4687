"""The shape, the validation and the grading that the kinds with one unit share."""

from collections.abc import Sequence

from grader.api import Finding, LineEditor, Record, Undecided, listing
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.boolean.target_shape import TARGET_FIELDS, find_contradictions
from grader.toolkit.threshold.misconceptions import (
    MISCONCEPTION_CODES,
    OPPOSITE_RULE,
    Hypothesis,
    confirm_hypothesis,
    list_common_hypotheses,
)
from grader.toolkit.threshold.unit import ThresholdUnit, compute_activation
from grader.toolkit.threshold.unit_shape import AT_ZERO
from grader_perceptron.solvers.separation import InfeasibilityCertificate, SeparationProblem
lazy from grader.toolkit.boolean.messages import plot_editor_points
lazy from grader.toolkit.threshold.messages import describe_wrong_sum
lazy from grader_perceptron.messages import separation as messages
lazy from grader_perceptron.solvers.polynomial import PolynomialProblem

SEPARATION_SHAPE: Record[SeparationProblem] = Record(SeparationProblem, **TARGET_FIELDS, at_zero=AT_ZERO)
UNIT_CODES = {
    "misclassified": "the unit misclassifies an example or a row",
    **MISCONCEPTION_CODES,
    "negations-not-counted": "the bias does not count the negated inputs",
    "and-or-swapped": "the unit computes the target with AND and OR swapped",
}


def validate_row_count(target: TargetFunction, max_count: int) -> list[Finding]:
    """Report a `target` that has no rows, or more than `max_count`."""
    if target.is_enumerable and 0 < len(target.rows) <= max_count:
        return []
    return [Finding("limit", f"This kind needs between 1 and {max_count:,} rows or examples.", target.path)]


def validate_decidable(problem: SeparationProblem | PolynomialProblem) -> list[Finding]:
    """Report a `problem` whose solver exceeds its step limit."""
    try:
        _ = problem.outcome
    except Undecided as error:
        return [Finding("limit", f"The target is too large to solve. {error}.", problem.target.path)]
    return []


def validate_separable(problem: SeparationProblem) -> list[Finding]:
    """Report a `problem` that no unit solves."""
    if errors := list(find_contradictions(problem.target)) or validate_decidable(problem):
        return errors
    if not isinstance(problem.outcome, InfeasibilityCertificate):
        return []
    names = [row.name for row in problem.outcome.rows]
    message = (
        f"No unit separates this target: none fits the {'examples' if problem.target.examples else 'rows'} "
        f"{listing(names)}. Change one of them, or use `perceptron/separable` or `perceptron/net`."
    )
    return [Finding("not-separable", message, problem.target.path, {"conflict": names})]


def check_unit(problem: SeparationProblem, unit: ThresholdUnit) -> list[Finding]:
    """Report the first row that `unit` misclassifies, and the misconception that explains it, if any."""
    weights, bias = unit.scale_to_integers()
    row = problem.find_misclassified(weights, bias, problem.at_zero)
    if not row:
        return []
    target, constant_key = problem.target, "threshold" if unit.as_threshold else "bias"
    message = describe_wrong_sum(target, row, unit, problem.at_zero)
    plot = messages.plot_misclassified(target, unit, row)
    return [
        Finding("misclassified", message, ("weights",), target.make_witness(row), plot),
        *confirm_hypothesis(_list_hypotheses(problem, weights, bias, constant_key, row), (constant_key,)),
    ]


def _list_hypotheses(
    problem: SeparationProblem, weights: Sequence[int], bias: int, constant_key: str, row: Example
) -> list[Hypothesis]:
    at_zero, (off, on) = problem.at_zero, problem.target.values
    weighted_sum = ThresholdUnit((), tuple(weights), 0).compute_sum(row.x)

    def is_correct(weight_sign: int, new_bias: int, rule: str) -> bool:
        # Most variants already fail on the witness.
        if compute_activation(weight_sign * weighted_sum + new_bias, rule) is not row.is_positive:
            return False
        return not problem.find_misclassified([weight_sign * weight for weight in weights], new_bias, rule)

    hypotheses = list_common_hypotheses(
        lambda weight_sign, bias_sign, rule: is_correct(weight_sign, bias_sign * bias, rule),
        at_zero,
        weighted_sum + bias,
        constant_key,
    )
    if problem.target.examples:
        return hypotheses
    negative_total = sum(weight for weight in weights if weight < 0) if off == 0 else 0
    return [
        *hypotheses,
        (
            "negations-not-counted",
            messages.NEGATIONS_NOT_COUNTED[constant_key],
            lambda: is_correct(1, bias - negative_total, at_zero),
        ),
        (
            "and-or-swapped",
            messages.AND_OR_SWAPPED[constant_key],
            lambda: is_correct(1, -bias - (off + on) * sum(weights), OPPOSITE_RULE[at_zero]),
        ),
    ]


def make_line_editor(problem: SeparationProblem) -> LineEditor | None:
    """Return the editor for the fields of one unit, if the target can be plotted."""
    if not (plot := plot_editor_points(problem.target)):
        return None
    return LineEditor(plot, (("weights", 0), ("weights", 1)), ("bias",), ("threshold",))
