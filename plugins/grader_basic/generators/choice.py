"""Shuffles the options of a choice question."""

from collections.abc import Mapping
from typing import override

from grader.api import Generator, Record, SeededRandom, TextTree, Unreadable
from grader_basic.solvers.choice import ChoiceProblem


class ChoiceGenerator(Generator[ChoiceProblem, object]):
    """Draws `order`, which holds only what the student sees, so no id reveals the order in the sheet."""

    settings = Record(dict)
    example = "{}"

    @override
    def draw(self, settings: object, fixed: Mapping[str, TextTree], dice: SeededRandom) -> dict[str, object]:
        options = fixed.get("options", [])
        if not isinstance(options, list):
            raise Unreadable("To be shuffled, `options` must be a list, such as `[AND, OR]`.")
        # Without sorting, whoever knows the seed of a sample could undo the shuffle.
        return {"order": dice.shuffle_items(sorted(options, key=str))}
