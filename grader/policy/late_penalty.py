"""What late work costs."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction
from math import ceil

from msgspec import Struct

_DAY = timedelta(days=1)
_MAX_LATE_DAYS = 3650
"""A longer late period is treated as unlimited."""


class LatePolicy(Struct, frozen=True):
    """Each started day deducts `per_day` of the sheet's maximum. After `max_days` the score is 0."""

    per_day: Fraction
    max_days: int | None = None


class LatePenalty(Struct, frozen=True):
    """`fraction` of the sheet's maximum is deducted for `day_count` started days."""

    day_count: int
    fraction: Fraction
    is_past_limit: bool = False


def compute_late_penalty(
    policy: LatePolicy | None, due: datetime | None, submitted: datetime
) -> LatePenalty | None:
    """Return the penalty for work submitted at that time, or None if it is on time."""
    if due is None or submitted <= due.astimezone(UTC):
        return None
    day_count = -((due.astimezone(UTC) - submitted) // _DAY)
    if submitted <= _compute_day_end(due, day_count - 1):
        day_count -= 1
    if policy is None:
        return LatePenalty(day_count, Fraction(0))
    if policy.max_days is not None and day_count > policy.max_days:
        return LatePenalty(day_count, Fraction(1), is_past_limit=True)
    return LatePenalty(day_count, min(policy.per_day * day_count, Fraction(1)))


def compute_close_time(policy: LatePolicy | None, due: datetime | None) -> datetime | None:
    """Return the last time at which work can earn a score, or None if there is no such time."""
    if due is None or policy is None:
        return due
    day_count = ceil(1 / policy.per_day) - 1 if policy.per_day else _MAX_LATE_DAYS
    if policy.max_days is not None:
        day_count = min(day_count, policy.max_days)
    return _compute_day_end(due, day_count) if day_count < _MAX_LATE_DAYS else None


def _compute_day_end(due: datetime, day_count: int) -> datetime:
    """Return the later of `day_count` times 24 hours after `due`, and the same local time on that day."""
    return max(due.astimezone(UTC) + day_count * _DAY, (due + day_count * _DAY).astimezone(UTC))
