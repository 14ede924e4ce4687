"""Builds the file for Canvas's gradebook import.

The importer compares every cell with the live gradebook, blanks included, and reverts whatever differs. So
the file has no other assignment, and no blank cell.
"""

import re
from collections.abc import Mapping, Sequence

from grader.api import listing, quote_input
from grader.services.gradebooks.grades import GradebookExport, GradebookMatch, format_scaled_score
from grader.storage.canvas_gradebook import count_name_columns, list_identity_columns
from grader.storage.csv_files import CsvFile, CsvRow, format_csv_line, normalize_heading

_ASSIGNMENT_HEADING = re.compile(r"(.*) \((\d+)\)")
_SKIP_REASONS = frozendict(
    {
        "ex": "Excused.",
        "excused": "Excused.",
        "n/a": "N/A: not assigned to this student, or graded anonymously.",
    }
)


def fill_canvas_gradebook(
    table: CsvFile, matches: Sequence[GradebookMatch], column_names: Sequence[str]
) -> GradebookExport:
    """Fill the column of the first of `column_names` that is an assignment's heading, title or number."""
    column = _find_assignment_column(table, column_names)
    maximum_row = _find_maximum_row(table, column)
    export = GradebookExport(heading=table.header.cells[column])
    text_by_line = {}
    for match in matches:
        old_text = match.row.get_cell(column)
        if re.search(r"[^\W\d]", old_text):
            default = f"The cell holds {quote_input(old_text)}, so the assignment is not graded in points."
            export.skipped_students.append(
                (match.grade.student_id, _SKIP_REASONS.get(old_text.casefold(), default))
            )
        else:
            text_by_line[match.row.line] = (
                "EX"
                if match.grade.is_excused
                else format_scaled_score(table, match.grade, maximum_row, column)
            )
            export.record_grade(match.grade.student_id, old_text, text_by_line[match.row.line])
    export.data = _format_gradebook(table, column, text_by_line)
    return export


def _format_gradebook(table: CsvFile, column: int, text_by_line: Mapping[int, str]) -> bytes:
    identity_columns, lines = list_identity_columns(table), []
    for row in (table.header, *table.iter_rows()):
        if text := text_by_line.get(row.line) or row.get_cell(column):
            cells = [row.cells[index] if index < len(row.cells) else "" for index in identity_columns]
            lines.append(format_csv_line([*cells, text], table.delimiter))
    return "".join(lines).encode("utf-8-sig" if table.bom else "utf-8")


def _find_assignment_column(table: CsvFile, names: Sequence[str]) -> int:
    assignments = {
        column: (match[0], *match.groups())
        for column, heading in enumerate(table.headings)
        if (match := _ASSIGNMENT_HEADING.fullmatch(heading))
    }
    for name in names:
        columns = [column for column, keys in assignments.items() if normalize_heading(name) in keys]
        if len(columns) == 1:
            return columns[0]
        if columns:
            message = f"Several columns are called {quote_input(name)}: {_list_headings(table, columns)}."
            break
    else:
        headings = _list_headings(table, list(assignments))
        message = f"No assignment is called {quote_input(names[0])}. The gradebook has {headings}."
    raise table.make_error(table.header.line, f"{message} Choose one with `--column`.")


def _list_headings(table: CsvFile, columns: Sequence[int]) -> str:
    return (
        listing([quote_input(table.header.cells[column], 100) for column in columns], max_count=30) or "none"
    )


def _find_maximum_row(table: CsvFile, column: int) -> CsvRow:
    """Return the row `Points Possible`, which is the only one with no id and a number in `column`."""
    for row in table.iter_rows():
        if not row.get_cell(count_name_columns(table)) and re.search(r"\d", row.get_cell(column)):
            return row
    message = f"No row `Points Possible` gives the maximum of {quote_input(table.header.cells[column])}."
    raise table.make_error(table.header.line, message)
