"""Describes a student's deadline, for handouts and the server."""

from datetime import UTC, datetime

from grader.api import Message
from grader.policy.schedule import Schedule


def format_time(time: datetime, schedule: Schedule) -> str:
    """Format `time` in the time zone of the due time of `schedule`."""
    local_time = time.astimezone(schedule.due.tzinfo if schedule.due else UTC)
    return Message("{time}", time=local_time)


def describe_schedule(schedule: Schedule, now: datetime | None = None) -> list[Message]:
    """Return the sentences that state the deadline and the late penalty, or none if there is no deadline.

    If submissions have closed by `now`, the only sentence says so.
    """
    due, closes, late_policy = schedule.due, schedule.closes, schedule.settings.late
    if now and closes and schedule.is_closed(now):
        return [Message("Submissions closed on {time}.", time=format_time(closes, schedule))]
    if due is None:
        return []
    if due == schedule.settings.due:
        sentences = [Message("Due {time}.", time=format_time(due, schedule))]
    else:
        sentences = [Message("Due {time} (your own deadline).", time=format_time(due, schedule))]
    if late_policy is None or closes == due:
        return sentences
    if closes:
        sentences.append(
            Message("Late answers are accepted until {time}.", time=format_time(closes, schedule))
        )
    else:
        sentences.append(Message("Late answers are accepted."))
    if late_policy.per_day:
        sentences.append(
            Message(
                "For each day or part of a day that you are late, you lose {percent}% of the sheet’s points.",
                percent=100 * late_policy.per_day,
            )
        )
    return sentences
