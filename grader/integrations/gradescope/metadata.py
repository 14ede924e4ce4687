"""The parts of `submission_metadata.json` that grading uses."""

from datetime import datetime
from typing import Any

from msgspec import Struct


class Assignment(Struct, frozen=True):
    """The dates of an assignment, for the class or for one user."""

    due_date: datetime | None = None
    late_due_date: datetime | None = None

    @property
    def close_time(self) -> datetime | None:
        """When Gradescope stops accepting submissions."""
        return max(filter(None, [self.due_date, self.late_due_date]), default=None)


class User(Struct, frozen=True):
    """A submitter. `assignment` has their own dates, which include an extension granted on Gradescope."""

    email: str | None = None
    sid: str | int | None = None
    name: str | None = None
    assignment: Assignment | None = None

    def list_ids(self, id_column: str | None) -> list[str]:
        """Return the ids that the course may use, ordered by how well they match the roster's `id_column`."""
        column = (id_column or "email").casefold()
        ids = [self.email, self.sid] if "mail" in column else [self.sid, self.email]
        if column == "name":
            ids.insert(0, self.name)
        return [str(student_id).strip() for student_id in ids if student_id]


class PreviousSubmission(Struct, frozen=True):
    """An earlier upload. Only the latest one has `results`."""

    submission_time: datetime
    score: float | None = None
    autograder_error: bool | None = False
    results: dict[str, Any] | None = None

    @property
    def extra_data(self) -> dict[str, Any]:
        """What the run that graded it stored."""
        return (self.results or {}).get("extra_data") or {}


class Metadata(Struct, frozen=True):
    """One submission. A group has several `users`, and an instructor's test run has none."""

    created_at: datetime | None = None
    assignment: Assignment | None = None
    users: list[User] | None = None
    previous_submissions: list[PreviousSubmission] | None = None

    def list_earlier_submissions(self) -> list[PreviousSubmission]:
        """Return the submissions before this one, the latest first. A regrade may also list later ones."""
        earlier = [
            previous
            for previous in self.previous_submissions or ()
            if self.created_at is None or previous.submission_time <= self.created_at
        ]
        return sorted(earlier, key=lambda previous: previous.submission_time)[::-1]

    def list_own_assignments(self) -> list[Assignment]:
        """Return the dates that apply to each user, or the class's dates if there is no user."""
        return [user.assignment or self.assignment or Assignment() for user in self.users or [User()]]
