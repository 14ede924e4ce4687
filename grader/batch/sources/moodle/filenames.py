"""Parses Moodle's `Name_NUMBER_assignsubmission_PLUGIN`, which starts a directory's or a file's name."""

import re

from grader.batch.sources.submitted_file import SubmittedFile
from grader.storage.source_files import SourceFile, is_online_text
lazy from grader.batch.sources.moodle.online_text import convert_online_text

# The default group has no number.
_SUBMISSION = re.compile(r"(?P<label>.*?)(?:_(?P<number>[0-9]+))?_assignsubmission_(?:file|onlinetext)")


def is_submission_name(component: str) -> bool:
    """Return True if Moodle named this `component` of a path."""
    return _SUBMISSION.match(component) is not None


def parse_filename(file: SourceFile, component: str) -> SubmittedFile | None:
    """Return `file` with what this `component` of its path says, or None if Moodle did not name that."""
    match = _SUBMISSION.match(component) if "_assignsubmission_" in component else None
    if match is None:
        return None
    read = (lambda: convert_online_text(file.read())) if is_online_text(file.name) else file.read
    return SubmittedFile(match["number"] or "", file.name, read, "moodle", label=match["label"])
