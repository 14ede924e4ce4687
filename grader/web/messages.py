"""What the server tells students about their requests, attempts and drafts."""

from datetime import datetime

from grader.api import Message, PluralMessage, join_sentences
from grader.policy.attempts import Attempt, AttemptHistory, Decision
from grader.policy.drafts import Draft
from grader.policy.late_penalty import LatePenalty
from grader.policy.schedule import Schedule
from grader.render.schedules import describe_schedule, format_time

LINK_MISSING = Message("Open this page with the personal link that you received.")
LINK_INVALID = Message("This link is incomplete or revoked. Ask your instructor for a new one.")
WRONG_ROLE = Message("This link does not open that page.")
INVALID_VARIANT = Message("A variant is a number with at most nine digits.")
UNKNOWN_SHEET = Message("There is no such sheet on this server. Reload the page.")
UNKNOWN_EXERCISE = Message("The sheet has no such exercise. Reload the page.")
TOO_MANY_REQUESTS = Message("There are too many requests at once. Wait a moment, and try again.")
SERVER_ERROR = Message("The server failed, and no attempt was used. Try again, or tell your instructor.")
TASK_FAILED = Message("The grader failed on this request. Nothing is lost. Tell your instructor.")
SAT_ON_PAPER = Message("You sit this exam on paper, so you cannot submit answers here.")
STALE_PROBLEM = Message(
    "This problem has changed since you opened the page. Your answer was not accepted, and no attempt was "
    "used. Reload the page to see the new problem."
)
PROBLEM_CHANGED = Message(
    "This problem has changed since you answered it, so you have all your attempts again. Your earlier "
    "answer requires manual review, unless you answer the new problem."
)
UNGRADED_DRAFT = Message("This draft is graded only if you submit it, or edit it before the deadline.")
REGRADE_TOO_EARLY = Message("You can ask about a mark once the marks are shown.")
REGRADE_OPEN = Message("You have already asked about this exercise. Wait for the reply.")
REGRADE_LIMIT = Message("You cannot ask about this exercise again here. Talk to your instructor.")
READOUT_HEADING = Message("Your answer, as it was read")
GRADED_ANSWER = Message("This is the answer that counts:")
SUBMITTED = Message("Submitted")
NOT_MARKED = Message("Not marked")
NO_MARKER = Message("This answer cannot be graded automatically, and nobody marks answers in practice.")
PRACTICE = Message("Practice")
INSTRUCTOR = Message("Instructor")

_UNREADABLE = Message("A part cannot be read, so no attempt was used. Correct or empty it, and submit again.")


def describe_practice_terms(schedule: Schedule, now: datetime) -> list[str]:
    """Return the sentences at the top of a practice page."""
    terms: list[str] = [Message("Nothing is submitted for marks. Your drafts stay in this browser.")]
    if _are_scores_withheld(schedule, now):
        terms.append(Message("Until the marks are released, checking shows only how an answer is read."))
    return terms


def describe_submission_terms(schedule: Schedule, now: datetime) -> list[str]:
    """Return the sentences at the top of a student's page."""
    terms: list[str] = [*describe_schedule(schedule, now)]
    if schedule.is_closed(now):
        return terms
    rules = [Message("The last answer that you submit to an exercise counts.")]
    if schedule.due:
        rules.append(Message("If you submit no answer, your last draft before the deadline counts."))
    else:
        rules.append(Message("If you submit no answer, your last draft counts."))
    if _are_scores_withheld(schedule, now) and schedule.closes:
        rules.append(Message("Marks are shown when submissions close."))
    elif _are_scores_withheld(schedule, now):
        rules.append(Message("Marks are shown after the deadline."))
    return [*terms, join_sentences(*rules)]


def describe_remaining_attempts(history: AttemptHistory, now: datetime) -> str:
    """Return the text beside the submit button, which is empty if there is no limit."""
    if history.schedule.is_closed(now):
        return Message("Closed")
    if not (limit := history.schedule.settings.attempts):
        return ""
    return PluralMessage(
        "{remaining} of {count} attempt left",
        "{remaining} of {count} attempts left",
        count=limit,
        remaining=history.remaining_attempts,
    )


def describe_graded_answer(answer: Attempt | Draft, schedule: Schedule, now: datetime) -> str:
    """Say when the answer that counts was received, and why it used no attempt if it did not."""
    time = format_time(answer.time or now, schedule)
    if isinstance(answer, Draft):
        return Message("You submitted no answer, so your draft from {time} counts.", time=time)
    received = Message("Received {time}.", time=time)
    if schedule.is_closed(now) or answer.outcome == "counted":
        return received
    if answer.outcome == "unreadable":
        return join_sentences(received, _UNREADABLE)
    return join_sentences(
        received, Message("It cannot be graded now, so no attempt was used. It counts, and is graded later.")
    )


def describe_rejection(decision: Decision, history: AttemptHistory, now: datetime) -> str:
    """Say why an answer was not stored."""
    cause: str
    match decision:
        case Decision.BLANK:
            return Message("There is nothing to submit yet.")
        case Decision.UNREADABLE if history.attempts:
            cause = join_sentences(_UNREADABLE, Message("Your earlier answer still counts."))
        case Decision.UNREADABLE:
            cause = _UNREADABLE
        case Decision.CLOSED:
            cause = join_sentences(*describe_schedule(history.schedule, now))
        case Decision.NO_ATTEMPTS_LEFT:
            cause = Message("You have no attempts left, and your last answer counts.")
        case Decision.STORAGE_FULL:
            cause = Message("The server cannot store more answers to this exercise. Your last answer counts.")
        case _:
            raise ValueError(f"{decision} is not a rejection")
    return join_sentences(Message("Not submitted."), cause)


def describe_late_confirmation(penalty: LatePenalty) -> str:
    """Ask whether to submit an answer that incurs `penalty`."""
    return Message(
        "The deadline has passed. If you submit now, the whole sheet is late, which costs {percent}% of its "
        "marks. Do you want to submit?",
        percent=100 * penalty.fraction,
    )


def describe_regrade_length(limit: int) -> str:
    """Say that a regrade request is empty or too long."""
    return Message("Write your question, in at most {limit} characters.", limit=limit)


def _are_scores_withheld(schedule: Schedule, now: datetime) -> bool:
    return schedule.get_feedback_level(now) == "format" and schedule.settings.feedback != "format"
