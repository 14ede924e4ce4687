"""The textbook net for polygons: a unit for each edge, an AND for each convex piece, and their OR."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from grader.toolkit.boolean.threshold_gates import Literal, ThresholdGate
from grader.toolkit.threshold.net import Net
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.weighted_net import WeightedNet
from grader_perceptron.solvers.geometry import (
    HalfPlane,
    Polygon,
    get_left_half_plane,
    list_edges,
    split_into_convex_pieces,
)
from grader_perceptron.solvers.polygon_union import PolygonUnion
from grader_perceptron.solvers.region import RegionProblem
from grader_perceptron.solvers.region_checker import INPUTS


class PolygonNet(Struct, frozen=True):
    """A net, and the convex pieces of the region that its second layer detects."""

    net: WeightedNet
    pieces: Sequence[Polygon]


@lru_cache(maxsize=16)
def construct_polygon_net(problem: RegionProblem, region: PolygonUnion) -> PolygonNet:
    """Return two layers if the polygons fill their convex hull, and otherwise three."""
    net = _build_net(problem, [region.hull], region.scale)
    if not any(problem.make_checker(net).iter_mismatches()):
        return PolygonNet(net, [region.hull])
    pieces = [piece for polygon in region.polygons for piece in split_into_convex_pieces(polygon)]
    return PolygonNet(_build_net(problem, pieces, region.scale), pieces)


def _build_net(problem: RegionProblem, pieces: Sequence[Polygon], scale: int) -> WeightedNet:
    # If a sum of 0 leaves a unit off, each edge's unit detects the outside, so that the edge is included.
    sign = 1 if problem.at_zero == "positive" else -1
    names: dict[HalfPlane, str] = {}
    gates: dict[str, ThresholdGate] = {}
    for number, piece in enumerate(pieces, 1):
        half_planes = [get_left_half_plane(p, q, scale) for p, q in list_edges(piece)]
        sources = dict.fromkeys(names.setdefault(side, f"h{len(names) + 1}") for side in half_planes)
        literals = [Literal(source, negated=sign < 0) for source in sources]
        gates["y" if len(pieces) == 1 else f"p{number}"] = ThresholdGate(len(literals), literals)
    if len(pieces) > 1:
        gates["y"] = ThresholdGate(1, [Literal(name) for name in gates])
    first_layer = {
        name: ThresholdUnit(INPUTS, (sign * a, sign * b), sign * c, as_threshold=True)
        for (a, b, c), name in names.items()
    }
    return Net(INPUTS, first_layer | {name: problem.implement_gate(gate) for name, gate in gates.items()})
