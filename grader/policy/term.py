"""Which sheets count toward a student's score for the term."""

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct


class SheetScore(Struct, frozen=True):
    """A student's points on one sheet. The bounds differ only while a review can change them."""

    lowest: Fraction
    highest: Fraction
    maximum: Fraction


class TermScore(Struct, frozen=True):
    """`credit` is from 0 to 1. It is None if no sheet counts, or if a review can change it."""

    credit: Fraction | None
    counted_sheets: tuple[str, ...] = ()


def compute_term_score(
    scores: Mapping[str, SheetScore], best_count: int | None, excused_count: int
) -> TermScore:
    """Return the points earned over the points possible, on the `best_count` sheets that give the most.

    `scores` omits the excused sheets, each of which lowers `best_count` by one. Its maxima are positive.
    """
    if not scores:
        return TermScore(None)
    count = len(scores) if best_count is None else max(1, best_count - excused_count)
    maxima = {name: score.maximum for name, score in scores.items()}
    lowest = _maximize_credit({name: score.lowest for name, score in scores.items()}, maxima, count)
    if all(score.lowest == score.highest for score in scores.values()):
        return lowest
    # The credit is monotonic in each sheet's points, so its own bounds are at theirs.
    highest = _maximize_credit({name: score.highest for name, score in scores.items()}, maxima, count)
    return lowest if lowest.credit == highest.credit else TermScore(None)


def _maximize_credit(points: Mapping[str, Fraction], maxima: Mapping[str, Fraction], count: int) -> TermScore:
    """Apply Dinkelbach's method: select the sheets that most exceed the credit so far, until it is stable."""
    selected, credit = list(points), None
    while True:
        previous = credit
        credit = Fraction(sum(points[name] for name in selected), sum(maxima[name] for name in selected))
        if len(selected) <= count and (credit == previous or len(selected) == len(points)):
            return TermScore(credit, tuple(name for name in points if name in selected))
        shortfalls = {name: credit * maxima[name] - points[name] for name in points}
        selected = sorted(points, key=shortfalls.__getitem__)[:count]
