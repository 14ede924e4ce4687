"""Accepts a file's `student:` where the LMS hides who may have written the file."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from copy import replace

from grader.api import Unreadable
from grader.batch.sources.attempts import StudentSubmission
from grader.batch.sources.student_index import is_own_label
from grader.grading.answer_files import parse_answer_file
from grader.services.file_selection import read_candidates
from grader.sheets.sheet import Sheet
from grader.storage.student_ids import normalize_student_id


def accept_named_students(entries: Sequence[StudentSubmission], sheet: Sheet) -> list[StudentSubmission]:
    """Return `entries`, in which a blind or Canvas group file may name a student who has no other file."""
    names = {
        index: _read_named_student(entry, sheet)
        for index, entry in enumerate(entries)
        if _hides_author(entry)
    }
    if not any(names.values()):
        return list(entries)
    filenames_by_name = defaultdict(set)
    for index, name in names.items():
        filenames_by_name[normalize_student_id(name)].add(entries[index].files[-1].name)
    ids_without_file = {
        normalize_student_id(alias): entry.student.id
        for entry in entries
        if not entry.files
        for alias in (entry.student.id, *entry.student.aliases)
    }
    accepted = list(entries)
    for index, name in names.items():
        entry, key = entries[index], normalize_student_id(name)
        author = name if entry.student.is_anonymous else ids_without_file.get(key)
        if author and len(filenames_by_name[key]) == 1:
            files = [replace(file, group=(*file.group, author)) for file in entry.files]
            accepted[index] = replace(entry, files=files, aliases=(*entry.aliases, name))
    return accepted


def _hides_author(entry: StudentSubmission) -> bool:
    if not entry.files:
        return False
    student, file = entry.student, entry.files[-1]
    if file.namespace != "canvas":
        return student.is_anonymous
    # The gradebook does not list a group's members, and only one of them has the file.
    return bool(student.name and not (file.group or file.question_id or is_own_label(student, file.label)))


def _read_named_student(entry: StudentSubmission, sheet: Sheet) -> str:
    for candidate in read_candidates(entry.files)[0]:
        with suppress(Unreadable):
            if isinstance(candidate.content, bytes) and (
                name := parse_answer_file(candidate.content, sheet.exercise_ids).find_student()
            ):
                return name
    return ""
