"""Formats values and points."""

from collections.abc import Mapping
from decimal import Context
from fractions import Fraction

from grader.api import NumericText, listing, show_number, typeset
from grader.toolkit.algebra.evaluation import Real

_MAX_EXACT_LENGTH = 24


def format_value(real: Real, decimals: int = 6) -> str:
    """Return `= value` if the value is short, and else `≈ value` to at least `decimals` places or digits."""
    if real.is_exact and len(text := show_number(real.value)) <= _MAX_EXACT_LENGTH:
        return NumericText(f"= {text}")
    digit_count = decimals + min(len(str(abs(int(real.value)))), _MAX_EXACT_LENGTH)
    rounded = Context(prec=digit_count).divide(*real.value.as_integer_ratio())
    return NumericText(f"≈ {rounded:g}".replace("-", "−"))


def format_point(point: Mapping[str, Fraction]) -> str:
    """Return a list such as `x = 1 and y = 0.5`."""
    return listing(
        [typeset(f"{name} = {show_number(value)}") for name, value in point.items()], max_count=len(point)
    )
