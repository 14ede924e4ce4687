"""Diagrams and tables of McCulloch-Pitts nets."""

from collections.abc import Mapping

from grader.api import (
    Block,
    Diagram,
    Edge,
    Grid,
    Message,
    NetInputs,
    Vertex,
    join_sentences,
    listing,
    show_number,
)
from grader.toolkit.boolean.backend import ONE_ROW
from grader.toolkit.threshold.net import MAX_DRAWN_UNITS, activate_edges
from grader_mcp.messages.units import format_copies
from grader_mcp.solvers.feedforward import McpNet
from grader_mcp.solvers.recurrent import RecurrentNet
from grader_mcp.solvers.unit import McpUnit

THE_UNIT, YOUR_UNIT = Message("The unit."), Message("Your unit.")
THE_NET, YOUR_NET = Message("The net."), Message("Your net.")
YOUR_UNIT_WITH_VALUES = Message("Your unit, with the value of each line for this input.")
ACTIVATION_HEADINGS = (
    Message("active excitatory lines"),
    Message("threshold"),
    Message("inhibited by"),
    Message("output"),
)
_LEGEND = Message("The number in a unit is its threshold.")


def build_activation_cells(unit: McpUnit, lines: Mapping[str, int]) -> list[str]:
    """Return the cells under `ACTIVATION_HEADINGS` for `unit`, whose lines have the values `lines`."""
    active_count = sum([copies for line, copies in unit.excite.items() if copies and lines[line]])
    inhibitors = listing([line for line in unit.inhibit if lines[line]])
    output = unit.build_function(ONE_ROW, lines)
    return [show_number(active_count), show_number(unit.threshold), inhibitors, str(output)]


def build_evaluation_blocks(net: McpNet, caption: str, lines: Mapping[str, int]) -> list[Block]:
    """Return a table of the activations and a diagram with the values `lines`, or [] for a large net."""
    diagram = build_net_diagram(net, caption, lines)
    if not 1 < len(net.reachable_units) <= MAX_DRAWN_UNITS:
        return diagram
    rows = [[name, *build_activation_cells(unit, lines)] for name, unit in net.reachable_units.items()]
    output_cell = (len(rows) - 1, len(ACTIVATION_HEADINGS))
    return [Grid([Message("unit"), *ACTIVATION_HEADINGS], rows, [output_cell]), *diagram]


def build_unit_table(net: McpNet, formulas: Mapping[str, str] = frozendict()) -> Grid:
    """Return the units of `net` as a table, with a column for their `formulas` if those are given."""
    headings = [Message("unit"), Message("excited by"), Message("inhibited by"), Message("threshold")]
    rows = []
    for name, unit in net.units.items():
        excite = ", ".join(format_copies(line, copies) for line, copies in unit.excite.items() if copies)
        rows.append([name, excite, ", ".join(unit.inhibit), show_number(unit.threshold)])
    if formulas:
        headings.insert(1, Message("computes"))
        rows = [[name, formulas[name], *cells] for name, *cells in rows]
    return Grid(headings, rows)


def build_net_diagram(net: McpNet, caption: str, lines: Mapping[str, int] = frozendict()) -> list[Block]:
    """Return a diagram of `net` with the values `lines`, or [] for a large net."""
    if not net.is_drawable:
        return []
    labels = {name: show_number(unit.threshold) for name, unit in net.reachable_units.items()}
    return [
        net.build_diagram(join_sentences(caption, _LEGEND), labels, _list_edges(net.reachable_units), lines)
    ]


def build_recurrent_diagram(
    net: RecurrentNet,
    caption: str,
    values: Mapping[str, int] = frozendict(),
    signals: Mapping[str, int] = frozendict(),
    ticks: NetInputs | None = None,
) -> list[Block]:
    """Return a diagram of `net` with the `values` of its units, or [] for a large net.

    `signals` are the values of the lines at the last of the `ticks` that led there.
    """
    units = net.select_reachable_units()
    edges = _list_edges(units)
    inputs = dict.fromkeys(edge.source for edge in edges if edge.source not in units)
    if max(len(units), len(inputs)) > MAX_DRAWN_UNITS:
        return []
    vertices = [Vertex(name, "input") for name in inputs]
    for name, unit in units.items():
        label, value = show_number(unit.threshold), str(values.get(name, ""))
        vertices.append(Vertex(name, "output" if name == net.output else "unit", label, value))
    return [Diagram(join_sentences(caption, _LEGEND), vertices, activate_edges(edges, signals), ticks)]


def _list_edges(units: Mapping[str, McpUnit]) -> list[Edge]:
    edges = []
    for name, unit in units.items():
        for line, copies in unit.excite.items():
            if copies:
                edges.append(Edge(line, name, f"×{show_number(copies)}" if copies > 1 else ""))
        edges += [Edge(line, name, inhibits=True) for line in unit.inhibit]
    return edges
