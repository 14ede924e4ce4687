"""Draws points, lines, curves and areas in the plane."""

from collections.abc import Iterator, Sequence
from math import dist

from markupsafe import Markup

from grader.api import Line, Message, Plot, PlotCurve, PolynomialCurve, join_sentences, quote_input
from grader.render.markup import build_markup, join_markup
from grader.render.svg.axes import draw_axes
from grader.render.svg.contour import trace_contour
from grader.render.svg.elements import (
    ACCENT_COLOR,
    ALERT_COLOR,
    AREA_COLOR,
    SURFACE_COLOR,
    TEXT_COLOR,
    LegendEntry,
    SvgFigure,
    draw_circle,
    draw_polygon,
    format_coordinates,
    render_legend_icon,
    render_svg,
)
from grader.render.svg.geometry import PixelPoint, Segment, truncate_label
from grader.render.svg.plot_labels import (
    MAX_LABEL_COUNT,
    MAX_LABEL_LENGTH,
    PlotLabeler,
    ProjectedPoint,
    get_line_label,
)
from grader.render.svg.viewport import ClippedLine, Viewport, choose_viewport

_TOP_MARGIN, _RIGHT_MARGIN, _BOTTOM_MARGIN = 28, 12, 42
_HALF_PLANE_STYLE = build_markup(t'fill="{ACCENT_COLOR}" fill-opacity=".1"')
_POLYGON_STYLE = build_markup(
    t'fill="{AREA_COLOR}" fill-opacity=".2" stroke="{AREA_COLOR}" stroke-width="1.5" stroke-linejoin="round"'
)
_LINE_STYLE = build_markup(t'fill="none" stroke="{ACCENT_COLOR}" stroke-width="2"')
_REGION_STYLE = build_markup(t'fill="{AREA_COLOR}" fill-opacity=".2"')
_RING_STYLE = build_markup(t'r="10.5" fill="none" stroke="{ALERT_COLOR}" stroke-width="2.5"')
_POINT_STYLES = frozendict(
    on=build_markup(t'r="5" fill="{TEXT_COLOR}" stroke="{TEXT_COLOR}" stroke-width="1.6"'),
    off=build_markup(t'r="5" fill="{SURFACE_COLOR}" stroke="{TEXT_COLOR}" stroke-width="1.6"'),
    plain=build_markup(t'r="2.5" fill="{TEXT_COLOR}"'),
)
_ICON_SEGMENT = (-12.0, 4.0), (12.0, 4.0)


def locate_plot_area(plot: Plot) -> tuple[Viewport, PixelPoint]:
    """Return a viewport that fits the contents of `plot`, and its top left corner in the figure."""
    corners = [corner for polygon in plot.polygons for corner in polygon.corners]
    samples = [point for curve in plot.curves if isinstance(curve, PlotCurve) for point in curve.points]
    positions = [point.position for point in plot.points]
    viewport = choose_viewport(
        [*positions, *corners, *samples, *plot.extent], plot.lines, has_equal_scales=plot.has_equal_scales
    )
    return viewport, (draw_axes(viewport, *plot.axes)[0], _TOP_MARGIN)


def draw_plot(plot: Plot) -> SvgFigure:
    """Draw `plot` with its axes."""
    viewport, (left_margin, _) = locate_plot_area(plot)
    lines = [viewport.clip_line(line) for line in plot.lines]
    polygons = [[viewport.project_point(corner) for corner in polygon.corners] for polygon in plot.polygons]
    points = [(viewport.project_point(point.position), point) for point in plot.points]
    elements = [
        draw_axes(viewport, *plot.axes)[1],
        _draw_area([viewport.clip_convex_piece(piece) for piece in plot.region], _REGION_STYLE),
        *(draw_polygon(polygon, _POLYGON_STYLE) for polygon in polygons),
        *_draw_shading([clipped for line, clipped in zip(plot.lines, lines, strict=True) if line.shaded]),
        *(_draw_line(line.segment) for line in lines if line.segment),
        *(_draw_curve(curve, viewport) for curve in plot.curves),
        *PlotLabeler(viewport, points, lines, polygons).draw_labels(plot),
        *_draw_points(points),
    ]
    group = build_markup(t'<g transform="translate({left_margin} {_TOP_MARGIN})">{join_markup(elements)}</g>')
    width, height = (
        left_margin + viewport.size[0] + _RIGHT_MARGIN,
        _TOP_MARGIN + viewport.size[1] + _BOTTOM_MARGIN,
    )
    legend = [*_build_shape_legend(plot), *_build_line_legend(plot, lines)]
    return SvgFigure(render_svg(width, height, plot.caption, [group]), width, legend)


def _draw_points(points: Sequence[ProjectedPoint]) -> Iterator[Markup]:
    # A point in both classes is drawn as a small filled circle inside a hollow one.
    hollow_centers = {center for center, point in points if point.style == "off"}
    for center, point in sorted(points, key=lambda entry: entry[1].style != "off"):
        style = "plain" if point.style == "on" and center in hollow_centers else point.style
        yield draw_circle(center, _POINT_STYLES[style])
    yield from (draw_circle(center, _RING_STYLE) for center, point in points if point.marked)


def _draw_shading(lines: Sequence[ClippedLine]) -> Iterator[Markup]:
    # Several filled half-planes would hide one another, so then only the hatching shows the sides.
    if len(lines) == 1:
        yield draw_polygon(lines[0].positive_region, _HALF_PLANE_STYLE)
    yield from (_draw_hatching(line.segment) for line in lines if line.segment)


def _draw_hatching(segment: Segment) -> Markup:
    """Draw a hatched band along the left of `segment`."""
    (x1, y1), (x2, y2) = segment
    length = dist(*segment)
    dx, dy = 4 * (y2 - y1) / length, 4 * (x1 - x2) / length
    coordinates = format_coordinates([(x1 + dx, y1 + dy), (x2 + dx, y2 + dy)])
    band = build_markup(t'points="{coordinates}" stroke="{ACCENT_COLOR}" stroke-width="8"')
    return build_markup(
        t'<polyline {band} stroke-opacity=".12"/><polyline {band} stroke-dasharray="0 4 1 4"/>'
    )


def _draw_line(points: Sequence[PixelPoint]) -> Markup:
    return build_markup(t'<polyline points="{format_coordinates(points)}" {_LINE_STYLE}/>')


def _draw_curve(curve: PlotCurve | PolynomialCurve, viewport: Viewport) -> Markup:
    if isinstance(curve, PlotCurve):
        return _draw_line([viewport.project_point(point) for point in curve.points])
    contour = trace_contour(curve, viewport)
    return join_markup([_draw_area(contour.outlines, _HALF_PLANE_STYLE), *map(_draw_line, contour.arcs)])


def _draw_area(outlines: Sequence[Sequence[PixelPoint]], style: Markup) -> Markup:
    """Fill `outlines` as one path, so that overlaps are not darker and a reversed outline is a hole."""
    path = "".join([f"M{format_coordinates(outline)}Z" for outline in outlines if outline])
    return build_markup(t'<path d="{path}" {style}/>') if path else Markup()


_CLASS_LEGEND = frozendict(
    on=(render_legend_icon(draw_circle((0, 0), _POINT_STYLES["on"])), Message("positive")),
    off=(render_legend_icon(draw_circle((0, 0), _POINT_STYLES["off"])), Message("negative")),
)
_RING_ICON = render_legend_icon(draw_circle((0, 0), _RING_STYLE))
_POLYGON_ICON = render_legend_icon(
    build_markup(t'<rect x="-10" y="-7" width="20" height="14" {_POLYGON_STYLE}/>')
)
_POSITIVE_AREA_ICON = render_legend_icon(
    build_markup(t'<rect x="-10" y="-7" width="20" height="14" {_HALF_PLANE_STYLE} stroke="{ACCENT_COLOR}"/>')
)
_LINE_ICON = render_legend_icon(_draw_line(_ICON_SEGMENT))
_SHADING_ICON = render_legend_icon(_draw_hatching(_ICON_SEGMENT), _draw_line(_ICON_SEGMENT))


def _build_shape_legend(plot: Plot) -> Iterator[LegendEntry]:
    styles = {point.style for point in plot.points}
    yield from (entry for style, entry in _CLASS_LEGEND.items() if style in styles)
    if any(point.marked for point in plot.points):
        yield _RING_ICON, Message("marked")
    if any(isinstance(curve, PolynomialCurve) for curve in plot.curves):
        yield _POSITIVE_AREA_ICON, Message("positive side")
    labels = dict.fromkeys(polygon.label for polygon in plot.polygons)
    yield from ((_POLYGON_ICON, label) for label in labels if len(label) > MAX_LABEL_LENGTH)


def _build_line_legend(plot: Plot, clipped_lines: Sequence[ClippedLine]) -> Iterator[LegendEntry]:
    lines = list(zip(plot.lines, clipped_lines, strict=True))
    for index, (line, clipped) in enumerate(lines[:MAX_LABEL_COUNT]):
        if not clipped.segment:
            yield Markup(), explain_hidden_line(line, clipped)
        elif len(line.label) > MAX_LABEL_LENGTH:
            yield _LINE_ICON, f"{get_line_label(plot, index)} {truncate_label(line.label, 200)}".strip()
    if any(line.shaded and clipped.segment for line, clipped in lines):
        yield _SHADING_ICON, Message("positive side")


def explain_hidden_line(line: Line, clipped: ClippedLine) -> str:
    """Say why `line`, which has no visible segment, is not drawn."""
    if not (line.a or line.b):
        cause = Message("All weights are 0, so there is no line.")
    elif line.label:
        cause = Message("The line {label} is outside the plot.", label=quote_input(line.label))
    else:
        cause = Message("The line is outside the plot.")
    if not line.shaded:
        return cause
    if clipped.positive_region:
        return join_sentences(cause, Message("The sum is above 0 everywhere in the plot."))
    return join_sentences(cause, Message("The sum is not above 0 anywhere in the plot."))
