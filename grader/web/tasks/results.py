"""Grades a student's stored answers for the staff."""

from collections.abc import Sequence
from copy import replace

from msgspec import Struct

from grader.api import Finding
from grader.grading.results import GradedExercise, GradedResult, ParsedAnswer
from grader.parsing.nodes import ScalarNode
from grader.policy.manual_marks import StudentOverrides
from grader.services.class_report.summary import ResultSummary, summarize_result
from grader.services.grade_submission import Submission, grade_submission, record_failed_submission
from grader.services.workers.monitor import PluginCallMonitor, Task
from grader.sheets.sheet import Sheet

type GradingOutput = tuple[GradedResult, ResultSummary]


class GradingRequest(Struct, frozen=True):
    """All that a student's result depends on, apart from the sheet."""

    submission: Submission
    overrides: StudentOverrides
    name: str


def _grade_student(sheet: Sheet, request: GradingRequest, monitor: PluginCallMonitor) -> GradingOutput:
    result = grade_submission(sheet, request.submission, request.overrides, monitor.grade_answer)
    return _strip_result(result), summarize_result(result, request.name)


def _record_failure(sheet: Sheet, request: GradingRequest, error_detail: str) -> GradingOutput:
    result = record_failed_submission(sheet, request.submission, request.overrides, error_detail)
    return _strip_result(replace(result, mark_bindings={})), summarize_result(result, request.name)


def _strip_result(result: GradedResult) -> GradedResult:
    """Remove parsed values and blocks, which are large and may hold a plugin's unpicklable objects."""
    return replace(
        result,
        exercises=[_strip_exercise(exercise) for exercise in result.exercises],
        file_findings=_strip_findings(result.file_findings),
    )


def _strip_exercise(exercise: GradedExercise) -> GradedExercise:
    answer = exercise.answer
    return replace(
        exercise,
        answer=answer
        and ParsedAnswer(ScalarNode(answer.node.text, answer.node.line), None, answer.hash_salt),
        read_errors=_strip_findings(exercise.read_errors),
        warnings=_strip_findings(exercise.warnings),
        grading_findings=_strip_findings(exercise.grading_findings),
    )


def _strip_findings(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    return tuple(
        Finding(finding.code, str(finding.message), line=finding.line, is_ambiguous=finding.is_ambiguous)
        for finding in findings
    )


GRADE_STUDENT = Task(_grade_student, _record_failure)
