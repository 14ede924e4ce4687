"""Reviews and applies an edit of the roster or the staff file, and renews the staff's links."""

from collections.abc import Sequence

from flask import request
from werkzeug.exceptions import Conflict, NotFound, UnprocessableEntity

from grader.storage.errors import InputFileError
from grader.storage.staff import StaffMember
from grader.storage.student_ids import normalize_student_id
from grader.storage.students import EnrolledStudent
from grader.web.auth.links import renew_link
from grader.web.console.routing import ActionResponse, Form, register_action, register_page
from grader.web.course.course import Course
from grader.web.course.people import People
from grader.web.course.staff_view import StaffView

type Person = EnrolledStudent | StaffMember


@register_page("people")
def get_people(staff: StaffView) -> dict[str, object]:
    """Show the staff, and what their file and the roster would change."""
    course, error_message = staff.get_course(), ""
    running = saved = course.people
    try:
        saved = _read_people(course)
    except InputFileError as error:
        error_message = str(error)
    has_tutor = {group for member in running.staff for group in member.groups or ()}
    return {
        "files": course.files,
        "people": running,
        "error": error_message,
        "version": saved.version if saved.version != running.version else "",
        "warnings": saved.warnings,
        "student_changes": _list_changes(running.students, saved.students),
        "staff_changes": _list_changes(running.staff, saved.staff),
        "unassigned_count": sum(has_tutor.isdisjoint(student.groups) for student in running.students),
    }


@register_action("apply-people")
def apply_people(staff: StaffView, form: Form) -> ActionResponse:
    """Use the version of the files that the page showed."""
    course = staff.get_course()
    try:
        people = _read_people(course)
        if people.version != form["version"]:
            raise Conflict("Nothing was applied: a file has changed again. Reload this page to review it.")
        lines = course.set_people(people)
    except InputFileError as error:
        raise UnprocessableEntity(str(error)) from None
    return ActionResponse(" ".join(["The changes are applied.", *lines]), is_persistent=bool(lines))


@register_action("renew-staff-link")
def renew_staff_link(staff: StaffView, form: Form) -> ActionResponse:
    """Revoke the link of a member of staff, and show the new one."""
    course = staff.get_course()
    member = next((member for member in course.people.staff if member.id == request.args["member"]), None)
    if member is None:
        raise NotFound("There is no such member of staff.")
    link = renew_link(course.database, member.user_key, course.url)
    return ActionResponse(f"Send this link to {member.display_name}: `{link}`", is_persistent=True)


def _read_people(course: Course) -> People:
    sheets = [served.sheet for served in course.sheets.values()]
    return course.files.read_people(sheets) if course.files else course.people


def _list_changes(old: Sequence[Person], new: Sequence[Person]) -> list[tuple[Person | None, Person | None]]:
    before, after = ({normalize_student_id(person.id): person for person in people} for people in (old, new))
    return [(before.get(key), after.get(key)) for key in before | after if before.get(key) != after.get(key)]
