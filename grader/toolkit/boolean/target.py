"""The function that an answer must compute: a formula, a truth table or a list of examples."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Literal

from msgspec import Struct

from grader.api import FieldPath, Unreadable
from grader.toolkit.boolean.backend import BooleanFunction, build_truth_tables
from grader.toolkit.boolean.formula import Formula
from grader.toolkit.boolean.truth_table_text import format_outputs, select_rows
from grader.toolkit.linear.rational import Rational

type TargetSource = Literal["formula", "table", "examples"]

MAX_ENUMERATED_INPUTS = 16


class Example(Struct, frozen=True):
    """An example, or a row of a truth table. A row's `name` is its bits, and its `x` uses the `values`."""

    name: str
    x: tuple[Rational, ...]
    is_positive: bool


class TargetFunction:
    """Has one of `formula`, `table` and `examples`, as `source` says. `values` encode false and true."""

    def __init__(
        self,
        inputs: tuple[str, ...],
        values: tuple[int, int] = (0, 1),
        formula: Formula | None = None,
        table: str = "",
        examples: tuple[Example, ...] = (),
    ) -> None:
        self.inputs, self.values = inputs, values
        self.formula, self.table, self.examples = formula, table, examples
        self.source: TargetSource = "formula" if formula else "table" if table else "examples"
        self.path: FieldPath = (self.source,)

    @cached_property
    def row_masks(self) -> tuple[int, int]:
        """The rows in which a formula or a table is true, and those in which it is false, as bit masks."""
        if not self.formula:
            return select_rows("1", self.table), select_rows("0", self.table)
        backend, columns = build_truth_tables(self.inputs)
        on = self.formula.build_function(backend, columns)
        return on, on ^ backend.true

    @property
    def is_enumerable(self) -> bool:
        """False for a formula with too many inputs for `rows` and `outputs`."""
        return not self.formula or len(self.inputs) <= MAX_ENUMERATED_INPUTS

    @cached_property
    def outputs(self) -> str:
        """The truth table of a formula or a table, as text."""
        if not self.is_enumerable:
            message = f"This kind lists every row, so its limit is {MAX_ENUMERATED_INPUTS} inputs."
            raise Unreadable(message, code="limit", path=self.path)
        return self.table or format_outputs(self.row_masks[0], len(self.inputs))

    @cached_property
    def rows(self) -> tuple[Example, ...]:
        """The examples, or the rows of the truth table without the don't-care rows."""
        return self.examples or tuple(
            self.make_row(bits, int(output))
            for output, bits in zip(self.outputs, product((0, 1), repeat=len(self.inputs)), strict=True)
            if output != "-"
        )

    def make_row(self, bits: Sequence[int], output: int) -> Example:
        """Return the row with the inputs `bits` and the expected `output`, each 0 or 1."""
        name = "".join(["01"[bit] for bit in bits])
        return Example(name, tuple([self.values[bit] for bit in bits]), bool(output))

    def make_witness(self, row: Example) -> dict[str, object]:
        """Return the witness of a finding about `row`."""
        return {"example": row.name} if self.examples else {"inputs": self.get_bits(row)}

    def get_bits(self, row: Example) -> dict[str, int]:
        """Return the inputs of a truth table's `row` as 0 and 1, whatever the `values`."""
        return dict(zip(self.inputs, map(int, row.name), strict=True))


def tabulate_function(inputs: Sequence[str], function: BooleanFunction) -> TargetFunction:
    """Return the truth table of `function`, which must have few `inputs`."""
    on = function(*build_truth_tables(inputs))
    return TargetFunction(tuple(inputs), table=format_outputs(on, len(inputs)))


def is_trivial_function(inputs: Sequence[str], function: BooleanFunction) -> bool:
    """Return True if `function` is constant or one literal, unless there are too many `inputs` to tell."""
    if len(inputs) > MAX_ENUMERATED_INPUTS:
        return False
    backend, columns = build_truth_tables(inputs)
    lone_inputs = columns.values() if len(inputs) > 1 else ()
    on = function(backend, columns)
    return any(table in (on, on ^ backend.true) for table in (0, *lone_inputs))


def make_input_names(count: int) -> tuple[str, ...]:
    """Return the default names x1, x2, …"""
    return tuple(f"x{number}" for number in range(1, count + 1))
