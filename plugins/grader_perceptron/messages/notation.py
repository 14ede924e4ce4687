"""Formats points, weights and the inequalities of a unit, for use as message parameters."""

from collections.abc import Iterable, Sequence

from grader.api import NumericText, listing, show_number, typeset
from grader.toolkit.algebra.formatting import format_terms
from grader.toolkit.boolean.target import Example
from grader.toolkit.linear.rational import Rational
from grader_perceptron.solvers.separation import build_constraint


def format_vector(values: Iterable[Rational]) -> str:
    """Format `values` as `(1, 2)`."""
    return NumericText(f"({', '.join(map(show_number, values))})")


def list_weight_names(count: int) -> list[str]:
    """Return `w1`, `w2` and so on."""
    return [f"w{number}" for number in range(1, count + 1)]


def format_assignments(names: Iterable[str], values: Iterable[Rational], max_count: int = 12) -> str:
    """Format a listing such as `w1 = 2 and w2 = 3`."""
    equations = (typeset(f"{name} = {show_number(value)}") for name, value in zip(names, values, strict=True))
    return listing(equations, max_count=max_count)


def format_weighted_sum(x: Sequence[Rational]) -> str:
    """Format w·`x` with the weights as unknowns."""
    return format_terms(zip(x, list_weight_names(len(x)), strict=True))


def format_relation(row: Example, at_zero: str) -> str:
    """Return the relation that must hold between the weighted sum of `row` and the threshold."""
    non_strict, strict = "≥>" if row.is_positive else "≤<"
    return strict if build_constraint(row, at_zero).strict else non_strict


def format_constraint(row: Example, at_zero: str) -> str:
    """Format the inequality that `row` imposes on the weights and the threshold.

    >>> format_constraint(Example("b", (2, -1), False), "positive")
    '2 w1 − w2 < θ'
    """
    return f"{format_weighted_sum(row.x)} {format_relation(row, at_zero)} θ"
