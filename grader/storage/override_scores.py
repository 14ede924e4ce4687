"""Parses a score as a marker writes it."""

from fractions import Fraction

from grader.api import parse_number, quote_input, show_number


def is_excusal(text: str) -> bool:
    """Return True if the cell `text` excuses the student."""
    return text.casefold() in ("ex", "excused")


def parse_score(text: str, max_score: Fraction) -> tuple[Fraction, str]:
    """Return the score, and an explanation if `text` may be a fraction as well as "out of".

    >>> [str(parse_score(text, Fraction(10))[0]) for text in ("7.5/10", "15/2", "7,5")]
    ['15/2', '15/2', '15/2']
    """
    quotient = parse_number(text)
    numerator_text, slash, denominator_text = text.partition("/")
    if not slash:
        return quotient, ""
    if parse_number(denominator_text) == max_score:
        return parse_number(numerator_text), ""
    # Thirds of a mark have no decimal form, and "out of 3" would exceed the maximum.
    if not 0 < quotient <= 1 or max_score == 1 or max_score < parse_number(denominator_text) == 3:
        return quotient, ""
    return quotient, (
        f"The score {quote_input(text)} may mean {show_number(quotient)} or "
        f"{show_number(quotient * max_score)} marks. Write a decimal, or out of {show_number(max_score)}."
    )
