"""The actions on a student's page."""

from datetime import UTC, datetime

from flask import request
from werkzeug.exceptions import UnprocessableEntity

from grader.api import Unreadable
from grader.parsing.times import parse_time
from grader.web.console.layout import get_requested_sheet
from grader.web.console.routing import ActionResponse, Form, register_action
from grader.web.course.served_sheet import ServedSheet
from grader.web.course.staff_view import StaffView


@register_action("grant-extension")
def grant_extension(staff: StaffView, form: Form) -> ActionResponse:
    """Give the student their own due time, or withdraw it."""
    served, student = get_requested_sheet(staff), staff.get_student(request.args["student"])
    if "withdraw" in form:
        staff.grant_extension(served, student.id, None)
        return ActionResponse("The extension is withdrawn.")
    staff.grant_extension(served, student.id, parse_form_time(form["due"], served))
    return ActionResponse("The extension is granted.")


@register_action("grant-attempts")
def grant_attempts(staff: StaffView, form: Form) -> ActionResponse:
    """Add attempts at one exercise, or at each."""
    served, student = get_requested_sheet(staff), staff.get_student(request.args["student"])
    count = form.get("count", 0, int)
    if not 1 <= count <= 99:
        raise UnprocessableEntity("The number of attempts must be from 1 to 99.")
    staff.grant_attempts(served, student.id, count, form.get("exercise", ""))
    return ActionResponse("The attempts are granted.")


@register_action("excuse-student")
def excuse_student(staff: StaffView, form: Form) -> ActionResponse:
    """Excuse the student from the sheet, or withdraw that."""
    is_excused = "withdraw" not in form
    staff.set_excused(get_requested_sheet(staff), request.args["student"], is_excused=is_excused)
    return ActionResponse("The student is excused." if is_excused else "The sheet counts again.")


@register_action("renew-link")
def renew_link(staff: StaffView, form: Form) -> ActionResponse:
    """Replace the student's link. Only its hash is stored, so it is shown once."""
    student = staff.get_student(request.args["student"])
    message = f"Copy the new link of {student.name or student.id} now, since it is shown only once:"
    return ActionResponse(f"{message} `{staff.renew_link(student.id)}`", is_persistent=True)


def parse_form_time(text: str, served: ServedSheet) -> datetime:
    """Parse the value of a `datetime-local` field, which is in the time zone of the sheet's `due`."""
    due = served.sheet.settings.due
    try:
        return parse_time(text, due.tzinfo if due else UTC)
    except Unreadable as error:
        raise UnprocessableEntity(error.finding.message) from None
