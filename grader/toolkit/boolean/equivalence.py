"""Decides whether an answer computes a formula or a table, and finds a counterexample if it does not."""

from collections.abc import Callable, Mapping
from functools import lru_cache
lazy from hashlib import sha256

from grader.api import Budget, Message
from grader.toolkit.boolean.backend import (
    ONE_ROW,
    BooleanBackend,
    BooleanFunction,
    TruthTables,
    build_input_columns,
    get_row_bits,
)
from grader.toolkit.boolean.formula import FALSE
from grader.toolkit.boolean.target import Example, TargetFunction
lazy from grader.toolkit.boolean.circuit import Circuit

type Implementation = Callable[[BooleanBackend, Mapping[str, int]], tuple[int, int]]
"""Builds two functions of the inputs: the output, and where the answer is invalid whatever its output."""

MAX_TABLE_INPUTS = 20
MAX_TABLE_STEPS = 6_000_000
_QUICK_LIMIT_DIVISOR = 40
_SAMPLE_ROWS = 256


def find_wrong_row(
    target: TargetFunction, implementation: Implementation, wire_count: int, *, is_quick: bool = False
) -> Example | None:
    """Return a row on which `implementation`, of about `wire_count` wires, is wrong, or None.

    With `is_quick` the step limits are much lower. It is for checks that no mark depends on.
    """
    formula, inputs = target.formula, target.inputs
    limit_divisor = _QUICK_LIMIT_DIVISOR if is_quick else 1
    budget = Budget(MAX_TABLE_STEPS // limit_divisor, Message("Computing the truth table"))
    if not formula or len(inputs) <= MAX_TABLE_INPUTS:
        return _search_truth_table(target, implementation, wire_count, budget)

    def build_miter(backend: BooleanBackend, values: Mapping[str, int]) -> int:
        expected = formula.build_function(backend, values)
        output, invalid = implementation(backend, values)
        return backend.build_or((backend.build_xor(output, expected), invalid))

    # Most wrong answers fail on a sample of rows, which is faster than building the circuit.
    columns, sample = _build_sample_columns(len(inputs)), TruthTables(2 + 3 * _SAMPLE_ROWS, budget)
    bits: tuple[int, ...] | None
    if wrong_rows := build_miter(sample, dict(zip(inputs, columns, strict=True))):
        bits = tuple([column >> _find_lowest_bit(wrong_rows) & 1 for column in columns])
    else:
        circuit = Circuit(len(inputs), limit_divisor)
        bits = circuit.find_model(build_miter(circuit, dict(zip(inputs, circuit.inputs, strict=True))))
    if bits is None:
        return None
    return target.make_row(bits, formula.build_function(ONE_ROW, dict(zip(inputs, bits, strict=True))))


def find_differing_row(
    inputs: tuple[str, ...], first: BooleanFunction, second: BooleanFunction, wire_count: int
) -> Example | None:
    """Return a row on which two functions differ, or None. The row's `is_positive` has no meaning."""

    def build_miter(backend: BooleanBackend, values: Mapping[str, int]) -> tuple[int, int]:
        return backend.build_xor(first(backend, values), second(backend, values)), 0

    return find_wrong_row(TargetFunction(inputs, formula=FALSE), build_miter, wire_count)


def _search_truth_table(
    target: TargetFunction, implementation: Implementation, wire_count: int, budget: Budget
) -> Example | None:
    """Return the first wrong row. Rows are evaluated in blocks, to limit the memory of a large answer."""
    input_count = len(target.inputs)
    free_count = min(input_count, 16, max(6, 28 - wire_count.bit_length()))
    fixed_count = input_count - free_count
    backend = TruthTables(1 << free_count, budget)
    on, off = target.row_masks
    for block in range(1 << fixed_count):
        budget.spend(wire_count * (1 + (1 << free_count) // 16384))
        columns = [backend.true * bit for bit in get_row_bits(block, fixed_count)]
        columns += build_input_columns(free_count)
        output, invalid = implementation(backend, dict(zip(target.inputs, columns, strict=True)))
        start = block << free_count
        wrong_rows = (on >> start & ((output ^ backend.true) | invalid)) | (off >> start & (output | invalid))
        if wrong_rows:
            row_index = start + _find_lowest_bit(wrong_rows)
            return target.make_row(get_row_bits(row_index, input_count), on >> row_index & 1)
    return None


def _find_lowest_bit(mask: int) -> int:
    return (mask & -mask).bit_length() - 1


@lru_cache(maxsize=8)
def _build_sample_columns(input_count: int) -> list[int]:
    """Return fixed rows as columns: all 0, all 1, then pseudorandom rows of density 1/8, 7/8 and 1/2."""
    columns = []
    for index in range(input_count):
        a, b, c = (int(sha256(f"{index} {draw}".encode()).hexdigest(), 16) for draw in range(3))
        columns.append(((a << _SAMPLE_ROWS | a | b | c) << _SAMPLE_ROWS | a & b & c) << 2 | 0b10)
    return columns
