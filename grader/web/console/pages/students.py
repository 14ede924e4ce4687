"""The list of students, and the page of one."""

from flask import request

from grader.storage.students import EnrolledStudent
from grader.web.console.layout import get_requested_sheet
from grader.web.console.marking.queue import get_state
from grader.web.console.routing import register_page
from grader.web.course.descriptions import describe_change
from grader.web.course.staff_view import StaffView


@register_page("students")
def list_students(staff: StaffView) -> dict[str, object]:
    """List the students that match `search` and `group`, with their results on one sheet."""
    served = get_requested_sheet(staff)
    words, group = request.args.get("search", "").casefold().split(), request.args.get("group")
    rows = [
        result
        for result in staff.list_results(served)
        if _matches_words(result.student, words) and (not group or group in result.student.groups)
    ]
    return {"served": served, "rows": rows, "groups": staff.list_groups()}


@register_page("student")
def get_student(staff: StaffView) -> dict[str, object]:
    """Show everything about one student on one sheet."""
    served, student = get_requested_sheet(staff), staff.get_student(request.args.get("student", ""))
    result, (schedule, _) = staff.get_result(served, student.id), served.get_student_terms(student.id)
    return {
        "served": served,
        "student": student,
        "result": result,
        "schedule": schedule,
        "due": max(filter(None, (schedule.due, result.submission.extension)), default=None),
        "results_by_sheet": [
            (other.sheet, staff.get_result(other, student.id)) for other in staff.list_sheets()
        ],
        "states": {
            exercise_id: get_state(result, exercise_id) for exercise_id in ("", *served.sheet.exercise_ids)
        },
        "problems": served.store.get_problems(student.id),
        "attempts": served.store.list_attempts(student.id),
        "drafts": served.store.list_drafts(student.id),
        "graded_answers": served.store.select_answers(student.id, schedule.due),
        "remaining_attempts": {
            exercise_id: served.store.read_history(student.id, exercise_id, schedule).remaining_attempts
            for exercise_id in served.sheet.exercise_ids
        },
        "history": [
            (entry, describe_change(entry.change)) for entry in staff.list_history(served, student.id)
        ],
    }


def _matches_words(student: EnrolledStudent, words: list[str]) -> bool:
    text = f"{student.id} {student.name} {student.email}".casefold()
    return all(word in text for word in words)
