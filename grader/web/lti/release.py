"""Decides which total a gradebook may have: the one that the student's own page shows."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from grader.policy.attempts import may_show_score
from grader.policy.schedule import Schedule
from grader.web.course.results import StudentResult


class Score(Struct, frozen=True):
    """A total, rounded as in `grades.csv`."""

    score: float
    max_score: float


class Hold(StrEnum):
    """Why nothing is sent. The gradebook then keeps what it has."""

    NO_MARKS = "The sheet has `feedback: format`, so students never see a score."
    NOT_RELEASED = "The marks are not released yet."
    OVERRIDES_ERROR = "The overrides file has an error."
    MISSING = "Nothing was submitted."
    EXCUSED = "Excused. LTI cannot say so: excuse the student in the gradebook."
    REVIEW_REQUIRED = "An answer requires manual review."
    UNSUBMITTED = "An answer is a draft or cannot be read, so its score is hidden until submissions close."
    NO_POINTS = "The sheet is out of 0."


def select_score(current: StudentResult, schedule: Schedule, now: datetime) -> Score | Hold:
    """Return the total of `current`, or why it is held back."""
    summary = current.summary
    if summary.status == "excused":
        return Hold.EXCUSED
    if summary.status == "missing":
        return Hold.MISSING
    if schedule.get_feedback_level(now) == "format":
        return Hold.NO_MARKS if schedule.settings.feedback == "format" else Hold.NOT_RELEASED
    if summary.status != "graded" or summary.score is None:
        return Hold.REVIEW_REQUIRED
    if _has_hidden_score(current, schedule, now):
        return Hold.UNSUBMITTED
    return Score(summary.score, summary.max_score) if summary.max_score else Hold.NO_POINTS


def _has_hidden_score(current: StudentResult, schedule: Schedule, now: datetime) -> bool:
    """Otherwise a student could test drafts against the gradebook, without using an attempt."""
    hidden_ids = [
        answer.exercise_id
        for answer in current.submission.uncounted_answers
        if not may_show_score(answer, schedule, now)
    ]
    if not hidden_ids or current.result.manual_total is not None:
        return False
    return any(
        exercise.id in hidden_ids and not exercise.has_manual_mark for exercise in current.result.exercises
    )
