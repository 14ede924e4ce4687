"""Explains wrong weights, and wrong changes of weights, by a usual mistake."""

from fractions import Fraction

from grader.api import Message, join_sentences
from grader.toolkit.algebra.rounding import is_rounded_from
from grader.toolkit.tables.findings import Diagnosis
from grader_perceptron.messages.trace import conventions
from grader_perceptron.solvers.trace.cell_checks import CellError
from grader_perceptron.solvers.trace.learning import Weights, subtract_vectors
from grader_perceptron.solvers.trace.misconceptions import find_ratio
from grader_perceptron.solvers.trace.problem import TraceProblem


def diagnose_weight(problem: TraceProblem, error: CellError, previous_row_number: int) -> Diagnosis:
    """Explain a wrong weight. `previous_row_number` is 0 for the first row."""
    index, heading = problem.weight_indices[error.cell], problem.get_heading(error.cell)
    value = problem.unscale_weight(error.written[index])
    if not problem.rule.shows_before:
        facts = Message(
            "`{heading}` = {value} does not follow from your earlier weights.", heading=heading, value=value
        )
    elif previous_row_number:
        facts = Message(
            "`{heading}` = {value} does not follow from your work in row {row}.",
            heading=heading,
            value=value,
            row=previous_row_number,
        )
    else:
        return "wrong-weight", Message(
            "`{heading}` is {value}, but the first row must show the start weights.",
            heading=heading,
            value=value,
        )
    update, expected = (
        subtract_vectors(weights, error.weights) for weights in (error.written, error.expected)
    )
    rule = problem.rule
    if rule.is_batch and not rule.has_epoch_rows and not any(expected):
        code, explanation = "updated-within-batch", conventions.describe_mode(problem)
    else:
        code, explanation = _diagnose_update(problem, error, update, expected)
    if code == "wrong-weight":
        explanation = join_sentences(
            explanation, suggest_rounding_of(problem, value, problem.unscale_weight(error.expected[index]))
        )
    return code, join_sentences(facts, explanation)


def diagnose_change(problem: TraceProblem, error: CellError) -> Diagnosis:
    """Explain a wrong cell of the column `changes`."""
    facts = Message(
        "`{heading}` = {value} does not follow from your earlier values.",
        heading=problem.get_heading(error.cell),
        value=problem.unscale_weight(error.written[problem.change_indices[error.cell]]),
    )
    code, explanation = _diagnose_update(problem, error, error.written, error.expected)
    return code, join_sentences(facts, explanation)


def _diagnose_needless_update(problem: TraceProblem, update: Weights, example: int | None) -> Diagnosis:
    if example is not None and find_ratio(update, problem.rule.update_vectors[example]):
        return "update-on-correct", describe_update_condition(problem)
    return "wrong-weight", Message(
        "Check whether an update is needed, and check that you copied the weights correctly."
    )


def _diagnose_update(
    problem: TraceProblem, error: CellError, update: Weights, expected: Weights
) -> Diagnosis:
    if not any(expected):
        return _diagnose_needless_update(problem, update, error.example)
    update_rule, sum_rule = conventions.describe_update(problem), describe_constant_input(problem)
    ratio, is_only_bias_wrong = find_ratio(update, expected), update[1:] == expected[1:]
    if not any(update):
        message = Message("An update is needed, but you did not change the weights.")
        return "update-missed", join_sentences(message, update_rule if problem.rule.always_updates else "")
    if ratio == -1:
        return "update-reversed", join_sentences(Message("Your update has the wrong sign."), update_rule)
    if is_only_bias_wrong and not update[0]:
        return "bias-not-updated", join_sentences(
            Message("Update this weight like all other weights."), sum_rule
        )
    if is_only_bias_wrong and update[0] == -expected[0]:
        return "bias-sign", join_sentences(Message("This weight changed in the wrong direction."), sum_rule)
    if problem.rule.is_linear and _is_thresholded_update(problem, error, update):
        return "thresholded-output", join_sentences(conventions.describe_output(problem), update_rule)
    if ratio > 0:
        return "step-size", join_sentences(Message("Your update has the wrong size."), update_rule)
    return "wrong-weight", update_rule


def _is_thresholded_update(problem: TraceProblem, error: CellError, update: Weights) -> bool:
    """Return True if `update` is the one that the perceptron rule makes after a mistake."""
    rule, example = problem.rule, error.example
    return example is not None and update == rule.compute_update(rule.get_mistake_change(example), example)


def describe_constant_input(problem: TraceProblem) -> str:
    """State how the constant input enters the sum."""
    normalisation = conventions.describe_normalisation(problem) if problem.rule.is_normalised else ""
    return join_sentences(conventions.describe_sum(problem), normalisation)


def describe_update_condition(problem: TraceProblem) -> str:
    """State which examples cause an update."""
    if problem.rule.always_updates:
        return conventions.describe_update(problem)
    return Message("Only a mistake causes an update.")


def suggest_rounding(problem: TraceProblem) -> str:
    """Return the advice for a number that is a forbidden rounding of the right one."""
    return join_sentences(Message("Check your rounding."), conventions.describe_rounding(problem))


def suggest_rounding_of(problem: TraceProblem, written: Fraction, exact: Fraction) -> str:
    """Return the advice on rounding if `written` is a rounding of `exact`, and else nothing."""
    return suggest_rounding(problem) if is_rounded_from(written, exact) else ""
