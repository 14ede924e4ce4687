"""When a failed request is repeated."""

from dataclasses import dataclass
from datetime import datetime, timedelta

MAX_DELAY = timedelta(minutes=10)


@dataclass(frozen=True)
class Failure:
    """The last of `count` consecutive failures."""

    detail: str
    count: int
    retry_time: datetime


def record_failure(previous: Failure | None, detail: str, now: datetime) -> Failure:
    """Return the failure after `previous`. The delay starts at one second and doubles up to `MAX_DELAY`."""
    count = previous.count + 1 if previous else 1
    return Failure(detail, count, now + min(timedelta(seconds=2 ** min(count - 1, 20)), MAX_DELAY))
