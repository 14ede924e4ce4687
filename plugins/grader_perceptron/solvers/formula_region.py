"""A region that is a Boolean formula over linear inequalities."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from grader.api import Point
from grader.toolkit.boolean.backend import TruthTables
from grader.toolkit.boolean.formula import Formula
from grader.toolkit.boolean.normal_forms import DNF, compute_normal_form
from grader.toolkit.boolean.target import TargetFunction
from grader.toolkit.linear.inequalities import Inequality
from grader_perceptron.solvers.arrangement import BELOW, VERTEX, LineCells, iter_single_cells
lazy from grader_perceptron.solvers.geometry import CanonicalLine, canonicalize_line


class FormulaRegion:
    """The points at which `formula` is true. Its variables are the keys of `inequalities`.

    Each inequality has integer coefficients, which are not both 0.
    """

    def __init__(self, formula: Formula, inequalities: Mapping[str, Inequality]) -> None:
        self.formula, self.inequalities = formula, inequalities
        self._sides = {name: canonicalize_inequality(inequality) for name, inequality in inequalities.items()}
        self.lines = list(dict.fromkeys(line for line, _ in self._sides.values()))

    def select_cells(self, cells: LineCells) -> int:
        """Return the `cells` in the region."""
        values = {
            name: cells.select_side(
                line, is_reversed=is_reversed, is_closed=not self.inequalities[name].strict
            )
            for name, (line, is_reversed) in self._sides.items()
        }
        return self.formula.build_function(TruthTables(cells.count), values)

    @cached_property
    def arrangement(self) -> list[tuple[LineCells, int]]:
        """The cells along each line, and those of them in the region."""
        return [(cells := LineCells(line, self.lines), self.select_cells(cells)) for line in self.lines]

    @cached_property
    def boundary_lines(self) -> list[CanonicalLine]:
        """The lines that somewhere have the region on only one side."""
        return [cells.line for cells, inside in self.arrangement if _select_boundary_segments(cells, inside)]

    @cached_property
    def corners(self) -> list[Point]:
        """The points where the boundary turns or crosses itself."""
        corners: list[Point] = []
        for cells, inside in self.arrangement:
            # A shift by 4 bits moves each segment onto its predecessor.
            segments, changes = _select_boundary_segments(cells, inside), inside ^ inside >> 4
            vertices = ((changes | changes >> BELOW) & (segments | segments >> 4)) << VERTEX & cells.all
            corners += map(cells.choose_point, iter_single_cells(vertices))
        return list(dict.fromkeys(corners))

    @cached_property
    def convex_pieces(self) -> list[Sequence[Inequality]] | None:
        """The terms of the disjunctive normal form, or None if there are too many."""
        terms = compute_normal_form(TargetFunction(tuple(self.inequalities), formula=self.formula), DNF)
        if terms is None:
            return None
        complements = {name: inequality.get_complement() for name, inequality in self.inequalities.items()}
        return [
            [complements[name] if is_negated else self.inequalities[name] for name, is_negated in term]
            for term in terms
        ]

    def is_constant(self, *, checks_boundary: bool) -> bool:
        """Return True if the region is empty or the plane. Only area counts unless `checks_boundary`."""
        if not checks_boundary:
            return not self.boundary_lines
        return all(inside in (0, cells.all) for cells, inside in self.arrangement)


def canonicalize_inequality(inequality: Inequality) -> tuple[CanonicalLine, bool]:
    """Apply `canonicalize_line` to an `inequality` with integer coefficients."""
    return canonicalize_line(*map(int, [*inequality.coefficients, inequality.constant]))


def _select_boundary_segments(cells: LineCells, inside: int) -> int:
    """Return the upper face of each segment that has the region on only one side."""
    return (inside ^ inside >> BELOW) & cells.above
