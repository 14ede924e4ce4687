"""Explains a wrong cell by a usual mistake. The right value is only in the finding's spoiler."""

from typing import Any

from grader.api import Finding, Message, join_sentences
from grader.toolkit.linear.rational import Rational
from grader.toolkit.tables.findings import Diagnosis, TableReporter, diagnose_empty_cell
from grader_perceptron.messages.trace import conventions
from grader_perceptron.solvers.trace.cell_checks import CellError
from grader_perceptron.solvers.trace.problem import TraceProblem
from grader_perceptron.solvers.trace.row_checker import Alignment
from grader_perceptron.solvers.trace.rows import ACTION_LABELS, ACTIONS
lazy from grader_perceptron.messages.trace.notation import format_example, format_products
lazy from grader_perceptron.messages.trace.update_diagnosis import (
    describe_constant_input,
    describe_update_condition,
    diagnose_change,
    diagnose_weight,
    suggest_rounding_of,
)
lazy from grader_perceptron.solvers.trace.approximations import is_accepted

CODES = {
    "wrong-example": "a row is for another example than the one that is due",
    "row-left-out": "one or more rows are missing above this one",
    "empty-cell": "a cell is empty or cannot be read",
    "rounding-error": "a number is near to the exact value, but is no permitted rounding of it",
    "wrong-sum": "the sum does not follow from the student's weights",
    "bias-not-in-sum": "w0 is left out of the sum",
    "bias-sign": "w0 is used with the other sign of the constant input",
    "threshold-in-sum": "the fixed threshold is subtracted from the sum",
    "not-normalised": "the sum of a negative example is not negated, although the examples are normalised",
    "wrong-output": "the output does not follow from the student's sum",
    "rule-at-zero": "the output is wrong where the sum equals the threshold",
    "wrong-error": "the error is not the class minus the student's output",
    "error-reversed": "the error is y − t",
    "thresholded-output": "the LMS rule is applied to the thresholded output, not to the sum",
    "update-on-correct": "the weights are updated for an example that was classified correctly",
    "update-missed": "a mistake leads to no update",
    "update-reversed": "the update has the wrong sign",
    "bias-not-updated": "all weights are updated but w0",
    "step-size": "the update has the right direction and the wrong size",
    "updated-within-batch": "the weights change before the end of a batch epoch",
    "wrong-weight": "a weight or its change does not follow from the student's earlier cells",
}


def report_row(problem: TraceProblem, reporter: TableReporter, alignment: Alignment, index: int) -> Finding:
    """Return the finding about the invalid row `index`."""
    if alignment.missing_row_count:
        return reporter.report_gap(index, alignment.missing_row_count)
    error = min(alignment.errors, key=lambda error: error.is_rounding)
    name = error.cell if error.cell in problem.cell_names else problem.cell_names[0]
    expected = _unscale_expected(problem, error) if name == error.cell else None
    previous_row_number = reporter.get_row_number(index - 1) if index else 0
    return reporter.report_cell(index, name, _diagnose_cell(problem, error, previous_row_number), expected)


def _unscale_expected(problem: TraceProblem, error: CellError) -> Any:
    match error.cell:
        case "example":
            return None if error.expected is None else problem.example_names[error.expected]
        case "sum":
            return problem.round_value(problem.unscale_sum(error.expected))
        case "output" | "error":
            return problem.round_value(error.expected)
        case "action":
            return ACTIONS[error.expected]
    index = problem.weight_indices[error.cell.removeprefix("d")]
    return problem.round_value(problem.unscale_weight(error.expected[index]))


def _diagnose_cell(problem: TraceProblem, error: CellError, previous_row_number: int) -> Diagnosis:
    heading = problem.get_heading(error.cell)
    if error.written is None:
        return diagnose_empty_cell(heading)
    if error.is_rounding:
        message = Message("`{heading}` is wrong because of rounding.", heading=heading)
        return "rounding-error", join_sentences(message, conventions.describe_rounding(problem))
    if error.cell in problem.start:
        return diagnose_weight(problem, error, previous_row_number)
    assert error.example is not None
    if error.cell in problem.change_indices:
        return diagnose_change(problem, error)
    return _STEP_DIAGNOSES[error.cell](problem, error, error.example)


def _diagnose_example(problem: TraceProblem, error: CellError, example: int) -> Diagnosis:
    if error.expected is not None:
        message = Message("Example {example} is not the next one.", example=format_example(problem, example))
        return "wrong-example", join_sentences(message, conventions.describe_order(problem))
    if "example" not in problem.columns:
        return "update-on-correct", Message(
            "Your weights already classify every example correctly, so there is no further update."
        )
    return "update-on-correct", Message(
        "With your weights, example {example} has the sum {products} and is classified correctly. "
        "So it causes no update and has no row.",
        example=format_example(problem, example),
        products=format_products(problem, error.weights, example),
    )


def _diagnose_sum(problem: TraceProblem, error: CellError, example: int) -> Diagnosis:
    written, expected = problem.unscale_sum(error.written), problem.unscale_sum(error.expected)
    bias, difference = (
        problem.unscale_sum(error.weights[0] * problem.rule.points[example][0]),
        expected - written,
    )
    explanation: str
    if problem.rule.signs[example] < 0 and written == -expected:
        code, explanation = "not-normalised", conventions.describe_normalisation(problem)
    elif difference == bias:
        code, explanation = (
            "bias-not-in-sum",
            Message("Your sum does not include `{bias}`.", bias=problem.get_heading("w0")),
        )
    elif difference == 2 * bias:
        code, explanation = "bias-sign", describe_constant_input(problem)
    elif difference == problem.conventions.threshold:
        code, explanation = (
            "threshold-in-sum",
            Message("Compare the sum with the threshold. Do not subtract the threshold."),
        )
    else:
        code, explanation = "wrong-sum", suggest_rounding_of(problem, written, expected)
    facts = Message(
        "With your weights before the update, example {example} has the sum {products}. "
        "This is not {written}.",
        example=format_example(problem, example),
        products=format_products(problem, error.weights, example),
        written=written,
    )
    return code, join_sentences(facts, explanation)


def _diagnose_output(problem: TraceProblem, error: CellError, example: int) -> Diagnosis:
    facts = Message(
        "The output {output} does not follow from the sum {total}.",
        output=error.written,
        total=problem.round_value(problem.unscale_sum(error.source)),
    )
    if problem.rule.is_linear:
        code = "thresholded-output" if error.written in problem.rule.outputs else "wrong-output"
        return code, join_sentences(facts, conventions.describe_output(problem))
    if problem.rule.low <= error.source <= problem.rule.high:
        # The rule itself would reveal the value of the cell.
        return "rule-at-zero", join_sentences(facts, Message("Read the question's rule for this sum again."))
    advice = Message("Compare the sum with {threshold}.", threshold=problem.conventions.threshold)
    return "wrong-output", join_sentences(facts, advice)


def _diagnose_error(problem: TraceProblem, error: CellError, example: int) -> Diagnosis:
    facts = Message(
        "The error {error} is not the class of example {example} minus its output.",
        error=error.written,
        example=format_example(problem, example),
    )
    if is_accepted(problem, error.written, -error.expected):
        return "error-reversed", join_sentences(facts, Message("Check the order of the subtraction."))
    if problem.rule.is_linear and error.written == _compute_thresholded_error(problem, error.source, example):
        return "thresholded-output", join_sentences(facts, conventions.describe_output(problem))
    return "wrong-error", facts


def _compute_thresholded_error(problem: TraceProblem, total: Rational, example: int) -> int:
    return problem.rule.classes[example] - problem.target.values[total >= 0]


def _diagnose_action(problem: TraceProblem, error: CellError, example: int) -> Diagnosis:
    facts = Message(
        "Example {example} has the output {output} and the class {label}. The action `{action}` is wrong.",
        example=format_example(problem, example),
        output=problem.round_value(error.source),
        label=problem.rule.classes[example],
        action=ACTION_LABELS[ACTIONS[error.written]],
    )
    if not error.expected:
        return "update-on-correct", join_sentences(facts, describe_update_condition(problem))
    if not error.written:
        return "update-missed", join_sentences(facts, Message("This example causes an update."))
    return "update-reversed", join_sentences(facts, Message("It moves the sum in the wrong direction."))


_STEP_DIAGNOSES = {
    "example": _diagnose_example,
    "sum": _diagnose_sum,
    "output": _diagnose_output,
    "error": _diagnose_error,
    "action": _diagnose_action,
}
