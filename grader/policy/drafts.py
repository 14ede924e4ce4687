"""Whether a draft is saved, and which of its earlier versions are kept."""

from datetime import datetime, timedelta

from msgspec import Struct

from grader.policy.schedule import ALWAYS

MAX_STORED_VERSIONS = 500
MAX_STORED_CHARACTERS = 4 * 1024 * 1024


class Draft(Struct, frozen=True):
    """What an exercise's form held at `time`. A draft of version 1 has no time, and is never graded."""

    student: str
    exercise_id: str
    time: datetime | None
    problem_id: str
    answer: str
    """The exercise's entry in an answer file, or "" if the form is blank."""
    form_value: str
    """JSON, as the page sent it."""
    version: int = 0
    """Increases with each saved draft. 0 until it is saved."""


def is_unchanged(previous: Draft, draft: Draft) -> bool:
    """Return True if saving `draft` after `previous` would change nothing but the time."""
    return (previous.problem_id, previous.form_value) == (draft.problem_id, draft.form_value)


def is_conflict(previous: Draft, base_version: int | None) -> bool:
    """Return True if a page that last saw `base_version` has not seen `previous`. None skips the check."""
    return base_version not in (None, previous.version)


def must_keep(previous: Draft, draft: Draft, due: datetime | None, stored_count: int) -> bool:
    """Return True if `previous` stays stored when `draft` follows it.

    The last draft before `due` always stays. So does the last one of each minute, up to the storage limits,
    because a deadline may be moved after the drafts were saved.
    """
    if previous.time is None or draft.time is None:
        return False
    if due and previous.time <= due < draft.time:
        return True
    size = len(previous.answer) + len(previous.form_value)
    if stored_count >= MAX_STORED_VERSIONS or stored_count * size > MAX_STORED_CHARACTERS:
        return False
    return _count_started_minutes(previous.time) != _count_started_minutes(draft.time)


def _count_started_minutes(time: datetime) -> int:
    return -((ALWAYS - time) // timedelta(minutes=1))
