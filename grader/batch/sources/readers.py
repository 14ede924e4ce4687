"""Reads a source of any type: a directory, a zip, a single file or the server's database."""

from collections.abc import Collection, Iterable
from pathlib import Path

from grader.api import Finding, Unreadable
from grader.batch.sources.filename_parsing import find_root_directory, identify_submitters
from grader.batch.sources.submitted_file import IsEnrolled, SubmittedFile
from grader.services.grade_submission import Submission
from grader.sheets.sheet import Sheet
from grader.storage.database import is_database
from grader.storage.errors import InputFileError
from grader.storage.source_files import list_directory_files, list_zip_files, open_source_file
lazy from grader.services.attempts.submissions import format_submission_filename, read_submissions


def read_source(
    path: Path, sheet: Sheet, is_enrolled: IsEnrolled, excluded_paths: Collection[str]
) -> list[SubmittedFile]:
    """Return the files of the source at `path`, sorted by name. Raise `InputFileError` on failure."""
    if not path.exists():
        raise InputFileError(path, [Finding("source", "There is no such file or directory.")])
    try:
        return sorted(_iter_files(path, sheet, is_enrolled, excluded_paths), key=lambda file: file.name)
    except Unreadable as error:
        raise InputFileError(path, [error.finding]) from None


def _iter_files(
    path: Path, sheet: Sheet, is_enrolled: IsEnrolled, excluded_paths: Collection[str]
) -> Iterable[SubmittedFile]:
    if path.is_dir():
        return identify_submitters(list_directory_files(path, excluded_paths), is_enrolled)
    if is_database(path):
        return map(_convert_stored_submission, read_submissions(path, sheet))
    if path.suffix.lower() == ".zip":
        files = list_zip_files(path)
        return identify_submitters(files, is_enrolled, find_root_directory(files, path.stem))
    return identify_submitters([open_source_file(path)], is_enrolled)


def _convert_stored_submission(stored: Submission) -> SubmittedFile:
    student = stored.student or ""
    data = b"".join(file.content for file in stored.candidates if isinstance(file.content, bytes))
    # The time of a draft does not show that it replaces a file in another source.
    submitted = None if stored.draft_exercise_ids else stored.submitted
    name = format_submission_filename(student)
    return SubmittedFile(student, name, lambda: data, submitted=submitted, stored=stored)
