"""When a student's work is due, when submissions close, and when scores and solutions are released."""

from collections.abc import Iterable, Mapping
from copy import replace
from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct

from grader.policy.late_penalty import LatePolicy, compute_close_time

type FeedbackLevel = Literal["format", "score", "hint", "solution"]
FEEDBACK_LEVELS: tuple[FeedbackLevel, ...] = ("format", "score", "hint", "solution")

ALWAYS = datetime.min.replace(tzinfo=UTC)
NEVER = datetime.max.replace(tzinfo=UTC)


class PolicySettings(Struct, frozen=True, kw_only=True):
    """The keys of a sheet that the policy reads. The field names are the YAML keys."""

    feedback: FeedbackLevel = "hint"
    due: datetime | None = None
    late: LatePolicy | None = None
    attempts: int | None = None
    release: str | None = None


class Schedule(Struct, frozen=True):
    """One student's dates. Release times may be `ALWAYS` or `NEVER`."""

    settings: PolicySettings
    due: datetime | None
    closes: datetime | None
    scores_released_at: datetime
    solutions_released_at: datetime
    extra_attempts: Mapping[str, int] = frozendict()
    """By exercise id."""

    def add_extra_attempts(self, exercise_id: str) -> Schedule:
        """Return the schedule whose `settings.attempts` is this student's limit for one exercise."""
        limit, count = self.settings.attempts, self.extra_attempts.get(exercise_id)
        return (
            replace(self, settings=replace(self.settings, attempts=limit + count))
            if limit and count
            else self
        )

    def is_closed(self, now: datetime) -> bool:
        """Return True if this student can no longer submit."""
        return self.closes is not None and now > self.closes

    def get_feedback_level(self, now: datetime, *, scores_released: bool = False) -> FeedbackLevel:
        """Return what the student may see at `now`.

        `scores_released` is True where whoever holds the sheet asks for the scores, as with `grader grade`.
        """
        if not scores_released and now <= self.scores_released_at:
            return "format"
        if self.settings.feedback == "solution" and now <= self.solutions_released_at:
            return "hint"
        return self.settings.feedback

    def allows_trials(self, now: datetime, *, is_practice: bool = False) -> bool:
        """Return True if a preview may run an answer on the problem's data, which all but grades it.

        So marks must be released, and a check must not use up one of a limited number of attempts.
        """
        has_attempt_limit = not (is_practice or self.settings.attempts is None or self.is_closed(now))
        return self.get_feedback_level(now) != "format" and not has_attempt_limit


def compute_schedule(
    settings: PolicySettings,
    extension: datetime | None = None,
    class_close_time: datetime = NEVER,
    platform_close_time: datetime | None = None,
) -> Schedule:
    """Return the dates of a student whose own due time is `extension`.

    Scores wait until this student can change no answer, and solutions until `class_close_time`, after which
    nobody can. `platform_close_time` is given by a platform that decides for itself when submissions close.
    """
    due = compute_due_time(settings, extension)
    closes = platform_close_time or compute_close_time(settings.late, due)
    scores_released_at = ALWAYS if settings.release == "at_once" else closes or due or ALWAYS
    solutions_released_at = max(class_close_time, closes or ALWAYS, scores_released_at)
    return Schedule(settings, due, closes, scores_released_at, solutions_released_at)


def compute_released_schedule(
    settings: PolicySettings, extension: datetime | None, release_time: datetime
) -> Schedule:
    """Return the dates of a student whose solutions staff released at `release_time`.

    Submissions that would never close do so then, or at the student's due time if that is later.
    """
    due = compute_due_time(settings, extension)
    closes = compute_close_time(settings.late, due) or max(release_time, due or ALWAYS)
    return compute_schedule(settings, extension, ALWAYS, closes)


def compute_due_time(settings: PolicySettings, extension: datetime | None) -> datetime | None:
    """Return the due time of a student with that `extension`, which never shortens the sheet's."""
    if not (extension and settings.due):
        return extension or settings.due
    local_extension = extension.astimezone(settings.due.tzinfo)
    # An offset that agrees with the sheet's zone means that zone, whose clocks may change during late days.
    return max(
        settings.due, local_extension if local_extension.utcoffset() == extension.utcoffset() else extension
    )


def compute_class_close_time(
    settings: PolicySettings, extensions: Iterable[datetime], *, accepts_submissions: bool
) -> datetime:
    """Return the time after which no student can submit.

    Without `due`, that is `NEVER` for an interface that `accepts_submissions`, and `ALWAYS` for any other.
    """
    if settings.due is None:
        return NEVER if accepts_submissions else ALWAYS
    return (
        compute_close_time(settings.late, compute_due_time(settings, max(extensions, default=None))) or NEVER
    )
