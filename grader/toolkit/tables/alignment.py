"""Aligns the rows of a student's table with the steps of an algorithm. It knows no particular algorithm."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from msgspec import Struct


class RowAlignment[State, Error](Struct, frozen=True):
    """One interpretation of a row: the state after it, its wrong cells, and the rows missing above it."""

    state: State
    errors: tuple[Error, ...] = ()
    missing_row_count: int = 0
    is_surplus: bool = False
    """Whether the row is no step of its own, for example because it repeats the row above."""

    @property
    def error_count(self) -> int:
        """The number of rows that this interpretation costs."""
        return self.missing_row_count + bool(self.errors)


class RowChecker[State, Error](Protocol):
    """An algorithm, applied to one table. No method modifies the state that it is given."""

    row_count: int
    lookahead: int
    """The number of rows within which a wrong interpretation causes errors."""

    def check_row(self, state: State, index: int) -> RowAlignment[State, Error]:
        """Check a row as the next step after `state`, and continue from the values that it has."""

    def list_alternatives(
        self, state: State, index: int, literal: RowAlignment[State, Error]
    ) -> Iterable[RowAlignment[State, Error]]:
        """Return the other interpretations of a row whose `literal` interpretation has errors."""

    def is_complete(self, state: State) -> bool:
        """Return True if the table may end at `state`."""


def align_rows[State, Error](
    checker: RowChecker[State, Error], state: State
) -> Iterator[RowAlignment[State, Error]]:
    """Yield for each row the interpretation with the fewest errors in the next rows, and then in itself."""
    for index in range(checker.row_count):
        alignment = checker.check_row(state, index)
        if alignment.errors and (alternatives := list(checker.list_alternatives(state, index, alignment))):
            alignment = min(
                [alignment, *alternatives],
                key=lambda option: (
                    _count_errors_ahead(checker, option.state, index),
                    option.error_count,
                    len(option.errors),
                ),
            )
        yield alignment
        state = alignment.state


def _count_errors_ahead[State, Error](checker: RowChecker[State, Error], state: State, index: int) -> int:
    stop_index = min(index + 1 + checker.lookahead, checker.row_count)
    error_count = 0
    for next_index in range(index + 1, stop_index):
        alignment = checker.check_row(state, next_index)
        state, error_count = alignment.state, error_count + alignment.error_count
    return error_count + (stop_index == checker.row_count and not checker.is_complete(state))
