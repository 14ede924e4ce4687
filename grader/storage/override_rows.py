"""The columns of the overrides file and of `to-mark.csv`, whose rows may be pasted into it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from msgspec import Struct

from grader.api import quote_input
from grader.storage.csv_files import CsvFile, CsvRow, normalize_heading, read_csv_file

COLUMNS = ("student", "exercise", "score", "comment", "answer_hash", "due", "submitted", "file")
TO_MARK_COLUMNS = (*COLUMNS[:5], "max_score", "reason", "answer", *COLUMNS[5:])
_TO_MARK_HEADINGS = [normalize_heading(name) for name in TO_MARK_COLUMNS]
_HEADINGS = [normalize_heading(name) for name in COLUMNS]
CELL_NAMES = (*COLUMNS, "version")
_CELL_HEADINGS = [normalize_heading(name) for name in CELL_NAMES]


class OverrideRow(Struct, frozen=True):
    """`cells` has a key for each of `CELL_NAMES`."""

    line: int
    cells: Mapping[str, str]
    is_too_wide: bool


def read_override_table(path: Path) -> CsvFile:
    """Open the table at `path`, in either layout."""
    return read_csv_file(
        path,
        lambda row, _: "student" in row,
        "the column `student`, and `exercise` and `score` or the exercises",
    )


def read_override_rows(path: Path) -> list[OverrideRow]:
    """Read the table at `path` in the long layout. Raise `InputFileError` if its header is unusable."""
    return parse_long_table(read_override_table(path))


def parse_long_table(table: CsvFile) -> list[OverrideRow]:
    """Return the rows of a `table` with a row for each mark. Raise `InputFileError` for a wrong header."""
    if message := _find_header_error(table):
        raise table.make_error(table.header.line, message)
    return list(label_cells(table.headings, table.iter_rows()))


def is_long_header(row: CsvRow) -> bool:
    """Return True if `row` is a header that was pasted with the rows of `to-mark.csv`."""
    return {"student", "exercise"} <= {normalize_heading(cell[:20]) for cell in row.cells}


def label_cells(headings: Sequence[str], rows: Iterable[CsvRow]) -> Iterator[OverrideRow]:
    """Name the cells of `rows` by `headings`, or by the last header among them."""
    for row in rows:
        if is_long_header(row):
            headings = list(map(normalize_heading, row.cells))
            continue
        row_headings = _TO_MARK_HEADINGS if _is_pasted_from_to_mark(row, headings) else headings
        cells = {
            name: row.get_cell(row_headings.index(heading)) if heading in row_headings else ""
            for name, heading in zip(CELL_NAMES, _CELL_HEADINGS, strict=True)
        }
        yield OverrideRow(row.line, cells, any(map(normalize_heading, row.cells[len(row_headings) :])))


def _is_pasted_from_to_mark(row: CsvRow, headings: Sequence[str]) -> bool:
    """Return True for a row of `to-mark.csv` under the documented header, or under the start of that."""
    if any(heading not in ("", expected) for heading, expected in zip(headings, _HEADINGS, strict=False)):
        return False
    # Under that header, these two cells would be times, and one that cannot be parsed must be reported.
    max_score, reason = row.get_cell(5), row.get_cell(6)
    if not re.search(r"[a-z] [a-z]", reason):
        return False
    return bool(re.fullmatch(r"[\d.,]+", max_score)) if max_score else reason.endswith((".", "?"))


def _find_header_error(table: CsvFile) -> str:
    """Allow other columns, unless marks or extensions in them would be ignored."""
    absent = [name for name in COLUMNS if table.find_column(name) is None]
    unknown = [heading for heading in table.headings if heading and heading not in _TO_MARK_HEADINGS]
    for heading in unknown:
        if matches := get_close_matches(heading, absent, 1, 0.75):
            return f"{quote_input(heading)} is not a column. Did you mean `{matches[0]}`?"
    if "exercise" in absent and "score" not in absent:
        return "There is no column `exercise`, to say what each score is for."
    needs_scores = "exercise" not in absent or {"due", "submitted", "file"} <= set(absent)
    if unknown and "score" in absent and needs_scores:
        return "There is no column `score`, and no column is named after an exercise."
    return ""
