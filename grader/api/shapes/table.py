"""The shape of a table."""

from collections.abc import Sequence
from copy import replace
from functools import cached_property
from typing import Any, override

from grader.api.shapes.base import ParseContext, Shape, make_shape_error
from grader.api.shapes.scalars import Choice, ScalarShape
from grader.messages.message import Message, get_english
from grader.parsing.nodes import Node, SequenceNode, TextTree
from grader.parsing.tables.cells import TableColumn
lazy from grader.parsing.tables.headers import HeadingMatcher, normalize_heading
lazy from grader.parsing.tables.parser import SourceRow, TableParser

type Rows = Sequence[Sequence[Any]]


class Column(TableColumn, frozen=True):
    """A column of a `Table`. Paths use `name`, and templates `heading`. Either or an alias is accepted.

    A `heading` that is a `Message` is shown in the active language, if an alias accepts that spelling.
    """

    cell: ScalarShape[Any]

    def get_label(self, value: Any) -> Any:
        """Return the label of `value` if it is an option, and else `value`."""
        return self.cell.get_label(value) if isinstance(self.cell, Choice) else value

    def write_cell(self, value: Any) -> str:
        """Return the text of `value`, which may be None for an empty cell."""
        if value is None:
            return "?" if "-" in self.symbols else "-"
        is_option = isinstance(self.cell, Choice) and value in self.cell.options
        is_symbol = isinstance(value, str) and value in self.symbols.values() and not is_option
        return value if is_symbol else self.cell.write(value)


class Table(Shape[Rows]):
    """Rows of cells in the order of `columns`. A cell that is empty or unreadable is None.

    It is written as a list of mappings, or as text under a header line. A ditto mark repeats the cell above,
    and a number may follow its calculation, as in `1 + 2 = 3`. A line with one of `caption_labels` and a
    number is skipped. In the first row, a label that begins with one of `initial_labels` may replace a value.
    """

    def __init__(
        self, *columns: Column, caption_labels: Sequence[str] = (), initial_labels: Sequence[str] = ()
    ) -> None:
        self.columns = columns
        self.caption_labels, self.initial_labels = tuple(caption_labels), tuple(initial_labels)

    @cached_property
    def _parser(self) -> TableParser:
        return TableParser(self.columns, self.caption_labels, self.initial_labels)

    @property
    def labels(self) -> list[str]:
        """The headings as they are shown."""
        labels = [str(column.heading) for column in self.columns]
        headings = [get_english(column.heading) for column in self.columns]
        if labels == headings:
            return labels
        positions = HeadingMatcher(self.columns).match_headings(labels)
        return labels if positions == [[index] for index in range(len(labels))] else headings

    def find_confusable_columns(self) -> list[Column]:
        """Return the columns whose normalized heading is empty or equal to that of an earlier column."""
        headings = [normalize_heading(column.heading) for column in self.columns]
        return [
            column for index, column in enumerate(self.columns) if headings[index] in ("", *headings[:index])
        ]

    def split_rows(self, node: Node) -> list[SourceRow]:
        """Return the rows that `read` parses, with their cells as text. Raises `Unreadable`."""
        return self._parser.split_rows(node)

    @override
    def read(self, node: Node, context: ParseContext) -> Rows:
        table = self._parser.parse_node(node)
        if table is None:
            raise make_shape_error(node, Message("a table with a line of headings"))
        context.row_lines[node] = table.lines
        context.errors += [replace(error, path=(*context.path, *error.path)) for error in table.errors]
        context.warnings += [
            replace(warning, path=(*context.path, *warning.path)) for warning in table.warnings
        ]
        return table.rows

    @override
    def write(self, value: Rows) -> TextTree:
        rows = [list(map(Column.write_cell, self.columns, row, strict=True)) for row in value]
        lines = [self.labels, *rows]
        widths = [max(map(len, texts)) for texts in zip(*lines, strict=True)]
        separator = " | " if any(" " in text for row in rows for text in row) else "  "
        return "".join(
            separator.join(map(str.ljust, line, widths, strict=True)).rstrip() + "\n" for line in lines
        )

    @override
    def is_blank(self, node: Node) -> bool:
        return self._parser.is_blank(node)

    @override
    def score_match(self, node: Node) -> int:
        return 3 if isinstance(node, SequenceNode) else 1
