"""Exact numbers as text."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

DECIMAL_POINT = r"(?<=[0-9])\.(?=[0-9])"
_COMMA_BETWEEN_NUMBERS = r"[0-9], ?[-−]?[0-9]"


class NumericText(str):
    """A number, or notation with numbers, that is not typeset. It takes a language's decimal comma."""

    __slots__ = ()


def needs_semicolons(text: str) -> bool:
    """Return True if a comma in `text` could be mistaken for a decimal comma."""
    return bool(re.search(f"{DECIMAL_POINT}|{_COMMA_BETWEEN_NUMBERS}", text))


def use_decimal_commas(text: str) -> str:
    """Return the notation `text` with decimal commas, and with semicolons between numbers.

    >>> [use_decimal_commas(text) for text in ("(0.5, −1)", "{0, 1}", "(x1, x2)")]
    ['(0,5; −1)', '{0; 1}', '(x1, x2)']
    """
    return re.sub(DECIMAL_POINT, ",", text.replace(",", ";")) if needs_semicolons(text) else text


def serialize_number(value: Fraction | int) -> str:
    """Return exact text that `parse_number` accepts: a decimal if there is a short one, else a fraction.

    >>> [serialize_number(Fraction(*pair)) for pair in ((4, 2), (-5, 2), (1, 3))]
    ['2', '-2.5', '1/3']
    """
    return _serialize_ratio(*value.as_integer_ratio())


@lru_cache(maxsize=4096)
def _serialize_ratio(numerator: int, denominator: int) -> str:
    # Decimal formats integers of any length; str() raises above 4,300 digits.
    if denominator == 1:
        return str(Decimal(numerator))
    places = next((count for count in range(1, 16) if 10**count % denominator == 0), 0)
    if not places or (places > 4 and denominator < 100):
        return f"{Decimal(numerator)}/{Decimal(denominator)}"
    digits = str(Decimal(abs(numerator) * 10**places // denominator)).zfill(places + 1)
    sign = "-" if numerator < 0 else ""
    return f"{sign}{digits[:-places]}.{digits[-places:]}"


def show_number(value: Fraction | int) -> str:
    """Format `value` for a sentence, with the minus sign U+2212."""
    return NumericText(_serialize_ratio(*value.as_integer_ratio()).replace("-", "−"))
