"""The plot and the lines of the line editor and the trace editor, in pixels."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, dist, floor

from msgspec import Struct

from grader.api import FieldPath, Frame, Plot, join_sentences, serialize_number
from grader.render.html import render_blocks_html
from grader.render.html.text import render_inline_html
from grader.render.svg.geometry import PixelPoint, Segment, interpolate_point
from grader.render.svg.plot import explain_hidden_line, locate_plot_area
from grader.render.svg.viewport import Axis, Viewport


class SnapAxis(Struct, frozen=True):
    """The positions 0 to `last` are at (position + `offset`) · `numerator` / `denominator`.

    The integers are text, since they may exceed the precision of a JavaScript number.
    """

    name: str
    last: int
    offset: str
    numerator: str
    denominator: str


class PlaneOptions(Struct, frozen=True):
    """The figure as HTML, the left, top, width and height of its plot area, and the grid to snap to.

    `handles` are the positions on that grid for an answer that has no line yet.
    """

    html: str
    area: tuple[float, float, float, float]
    axes: tuple[SnapAxis, SnapAxis]
    handles: Segment


class PlaneFrame(Struct, frozen=True):
    """`segment` has the positive side on its left. It and `marked` are relative to the plot area."""

    html: str
    segment: Segment | None
    handles: Sequence[PixelPoint] | None
    """Two points of `segment`, in steps of the grid."""
    coefficients: Sequence[str] | None
    marked: PixelPoint | None
    path: FieldPath


def build_plane_options(plot: Plot) -> PlaneOptions:
    """Render `plot`, and say where its area is."""
    viewport, corner = locate_plot_area(plot)
    x, y = _subdivide_axis(viewport.x, plot.axes[0]), _subdivide_axis(viewport.y, plot.axes[1])
    handles = (1, y.last // 2), (x.last - 1, y.last // 2)
    return PlaneOptions(render_blocks_html([plot]), (*corner, *viewport.size), (x, y), handles)


def project_frames(plot: Plot, frames: Sequence[Frame]) -> list[PlaneFrame]:
    """Convert the lines and the marked points of `frames` to the pixels of `plot`."""
    viewport, _ = locate_plot_area(plot)
    centers = {point.label: viewport.project_point(point.position) for point in plot.points if point.label}
    return [_project_frame(frame, viewport, centers.get(frame.marked)) for frame in frames]


def _project_frame(frame: Frame, viewport: Viewport, marked: PixelPoint | None) -> PlaneFrame:
    caption, segment, coefficients = frame.caption, None, None
    if frame.line:
        coefficients = list(map(serialize_number, (frame.line.a, frame.line.b, frame.line.c)))
        clipped = viewport.clip_line(frame.line)
        if not (segment := clipped.segment):
            caption = join_sentences(caption, explain_hidden_line(frame.line, clipped))
    handles = segment and _choose_handles(segment, viewport)
    return PlaneFrame(render_inline_html(caption), segment, handles, coefficients, marked, frame.path)


def _choose_handles(segment: Segment, viewport: Viewport) -> list[PixelPoint]:
    """Prefer points of the grid, so that the first step of a drag hardly changes the line."""
    x_factor = _count_subdivisions(viewport.x) / viewport.x_scale
    y_factor = _count_subdivisions(viewport.y) / viewport.y_scale
    start, end = [(x * x_factor, (viewport.size[1] - y) * y_factor) for x, y in segment]
    first, last = max(zip(start, end, strict=True), key=lambda pair: abs(pair[1] - pair[0]))
    integers = range(ceil(min(first, last)), floor(max(first, last)) + 1)
    crossings = [(integer - first) / (last - first) for integer in integers]

    def choose_point(ideal: float) -> PixelPoint:
        def compute_cost(fraction: float) -> float:
            point = interpolate_point(start, end, fraction)
            return abs(fraction - ideal) + dist(point, list(map(round, point)))

        candidates = [fraction for fraction in crossings if abs(fraction - ideal) < 0.2]
        return interpolate_point(start, end, min(candidates, key=compute_cost, default=ideal))

    return [choose_point(0.2), choose_point(0.8)]


def _count_subdivisions(axis: Axis) -> int:
    # Halves give small fractions, but a line must still fit between whole points.
    return 2 if axis.step <= 1 else 4


def _subdivide_axis(axis: Axis, name: str) -> SnapAxis:
    count = _count_subdivisions(axis)
    unit = Fraction(axis.step, count)
    offset = axis.first * count - count // 2
    return SnapAxis(name, axis.tick_count * count, str(offset), str(unit.numerator), str(unit.denominator))
