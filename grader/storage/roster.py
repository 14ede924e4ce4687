"""Reads a roster: a plain table, or the unmodified export of Canvas, Moodle, Blackboard or Gradescope."""

import re
from collections.abc import Iterator, Sequence
from copy import replace
from itertools import islice
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.api import Finding, quote_input, suggest_spelling
from grader.storage import canvas_gradebook
from grader.storage.csv_files import CsvFile, CsvRow, normalize_heading, read_csv_file
from grader.storage.errors import InputFileError
from grader.storage.moodle_worksheet import find_worksheet_columns, is_worksheet_header
from grader.storage.student_ids import normalize_student_id

type RosterFormat = Literal["plain", "canvas", "moodle"]

_ID_HEADINGS = ("id", "student", "username", "email", "email address", "student id")
_TEAM_HEADINGS = ("group", "group name", "team")
"""The columns that name who submits together."""
GROUP_HEADINGS = ("tutorial", "tutorials", "tutor group", "group", "groups", "section", "sections")
"""The columns that name who is taught together."""
_DEFAULT_ID_HEADINGS = frozendict(canvas="SIS Login ID", moodle="Email address", plain="id")
_MAX_ERRORS = 20


class WorksheetEntry(Struct, frozen=True):
    """The cells of a Moodle worksheet that describe a submission, in the teacher's language and time zone."""

    status: str
    submitted: str
    due: str


class Student(Struct, frozen=True):
    """One row of a roster."""

    id: str
    name: str = ""
    email: str = ""
    canvas_id: str = ""
    moodle_id: str = ""
    """The participant number, which is valid for one assignment only."""
    blackboard_id: str = ""
    worksheet_entry: WorksheetEntry | None = None
    is_anonymous: bool = False
    """True under Moodle's blind marking, where `id` is the identifier such as `Participant 7`."""
    group_names: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    """The other ids in the row, and the local part of an email address, unless another row has them too."""


def read_roster(path: Path, id_heading: str | None = None) -> list[Student]:
    """Return the students in file order. `id_heading` is the sheet's `student_id`. Raise `InputFileError`."""
    table = read_class_table(path, id_heading)
    first_by_id: dict[str, tuple[Student, int]] = {}
    errors = []
    for student, row in iter_student_rows(table, find_id_column(table, id_heading)):
        first, first_line = first_by_id.setdefault(normalize_student_id(student.id), (student, row.line))
        if message := _validate_student(student, first, first_line):
            errors.append(Finding("roster", message, line=row.line))
    if errors:
        raise InputFileError(path, errors[:_MAX_ERRORS])
    if not first_by_id:
        raise table.make_error(table.header.line, "There is no student below the header.")
    return _remove_shared_aliases([student for student, _ in first_by_id.values()])


def _validate_student(student: Student, first: Student, first_line: int) -> str:
    """Return an error message or "". `first` is the first student with the same id."""
    if not student.id:
        return f"{quote_input(student.name) if student.name else 'This row'} has no id."
    if not student.id.isprintable():
        return f"The id {quote_input(student.id)} contains a line break or a non-printing character."
    if re.fullmatch(r"\d[.,]\d+E\+\d+", student.id):
        return f"A spreadsheet has rounded the id {quote_input(student.id)}. Export the roster again."
    if (
        student is not first
        and replace(student, aliases=first.aliases, group_names=first.group_names) != first
    ):
        return f"The id {quote_input(student.id)} is also on line {first_line}, with other details."
    return ""


def _remove_shared_aliases(students: list[Student]) -> list[Student]:
    owners: dict[str, Student | None] = {}
    for student in students:
        for key in map(normalize_student_id, (student.id, *student.aliases)):
            owners[key] = student if owners.get(key, student) is student else None
    return [
        replace(
            student, aliases=tuple(alias for alias in student.aliases if owners[normalize_student_id(alias)])
        )
        if student.aliases
        else student
        for student in students
    ]


def read_class_table(path: Path, id_heading: str | None) -> CsvFile:
    """Read a table that has a row for each student."""
    id_headings = {*_ID_HEADINGS, "sis login id", normalize_heading(id_heading or "id")}

    def is_header(headings: list[str], next_row: list[str]) -> bool:
        return not id_headings.isdisjoint(headings) or is_worksheet_header(headings, next_row)

    expected = (
        f"the column {quote_input(id_heading)}" if id_heading else "a column `id`, `student` or `email`"
    )
    return read_csv_file(path, is_header, expected)


def detect_roster_format(table: CsvFile) -> RosterFormat:
    """Return the LMS that exported `table`, or "plain"."""
    if canvas_gradebook.is_canvas_gradebook(table):
        return "canvas"
    first_row = next(table.iter_rows(), CsvRow(0, []))
    return "moodle" if is_worksheet_header(table.headings, first_row.cells) else "plain"


def find_id_column(table: CsvFile, id_heading: str | None) -> int:
    """Return the column `id_heading`, or the format's default. Raise `InputFileError` if there is none."""
    roster_format = detect_roster_format(table)
    if id_heading:
        column = table.find_column(id_heading)
    elif roster_format == "canvas":
        column = table.find_column("sis login id")
    else:
        column = _find_email_column(table) if roster_format == "moodle" else table.find_column(*_ID_HEADINGS)
    if column is not None:
        return column
    if roster_format == "moodle" and find_worksheet_columns(table).name is None:
        return 0  # Blind marking hides every id but the identifier.
    expected = id_heading or _DEFAULT_ID_HEADINGS[roster_format]
    raise table.make_error(
        table.header.line,
        f"There is no column {quote_input(expected)}. The sheet's `student_id` names the column of ids. "
        + suggest_spelling(expected, table.header.cells),
    )


def _find_email_column(table: CsvFile) -> int | None:
    if (column := table.find_column("email address", "email", "e-mail")) is not None:
        return column
    cells = (pair for row in islice(table.iter_rows(), 5) for pair in enumerate(row.cells))
    return next((column for column, cell in cells if re.fullmatch(r"\S+@\S+", cell.strip())), None)


def iter_student_rows(table: CsvFile, id_column: int | None) -> Iterator[tuple[Student, CsvRow]]:
    """Yield each student of `table` with their row. Ids are not validated."""
    readers = {"plain": _iter_plain_rows, "canvas": _iter_canvas_rows, "moodle": _iter_moodle_rows}
    email_column, username_column = _find_email_column(table), table.find_column("username")
    for student, row in readers[detect_roster_format(table)](table, id_column):
        if row.cells != table.header.cells:  # The header is repeated where two lists were concatenated.
            yield (
                replace(
                    student, email=row.get_cell(email_column), blackboard_id=row.get_cell(username_column)
                ),
                row,
            )


def _iter_plain_rows(table: CsvFile, id_column: int | None) -> Iterator[tuple[Student, CsvRow]]:
    name_columns = [table.find_column("name", "full name")]
    if name_columns == [None]:
        name_columns = [table.find_column("first name"), table.find_column("last name")]
    canvas_column = table.find_column("canvas id", "canvas user id")
    moodle_column = table.find_column("participant", "identifier")
    group_columns = _list_group_columns(table)
    alias_columns = [
        column
        for column, heading in enumerate(table.headings)
        if column not in (*name_columns, *group_columns) and heading not in GROUP_HEADINGS
    ]
    for row in table.iter_rows():
        student = Student(
            id=row.get_cell(id_column),
            name=" ".join(_get_cells(row, name_columns)),
            canvas_id=row.get_cell(canvas_column),
            moodle_id=re.sub(r"\D", "", row.get_cell(moodle_column)),
            group_names=_get_cells(row, group_columns),
            aliases=_list_aliases(row, alias_columns, id_column),
        )
        yield student, row


def _iter_canvas_rows(table: CsvFile, id_column: int | None) -> Iterator[tuple[Student, CsvRow]]:
    canvas_column = canvas_gradebook.count_name_columns(table)
    alias_columns = [
        column
        for column in canvas_gradebook.list_identity_columns(table)
        if table.headings[column].endswith("id")
    ]
    group_columns = _list_group_columns(table)
    for row in canvas_gradebook.list_student_rows(table):
        student = Student(
            id=row.get_cell(id_column),
            name=canvas_gradebook.get_sortable_name(table, row),
            canvas_id=row.get_cell(canvas_column),
            group_names=_get_cells(row, group_columns),
            aliases=_list_aliases(row, alias_columns, id_column),
        )
        yield student, row


def _iter_moodle_rows(table: CsvFile, id_column: int | None) -> Iterator[tuple[Student, CsvRow]]:
    columns = find_worksheet_columns(table)
    alias_columns = range(2, columns.status or columns.grade or len(table.headings))
    for row in table.iter_rows():
        student = Student(
            id=row.get_cell(id_column),
            name=row.get_cell(columns.name),
            moodle_id=re.sub(r"\D", "", row.get_cell(0)),
            worksheet_entry=WorksheetEntry(
                *map(row.get_cell, (columns.status, columns.submitted, columns.due))
            ),
            is_anonymous=id_column == 0 and columns.name is None,
            group_names=_get_cells(row, columns.groups),
            aliases=_list_aliases(row, alias_columns, id_column),
        )
        yield student, row


def _list_group_columns(table: CsvFile) -> list[int]:
    return [column for column, heading in enumerate(table.headings) if heading in _TEAM_HEADINGS]


def _get_cells(row: CsvRow, columns: Sequence[int | None]) -> tuple[str, ...]:
    return tuple(filter(None, map(row.get_cell, columns)))


def _list_aliases(row: CsvRow, columns: Sequence[int], id_column: int | None) -> tuple[str, ...]:
    cells = _get_cells(row, columns)
    local_parts = (cell.partition("@")[0] for cell in cells if "@" in cell)
    return tuple(alias for alias in (*cells, *local_parts) if alias != row.get_cell(id_column))
