"""Draws a network."""

from collections.abc import Mapping

from grader.api import Diagram, Edge, Vertex, show_number
from grader.toolkit.threshold.net import MAX_DRAWN_UNITS
from grader_mlp.solvers.network import Network

_MAX_DRAWN_EDGES = 40


def draw_network(
    network: Network, caption: str, values: Mapping[str, str] = frozendict(), *, prefix: str = ""
) -> list[Diagram]:
    """Draw `network` with `values`, unless it is too large. `prefix` precedes each unit's name."""
    names = {name: name for name in network.inputs} | {name: prefix + name for name in network.units}
    vertices = [Vertex(name, "input", "", values.get(name, "")) for name in network.inputs]
    edges = []
    for name, unit in network.units.items():
        bias, value = show_number(unit.bias), values.get(name, "")
        vertices.append(Vertex(names[name], "output" if name in network.outputs else "unit", bias, value))
        edges += [Edge(names[source], names[name], show_number(w)) for source, w in unit.weights.items()]
    is_drawable = len(vertices) <= MAX_DRAWN_UNITS and len(edges) <= _MAX_DRAWN_EDGES
    return [Diagram(caption, vertices, edges)] if is_drawable else []
