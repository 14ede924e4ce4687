"""Identifies a file's submitter by its path: `ID.yaml`, `ID/`, or the naming scheme of an LMS."""

import re
from collections.abc import Iterable, Iterator, Sequence

from grader.batch.sources import blackboard, canvas
from grader.batch.sources.moodle import filenames as moodle
from grader.batch.sources.submitted_file import IsEnrolled, SubmittedFile
from grader.storage.source_files import SourceFile, may_hold_answers

_ANSWER_FILENAME = re.compile(r"(?i)answers?\.[\w.]+")
_SUFFIXES = re.compile(r"(?i)(?:(?:\.(?:ya?ml|json|txt))+|\.[a-z][a-z0-9]{0,4})\Z")


def identify_submitters(
    files: Iterable[SourceFile], is_enrolled: IsEnrolled, root_directory: str = ""
) -> Iterator[SubmittedFile]:
    """Yield `files` with their submitters. `root_directory` holds all of them, and ends with a slash."""
    root_depth = root_directory.count("/")
    blackboard_files = []
    for file in files:
        *directories, basename = file.name.split("/")
        components = [component.strip() for component in (*directories, _SUFFIXES.sub("", basename))]
        if submitted_file := _match_components(file, components, is_enrolled):
            yield submitted_file
        elif blackboard.is_attempt_file(file.name):
            blackboard_files.append(file)
        elif len(directories) == root_depth and (submitted_file := canvas.parse_filename(file, basename)):
            yield submitted_file
        else:
            student_id = components[root_depth]
            yield SubmittedFile("" if student_id.lower() == "readme" else student_id, file.name, file.read)
    yield from blackboard.identify_submitters(blackboard_files, is_enrolled)


def _match_components(
    file: SourceFile, components: Sequence[str], is_enrolled: IsEnrolled
) -> SubmittedFile | None:
    # The outermost component decides, since students choose the names inside their own directories.
    for component in components:
        if is_enrolled(component):
            return SubmittedFile(component, file.name, file.read)
        if submitted_file := moodle.parse_filename(file, component):
            return submitted_file
    return None


def find_root_directory(files: Sequence[SourceFile], zip_stem: str) -> str:
    """Return the directory that was zipped, unless it may be the directory of the zip's only student."""
    common_root = named_root = ""
    while len(children := {"".join(file.name[len(common_root) :].partition("/")[:2]) for file in files}) == 1:
        child = children.pop()
        if not child.endswith("/") or moodle.is_submission_name(child):
            break
        common_root += child
        if child[:-1].casefold() in (zip_stem.casefold(), "submissions"):
            named_root = common_root
    entries = {
        file.name[len(common_root) :].partition("/")[0] for file in files if may_hold_answers(file.name)
    }
    # No student has the id `answers`, so a directory with such a file belongs to one student.
    is_class = len(entries) > 1 and not any(map(_ANSWER_FILENAME.fullmatch, entries))
    return common_root if is_class else named_root
