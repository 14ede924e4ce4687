"""Draws the variables of a number question."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import override

from grader.api import Generator, MapOf, Number, Record, SeededRandom, TextTree, Unreadable
from grader_basic.solvers.number import NumberProblem


@dataclass(frozen=True)
class ValueRange:
    """The numbers `minimum`, `minimum + step` and so on, up to `maximum`."""

    minimum: Fraction
    maximum: Fraction
    step: Fraction

    def __post_init__(self) -> None:
        if self.step <= 0:
            raise Unreadable("`step` must be positive.", code="out-of-range", path=("step",))
        if self.minimum > self.maximum:
            raise Unreadable("`minimum` exceeds `maximum`.", code="out-of-range", path=("minimum",))

    def draw_value(self, dice: SeededRandom) -> Fraction:
        """Return one of the numbers."""
        return self.minimum + self.step * dice.draw_integer(0, (self.maximum - self.minimum) // self.step)


type Settings = Mapping[str, Mapping[str, ValueRange]]

_RANGE = Record(
    ValueRange,
    minimum=Number().about("the smallest value"),
    maximum=Number().about("the largest value"),
    step=Number().optional(Fraction(1), "the distance between values"),
)


class NumberGenerator(Generator[NumberProblem, Settings]):
    """Draws again if `expected` is undefined, or if one of the `mistakes` would be right."""

    settings = Record(dict, variables=MapOf(_RANGE).about("the range of each variable to draw"))
    example = "variables: {w: {minimum: -3, maximum: 3, step: 0.1}}"

    @override
    def draw(
        self, settings: Settings, fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> dict[str, object]:
        return {
            "variables": {name: values.draw_value(dice) for name, values in settings["variables"].items()}
        }

    @override
    def fair(self, settings: Settings, problem: NumberProblem) -> bool:
        return not problem.find_unusable_mistakes()
