"""Parses the cells of one column."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, Protocol

from msgspec import Struct

from grader.parsing.errors import Ambiguous, Unreadable
from grader.parsing.numbers import DASHES

type Version = Literal["old", "new"]

DITTO = sentinel("DITTO")
"""The value of a cell that repeats the cell above it."""
_DITTO_MARKS = {*'"“”„″〃', "''", "’’", "ditto", "dito"}
_DASH_RUN = re.compile(f"[-{DASHES}―﹣－]+")
_MAX_CACHED_CELLS = 20_000
_MAX_CACHED_LENGTH = 50


class CellShape(Protocol):
    """The part of a scalar shape that the table parser uses."""

    accepts_calculation: ClassVar[bool]

    def parse(self, text: str) -> Any:
        """Return the value of `text`, or raise `Unreadable`."""


class TableColumn(Struct, frozen=True):
    """The headings that identify a column, and the shape of its cells."""

    name: str
    cell: CellShape
    heading: str
    aliases: Sequence[str] = ()
    fallback_aliases: Sequence[str] = ()
    """Headings that identify this column only in a table that has no other heading for it."""
    symbols: Mapping[str, str] = {}
    """Lower-case texts that bypass `cell`, and their values. `-` is any dash, and "" an empty cell."""
    version: Version | None = None
    """The value to use where a table shows an old and a new one side by side."""


class CellParser(dict[str, Any]):
    """Maps the text of a cell to its value, with memoization. Empty text and a dash default to None."""

    def __init__(self, column: TableColumn) -> None:
        self.column = column
        self._rejected_texts: set[str] = set()

    def __missing__(self, text: str) -> Any:
        value = self._parse_cell(strip_cell_markup(text))
        if len(self) >= _MAX_CACHED_CELLS:
            self.clear()
        if len(text) < _MAX_CACHED_LENGTH:
            self[text] = value
        return value

    def _parse_cell(self, text: str) -> Any:
        symbol = "-" if _DASH_RUN.fullmatch(text) else text.casefold()
        if symbol in self.column.symbols:
            return self.column.symbols[symbol]
        try:
            return self.column.cell.parse(text) if text else None
        except Unreadable:
            if symbol == "-":
                return None
            if symbol in _DITTO_MARKS:
                return DITTO
            if self.column.cell.accepts_calculation and (value := self._find_result(text)) is not None:
                return value
            raise

    def _find_result(self, calculation: str) -> Any:
        """Return the number that ends `0 + 1*1 = 1`, `1 + 2 = 3 > 0` or `0 → 1`, or None."""
        versions = re.split(r"→|⇒|[-=]>", calculation)
        statement = versions[0] if self.column.version == "old" else versions[-1]
        equation, *bounds = re.split(r"[<>≤≥]=?", statement)
        if any("=" in bound for bound in bounds):
            return None
        sides = [re.sub(r"(\.\.\.|…)$", "", side.strip()) for side in re.split(r"[=≈~]", equation)]
        for side in (sides[-1], sides[0]):
            try:
                return self.column.cell.parse(side.removeprefix("(").removesuffix(")"))
            except Ambiguous:
                raise
            except Unreadable:
                # `1 = 0 + 1` has its result first, but `1 = 2x` and `1 =` have none.
                if not re.fullmatch(r".*[\d)]\s*[-+−*·×]\s*[-−(]*\d[^a-z]*", side):
                    break
        return None

    def is_valid(self, text: str) -> bool:
        """Return True if `text` can be parsed."""
        if text in self._rejected_texts:
            return False
        try:
            self[text]
        except Unreadable:
            if len(self._rejected_texts) < _MAX_CACHED_CELLS and len(text) < _MAX_CACHED_LENGTH:
                self._rejected_texts.add(text)
            return False
        return True

    def is_symbol(self, text: str) -> bool:
        """Return True if `text` is one character that has a value, and so is not part of a separator line."""
        return len(text.strip()) == 1 and self.is_valid(text) and self[text] is not None


def strip_cell_markup(text: str) -> str:
    """Remove the quotes of CSV and the emphasis of Markdown and LaTeX from a cell."""
    text = text.strip()
    while len(text) > 1 and text[0] == text[-1] and text[0] in '"*`$':
        text = text.strip(text[0]).strip()
    return text
