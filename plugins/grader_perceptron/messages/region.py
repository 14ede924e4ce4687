"""The question and the findings of `perceptron/region`."""

from collections.abc import Sequence

from grader.api import (
    Block,
    Bullets,
    Code,
    Message,
    NumericText,
    PlotPoint,
    PluralMessage,
    Point,
    join_sentences,
    show_number,
    typeset,
)
from grader.toolkit.algebra.expression import Comparison, Expression
from grader.toolkit.algebra.formatting import format_terms
from grader.toolkit.algebra.polynomial import make_monomial
from grader.toolkit.boolean.typesetting import typeset_formula
from grader.toolkit.threshold.messages import (
    AT_ZERO_RULES,
    build_forward_pass_blocks,
    build_net_diagram,
    describe_conventions,
    describe_output,
)
from grader.toolkit.threshold.net import MAX_DRAWN_UNITS
from grader.toolkit.threshold.weighted_net import ForwardPass, WeightedNet
from grader_perceptron.messages.notation import format_vector
from grader_perceptron.messages.region_plots import list_formula_lines, list_net_lines, plot_region
from grader_perceptron.solvers.formula_region import FormulaRegion
from grader_perceptron.solvers.geometry import CanonicalLine
from grader_perceptron.solvers.polygon_union import PolygonUnion
from grader_perceptron.solvers.region import RegionProblem
from grader_perceptron.solvers.region_checker import INPUTS

CONVEX_HULL = Message(
    "The net fires on the convex hull of the region. An AND of half-planes is always convex, "
    "but this region is not convex."
)
_MAX_TYPESET_INEQUALITIES = 6


def describe_question(problem: RegionProblem) -> list[Block]:
    """Return the question."""
    if isinstance(problem.region, PolygonUnion):
        task = _describe_polygons(problem.region)
        boundary = Message("The edges and corners belong to the region, so the net must also fire there.")
    else:
        task = _describe_formula(problem.region)
        boundary = Message("The net must also be correct on the lines, so `<` and `≤` are different.")
    if not problem.checks_boundary:
        boundary = Message(
            "The output on the edges themselves, or on any other single line, does not matter."
        )
    conventions = describe_conventions(problem.at_zero, problem.values)
    return [*task, boundary, conventions, *problem.limits.describe_limits()]


def sketch_net(problem: RegionProblem, net: WeightedNet) -> list[Block]:
    """Plot the region with the lines of the student's `net`, and draw the net."""
    caption = Message("The region, and the lines of your first layer.")
    plot = plot_region(problem.region, caption, (), list_net_lines(net))
    return [*plot, *build_net_diagram(net, Message("Your net."))]


def describe_wrong_point(point: Point, forward_pass: ForwardPass) -> str:
    """Give the output of a net at a `point` where it is wrong."""
    if forward_pass.fired:
        expectation = Message("But the point is outside the region.")
    else:
        expectation = Message("But the point is in the region.")
    introduction = Message("Consider the point {point}.", point=format_vector(point))
    return join_sentences(introduction, describe_output(forward_pass, expectation))


def explain_wrong_point(problem: RegionProblem, point: Point, forward_pass: ForwardPass) -> list[Block]:
    """Plot `point`, and show the `forward_pass` at it."""
    witness = PlotPoint(point, format_vector(point), "off" if forward_pass.fired else "on", marked=True)
    caption = Message("The region, your lines and that point.")
    plot = plot_region(problem.region, caption, [witness], list_net_lines(forward_pass.net))
    return [*plot, *build_forward_pass_blocks(forward_pass)]


def describe_boundary_error(problem: RegionProblem) -> str:
    """Say that the net is wrong only on a set without area."""
    message = Message("The net is wrong only on lines, but in this question the boundary counts.")
    return join_sentences(message, AT_ZERO_RULES[problem.at_zero])


def describe_missing_edge(start: Point, end: Point) -> Message:
    """Say that no unit has the line through `start` and `end`."""
    return Message(
        "The edge from {start} to {end} needs a unit whose sum is 0 along it. "
        "The output of your net depends on no such unit.",
        start=format_vector(start),
        end=format_vector(end),
    )


def describe_missing_line(line: CanonicalLine) -> Message:
    """Say that no unit has the boundary `line`."""
    *weights, bias = line
    return Message(
        "A part of the boundary is on the line {equation}, so it needs a unit whose sum is 0 there. "
        "The output of your net depends on no such unit.",
        equation=typeset(f"{format_terms(zip(weights, INPUTS, strict=True))} = {show_number(-bias)}"),
    )


def format_comparison(comparison: Comparison) -> str:
    """Format `comparison` with both sides expanded."""
    return f"{_format_linear(comparison.left)} {comparison.relation} {_format_linear(comparison.right)}"


def _format_linear(expression: Expression) -> str:
    terms = [(expression.get_coefficient(make_monomial(index)), name) for index, name in enumerate(INPUTS)]
    return format_terms([*terms, (expression.get_coefficient(0), "")])


def _describe_formula(region: FormulaRegion) -> list[Block]:
    task = Message(
        "Give a net of threshold units with the real inputs x1 and x2. "
        "It must fire exactly where this formula is true."
    )
    is_short = len(region.inequalities) <= _MAX_TYPESET_INEQUALITIES
    caption = Message("The region is shaded. The lines are those of the inequalities.")
    return [
        task,
        typeset_formula(region.formula) if is_short else Code(region.formula.text),
        *plot_region(region, caption, (), list_formula_lines(region)),
    ]


def _describe_polygons(region: PolygonUnion) -> list[Block]:
    task = PluralMessage(
        "Give a net of threshold units with the real inputs x1 and x2. "
        "It must fire exactly on the polygon with these corners.",
        "Give a net of threshold units with the real inputs x1 and x2. "
        "It must fire exactly on the union of the polygons with these corners.",
        count=len(region.outlines),
    )
    corner_lists = [NumericText(", ".join(map(format_vector, outline))) for outline in region.outlines]
    points = _label_corners([corner for outline in region.outlines for corner in outline])
    return [
        task,
        Bullets(corner_lists) if len(corner_lists) > 1 else corner_lists[0],
        *plot_region(region, Message("The region."), points, ()),
    ]


def _label_corners(corners: Sequence[Point]) -> list[PlotPoint]:
    if len(corners) > MAX_DRAWN_UNITS:
        return []
    return [PlotPoint(corner, format_vector(corner)) for corner in corners]
