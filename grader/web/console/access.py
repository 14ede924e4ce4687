"""What the students of one member of staff can see and do on a sheet now."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from grader.policy.schedule import NEVER, FeedbackLevel
from grader.web.course.served_sheet import ServedSheet
from grader.web.course.staff_view import StaffView


@dataclass(frozen=True)
class SheetAccess:
    """The counts are of students. `next_release` is when any of them next sees more, if that is scheduled."""

    level_counts: list[tuple[FeedbackLevel, int]]
    next_release: datetime | None
    open_count: int
    attempt_limit: int | None
    extra_attempts_count: int
    has_source: bool


def summarize_access(staff: StaffView, served: ServedSheet) -> SheetAccess:
    """Apply the policy to each student."""
    terms = served.overrides.list_student_terms(student.id for student in staff.list_students())
    schedules, now = [schedule for schedule, _ in terms], staff.now
    level_counts = Counter(schedule.get_feedback_level(now) for schedule in schedules)
    release_times = (
        time
        for schedule in schedules
        if schedule.get_feedback_level(now) != schedule.settings.feedback
        for time in (schedule.scores_released_at, schedule.solutions_released_at)
        if now <= time < NEVER
    )
    return SheetAccess(
        level_counts=level_counts.most_common(),
        next_release=min(release_times, default=None),
        open_count=sum(not schedule.is_closed(now) for schedule in schedules),
        attempt_limit=served.sheet.settings.attempts,
        extra_attempts_count=sum(any(schedule.extra_attempts.values()) for schedule in schedules),
        has_source=served.has_source,
    )
