"""Generates the region of `perceptron/region`, with small integers."""

from collections.abc import Mapping
from itertools import batched, combinations
from math import gcd
from typing import override

from msgspec import Struct

from grader.api import Flag, Generator, Record, SeededRandom, TextTree, Whole
from grader.toolkit.algebra.formatting import format_terms, to_ascii_operators
from grader_perceptron.solvers.formula_region import FormulaRegion
from grader_perceptron.solvers.geometry import (
    Corner,
    Polygon,
    compute_convex_hull,
    compute_double_area,
    compute_turn,
    list_edges,
    list_turns,
)
from grader_perceptron.solvers.region import RegionProblem
from grader_perceptron.solvers.region_checker import INPUTS

_MAX_INNER_POINT_ATTEMPTS = 50
_NORMALS = ((1, 0), (0, 1), *((a, b) for a in (1, 2, 3) for b in (-3, -2, -1, 1, 2, 3) if gcd(a, b) == 1))
"""No two are parallel."""


class RegionSettings(Struct, frozen=True):
    """The keys of `generate`."""

    corners: int
    convex: bool
    largest: int
    inequalities: int | None


class RegionGenerator(Generator[RegionProblem, RegionSettings]):
    """Draws a polygon with no nearly straight corner, or a formula that needs all its inequalities."""

    settings = Record(
        RegionSettings,
        corners=Whole(3, 8).optional(4, "The number of corners."),
        convex=Flag().optional(
            default=True, doc="With `no`, one corner points inwards, which takes four corners or more."
        ),
        largest=Whole(3, 50).optional(5, "The maximum absolute value of a coordinate."),
        inequalities=Whole(2, 4).optional(
            None,
            "With a number, a `region` of so many inequalities in place of a polygon: their AND, "
            "or with `convex: no` an OR.",
        ),
    )

    @override
    def draw(
        self, settings: RegionSettings, fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        if settings.inequalities:
            return {"region": _draw_formula(settings, settings.inequalities, dice)}
        return {"polygons": [[list(corner) for corner in _draw_polygon(settings, dice)]]}

    @override
    def fair(self, settings: RegionSettings, problem: RegionProblem) -> bool:
        if isinstance(problem.region, FormulaRegion):
            return _is_fair_formula(settings, problem.region)
        return _is_fair_polygon(settings, problem.region.polygons[0])


def _draw_polygon(settings: RegionSettings, dice: SeededRandom) -> Polygon:
    limit, hull_size = settings.largest, max(3, settings.corners if settings.convex else settings.corners - 1)

    def draw_point() -> Corner:
        return dice.draw_integer(-limit, limit), dice.draw_integer(-limit, limit)

    hull = compute_convex_hull(draw_point() for _ in range(hull_size**2))
    polygon = [hull[index] for index in sorted(dice.sample_items(range(len(hull)), hull_size))]
    if not settings.convex and len(polygon) > 2:
        index, edges = dice.draw_integer(1, len(polygon)), list_edges(polygon)
        candidates = (draw_point() for _ in range(_MAX_INNER_POINT_ATTEMPTS))
        inner_points = (point for point in candidates if all(compute_turn(p, q, point) > 0 for p, q in edges))
        polygon.insert(index, next(inner_points, polygon[0]))
    return polygon


def _is_fair_polygon(settings: RegionSettings, polygon: Polygon) -> bool:
    turns = list_turns(polygon)
    axis_parallel_count = sum(p[0] == q[0] or p[1] == q[1] for p, q in list_edges(polygon))
    return (
        len(polygon) == max(settings.corners, 3 if settings.convex else 4)
        and (min(turns) > 0) == settings.convex
        and min(map(abs, turns)) >= 2
        and compute_double_area(polygon) >= settings.largest**2
        and 2 * axis_parallel_count <= len(polygon)
    )


def _draw_formula(settings: RegionSettings, count: int, dice: SeededRandom) -> str:
    # Both directions occur, so that copying the coefficients as weights is never enough.
    relations = dice.shuffle_items([">=", "<=", *(dice.choose_item((">=", "<=")) for _ in range(count - 2))])
    inequalities = []
    for normal, relation in zip(dice.sample_items(_NORMALS, count), relations, strict=True):
        constant = dice.choose_item((-1, 1)) * dice.draw_integer(1, settings.largest)
        left_side = to_ascii_operators(format_terms(zip(normal, INPUTS, strict=True)))
        inequalities.append(f"{left_side} {relation} {constant}")
    if settings.convex:
        return " and ".join(inequalities)
    terms = batched(inequalities, 1 if count == 2 else 2, strict=False)
    return " or ".join(f"({' and '.join(term)})" if len(term) > 1 else term[0] for term in terms)


def _is_fair_formula(settings: RegionSettings, region: FormulaRegion) -> bool:
    is_in_range = all(abs(x) <= settings.largest for corner in region.corners for x in corner)
    # Corners that nearly coincide are hard to see in the plot.
    is_legible = all(abs(x - u) + abs(y - v) >= 1 for (x, y), (u, v) in combinations(region.corners, 2))
    return len(region.boundary_lines) == settings.inequalities and is_in_range and is_legible
