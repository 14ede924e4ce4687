"""The entries of a sheet's history. The field names and the tags of the changes are stored."""

from collections.abc import Mapping
from datetime import datetime
from fractions import Fraction

from msgspec import Struct

from grader.policy.manual_marks import ScoringRule


class _Change(Struct, frozen=True, omit_defaults=True):
    """Stored as a JSON object whose `type` is the tag."""


class Mark(_Change, frozen=True, tag="mark"):
    """Replaces the earlier marks of the answer with `answer_hash`. Without `credit` it gives no score."""

    exercise_id: str
    answer_hash: str
    credit: Fraction | None = None
    """From 0 to 1, so that the score follows the exercise's points."""
    criteria: Mapping[str, Fraction] = {}
    """The credit for each criterion of the rubric, if the marker used it."""
    comment: str = ""
    seen_rows: tuple[str, ...] = ()
    """The `ManualMark.row_hash` of each row that the overrides file had for this exercise."""
    had_no_points: bool = False
    """True if the maximum was 0, so that `credit` says nothing about the answer."""


class Extension(_Change, frozen=True, tag="extension"):
    """`due` is None to withdraw it. One that `is_external` is the LMS's, and does not replace the staff's."""

    due: datetime | None
    is_external: bool = False


class ExtraAttempts(_Change, frozen=True, tag="attempts"):
    """Adds `count` attempts to one exercise or, with `WHOLE_SHEET`, to each."""

    exercise_id: str
    count: int


class Excusal(_Change, frozen=True, tag="excusal"):
    """Excuses a student from the sheet, or withdraws that."""

    is_excused: bool


class ExerciseRule(_Change, frozen=True, tag="rule"):
    """Says how an exercise counts."""

    exercise_id: str
    rule: ScoringRule


class Release(_Change, frozen=True, tag="release"):
    """Shows the solutions without waiting for the rest of the class, or withdraws that."""

    is_released: bool


class RegradeRequest(_Change, frozen=True, tag="request"):
    """A student's question about their mark."""

    exercise_id: str
    text: str


class RegradeReply(_Change, frozen=True, tag="reply"):
    """Closes the open request about the exercise."""

    exercise_id: str
    text: str


class EnteredAnswer(_Change, frozen=True, tag="answer"):
    """Records who stored the attempt with the entry `answer` and the time `submitted`."""

    exercise_id: str
    answer: str
    submitted: datetime


class ScriptVersion(_Change, frozen=True, tag="version"):
    """Sets `StudentOverrides.version`, over the overrides file. None withdraws that."""

    version: str | None


class SheetRevision(_Change, frozen=True, tag="sheet"):
    """The text of the sheet that the server uses from then on."""

    source: bytes


type Change = (
    Mark
    | Extension
    | ExtraAttempts
    | Excusal
    | ExerciseRule
    | Release
    | RegradeRequest
    | RegradeReply
    | EnteredAnswer
    | ScriptVersion
    | SheetRevision
)


class HistoryEntry(Struct, frozen=True):
    """A change for `student`, or for `group`, or for the class if both are empty. `id` gives the order."""

    id: int
    student: str
    group: str
    author: str
    time: datetime
    change: Change
