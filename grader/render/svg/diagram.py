"""Draws nets and automata from left to right."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import dist

from markupsafe import Markup

from grader.api import Diagram, Message, Vertex
from grader.render.markup import build_markup
from grader.render.svg.elements import (
    ACCENT_COLOR,
    ALERT_COLOR,
    MUTED_COLOR,
    SOFT_ACCENT_COLOR,
    SURFACE_COLOR,
    TEXT_COLOR,
    LegendEntry,
    SvgFigure,
    draw_circle,
    draw_label,
    draw_polygon,
    draw_rectangle,
    draw_text,
    format_coordinates,
    render_legend_icon,
    render_svg,
)
from grader.render.svg.geometry import Box, PixelPoint, estimate_text_width, interpolate_point, truncate_label
from grader.render.svg.layout import LayoutEdge, NodeSize, compute_layout
from grader.render.text import render_text

MAX_VERTICES, MAX_EDGES = 40, 120
_RADIUS_BY_ROLE = frozendict(input=13, unit=18, output=22)
_BEND_RADIUS = 26
_ARROWHEAD_LENGTH = 9
_OUTPUT_ARROW_LENGTH = 21
_INNER_TEXT_STYLE = Markup('font-weight="600"')
_NAME_STYLE = build_markup(t'fill="{ACCENT_COLOR}"')
_INPUT_STYLE = build_markup(t'fill="{SURFACE_COLOR}" stroke="{MUTED_COLOR}"')
_UNIT_STYLE = build_markup(t'fill="{SURFACE_COLOR}" stroke="{TEXT_COLOR}" stroke-width="1.5"')
_ACTIVE_VERTEX_STYLE = build_markup(t'fill="{SOFT_ACCENT_COLOR}" stroke="{ACCENT_COLOR}" stroke-width="2.6"')
_OUTPUT_RING_STYLE = build_markup(t'fill="none" stroke="{TEXT_COLOR}"')
_DASHED_STYLE = Markup('stroke-dasharray="5 3"')
_INHIBITORY_RING_STYLE = build_markup(
    t'r="4.5" fill="{SURFACE_COLOR}" stroke="{ALERT_COLOR}" stroke-width="1.6"'
)


def is_drawable(diagram: Diagram) -> bool:
    """Return True if `diagram` is not empty, and small enough for a legible figure."""
    return 0 < len(_list_vertices(diagram)) <= MAX_VERTICES and len(diagram.edges) <= MAX_EDGES


def draw_diagram(diagram: Diagram) -> SvgFigure:
    """Draw a diagram that `is_drawable`."""
    vertices = _list_vertices(diagram)
    index_by_name = {vertex.name: index for index, vertex in enumerate(vertices)}
    edge_labels = [truncate_label(edge.label, 10) for edge in diagram.edges]
    layout = compute_layout(
        tuple(map(_measure_vertex, vertices)),
        tuple(
            LayoutEdge(
                index_by_name[edge.source],
                index_by_name[edge.target],
                estimate_text_width(label) / 2 + 3 if label else 0,
            )
            for edge, label in zip(diagram.edges, edge_labels, strict=True)
        ),
    )
    elements: list[Markup] = []
    for path, edge in zip(layout.paths, diagram.edges, strict=True):
        elements += draw_edge(tuple(path), inhibits=edge.inhibits, is_active=edge.is_active)
    for label_box, label in zip(layout.edge_label_boxes, edge_labels, strict=True):
        if label_box:
            elements += draw_label(label_box, label)
    source_names = {edge.source for edge in diagram.edges if edge.source != edge.target}
    for vertex, box, name_box in zip(vertices, layout.vertex_boxes, layout.name_boxes, strict=True):
        elements += _draw_vertex(vertex, box, name_box, is_sink=vertex.name not in source_names)
    svg = render_svg(layout.width, layout.height, render_text([diagram], 1000), elements)
    return SvgFigure(svg, layout.width, _build_legend(diagram))


def _list_vertices(diagram: Diagram) -> list[Vertex]:
    """Return the vertices, inputs first. A name that occurs only in an edge is an input."""
    vertex_by_name = {vertex.name: vertex for vertex in diagram.vertices}
    for edge in diagram.edges:
        for name in (edge.source, edge.target):
            if name not in vertex_by_name:
                vertex_by_name[name] = Vertex(name, "input")
    return sorted(vertex_by_name.values(), key=lambda vertex: vertex.role != "input")


def _get_vertex_texts(vertex: Vertex) -> tuple[str, str]:
    """Return the text inside `vertex` and the text above it."""
    name = truncate_label(vertex.name, 14)
    if vertex.value:
        name += f" = {truncate_label(vertex.value, 10)}"
    return (truncate_label(vertex.label, 10), name) if vertex.label else (name, "")


def _measure_vertex(vertex: Vertex) -> NodeSize:
    inner_text, name = _get_vertex_texts(vertex)
    radius, padding = _RADIUS_BY_ROLE[vertex.role], 10 if vertex.role == "output" else 6
    half_width = max(radius, estimate_text_width(inner_text) / 2 + padding)
    return NodeSize(half_width, radius, estimate_text_width(name) / 2)


def _draw_vertex(vertex: Vertex, box: Box, name_box: Box, *, is_sink: bool) -> Iterator[Markup]:
    is_active = vertex.value == "1"
    if vertex.role == "input":
        yield draw_rectangle(box, 7, _ACTIVE_VERTEX_STYLE if is_active else _INPUT_STYLE)
    else:
        yield draw_rectangle(box, box.half_height, _ACTIVE_VERTEX_STYLE if is_active else _UNIT_STYLE)
    if vertex.role == "output":
        ring = box.add_margin(-4)
        yield draw_rectangle(ring, ring.half_height, _OUTPUT_RING_STYLE)
        if is_sink:
            right = box.x + box.half_width
            yield from draw_edge(((right, box.y), (right + _OUTPUT_ARROW_LENGTH, box.y)), inhibits=False)
    inner_text, name = _get_vertex_texts(vertex)
    yield draw_text(box.x, box.y, inner_text, _INNER_TEXT_STYLE)
    if name:
        yield from draw_label(name_box, name, _NAME_STYLE, has_border=False)


@lru_cache(maxsize=4096)
def draw_edge(
    path: Sequence[PixelPoint], *, inhibits: bool, is_active: bool = False
) -> tuple[Markup, Markup]:
    """Draw the line and the head of an arrow. An inhibitory edge is dashed and ends in a ring."""
    tip, base = path[-1], _move_towards(path[-1], path[-2], _ARROWHEAD_LENGTH)
    commands = [f"M{format_coordinates(path[:1])}"]
    for previous, bend, following in zip(path, path[1:], path[2:], strict=False):
        start, end = (
            _move_towards(bend, neighbor, min(_BEND_RADIUS, dist(bend, neighbor) / 2))
            for neighbor in (previous, following)
        )
        commands.append(f"L{format_coordinates([start])}Q{format_coordinates([bend, end])}")
    commands.append(f"L{format_coordinates([base])}")
    color = ALERT_COLOR if inhibits else ACCENT_COLOR if is_active else MUTED_COLOR
    line = build_markup(
        t'<path d="{"".join(commands)}" fill="none" stroke="{color}" '
        t'stroke-width="{3 if is_active else 1.3}" {_DASHED_STYLE if inhibits else ""}/>'
    )
    if inhibits:
        return line, draw_circle(interpolate_point(base, tip, 0.5), _INHIBITORY_RING_STYLE)
    dx, dy = tip[0] - base[0], tip[1] - base[1]
    corners = [tip, *((base[0] + spread * dy, base[1] - spread * dx) for spread in (0.38, -0.38))]
    return line, draw_polygon(corners, build_markup(t'fill="{color}"'))


def _move_towards(start: PixelPoint, target: PixelPoint, distance: float) -> PixelPoint:
    return interpolate_point(start, target, distance / (dist(start, target) or 1))


def _build_legend(diagram: Diagram) -> list[LegendEntry]:
    path = (-13.0, 0.0), (11.0, 0.0)
    legend: list[LegendEntry] = []
    if any(edge.inhibits for edge in diagram.edges):
        legend.append((render_legend_icon(*draw_edge(path, inhibits=False)), Message("excites")))
        legend.append((render_legend_icon(*draw_edge(path, inhibits=True)), Message("inhibits")))
    if any(edge.is_active for edge in diagram.edges):
        icon = render_legend_icon(*draw_edge(path, inhibits=False, is_active=True))
        legend.append((icon, Message("carries a signal")))
    return legend
