"""Parses typed numbers exactly."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from grader.messages.formatting import quote_input
from grader.messages.message import Message
from grader.parsing.errors import Ambiguous, Unreadable

MAX_DIGITS = 1000
DASHES = "−–—‐‑‒"
VULGAR_FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

_FULL_WIDTH = dict(zip("０１２３４５６７８９＋－．／", "0123456789+-./", strict=True))
_TO_ASCII = str.maketrans(dict.fromkeys(DASHES, "-") | {"⁄": "/", "∕": "/"} | _FULL_WIDTH)
_DECIMAL = r"(?:[0-9]+(?:[.,][0-9]+|\.)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_THOUSANDS = r"[-+]?[1-9][0-9]{0,2},[0-9]{3}"
_NUMBER = re.compile(
    rf"([-+]?) *(?:({_DECIMAL})(?: */ *([-+]?{_DECIMAL}))?|([0-9]*) *([{VULGAR_FRACTIONS}]))"
)


def parse_number(text: str) -> Fraction:
    """Parse an integer, a decimal or a fraction, or raise `Unreadable`.

    >>> [str(parse_number(text)) for text in ("-.5", "1/3", "1e-3", "−1½", "0,5")]
    ['-1/2', '1/3', '1/1000', '-3/2', '1/2']
    """
    if len(text) > 2 * MAX_DIGITS + 20:
        raise _make_digit_limit_error(text)
    return _parse_short_number(text)


@lru_cache(maxsize=4096)
def _parse_short_number(text: str) -> Fraction:
    match = _NUMBER.fullmatch(text.strip().translate(_TO_ASCII))
    if not match:
        message = Message("{text} is not a number. Write one like 2, -0.5 or 1/3.", text=quote_input(text))
        raise Unreadable(message, code="not-a-number")
    sign, numerator, denominator, integer_part, vulgar_fraction = match.groups()
    for decimal in (numerator, denominator):
        if decimal and "," in decimal and re.fullmatch(_THOUSANDS, decimal):
            raise _make_ambiguous_comma_error(text, decimal)
    if vulgar_fraction:
        fraction = Fraction(unicodedata.normalize("NFKD", vulgar_fraction).translate(_TO_ASCII))
        value = _parse_decimal(integer_part or "0") + fraction
    elif not denominator:
        value = _parse_decimal(numerator)
    elif divisor := _parse_decimal(denominator):
        value = _parse_decimal(numerator) / divisor
    else:
        raise Unreadable(Message("{text} divides by zero.", text=quote_input(text)), code="not-a-number")
    return -value if sign == "-" else value


def _parse_decimal(text: str) -> Fraction:
    digits, _, exponent = text.lower().partition("e")
    if sum(map(str.isdigit, digits)) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise _make_digit_limit_error(text)
    return Fraction(text.replace(",", "."))


def _make_ambiguous_comma_error(text: str, decimal: str) -> Ambiguous:
    message = Message(
        "{text} has two readings: its comma may mark thousands or decimals. Write {integer} or {decimal}.",
        text=quote_input(text),
        integer=text.strip().replace(decimal, decimal.replace(",", "")),
        decimal=text.strip().replace(decimal, decimal.replace(",", ".")),
    )
    return Ambiguous(message, code="ambiguous-number")


def _make_digit_limit_error(text: str) -> Unreadable:
    message = Message(
        "{text} exceeds the limit of {limit:,} digits for a number.",
        text=quote_input(text, 20),
        limit=MAX_DIGITS,
    )
    return Unreadable(message, code="limit")
