"""Finds the exact values behind the rounded decimals of a linear inequality."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product

from grader.api import Budget, Unreadable, parse_number
from grader.toolkit.algebra.expression import Comparison, find_decimal_literals, parse_comparisons
from grader.toolkit.algebra.polynomial import make_monomial
from grader.toolkit.algebra.rounding import is_accepted_for
from grader.toolkit.linear.inequalities import Inequality
from grader.toolkit.linear.rational import Rational
from grader.toolkit.precedence import PostfixToken

MAX_STEPS = 1_000_000
_ABSOLUTE_TOLERANCE = Fraction(1, 10)
_RELATIVE_TOLERANCE = Fraction(1, 8)
_MAX_MIXED_SCALE_LITERALS = 3


def restore_exact_values(
    comparison: Comparison, names: Sequence[str], exact: Inequality
) -> tuple[Comparison, dict[str, Fraction]]:
    """Replace rounded decimals so that `comparison` has the boundary of `exact`, if that is possible.

    Return the result and the replaced literals. Literals are replaced in the text, not coefficients after
    expansion, because `0.33 (x + 40)` multiplies the rounding error.
    """
    text = comparison.left.text
    literals = find_decimal_literals(text, names)
    if not literals or _has_boundary(comparison, exact):
        return comparison, {}
    budget = Budget(MAX_STEPS, "The search for the exact values of rounded decimals")
    written = [parse_number(literal.name) for literal in literals]
    for exact_values in _generate_value_sets(comparison, exact, written, budget):
        candidates = [[x for x in exact_values if _is_accepted(value, x)] or [value] for value in written]
        for values in product(*candidates):
            budget.spend(len(text))
            replaced = {
                literal: new
                for literal, old, new in zip(literals, written, values, strict=True)
                if new != old
            }
            with suppress(Unreadable):  # A replaced exponent is no longer an integer.
                (restored,) = parse_comparisons(_replace_literals(text, replaced), names)
                if _has_boundary(restored, exact):
                    return restored, {literal.name: value for literal, value in replaced.items()}
    return comparison, {}


def is_near_miss(comparison: Comparison, names: Sequence[str], exact: Inequality) -> bool:
    """Return True if the coefficients of `comparison` are close to those of a multiple of `exact`."""
    pairs = list(zip(_get_written_terms(comparison, exact), _get_terms(exact), strict=True))
    # A rounded factor scales its error, so decimals get a relative tolerance as well.
    relative = _RELATIVE_TOLERANCE if find_decimal_literals(comparison.left.text, names) else 0
    return any(
        all(
            abs(written - scale * term) < max(_ABSOLUTE_TOLERANCE, relative * abs(written))
            for written, term in pairs
        )
        for scale in {written / term for written, term in pairs[:-1] if written and term}
    )


def _generate_value_sets(
    comparison: Comparison, exact: Inequality, written: Sequence[Fraction], budget: Budget
) -> Iterator[Collection[Fraction]]:
    """Yield the numbers in `exact` at each likely scale: as given, divided by a term, or as written."""
    pairs = list(zip(_get_written_terms(comparison, exact), _get_terms(exact), strict=True))
    # A written scale below 1 is not tried: `0.01 y >= 0.01 x` would pass for many different lines.
    scales = {
        abs(scaled_term / term)
        for value, term in pairs
        if term
        for scaled_term in (Fraction(term), Fraction(1), max(Fraction(1), abs(value)))
    }
    all_values = set(written)
    for scale in sorted(scales):
        budget.spend(len(pairs) * (len(written) + 5))
        values = {scale, *(abs(scale * term) for _, term in pairs)}
        all_values |= values
        yield sorted(values)
    # A factored form such as `0.67 (x + 1.33)` mixes scales, which is too slow for many literals.
    if len(written) <= _MAX_MIXED_SCALE_LITERALS:
        yield sorted(all_values)


def _is_accepted(written: Fraction, exact: Fraction) -> bool:
    # The first test only saves time: it rejects most pairs.
    return 100 * abs(written - exact) < 1 and is_accepted_for(written, exact)


def _replace_literals(text: str, values: dict[PostfixToken, Fraction]) -> str:
    parts, start = [], 0
    for literal, value in values.items():
        parts += [text[start : literal.position], f"({value})"]
        start = literal.position + len(literal.name)
    return "".join(parts) + text[start:]


def _has_boundary(comparison: Comparison, exact: Inequality) -> bool:
    claim = comparison.to_inequality(len(exact.coefficients)).normalize_scale()
    return _get_terms(exact.normalize_scale()) in (_get_terms(claim), _get_terms(claim.get_complement()))


def _get_terms(inequality: Inequality) -> list[Rational]:
    return [*inequality.coefficients, inequality.constant]


def _get_written_terms(comparison: Comparison, exact: Inequality) -> list[Fraction]:
    monomials = [*map(make_monomial, range(len(exact.coefficients))), 0]
    return [comparison.left.get_coefficient(m) - comparison.right.get_coefficient(m) for m in monomials]
