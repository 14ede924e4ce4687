"""Interval arithmetic on mpmath's stateless functions, which take the precision in bits as an argument."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

lazy from mpmath import libmp
lazy from mpmath.libmp import libmpi

type Endpoint = tuple[int, int, int, int]
type Interval = tuple[Endpoint, Endpoint]

# The cost of exp and of powers grows with the length of the exponent, so this bounds a tower of powers.
MAX_EXPONENT_BITS = 64
_MAX_MAGNITUDE_BITS = 3300


class UndefinedError(ArithmeticError):
    """An operand is outside the domain of its operator, as in 1/0 or ln(−1)."""


class OutOfRangeError(ArithmeticError):
    """The value is too large or too small, or cannot be computed at the highest precision."""


class PrecisionError(OutOfRangeError):
    """An interval is too wide to decide whether an operator is defined on it."""


def enclose_number(value: Fraction, precision: int) -> Interval:
    """Return the narrowest interval around `value`."""
    numerator, denominator = value.as_integer_ratio()
    return (
        libmp.from_rational(numerator, denominator, precision, libmp.round_floor),
        libmp.from_rational(numerator, denominator, precision, libmp.round_ceiling),
    )


def to_fractions(interval: Interval) -> tuple[Fraction, Fraction]:
    """Return the endpoints, or raise `OutOfRangeError` if one is beyond about 10^±1000."""
    low, high = interval
    if contains_zero(interval) and max(map(_get_magnitude, interval)) < -_MAX_MAGNITUDE_BITS:
        return Fraction(0), Fraction(0)
    if any(
        mantissa and abs(exponent + bits) > _MAX_MAGNITUDE_BITS for _, mantissa, exponent, bits in interval
    ):
        raise PrecisionError if contains_zero(interval) else OutOfRangeError
    return Fraction(*map(int, libmp.to_rational(low))), Fraction(*map(int, libmp.to_rational(high)))


def contains_zero(interval: Interval) -> bool:
    """Return True if the sign of `interval` is unknown or 0."""
    return bool(libmp.mpf_sign(interval[0]) <= 0 <= libmp.mpf_sign(interval[1]))


def apply_operator(operator: str, operands: list[Interval], precision: int) -> Interval:
    """Return an interval that contains the result of a `Term`'s `operator` on any values in `operands`."""
    result: Interval = _OPERATIONS[operator](*operands, precision)
    return result


def raise_to_integer(base: Interval, exponent: int, precision: int) -> Interval:
    """Return base^exponent, for a `base` of any sign."""
    magnitude = max(abs(_get_magnitude(endpoint)) for endpoint in base)
    if max(abs(exponent), magnitude).bit_length() > MAX_EXPONENT_BITS:
        raise OutOfRangeError
    power: Interval = libmpi.mpi_pow_int(base, abs(exponent), precision)
    return power if exponent >= 0 else _compute_quotient(_make_point(1), power, precision)


def _get_magnitude(endpoint: Endpoint) -> int:
    """Return the binary logarithm of |endpoint|, rounded up. That of 0 is below the range."""
    _, mantissa, exponent, bit_count = endpoint
    return exponent + bit_count if mantissa else -2 * _MAX_MAGNITUDE_BITS


def _make_point(value: int) -> Interval:
    return libmp.from_int(value), libmp.from_int(value)


def _require_nonzero(x: Interval) -> Interval:
    if contains_zero(x):
        raise UndefinedError if x[0] == x[1] else PrecisionError
    return x


def _require_positive(x: Interval) -> Interval:
    if libmp.mpf_sign(_require_nonzero(x)[0]) < 0:
        raise UndefinedError
    return x


def _compute_quotient(x: Interval, y: Interval, precision: int) -> Interval:
    quotient: Interval = libmpi.mpi_div(x, _require_nonzero(y), precision)
    return quotient


def _compute_exp(x: Interval, precision: int) -> Any:
    if max(map(_get_magnitude, x)) > MAX_EXPONENT_BITS:
        raise PrecisionError if contains_zero(x) else OutOfRangeError
    return libmpi.mpi_exp(x, precision)


def _compute_power(x: Interval, y: Interval, precision: int) -> Any:
    if x == _make_point(0) and _require_positive(y):
        return x
    logarithm = libmpi.mpi_log(_require_positive(x), precision)
    return _compute_exp(libmpi.mpi_mul(y, logarithm, precision), precision)


def _compute_sigmoid(x: Interval, precision: int) -> Interval:
    one = _make_point(1)
    return _compute_quotient(
        one, libmpi.mpi_add(one, _compute_exp(libmpi.mpi_neg(x), precision), precision), precision
    )


def _compute_tanh(x: Interval, precision: int) -> Any:
    sigmoid = _compute_sigmoid(libmpi.mpi_add(x, x, precision), precision)
    return libmpi.mpi_sub(libmpi.mpi_add(sigmoid, sigmoid, precision), _make_point(1), precision)


def _select_endpoints(x: Interval, y: Interval, sign: int) -> Any:
    """Return the maximum if `sign` is 1, and the minimum if it is −1."""
    return tuple(a if libmp.mpf_cmp(a, b) == sign else b for a, b in zip(x, y, strict=True))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "e": lambda precision: _compute_exp(_make_point(1), precision),
    "pi": lambda precision: libmpi.mpi_pi(precision),
    "+": lambda x, y, precision: libmpi.mpi_add(x, y, precision),
    "-": lambda x, y, precision: libmpi.mpi_sub(x, y, precision),
    "*": lambda x, y, precision: libmpi.mpi_mul(x, y, precision),
    "/": _compute_quotient,
    "^": _compute_power,
    "neg": lambda x, _: libmpi.mpi_neg(x),
    "exp": _compute_exp,
    "ln": lambda x, precision: libmpi.mpi_log(_require_positive(x), precision),
    "sqrt": lambda x, precision: (
        x if x == _make_point(0) else libmpi.mpi_sqrt(_require_positive(x), precision)
    ),
    "abs": lambda x, _: libmpi.mpi_abs(x),
    "min": lambda x, y, _: _select_endpoints(x, y, -1),
    "max": lambda x, y, _: _select_endpoints(x, y, 1),
    "tanh": _compute_tanh,
    "sigmoid": _compute_sigmoid,
    "relu": lambda x, _: _select_endpoints(x, _make_point(0), 1),
    "sign": lambda x, _: tuple(libmp.from_int(libmp.mpf_sign(endpoint)) for endpoint in x),
}
