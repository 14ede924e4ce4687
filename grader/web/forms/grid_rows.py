"""Splits a table of a file or of the clipboard into the texts of a grid, so that both are graded alike."""

from collections.abc import Mapping, Sequence

from grader.api import Message, Table, Unreadable
from grader.parsing.nodes import Node
from grader.parsing.tables.cells import strip_cell_markup

MAX_GRID_ROWS = 1000
"""With more rows than this, a browser is slow."""


def split_grid_rows(table: Table, node: Node) -> tuple[list[list[str]], Mapping[int, str]]:
    """Return the cells of each row as typed, and for the line of each row why it was not split, or "".

    A line that cannot be split goes into the first cell of its row. Raises `Unreadable`.
    """
    source_rows = table.split_rows(node)
    if len(source_rows) > MAX_GRID_ROWS:
        raise Unreadable(Message("The limit is {limit:,} rows.", limit=MAX_GRID_ROWS))
    lines = dict(enumerate(node.text.split("\n"), node.line))
    rows, error_by_line = [], {}
    for index, (line, texts) in enumerate(source_rows):
        if isinstance(texts, Unreadable):
            error_by_line[line] = texts.finding.message
            # As in the file, no cell of the row has a value. `?` ensures that where the text would give one.
            unknown = ["?" if "" in column.symbols else "" for column in table.columns[1:]]
            rows.append([" ".join([*lines.get(line, "").split(), "?"]), *unknown])
        else:
            error_by_line[line] = ""
            rows.append(_keep_visible(table, list(map(strip_cell_markup, texts)), is_first=not index))
    return rows, error_by_line


def _keep_visible(table: Table, cells: Sequence[str], *, is_first: bool) -> list[str]:
    """Give an empty row a label that has no value, since a grid skips empty rows."""
    if any(cells):
        return list(cells)
    return [table.initial_labels[0] if is_first and table.initial_labels else "-", *cells[1:]]
