"""Positions the controls of the net editor, and draws its edges."""

from collections.abc import Mapping, Sequence
from operator import attrgetter

from msgspec import Struct

from grader.api import Message, NetEditor
from grader.render.markup import join_markup
from grader.render.svg.diagram import MAX_EDGES, MAX_VERTICES, draw_edge
from grader.render.svg.geometry import Box, PixelPoint, estimate_text_width, truncate_label
from grader.render.svg.layout import LayoutEdge, NodeSize, compute_layout, compute_vertical_layout
from grader.web.editors.net_draft import DraftEdge, DraftUnit, NetDraft

_UNIT_RADIUS, _INPUT_RADIUS = 23, 17
_MIN_HALF_TARGET_SIZE = 12
"""WCAG 2.2 requires targets of 24 pixels."""
_CONTROL_FONT_SCALE = 16 / 13


class NetNode(Struct, frozen=True, kw_only=True):
    """The control of a vertex or an edge: a field for `text`, or else a button.

    `item` has the `source`, and an edge's `target` and `inhibits`. `description` is the accessible name.
    """

    item: Mapping[str, str | bool]
    classes: str
    style: str
    description: str
    text: str
    is_field: bool = True
    label: str = ""
    """The name above a unit."""
    arrow: str = ""
    """An edge as SVG."""


class NetLayout(Struct, frozen=True):
    """A figure in CSS pixels."""

    width: float
    height: float
    nodes: Sequence[NetNode]


def lay_out_net(editor: NetEditor, draft: NetDraft, output: str, max_width: int) -> NetLayout | None:
    """Return None if `draft` is too large to draw."""
    constants = {unit.name: unit.constant for unit in draft.units}
    edges = [(edge, unit.name) for unit in draft.units for edge in unit.edges]
    inputs = dict.fromkeys([*editor.inputs, *editor.negated_inputs, *(edge.source for edge, _ in edges)])
    names = [*(name for name in inputs if name not in constants), *constants]
    if len(names) > MAX_VERTICES or len(edges) > MAX_EDGES:
        return None
    labels, indexes = [truncate_label(name, 14) for name in names], {name: i for i, name in enumerate(names)}
    sizes = [
        NodeSize(
            max(_measure_text(constants[name]) + 4, _UNIT_RADIUS),
            _UNIT_RADIUS,
            estimate_text_width(label) / 2,
        )
        if name in constants
        else NodeSize(_measure_text(label, _INPUT_RADIUS), _INPUT_RADIUS, 0)
        for name, label in zip(names, labels, strict=True)
    ]
    layout_edges = [
        LayoutEdge(indexes[edge.source], indexes[target], _measure_text(edge.weight), _MIN_HALF_TARGET_SIZE)
        for edge, target in edges
    ]
    # Edges that are not drawn keep an unconnected unit between the inputs and the output.
    connections = [(edge.source, target) for edge, target in edges if edge.source != target]
    sources, targets = {source for source, _ in connections}, {target for _, target in connections}
    for name in constants:
        if name not in targets:
            layout_edges.append(LayoutEdge((len(editor.inputs) - 1) // 2, indexes[name], 0))
        if name not in sources and name != output and output in constants:
            layout_edges.append(LayoutEdge(indexes[name], indexes[output], 0))
    layout = compute_layout(tuple(sizes), tuple(layout_edges), max_width)
    if layout.width > max_width + 1:
        layout = min(layout, compute_vertical_layout(sizes, layout_edges), key=attrgetter("width"))
    units = {unit.name: unit for unit in draft.units}
    nodes = [
        _build_unit_node(units[name], label, box, is_output=name == output)
        if name in units
        else _build_input_node(name, label, box, is_known=name in (*editor.inputs, *editor.negated_inputs))
        for name, label, box in zip(names, labels, layout.vertex_boxes, strict=True)
    ]
    nodes += [
        _build_edge_node(editor, edge, target, path, box)
        for (edge, target), path, box in zip(edges, layout.paths, layout.edge_label_boxes, strict=False)
        if box
    ]
    return NetLayout(layout.width, layout.height, nodes)


def _build_input_node(name: str, label: str, box: Box, *, is_known: bool) -> NetNode:
    return NetNode(
        item={"source": name},
        classes="" if is_known else "unknown",
        style=_format_style(box),
        description=Message("Input {name}", name=name)
        if is_known
        else Message("Unknown name {name}", name=name),
        text=label,
        is_field=False,
    )


def _build_unit_node(unit: DraftUnit, label: str, box: Box, *, is_output: bool) -> NetNode:
    has_bias = unit.constant_key == "bias"
    return NetNode(
        item={"source": unit.name},
        classes=f"unit {unit.constant_key} {'output' if is_output else ''}",
        style=_format_style(box),
        description=Message("Bias of {name}", name=unit.name)
        if has_bias
        else Message("Threshold of {name}", name=unit.name),
        text=unit.constant,
        label=label,
    )


def _build_edge_node(
    editor: NetEditor, edge: DraftEdge, target: str, path: Sequence[PixelPoint], box: Box
) -> NetNode:
    if edge.inhibits:
        description = Message("{source} inhibits {target}", source=edge.source, target=target)
    elif editor.unit_type == "mcp":
        description = Message("Lines from {source} to {target}", source=edge.source, target=target)
    else:
        description = Message("Weight from {source} to {target}", source=edge.source, target=target)
    return NetNode(
        item={"source": edge.source, "target": target, "inhibits": edge.inhibits},
        classes="edge inhibitor" if edge.inhibits else "edge",
        style=_format_style(box),
        description=description,
        text="⊣" if edge.inhibits else edge.weight,
        is_field=not edge.inhibits,
        arrow=join_markup(draw_edge(tuple(path), inhibits=edge.inhibits)),
    )


def _format_style(box: Box) -> str:
    return (
        f"left:{box.x - box.half_width:.0f}px;top:{box.y - box.half_height:.0f}px;"
        f"width:{2 * box.half_width:.0f}px;height:{2 * box.half_height:.0f}px"
    )


def _measure_text(text: str, minimum: float = _MIN_HALF_TARGET_SIZE) -> float:
    """Return half the width of a control with `text`."""
    return max(minimum, estimate_text_width(text[:8]) * _CONTROL_FONT_SCALE / 2 + 6)
