"""Splits text that was pasted into a grid into cells, with the table parser of answer files."""

import re
from collections.abc import Sequence
from itertools import chain, compress
from typing import Annotated, Literal

import msgspec

from grader.api import Message, Table, Unreadable, join_sentences, listing, quote_input
from grader.parsing.nodes import ScalarNode
from grader.parsing.tables.cells import Version, strip_cell_markup
from grader.parsing.tables.headers import HeaderCandidate, HeadingMatcher
from grader.parsing.tables.row_parser import is_caption
from grader.parsing.tables.splitting import (
    Splitter,
    is_separator_line,
    list_delimiter_splitters,
    split_at_commas,
)
from grader.sheets.shape_json import deserialize_shape
from grader.web.forms.form_values import MALFORMED_REQUEST, normalize_typed_text
from grader.web.forms.grid_rows import MAX_GRID_ROWS, split_grid_rows
from grader.web.responses import ErrorResponse, PasteResponse

MAX_PASTE_LENGTH = 100_000

type PastedRow = list[str | None]
"""The text for each column of the grid. None leaves the cell unchanged."""


class _CellOutline(msgspec.Struct, frozen=True):
    shape: Literal["number", "whole", "choice", "flag", "text"]
    least: int | None = None
    most: int | None = None
    long: bool = False
    options: list[str] = []
    aliases: dict[str, str] = {}


class _ColumnOutline(msgspec.Struct, frozen=True):
    name: str
    heading: str
    aliases: list[str]
    cell: _CellOutline
    fallback_aliases: list[str] = []
    symbols: dict[str, str] = {}
    version: Version | None = None


class _PasteRequest(msgspec.Struct, frozen=True):
    text: str
    columns: Annotated[list[_ColumnOutline], msgspec.Meta(min_length=1, max_length=200)]
    start_column: Annotated[int, msgspec.Meta(ge=0)]
    caption_labels: list[str] = []
    initial_labels: list[str] = []


def handle_paste_request(body: bytes) -> PasteResponse | ErrorResponse:
    """Return `rows` for the grid, or a `refusal` that says why nothing was pasted."""
    try:
        request = msgspec.json.decode(body, type=_PasteRequest)
        table = deserialize_shape({"shape": "table", **msgspec.to_builtins(request)}, {})
    except ValueError:
        return ErrorResponse(MALFORMED_REQUEST)
    assert isinstance(table, Table)
    try:
        return parse_pasted_table(request.text, table, request.start_column)
    except Unreadable as error:
        return PasteResponse(refusal=join_sentences(Message("Nothing was pasted."), error.finding.message))


def parse_pasted_table(text: str, table: Table, start_column: int) -> PasteResponse:
    """Assign cells to columns by heading, or from `start_column` on if `text` has no headings.

    Cells stay text, so that a mistyped one can be corrected in the grid. Raises `Unreadable`.
    """
    if len(text) > MAX_PASTE_LENGTH:
        raise Unreadable(Message("The limit is {limit:,} characters.", limit=MAX_PASTE_LENGTH))
    lines = normalize_typed_text(text).rstrip("\n").split("\n")
    if not (match := HeadingMatcher(table.columns).find_header(lines)):
        return PasteResponse(rows=[])
    header_index, header = match
    # One word may match a heading by chance, as with an example named b.
    is_single_heading = header_index == 0 and len(header.headings) == 1
    if header.matched_count > 1 or (
        is_single_heading and any(header.positions[start_column : start_column + 1])
    ):
        return _assign_by_heading(table, header, lines, header_index)
    if len(lines) > MAX_GRID_ROWS:
        raise Unreadable(Message("The limit is {limit:,} rows.", limit=MAX_GRID_ROWS))
    lines = [line for line in lines if not is_caption(line, table.caption_labels)]
    return PasteResponse(rows=_assign_by_position(lines, len(table.columns), start_column))


def _assign_by_heading(
    table: Table, header: HeaderCandidate, lines: Sequence[str], header_index: int
) -> PasteResponse:
    columns = list(compress(table.columns, header.positions))
    used_positions = set(chain.from_iterable(header.positions))
    unused_headings = [
        quote_input(heading.strip())
        for position, heading in enumerate(header.headings)
        if position not in used_positions and heading.strip()
    ]
    if unused_headings and len(columns) < len(table.columns):
        raise Unreadable(
            Message(
                "No column has the heading {unknown}. Use these headings: {headings}.",
                unknown=listing(unused_headings, "or"),
                headings=listing(quote_input(column.heading) for column in table.columns),
            )
        )
    pasted_table = Table(*columns, caption_labels=table.caption_labels, initial_labels=table.initial_labels)
    rows, error_by_line = split_grid_rows(pasted_table, ScalarNode("\n".join(lines), 0))
    skipped_lines = [
        quote_input(" ".join(line.split()))
        for index, line in enumerate(lines)
        if index not in error_by_line
        and line.split() != lines[header_index].split()
        and not is_separator_line(line)
    ]
    note = join_sentences(
        Message("These columns were left out: {headings}.", headings=listing(unused_headings))
        if unused_headings
        else "",
        Message("These lines were left out: {lines}.", lines=listing(skipped_lines)) if skipped_lines else "",
        next(filter(None, error_by_line.values()), ""),
    )
    full_rows = [
        [next(cells) if positions else None for positions in header.positions] for cells in map(iter, rows)
    ]
    return PasteResponse(rows=full_rows, has_headings=True, note=note)


def _assign_by_position(lines: Sequence[str], column_count: int, start_column: int) -> list[PastedRow]:
    split_line = _choose_splitter("\n".join(lines))
    # An empty line is an empty cell of a spreadsheet's column. Only drawn rules are dropped.
    rows = [
        split_line(line) or [""]
        for line in lines
        if not (is_separator_line(line) and re.search("--|==", line))
    ]
    cells_by_row = [dict(enumerate(map(strip_cell_markup, row), start_column)) for row in rows]
    last_column = max((index for cells in cells_by_row for index, text in cells.items() if text), default=0)
    if last_column >= column_count:
        raise Unreadable(
            Message(
                "The text has {pasted_count} columns, and there is room for {free_count}. "
                "If you copy the headings too, columns are matched by name.",
                pasted_count=last_column - start_column + 1,
                free_count=column_count - start_column,
            )
        )
    return [[cells.get(index) for index in range(column_count)] for cells in cells_by_row]


def _choose_splitter(text: str) -> Splitter:
    # A comma between digits may be a decimal comma, unless another comma is not between digits.
    is_csv = re.search(r"\D,|,\D", text)
    return next(
        (
            splitter
            for splitter in list_delimiter_splitters(text)
            if splitter is not split_at_commas or is_csv
        ),
        str.split,
    )
