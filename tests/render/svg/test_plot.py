"""Plots, checked by parsing their SVG and comparing it with exact arithmetic."""

import re
from fractions import Fraction
from math import dist
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.api import Line, Plot, PlotCurve, PlotPoint, PlotPolygon, PolynomialCurve, parse_number
from grader.render.svg.elements import SURFACE_COLOR
from grader.render.svg.plot import draw_plot

SMALL = st.fractions(-20, 20, max_denominator=4)
EXTREME = st.builds(
    lambda a, b, exponent: a * Fraction(10) ** exponent + b, SMALL, SMALL, st.integers(-900, 900)
)
BINARY = st.sampled_from([Fraction(0), Fraction(1)])


def generate_plots(numbers):
    positions, labels = st.tuples(numbers, numbers), st.text(max_size=30)
    points = st.builds(PlotPoint, positions, labels, st.sampled_from(["on", "off", "plain"]), st.booleans())
    lines = st.builds(Line, numbers, numbers, numbers, labels, st.booleans())
    polygons = st.builds(PlotPolygon, st.lists(positions, max_size=4), labels)
    return st.builds(
        Plot, st.text(max_size=9), *(st.lists(items, max_size=3) for items in (points, lines, polygons))
    )


def draw_and_parse(plot):
    return ElementTree.fromstring(draw_plot(plot).svg)


def get_corners(element):
    return [tuple(map(float, pair.split(","))) for pair in element.get("points").split()]


def get_center(circle):
    return float(circle.get("cx")), float(circle.get("cy"))


def compute_signed_distance(a, b, point):
    """Return the signed distance of `point` from the line through `a` and `b`."""
    return ((b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])) / dist(a, b)


def list_legend_labels(plot):
    return [label for _, label in draw_plot(plot).legend]


@given(st.lists(st.tuples(SMALL, SMALL), min_size=1, max_size=6), SMALL, SMALL, SMALL)
def test_point_is_on_the_hatched_side_iff_its_sum_is_positive(points, a, b, c):
    svg = draw_and_parse(Plot("", [PlotPoint(point) for point in points], [Line(a, b, c)]))
    sums = [a * x + b * y + c for x, y in points]
    if not (polylines := list(svg.iter("polyline"))):
        [half_plane] = svg.iter("polygon")
        assert {total > 0 for total in sums} == {bool(get_corners(half_plane))}
        return
    line, hatching = get_corners(polylines[-1]), get_corners(polylines[0])
    hatched_sign = compute_signed_distance(*line, hatching[0]) / 4
    for total, circle in zip(sums, svg.iter("circle"), strict=True):
        distance = compute_signed_distance(*line, get_center(circle)) * hatched_sign
        assert abs(distance) < 1 or (total and (distance > 0) == (total > 0))


@given(st.lists(st.tuples(SMALL, SMALL), min_size=1, max_size=4))
def test_tick_labels_agree_with_point_positions(points):
    svg = draw_and_parse(Plot("", [PlotPoint(point) for point in points]))
    for axis, anchor, attribute, offset in ((0, None, "x", 0), (1, "end", "y", 4.5)):
        (low, start), *_, (high, end) = [
            (parse_number(label.text), float(label.get(attribute)) - offset)
            for label in svg.find("g/g")
            if label.get("text-anchor") == anchor
        ]
        for point, circle in zip(points, svg.iter("circle"), strict=True):
            expected = start + (point[axis] - low) / (high - low) * (end - start)
            assert abs(expected - get_center(circle)[axis]) < 0.5


@given(generate_plots(EXTREME) | generate_plots(SMALL) | generate_plots(BINARY))
def test_any_plot_is_well_formed_and_contains_its_points(plot):
    svg = draw_and_parse(plot)
    width, height = float(svg.get("width")), float(svg.get("height"))
    assert width < 480
    assert height < 380
    for element in svg.iter():
        coordinates = [
            value for key, value in element.items() if key in ("x", "y", "cx", "cy", "points", "d")
        ]
        assert not re.search("nan|inf", " ".join(coordinates))
    assert all(0 < x < width and 0 < y < height for x, y in map(get_center, svg.iter("circle")))


def test_classes_differ_without_color_and_marked_point_has_a_ring():
    one, two = Fraction(1), Fraction(2)
    plot = Plot("", [PlotPoint((one, one), "a", "off"), PlotPoint((two, one), "b", "on", marked=True)])
    negative, positive, ring = draw_and_parse(plot).iter("circle")
    assert (negative.get("fill"), positive.get("fill")) == (SURFACE_COLOR, positive.get("stroke"))
    assert get_center(ring) == get_center(positive)
    assert list_legend_labels(plot) == ["positive", "negative", "marked"]


@pytest.mark.parametrize("caption", ["", "The unit fires on the shaded side."])
@pytest.mark.parametrize(
    ("coefficients", "expected"),
    [
        ((1, 1, -1000), "The line is outside the plot. The sum is not above 0 anywhere in the plot."),
        ((0, 0, 1), "All weights are 0, so there is no line. The sum is above 0 everywhere in the plot."),
        ((1, 1, -4), "positive side"),
    ],
)
def test_legend_explains_the_line_under_any_caption(caption, coefficients, expected):
    points = [PlotPoint((Fraction(value), Fraction(value))) for value in (0, 1)]
    assert list_legend_labels(Plot(caption, points, [Line(*map(Fraction, coefficients))])) == [expected]


def is_filled(path, point):
    """Apply SVG's nonzero rule to a path of closed polygons."""
    (x, y), winding_number = point, 0
    for outline in re.findall("M(.*?)Z", path):
        corners = [tuple(map(float, pair.split(","))) for pair in outline.split()]
        for (x1, y1), (x2, y2) in zip(corners, [*corners[1:], corners[0]], strict=True):
            if (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1):
                winding_number += 1 if y2 > y1 else -1
    return winding_number != 0


LATTICE = [(Fraction(x), Fraction(y)) for x in range(-2, 3) for y in range(-2, 3)]
COEFFICIENTS = st.integers(-2, 2)


def list_filled_lattice_points(**elements):
    svg = draw_and_parse(Plot("", [PlotPoint(position) for position in LATTICE], **elements))
    path = "".join(element.get("d") for element in svg.iter("path") if element.get("fill-opacity"))
    circles = zip(LATTICE, svg.iter("circle"), strict=True)
    return [position for position, circle in circles if is_filled(path, get_center(circle))]


@settings(max_examples=15)
@given(st.lists(st.tuples(COEFFICIENTS, BINARY.map(int), st.integers(0, 2)), max_size=4))
def test_polynomial_curve_shades_the_positive_points(terms):
    expected = [(x, y) for x, y in LATTICE if sum(c * x**i * y**j for c, i, j in terms) > 0]
    assert list_filled_lattice_points(curves=[PolynomialCurve([*terms, (Fraction(-1, 2), 0, 0)])]) == expected


def test_polynomial_curve_of_a_circle_is_closed_and_round():
    curve = PolynomialCurve([(1, 2, 0), (1, 0, 2), (-1, 0, 0)])
    points = [PlotPoint((Fraction(x), Fraction(0))) for x in (0, 1)]
    svg = draw_and_parse(Plot("", points, curves=[curve], extent=LATTICE))
    center, on_circle = map(get_center, svg.iter("circle"))
    (arc,) = map(get_corners, svg.iter("polyline"))
    assert arc[0] == arc[-1]
    assert [dist(center, point) for point in arc] == pytest.approx(
        [dist(center, on_circle)] * len(arc), abs=0.3
    )


@settings(max_examples=25)
@given(st.lists(st.lists(st.tuples(COEFFICIENTS, COEFFICIENTS, COEFFICIENTS), max_size=3), max_size=3))
def test_region_fills_the_union_of_its_pieces(pieces):
    region = [[Line(Fraction(a), Fraction(b), c - Fraction(1, 2)) for a, b, c in piece] for piece in pieces]
    expected = [
        (x, y) for x, y in LATTICE if any(all(a * x + b * y + c > 0 for a, b, c in piece) for piece in pieces)
    ]
    assert list_filled_lattice_points(region=region) == expected


def test_plot_without_equal_scales_widens_its_narrow_axis():
    points = [PlotPoint((Fraction(0), Fraction(0))), PlotPoint((Fraction(3), Fraction(12)))]
    equal, separate = (
        float(draw_and_parse(Plot("", points, has_equal_scales=flag)).get("width")) for flag in (True, False)
    )
    assert separate > 1.5 * equal


def test_sampled_curve_passes_through_its_points_inside_the_figure():
    graph = [(Fraction(x), Fraction(x * x)) for x in range(-9, 10)]
    svg = draw_and_parse(Plot("", [PlotPoint(graph[7])], curves=[PlotCurve(graph)]))
    (curve,) = map(get_corners, svg.iter("polyline"))
    assert curve[7] == get_center(next(svg.iter("circle")))
    assert all(0 < x < float(svg.get("width")) and 0 < y < float(svg.get("height")) for x, y in curve)
