"""Parses the filenames in Canvas's downloads of assignments and quizzes."""

import re
from collections.abc import Sequence

from grader.batch.sources.submitted_file import SubmittedFile
from grader.storage.source_files import SourceFile

ANONYMOUS_LABEL = "anon"

_UPLOAD = r"(?:(?P<upload>[0-9]{1,20})_.+|(?:text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?{ANONYMOUS_LABEL}_[A-Za-z0-9]{{5}}_{_UPLOAD}")
_QUIZ = re.compile(
    r"(?P<label>(?:(?!_[0-9]+_).)*?)(?P<user>[0-9]{1,20})"
    r"_question_(?P<question>[0-9]+)_(?P<upload>[0-9]{1,20})_.+"
)
_ASSIGNMENT = re.compile(rf"(?P<label>.*?)(?P<late>_LATE|_late)?_(?P<user>[0-9]{{1,20}})_{_UPLOAD}")


def parse_filename(file: SourceFile, basename: str) -> SubmittedFile | None:
    """Return `file` with what `basename` says about it, or None if Canvas did not name it."""
    if "_" not in basename:
        return None
    match = _ANONYMOUS.fullmatch(basename) or _QUIZ.fullmatch(basename) or _ASSIGNMENT.fullmatch(basename)
    if match is None:
        return None
    fields = match.groupdict("")
    return SubmittedFile(
        fields.get("user", ""),
        file.name,
        file.read,
        "canvas",
        is_marked_late=bool(fields.get("late")),
        attempt=int(fields["upload"] or 0),
        label=fields.get("label", ANONYMOUS_LABEL),
        question_id=fields.get("question", ""),
    )


def select_current_uploads(files: Sequence[SubmittedFile]) -> list[SubmittedFile]:
    """Return those of one student's `files` that no other replaces.

    Canvas numbers uploads, not attempts, so only a late upload or one of the same name replaces a file.
    """
    files = sorted([file for file in files if file.is_marked_late] or files, key=lambda file: file.attempt)
    last_upload = {_get_upload_key(file): file.attempt for file in files}
    return [file for file in files if file.attempt == last_upload[_get_upload_key(file)]]


def _get_upload_key(file: SubmittedFile) -> tuple[str, str]:
    """Return the question and the original filename, without the number that Canvas adds to a repeat."""
    name = file.name.partition(f"_{file.question_id or file.submitter_id}_{file.attempt}_")[2]
    return file.question_id, re.sub(r"(?:-\d+| ?\(\d+\))+(?=\.)", "", name).casefold()
