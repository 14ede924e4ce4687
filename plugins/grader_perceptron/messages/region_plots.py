"""Plots a region, alone or with the lines of a net."""

from collections.abc import Sequence
from copy import replace
from fractions import Fraction
from functools import lru_cache

from grader.api import Block, Line, Plot, PlotPoint, PlotPolygon, Point
from grader.toolkit.threshold.net import MAX_DRAWN_UNITS
from grader.toolkit.threshold.weighted_net import WeightedNet, list_first_layer_lines
from grader_perceptron.solvers.formula_region import FormulaRegion
from grader_perceptron.solvers.polygon_union import PolygonUnion

_MAX_SHADED_LINES = 6
_MAX_DRAWN_PIECES = 200


def plot_region(
    region: PolygonUnion | FormulaRegion, caption: str, points: Sequence[PlotPoint], lines: Sequence[Line]
) -> list[Block]:
    """Fill `region`, and add `points` and `lines`. Return [] for a formula with too many convex pieces."""
    if isinstance(region, PolygonUnion):
        return [Plot(caption, points, lines, [PlotPolygon(outline) for outline in region.outlines])]
    plot = _plot_formula(region)
    return [replace(plot, caption=caption, points=points, lines=lines)] if plot else []


def list_net_lines(net: WeightedNet) -> list[Line]:
    """Return the lines of the first layer. Many lines are not shaded, and very many are omitted."""
    lines = list_first_layer_lines(net)
    if len(lines) <= _MAX_SHADED_LINES:
        return lines
    return [replace(line, shaded=False) for line in lines] if len(lines) <= MAX_DRAWN_UNITS else []


def list_formula_lines(region: FormulaRegion) -> list[Line]:
    """Return the lines of the inequalities, or [] if there are very many."""
    if len(region.lines) > MAX_DRAWN_UNITS:
        return []
    return [Line(Fraction(a), Fraction(b), Fraction(c), shaded=False) for a, b, c in region.lines]


@lru_cache(maxsize=64)
def _plot_formula(region: FormulaRegion) -> Plot | None:
    if region.convex_pieces is None or len(region.convex_pieces) > _MAX_DRAWN_PIECES:
        return None
    pieces = [
        [
            Line(Fraction(side.coefficients[0]), Fraction(side.coefficients[1]), Fraction(side.constant))
            for side in piece
        ]
        for piece in region.convex_pieces
    ]
    return Plot("", region=pieces, extent=_compute_extent(region))


def _compute_extent(region: FormulaRegion) -> list[Point]:
    """Return a box around the corners, with a margin that shows the unbounded parts."""
    # Without corners, the point of each line that is nearest to the origin keeps that line in view.
    points = region.corners or [
        (Fraction(-a * c, a * a + b * b), Fraction(-b * c, a * a + b * b)) for a, b, c in region.lines
    ]
    xs, ys = zip(*points, strict=True)
    margin = Fraction(max(max(xs) - min(xs), max(ys) - min(ys)), 3) or Fraction(2)
    return [(min(xs) - margin, min(ys) - margin), (max(xs) + margin, max(ys) + margin)]
