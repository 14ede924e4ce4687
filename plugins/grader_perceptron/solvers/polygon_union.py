"""A region that is a union of polygons."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from math import lcm

from grader.api import Point
from grader_perceptron.solvers.arrangement import BELOW, EDGE, LineCells
lazy from grader_perceptron.solvers.geometry import (
    CanonicalLine,
    Corner,
    Polygon,
    canonicalize_line,
    compute_convex_hull,
    get_left_half_plane,
    list_edges,
    orient_counterclockwise,
)


class PolygonUnion:
    """The closed union of the polygons with the corners `outlines`."""

    def __init__(self, outlines: Sequence[Sequence[Point]]) -> None:
        # A corner may be repeated at once, as the first often is at the end.
        self.outlines = [
            [p for p, q in zip(outline, [*outline[1:], outline[0]], strict=True) if p != q]
            for outline in outlines
        ]
        self.scale = lcm(*{x.denominator for outline in outlines for corner in outline for x in corner})

    @cached_property
    def scaled_outlines(self) -> list[Polygon]:
        """`outlines` multiplied by `scale`."""
        return [[(int(x * self.scale), int(y * self.scale)) for x, y in outline] for outline in self.outlines]

    @cached_property
    def polygons(self) -> list[Polygon]:
        """`scaled_outlines` in counterclockwise order."""
        return list(map(orient_counterclockwise, self.scaled_outlines))

    @cached_property
    def hull(self) -> Polygon:
        return compute_convex_hull(corner for polygon in self.polygons for corner in polygon)

    @cached_property
    def hull_region(self) -> PolygonUnion:
        return PolygonUnion([self.unscale_corners(self.hull)])

    @cached_property
    def edge_lines(self) -> list[list[CanonicalLine]]:
        return [
            [canonicalize_line(*get_left_half_plane(p, q, self.scale))[0] for p, q in list_edges(polygon)]
            for polygon in self.polygons
        ]

    @cached_property
    def lines(self) -> list[CanonicalLine]:
        return [line for lines in self.edge_lines for line in lines]

    def unscale_corners(self, corners: Iterable[Corner]) -> list[Point]:
        """Divide `corners` by `scale`."""
        return [(Fraction(x, self.scale), Fraction(y, self.scale)) for x, y in corners]

    def select_cells(self, cells: LineCells) -> int:
        """Return the `cells` in the region. On each side of their line, every crossed edge toggles that."""
        a, b, c = cells.line
        c *= self.scale
        above, below = cells.above, cells.above << BELOW
        faces = vertices = 0
        for polygon, lines in zip(self.polygons, self.edge_lines, strict=True):
            heights = [a * x + b * y + c for x, y in polygon]
            interior = 0
            for p, q, line in zip(heights, [*heights[1:], heights[0]], lines, strict=True):
                if (p <= 0 <= q or q <= 0 <= p) and p != q:
                    vertex = cells.signs[line][1]
                    vertices |= vertex
                    interior ^= -vertex & ((above if max(p, q) else 0) | (below if min(p, q) else 0))
            faces |= interior
        edges = ((faces | faces >> BELOW) & above) << EDGE
        return (faces | edges | edges << 1 | vertices) & cells.all
