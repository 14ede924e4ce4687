"""Finds the instructor's errors in a trace problem. The messages are for staff."""

from collections.abc import Iterator

from grader.api import Finding, quote_input
from grader.toolkit.boolean.target_shape import find_contradictions
from grader_perceptron.kinds.trace.answer_shape import make_table_shape
from grader_perceptron.solvers.trace.problem import MAX_ROWS, TraceProblem
lazy from grader_perceptron.messages.trace.notation import format_weights


def validate_problem(problem: TraceProblem) -> Iterator[Finding]:
    """Yield the errors of `problem`."""
    conflicts = problem.list_conflicts(problem.conventions)
    if problem.conventions.dead_band and problem.conventions.at_zero != "zero":
        conflicts.append(("dead_band", "`dead_band` needs `at_zero: zero`."))
    if conflicts:
        yield from (Finding("conflicting-settings", message, (key,)) for key, message in conflicts)
    elif problem.reference.has_long_numbers:
        message = (
            f"The weights have too many digits after step {problem.reference.end.step_count:,}. "
            "Use fewer steps, a smaller `rate` or a `tolerance`."
        )
        yield Finding("limit", message, ("stop",))
    elif not problem.reference.has_stopped:
        yield from list(find_contradictions(problem.target)) or [_report_no_stop(problem)]
    elif not problem.reference.rows and "table" in problem.ask:
        message = "The start weights make no mistake before the stop, so the table would have no row."
        yield Finding("empty-trace", message, ("start",))
    if problem.headings:
        for column in make_table_shape(problem).find_confusable_columns():
            message = (
                f"The heading {quote_input(column.heading)} equals another one if letter case is ignored."
            )
            yield Finding("repeated-name", message, ("headings", column.name))


def _report_no_stop(problem: TraceProblem) -> Finding:
    end, cycle_start = problem.reference.end, problem.reference.cycle_start
    if cycle_start is None:
        message = (
            f"This trace does not stop within the limits of {problem.max_steps:,} steps and "
            f"{MAX_ROWS:,} rows. "
            "Use examples that the unit learns sooner, or a `stop` such as {epochs: 2}."
        )
    else:
        message = (
            f"This trace never stops: its state after step {end.step_count:,} is the same as after step "
            f"{cycle_start:,}, with {format_weights(problem, end.weights)}. "
            "Use examples that the unit can learn, or a `stop` such as {epochs: 2}."
        )
    return Finding("never-stops", message, ("examples",))
