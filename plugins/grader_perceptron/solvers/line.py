"""The half-space in which a unit fires."""

from copy import replace
from fractions import Fraction

from msgspec import Struct

from grader.toolkit.algebra.expression import Comparison
from grader.toolkit.algebra.polynomial import make_monomial
from grader.toolkit.linear.inequalities import Inequality, find_counterexample
from grader.toolkit.threshold.unit import ThresholdUnit


class LineProblem(Struct, frozen=True):
    """A unit, which fires where `firing` holds. `solved_index` selects the input to solve for, if any."""

    unit: ThresholdUnit
    at_zero: str
    solved_index: int | None
    firing: Inequality


def have_equal_terms(first: Inequality, second: Inequality) -> bool:
    """Return True if two normalized inequalities differ at most in their strictness."""
    return first.coefficients == second.coefficients and first.constant == second.constant


def is_solved_for(comparison: Comparison, index: int) -> bool:
    """Return True if the variable `index` is alone on the left and absent on the right."""
    left, monomial = comparison.left, make_monomial(index)
    return left.numerator == {monomial: left.denominator[0]} and monomial not in comparison.right.numerator


def find_distinguishing_point(first: Inequality, second: Inequality) -> tuple[Fraction, ...]:
    """Return a point where exactly one of two different inequalities holds, if possible on neither line."""
    pairs = [(first, second), (second, first)]
    interior_pairs = [(replace(a, strict=True), replace(b, strict=False)) for a, b in pairs]
    points = (find_counterexample([premise], claim) for premise, claim in [*interior_pairs, *pairs])
    return next(point for point in points if point is not None)
