"""Farkas's alternative, by a revised simplex method with integer pivoting.

Either some x has a·x ≥ b for all rows (a, b), or some y ≥ 0 has Σ y·a = 0 and Σ y·b > 0. The method searches
for y, so its basis has one entry for each unknown, whatever the number of rows. If there is no y, the dual
prices are the x with the smallest maximum norm.
"""

from collections.abc import Sequence
from operator import mul

from grader.api import Budget


def solve_farkas_alternative(rows: Sequence[Sequence[int]], budget: Budget) -> list[int] | dict[int, int]:
    """Return a positive multiple of x as a list, or of y by row index. A row is (*a, b), with b 0 or 1.

    The support of y is minimal: its rows have no linear dependence other than y.

    >>> solve_farkas_alternative([(1, 0, 1), (-1, 1, 0)], Budget(1000, "A search"))
    [1, 1]
    >>> solve_farkas_alternative([(1, 1), (5, 0), (-2, 0)], Budget(1000, "A search"))
    {0: 2, 2: 1}
    """
    size = len(rows[0])
    # The inverse of the basis times `determinant`. Its last column is the current y.
    inverse = [[int(i == j) for j in range(size)] for i in range(size)]
    determinant = 1
    # None is an artificial column, ± a unit vector, with the cost 1. Each of `rows` has the cost 0.
    basis: list[int | None] = [None] * size
    while True:
        artificial_rows = [row for row, index in zip(inverse, basis, strict=True) if index is None]
        prices = [sum(column) for column in zip(*artificial_rows, strict=True)]
        if not prices or not prices[-1]:
            y = {index: row[-1] for index, row in zip(basis, inverse, strict=True) if index is not None}
            return {index: value for index, value in sorted(y.items()) if value}
        word_count = 1 + max(determinant, *map(abs, prices)).bit_length() // 256
        budget.spend((len(rows) + 4 * size) * (size + 4) * word_count**2)
        entering, column = _choose_entering_column(rows, prices, determinant)
        if not column:
            return [-price for price in prices[:-1]]
        direction = [sum(map(mul, row, column, strict=True)) for row in inverse]
        leaving = _choose_leaving_row(inverse, direction)
        pivot, pivot_row = direction[leaving], inverse[leaving]
        inverse = [
            row
            if row is pivot_row
            else [(pivot * a - factor * b) // determinant for a, b in zip(row, pivot_row, strict=True)]
            for row, factor in zip(inverse, direction, strict=True)
        ]
        determinant, basis[leaving] = pivot, entering


def _choose_entering_column(
    rows: Sequence[Sequence[int]], prices: list[int], determinant: int
) -> tuple[int | None, Sequence[int]]:
    """Return the index and the column that lower the cost fastest. The column is empty at the optimum."""
    largest = max(range(len(prices)), key=lambda j: abs(prices[j]))
    if abs(prices[largest]) > determinant:
        sign = 1 if prices[largest] > 0 else -1
        return None, [sign if j == largest else 0 for j in range(len(prices))]
    gains = [sum(map(mul, prices, row, strict=True)) for row in rows]
    best = gains.index(max(gains))
    return best, rows[best] if gains[best] > 0 else ()


def _choose_leaving_row(inverse: list[list[int]], direction: list[int]) -> int:
    """Apply the lexicographic ratio test, which prevents cycling on these highly degenerate problems."""
    best, *candidates = (i for i, entry in enumerate(direction) if entry > 0)
    for i in candidates:
        for entry, best_entry in zip(reversed(inverse[i]), reversed(inverse[best]), strict=True):
            if difference := entry * direction[best] - best_entry * direction[i]:
                best = i if difference < 0 else best
                break
    return best
