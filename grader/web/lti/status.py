"""What staff are told about their courses' rosters and gradebooks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from grader.storage.lti import Activity, LtiCourse, list_activities, list_courses
from grader.storage.students import EnrolledStudent
from grader.web.course.served_sheet import ServedSheet
from grader.web.course.staff_view import StaffView
from grader.web.lti.outbox import OutboxEntry
from grader.web.lti.release import Hold
from grader.web.lti.retries import Failure
from grader.web.lti.tool import LtiTool

_QUEUED = "It is about to be sent."


@dataclass(frozen=True)
class ActivityStatus:
    """`served` is None if the sheet is no longer served."""

    activity: Activity
    served: ServedSheet | None
    entries: Sequence[OutboxEntry]
    unsent_by_reason: Mapping[str, Sequence[OutboxEntry]]
    failures: Sequence[Failure]

    @property
    def sent_count(self) -> int:
        return sum(entry.is_delivered for entry in self.entries)


@dataclass(frozen=True)
class CourseStatus:
    """`sync_time` is when the members were last fetched."""

    course: LtiCourse
    students: Sequence[EnrolledStudent]
    sync_time: datetime | None
    sync_failure: Failure | None
    activities: Sequence[ActivityStatus]


def list_visible_courses(tool: LtiTool, staff: StaffView) -> list[LtiCourse]:
    """Return the courses whose students `staff` may see."""
    groups = staff.principal.groups
    lti_courses = list_courses(tool.course.database).values()
    return [lti_course for lti_course in lti_courses if groups is None or lti_course.group_name in groups]


def list_linked_sheets(tool: LtiTool, staff: StaffView) -> list[ServedSheet]:
    """Return the sheets that the course of `staff` links to, or all for staff from outside any one course."""
    course_ids = {lti_course.id for lti_course in list_visible_courses(tool, staff)}
    if staff.principal.groups is None or not course_ids:
        return staff.list_sheets()
    activities = list_activities(tool.course.database)
    names = {activity.sheet_name for activity in activities if activity.course_id in course_ids}
    return [served for served in staff.list_sheets() if not names.isdisjoint(served.sheet.stored_names)]


def list_course_students(staff: StaffView, lti_course: LtiCourse) -> list[EnrolledStudent]:
    """Return the students whom the platform has enrolled in `lti_course`."""
    students = staff.list_students()
    return [
        student for student in students if student.is_external and lti_course.group_name in student.groups
    ]


def build_course_status(tool: LtiTool, staff: StaffView, lti_course: LtiCourse) -> CourseStatus:
    """Return the status of one of the `list_visible_courses`."""
    students = list_course_students(staff, lti_course)
    activities = [
        _build_activity_status(tool, activity, students)
        for activity in list_activities(tool.course.database)
        if activity.course_id == lti_course.id
    ]
    sync_time, failure = tool.members.sync_times.get(lti_course.id), tool.members.failures.get(lti_course.id)
    return CourseStatus(lti_course, students, sync_time, failure, activities)


def _build_activity_status(
    tool: LtiTool, activity: Activity, students: list[EnrolledStudent]
) -> ActivityStatus:
    served, failures = tool.course.find_sheet(activity.sheet_name), []
    entries = (
        tool.outbox.list_entries(activity, served, students) if served and activity.line_item_url else []
    )
    entries_by_reason: dict[str, list[OutboxEntry]] = {}
    for entry in entries:
        if isinstance(entry.total, Hold):
            entries_by_reason.setdefault(entry.total, []).append(entry)
        elif not entry.is_delivered:
            if failure := tool.outbox.find_failure(entry):
                failures.append(failure)
            entries_by_reason.setdefault(failure.detail if failure else _QUEUED, []).append(entry)
    return ActivityStatus(activity, served, entries, entries_by_reason, failures)
