"""Arithmetic on rational functions, with limits on the degree, the coefficients and the number of steps."""

from fractions import Fraction
from math import gcd

from grader.api import MAX_DIGITS, Message, Unreadable
from grader.toolkit.algebra.polynomial import Polynomial, add_polynomials, get_degree, multiply_polynomials
from grader.toolkit.linear.rational import Rational

type RationalFunction = tuple[Polynomial, Polynomial]
"""Numerator and denominator. Only constant factors are cancelled, and a constant denominator is positive."""

MAX_DEGREE = 1000
MAX_PRODUCTS = 2_000_000
ONE: Polynomial = {0: 1}

_COEFFICIENT_BOUND: int = 10**MAX_DIGITS
# A common denominator of two numbers within the limit may have twice their length.
_MAX_BITS = 2 * _COEFFICIENT_BOUND.bit_length()


def make_constant(value: Rational) -> RationalFunction:
    """Return the constant function `value`."""
    return {0: value.numerator} if value else {}, {0: value.denominator}


def to_number(function: RationalFunction) -> Fraction | None:
    """Return the value of `function`, or None if it contains a variable."""
    numerator, denominator = function
    return None if any(numerator) or any(denominator) else Fraction(numerator.get(0, 0), denominator[0])


class RationalFunctionArithmetic:
    """Counts the steps to expand one expression, and raises `Unreadable` if a limit is exceeded."""

    def __init__(self, text_length: int, *, is_linear: bool) -> None:
        self.spent_steps = 0
        self._max_steps = MAX_PRODUCTS + text_length
        self._is_linear = is_linear
        # The length of the largest coefficient so far, in words of 512 bits.
        self._word_count = 1

    def add_functions(
        self, left: RationalFunction, right: RationalFunction, sign: int = 1
    ) -> RationalFunction:
        """Return left + sign·right."""
        (a, b), (c, d) = left, right
        if b != d:
            a, c, b = self._expand_product(a, d), self._expand_product(c, b), self._expand_product(b, d)
        self._spend_steps(len(a) + len(c) - 1)
        return self._cancel_constant(add_polynomials(a, c, sign), b)

    def multiply_functions(self, left: RationalFunction, right: RationalFunction) -> RationalFunction:
        """Return left·right."""
        (a, b), (c, d) = left, right
        return self._cancel_constant(self._expand_product(a, c), self._expand_product(b, d))

    def raise_to_power(self, base: RationalFunction, exponent: int) -> RationalFunction:
        """Return `base` to the non-negative `exponent`, by repeated squaring."""
        result = base if exponent else (ONE, ONE)
        for bit in bin(exponent)[3:]:
            self._spend_steps(20)
            result = self.multiply_functions(result, result)
            if bit == "1":
                result = self.multiply_functions(result, base)
        if any(abs(coefficient) >= _COEFFICIENT_BOUND for p in result for coefficient in p.values()):
            raise _make_digit_limit_error()
        return result

    def _expand_product(self, p: Polynomial, q: Polynomial) -> Polynomial:
        if p == ONE or q == ONE:
            return q if p == ONE else p
        # A linear expression may contain squares that cancel.
        if any(p) and any(q) and get_degree(p) + get_degree(q) > (2 if self._is_linear else MAX_DEGREE):
            if self._is_linear:
                raise make_nonlinear_error()
            message = Message("The degree exceeds the limit of {limit:,}.", limit=MAX_DEGREE)
            raise Unreadable(message, code="limit")
        self._spend_steps(len(p) * len(q))
        return multiply_polynomials(p, q)

    def _cancel_constant(self, numerator: Polynomial, denominator: Polynomial) -> RationalFunction:
        coefficients = [*denominator.values(), *numerator.values()]
        divisor = gcd(*coefficients) if coefficients[0] > 0 else -gcd(*coefficients)
        if (bit_count := (max(map(abs, coefficients)) // divisor).bit_length()) > 512:
            self._word_count = max(self._word_count, bit_count // 512 + 1)
            if bit_count > _MAX_BITS:
                raise _make_digit_limit_error()
        if divisor == 1:
            return numerator, denominator
        return (
            {m: c // divisor for m, c in numerator.items()},
            {m: c // divisor for m, c in denominator.items()},
        )

    def _spend_steps(self, product_count: int) -> None:
        self.spent_steps += product_count * self._word_count**2
        if self.spent_steps > self._max_steps:
            message = Message(
                "Expanding this expression exceeds the limit of {limit:,} steps.", limit=MAX_PRODUCTS
            )
            raise Unreadable(message, code="limit")


def make_nonlinear_error() -> Unreadable:
    """Return the error for a product of variables in a linear expression."""
    message = Message("The expression must be linear: do not multiply a variable by a variable.")
    return Unreadable(message, code="not-linear")


def _make_digit_limit_error() -> Unreadable:
    message = Message("A number in this expression exceeds the limit of {limit:,} digits.", limit=MAX_DIGITS)
    return Unreadable(message, code="limit")
