"""The courses that use LTI: their rosters, and the scores that their gradebooks lack."""

from flask import request
from werkzeug.exceptions import NotFound

from grader.storage.lti import Activity, LtiCourse, delete_activity, list_activities
from grader.web.console.layout import get_requested_sheet
from grader.web.console.routing import ActionResponse, Form, register_action, register_page
from grader.web.course.staff_view import StaffView
from grader.web.routes.context import get_app_context

# These need the extra `lti`.
lazy from grader.web.lti.status import build_course_status, list_course_students, list_visible_courses
lazy from grader.web.lti.tool import LtiTool


@register_page("outbox")
def get_outbox(staff: StaffView) -> dict[str, object]:
    """Summarize every activity, and list the unsent scores of the requested sheet."""
    tool = _get_tool()
    statuses = [build_course_status(tool, staff, course) for course in list_visible_courses(tool, staff)]
    return {"served": get_requested_sheet(staff), "statuses": statuses}


@register_action("resend-scores")
def resend_scores(staff: StaffView, form: Form) -> ActionResponse:
    """Send all released totals of an activity again."""
    lti_course, activity = _get_activity(staff)
    _get_tool().outbox.resend_scores(activity, list_course_students(staff, lti_course))
    return ActionResponse("The scores are being sent.")


@register_action("unlink-activity")
def unlink_activity(staff: StaffView, form: Form) -> ActionResponse:
    """Forget an activity until its next launch."""
    (_, activity), database = _get_activity(staff), _get_tool().course.database
    with database.transaction():
        delete_activity(database, activity.id)
    return ActionResponse("No scores go to this activity until somebody opens it again.")


@register_action("release-course-solutions")
def release_course_solutions(staff: StaffView, form: Form) -> ActionResponse:
    """Show the solutions of a sheet to one course, or hide them again."""
    is_released = form["is_released"] == "yes"
    staff.release_solutions(get_requested_sheet(staff), is_released=is_released, group=request.args["group"])
    return ActionResponse("The solutions are released." if is_released else "The solutions are hidden.")


def _get_tool() -> LtiTool:
    if not (tool := get_app_context().lti):
        raise NotFound("This server was started without --lti.")
    return tool


def _get_activity(staff: StaffView) -> tuple[LtiCourse, Activity]:
    staff.require_instructor()
    tool = _get_tool()
    lti_courses = {lti_course.id: lti_course for lti_course in list_visible_courses(tool, staff)}
    for activity in list_activities(tool.course.database):
        if str(activity.id) == request.args.get("activity") and activity.course_id in lti_courses:
            return lti_courses[activity.course_id], activity
    raise NotFound("There is no such activity in your courses.")
