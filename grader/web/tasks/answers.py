"""Previews or checks one posted answer."""

from collections.abc import Mapping
from copy import replace

from markupsafe import Markup
from msgspec import Struct

from grader.api import Unreadable
from grader.grading.answer_field import make_error_result
from grader.grading.instance import ExerciseInstance
from grader.grading.results import ExerciseResult, GradedExercise
from grader.grading.student_view import build_student_exercise
from grader.policy.attempts import AttemptOutcome
from grader.policy.schedule import FeedbackLevel
from grader.services.workers.monitor import PluginCallMonitor, Task
from grader.sheets.sheet import Sheet
from grader.web.editors.views import add_editor_view
from grader.web.forms.form_import import build_form_value
from grader.web.forms.form_values import FormValue, decode_form_value, is_source_text, serialize_form_value
from grader.web.forms.readout import render_readout
from grader.web.responses import ErrorResponse, Feedback, PreviewResponse
from grader.web.tasks.presentation import (
    build_failed_preview,
    build_feedback,
    build_practice_feedback,
    build_preview,
)


class AnswerRequest(Struct, frozen=True, kw_only=True):
    """One answer, as the page sent it."""

    student: str
    exercise_id: str
    body: bytes
    """The form value. Only a worker decodes it, since a large one would block the server's other threads."""
    problem_id: str | None
    """The problem that the page shows, if known."""
    draft_version: int | None
    """The last version of the draft that the page has seen, if known."""
    editor_query: str | None = None
    """An `EditorQuery` as JSON, if the page shows the exercise's editor."""
    allows_trials: bool = False
    """See `Schedule.allows_trials`. The service sets it, never the page."""


class CheckRequest(Struct, frozen=True):
    """An answer to grade for the feedback `level`."""

    answer: AnswerRequest
    level: FeedbackLevel
    is_attempt: bool
    """If True, an answer with an unreadable part is not graded, since it uses no attempt."""
    only_entry: str | None = None
    """If given, no other entry is graded."""


class CheckedAnswer[R](Struct, frozen=True):
    """A `response` for the page, and the facts that decide what is stored."""

    response: R
    entry: str
    """The exercise's entry in an answer file."""
    is_blank: bool = False
    outcome: AttemptOutcome = "counted"


class StaleProblem(Struct, frozen=True):
    """The page shows another problem than the sheet has."""


type AnswerOutput[R] = CheckedAnswer[R] | StaleProblem | ErrorResponse


def _preview_answer(
    sheet: Sheet, request: AnswerRequest, monitor: PluginCallMonitor
) -> AnswerOutput[PreviewResponse]:
    """Grade nothing, so that neither the content nor the time tells whether the answer is correct."""
    instance = _get_exercise_instance(sheet, request)
    if request.problem_id not in (None, instance.problem_id):
        return StaleProblem()
    try:
        value = decode_form_value(request.body)
        entry, source = serialize_form_value(sheet, request.exercise_id, value)
    except Unreadable as error:
        return ErrorResponse(error.finding.message)
    result = instance.parse_answer(source, 1)
    # An essay is not repeated.
    answer = result.answer if instance.kind.criteria else None
    readout = monitor.call_optional("readout", lambda: render_readout(instance.shape, answer), Markup)
    view = _build_view(result, "format", instance, monitor, allows_trials=request.allows_trials)
    editor_view = None
    if query := request.editor_query:
        view, editor_view = monitor.call_optional(
            "simulate",
            lambda: add_editor_view(
                instance, result.answer, view, query, allows_trials=request.allows_trials
            ),
            lambda: (view, None),
        )
    response = replace(build_preview(view, readout), editor=editor_view)
    if is_source_text(value):
        fields = monitor.call_optional("fill", lambda: build_form_value(instance, [source]), lambda: None)
        response = replace(response, tree=fields)
    return CheckedAnswer(response, entry, is_blank=result.status == "blank")


def _recover_preview(
    sheet: Sheet, request: AnswerRequest, error_detail: str
) -> AnswerOutput[PreviewResponse]:
    """Return the entry, so that the draft is still saved."""
    entry, _ = serialize_form_value(sheet, request.exercise_id, decode_form_value(request.body))
    return CheckedAnswer(build_failed_preview(), entry)


def _check_answer(sheet: Sheet, request: CheckRequest, monitor: PluginCallMonitor) -> AnswerOutput[Feedback]:
    answer = request.answer
    instance = _get_exercise_instance(sheet, answer)
    if answer.problem_id not in (None, instance.problem_id):
        return StaleProblem()
    try:
        value, earlier_values = _decode_check_request(request)
        entry, source = serialize_form_value(sheet, answer.exercise_id, value)
        earlier_sources = {
            part_id: serialize_form_value(sheet, part_id, earlier_values.get(part_id, ""))[1]
            for part_id in instance.exercise.source_ids
        }
    except Unreadable as error:
        return ErrorResponse(error.finding.message)
    level = request.level if request.only_entry in (None, entry) else "format"
    parsed = result = replace(instance.parse_answer(source, 1), score=None)
    if level != "format" and (parsed.passed or not request.is_attempt):
        earlier_results = {
            part.id: monitor.grade_answer(part, earlier_sources[part.id], 1)
            for part in sheet.get_instance(answer.student).exercises
            if part.id in earlier_sources
        }
        result = monitor.grade_answer(instance.bind_results(earlier_results), source, 1)
    # The preview has shown and drawn the answer, which takes longer than grading it.
    view = _build_view(replace(result, answer=None), level, instance, monitor)
    feedback = _build_check_feedback(sheet, request, view)
    return CheckedAnswer(feedback, entry, parsed.status == "blank", _get_outcome(parsed, result))


def _decode_check_request(request: CheckRequest) -> tuple[FormValue, Mapping[str, FormValue]]:
    """Return the form value, and those of earlier parts, which a practice page posts with it."""
    match decode_form_value(request.answer.body):
        case {"answer": value, "earlier": dict(earlier_values)} if not request.is_attempt:
            return value, earlier_values
        case value:
            return value, {}


def _recover_check(sheet: Sheet, request: CheckRequest, error_detail: str) -> AnswerOutput[Feedback]:
    exercise_id = request.answer.exercise_id
    entry, _ = serialize_form_value(sheet, exercise_id, _decode_check_request(request)[0])
    result = make_error_result(sheet.exercises[sheet.exercise_ids.index(exercise_id)], error_detail)
    feedback = _build_check_feedback(sheet, request, build_student_exercise(result, "format"))
    return CheckedAnswer(feedback, entry, outcome="fault")


def _build_check_feedback(sheet: Sheet, request: CheckRequest, view: ExerciseResult) -> Feedback:
    if request.is_attempt:
        return build_feedback(view, sheet.resources, is_attempt=True)
    return build_practice_feedback(view, sheet.resources)


def _get_outcome(parsed: GradedExercise, graded: GradedExercise) -> AttemptOutcome:
    if parsed.status != "error" and parsed.read_errors:
        return "unreadable"
    return "fault" if graded.status in ("error", "undecided") else "counted"


def _get_exercise_instance(sheet: Sheet, request: AnswerRequest) -> ExerciseInstance:
    return sheet.get_instance(request.student).exercises[sheet.exercise_ids.index(request.exercise_id)]


def _build_view(
    result: GradedExercise,
    level: FeedbackLevel,
    instance: ExerciseInstance,
    monitor: PluginCallMonitor,
    *,
    allows_trials: bool = False,
) -> ExerciseResult:
    return monitor.call_optional(
        "present",
        lambda: build_student_exercise(result, level, instance, allows_trials=allows_trials),
        lambda: build_student_exercise(result, level),
    )


PREVIEW_ANSWER = Task(_preview_answer, _recover_preview)
CHECK_ANSWER = Task(_check_answer, _recover_check)
