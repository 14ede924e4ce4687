"""Aligns a row that has more or fewer cells than the header, if only one alignment is possible."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice, pairwise

from grader.messages.message import Message
from grader.parsing.errors import Unreadable
from grader.parsing.tables.cells import CellParser, strip_cell_markup

_MAX_CANDIDATES = 500
_MAX_STEPS = 1_000_000


class RowAligner:
    """Assigns cells to headings. `parsers` has a parser for the position of each required column."""

    def __init__(
        self,
        header_line: str,
        headings: Sequence[str],
        parsers: Mapping[int, CellParser],
        rows: Sequence[Sequence[str]],
    ) -> None:
        self._header_line, self._headings, self._parsers = header_line, headings, parsers
        self._width = len(headings)
        self._extra_positions = [position for position in range(self._width) if position not in parsers]
        row_counts = Counter(map(len, rows))
        self._common_widths = {
            width for width, count in row_counts.items() if 3 * count >= row_counts.total()
        }
        complete_rows = [row for row in rows[:200] if len(row) == self._width]
        self._numeric_flags = {
            position: {_is_numeric(row[position]) for row in complete_rows} or {True, False}
            for position in self._extra_positions
        }
        """Whether each extra column holds numbers (True), other text (False) or both."""
        self._step_count = 0

    def align_row(self, cells: Sequence[str], line: str) -> list[str] | None:
        """Return one cell for each heading, or None if the alignment is not unique."""
        if len(cells) > self._width:
            return self._select_unique(self._join_cells(cells))
        if row := self._align_by_layout(cells, line):
            return row
        row = self._select_unique(self._insert_empty_cells(cells, self._extra_positions))
        # In a row of uncommon width, the omitted cell may also be a required one.
        if row and len(cells) not in self._common_widths:
            return self._select_unique(self._insert_empty_cells(cells, range(self._width)))
        return row

    def _select_unique(self, candidates: Iterator[list[str]]) -> list[str] | None:
        """Return a valid candidate if all valid candidates agree in the required columns."""
        rows = list(islice(candidates, _MAX_CANDIDATES))
        self._step_count += len(rows) * self._width
        if self._step_count > _MAX_STEPS:
            message = Message(
                "Too many rows do not have one cell for each heading. Write `-` in an empty cell."
            )
            raise Unreadable(message, code="limit")
        if len(rows) == _MAX_CANDIDATES:
            return None
        valid_rows = list(filter(self._is_valid_row, rows))
        required_cells = {tuple(row[position] for position in self._parsers) for row in valid_rows}
        return valid_rows[0] if len(required_cells) == 1 else None

    def _is_valid_row(self, row: Sequence[str]) -> bool:
        return all(map(self._is_valid_cell, range(self._width), row, strict=True))

    def _is_valid_cell(self, position: int, text: str) -> bool:
        if position in self._parsers:
            return self._parsers[position].is_valid(text)
        if _is_numeric(text):
            return True in self._numeric_flags[position] and len(text.split()) == 1
        return False in self._numeric_flags[position] or not text.strip(" -–—")

    def _insert_empty_cells(self, cells: Sequence[str], positions: Sequence[int]) -> Iterator[list[str]]:
        for empty_positions in combinations(positions, self._width - len(cells)):
            row = list(cells)
            for position in empty_positions:
                row.insert(position, "")
            yield row

    def _join_cells(self, cells: Sequence[str]) -> Iterator[list[str]]:
        """Yield the ways to rejoin cells of several words, such as `no change`. A join follows a word."""
        if len(cells) > self._width + 40:
            return
        last = self._width - 1
        if last not in self._parsers and not _is_numeric(cells[last]):
            yield [*cells[:last], " ".join(cells[last:])]
            return
        joinable = [index for index in range(1, len(cells)) if not _is_numeric(cells[index - 1])]
        for joined in combinations(joinable, len(cells) - self._width):
            boundaries = [index for index in range(len(cells) + 1) if index not in joined]
            yield [" ".join(cells[start:end]) for start, end in pairwise(boundaries)]

    def _align_by_layout(self, cells: Sequence[str], line: str) -> list[str] | None:
        """Assign each cell to the heading above it, in a table that is aligned with spaces."""
        both_lines = line + self._header_line
        if "  " not in both_lines or "\t" in both_lines or line.split() != cells:
            return None
        row, spans = [""] * self._width, list(self._find_heading_spans())
        self._step_count += self._width * len(cells) // 8
        for cell in re.finditer(r"\S+", line):
            left, right = cell.span()
            above = [position for position, (start, end) in enumerate(spans) if start < right and left < end]
            if len(above) != 1 or row[above[0]]:
                return None
            start, end = spans[above[0]]
            # The cell must be left-aligned, right-aligned or centered.
            if min(abs(left - start), abs(right - end), abs(left + right - start - end)) > 1:
                return None
            row[above[0]] = cell[0]
        return row if self._is_valid_row(row) else None

    def _find_heading_spans(self) -> Iterator[tuple[int, int]]:
        end = 0
        for heading in self._headings:
            words = heading.split() or [""]
            start = end = self._header_line.find(words[0], end)
            for word in words:
                end = self._header_line.find(word, end) + len(word)
            yield start, end


def _is_numeric(text: str) -> bool:
    return strip_cell_markup(text).lstrip("+-−–.")[:1].isnumeric()
