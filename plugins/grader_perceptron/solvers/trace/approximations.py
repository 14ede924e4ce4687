"""Compares a written number with an exact one. Both are multiplied by `scale`, as in `learning`."""

from collections.abc import Sequence
from fractions import Fraction
from math import trunc
from operator import mul

from grader.toolkit.algebra.rounding import (
    MIN_DECIMAL_PLACES,
    count_decimal_places,
    is_accepted_for,
    is_rounded_from,
)
from grader.toolkit.linear.rational import Rational
from grader_perceptron.solvers.trace.learning import Weights
from grader_perceptron.solvers.trace.problem import TraceProblem

_MAX_ROUNDING_ERROR = Fraction(1, 10)
_USUAL_DECIMAL_PLACES = (2, 3, 4)


def is_accepted(problem: TraceProblem, written: Rational, exact: Rational, scale: int = 1) -> bool:
    """Return True if `written` is exact, within the sheet's tolerance, or a permitted rounding."""
    if written == exact or (problem.tolerance and abs(Fraction(written - exact, scale)) <= problem.tolerance):
        return True
    if exact.denominator == 1 and exact % scale == 0:
        return False
    return is_accepted_for(Fraction(written, scale), Fraction(exact, scale))


def is_rounding_error(problem: TraceProblem, written: Rational, exact: Rational, scale: int) -> bool:
    """Return True for a decimal near to `exact` that exact arithmetic on the problem's data cannot give."""
    if problem.rule.is_linear:
        # Under this rule any decimal can occur, so being near to `exact` shows nothing.
        return is_rounded_from(Fraction(written, scale), Fraction(exact, scale), MIN_DECIMAL_PLACES)
    if written.denominator == 1:
        return False
    value, exact_value = Fraction(written, scale), Fraction(exact, scale)
    if count_decimal_places(value) is None:
        return False
    return abs(value - exact_value) <= _MAX_ROUNDING_ERROR or is_rounded_from(value, exact_value)


def is_sum_of_rounded_weights(
    problem: TraceProblem, total: Rational, weights: Weights, written_weights: Weights, point: Sequence[int]
) -> bool:
    """Return True if `total` is w·x for the student's rounding of `weights`, shown in the table or not."""
    scale = problem.rule.weight_scale
    if scale == 1 or problem.rule.is_linear:
        return False
    candidates = [
        [_round_weight(weight, scale, decimal_places, is_truncated=is_truncated) for weight in weights]
        for decimal_places in _USUAL_DECIMAL_PLACES
        for is_truncated in (False, True)
        if any(count_decimal_places(Fraction(weight, scale)) is None for weight in weights)
    ]
    if written_weights != weights and all(
        is_accepted(problem, written, exact, scale) or is_rounding_error(problem, written, exact, scale)
        for written, exact in zip(written_weights, weights, strict=True)
    ):
        candidates.append(list(written_weights))
    totals = (sum(map(mul, candidate, point, strict=True)) for candidate in candidates)
    return any(
        is_rounded_from(problem.unscale_sum(total), problem.unscale_sum(candidate_total), 2)
        or total == candidate_total
        for candidate_total in totals
    )


def _round_weight(weight: Rational, scale: int, decimal_places: int, *, is_truncated: bool) -> Rational:
    value = Fraction(weight, scale)
    if count_decimal_places(value) is not None:
        return weight
    shifted = value * 10**decimal_places
    return Fraction(trunc(shifted) if is_truncated else round(shifted), 10**decimal_places) * scale
