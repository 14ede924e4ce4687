"""Evaluates terms: exactly if the value is rational, and otherwise to 50 significant digits."""

import operator
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial

from msgspec import Struct

from grader.api import MAX_DIGITS, Budget
from grader.toolkit.algebra.intervals import (
    Interval,
    OutOfRangeError,
    PrecisionError,
    UndefinedError,
    apply_operator,
    enclose_number,
    raise_to_integer,
    to_fractions,
)
from grader.toolkit.algebra.terms import Term, fold_subterms, list_subterms
from grader.toolkit.linear.rational import Rational

__all__ = ["OutOfRangeError", "Real", "UndefinedError", "evaluate_term", "evaluate_terms"]

SIGNIFICANT_DIGITS = 50
# Each precision, in bits, with the steps that one operation costs.
_STEPS_BY_PRECISION = {256: 1, 1024: 4, 4096: 40}
_MAX_EXACT_BITS = int(10**MAX_DIGITS).bit_length()
_MAX_RECOGNIZED_DENOMINATOR = 10**20

_EXACT_OPERATIONS: dict[str, Callable[..., Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "relu": lambda x: max(x, Fraction(0)),
    "sign": lambda x: Fraction((x > 0) - (x < 0)),
}


class Real(Struct, frozen=True):
    """A real number. Unless it `is_exact`, `value` is correct to at least 50 significant digits."""

    value: Fraction
    is_exact: bool


def evaluate_term(root: Term, point: Mapping[str, Rational], budget: Budget | None = None) -> Real:
    """Return the value of `root` at `point`, or raise `UndefinedError` or `OutOfRangeError`.

    A value such as ln(8)/ln(2) counts as exact if it equals a short fraction to 1,000 digits.
    A fraction of more than 1,000 digits is approximated.
    """
    return evaluate_terms([root], point, budget)[0]


def evaluate_terms(
    roots: Sequence[Term], point: Mapping[str, Rational], budget: Budget | None = None
) -> list[Real]:
    """Like `evaluate_term`, but a subterm that several `roots` share is computed once."""
    subterms = _list_subterms(*roots)
    for precision, step_count in _STEPS_BY_PRECISION.items():
        if budget:
            budget.spend(step_count * len(subterms))
        with suppress(PrecisionError):
            values = fold_subterms(subterms, partial(_evaluate_node, point, precision))
            return [_to_real(values[root], precision) for root in roots]
    raise OutOfRangeError


_list_subterms = lru_cache(maxsize=64)(list_subterms)


def _evaluate_node(
    point: Mapping[str, Rational], precision: int, term: Term, operands: list[Fraction | Interval]
) -> Fraction | Interval:
    if term.value is not None:
        return Fraction(point[term.value]) if isinstance(term.value, str) else term.value
    numbers = [operand for operand in operands if isinstance(operand, Fraction)]
    if len(numbers) == len(operands) and (value := _compute_exactly(term.operator, numbers)) is not None:
        return value if _count_bits(value) <= _MAX_EXACT_BITS else enclose_number(value, precision)
    intervals = [enclose_number(x, precision) if isinstance(x, Fraction) else x for x in operands]
    if term.operator == "^" and isinstance(operands[1], Fraction) and operands[1].is_integer():
        return raise_to_integer(intervals[0], operands[1].numerator, precision)
    return apply_operator(term.operator, intervals, precision)


def _compute_exactly(name: str, operands: list[Fraction]) -> Fraction | None:
    try:
        if name != "^":
            return _EXACT_OPERATIONS[name](*operands) if name in _EXACT_OPERATIONS else None
        base, exponent = operands
        is_short = (_count_bits(base) - 1) * abs(exponent) <= _MAX_EXACT_BITS
        return base**exponent.numerator if exponent.is_integer() and is_short else None
    except ZeroDivisionError:
        raise UndefinedError from None


def _count_bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _to_real(value: Fraction | Interval, precision: int) -> Real:
    if isinstance(value, Fraction):
        return Real(value, is_exact=True)
    low, high = to_fractions(value)
    if low == high:
        return Real(low, is_exact=True)
    if (high - low) * 10**SIGNIFICANT_DIGITS > abs(low):
        raise PrecisionError
    fraction = low.limit_denominator(_MAX_RECOGNIZED_DENOMINATOR)
    if not low <= fraction <= high:
        return Real(low, is_exact=False)
    if precision < max(_STEPS_BY_PRECISION):
        raise PrecisionError
    return Real(fraction, is_exact=(high - low) * 10**MAX_DIGITS < 1)
