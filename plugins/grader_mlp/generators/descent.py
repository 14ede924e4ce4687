"""Generates problems for mlp/descent."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Protocol, override

from grader.api import Generator, Record, SeededRandom, TextTree, Whole
from grader.toolkit.algebra.formatting import format_terms, to_ascii_operators
from grader_mlp.solvers.descent import Descent

_MIN_CHANGE = Fraction(1, 50)
_CHECKED_STEP_COUNT = 3


class _SolvedDescent(Protocol):
    descent: Descent


class DescentGenerator(Generator[_SolvedDescent, Mapping[str, int]]):
    """A convex quadratic whose variables interact, so that each step needs all of them."""

    settings = Record(dict, variables=Whole(1, 3).optional(2, "How many variables: x, y and z."))

    @override
    def draw(
        self, settings: Mapping[str, int], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> dict[str, object]:
        def draw_nonzero(maximum: int) -> int:
            return dice.choose_item([-1, 1]) * dice.draw_integer(1, maximum)

        start = fixed.get("start")
        names = list(start) if isinstance(start, dict) else list("xyz"[: settings["variables"]])
        terms = [(dice.draw_integer(2, 4), f"{name}^2") for name in names]
        terms += [(draw_nonzero(2), f"{first} {second}") for first, second in pairwise(names)]
        terms += [(draw_nonzero(9), name) for name in names]
        return {
            "f": to_ascii_operators(format_terms(terms)),
            "start": {name: draw_nonzero(5) for name in names},
            "rate": Fraction(1, 10),
            "steps": 3,
            "decimals": 3,
        }

    @override
    def fair(self, settings: Mapping[str, int], problem: _SolvedDescent) -> bool:
        return all(
            after[name] != 0 and abs(after[name] - x) >= _MIN_CHANGE
            for before, after in pairwise(problem.descent.points[: _CHECKED_STEP_COUNT + 1])
            for name, x in before.items()
        )
