"""Diagrams, checked by parsing their SVG."""

import re
from itertools import combinations, pairwise
from math import dist
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from grader.api import Diagram, Edge, Vertex
from grader.render.html import render_blocks_html
from grader.render.svg.diagram import draw_diagram
from grader.render.svg.layers import assign_layers

NAMES = "abcdefg"
LABELS = st.sampled_from(["", "−1", "9" * 999])
EDGES = st.builds(Edge, st.sampled_from(NAMES), st.sampled_from(NAMES), LABELS, st.booleans())


def parse_coordinates(text):
    return [(float(x), float(y)) for x, y in re.findall(r"(-?[\d.]+),(-?[\d.]+)", text)]


def get_text_centers(svg):
    return {
        element.text: (float(element.get("x")), float(element.get("y")) - 4.5) for element in svg.iter("text")
    }


@given(st.lists(EDGES, max_size=14))
def test_each_edge_joins_its_source_and_target_inside_the_figure(edges):
    svg = ElementTree.fromstring(draw_diagram(Diagram("", [*map(Vertex, NAMES)], edges)).svg)
    centers, elements = get_text_centers(svg), list(svg)
    assert all(dist(centers[a], centers[b]) > 36 for a, b in combinations(NAMES, 2))
    for edge, line, head in zip(edges, elements[::2], elements[1::2], strict=False):
        path = parse_coordinates(line.get("d"))
        assert head.tag == ("circle" if edge.inhibits else "polygon")
        assert bool(line.get("stroke-dasharray")) == edge.inhibits
        assert 17.5 < dist(path[0], centers[edge.source]) < 18.5
        assert dist(path[-1], centers[edge.target]) < 28
        assert all(0 <= x <= float(svg.get("width")) and 0 <= y <= float(svg.get("height")) for x, y in path)


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=14))
def test_acyclic_graph_runs_from_left_to_right(pairs):
    graph = assign_layers(7, [(max(pair), min(pair)) for pair in pairs if pair[0] != pair[1]])
    depths = {node: depth for depth, layer in enumerate(graph.layers) for node in layer}
    assert all(depths[b] == depths[a] + 1 for route in graph.routes for a, b in pairwise(route))


@given(st.permutations(range(8)), st.permutations(range(8, 12)))
def test_tree_has_no_crossings(inputs, hidden_units):
    input_edges = [(source, hidden_units[index // 2]) for index, source in enumerate(inputs)]
    graph = assign_layers(13, input_edges + [(unit, 12) for unit in hidden_units])
    ranks = {node: rank for layer in graph.layers for rank, node in enumerate(layer)}
    assert all(
        (ranks[a] - ranks[c]) * (ranks[b] - ranks[d]) >= 0 for (a, b), (c, d) in combinations(input_edges, 2)
    )


def test_weight_is_on_its_edge_and_value_is_above_its_threshold():
    vertices = [Vertex("A", "input", value="1"), Vertex("y", "output", "2.5", "0")]
    svg = ElementTree.fromstring(draw_diagram(Diagram("", vertices, [Edge("A", "y", "−3")])).svg)
    source, weight, threshold, value = map(get_text_centers(svg).get, ["A = 1", "−3", "2.5", "y = 0"])
    assert source[0] < weight[0] < threshold[0] == value[0]
    assert source[1] == weight[1] == threshold[1] > value[1]


def test_oversized_diagram_is_rendered_as_text():
    chain = Diagram("A chain.", [Vertex(f"h{index}") for index in range(2000)], [Edge("h0", "h1", "7")])
    html = render_blocks_html([chain])
    assert "<svg" not in html
    assert "h1  ←  h0 (7)" in html
