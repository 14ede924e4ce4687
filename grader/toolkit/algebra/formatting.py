"""Formats sums and products as mathematical notation."""

from collections.abc import Iterable, Sequence

from grader.api import NumericText, show_number
from grader.toolkit.linear.rational import Rational


def format_terms(terms: Iterable[tuple[Rational, str]]) -> str:
    """Format (coefficient, name) pairs as a sum that `parse_expression` accepts. The constant's name is "".

    >>> format_terms([(-1, "x1"), (0, "x2"), (2, "x3"), (-1, "")]), format_terms([])
    ('−x1 + 2 x3 − 1', '0')
    """
    text = ""
    for coefficient, name in terms:
        if not coefficient:
            continue
        magnitude = max(coefficient, -coefficient)
        term = name if name and magnitude == 1 else f"{show_number(magnitude)} {name}".rstrip()
        if text:
            text += f" − {term}" if coefficient < 0 else f" + {term}"
        else:
            text = f"−{term}" if coefficient < 0 else term
    return NumericText(text or "0")


def format_sum(terms: Sequence[tuple[Rational, str]]) -> str:
    """Join (number, suffix) pairs by their signs. Unlike `format_terms`, this keeps every 0 and 1.

    >>> format_sum([(1, "·a"), (-2, "·b"), (0, "")])
    '1·a − 2·b + 0'
    """
    return NumericText(
        " + ".join([show_number(number) + suffix for number, suffix in terms]).replace(" + −", " − ")
    )


def format_factor(value: Rational) -> str:
    """Format `value`, in brackets if it is negative or a fraction."""
    text = show_number(value)
    return NumericText(f"({text})") if text[0] == "−" or "/" in text else text


def to_ascii_operators(text: str) -> str:
    """Replace − ≥ ≤ in `text` by their ASCII spellings."""
    return text.replace("−", "-").replace("≥", ">=").replace("≤", "<=")
