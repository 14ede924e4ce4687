"""Recognises rounded decimals, which students write for values such as 1/3."""

from fractions import Fraction
from math import trunc

MIN_DECIMAL_PLACES = 2


def count_decimal_places(value: Fraction) -> int | None:
    """Return the length of the decimal expansion of `value`, or None if it is infinite.

    >>> [count_decimal_places(Fraction(1, denominator)) for denominator in (1, 8, 3)]
    [0, 3, None]
    """
    denominator = value.denominator
    twos = (denominator & -denominator).bit_length() - 1
    denominator, fives = denominator >> twos, 0
    while denominator % 5 == 0:
        denominator, fives = denominator // 5, fives + 1
    return max(twos, fives) if denominator == 1 else None


def is_rounded_from(written: Fraction, exact: Fraction, min_places: int = 0) -> bool:
    """Return True if `written` is `exact` rounded or truncated to `min_places` or more decimal places.

    >>> is_rounded_from(Fraction("0.13"), Fraction(1, 8)), is_rounded_from(Fraction("0.14"), Fraction(1, 8))
    (True, False)
    """
    places = count_decimal_places(written)
    if places is None:
        return False
    scale: int = 10 ** max(places, min_places)
    return written * scale == trunc(exact * scale) or 2 * abs(written - exact) * scale <= 1


def is_accepted_for(written: Fraction, exact: Fraction) -> bool:
    """Return True if `written` equals `exact`, or approximates an infinite expansion to two or more places.

    >>> [is_accepted_for(Fraction(text), Fraction(2, 3)) for text in ("2/3", "0.67", "0.66", "0.7", "0.68")]
    [True, True, True, False, False]
    """
    if written == exact:
        return True
    return count_decimal_places(exact) is None and is_rounded_from(written, exact, MIN_DECIMAL_PLACES)


def is_within_decimals(written: Fraction, true_value: Fraction, decimals: int | None) -> bool:
    """Return True if `written` is within 10^−`decimals` of `true_value`, or equals it if `decimals` is None.

    >>> [is_within_decimals(Fraction(text), Fraction(2, 3), 2) for text in ("0.67", "0.66", "0.65")]
    [True, True, False]
    """
    return written == true_value if decimals is None else abs(written - true_value) * 10**decimals <= 1


def round_to_decimals(value: Fraction, decimals: int | None) -> Fraction:
    """Round `value` half away from zero, as on paper. It is unchanged if `decimals` is None."""
    if decimals is None:
        return value
    scale: int = 10**decimals
    return Fraction(trunc(value * scale + Fraction(1 if value > 0 else -1, 2)), scale)
