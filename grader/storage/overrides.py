"""`SHEET.overrides.csv`: the staff's marks, comments and extensions. The grader never writes it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import replace
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from fractions import Fraction
from pathlib import Path
from typing import Protocol

from grader.api import Finding, Unreadable, listing, quote_input, show_number, suggest_spelling
from grader.parsing.times import parse_time
from grader.policy.manual_marks import NO_OVERRIDES, WHOLE_SHEET, ManualMark, StudentOverrides
from grader.storage.override_rows import OverrideRow, parse_long_table, read_override_table
from grader.storage.override_scores import is_excusal, parse_score
from grader.storage.student_ids import normalize_student_id
from grader.storage.wide_overrides import WideTable

_MIN_FILE_BYTES = len("student")


@dataclass(frozen=True)
class OverridesContext:
    """The sheet that the rows refer to. See `Sheet.resolve_exercise_id`."""

    max_scores: Mapping[str, Fraction]
    resolve_exercise_id: Callable[[str], str | None]
    default_zone: tzinfo | None
    versions: Sequence[str] = ()


class History(Protocol):
    """What staff have recorded in a server's console."""

    served_source: bytes | None

    def merge_overrides(self, student: str, overrides: StudentOverrides) -> StudentOverrides:
        """Return the file's `overrides` of `student` together with their history."""

    def list_extensions(self) -> list[datetime]:
        """Return the due times of all extensions that are in force."""

    def list_students(self) -> Iterable[str]:
        """Return the students who have an entry of their own."""


@dataclass
class Overrides:
    """The valid rows of the file at `path`, and an error for each invalid one."""

    path: Path
    by_student: dict[str, StudentOverrides] = field(default_factory=dict)
    """By normalized student id."""
    students_by_filename: dict[str, list[str]] = field(default_factory=dict)
    """The students whose work a file is. A file of nobody is ignored."""
    errors: list[Finding] = field(default_factory=list)
    history: History | None = None
    is_wide: bool = False

    def get_for_student(self, student: str) -> StudentOverrides:
        """Return the overrides of `student`, which are `NO_OVERRIDES` if there are none."""
        rows = self.by_student.get(normalize_student_id(student), NO_OVERRIDES)
        return self.history.merge_overrides(student, rows) if self.history else rows

    def list_students(self) -> list[str]:
        """Return the students with a row or an entry in the history. One with both is listed twice."""
        students = [overrides.student for overrides in self.by_student.values()]
        return [*students, *(self.history.list_students() if self.history else ())]

    def list_extensions(self) -> list[datetime]:
        """Return the due times of all students who have their own."""
        due_times = [overrides.due for overrides in self.by_student.values() if overrides.due]
        return due_times + self.history.list_extensions() if self.history else due_times


def read_overrides(path: Path, context: OverridesContext) -> Overrides:
    """Read the file if it exists. Raise `InputFileError` if it is unusable as a whole."""
    overrides = Overrides(path)
    if not path.exists() or path.stat().st_size < _MIN_FILE_BYTES:
        return overrides
    table = read_override_table(path)
    if wide := WideTable.detect(table, context.max_scores, context.resolve_exercise_id):
        overrides.is_wide = True
        for script_row in wide.script_rows:
            with _record_error(overrides, script_row.line):
                _apply_script(overrides, wide.convert_row(script_row), context)
    for row in wide.appended_rows if wide else parse_long_table(table):
        with _record_error(overrides, row.line):
            _apply_row(overrides, row, context)
    return overrides


def parse_version(text: str, versions: Sequence[str]) -> str:
    """Return which of the printed `versions` is named by `text`, or raise `Unreadable`."""
    version = text.upper().removeprefix("VERSION").strip()
    if version in versions:
        return version
    known = f"The versions are {listing(versions)}." if versions else "No version was printed."
    advice = "" if versions else " If the sheet's variants file was moved, put it back beside the sheet."
    raise Unreadable(f"{quote_input(text)} is not a version of this sheet. {known}{advice}")


@contextmanager
def _record_error(overrides: Overrides, line: int) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        overrides.errors.append(replace(error.finding, line=line))


def _apply_script(overrides: Overrides, rows: Sequence[OverrideRow], context: OverridesContext) -> None:
    """Apply the `rows` that one row of the wide layout stands for."""
    for row in rows:
        # An invalid cell leaves its exercise unmarked, and the others count.
        with _record_error(overrides, row.line):
            _apply_row(overrides, row, context)
        key = normalize_student_id(row.cells["student"])
        if row.cells["score"] and key in overrides.by_student:
            overrides.by_student[key] = replace(overrides.by_student[key], has_wide_row=True)


def _apply_row(overrides: Overrides, row: OverrideRow, context: OverridesContext) -> None:
    cells, student = row.cells, row.cells["student"]
    if row.is_too_wide:
        raise Unreadable("This row has more cells than the header. Put text with a comma in quotes.")
    if sum(map(bool, cells.values())) == 1 and len(re.findall("[,;\t]", student)) > 1:
        raise Unreadable("This row has another delimiter than the header.")
    is_file_row = cells["file"] and (student or cells["comment"])
    if is_file_row and not student and not cells["score"]:
        overrides.students_by_filename[cells["file"]] = []
        return
    if any(cells[name] for name in ("score", "comment", "due", "submitted", "version")):
        if not student:
            raise Unreadable("This row names no student.")
        key = normalize_student_id(student)
        previous = overrides.by_student.get(key) or StudentOverrides(student, row.line)
        overrides.by_student[key] = _update_student(previous, row, context)
    if is_file_row:
        students = overrides.students_by_filename.setdefault(cells["file"], [])
        if normalize_student_id(student) not in map(normalize_student_id, students):
            students.append(student)


def _update_student(
    previous: StudentOverrides, row: OverrideRow, context: OverridesContext
) -> StudentOverrides:
    cells = row.cells
    times = {
        name: parse_time(cells[name], context.default_zone) for name in ("due", "submitted") if cells[name]
    }
    updated = replace(
        previous, due=times.get("due", previous.due), submitted=times.get("submitted", previous.submitted)
    )
    if cells["version"]:
        updated = replace(updated, version=parse_version(cells["version"], context.versions))
        if previous.version not in (None, updated.version):
            raise Unreadable(
                f"An earlier row gives {quote_input(previous.student)} version {previous.version}."
            )
    if is_excusal(cells["score"]):
        if cells["exercise"].casefold() not in ("", "total"):
            raise Unreadable("Only a whole sheet can be excused. Leave `exercise` empty.")
        return replace(updated, is_excused=True)
    # A comment beside a time is the staff's own note of the reason.
    has_mark = cells["score"] or (cells["comment"] and (cells["exercise"] or not times))
    if has_mark and (mark := _parse_mark(row, context)):
        is_total = mark.exercise_id == WHOLE_SHEET and mark.score is not None
        return replace(updated, marks=(*updated.marks, mark), is_excused=updated.is_excused and not is_total)
    return updated


def _parse_mark(row: OverrideRow, context: OverridesContext) -> ManualMark | None:
    """Return None for a mark of a withdrawn exercise."""
    name, max_scores = row.cells["exercise"], context.max_scores
    exercise_id = context.resolve_exercise_id(name)
    if exercise_id is None:
        return None
    if exercise_id in max_scores:
        max_score = max_scores[exercise_id]
    elif name.casefold() in ("", "total"):
        exercise_id, max_score = WHOLE_SHEET, sum(max_scores.values(), Fraction(0))
    else:
        raise Unreadable(
            f"{quote_input(name)} is not an exercise of this sheet. {suggest_spelling(name, max_scores)} "
            f"If it was renamed, add `renamed: {{{name}: NEW_ID}}` to the sheet; "
            f"if it was withdrawn, add `withdrawn: [{name}]`."
        )
    text = row.cells["score"]
    score, ambiguity = parse_score(text, max_score) if text else (None, "")
    if score is not None and not 0 <= score <= max_score:
        subject = quote_input(exercise_id) if exercise_id else "the sheet"
        raise Unreadable(
            f"The score {quote_input(text)} is not from 0 to {show_number(max_score)}, "
            f"the marks of {subject}."
        )
    return ManualMark(
        exercise_id, score, row.cells["comment"], row.cells["answer_hash"].casefold(), row.line, ambiguity
    )
