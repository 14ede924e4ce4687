"""Checks each cell of a `Calculation` against the true value and the student's own earlier values."""

from collections.abc import Iterator
from contextlib import suppress
from copy import replace
from typing import Any

from msgspec import Struct

from grader.api import Ambiguous, Budget, Message
from grader.toolkit.tables.alignment import RowAlignment, align_rows
from grader.toolkit.tables.calculation import UNCHANGED, Calculation, CheckedCell, Values
from grader.toolkit.tables.findings import Rows, format_cell

_MAX_CELLS = 1_000_000
_MAX_MISSING_ROWS = 40


class CalculationState(Struct, frozen=True):
    """The student's calculation after `row_count` of its rows.

    A student may continue from rounded or from exact values. So `written` has the last row as it was
    written, and `exact` has the exact value of each valid cell instead.
    """

    row_count: int
    exact: Values
    written: Values
    valid_cells: tuple[CheckedCell, ...] = ()


type CheckedRow = RowAlignment[CalculationState, CheckedCell]


def check_rows(calculation: Calculation, rows: Rows) -> list[CheckedRow]:
    """Check the student's `rows`. Those after the end of the calculation have no valid and no wrong cells."""
    checker = _CalculationChecker(calculation, rows)
    if calculation.start:
        return list(align_rows(checker, CalculationState(0, calculation.start, calculation.start)))
    return list(checker.check_independent_rows())


class _CalculationChecker:
    """A `RowChecker` for any `Calculation`."""

    lookahead = 2

    def __init__(self, calculation: Calculation, rows: Rows) -> None:
        self.calculation, self.rows, self.row_count = calculation, rows, len(rows)
        self.names = [column.name for column in calculation.columns]
        self.budget = Budget(_MAX_CELLS, Message("The check of this table"))

    def is_complete(self, state: CalculationState) -> bool:
        return self.calculation.is_finished(state.row_count, state.exact)

    def check_row(self, state: CalculationState, index: int) -> CheckedRow:
        if self.is_complete(state) or self._is_repeated(state, index):
            return RowAlignment(replace(state, valid_cells=()), is_surplus=True)
        return self._check_after_gap(state, index) or self._check_cells(state, index)

    def list_alternatives(
        self, state: CalculationState, index: int, literal: CheckedRow
    ) -> Iterator[CheckedRow]:
        if literal.missing_row_count:
            yield self._check_cells(state, index)
        else:
            # The wrong values are copying errors, which later rows do not use.
            with suppress(ArithmeticError):
                row = self.calculation.compute_row(state.row_count, state.exact)
                yield replace(literal, state=replace(literal.state, exact=row))

    def check_independent_rows(self) -> Iterator[CheckedRow]:
        """Check each row under its label. A row without one takes that of its position, if it is unused."""
        indices = {label: index for index, label in enumerate(self.calculation.labels)}
        labels = {row[0] for row in self.rows}
        first_rows: dict[int, int] = {}
        for index, row in enumerate(self.rows):
            is_position_free = index < len(indices) and self.calculation.labels[index] not in labels
            label_index = indices.get(row[0], index if is_position_free else None)
            if label_index is not None and first_rows.setdefault(label_index, index) == index:
                yield self._check_cells(CalculationState(label_index, {}, {}), index)
            elif label_index is None or row == self.rows[first_rows[label_index]]:
                yield RowAlignment(CalculationState(0, {}, {}), is_surplus=True)
            else:
                message = Message("The table has two different rows for {label}.", label=format_cell(row[0]))
                raise Ambiguous(message, code="repeated-row", path=("table", index))

    def _is_repeated(self, state: CalculationState, index: int) -> bool:
        row = self.rows[index]
        return (
            index > 0
            and row == self.rows[index - 1]
            and row[0] != self.calculation.get_label(state.row_count)
        )

    def _check_after_gap(self, state: CalculationState, index: int) -> CheckedRow | None:
        """Check a row whose label is due only later, as if the rows between had been calculated."""
        calculation, label = self.calculation, self.rows[index][0]
        counts = range(min(len(calculation.labels), _MAX_MISSING_ROWS))
        count = next(
            (count for count in counts if calculation.get_label(state.row_count + count) == label), 0
        )
        for _ in range(count):
            self.budget.spend(len(calculation.cell_names))
            try:
                exact, written = (
                    calculation.compute_row(state.row_count, row) for row in (state.exact, state.written)
                )
            except ArithmeticError:
                return None
            state = CalculationState(state.row_count + 1, exact, written)
            if self.is_complete(state):
                return None
        return replace(self._check_cells(state, index), missing_row_count=count) if count else None

    def _check_cells(self, state: CalculationState, index: int) -> CheckedRow:
        """Check the student's row `index` as the row after `state`."""
        calculation, row_index = self.calculation, state.row_count
        self.budget.spend(len(calculation.cell_names))
        label, *values = self.rows[index]
        cells = dict(zip(self.names, values, strict=True))
        exact: dict[str, Any] = {}
        written: dict[str, Any] = {}
        valid_cells, errors = [], []
        if label != (expected_label := calculation.get_label(row_index)):
            errors.append(
                CheckedCell(row_index, calculation.label_column.name, label, expected_label, {}, {})
            )
        is_rounded = state.written != state.exact
        for name in calculation.cell_names:
            from_exact = from_written = self._compute_cell(row_index, name, exact, state.exact)
            if is_rounded:
                from_written = self._compute_cell(row_index, name, written, state.written)
            value = cells.get(name)
            if type(value) is str and value == UNCHANGED:
                value = state.written[name]
            if value is None:
                match, exact[name], written[name] = None, from_exact, from_written
            else:
                match = self._find_match(row_index, name, value, from_exact, from_written)
                exact[name], written[name] = value if match is None else match, value
            is_rounded = is_rounded or exact[name] != written[name]
            if match is not None:
                valid_cells.append(CheckedCell(row_index, name, value, match, exact, state.exact))
            elif name in cells:
                errors.append(CheckedCell(row_index, name, value, from_exact, exact, state.exact))
        return RowAlignment(
            CalculationState(row_index + 1, exact, written, tuple(valid_cells)), tuple(errors)
        )

    def _compute_cell(self, index: int, name: str, row: Values, previous: Values) -> Any:
        """Return the value from the student's cells, or the true one if they give none."""
        try:
            return self.calculation.compute_cell(index, name, row, previous)
        except ArithmeticError:
            reference = self.calculation.reference
            return reference[min(index, len(reference) - 1)][name]

    def _find_match(self, index: int, name: str, value: Any, from_exact: Any, from_written: Any) -> Any:
        """Return the first followed or true value for which `value` is right, or None."""
        accepts, reference = self.calculation.accepts, self.calculation.reference
        if accepts(name, value, from_exact):
            return from_exact
        if from_written is not from_exact and accepts(name, value, from_written):
            return from_written
        if index < len(reference) and accepts(name, value, reference[index][name]):
            return reference[index][name]
        return None
