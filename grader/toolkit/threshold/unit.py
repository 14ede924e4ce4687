"""The weighted threshold unit."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import compress
from math import lcm

from msgspec import Struct

from grader.api import Line, Message, NumericText, Undecided, show_number
from grader.toolkit.linear.rational import Rational
lazy from grader.toolkit.algebra.formatting import format_factor, format_sum

AT_ZERO_NAMES = ("positive", "negative", "mistake")
"""The rules for a sum of exactly 0: the unit fires, it stays off, or the sum is not allowed."""

_MAX_SHOWN_TERMS = 12
_MAX_BITS = 4_000_000


class ThresholdUnit(Struct, frozen=True):
    """One weight for each of `inputs`. `as_threshold` is True if −bias was written, as `threshold`."""

    inputs: tuple[str, ...]
    weights: tuple[Rational, ...]
    bias: Rational
    as_threshold: bool = False

    @property
    def sources(self) -> list[str]:
        """The inputs with a nonzero weight."""
        return list(compress(self.inputs, self.weights))

    def compute_sum(self, x: Sequence[Rational]) -> Rational:
        """Return w·x + bias."""
        # Integers over one denominator are several times faster than fractions.
        numerator, denominator = self.bias.as_integer_ratio()
        for weight, value in zip(self.weights, x, strict=True):
            (a, b), (c, d) = weight.as_integer_ratio(), value.as_integer_ratio()
            common = lcm(denominator, b * d)
            numerator = numerator * (common // denominator) + a * c * (common // (b * d))
            denominator = common
        return Fraction(numerator, denominator)

    def scale_to_integers(self) -> tuple[list[int], int]:
        """Return the weights and the bias with denominators cleared, which preserves the sign of each sum."""
        ratios = [number.as_integer_ratio() for number in (*self.weights, self.bias)]
        denominators = {denominator for _, denominator in ratios}
        if len(ratios) * sum(map(int.bit_length, denominators)) > _MAX_BITS:
            raise Undecided(
                Message(
                    "Clearing the denominators of a unit exceeded its limit of {bits:,} bits", bits=_MAX_BITS
                )
            )
        scale = lcm(*denominators)
        *weights, bias = [numerator * (scale // denominator) for numerator, denominator in ratios]
        return weights, bias

    def format_arithmetic(self, x: Sequence[Rational]) -> str:
        """Format the computation of the sum at `x`.

        >>> ThresholdUnit(("x1", "x2"), (2, -3), -4).format_arithmetic((2, -1))
        '2·2 − 3·(−1) − 4 = 3'
        """
        return format_arithmetic(list(zip(self.weights, x, strict=True)), self.bias, self.compute_sum(x))

    def to_line(self, label: str = "") -> Line:
        """Return the line on which the sum of a unit with two inputs is 0."""
        first, second = self.weights
        return Line(Fraction(first), Fraction(second), Fraction(self.bias), label)


def compute_activation(total: Rational, at_zero: str) -> bool | None:
    """Return whether a unit with the sum `total` fires, or None if the rule `at_zero` forbids that sum."""
    if total:
        return total > 0
    return None if at_zero == "mistake" else at_zero == "positive"


def format_arithmetic(pairs: Sequence[tuple[Rational, Rational]], bias: Rational, total: Rational) -> str:
    """Format the (weight, value) `pairs` and `bias` as a sum that equals `total`. Abbreviate a long sum."""
    if len(pairs) > _MAX_SHOWN_TERMS:
        pairs = [(weight, value) for weight, value in pairs if weight and value]
    if len(pairs) > _MAX_SHOWN_TERMS:
        return Message(
            "{subtotal} (from {count:,} weighted inputs) {sign} {bias} = {total}",
            subtotal=total - bias,
            count=len(pairs),
            sign="−" if bias < 0 else "+",
            bias=max(bias, -bias),
            total=total,
        )
    terms = [(weight, f"·{format_factor(value)}") for weight, value in pairs]
    return (
        NumericText(f"{format_sum([*terms, (bias, '')])} = {show_number(total)}")
        if terms
        else show_number(total)
    )
