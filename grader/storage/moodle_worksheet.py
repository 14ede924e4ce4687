"""The layout of Moodle's grading worksheet.

Headings are translated, but the order is fixed: identifier, [name, user fields], status, [three dates],
[group], [marker], grade, maximum or scale, [workflow state], editable, submission time, [online text],
grading time, [comments]. Columns are found by heading in English, and otherwise by order and content.
"""

import re
from collections.abc import Sequence

from msgspec import Struct

from grader.storage.csv_files import CsvFile

_PARTICIPANT = re.compile(r"(?P<word>\D+)\d+")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_TIME = re.compile(r"(?!\[)(?=.*\d{4}|\d+[./]\d+[./]\d).{0,60}\d ?[:.h時时시] ?\d\d.{0,30}")
_EMAIL = re.compile(r"\S+@\S+")

type _Columns = Sequence[Sequence[str]]
"""The cells of each column."""


class WorksheetColumns(Struct, frozen=True, kw_only=True):
    """Column indexes, which are None for a column that the worksheet lacks."""

    name: int | None = 1
    status: int | None = None
    due: int | None = None
    groups: Sequence[int] = ()
    """The columns that may be the group's. A translated one cannot be told from the marker's."""
    grade: int | None = None
    maximum: int | None = None
    editable: int | None = None
    submitted: int | None = None
    graded: int | None = None
    comments: int | None = None


def is_worksheet_header(headings: Sequence[str], next_row: Sequence[str]) -> bool:
    """Return True if `headings` are a worksheet's. If they are translated, `next_row` decides."""
    if headings[0] == "identifier" and ("full name" in headings or "grade" in headings):
        return True
    identifier, *other_cells = [cell.strip() for cell in next_row] or [""]
    match = _PARTICIPANT.fullmatch(identifier)
    if len(other_cells) < 4 or headings[0] in ("student", "name") or not match:
        return False
    word = match["word"]
    if word.isascii() and len(word) < 6:
        return False
    # An id such as `student1` has neither a space nor a slash, and no maximum grade in its row.
    return " " in word or "/" in word or any(map(_is_maximum_or_status, other_cells))


def _is_maximum_or_status(cell: str) -> bool:
    return bool(re.fullmatch(r"\d+[.,]00|.+ - .*-", cell))


def is_english(table: CsvFile) -> bool:
    """Return True if the worksheet's headings are in English."""
    return table.headings[0] == "identifier"


def find_worksheet_columns(table: CsvFile) -> WorksheetColumns:
    """Return the columns of the worksheet `table`."""
    if not is_english(table):
        rows = [row for row in table.iter_rows() if row.cells != table.header.cells]
        return _infer_columns([[row.get_cell(index) for row in rows] for index in range(len(table.headings))])
    group = table.find_column("group")
    return WorksheetColumns(
        name=table.find_column("full name"),
        status=table.find_column("status"),
        due=table.find_column("due date"),
        groups=() if group is None else (group,),
        grade=table.find_column("grade", "mark"),
        maximum=table.find_column("maximum grade", "maximum mark"),
        editable=table.find_column("grade can be changed", "mark can be changed"),
        submitted=table.find_column("last modified (submission)"),
        graded=table.find_column("last modified (grade)", "last modified (mark)"),
        comments=table.find_column("feedback comments"),
    )


def _infer_columns(columns: _Columns) -> WorksheetColumns:
    maximum = next((index for index in reversed(range(3, len(columns))) if _is_maximum(columns[index])), None)
    if maximum is None:
        return WorksheetColumns()
    grade = maximum - 1
    status = _infer_status_column(columns, grade)
    dates = [index for index in range(status + 1, grade) if _holds_times(columns[index], "", "-")]
    filled_dates = [index for index in dates if any(columns[index])]
    times = [index for index in range(maximum + 1, len(columns)) if _holds_times(columns[index], "-")]
    submitted, graded = times[:2] if len(times) > 1 else (None, times[0] if times else None)
    editable = times[0] - 1 if times else len(columns) - 1
    return WorksheetColumns(
        name=None if status == 1 else 1,
        status=status,
        due=dates[1] if len(dates) > 2 else filled_dates[0] if len(filled_dates) == 1 else None,
        groups=[index for index in range(status + 1, grade) if index not in dates],
        grade=grade,
        maximum=maximum,
        editable=editable if editable > maximum else None,
        submitted=submitted,
        graded=graded,
        comments=graded + 1 if graded is not None and graded + 1 < len(columns) else None,
    )


def _is_maximum(cells: Sequence[str]) -> bool:
    """Return True if all `cells` are one number, or one scale with an option on each line."""
    return len(set(cells)) == 1 and bool(_NUMBER.fullmatch(cells[0]) or (len(cells) > 1 and "\n" in cells[0]))


def _holds_times(cells: Sequence[str], *placeholders: str) -> bool:
    return all(cell in placeholders or _TIME.fullmatch(cell) for cell in cells)


def _infer_status_column(columns: _Columns, grade: int) -> int:
    """Return the status column. Its parts are joined by dashes, and in recent versions it ends with one."""
    email = next((index for index in range(1, grade) if any(map(_EMAIL.fullmatch, columns[index]))), 0)
    candidates = range(email + 1, grade)
    for pattern in (r" -$", r" - .*\d", r" - |[(（]"):
        for index in candidates:
            if any(re.search(pattern, cell) for cell in columns[index]):
                return index
    return min(email + 1, grade - 1) if email else grade - 1
