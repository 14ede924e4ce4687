"""A table that is defined by a formula for each cell."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from grader.api import Choice, Column, Grid, Message, Table
from grader.toolkit.tables.findings import Diagnosis, Rows, format_cell
lazy from grader.toolkit.tables.tolerance import Tolerance

type Values = Mapping[str, Any]
"""The cells of a row by name: rational numbers, or words."""

EXAMPLE_ALIASES = (
    "examples",
    "sample",
    "pattern",
    "point",
    "name",
    "Beispiel",
    "Beispiele",
    "Bsp",
    "Bsp.",
    "Muster",
    "Punkt",
)
CAPTION_LABELS = ("epoch", "pass", "round", "epoche", "durchlauf", "runde")
INITIAL_LABELS = ("start", "init", "begin", "anfang")
UNCHANGED = "-"
UNCHANGED_SYMBOLS = frozendict.fromkeys(
    ["", "-", "=", "same", "unchanged", "no change", "gleich", "unverändert", "keine änderung"], UNCHANGED
)
"""The `symbols` of a column in which a dash or an empty cell keeps the value of the previous row."""
MAX_GRID_ROWS = 120
_EXAMPLE_HEADING = Message("example")


def make_example_column(names: Sequence[str], heading: str = _EXAMPLE_HEADING) -> Column:
    """Return the column that names the example of each row."""
    return Column("example", Choice(*names), heading, EXAMPLE_ALIASES)


class CheckedCell(Struct, frozen=True):
    """A cell of the calculation's row `index`. `expected` follows from the student's `row` and `previous`."""

    index: int
    name: str
    written: Any
    expected: Any
    row: Values
    previous: Values


class Calculation(ABC):
    """The table of one problem. Row `index` has the label `labels[index]`, cyclically.

    `cell_names` lists the cells in the order of calculation, and `columns` are those that a student writes.
    With `start`, each row follows from the previous one, and the first from `start`. Without it, the rows
    are independent, and may be in any order.
    """

    def __init__(
        self,
        label_column: Column,
        labels: Sequence[Any],
        columns: Sequence[Column],
        *,
        cell_names: Sequence[str] = (),
        start: Values = frozendict(),
        decimals: int | None = None,
        exact_names: Collection[str] = (),
    ) -> None:
        self.label_column, self.labels, self.columns = label_column, labels, columns
        self.cell_names = cell_names or [column.name for column in columns]
        self.start, self.tolerance = start, Tolerance(decimals)
        self.exact_names = exact_names
        """The cells with discrete values, to which the tolerance does not apply."""

    @abstractmethod
    def compute_cell(self, index: int, name: str, row: Values, previous: Values) -> Any:
        """Return the cell `name` of row `index`. Raise `ArithmeticError` if the values give it none."""

    def get_heading(self, name: str) -> str:
        """Return the heading of the cell `name`, or else that name."""
        return next((column.heading for column in self.columns if column.name == name), name)

    def diagnose_cell(self, cell: CheckedCell) -> Diagnosis:
        """Return the code and the explanation of a wrong value. They must not reveal `cell.expected`."""
        message = Message(
            "`{name}` = {value} does not follow from the question and your earlier values.",
            name=self.get_heading(cell.name),
            value=format_cell(cell.written),
        )
        return "wrong-cell", message

    def is_guessable(self, cell: CheckedCell) -> bool:
        """Return True if `cell.expected` needs no calculation, such as a class or an unchanged value."""
        return cell.name in self.exact_names

    def is_finished(self, row_count: int, last_row: Values) -> bool:
        """Return True if the table ends after `row_count` rows."""
        return row_count >= len(self.labels)

    def describe_stop(self) -> str:
        """Return the sentence that says where a table with `start` ends."""
        return Message("The number of rows must be {count:,}.", count=len(self.labels))

    def get_label(self, index: int) -> Any:
        """Return the label of row `index`."""
        return self.labels[index % len(self.labels)]

    def accepts(self, name: str, written: Any, exact: Any) -> bool:
        """Return True if `written` is right for the value `exact` of the cell `name`."""
        return bool(written == exact) if name in self.exact_names else self.tolerance.accepts(written, exact)

    def compute_row(self, index: int, previous: Values) -> Values:
        """Return all cells of row `index`."""
        row: dict[str, Any] = {}
        for name in self.cell_names:
            row[name] = self.compute_cell(index, name, row, previous)
        return row

    def show_value(self, name: str, exact: Any) -> Any:
        """Return `exact` as a solution shows it in the cell `name`."""
        return exact if name in self.exact_names else self.tolerance.round_value(exact)

    def iter_rows(self) -> Iterator[Values]:
        """Yield the true rows."""
        row_count, row = 0, self.start
        while not self.is_finished(row_count, row):
            row = self.compute_row(row_count, row)
            row_count += 1
            yield row

    @cached_property
    def reference(self) -> Sequence[Values]:
        """The true rows."""
        return list(self.iter_rows())

    @cached_property
    def shape(self) -> Table:
        """The shape of the answer's field `table`."""
        return Table(
            self.label_column,
            *self.columns,
            caption_labels=CAPTION_LABELS if self.start else (),
            initial_labels=INITIAL_LABELS if self.start else (),
        )

    def solve(self) -> Rows:
        """Return the true table, rounded."""
        return [
            [
                self.get_label(index),
                *(self.show_value(column.name, row[column.name]) for column in self.columns),
            ]
            for index, row in enumerate(self.reference)
        ]

    def build_grid(self) -> Grid:
        """Return the true table for a worked solution."""
        return build_solution_grid([column.heading for column in self.shape.columns], self.solve())


def build_solution_grid(headings: Sequence[str], rows: Rows, row_count: int = 0) -> Grid:
    """Return a grid of the first `rows`. Pass `row_count` if they are not all rows of the solution."""
    cells = [list(map(format_cell, row)) for row in rows[:MAX_GRID_ROWS]]
    row_count = row_count or len(rows)
    if len(cells) == row_count:
        return Grid(headings, cells)
    caption = Message("The first {shown} of {total:,} rows.", shown=len(cells), total=row_count)
    return Grid(headings, cells, caption=caption)
