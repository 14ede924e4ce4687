"""Enters the version and the marks of one exam script after another."""

from flask import request
from werkzeug.exceptions import Conflict, UnprocessableEntity

from grader.api import Unreadable, quote_input
from grader.storage.override_scores import is_excusal
from grader.storage.overrides import parse_version
from grader.storage.student_ids import normalize_student_id
from grader.storage.students import EnrolledStudent
from grader.web.console.layout import build_link, get_requested_sheet
from grader.web.console.marking.scores import ScoreField
from grader.web.console.routing import ActionResponse, Form, register_action, register_page
from grader.web.course.marking import check_version
from grader.web.course.results import StudentResult
from grader.web.course.served_sheet import ServedSheet
from grader.web.course.staff_view import StaffView


@register_page("scripts")
def get_scripts(staff: StaffView) -> dict[str, object]:
    """Show the form of the one student whom the query names, or else all students who match it."""
    served, student_id = get_requested_sheet(staff), request.args.get("student")
    students = [staff.get_student(student_id)] if student_id else _find_students(staff)
    results = served.list_results(students)
    is_single = len(results) == 1 and bool(student_id or request.args.get("search"))
    return {
        "served": served,
        "results": results,
        "selected": results[0] if is_single else None,
        "fields": _list_fields(results[0]) if is_single else {},
        "version_text": _format_version(results[0]) if is_single else "",
    }


@register_action("scripts")
def save_script(staff: StaffView, form: Form) -> ActionResponse:
    """Store the fields that the marker changed, or none if one is invalid or was changed by another."""
    served = get_requested_sheet(staff)
    result = staff.get_result(served, request.args.get("student", ""))
    student_id, scores = result.student.id, {}
    for exercise_id, field in _list_fields(result).items():
        if form.get(field.name, "").strip() != form.get(f"shown {exercise_id}", ""):
            check_version(result, exercise_id, form[f"state {exercise_id}"])
            scores[exercise_id] = field.parse_text(form[field.name])
    text = form.get("version", "").strip()
    has_content = bool(form.get("enter")) or any(score is not None for score in scores.values())
    if text != form.get("shown-version", "") or (has_content and result.overrides.version is None):
        _store_version(staff, served, result, text, form.get("shown-version", ""), has_content=has_content)
    for exercise_id, score in scores.items():
        current = staff.get_result(served, student_id)
        mark = current.get_mark(exercise_id)
        versions = {student_id: current.get_version(exercise_id)}
        staff.record_marks(served, exercise_id, versions, score=score, comment=mark.comment if mark else "")
    if exercise_id := form.get("enter", ""):
        url = build_link("enter-answer", sheet=served.sheet.name, student=student_id, exercise=exercise_id)
        return ActionResponse(url=url)
    saved = staff.get_result(served, student_id)
    return ActionResponse(_describe_result(saved), build_link("scripts", sheet=served.sheet.name))


def _find_students(staff: StaffView) -> list[EnrolledStudent]:
    """Match a name in part, but an id only in full, since a mistyped one would select another student."""
    students, text = staff.list_students(), normalize_student_id(request.args.get("search", "").strip())
    by_id = [student for student in students if normalize_student_id(student.id) == text]
    return by_id or [student for student in students if text in normalize_student_id(student.name)]


def _list_fields(result: StudentResult) -> dict[str, ScoreField]:
    """Return a field for each exercise that takes a mark, by its id."""
    return {
        exercise.id: ScoreField(
            exercise.id, exercise.max_score, exercise.score if exercise.has_manual_mark else None
        )
        for exercise in result.result.exercises
        if exercise.id not in result.overrides.exercise_rules
    }


def _format_version(result: StudentResult) -> str:
    return "EX" if result.overrides.is_excused else result.overrides.version or ""


def _store_version(
    staff: StaffView, served: ServedSheet, result: StudentResult, text: str, shown: str, *, has_content: bool
) -> None:
    sheet, student_id = served.sheet, result.student.id
    if _format_version(result) not in (shown, text.upper()):
        raise Conflict(f"Nothing was saved: the version is now {quote_input(_format_version(result))}.")
    versions, version = sheet.variant_store.versions, "" if has_content else None
    if text and not is_excusal(text):
        try:
            version = parse_version(text, versions)
        except Unreadable as error:
            raise UnprocessableEntity(error.finding.message) from None
    elif has_content and not text and versions and not sheet.get_printed_problem_ids(student_id):
        raise UnprocessableEntity("Enter the version that is printed on the script.")
    if is_excusal(text) != result.overrides.is_excused:
        staff.set_excused(served, student_id, is_excused=is_excusal(text))
    if not is_excusal(text):
        staff.set_script_version(served, student_id, version)


def _describe_result(saved: StudentResult) -> str:
    summary = saved.summary
    if summary.score is not None:
        state = f"{summary.score:g} of {summary.max_score:g}"
    else:
        open_ids = [item.exercise_id for item in summary.review_items if item.exercise_id]
        state = f"{', '.join(open_ids)} still to mark" if open_ids else summary.status
    return f"Saved {saved.student.name or saved.student.id}: {state}."
