"""Exact numbers."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

type Rational = Fraction | int


def scale_to_coprime_integers(numbers: Sequence[Rational]) -> list[int]:
    """Return the smallest positive multiple of `numbers` in which all are integers.

    >>> scale_to_coprime_integers([Fraction(2, 3), -4, 0])
    [1, -6, 0]
    """
    denominator = lcm(*[number.denominator for number in numbers])
    integers = [number.numerator * (denominator // number.denominator) for number in numbers]
    divisor = gcd(*integers)
    return [integer // divisor for integer in integers] if divisor > 1 else integers
