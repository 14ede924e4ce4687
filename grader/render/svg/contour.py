"""Traces the curve on which a polynomial changes its sign, by marching squares."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from math import ceil, lcm

from msgspec import Struct

from grader.api import PolynomialCurve
from grader.render.svg.geometry import PixelPoint, interpolate_point
from grader.render.svg.viewport import Axis, Viewport

_CELL_PIXELS = 4

type _Node = tuple[int, int]
"""The column and the row of a sample, from the bottom left."""
type _Crossing = tuple[_Node, _Node]
"""A positive sample, and a neighbor that is not positive or is outside the grid."""


class Contour(Struct, frozen=True):
    """`outlines` enclose the positive area. `arcs` are their parts that do not follow the frame."""

    outlines: Sequence[Sequence[PixelPoint]]
    arcs: Sequence[Sequence[PixelPoint]]


def trace_contour(curve: PolynomialCurve, viewport: Viewport) -> Contour:
    """Trace `curve` through exact samples. A feature between two neighboring samples is not detected."""
    width, height = viewport.size
    column_count, row_count = ceil(width / _CELL_PIXELS), ceil(height / _CELL_PIXELS)
    values = _sample_polynomial(
        curve, _divide_axis(viewport.x, column_count), _divide_axis(viewport.y, row_count)
    )

    def project_crossing(crossing: _Crossing) -> PixelPoint:
        inner, outer = crossing
        fraction = values[inner] / (values[inner] - values[outer]) if outer in values else 0
        column, row = interpolate_point(inner, outer, fraction)
        return column * width / column_count, height - row * height / row_count

    outlines, arcs = [], []
    for loop in _trace_loops({node for node, value in values.items() if value > 0}):
        outlines.append([project_crossing(crossing) for crossing in loop])
        runs = groupby([*loop, loop[0]], key=lambda crossing: crossing[1] in values)
        arcs += [[project_crossing(crossing) for crossing in run] for is_inside, run in runs if is_inside]
    return Contour(outlines, [arc for arc in arcs if len(set(arc)) > 1])


def _divide_axis(axis: Axis, cell_count: int) -> tuple[list[int], int]:
    """Return the numerators of evenly spaced coordinates, and their common denominator."""
    start, spacing = (axis.first - Fraction(1, 2)) * axis.step, axis.tick_count * axis.step / cell_count
    denominator = lcm(start.denominator, spacing.denominator)
    first, step = int(start * denominator), int(spacing * denominator)
    return [first + index * step for index in range(cell_count + 1)], denominator


def _sample_polynomial(
    curve: PolynomialCurve, x_axis: tuple[list[int], int], y_axis: tuple[list[int], int]
) -> dict[_Node, int]:
    """Return the values at all nodes, multiplied by one positive integer."""
    (xs, x_denominator), (ys, y_denominator) = x_axis, y_axis
    terms = [(Fraction(c, x_denominator**i * y_denominator**j), i, j) for c, i, j in curve.terms]
    scale = lcm(*[coefficient.denominator for coefficient, _, _ in terms])
    integer_terms = [(int(coefficient * scale), i, j) for coefficient, i, j in terms]
    degree = max([i for _, i, _ in terms], default=0)
    values: dict[_Node, int] = {}
    for row, y in enumerate(ys):
        coefficients = [0] * (degree + 1)
        for coefficient, i, j in integer_terms:
            coefficients[i] += coefficient * y**j
        totals = [0] * len(xs)
        for coefficient in reversed(coefficients):  # Horner's method
            totals = [total * x + coefficient for total, x in zip(totals, xs, strict=True)]
        values |= {(column, row): total for column, total in enumerate(totals)}
    return values


def _trace_loops(positive: set[_Node]) -> Iterator[list[_Crossing]]:
    """Yield the closed boundaries of the `positive` nodes."""
    unvisited = {
        ((x, y), neighbor): None
        for x, y in positive
        for neighbor in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1))
        if neighbor not in positive
    }
    while unvisited:
        crossing, loop = next(iter(unvisited)), []
        while crossing in unvisited:
            del unvisited[crossing]
            loop.append(crossing)
            crossing = _find_next_crossing(crossing, positive)
        yield loop


def _find_next_crossing(crossing: _Crossing, positive: set[_Node]) -> _Crossing:
    """Cross the cell ahead, with the positive node on the left."""
    inner, outer = crossing
    dx, dy = inner[1] - outer[1], outer[0] - inner[0]
    left, right = (inner[0] + dx, inner[1] + dy), (outer[0] + dx, outer[1] + dy)
    if left not in positive:
        return inner, left
    return (right, outer) if right in positive else (left, right)
