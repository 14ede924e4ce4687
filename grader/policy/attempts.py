"""Which answer to an exercise is graded, and whether another attempt is accepted."""

from collections.abc import Sequence
from datetime import datetime
from enum import Enum, auto
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from grader.policy.drafts import Draft
from grader.policy.late_penalty import LatePenalty, compute_late_penalty
from grader.policy.schedule import Schedule

MAX_STORED_ATTEMPTS = 1000
MAX_STORED_CHARACTERS = 4 * 1024 * 1024
MAX_GRADING_ERRORS = 3
"""The outcome `fault` costs no attempt, and may depend on whether the answer is correct. After this many, a
student's answers to that exercise are stored without being graded, until the server restarts."""

type AttemptOutcome = Literal["counted", "fault", "unreadable"]
"""Stored values. Only `counted` uses an attempt. `fault` is a plugin error or an exceeded step limit."""


class Attempt(Struct, frozen=True):
    """One submitted answer to `problem_id`. `answer` is the exercise's entry in an answer file."""

    student: str
    exercise_id: str
    time: datetime
    outcome: AttemptOutcome
    problem_id: str
    variant_id: str
    answer: str

    @property
    def is_readable(self) -> bool:
        return self.outcome != "unreadable"


class Decision(Enum):
    """What happens to a posted answer. Only `ACCEPTED` stores it."""

    ACCEPTED = auto()
    REPEATED = auto()
    NEEDS_CONFIRMATION = auto()
    BLANK = auto()
    UNREADABLE = auto()
    CLOSED = auto()
    NO_ATTEMPTS_LEFT = auto()
    STORAGE_FULL = auto()


def list_attempts_since_change(attempts: Sequence[Attempt], problem_id: str) -> list[Attempt]:
    """Return the attempts at `problem_id` that follow the last attempt at another problem."""
    return list(takewhile(lambda attempt: attempt.problem_id == problem_id, reversed(attempts)))[::-1]


def select_effective_attempt(attempts: Sequence[Attempt]) -> Attempt | None:
    """Return the last readable attempt, or the last attempt if none is readable."""
    readable = [attempt for attempt in attempts if attempt.is_readable]
    return (readable or attempts)[-1] if attempts else None


def select_graded_answer(
    attempts: Sequence[Attempt], draft: Draft | None, problem_id: str
) -> Attempt | Draft | None:
    """Return the answer to an exercise whose problem is now `problem_id`. `draft` is the last on-time draft.

    An attempt takes precedence over the draft, unless it answers an earlier problem, or is unreadable and
    was edited afterwards.
    """
    draft = draft if draft and draft.answer else None
    attempt = attempts and select_effective_attempt(
        list_attempts_since_change(attempts, attempts[-1].problem_id)
    )
    if not attempt:
        return draft
    if not draft or draft.problem_id != problem_id:
        return attempt
    is_corrected = (
        not attempt.is_readable
        and draft.answer != attempt.answer
        and (draft.time or attempt.time) > attempt.time
    )
    return draft if is_corrected or attempt.problem_id != problem_id else attempt


class AttemptHistory(Struct, frozen=True):
    """One student's attempts at the current problem of one exercise, in submission order."""

    schedule: Schedule
    attempts: Sequence[Attempt]

    @property
    def effective_attempt(self) -> Attempt | None:
        return select_effective_attempt(self.attempts)

    @property
    def repeatable_answer(self) -> str:
        """The answer that can be sent again at no cost, as after a lost response."""
        attempt = self.effective_attempt
        return attempt.answer if attempt and attempt.outcome == "counted" else ""

    @property
    def remaining_attempts(self) -> int | None:
        """None if the sheet sets no limit."""
        limit = self.schedule.settings.attempts
        used_count = sum(attempt.outcome == "counted" for attempt in self.attempts)
        return None if limit is None else max(0, limit - used_count)

    def is_grading_suspended(self, server_start_time: datetime) -> bool:
        """Return True if there have been `MAX_GRADING_ERRORS` since `server_start_time`."""
        failed = (attempt for attempt in self.attempts if attempt.outcome == "fault")
        return sum(attempt.time >= server_start_time for attempt in failed) >= MAX_GRADING_ERRORS

    def compute_penalty(self, now: datetime) -> LatePenalty | None:
        """Return the penalty of an attempt at `now`, or None if it is on time."""
        return compute_late_penalty(self.schedule.settings.late, self.schedule.due, now)

    def find_rejection(self, now: datetime) -> Decision | None:
        """Return the decision that rejects every new answer at `now`, if there is one."""
        if self.schedule.is_closed(now):
            return Decision.CLOSED
        if self.remaining_attempts == 0:
            return Decision.NO_ATTEMPTS_LEFT
        stored_size = sum(len(attempt.answer) for attempt in self.attempts)
        if len(self.attempts) >= MAX_STORED_ATTEMPTS or stored_size > MAX_STORED_CHARACTERS:
            return Decision.STORAGE_FULL
        return None

    def accepts_new_answer(self, now: datetime, *, accepts_penalty: bool) -> bool:
        """Return True if a new, readable answer at `now` would be stored."""
        penalty = self.compute_penalty(now)
        return not self.find_rejection(now) and (accepts_penalty or not penalty or not penalty.fraction)


def decide_attempt(
    history: AttemptHistory, attempt: Attempt, *, is_blank: bool, accepts_penalty: bool
) -> Decision:
    """Decide whether `attempt` is stored. `accepts_penalty` is the student's consent to a late penalty."""
    if attempt.answer == history.repeatable_answer:
        return Decision.REPEATED
    if rejection := history.find_rejection(attempt.time):
        return rejection
    if is_blank:
        return Decision.BLANK
    previous = history.effective_attempt
    # The readable parts of an answer may earn a score, so it is stored wherever that costs nothing.
    if not attempt.is_readable and (
        history.compute_penalty(attempt.time) or (previous and previous.is_readable)
    ):
        return Decision.UNREADABLE
    if not history.accepts_new_answer(attempt.time, accepts_penalty=accepts_penalty):
        return Decision.NEEDS_CONFIRMATION
    return Decision.ACCEPTED


def may_show_score(answer: Attempt | Draft, schedule: Schedule, now: datetime) -> bool:
    """Return False while the score of `answer` would inform the student without costing an attempt."""
    if schedule.is_closed(now) or (isinstance(answer, Attempt) and answer.outcome == "counted"):
        return True
    # Where submissions never close, a draft is final at the deadline.
    is_past_due = schedule.due is not None and now > schedule.due
    return isinstance(answer, Draft) and is_past_due and schedule.settings.attempts is None
