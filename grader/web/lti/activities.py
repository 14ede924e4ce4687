"""Opens the activity of a verified launch."""

from datetime import datetime
from urllib.parse import urlencode

from grader.policy.history import Extension
from grader.storage.lti import LtiCourse, save_activity
from grader.web.auth.principal import Principal, Role
from grader.web.course.course import Course
from grader.web.course.served_sheet import ServedSheet
from grader.web.lti.enrollment import compute_user_key, enroll_launching_student, get_full_name
from grader.web.lti.protocol.deep_linking import DUE_PARAMETER, SHEET_PARAMETER
from grader.web.lti.protocol.errors import LtiError
from grader.web.lti.protocol.launch import Launch
from grader.web.lti.sessions import create_session

_MAX_DUE_YEAR = 9000


def open_activity(course: Course, lti_course: LtiCourse, launch: Launch, role: Role) -> str:
    """Record what `launch` tells, and return the URL of the user's page, with a new token."""
    sheet_name = launch.get_custom_parameter(SHEET_PARAMETER)
    served = course.find_sheet(sheet_name)
    if served:
        with course.database.transaction(waits_for_disk=False):
            line_item_url = launch.grade_service.lineitem or ""
            save_activity(course.database, lti_course.id, served.sheet.name, line_item_url)
    if role is not Role.STUDENT:
        user_key = compute_user_key(lti_course, launch.user_id)
        name = get_full_name(launch) or f"{role.capitalize()} {user_key}"
        principal = Principal(role, f"staff {user_key}", name, frozenset({lti_course.group_name}))
    elif served:
        student = enroll_launching_student(course, lti_course, launch)
        _record_due_time(served, student.id, launch, course.clock())
        principal = Principal(role, student.id, student.name or student.id, sheet_name=served.sheet.name)
    else:
        problem = "is missing" if sheet_name is None else f"is {sheet_name!r}, which is not served"
        raise LtiError("unknown-sheet", f"The custom parameter `{SHEET_PARAMETER}` {problem}.", 404)
    query = f"?{urlencode({'sheet': served.sheet.name})}" if served else ""
    return f"{course.url}{query}#key={create_session(course, principal)}"


def _record_due_time(served: ServedSheet, student_id: str, launch: Launch, now: datetime) -> None:
    """Append the platform's due time to the history if it has changed."""
    text = launch.get_custom_parameter(DUE_PARAMETER)
    if text is None:
        return
    due = _parse_due_time(text)
    # A link that is not an assignment has no due time, which says nothing about that of the assignment.
    if due is None and not launch.grade_service.lineitem:
        return
    changes = (entry.change for entry in reversed(served.list_history(student_id)))
    due_times = (change.due for change in changes if isinstance(change, Extension) and change.is_external)
    if due != next(due_times, None):
        served.append_history(Extension(due, is_external=True), "LMS", now, student=student_id)


def _parse_due_time(text: str) -> datetime | None:
    """Return None for a variable that the platform did not substitute."""
    if not text or text.startswith("$"):
        return None
    try:
        due = datetime.fromisoformat(text)
    except ValueError:
        due = None
    if not (due and due.tzinfo and 1 < due.year < _MAX_DUE_YEAR):
        detail = f"The custom parameter `{DUE_PARAMETER}` is {text!r}, not an ISO 8601 time with an offset."
        raise LtiError("claims", detail)
    return due
