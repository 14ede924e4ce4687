"""Positions the parts of a diagram. It uses sizes and no text, so that similar nets share a cached layout."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import atan2, cos, dist, sin

from msgspec import Struct

from grader.render.svg.geometry import (
    TEXT_HEIGHT,
    Box,
    PixelPoint,
    Segment,
    choose_label_position,
    interpolate_point,
)
from grader.render.svg.layers import LayeredGraph, assign_layers, assign_y_coordinates, enforce_min_spacing

_DUMMY_NODE_SPACE = 11
_MIN_GAP, _MAX_GAP_SCALE = 30, 1.7
_RIGHT_MARGIN = 24
"""The space for an output's arrow."""
_VERTICAL_LAYOUT_MARGIN = 6
_PARALLEL_EDGE_SPREAD = 44
_LABEL_FRACTIONS = (
    0.6, 0.7, 0.5, 0.78, 0.4, 0.3, 0.22, 0.65, 0.55, 0.45, 0.35, 0.74, 0.82, 0.26, 0.18, 0.86, 0.13,
)  # fmt: skip
"""The candidate positions of a label along its edge, in order of preference."""


class NodeSize(Struct, frozen=True):
    """The size of a vertex, and of the name above it."""

    half_width: float
    half_height: float
    half_name_width: float


class LayoutEdge(Struct, frozen=True):
    """An edge between two vertex indices. `half_label_width` is 0 if it has no label."""

    source: int
    target: int
    half_label_width: float
    half_label_height: float = TEXT_HEIGHT / 2


class Layout(Struct, frozen=True, kw_only=True):
    """The positions of a diagram's vertices and edges, in the order in which they were given."""

    width: float
    height: float
    vertex_boxes: Sequence[Box]
    name_boxes: Sequence[Box]
    paths: Sequence[Sequence[PixelPoint]]
    """Each edge, from the outline of its source to that of its target."""
    edge_label_boxes: Sequence[Box | None]


@lru_cache(maxsize=512)
def compute_layout(
    sizes: tuple[NodeSize, ...], edges: tuple[LayoutEdge, ...], max_width: float | None = None
) -> Layout:
    """Lay out the graph in layers from left to right, with gaps that adapt to `max_width` if it is given."""
    graph = assign_layers(len(sizes), [(edge.source, edge.target) for edge in edges])
    half_widths, space_above, space_below = _compute_node_spaces(graph, sizes, edges)
    ys = assign_y_coordinates(graph, space_above, space_below)
    xs, layer_half_widths, width = _assign_x_coordinates(graph, half_widths, edges, ys, max_width)
    boxes = [Box(xs[node], ys[node], size.half_width, size.half_height) for node, size in enumerate(sizes)]
    name_boxes = [
        Box(box.x, box.y - box.half_height - TEXT_HEIGHT / 2 - 2, size.half_name_width)
        for box, size in zip(boxes, sizes, strict=True)
    ]
    paths = list(_route_edges(graph.routes, boxes, xs, ys, layer_half_widths))
    _assign_ports(paths, graph.routes, boxes)
    obstacles = [*boxes, *(box for box in name_boxes if box.half_width)]
    return Layout(
        width=width,
        height=max((y + space for y, space in zip(ys, space_below, strict=True)), default=0) + 2,
        vertex_boxes=boxes,
        name_boxes=name_boxes,
        paths=paths,
        edge_label_boxes=list(_position_edge_labels(edges, paths, obstacles)),
    )


def compute_vertical_layout(sizes: Sequence[NodeSize], edges: Sequence[LayoutEdge]) -> Layout:
    """Lay out the graph in layers from top to bottom, which is narrower if it has many layers."""
    radii = [max(size.half_width, size.half_height) for size in sizes]
    layout = compute_layout(
        tuple(NodeSize(radius, radius, 0) for radius in radii),
        tuple(
            LayoutEdge(
                edge.source,
                edge.target,
                edge.half_label_width and edge.half_label_height,
                edge.half_label_width,
            )
            for edge in edges
        ),
    )
    boxes = [*layout.vertex_boxes, *filter(None, layout.edge_label_boxes)]
    ys = [box.y + side * box.half_height for box in boxes for side in (-1, 1)]
    ys += [y for path in layout.paths for _, y in path]
    top = min(ys) - _VERTICAL_LAYOUT_MARGIN

    def transpose_box(box: Box) -> Box:
        return Box(box.y - top, box.x, box.half_height, box.half_width)

    return Layout(
        width=max(ys) + _VERTICAL_LAYOUT_MARGIN - top,
        height=layout.width,
        vertex_boxes=list(map(transpose_box, layout.vertex_boxes)),
        name_boxes=list(map(transpose_box, layout.name_boxes)),
        paths=[[(y - top, x) for x, y in path] for path in layout.paths],
        edge_label_boxes=[box and transpose_box(box) for box in layout.edge_label_boxes],
    )


def _compute_node_spaces(
    graph: LayeredGraph, sizes: Sequence[NodeSize], edges: Sequence[LayoutEdge]
) -> tuple[list[float], list[float], list[float]]:
    """Return the space beside each vertex, and the spaces above and below each node."""
    has_labels = any(edge.half_label_width for edge in edges)
    half_widths, space_above, space_below = [], [], []
    for vertex, size in enumerate(sizes):
        loop_labels = [edge.half_label_width for edge in edges if edge.source == edge.target == vertex]
        # A vertex of high degree needs space to fan out its edges.
        degree = len(graph.neighbors[vertex])
        space = size.half_height + min(8 + 5 * degree if has_labels else 4 + 3 * degree, 34)
        space_above.append(space + (TEXT_HEIGHT if size.half_name_width else 0))
        loop_half_width, loop_height = _measure_loops(len(loop_labels), size.half_height)
        space_below.append(space + loop_height)
        half_widths.append(max(size.half_width, size.half_name_width, loop_half_width, *loop_labels))
    dummy_spaces = [_DUMMY_NODE_SPACE] * (len(graph.neighbors) - len(sizes))
    return half_widths, [*space_above, *dummy_spaces], [*space_below, *dummy_spaces]


def _assign_x_coordinates(
    graph: LayeredGraph,
    half_widths: Sequence[float],
    edges: Sequence[LayoutEdge],
    ys: Sequence[float],
    max_width: float | None,
) -> tuple[dict[int, float], dict[int, float], float]:
    """Return each node's x, half the width of each node's layer, and the total width."""
    max_label_width = 2 * max((edge.half_label_width for edge in edges), default=0)
    widths = [
        2 * max(half_widths[node] for node in layer if node < len(half_widths)) for layer in graph.layers
    ]
    gaps = [0.0]
    for previous, layer in pairwise(graph.layers):
        rises = [
            abs(ys[node] - ys[other])
            for node in layer
            for other in graph.neighbors[node]
            if other in previous
        ]
        # Steep edges would cross names, and many edges need space for their labels.
        gaps.append(max(48 + max_label_width * min(1 + len(rises) / 5, 5), 0.9 * max(rises)))
    scale = 1.0
    if max_width is not None:
        scale = min(_MAX_GAP_SCALE, (max_width - 2 - sum(widths) - _RIGHT_MARGIN) / (sum(gaps) or 1))
    xs: dict[int, float] = {}
    layer_half_widths: dict[int, float] = {}
    left = 2.0
    for layer, width, gap in zip(graph.layers, widths, gaps, strict=False):
        left += gap and max(gap * scale, _MIN_GAP + max_label_width)
        xs |= dict.fromkeys(layer, left + width / 2)
        layer_half_widths |= dict.fromkeys(layer, width / 2)
        left += width
    return xs, layer_half_widths, left + _RIGHT_MARGIN


def _route_edges(
    routes: Sequence[Sequence[int]],
    boxes: Sequence[Box],
    xs: Mapping[int, float],
    ys: Sequence[float],
    layer_half_widths: Mapping[int, float],
) -> Iterator[list[PixelPoint]]:
    """Yield each edge's path from center to center. Parallel edges bend apart."""
    multiplicities = Counter(frozenset(route) for route in routes)
    routed_counts: Counter[frozenset[int]] = Counter()
    for route in routes:
        nodes, source, target = frozenset(route), boxes[route[0]], boxes[route[-1]]
        if len(route) == 1:
            yield _route_loop(source, routed_counts[nodes])
        elif multiplicities[nodes] > 1:
            offset = _PARALLEL_EDGE_SPREAD * (routed_counts[nodes] / (multiplicities[nodes] - 1) - 0.5)
            yield [
                source.center,
                ((source.x + target.x) / 2, (source.y + target.y) / 2 + offset),
                target.center,
            ]
        else:
            sides = (-1, 1) if source.x < target.x else (1, -1)
            bends = [
                (xs[node] + side * layer_half_widths[node], ys[node])
                for node in route[1:-1]
                for side in sides
            ]
            yield [source.center, *bends, target.center]
        routed_counts[nodes] += 1


def _assign_ports(
    paths: Sequence[list[PixelPoint]], routes: Sequence[Sequence[int]], boxes: Sequence[Box]
) -> None:
    """Move the ends of `paths` to the outlines of `boxes`, and apart so that no arrowhead hides another."""
    ports_by_side: dict[tuple[int, int], list[tuple[float, int, int]]] = {}
    for edge_index, (path, route) in enumerate(zip(paths, routes, strict=True)):
        if len(route) == 1:
            continue
        for end, (x, y) in ((0, path[1]), (-1, path[-2])):
            box = boxes[route[end]]
            angle = atan2(y - box.y, abs(x - box.x) - box.half_width + box.half_height)
            ports_by_side.setdefault((route[end], 1 if x > box.x else -1), []).append(
                (angle, edge_index, end)
            )
    for (vertex, side), ports in ports_by_side.items():
        ports.sort()
        box, radius = boxes[vertex], boxes[vertex].half_height
        min_gap = min(10 / radius, 2.2 / len(ports))
        offsets = [min_gap * index for index in range(len(ports))]
        angles = enforce_min_spacing([angle for angle, _, _ in ports], offsets)
        for angle, (_, edge_index, end) in zip(angles, ports, strict=True):
            dx = box.half_width - radius + radius * cos(angle)
            paths[edge_index][end] = box.x + side * dx, box.y + radius * sin(angle)


def _route_loop(box: Box, inner_loop_count: int) -> list[PixelPoint]:
    """Return a self-loop below `box`, around the loops that it already has."""
    angle, radius = min(0.35 + 0.5 * inner_loop_count, 1.1), box.half_height
    port_dx, port_y = radius * sin(angle), box.y + radius * cos(angle)
    dx, height = _measure_loops(inner_loop_count + 1, radius)
    bottom = box.y + radius + height
    return [(box.x + port_dx, port_y), (box.x + dx, bottom), (box.x - dx, bottom), (box.x - port_dx, port_y)]


def _measure_loops(loop_count: int, radius: float) -> tuple[float, float]:
    """Return half the width and the height of the nested loops below a vertex."""
    return 4 + 0.85 * radius * loop_count, 1.5 * radius * loop_count


def _position_edge_labels(
    edges: Sequence[LayoutEdge], paths: Sequence[Sequence[PixelPoint]], vertex_boxes: Sequence[Box]
) -> Iterator[Box | None]:
    """Yield a box on each labeled edge, if possible clear of all other edges and labels."""
    segments_by_edge = [list(pairwise(path)) for path in paths]
    obstacles = [*vertex_boxes, *(Box(*path[-1], 9, 9) for path in paths)]
    for edge, path, segments in zip(edges, paths, segments_by_edge, strict=True):
        if not edge.half_label_width:
            yield None
            continue
        # Only what is near the edge can be covered by its label.
        area = _enclose_path(path, edge.half_label_width, edge.half_label_height)
        other_segments = [
            segment
            for others in segments_by_edge
            if others is not segments
            for segment in filter(area.intersects_segment, others)
        ]
        candidates = (
            Box(x, y, edge.half_label_width, edge.half_label_height) for x, y in _iter_label_centers(segments)
        )
        box = choose_label_position(candidates, list(filter(area.overlaps_box, obstacles)), other_segments)
        obstacles.append(box.add_margin(3))
        yield box


def _enclose_path(path: Sequence[PixelPoint], x_margin: float, y_margin: float) -> Box:
    (left, right), (top, bottom) = [(min(values), max(values)) for values in zip(*path, strict=True)]
    return Box(
        (left + right) / 2, (top + bottom) / 2, (right - left) / 2 + x_margin, (bottom - top) / 2 + y_margin
    )


def _iter_label_centers(segments: Sequence[Segment]) -> Iterator[PixelPoint]:
    if len(segments) == 2:
        yield segments[0][1]
    for start, end in segments[1:-1]:
        yield interpolate_point(start, end, 0.5)
    for start, end in sorted(segments, key=lambda segment: -dist(*segment))[:2]:
        yield from (interpolate_point(start, end, fraction) for fraction in _LABEL_FRACTIONS)
