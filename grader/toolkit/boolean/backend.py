"""Boolean functions as integers, and the gates that combine them.

Formulas and nets have one evaluator each, written against `BooleanBackend`. The backend determines whether
the result is one row, a truth table, a BDD or a circuit for the SAT solver.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from operator import and_, or_
from typing import override

from grader.api import Budget, Message, Undecided

_MAX_SUM_BITS = 10_000

type WeightedTerms = Sequence[tuple[int, int]]
"""Pairs of an integer weight and a function."""

type BooleanFunction = Callable[[BooleanBackend, Mapping[str, int]], int]
"""Builds a function in a backend, from the function of each input."""


class BooleanBackend(ABC):
    """A representation of Boolean functions in which 0 is false and `f ^ true` is the negation of f."""

    true: int

    @abstractmethod
    def build_and(self, functions: Iterable[int]) -> int:
        """Return the conjunction of `functions`."""

    def build_or(self, functions: Iterable[int]) -> int:
        """Return the disjunction of `functions`."""
        return self.build_and([function ^ self.true for function in functions]) ^ self.true

    def build_xor(self, first: int, second: int) -> int:
        """Return the exclusive or of two functions."""
        return self.build_ite(max(first, second), min(first, second) ^ self.true, min(first, second))

    def build_ite(self, condition: int, then: int, otherwise: int) -> int:
        """Return the function "if `condition` then `then` else `otherwise`"."""
        return self.build_or(
            (self.build_and((condition, then)), self.build_and((condition ^ self.true, otherwise)))
        )

    def build_threshold(self, terms: Iterable[tuple[int, int]], threshold: int) -> int:
        """Return the function "the weights of the true `terms` total at least `threshold`"."""
        true, positive_terms, total = self.true, [], 0
        for weight, function in terms:
            if weight < 0:  # w·f = w + |w|·(not f)
                weight, function, threshold = -weight, function ^ true, threshold - weight
            if function == true:
                threshold -= weight
            elif weight and function:
                positive_terms.append((weight, function))
                total += weight
        if threshold <= 0 or threshold > total:
            return true if threshold <= 0 else 0
        min_weight = min(positive_terms)[0]
        if min_weight >= threshold:
            return self.build_or([function for _, function in positive_terms])
        if total - min_weight < threshold:
            return self.build_and([function for _, function in positive_terms])
        return self.build_positive_threshold(positive_terms, threshold)

    def build_positive_threshold(self, terms: WeightedTerms, threshold: int) -> int:
        """Do `build_threshold` for positive weights that make neither an AND nor an OR, with adders."""
        width = sum(weight for weight, _ in terms).bit_length()
        if width > _MAX_SUM_BITS:
            raise Undecided(
                Message(
                    "A unit's sum, scaled to integers, exceeded its limit of {bits:,} bits",
                    bits=_MAX_SUM_BITS,
                )
            )
        sum_bits = [0] * width
        for weight, function in terms:
            carry = 0
            for index in range(width):
                if not (carry or weight >> index):
                    break
                bit, addend = sum_bits[index], function if weight >> index & 1 else 0
                half_sum = self.build_xor(bit, addend)
                sum_bits[index], carry = self.build_xor(half_sum, carry), self.build_ite(half_sum, carry, bit)
        is_at_least = self.true
        for index, bit in enumerate(sum_bits):
            build_gate = self.build_and if threshold >> index & 1 else self.build_or
            is_at_least = build_gate((bit, is_at_least))
        return is_at_least


class TruthTables(BooleanBackend):
    """Functions as bit vectors: bit r of a function is its value in row r."""

    def __init__(self, row_count: int, budget: Budget | None = None) -> None:
        self.true, self.budget = (1 << row_count) - 1, budget

    @override
    def build_and(self, functions: Iterable[int]) -> int:
        return reduce(and_, functions, self.true)

    @override
    def build_or(self, functions: Iterable[int]) -> int:
        return reduce(or_, functions, 0)

    @override
    def build_xor(self, first: int, second: int) -> int:
        return first ^ second

    @override
    def build_ite(self, condition: int, then: int, otherwise: int) -> int:
        return otherwise ^ (condition & (then ^ otherwise))

    @override
    def build_positive_threshold(self, terms: WeightedTerms, threshold: int) -> int:
        if self.budget:
            adder_count = sum(weight.bit_length() + 2 for weight, _ in terms)
            self.budget.spend(adder_count * (1 + self.true.bit_length() // 16384))
        return super().build_positive_threshold(terms, threshold)


ONE_ROW = TruthTables(1)


@lru_cache(maxsize=32)
def build_input_columns(input_count: int) -> tuple[int, ...]:
    """Return the truth table of each input, in binary counting order with the first input most significant.

    >>> [format(column, "04b")[::-1] for column in build_input_columns(2)]
    ['0011', '0101']
    """
    columns: list[int] = []
    for column_count in range(input_count):
        row_count = 1 << column_count
        columns = [((1 << row_count) - 1) << row_count, *(column | column << row_count for column in columns)]
    return tuple(columns)


def build_truth_tables(inputs: Sequence[str]) -> tuple[TruthTables, dict[str, int]]:
    """Return the backend for all rows of `inputs`, and the column of each input."""
    return TruthTables(1 << len(inputs)), dict(zip(inputs, build_input_columns(len(inputs)), strict=True))


def get_row_bits(row_index: int, input_count: int) -> tuple[int, ...]:
    """Return the values of the inputs in the row `row_index`.

    >>> get_row_bits(6, 4)
    (0, 1, 1, 0)
    """
    return tuple([row_index >> shift & 1 for shift in range(input_count - 1, -1, -1)])
