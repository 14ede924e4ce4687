"""Splits the lines under a header into rows of cells."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from grader.messages.formatting import quote_input
from grader.messages.message import Message, PluralMessage
from grader.parsing.errors import Ambiguous, Unreadable
from grader.parsing.nodes import strip_comments
from grader.parsing.tables.cells import DITTO, CellParser, strip_cell_markup
from grader.parsing.tables.headers import HeaderCandidate
from grader.parsing.tables.splitting import (
    WHITESPACE_SPLITTERS,
    Splitter,
    is_separator_line,
    list_delimiter_splitters,
    split_at_commas,
    split_at_semicolons,
)
lazy from grader.parsing.tables.row_alignment import RowAligner

_MAX_INVALID_LINES = 1000


def is_caption(line: str, labels: Sequence[str]) -> bool:
    """Return True if `line` has only one of `labels` and a number, such as `Epoch 2`."""
    match = re.fullmatch(r"\W*([^\W\d]+)\W*\d+\W*", line)
    return bool(match and match[1].casefold() in labels)


class RowParser:
    """Splits each line like the header, and tries other conventions where that gives no valid row.

    `parsers` has a parser for the position of each required column, in the order of the columns.
    """

    def __init__(
        self,
        header_line: str,
        header: HeaderCandidate,
        parsers: Mapping[int, CellParser],
        lines: Sequence[str],
        caption_labels: Sequence[str],
    ) -> None:
        self.parsers, self.lines = parsers, lines
        self._header_line, self._header, self._caption_labels = header_line, header, caption_labels
        self._width = len(header.headings)
        self._invalid_line_count = 0
        self._rows = list(map(header.split, lines))
        self._is_rectangular = set(map(len, self._rows)) == {self._width}
        if not self._is_rectangular:
            self._remove_row_numbers()

    def _remove_row_numbers(self) -> None:
        """Remove a first column that numbers the rows and has no heading."""
        long_rows = [row for row in self._rows if len(row) == self._width + 1]
        labels = [row[0].strip(" .):") for row in long_rows]
        is_numbered = any(labels == list(map(str, range(first, first + len(labels)))) for first in (0, 1))
        if is_numbered and len(long_rows) > max(2, sum(len(row) == self._width for row in self._rows)):
            for row in long_rows:
                del row[0]

    def parse_regular_rows(self) -> list[tuple[Any, ...]]:
        """Parse all values column by column, which is faster. Return no rows if a line needs `split_row`."""
        if not self._is_rectangular or any(map(is_separator_line, self.lines)):
            return []
        texts = list(zip(*self._rows, strict=True))
        columns = [map(parser.__getitem__, texts[position]) for position, parser in self.parsers.items()]
        try:
            rows = list(zip(*columns, strict=True))
        except Unreadable:
            return []
        has_ditto = any(value is DITTO for row in rows for value in row)
        return [] if has_ditto or any(row[0] is None for row in rows) else rows

    def split_row(self, index: int) -> Sequence[str] | None:
        """Return the cell under each heading for `lines[index]`, or None if that line is not a row."""
        line, row = self.lines[index], self._rows[index]
        # In a line that is valid as it is, a `#` belongs to a cell.
        if "#" in line and not self._is_valid_row(row):
            line = strip_comments(line)
            row = self._header.split(line)
        if is_separator_line(line):
            return row if self._is_symbol_row(row) else None
        if self._is_valid_row(row):
            return row
        if line.split() == self._header_line.split() or is_caption(line, self._caption_labels):
            return None
        splits = [row, *(split(line) for split in self._list_splitters(line))]
        candidates = list(map(self._trim_empty_cells, splits))
        if valid_row := next(filter(self._is_valid_row, candidates), None):
            return valid_row
        row = candidates[0] if len(candidates[0]) > 1 else max(candidates, key=len)
        if len(row) not in (1, self._width) and (aligned_row := self._aligner.align_row(row, line)):
            return aligned_row
        return self._handle_invalid_line(line, row)

    def _handle_invalid_line(self, line: str, row: list[str]) -> list[str] | None:
        """Return None for prose, and `row` if only its cells are invalid. Otherwise raise `Unreadable`."""
        self._invalid_line_count += 1
        if self._invalid_line_count > _MAX_INVALID_LINES:
            message = Message(
                "The table exceeds the limit of {limit:,} unreadable rows.", limit=_MAX_INVALID_LINES
            )
            raise Unreadable(message, code="limit")
        words = line.split()[:12]
        prose_words = list(filter(self._is_prose_word, words))
        if len(row) == self._width:
            return None if len(set(prose_words)) == len(words) > 2 else row
        # A remark between or under the rows, such as `Done after 4 updates`.
        if prose_words[:1] == words[:1] and 2 * len(prose_words) > len(words):
            return None
        message = PluralMessage(
            "The row {row} has {count:,} cell under {heading_count} headings, so the column is unclear. "
            "Write one cell for each heading, with `-` in an empty cell.",
            "The row {row} has {count:,} cells under {heading_count} headings, so the columns are unclear. "
            "Write one cell for each heading, with `-` in an empty cell.",
            count=len(row),
            row=quote_input(line),
            heading_count=self._width,
        )
        # A row with extra cells may contain all of its values, so it must not count as empty.
        error_type = Ambiguous if len(row) > self._width else Unreadable
        raise error_type(message, code="ragged-row")

    def _list_splitters(self, line: str) -> list[Splitter]:
        splitters = list_delimiter_splitters(line)
        # Between semicolons, a comma is a decimal comma.
        if self._header.split is split_at_semicolons and split_at_commas in splitters:
            splitters.remove(split_at_commas)
        if self._header.split in splitters and "\t" not in line:
            return splitters
        return [*splitters, *WHITESPACE_SPLITTERS]

    def _trim_empty_cells(self, row: list[str]) -> list[str]:
        return row if "".join(row[self._width :]).strip() else row[: self._width]

    def _is_symbol_row(self, row: Sequence[str]) -> bool:
        return len(row) == self._width and all(
            parser.is_symbol(row[position]) for position, parser in self.parsers.items()
        )

    def _is_valid_row(self, row: Sequence[str]) -> bool:
        return len(row) == self._width and all(
            parser.is_valid(row[position]) for position, parser in self.parsers.items()
        )

    def _is_prose_word(self, word: str) -> bool:
        word = strip_cell_markup(word).strip(".,:!()")
        return word.isalpha() and not any(parser.is_valid(word) for parser in self.parsers.values())

    @cached_property
    def _aligner(self) -> RowAligner:
        rows = [row for row in self._rows if len(row) > 1]
        return RowAligner(self._header_line, self._header.headings, self.parsers, rows)
