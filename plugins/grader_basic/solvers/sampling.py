"""Chooses the points at which two functions are compared.

Coordinates have nine random digits, so that a point is not on a pole or a kink by coincidence.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import cycle, pairwise

from grader.api import Budget, SeededRandom
from grader.toolkit.algebra.derivatives import differentiate_term
from grader.toolkit.algebra.evaluation import Real, evaluate_term
from grader.toolkit.algebra.terms import Term, find_variables, list_subterms, number_structures

type Point = Mapping[str, Fraction]
type Bounds = tuple[Fraction, Fraction]
type Domain = Mapping[str, Bounds | None]
"""The bounds of each variable, or None if it may be any real number."""

_RESOLUTION = 10**9
# Whether an unbounded coordinate may be negative, and its possible scales. Probabilities need the first.
_SAMPLING_MODES = [(False, [1]), (True, [1, 3]), (False, [1, 10]), (True, [1, 10, 100]), (True, [3])]
_GRID_SHARES = [Fraction(share, 1000) + Fraction(271828, 10**12) for share in (0, 141, 377, 619, 853, 999)]
_GRID_MAGNITUDES = [Fraction(271828183, 10**9) * 10**exponent for exponent in (0, 1, 2, 3, 6, 18)]
_CELL_SHARE = Fraction(414213563, 10**9)
_EDGE_WIDTH = Fraction(1, 10**6)
_MIN_CELL_WIDTH = Fraction(1, 10**12)


def generate_points(domain: Domain) -> Iterator[Point]:
    """Yield seeded points of `domain` without end."""
    dice = SeededRandom(0)
    for may_be_negative, scales in cycle(_SAMPLING_MODES):
        point = {}
        for name, bounds in domain.items():
            scale = dice.choose_item(scales)
            low, high = bounds or (-scale if may_be_negative else 0, scale)
            point[name] = low + (high - low) * Fraction(dice.draw_integer(1, _RESOLUTION - 1), _RESOLUTION)
        yield point


def try_evaluate(term: Term, point: Point, budget: Budget | None) -> Real | None:
    """Return the value of `term`, or None if it is undefined or out of range."""
    try:
        return evaluate_term(term, point, budget)
    except ArithmeticError:
        return None


def find_switches(*terms: Term) -> list[Term]:
    """Return the distinct functions whose sign selects a piece of `terms`, inner ones first.

    A square root counts, because sqrt(x²) is abs(x).
    """
    switches = []
    for term in list_subterms(*terms):
        if term.operator in ("min", "max"):
            switches.append(Term("-", term.operands))
        elif term.operator in ("abs", "relu", "sign", "sqrt"):
            switches.append(term.operands[0])
    structures = number_structures(*switches)
    return list({structures[switch]: switch for switch in switches if find_variables(switch)}.values())


class PieceSearch:
    """Finds points on the pieces between the zeros of `switches`, which random points can miss."""

    def __init__(self, switches: Sequence[Term], domain: Domain, budget: Budget) -> None:
        self._switches, self._domain, self._budget = switches, domain, budget

    def generate_points(self, samples: Sequence[Point]) -> Iterator[Point]:
        """Yield the points of lines through two `samples`, and towards each sign that no sample has."""
        names = dict.fromkeys(name for switch in self._switches for name in find_variables(switch))
        for start in samples[: min(len(names), 2)]:
            for name in names:
                yield from _list_cell_points(start, name, self._divide_line(start, name))
        if len(names) < 2:
            return
        for switch in self._switches:
            for signed_switch in (switch, -switch):
                yield from self._climb_switch(signed_switch, samples)

    def _climb_switch(self, switch: Term, points: Sequence[Point]) -> Iterator[Point]:
        """Raise `switch` along one axis after another, until it is positive."""
        for name in 2 * find_variables(switch):
            heights = []
            for index, point in enumerate(points):
                if real := try_evaluate(switch, point, self._budget):
                    if real.value > 0:
                        return
                    heights.append((real.value, index))
            if not heights:
                return
            # Of equally high points, the middle one is furthest from the next kink.
            max_height = max(heights)[0]
            highest_indexes = [index for height, index in heights if height == max_height]
            start = points[highest_indexes[len(highest_indexes) // 2]]
            cells = self._divide_line(start, name)
            yield from _list_cell_points(start, name, cells)
            # A maximum is at the boundary of a cell.
            points = _list_cell_points(
                start, name, [(low, min(high, low + _EDGE_WIDTH)) for low, high in cells]
            )

    def _divide_line(self, start: Point, name: str) -> list[Bounds]:
        """Divide the line through `start` along the axis `name` at the zeros and extrema of the switches."""
        if bounds := self._domain[name]:
            grid = [
                bounds[0],
                *(bounds[0] + (bounds[1] - bounds[0]) * share for share in _GRID_SHARES),
                bounds[1],
            ]
        else:
            grid = sorted(sign * magnitude for magnitude in _GRID_MAGNITUDES for sign in (1, -1))
        for switch in self._switches:
            # Between its extrema a function has at most one zero, which a change of sign reveals.
            for function in (differentiate_term(switch, name), switch):
                if name in find_variables(function):
                    grid = sorted({*grid, *self._find_zeros(function, start, name, grid)})
        min_width = _compute_min_width(grid)
        return [(low, high) for low, high in pairwise(grid) if high - low > min_width]

    def _find_zeros(
        self, function: Term, start: Point, name: str, grid: list[Fraction]
    ) -> Iterator[Fraction]:
        def evaluate_at(coordinate: Fraction) -> Fraction:
            real = try_evaluate(function, {**start, name: coordinate}, self._budget)
            return real.value if real else Fraction(0)

        precision = _compute_min_width(grid) / 10
        for (low, low_value), (high, high_value) in pairwise((x, evaluate_at(x)) for x in grid):
            if low_value * high_value >= 0:
                continue
            # The secant is exact for a linear function, which most switches are.
            if not evaluate_at(secant := low - low_value * (high - low) / (high_value - low_value)):
                yield secant
                continue
            while high - low > precision:
                middle = (low + high) / 2
                low, high = (middle, high) if evaluate_at(middle) * low_value > 0 else (low, middle)
            yield high


def _list_cell_points(start: Point, name: str, cells: Sequence[Bounds]) -> list[Point]:
    return [{**start, name: low + (high - low) * _CELL_SHARE} for low, high in cells]


def _compute_min_width(grid: Sequence[Fraction]) -> Fraction:
    """Return the width below which a cell is taken to lie between two approximations of one zero."""
    return _MIN_CELL_WIDTH * min(Fraction(1), grid[-1] - grid[0])
