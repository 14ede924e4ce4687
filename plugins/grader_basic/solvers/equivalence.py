"""Compares a term with a target function: exactly if both are rational functions, and else at points."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice

from msgspec import Struct

from grader.api import Budget, Unreadable
from grader.toolkit.algebra.evaluation import OutOfRangeError, Real, UndefinedError, evaluate_term
from grader.toolkit.algebra.polynomial import make_monomial
from grader.toolkit.algebra.rational_functions import (
    ONE,
    RationalFunction,
    RationalFunctionArithmetic,
    make_constant,
    to_number,
)
from grader.toolkit.algebra.terms import Term, fold_term, list_subterms
from grader_basic.solvers.sampling import (
    Domain,
    PieceSearch,
    Point,
    find_switches,
    generate_points,
    try_evaluate,
)

MIN_POINT_COUNT = 20
_POINT_COUNT = 50
_MAX_CANDIDATE_COUNT = 2000
_TOLERANCE = Fraction(1, 10**30)
_RATIONAL_OPERATORS = frozenset(["number", "variable", "neg", "+", "-", "*", "/", "^"])


class Difference(Struct, frozen=True):
    """The two values at `point`. `actual` is None if the answer is undefined there."""

    point: Point
    expected: Real
    actual: Real | None


class Comparison(Struct, frozen=True):
    """The number of points at which the functions agreed, and a difference if one was found."""

    agreeing_count: int
    difference: Difference | None


class Target(Struct, frozen=True, dict=True):
    """The function `term` at the points of `domain` where it and `guard` are defined."""

    term: Term
    guard: Term
    domain: Domain

    def evaluate_at(self, point: Point, budget: Budget | None) -> Real | None:
        """Return the value, or None if `point` is not compared."""
        if self.guard is not self.term and not try_evaluate(self.guard, point, budget):
            return None
        return try_evaluate(self.term, point, budget)

    @cached_property
    def samples(self) -> Sequence[tuple[Point, Real]]:
        points = islice(generate_points(self.domain), _MAX_CANDIDATE_COUNT)
        return list(
            islice(
                ((point, real) for point in points if (real := self.evaluate_at(point, None))), _POINT_COUNT
            )
        )

    def decide_exactly(self, answer: Term) -> bool | None:
        """Return whether `answer` is the same rational function, or None unless both expand to one."""
        difference = Term("-", (self.term, answer))
        if all(term.operator in _RATIONAL_OPERATORS for term in list_subterms(difference)):
            with suppress(Unreadable, ArithmeticError):
                return not _expand_term(difference, list(self.domain))[0]
        return None

    def find_exact_difference(self, answer: Term, budget: Budget) -> Difference | None:
        """Return a sample at which the values differ, even if only beyond their 30th digit."""
        for point, expected in self.samples:
            gap = try_evaluate(Term("-", (self.term, answer)), point, budget)
            if gap and gap.value:
                return Difference(point, expected, try_evaluate(answer, point, budget))
        return None

    def compare_at_points(self, answer: Term, budget: Budget) -> Comparison:
        """Compare at the samples, then on each piece of a piecewise function."""
        search = PieceSearch(find_switches(self.term, answer), self.domain, budget)
        points = search.generate_points([point for point, _ in self.samples])
        piece_samples = ((point, real) for point in points if (real := self.evaluate_at(point, budget)))
        return compare_values(answer, chain(self.samples, piece_samples), budget)

    def simplify_difference(self, answer: Term, difference: Difference, budget: Budget) -> Difference:
        """Return the same difference at a point with shorter coordinates, if there is one off the kinks."""
        switches = find_switches(self.term, answer)
        for denominator in (1, 2, 4, *(10**exponent for exponent in range(1, 9))):
            point = {
                name: Fraction(round(x * denominator), denominator) for name, x in difference.point.items()
            }
            is_inside = all(
                bounds[0] <= point[name] <= bounds[1] for name, bounds in self.domain.items() if bounds
            )
            is_on_kink = any(
                (real := try_evaluate(switch, point, budget)) and not real.value for switch in switches
            )
            if is_inside and not is_on_kink and (expected := self.evaluate_at(point, budget)):
                simpler = compare_values(answer, [(point, expected)], budget).difference
                if simpler and (simpler.actual is None) == (difference.actual is None):
                    return simpler
        return difference


def compare_values(answer: Term, samples: Iterable[tuple[Point, Real]], budget: Budget) -> Comparison:
    """Stop at the first different value. A point where `answer` is undefined counts only if there is none."""
    agreeing_count, undefined = 0, None
    for point, expected in samples:
        try:
            actual = evaluate_term(answer, point, budget)
        except UndefinedError:
            undefined = undefined or Difference(point, expected, None)
        except OutOfRangeError:
            continue
        else:
            tolerance = 0 if expected.is_exact and actual.is_exact else _TOLERANCE * abs(expected.value)
            if abs(actual.value - expected.value) > tolerance:
                return Comparison(agreeing_count, Difference(point, expected, actual))
            agreeing_count += 1
    return Comparison(agreeing_count, undefined)


def _expand_term(root: Term, names: Sequence[str]) -> RationalFunction:
    """Raise `ArithmeticError` if `root` is no rational function, and `Unreadable` if it is too large."""
    arithmetic = RationalFunctionArithmetic(0, is_linear=False)

    def invert_function(function: RationalFunction) -> RationalFunction:
        if not function[0]:
            raise ZeroDivisionError
        return arithmetic.multiply_functions(make_constant(1), function[::-1])

    def expand_node(term: Term, operands: list[RationalFunction]) -> RationalFunction:
        if term.value is not None:
            return (
                ({make_monomial(names.index(term.value)): 1}, ONE)
                if isinstance(term.value, str)
                else make_constant(term.value)
            )
        left, right = operands if len(operands) == 2 else (make_constant(0), *operands)
        if term.operator in ("*", "/"):
            return arithmetic.multiply_functions(
                left, right if term.operator == "*" else invert_function(right)
            )
        if term.operator != "^":
            return arithmetic.add_functions(left, right, 1 if term.operator == "+" else -1)
        if (exponent := to_number(right)) is None or not exponent.is_integer():
            raise ArithmeticError
        return arithmetic.raise_to_power(
            left if exponent >= 0 else invert_function(left), abs(exponent.numerator)
        )

    return fold_term(root, expand_node)
