"""Grades a student's stored answers for their own page."""

from collections.abc import Collection, Mapping, Sequence
from copy import replace

from msgspec import Struct

from grader.grading.answer_files import AnswerSource
from grader.grading.instance import ExerciseInstance
from grader.grading.results import GradedExercise, GradedResult, Result
from grader.grading.student_view import build_student_result
from grader.policy.manual_marks import StudentOverrides
from grader.policy.schedule import FeedbackLevel
from grader.render.scores import format_total
from grader.services.grade_submission import Submission, grade_submission, record_failed_submission
from grader.services.workers.monitor import PluginCallMonitor, Task
from grader.sheets.sheet import Sheet
from grader.web.forms.readout import render_readout
from grader.web.responses import Feedback
from grader.web.tasks.presentation import build_feedback, prepend_answer


class ProgressRequest(Struct, frozen=True, kw_only=True):
    """What to show of `submission`. The collections hold exercise ids."""

    submission: Submission
    overrides: StudentOverrides
    level: FeedbackLevel
    attempted_ids: Collection[str]
    withheld_ids: Collection[str]
    """These answers are parsed but not graded."""
    quoted_ids: Collection[str]
    """The feedback on these answers includes them."""


class Progress(Struct, frozen=True):
    """A student's current results. `total` is empty if it would reveal a withheld score."""

    feedback: Mapping[str, Feedback]
    marked_ids: Collection[str]
    """The exercises for which the feedback has a marker's score or comment."""
    notes: Sequence[str]
    total: str
    mark_bindings: Mapping[str, str]


def _grade_progress(sheet: Sheet, request: ProgressRequest, monitor: PluginCallMonitor) -> Progress:
    def grade_unless_withheld(instance: ExerciseInstance, source: AnswerSource, line: int) -> GradedExercise:
        if request.level == "format" or instance.id in request.withheld_ids:
            return replace(instance.parse_answer(source, line), score=None)
        return monitor.grade_answer(instance, source, line)

    result = grade_submission(sheet, request.submission, request.overrides, grade_unless_withheld)
    bindings = result.mark_bindings
    if request.level == "format" and (request.overrides.marks or request.overrides.exercise_rules):
        # Even the findings of a marked answer depend on its score.
        unmarked = replace(request.overrides, marks=(), exercise_rules={})
        result = grade_submission(sheet, request.submission, unmarked, grade_unless_withheld)
    instances = sheet.get_instance(result.problem_owner).exercises if result.problem_owner else ()
    view = monitor.call_optional(
        "present",
        lambda: build_student_result(result, request.level, instances),
        lambda: build_student_result(result, request.level),
    )
    return _build_progress(sheet, request, result, view, bindings)


def _recover_progress(sheet: Sheet, request: ProgressRequest, error_detail: str) -> Progress:
    unmarked = replace(request.overrides, marks=())
    result = record_failed_submission(sheet, request.submission, unmarked, error_detail)
    return _build_progress(sheet, request, result, build_student_result(result, request.level), {})


def _build_progress(
    sheet: Sheet, request: ProgressRequest, result: GradedResult, view: Result, bindings: Mapping[str, str]
) -> Progress:
    feedback_by_id = {}
    for index, exercise in enumerate(view.exercises):
        feedback = build_feedback(exercise, sheet.resources, is_attempt=exercise.id in request.attempted_ids)
        if exercise.id in request.quoted_ids:
            readout = ""
            # After a failed task there is no answer, and no plugin may be called.
            if answer := result.exercises[index].answer:
                instance = sheet.get_instance(result.problem_owner).exercises[index]
                readout = render_readout(instance.shape, answer)
            feedback = prepend_answer(feedback, exercise, readout)
        feedback_by_id[exercise.id] = feedback
    marked_ids = {
        exercise.id
        for exercise in result.exercises
        if exercise.has_manual_mark
        or exercise.comment
        or (request.level != "format" and exercise.id in request.overrides.exercise_rules)
    }
    # A student who uses forms has no file that could be missing.
    findings = (replace(view, file_findings=()) if result.is_missing else view).findings
    total = format_total(view) if _may_show_total(request, result) else ""
    return Progress(feedback_by_id, marked_ids, [finding.message for finding in findings], total, bindings)


def _may_show_total(request: ProgressRequest, result: GradedResult) -> bool:
    if result.is_excused:
        return True
    if request.level == "format":
        return False
    if result.manual_total is not None:
        return True
    has_withheld_score = any(
        exercise.id in request.withheld_ids and exercise.is_final and not exercise.has_manual_mark
        for exercise in result.exercises
    )
    return result.is_graded and not has_withheld_score


GRADE_PROGRESS = Task(_grade_progress, _recover_progress)
