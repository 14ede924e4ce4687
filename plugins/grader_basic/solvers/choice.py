"""A choice question, with its options in the order that the student sees."""

import re
from collections.abc import Collection, Sequence
from fractions import Fraction
lazy from difflib import SequenceMatcher

from msgspec import Struct

_MIN_SIMILARITY = 0.6


class Option(Struct, frozen=True):
    """`label` is the one that the student sees."""

    label: str
    text: str
    is_right: bool
    feedback: str


class ChoiceProblem(Struct, frozen=True):
    """The options and how they are scored."""

    options: tuple[Option, ...]
    multiple: bool
    scoring: str

    @property
    def right_labels(self) -> tuple[str, ...]:
        return tuple(option.label for option in self.options if option.is_right)

    def compute_credit(self, ticked: Collection[str]) -> Fraction:
        """Return the credit for the `ticked` labels."""
        right = set(self.right_labels)
        if self.scoring == "all_or_nothing":
            return Fraction(set(ticked) == right)
        right_share = Fraction(len(right.intersection(ticked)), len(right))
        wrong_share = Fraction(len(set(ticked) - right), len(self.options) - len(right) or 1)
        return max(right_share - wrong_share, Fraction(0))


def match_options(issued: Sequence[str], current: Sequence[str]) -> list[int] | None:
    """Return the index in `current` of each `issued` text, or None unless the edits are clear.

    >>> match_options(["XOR", "A lnie", "AND"], ["AND", "A line", "XOR"]), match_options(["a"], ["a", "b"])
    ([2, 1, 0], None)
    """
    edited = [text for text in current if text not in issued]

    def find_current_text(text: str) -> str | None:
        if text in current or not edited:
            return text
        best, *others = sorted(((_measure_similarity(text, new), new) for new in edited), reverse=True)
        return best[1] if not others or (best[0] >= _MIN_SIMILARITY and best[0] > others[0][0]) else None

    matches = list(map(find_current_text, issued))
    if len(matches) != len(current) or set(matches) != set(current):
        return None
    return [current.index(text) for text in matches]


def _measure_similarity(first: str, second: str) -> float:
    # An unquoted option such as `{1,2}` is issued in YAML's normal form, `{1: , 2: }`.
    first, second = (re.sub(r"[\s:{}'\"]", "", text) for text in (first, second))
    return SequenceMatcher(None, first, second).ratio()
