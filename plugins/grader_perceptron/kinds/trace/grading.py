"""Grades the parts of an answer: the table, the final weights and the number of updates."""

from collections.abc import Mapping, Sequence
from copy import replace
from fractions import Fraction

from grader.api import Finding, Verdict
from grader.toolkit.tables.findings import Rows, TableReporter
from grader_perceptron.kinds.trace.answer_shape import TraceAnswer, make_table_shape
from grader_perceptron.messages.trace.conventions import describe_stop
from grader_perceptron.messages.trace.diagnosis import report_row
from grader_perceptron.solvers.trace.learning import TrainingState, Weights, start_training
from grader_perceptron.solvers.trace.problem import TraceProblem
from grader_perceptron.solvers.trace.rows import WrittenRow, list_row_readings
from grader_perceptron.solvers.trace.scoring import TraceGrade, grade_rows
lazy from grader.toolkit.algebra.rounding import is_rounded_from
lazy from grader_perceptron.messages.trace import findings as messages
lazy from grader_perceptron.solvers.trace.approximations import is_accepted, is_rounding_error
lazy from grader_perceptron.solvers.trace.misconceptions import list_misconceived_rules

_HALF = Fraction(1, 2)
_MIN_UNGUESSABLE_COUNT = 7


def grade_answer(problem: TraceProblem, answer: TraceAnswer) -> Verdict:
    """Grade each part. `final` and `updates` may follow from a table that earns credit and stops."""
    criteria: dict[str, Fraction | int] = dict.fromkeys(problem.ask, 0)
    findings: list[Finding] = []
    ends = [problem.reference.end]
    if (table := answer.get("table")) is not None:
        grade, findings = _grade_table(problem, table)
        criteria["table"] = grade.credit
        if grade.credit and grade.end:
            ends.append(grade.end)
    if (final := answer.get("final")) is not None:
        has_rounded_table = any(finding.code == "rounding-error" for finding in findings)
        errors = _check_final(problem, final, ends, allows_rounding=has_rounded_table)
        criteria["final"] = int(not errors)
        findings += errors
    if (update_count := answer.get("updates")) is not None:
        counts = [end.update_count for end in ends]
        errors = check_update_count(
            update_count, counts, criteria, messages.describe_update_counting(problem)
        )
        criteria["updates"] = int(not errors)
        findings += errors
    return Verdict(criteria, findings)


def check_update_count(
    written: int, accepted: Sequence[int], criteria: Mapping[str, Fraction | int], counting_rule: str
) -> list[Finding]:
    """Check the part `updates`. `accepted` starts with the true count, and `criteria` has the other parts."""
    is_supported = len(criteria) == 1 or max(criteria.values()) >= _HALF
    if not is_supported and written < _MIN_UNGUESSABLE_COUNT:
        # Right and wrong counts get the same finding, so that it does not confirm a guess.
        return [messages.report_update_count("unsupported-updates", written, accepted[0], counting_rule)]
    if written in accepted:
        return []
    return [messages.report_update_count("wrong-updates", written, accepted[0], counting_rule)]


def _grade_table(problem: TraceProblem, table: Rows) -> tuple[TraceGrade, list[Finding]]:
    graded_readings = []
    for rows in list_row_readings(problem, table):
        grade = grade_rows(problem, problem.rule, rows)
        if not grade.error_count:
            return grade, []
        graded_readings.append((grade, rows))
    grade, rows = max(graded_readings, key=lambda pair: pair[0].credit)
    if _has_class_as_output(problem, grade):
        raise messages.make_ambiguous_output_error(problem)
    reading = grade.likelier_reading or grade
    reporter = TableReporter(make_table_shape(problem).columns, table, reading.initial_row_count)
    findings = reporter.summarize_errors(
        [index for index, alignment in enumerate(reading.alignments) if alignment.error_count],
        lambda index: report_row(problem, reporter, reading.alignments[index], index),
    )
    if reading.is_incomplete:
        findings.append(reporter.report_early_end(describe_stop(problem)))
    if other := _find_other_convention(problem, rows, grade):
        setting, other_grade = other
        finding = messages.report_other_convention(problem, setting, findings[0])
        return replace(other_grade, credit=max(grade.credit, _HALF)), [finding, findings[0]]
    if misconceived := _grade_with_misconception(problem, rows, grade):
        findings = [messages.report_repeated_mistake(findings[0])]
        if misconceived.error_count:
            other_reporter = replace(reporter, initial_row_count=misconceived.initial_row_count)
            findings.append(other_reporter.report_early_end(describe_stop(problem)))
        return misconceived, findings
    return grade, findings + messages.report_credit_limits(grade)


def _has_class_as_output(problem: TraceProblem, grade: TraceGrade) -> bool:
    """Return True if every update contradicts the output column, which has the class in those rows."""
    errors = [alignment.errors[0] for alignment in grade.alignments if alignment.errors]
    end, classes = problem.reference.end, problem.rule.classes
    if len(errors) < 2 or len(errors) != end.update_count:
        return False
    return grade.alignments[-1].state.training.weights == end.weights and all(
        error.cell == "output" and error.example is not None and error.written == classes[error.example]
        for error in errors
    )


def _find_other_convention(
    problem: TraceProblem, rows: Sequence[WrittenRow], grade: TraceGrade
) -> tuple[str, TraceGrade] | None:
    for setting, rule in problem.other_rules:
        # A restart ends an epoch, so a table that merely ends at an update would appear complete.
        if setting == "order" and rule.restarts and rule.max_epochs and not grade.invalid_row_count:
            continue
        other_grade = grade_rows(problem, rule, rows)
        if not other_grade.error_count and other_grade.valid_update_count:
            return setting, other_grade
    return None


def _grade_with_misconception(
    problem: TraceProblem, rows: Sequence[WrittenRow], grade: TraceGrade
) -> TraceGrade | None:
    """Return the grade of a table whose invalid rows all have the same cause, if that is higher."""
    if grade.invalid_row_count < 2:
        return None
    for rule in list_misconceived_rules(problem.rule):
        other_grade = grade_rows(problem, rule, rows)
        credit = other_grade.credit - Fraction(1, len(problem.reference.rows))
        # One row with an update could match some misconception by chance.
        update_row_count = sum(bool(alignment.state.change_count) for alignment in other_grade.alignments)
        if update_row_count >= 2 and credit > grade.credit:
            return replace(other_grade, credit=credit)
    return None


def _check_final(
    problem: TraceProblem,
    final: Mapping[str, Fraction],
    ends: Sequence[TrainingState],
    *,
    allows_rounding: bool,
) -> list[Finding]:
    """Check the part `final`. `allows_rounding` is True if the table has already lost a row for rounding."""
    scale = problem.rule.weight_scale
    for end in ends:
        exact = problem.name_weights(end.weights)
        wrong = [name for name in exact if not is_accepted(problem, final[name], exact[name])]
        rounded = [
            name
            for name in wrong
            if is_rounding_error(problem, final[name] * scale, exact[name] * scale, scale)
        ]
        if not wrong or (allows_rounding and wrong == rounded and len(ends) > 1):
            return []
    name = wrong[0]
    weights = tuple(final.get(f"w{index}", 0) * scale for index in range(len(problem.rule.start)))
    is_rounded = name in rounded or is_rounded_from(final[name], exact[name])
    return [
        messages.report_wrong_final(
            problem, weights, name, _find_misclassified(problem, weights), is_rounded=is_rounded
        )
    ]


def _find_misclassified(problem: TraceProblem, weights: Weights) -> int | None:
    """Return an example that `weights` misclassify, if that proves that learning cannot stop there."""
    if problem.rule.max_steps or problem.rule.max_epochs or problem.tolerance:
        return None
    state = start_training(problem.rule, weights)
    return next(filter(state.is_misclassified, range(len(problem.example_names))), None)
