"""The worked solution of `perceptron/region`."""

from collections.abc import Iterator, Sequence

from grader.api import Block, Grid, Message, Plot, PlotPolygon, join_sentences, listing, show_number, typeset
from grader.toolkit.algebra.formatting import format_terms
from grader.toolkit.threshold.gate_circuits import format_gate
from grader.toolkit.threshold.messages import build_net_diagram
from grader.toolkit.threshold.net import MAX_DRAWN_UNITS
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.weighted_net import WeightedNet
from grader_perceptron.messages.notation import format_vector
from grader_perceptron.messages.region_plots import list_net_lines, plot_region
from grader_perceptron.solvers.formula_nets import FormulaNet
from grader_perceptron.solvers.formula_region import FormulaRegion
from grader_perceptron.solvers.geometry import get_left_half_plane, list_edges
from grader_perceptron.solvers.polygon_nets import PolygonNet
from grader_perceptron.solvers.polygon_union import PolygonUnion
from grader_perceptron.solvers.region import RegionProblem

_MAX_LISTED_UNITS = 60


def explain_polygon_net(problem: RegionProblem, region: PolygonUnion, solution: PolygonNet) -> list[Block]:
    """Derive the net from the convex pieces of the region."""
    if problem.at_zero == "positive":
        first_layer = Message(
            "The first layer has a unit for each edge. It fires on the inner side of the edge's line, "
            "and on the line."
        )
    else:
        first_layer = Message(
            "A sum of 0 leaves a unit off. So the first layer has a unit for each edge that fires strictly "
            "outside the edge's line. Then the edge itself belongs to the region."
        )
    return [
        *_explain_pieces(region, solution),
        first_layer,
        _build_edge_table(problem, region, solution),
        *_explain_gates(solution.net),
        *build_net_diagram(solution.net, Message("The net.")),
    ]


def explain_formula_net(problem: RegionProblem, region: FormulaRegion, solution: FormulaNet) -> list[Block]:
    """List the half-planes of the first layer, and the units that combine them."""
    net = solution.net
    first_layer = [name for name in net.units if net.layer[name] == 1]
    if len(net.units) == 1:
        introduction: str = Message("The region is a half-plane, so one unit is enough.")
    else:
        introduction = join_sentences(
            Message(
                "Each inequality is a half-plane. The first layer has units that detect these half-planes."
            ),
            _explain_complements(problem, region),
        )
    rows = [[name, _format_condition(problem, net.units[name])] for name in first_layer]
    return [
        introduction,
        _build_unit_table([Message("unit"), Message("fires when")], rows),
        *plot_region(
            region, Message("The region, and the lines of the first layer."), (), list_net_lines(net)
        ),
        *_explain_later_layers(problem, solution),
        *build_net_diagram(net, Message("The net.")),
    ]


def _explain_complements(problem: RegionProblem, region: FormulaRegion) -> str:
    is_strict = problem.at_zero != "positive"
    if not problem.checks_boundary or all(side.strict == is_strict for side in region.inequalities.values()):
        return ""
    if is_strict:
        return Message(
            "A unit stays off on its line. So for an inequality with ≤ or ≥, a unit detects the opposite "
            "inequality, and a later layer negates it."
        )
    return Message(
        "A unit fires on its line. So for an inequality with < or >, a unit detects the opposite "
        "inequality, and a later layer negates it."
    )


def _explain_later_layers(problem: RegionProblem, solution: FormulaNet) -> Iterator[Block]:
    net = solution.net
    if solution.gates:
        yield Message(
            "The other units compute the formula from the first layer. Give a source the weight 1, or −1 if "
            "it is negated. Put each threshold halfway between the sums where the output changes."
        )
        rows = [
            [name, format_gate(gate), _format_condition(problem, net.units[name])]
            for name, gate in solution.gates.items()
        ]
        yield _build_unit_table([Message("unit"), Message("computes"), Message("fires when")], rows)
    elif len(net.units) > 1:
        yield Message(
            "The lines divide the plane into parts. Each part gives one inequality for the weights of the "
            "output unit. In one solution, the output fires when {condition}.",
            condition=_format_condition(problem, net.units[net.output]),
        )


def _explain_pieces(region: PolygonUnion, solution: PolygonNet) -> Iterator[Block]:
    pieces = solution.pieces
    if len(pieces) == 1:
        yield Message("The region is convex, so it is the intersection of the half-planes of its edges.")
        return
    yield Message(
        "The region is not convex, so divide it into {count} convex pieces. "
        "Each piece is the intersection of the half-planes of its edges.",
        count=len(pieces),
    )
    if len(pieces) <= MAX_DRAWN_UNITS:
        polygons = [
            PlotPolygon(region.unscale_corners(piece), f"p{number}") for number, piece in enumerate(pieces, 1)
        ]
        yield Plot(Message("The convex pieces."), polygons=polygons)


def _build_edge_table(problem: RegionProblem, region: PolygonUnion, solution: PolygonNet) -> Grid:
    edges = {
        get_left_half_plane(p, q, region.scale): (p, q)
        for piece in solution.pieces
        for p, q in list_edges(piece)
    }
    # The first layer comes first in the net, in the order of the edges.
    pairs = zip(solution.net.units.items(), edges.values(), strict=False)
    rows = [
        [name, listing(map(format_vector, region.unscale_corners(edge))), _format_condition(problem, unit)]
        for (name, unit), edge in pairs
    ]
    return _build_unit_table([Message("unit"), Message("line through"), Message("fires when")], rows)


def _build_unit_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Grid:
    if len(rows) <= _MAX_LISTED_UNITS:
        return Grid(headings, rows)
    caption = Message("The first {shown} of {count} units.", shown=_MAX_LISTED_UNITS, count=len(rows))
    return Grid(headings, rows[:_MAX_LISTED_UNITS], caption=caption)


def _format_condition(problem: RegionProblem, unit: ThresholdUnit) -> str:
    relation = "≥" if problem.at_zero == "positive" else ">"
    weighted_sum = format_terms(zip(unit.weights, unit.inputs, strict=True))
    return typeset(f"{weighted_sum} {relation} {show_number(-unit.bias)}")


def _explain_gates(net: WeightedNet) -> Iterator[Message]:
    for name in [name for name in net.units if net.layer[name] == 2][:_MAX_LISTED_UNITS]:
        unit = net.units[name]
        parameters = {"name": name, "sources": listing(unit.inputs), "threshold": -unit.bias}
        if unit.weights[0] > 0:
            yield Message(
                "`{name}` fires when all of {sources} fire. "
                "Its weights are 1, and its threshold is {threshold}.",
                **parameters,
            )
        else:
            yield Message(
                "`{name}` fires when none of {sources} fires. "
                "Its weights are −1, and its threshold is {threshold}.",
                **parameters,
            )
    if net.layer[net.output] == 3:
        unit = net.units[net.output]
        yield Message(
            "`{name}` fires when at least one of {sources} fires. "
            "Its weights are 1, and its threshold is {threshold}.",
            name=net.output,
            sources=listing(unit.inputs),
            threshold=-unit.bias,
        )
