"""Reads whatever one student uploaded to a platform, under whatever name."""

import os
from pathlib import Path

from grader.grading.results import GradedResult
from grader.services.file_selection import read_candidates
from grader.services.grade_submission import Submission
from grader.sheets.sheet import Sheet
from grader.storage.source_files import list_directory_files, open_source_file


def read_upload(sheet: Sheet, path: Path, student: str | None) -> Submission:
    """Return the submission in the directory or file `path`. It is empty if `path` does not exist."""
    if path.is_dir():
        all_files = list_directory_files(path, [os.path.realpath(sheet.path)])
        files = sorted(
            (file for file in all_files if not file.name.startswith(".")), key=lambda file: file.name
        )
    else:
        files = [open_source_file(path)] if path.exists() else []
    candidates, _ = read_candidates(files)
    return Submission(student, candidates, [candidate.name for candidate in candidates])


def get_graded_filename(result: GradedResult) -> str:
    """Return the name of the file that `result` is of, or "" if no single file was selected."""
    return result.filenames[0] if len(result.filenames) == 1 else ""
