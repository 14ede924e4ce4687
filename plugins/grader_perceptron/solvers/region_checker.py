"""Compares a net with a region on the whole plane.

Both are constant on each cell of the arrangement of the region's lines and the lines of the net's units.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import replace
from itertools import groupby
from typing import Protocol

from msgspec import Struct

from grader.api import Budget, Point, Undecided
from grader.toolkit.boolean.backend import TruthTables
from grader.toolkit.threshold.integer_net import IntegerNet, IntegerUnit
from grader_perceptron.solvers.arrangement import LineCells
lazy from grader_perceptron.solvers.geometry import CanonicalLine, canonicalize_line

INPUTS = ("x1", "x2")
MAX_CROSSINGS = 4_000_000
MAX_LINES = 5000
"""The memory of one `LineCells` is quadratic in the number of lines."""


class Region(Protocol):
    """A set of points that is a union of cells of the arrangement of its `lines`."""

    @property
    def lines(self) -> Sequence[CanonicalLine]: ...

    def select_cells(self, cells: LineCells) -> int:
        """Return the `cells` that belong to the region."""


class MismatchedCells(Struct, frozen=True):
    """The `mask` of the `cells` in which the net is wrong."""

    cells: LineCells
    mask: int

    @property
    def has_area(self) -> bool:
        return bool(self.mask & self.cells.faces)

    def choose_point(self) -> Point:
        """Return a point at which the net is wrong, if possible in a face."""
        return self.cells.choose_point(self.mask & self.cells.faces or self.mask)


class RegionChecker:
    """Compares `net` with `region`, on faces only unless `checks_boundary`."""

    def __init__(
        self, region: Region, net: IntegerNet, *, checks_boundary: bool, budget: Budget | None = None
    ) -> None:
        self.region, self.net, self._checks_boundary = region, net, checks_boundary
        self._budget = budget or Budget(MAX_CROSSINGS, "Comparing the net with the region")
        self.first_layer: dict[str, tuple[CanonicalLine, bool]] = {}
        """The result of `canonicalize_line` for each unit whose only sources are inputs."""
        later_units = []
        for unit in net.units:
            if unit.sources and all(source in INPUTS for source in unit.sources):
                self.first_layer[unit.name] = canonicalize_line(*_get_input_weights(unit), unit.bias)
            else:
                later_units.append(unit)
        groups = groupby(later_units, lambda unit: any(_get_input_weights(unit)))
        self._unit_groups = [(reads_inputs, list(units)) for reads_inputs, units in groups]
        self._lines = list(dict.fromkeys([*region.lines, *(line for line, _ in self.first_layer.values())]))

    @property
    def has_mixed_units(self) -> bool:
        """True if some unit has both inputs and units as its sources."""
        return any(reads_inputs for reads_inputs, _ in self._unit_groups)

    def iter_mismatches(self, first_line: CanonicalLine | None = None) -> Iterator[MismatchedCells]:
        """Check the cells along each line, including the lines that the check itself discovers."""
        lines, net_size = self._lines, self.net.size
        if first_line in lines:
            lines.insert(0, lines.pop(lines.index(first_line)))
        bit_length = max(abs(coefficient) for line in lines for coefficient in line).bit_length()
        crossing_cost = 1 + bit_length // 100 + (bit_length // 250) ** 2
        index = 0
        while index < len(lines):
            if len(lines) > MAX_LINES:
                raise Undecided(f"The net exceeds the limit of {MAX_LINES:,} different lines")
            self._budget.spend(len(lines) * crossing_cost + net_size // 2)
            cells = LineCells(lines[index], tuple(lines))
            checked = cells.all if self._checks_boundary else cells.faces
            if (firing := self._evaluate_net(cells, checked)) is not None:
                index += 1
                if mask := (firing ^ self.region.select_cells(cells)) & checked:
                    yield MismatchedCells(cells, mask)

    def find_mismatch(self) -> MismatchedCells | None:
        """Return the first mismatch with an area, or else the first mismatch, or None."""
        first = None
        for mismatch in self.iter_mismatches():
            if mismatch.has_area:
                return mismatch
            first = first or mismatch
        return first

    def _evaluate_net(self, cells: LineCells, checked: int) -> int | None:
        """Return the cells in which the net fires, or None after adding lines that `cells` lacks."""
        is_closed = self.net.at_zero == "positive"
        firing = {
            name: cells.select_side(line, is_reversed=is_reversed, is_closed=is_closed)
            for name, (line, is_reversed) in self.first_layer.items()
        }
        for reads_inputs, units in self._unit_groups:
            if not reads_inputs:
                backend = TruthTables(cells.count, self._budget)
                firing, _ = replace(self.net, units=units).evaluate_units(backend, firing)
                continue
            for unit in units:
                sides = [
                    (*canonicalize_line(*_get_input_weights(unit), bias), mask)
                    for bias, mask in self._partition_by_bias(unit, firing, checked).items()
                ]
                if new_lines := [line for line, _, _ in sides if line not in cells.signs]:
                    self._lines += new_lines
                    return None
                firing[unit.name] = sum(
                    cells.select_side(line, is_reversed=is_reversed, is_closed=is_closed) & mask
                    for line, is_reversed, mask in sides
                )
        return firing[self.net.units[-1].name]

    def _partition_by_bias(self, unit: IntegerUnit, firing: dict[str, int], checked: int) -> dict[int, int]:
        """Partition the `checked` cells by the bias of `unit` plus the contribution of its source units."""
        masks = {unit.bias: checked}
        for source, weight in zip(unit.sources, unit.weights, strict=True):
            if source in INPUTS:
                continue
            self._budget.spend(len(masks))
            refined: defaultdict[int, int] = defaultdict(int)
            for bias, mask in masks.items():
                for value, source_mask in zip(
                    self.net.values, (~firing[source], firing[source]), strict=True
                ):
                    if mask & source_mask:
                        refined[bias + weight * value] |= mask & source_mask
            masks = refined
        return masks


def _get_input_weights(unit: IntegerUnit) -> tuple[int, int]:
    weights = dict(zip(unit.sources, unit.weights, strict=True))
    return weights.get(INPUTS[0], 0), weights.get(INPUTS[1], 0)
