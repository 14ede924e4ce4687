"""Writes a function as a polynomial in others, such as the derivative of 1/(1 + e^−x) as s − s²."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import prod

from grader.toolkit.algebra.terms import Term, make_number, make_variable
from grader_basic.solvers.equivalence import Target
from grader_basic.solvers.sampling import try_evaluate

_MAX_DEGREE = 4
_MIN_SURPLUS_ROW_COUNT = 10
_SCALE = 2**256
_NEGLIGIBLE = Fraction(1, 10**25)


def fit_polynomial(target: Target, functions: Mapping[str, Term]) -> Term | None:
    """Return a polynomial in the names of `functions` that has the target's values at its samples."""
    observations = []
    for point, real in target.samples:
        reals = {name: try_evaluate(term, point, None) for name, term in functions.items()}
        if all(reals.values()):
            observations.append(({name: x.value for name, x in reals.items() if x}, real.value))
    monomials: list[tuple[str, ...]] = []
    for degree in range(_MAX_DEGREE + 1):
        monomials += combinations_with_replacement(functions, degree)
        if len(monomials) + _MIN_SURPLUS_ROW_COUNT > len(observations):
            break
        rows = [
            [*(prod((values[name] for name in monomial), start=Fraction(1)) for monomial in monomials), value]
            for values, value in observations
        ]
        if (coefficients := _solve_linear_system(rows)) is not None:
            terms = (_make_summand(value, monomials[column]) for column, value in coefficients.items())
            return sum(terms, make_number(0))
    return None


def _make_summand(coefficient: Fraction, monomial: Sequence[str]) -> Term:
    summand = make_number(coefficient.limit_denominator(10**6))
    for name, exponent in Counter(monomial).items():
        summand *= make_variable(name) ** make_number(exponent)
    return summand


def _solve_linear_system(rows: list[list[Fraction]]) -> dict[int, Fraction] | None:
    """Gauss-Jordan elimination with rounding. Return the value for each pivot column, or None."""
    pivot_rows: dict[int, list[Fraction]] = {}
    for column in range(len(rows[0]) - 1):
        pivot_row = max(rows, key=lambda row: abs(row[column]))
        if abs(pivot_row[column]) < _NEGLIGIBLE:
            continue
        rows.remove(pivot_row)
        pivot_row = [x / pivot_row[column] for x in pivot_row]
        for row in (*rows, *pivot_rows.values()):
            factor = row[column]
            row[:] = [
                Fraction(round((x - factor * y) * _SCALE), _SCALE)
                for x, y in zip(row, pivot_row, strict=True)
            ]
        pivot_rows[column] = pivot_row
    if any(abs(row[-1]) > _NEGLIGIBLE for row in rows):
        return None
    return {column: row[-1] for column, row in pivot_rows.items()}
