"""Selects the attempt to grade among a student's files, within one source and across sources."""

from collections.abc import Container, Sequence
from copy import replace
from datetime import datetime

from msgspec import Struct

from grader.api import Finding, Message, Unreadable, listing, quote_input
from grader.batch.sources.canvas import select_current_uploads
from grader.batch.sources.submitted_file import SubmittedFile
from grader.grading.results import Review, ReviewReason
from grader.storage.roster import Student


class StudentSubmission(Struct, frozen=True):
    """One student's attempt. `files` is empty if the student submitted nothing."""

    student: Student
    files: Sequence[SubmittedFile] = ()
    earlier_filenames: Sequence[str] = ()
    """The files that this attempt replaces."""
    reviews: Sequence[Review] = ()
    extension: datetime | None = None
    """The student's own due time in the LMS."""
    aliases: Sequence[str] = ()
    """The ids that the file may name besides those of `student`."""


def select_last_attempt(
    student: Student, files: Sequence[SubmittedFile], assigned_filenames: Container[str]
) -> StudentSubmission:
    """Return the last attempt in one source. The overrides' `assigned_filenames` take precedence.

    Files whose order the source does not give count as submitted together.
    """
    if len(files) == 1:
        return StudentSubmission(student, files)
    selected = [file for file in files if file.name in assigned_filenames] or files
    namespaces = {file.namespace for file in selected}
    if namespaces == {"canvas"}:
        selected = select_current_uploads(selected)
    elif len(namespaces) == 1:
        last_attempt = max(file.attempt for file in selected)
        selected = [file for file in selected if file.attempt == last_attempt]
    selected_ids = set(map(id, selected))
    return StudentSubmission(student, selected, [file.name for file in files if id(file) not in selected_ids])


def select_later_submission(
    first: StudentSubmission, second: StudentSubmission, assigned_filenames: Container[str]
) -> StudentSubmission:
    """Return the later of two sources' attempts. If they have no order, return `second` for review."""
    first_file, second_file = first.files[-1], second.files[-1]
    is_first_later = _compare_files(first_file, second_file, assigned_filenames)
    reviews = [*first.reviews, *second.reviews]
    if is_first_later is None and _read_contents(first) == _read_contents(second):
        # A plain copy must not hide the lateness or draft state of the original.
        is_first_later = second_file.namespace == "id" and second_file.submitted is None
    elif is_first_later is None:
        reviews.append(_make_order_review(first, second))
    earlier, later = (second, first) if is_first_later else (first, second)
    filenames = [*earlier.earlier_filenames, *(file.name for file in earlier.files), *later.earlier_filenames]
    is_assigned = (
        later.files[-1].name in assigned_filenames and earlier.files[-1].name not in assigned_filenames
    )
    return replace(later, earlier_filenames=filenames, reviews=later.reviews if is_assigned else reviews)


def _compare_files(
    first: SubmittedFile, second: SubmittedFile, assigned_filenames: Container[str]
) -> bool | None:
    """Return whether `first` takes precedence over `second`, or None if nothing orders them."""
    if (first.name in assigned_filenames) != (second.name in assigned_filenames):
        return first.name in assigned_filenames
    if first.submitted and second.submitted and first.submitted != second.submitted:
        return first.submitted > second.submitted
    if first.namespace == second.namespace == "canvas" and first.attempt and second.attempt:
        return first.attempt > second.attempt
    return None


def _read_contents(submission: StudentSubmission) -> set[object]:
    try:
        return {file.read() for file in submission.files}
    except Unreadable, OSError:
        return {object()}  # An unreadable file equals no other.


def _make_order_review(first: StudentSubmission, second: StudentSubmission) -> Review:
    def list_filenames(submission: StudentSubmission) -> str:
        return listing([quote_input(file.name, 150) for file in submission.files])

    message = Message(
        "Two sources have different work, and no time shows which is later. "
        "The score is for {graded} in the source that was named last, not for {replaced} in the other.",
        graded=list_filenames(second),
        replaced=list_filenames(first),
    )
    return Review(ReviewReason.UNCERTAIN_SOURCE, Finding("unordered-sources", message))
