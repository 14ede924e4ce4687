"""Describes the entries of the history for staff."""

from grader.api import show_number
from grader.policy.history import (
    Change,
    EnteredAnswer,
    Excusal,
    ExerciseRule,
    Extension,
    ExtraAttempts,
    Mark,
    RegradeReply,
    RegradeRequest,
    Release,
    ScriptVersion,
    SheetRevision,
)

_RULES = frozendict(
    {"dropped": "Dropped {}.", "full-marks": "Gave everybody full marks for {}.", "graded": "Restored {}."}
)
_VERSIONS = frozendict({None: "Withdrew the version of the script.", "": "Recorded a script."})


def describe_change(change: Change) -> str:
    """Return `change` as plain text."""
    match change:
        case Mark():
            return _describe_mark(change)
        case Extension(due):
            return f"Extended the deadline to {due:%Y-%m-%d %H:%M %Z}." if due else "Withdrew the extension."
        case ExtraAttempts():
            return f"Changed the attempts at {change.exercise_id or 'each exercise'} by {change.count:+}."
        case Excusal():
            return "Excused the student." if change.is_excused else "Withdrew the excusal."
        case ExerciseRule():
            return _RULES[change.rule].format(change.exercise_id)
        case Release():
            return "Released the solutions." if change.is_released else "Withdrew the release of solutions."
        case RegradeRequest():
            return f"Asked about {change.exercise_id}: {change.text}"
        case RegradeReply():
            return f"Replied about {change.exercise_id}: {change.text}"
        case EnteredAnswer():
            return f"Entered an answer to {change.exercise_id}, as of {change.submitted:%Y-%m-%d %H:%M %Z}."
        case ScriptVersion():
            return _VERSIONS.get(change.version, f"Recorded a script of version {change.version}.")
        case SheetRevision():
            return "Applied a version of the sheet."


def _describe_mark(mark: Mark) -> str:
    subject = mark.exercise_id or "the whole sheet"
    if mark.credit is None:
        return (
            f"Commented on {subject}: {mark.comment}" if mark.comment else f"Withdrew the mark of {subject}."
        )
    return f"Gave {subject} {show_number(round(100 * mark.credit, 1))}% of its points. {mark.comment}".strip()
