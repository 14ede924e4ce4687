"""The kind `perceptron/region`."""

from collections.abc import Iterable, Iterator, Sequence
from copy import replace
from functools import partial
from typing import override

from grader.api import (
    Block,
    Choice,
    Finding,
    Frame,
    Kind,
    ListOf,
    NetEditor,
    NetInputs,
    Number,
    Point,
    Record,
    Row,
    Shape,
    Text,
    Unreadable,
    Verdict,
)
from grader.toolkit.boolean.target_shape import VALUES
from grader.toolkit.threshold.constraints import LIMIT_CODES, LIMIT_FIELDS, NET_CRITERIA, NetConstraints
from grader.toolkit.threshold.messages import simulate_net
from grader.toolkit.threshold.net_shape import make_net_shape
from grader.toolkit.threshold.readings import grade_readings
from grader.toolkit.threshold.weighted_net import WeightedNet
from grader_perceptron.kinds.region_formula import REGION
from grader_perceptron.kinds.region_grading import REGION_CODES, grade_net
from grader_perceptron.solvers.formula_region import FormulaRegion
from grader_perceptron.solvers.polygon_union import PolygonUnion
from grader_perceptron.solvers.region import RegionProblem
from grader_perceptron.solvers.region_checker import INPUTS
lazy from grader_perceptron.generators.region import RegionGenerator
lazy from grader_perceptron.messages import region as messages
lazy from grader_perceptron.messages.notation import format_vector
lazy from grader_perceptron.messages.region_solution import explain_formula_net, explain_polygon_net
lazy from grader_perceptron.solvers.formula_nets import construct_formula_net
lazy from grader_perceptron.solvers.geometry import find_self_intersection
lazy from grader_perceptron.solvers.polygon_nets import construct_polygon_net

MAX_CORNERS = 500


def _make_problem(
    *,
    polygons: Sequence[Sequence[Point]] | None,
    region: FormulaRegion | None,
    boundary: str,
    at_zero: str,
    values: tuple[int, int] | None,
    layers: int | None,
    units: int | None,
    shortcuts: bool,
) -> RegionProblem:
    target = PolygonUnion(polygons) if polygons else region
    if target is None or (polygons and region):
        raise Unreadable("Give exactly one of `polygons` and `region`.", code="no-target")
    return RegionProblem(
        region=target,
        checks_boundary=boundary == "inside",
        at_zero=at_zero,
        values=values or (0, 1),
        limits=NetConstraints(layers, units, shortcuts),
    )


class RegionKind(Kind[RegionProblem, WeightedNet]):
    """Give a net over the real inputs x1 and x2 that fires exactly on a region of the plane.

    The region is a union of `polygons`, or a Boolean formula over linear inequalities under `region`, which
    may be unbounded. The net is compared with it on the whole plane, so a difference of any area counts.
    With `boundary: inside`, so does a difference on a line or at a point: polygons then include their edges,
    and in a formula `<` differs from `<=`.

    The solver uses two layers for a convex polygon, and otherwise three. For a formula it uses a unit for
    each inequality, and then the smallest circuit that it finds within the limits.

    Limits: 500 corners, or 100 inequalities in 20,000 characters. A net is undecided past 5,000 different
    lines, or once 4,000,000 crossings of lines have shown no difference.
    """

    name = "perceptron/region"
    given = Record(
        _make_problem,
        polygons=ListOf(ListOf(Row(Number(), INPUTS), least=3), least=1).optional(
            None,
            "Simple polygons, convex or not, each with its corners in order: [[[0, 0], [4, 0], [0, 3]]].",
        ),
        region=Text()
        .refine(REGION)
        .optional(
            None,
            "In place of `polygons`: linear inequalities in x1 and x2, joined as in a formula, "
            "like `x1 >= 2 or not (0 < x2 < 3)`.",
        ),
        boundary=Choice("ignore", "inside").optional(
            "ignore", "`ignore` accepts differences without area; with `inside`, every point counts."
        ),
        at_zero=Choice("positive", "negative").optional(
            "positive", "What a sum of exactly 0 does: the unit fires, or it stays off."
        ),
        values=replace(VALUES, doc="A unit's output when off and on: [0, 1], the default, or [-1, 1]."),
        **LIMIT_FIELDS,
    )
    example = "polygons: [[[1, 1], [5, 2], [2, 4]]]\nlayers: 2\n"
    criteria = NET_CRITERIA
    codes = REGION_CODES | LIMIT_CODES

    @property
    @override
    def generator(self) -> RegionGenerator:
        return RegionGenerator()

    @override
    def verify(self, problem: RegionProblem) -> Iterable[Finding]:
        if isinstance(problem.region, PolygonUnion):
            return _validate_polygons(problem.region)
        if problem.region.is_constant(checks_boundary=problem.checks_boundary):
            message = (
                "A constant net solves this region: it is empty or the whole plane, "
                "or differs from that only on lines, which `boundary: ignore` does not check."
            )
            return [Finding("constant-region", message, ("region",))]
        return []

    @override
    def describe(self, problem: RegionProblem) -> Sequence[Block]:
        return messages.describe_question(problem)

    @override
    def answer_shape(self, problem: RegionProblem) -> Shape[WeightedNet]:
        return make_net_shape(INPUTS)

    @override
    def solve(self, problem: RegionProblem) -> WeightedNet:
        if isinstance(problem.region, PolygonUnion):
            return construct_polygon_net(problem, problem.region).net
        return construct_formula_net(problem, problem.region).net

    @override
    def explain(self, problem: RegionProblem) -> Sequence[Block]:
        region = problem.region
        if isinstance(region, PolygonUnion):
            return explain_polygon_net(problem, region, construct_polygon_net(problem, region))
        return explain_formula_net(problem, region, construct_formula_net(problem, region))

    @override
    def grade(self, problem: RegionProblem, answer: WeightedNet) -> Verdict:
        return grade_readings(partial(grade_net, problem), answer)

    @override
    def sketch(self, problem: RegionProblem, answer: WeightedNet) -> Sequence[Block]:
        return messages.sketch_net(problem, answer)

    @override
    def get_editor(self, problem: RegionProblem) -> NetEditor:
        return NetEditor("weighted", INPUTS, input_values=None)

    @override
    def simulate(self, problem: RegionProblem, answer: WeightedNet, inputs: NetInputs) -> Sequence[Frame]:
        return simulate_net(answer, inputs, problem.at_zero, problem.values)


def _validate_polygons(region: PolygonUnion) -> Iterator[Finding]:
    if sum(map(len, region.outlines)) > MAX_CORNERS:
        yield Finding("limit", f"The polygons exceed the limit of {MAX_CORNERS} corners.", ("polygons",))
        return
    for index, corners in enumerate(region.outlines):
        if len(corners) < 3:
            yield Finding("not-simple", "A polygon needs three different corners.", ("polygons", index))
        elif edge_indexes := find_self_intersection(region.scaled_outlines[index]):
            first, second = (
                f"{format_vector(corners[i])} to {format_vector(corners[(i + 1) % len(corners)])}"
                for i in edge_indexes
            )
            message = (
                f"This polygon is not simple: its edge from {first} intersects the one from {second}. "
                "List the corners in their order along the outline."
            )
            yield Finding("not-simple", message, ("polygons", index))
