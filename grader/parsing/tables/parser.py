"""Parses a node into rows of values. An invalid cell or row does not affect the others."""

from collections.abc import Iterable, Iterator, Sequence
from copy import replace
from typing import Any, TypeGuard

from msgspec import Struct

from grader.messages.findings import Finding
from grader.messages.formatting import quote_input
from grader.messages.message import Message
from grader.parsing.errors import Ambiguous, Unreadable
from grader.parsing.nodes import ErrorNode, MappingNode, Node, SequenceNode, is_empty
from grader.parsing.tables.cells import DITTO, CellParser, TableColumn
from grader.parsing.tables.headers import MAX_TITLE_LINES, HeadingMatcher, normalize_heading
from grader.parsing.tables.row_parser import RowParser
from grader.parsing.tables.splitting import is_separator_line

MAX_ROWS = 100_000
_MAX_LINE_LENGTH = 20_000
_MAX_ERRORS = 10

type SourceRow = tuple[int, Sequence[str] | Unreadable]
"""The line of a row, and its text in each column or the error of splitting it."""


class ParsedTable(Struct, frozen=True):
    """Rows of values, with the line of each. The paths of the findings are relative to the table."""

    rows: list[tuple[Any, ...]] = []
    lines: list[int] = []
    errors: list[Finding] = []
    warnings: list[Finding] = []


class TableParser:
    """Parses the tables that have `columns`. `Table` describes the labels."""

    def __init__(
        self, columns: Sequence[TableColumn], caption_labels: Sequence[str], initial_labels: Sequence[str]
    ) -> None:
        self._columns, self._caption_labels = columns, caption_labels
        self._initial_labels = tuple(initial_labels)
        self._cell_parsers = [CellParser(column) for column in columns]
        self._matcher = HeadingMatcher(columns)

    def parse_node(self, node: Node) -> ParsedTable | None:
        """Return None if `node` has no content. Raise `Unreadable` for an invalid header or at a limit."""
        if _is_list_of_mappings(node):
            return self._parse_rows(self._extract_mapping_rows(node))
        if not (body := self._find_body(node)):
            return None
        row_parser, first_line = body
        if rows := row_parser.parse_regular_rows():
            return ParsedTable(rows, list(range(first_line, first_line + len(rows))))
        return self._parse_rows(self._extract_text_rows(row_parser, first_line))

    def split_rows(self, node: Node) -> list[SourceRow]:
        """Return the rows that `parse_node` parses, with their cells as text."""
        if _is_list_of_mappings(node):
            return list(self._extract_mapping_rows(node))
        body = self._find_body(node)
        return list(self._extract_text_rows(*body)) if body else []

    def _find_body(self, node: Node) -> tuple[RowParser, int] | None:
        """Return the parser of the lines below the header, and the first of those lines."""
        lines = _extract_lines(node)
        if not (match := self._matcher.find_header(lines)):
            return None
        index, header = match
        positions = self._matcher.require_positions(header.positions, node.line + index, lines[index])
        parsers = dict(zip(positions, self._cell_parsers, strict=True))
        row_parser = RowParser(lines[index], header, parsers, lines[index + 1 :], self._caption_labels)
        return row_parser, node.line + index + 1

    def _extract_text_rows(self, row_parser: RowParser, first_line: int) -> Iterator[SourceRow]:
        for index, line in enumerate(row_parser.lines):
            try:
                if (cells := row_parser.split_row(index)) is not None:
                    yield first_line + index, [cells[position] for position in row_parser.parsers]
            except Unreadable as error:
                if error.finding.code == "limit":
                    raise
                previous_lines = row_parser.lines[: min(index, 20)]
                is_initial_row = self._is_initial_label(line) and all(map(is_separator_line, previous_lines))
                yield first_line + index, [""] * len(self._columns) if is_initial_row else error

    def _is_initial_label(self, text: str) -> bool:
        return normalize_heading(text[:40]).lstrip("|(,;0").startswith(self._initial_labels)

    def _extract_mapping_rows(self, node: SequenceNode) -> Iterator[SourceRow]:
        _check_row_count(len(node.items))
        rows = [(item.line, _extract_pairs(item)) for item in node.items if isinstance(item, MappingNode)]
        keys = list(dict.fromkeys(key for _, pairs in rows for key, _ in pairs))
        # Different spellings of a heading in different rows are one column.
        headings = list(dict.fromkeys(map(normalize_heading, keys)))
        matches = self._matcher.match_headings(headings)
        positions = self._matcher.require_positions(matches, node.line, " ".join(keys))
        index_by_heading = {headings[position]: index for index, position in enumerate(positions)}
        index_by_key = {key: index_by_heading.get(normalize_heading(key)) for key in keys}
        for line, pairs in rows:
            texts: dict[int, str] = {}
            for key, text in pairs:
                if (index := index_by_key[key]) in texts:
                    message = Message("This row gives {key} twice.", key=quote_input(key))
                    raise Ambiguous(message, code="repeated-column", line=line)
                if index is not None:
                    texts[index] = text
            if any(text for _, text in pairs):
                yield line, [texts.get(index, "") for index in range(len(self._columns))]

    def _parse_rows(self, source_rows: Iterable[SourceRow]) -> ParsedTable:
        table = ParsedTable()
        for line, texts in source_rows:
            table.lines.append(line)
            if isinstance(texts, Unreadable):
                _report_error(table, texts.finding)
                table.rows.append((None,) * len(self._columns))
            else:
                table.rows.append(tuple([self._parse_cell(table, *cell) for cell in enumerate(texts)]))
        return table

    def _parse_cell(self, table: ParsedTable, index: int, text: str) -> Any:
        """Return the value in column `index` of the next row of `table`, or None after an error."""
        parser = self._cell_parsers[index]
        try:
            value = parser[text]
        except Unreadable as error:
            if table.rows or not (self._is_initial_label(text) or text.strip() == "0"):
                _report_error(table, error.finding, parser.column)
            return None
        if value is DITTO:
            return table.rows[-1][index] if table.rows else parser[""]
        return value

    def is_blank(self, node: Node) -> bool:
        """Return True if `node` has at most headings and separator lines."""
        if isinstance(node, SequenceNode):
            return all(map(_is_empty_row, node.items))
        if isinstance(node, ErrorNode) and not node.text:
            return False
        lines = node.text.split("\n", MAX_TITLE_LINES)
        return is_empty(node) or all(is_separator_line(line) or self._is_bare_header(line) for line in lines)

    def _is_bare_header(self, line: str) -> bool:
        """Return True if `line` has all headings, and no row has been folded onto it."""
        if len(line) > _MAX_LINE_LENGTH or "\n" in line:
            return False
        header = self._matcher.list_candidates(line)[0]
        return header.matched_count == len(self._columns) and not any(
            heading.strip(" -.")[:1].isdigit() for heading in header.headings
        )


def _report_error(table: ParsedTable, finding: Finding, column: TableColumn | None = None) -> None:
    """Record an error in the next row of `table`, or in its cell under `column`."""
    # An ambiguity requires manual review, so one is still recorded at the limit.
    if len(table.errors) >= (_MAX_ERRORS + 1 if finding.is_ambiguous else _MAX_ERRORS):
        return
    finding = replace(finding, path=(len(table.rows),), line=table.lines[-1])
    if column:
        message = Message(
            "In the column {heading}: {error}", heading=quote_input(column.heading), error=finding.message
        )
        finding = replace(finding, message=message, path=(*finding.path, column.name))
    # A first row that cannot be split may only show initial values, which are not graded.
    is_error = table.rows or column or finding.is_ambiguous
    (table.errors if is_error else table.warnings).append(finding)


def _is_list_of_mappings(node: Node) -> TypeGuard[SequenceNode]:
    items = node.items if isinstance(node, SequenceNode) else []
    return bool(items) and all(isinstance(item, MappingNode) or is_empty(item) for item in items)


def _is_empty_row(node: Node) -> bool:
    if isinstance(node, MappingNode):
        return not any(text for _, text in _extract_pairs(node))
    return is_empty(node)


def _extract_pairs(row: MappingNode) -> list[tuple[str, str]]:
    pairs: list[tuple[str, str]] = []
    for key, value in row.entries:
        if not is_empty(value):
            pairs.append((key.text, value.text))
        elif pairs and row.inline and key.text.isdigit():
            # YAML splits `{w1: 0,5}` at its decimal comma.
            pairs[-1] = (pairs[-1][0], f"{pairs[-1][1]},{key.text}")
        else:
            pairs.append((key.text, ""))
    return pairs


def _extract_lines(node: Node) -> list[str]:
    """Return the lines of a text, or of a sequence that has a line or a list of cells for each row."""
    if isinstance(node, SequenceNode):
        lines = [
            " | ".join(["", *(cell.text for cell in row.items), ""])
            if isinstance(row, SequenceNode)
            else row.text
            for row in node.items
        ]
    else:
        lines = node.text.rstrip().split("\n")
    _check_row_count(len(lines) - 1)
    if max(map(len, lines), default=0) > _MAX_LINE_LENGTH:
        message = Message(
            "A line of the table exceeds the limit of {limit:,} characters.", limit=_MAX_LINE_LENGTH
        )
        raise Unreadable(message, code="limit")
    return lines


def _check_row_count(row_count: int) -> None:
    if row_count > MAX_ROWS:
        raise Unreadable(
            Message("The table exceeds the limit of {limit:,} rows.", limit=MAX_ROWS), code="limit"
        )
