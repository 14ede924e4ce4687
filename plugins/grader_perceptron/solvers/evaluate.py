"""The sum and the output of a unit or a polynomial at each of some points."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from grader.toolkit.algebra.expression import Expression
from grader.toolkit.algebra.polynomial import evaluate_polynomial
from grader.toolkit.linear.rational import Rational
from grader.toolkit.threshold.unit import ThresholdUnit, compute_activation


class Classifier(Struct, frozen=True):
    """Compares the value of `function` with 0. `values` are its outputs for off and on."""

    function: ThresholdUnit | Expression
    inputs: tuple[str, ...]
    at_zero: str
    values: tuple[int, int]

    @property
    def constant(self) -> Rational:
        """The bias of a unit, or the constant term of a polynomial."""
        return (
            self.function.bias
            if isinstance(self.function, ThresholdUnit)
            else self.function.get_coefficient(0)
        )

    def compute_sum(self, x: Sequence[Rational]) -> Rational:
        """Return w·x + bias, or g(x)."""
        if isinstance(self.function, ThresholdUnit):
            return self.function.compute_sum(x)
        return self.function.evaluate_at(*x)

    def compute_output(self, total: Rational) -> int:
        """Return the output for the sum `total`."""
        return self.values[bool(compute_activation(total, self.at_zero))]


def list_term_values(g: Expression, x: Sequence[Rational]) -> list[Fraction]:
    """Return the value at `x` of each term of the expanded polynomial `g`."""
    return [
        Fraction(evaluate_polynomial({monomial: c}, x), g.denominator[0])
        for monomial, c in g.numerator.items()
    ]
