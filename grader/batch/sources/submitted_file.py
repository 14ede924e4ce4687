"""The record that every source yields."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal

from msgspec import Struct

from grader.grading.results import Review
from grader.services.grade_submission import Submission

type IdNamespace = Literal["id", "canvas", "moodle", "blackboard"]
type IsEnrolled = Callable[[str], bool]
"""Returns True if an id is on the roster."""


class SubmittedFile(Struct, frozen=True):
    """One file in a source, with what the source says about it."""

    submitter_id: str
    """An id in `namespace`, or "" if the source gives none."""
    name: str
    """The path within the source."""
    read: Callable[[], bytes]
    """May raise `Unreadable` or `OSError`."""
    namespace: IdNamespace = "id"
    submitted: datetime | None = None
    """A naive time is in the time zone of the sheet's `due`."""
    is_marked_late: bool = False
    """For a source that gives this flag instead of a time."""
    attempt: int = 0
    """Increases with a student's attempts. Files with the same number were submitted together."""
    label: str = ""
    """The name of the student or group, as the LMS writes it in the filename."""
    question_id: str = ""
    """The question of a Canvas quiz to which the file was uploaded."""
    group: tuple[str, ...] = ()
    """The ids of the students who share the file."""
    reviews: tuple[Review, ...] = ()
    """What the source leaves uncertain."""
    stored: Submission | None = None
    """Set by the server's database, which assembles the whole submission."""
