"""Decides whether a written number stands for an exact one."""

from fractions import Fraction

from msgspec import Struct

from grader.api import Message, PluralMessage, Whole
from grader.toolkit.linear.rational import Rational
lazy from grader.toolkit.algebra.rounding import is_accepted_for

DECIMALS = Whole(1, 12).optional(
    None, "A number may differ by 10^-decimals from the true value, or from what the student's numbers give."
)
ROUNDING_RULE = Message(
    "You may round a number only if its decimals never end. "
    "Keep at least two decimal places, and continue with the exact value."
)


class Tolerance(Struct, frozen=True):
    """With `decimals`, a number may differ by 10^-decimals. Without, only endless decimals may be rounded.

    >>> [tolerance.accepts(Fraction("0.33"), Fraction(1, 3)) for tolerance in map(Tolerance, (None, 2, 3))]
    [True, True, False]
    """

    decimals: int | None = None

    def accepts(self, written: Rational, exact: Rational) -> bool:
        """Return True if `written` is right for `exact`."""
        if written == exact:
            return True
        if self.decimals is None:
            return exact.denominator != 1 and is_accepted_for(Fraction(written), Fraction(exact))
        return bool(abs(written - exact) * 10**self.decimals <= 1)

    def round_value(self, exact: Rational) -> Rational:
        """Return `exact` as a solution shows it."""
        return exact if self.decimals is None else round(Fraction(exact), self.decimals)

    def describe(self) -> str:
        """Return the rule for a question."""
        if self.decimals is None:
            return Message("Give exact values. You may write fractions.")
        return PluralMessage(
            "Give each number to at least {count} decimal place. You may continue with your rounded values.",
            "Give each number to at least {count} decimal places. You may continue with your rounded values.",
            count=self.decimals,
        )
