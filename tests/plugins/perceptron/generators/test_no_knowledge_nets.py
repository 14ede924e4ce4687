"""Answers that take no knowledge earn almost nothing on the kinds perceptron/net and perceptron/region."""

import re
from functools import partial
from itertools import product

import pytest

from grader.toolkit.algebra.expression import parse_comparisons
from tests.plugins.net_strategies import FORMULA_NET_STRATEGIES, WEIGHTED_NET_STRATEGIES, build_two_layer_net
from tests.support.no_knowledge import MAX_MEAN_CREDIT, generate_questions, measure_mean_credit


def copy_corners_as_weights(question):
    units = [{"weights": list(corner), "bias": 1} for corner in question.problem.region.outlines[0]]
    return build_two_layer_net(units, 1, -len(units))


def enclose_in_bounding_box(question):
    units = [
        {"weights": {name: sign}, "threshold": min(sign * value for value in values)}
        for name, values in zip(
            ("x1", "x2"), zip(*question.problem.region.outlines[0], strict=True), strict=True
        )
        for sign in (1, -1)
    ]
    return build_two_layer_net(units, 1, -len(units))


def copy_coefficients_as_weights(question, constant_key, active_count):
    """Ignore the direction of each inequality, and the structure of the formula."""
    units = []
    for text in re.findall(r"[^()a-w]*[<>]= -?\d+", question.problem.region.formula.text):
        (comparison,) = parse_comparisons(text, ["x1", "x2"])
        weights = [comparison.left.evaluate_at(*point) for point in ((1, 0), (0, 1))]
        units.append({"weights": weights, constant_key: comparison.right.evaluate_at(0, 0)})
    assert len(units) == len(question.problem.region.inequalities)
    return build_two_layer_net(units, 1, -min(active_count, len(units)))


FORMULA_REGION_STRATEGIES = [
    *WEIGHTED_NET_STRATEGIES,
    *(
        partial(copy_coefficients_as_weights, constant_key=key, active_count=count)
        for key, count in product(("bias", "threshold"), (1, 4))
    ),
]
STRATEGIES = {
    "perceptron/net": FORMULA_NET_STRATEGIES,
    "perceptron/region": [*WEIGHTED_NET_STRATEGIES, copy_corners_as_weights, enclose_in_bounding_box],
}
"""For each kind: constants, inputs passed through, a copy of the question or the template, every clause."""
SETTINGS = [
    ("perceptron/net", "{}", "layers: 2\nunits: 4"),
    ("perceptron/net", "{inputs: 3, terms: 2}", ""),
    ("perceptron/net", "{inputs: 3, terms: 2}", "values: [-1, 1]\nat_zero: negative"),
    ("perceptron/net", "{inputs: 3, terms: 2}", "layers: 1"),
    ("perceptron/region", "{}", "layers: 2"),
    ("perceptron/region", "{corners: 3, largest: 3}", "boundary: inside"),
    ("perceptron/region", "{convex: no}", ""),
    ("perceptron/region", "{inequalities: 2, convex: no, largest: 3}", ""),
    ("perceptron/region", "{inequalities: 3}", "boundary: inside"),
]


@pytest.mark.parametrize(("kind", "generate", "given"), SETTINGS)
def test_no_strategy_earns_more_than_the_limit(kind, generate, given):
    questions = generate_questions(kind, generate, given)
    strategies = FORMULA_REGION_STRATEGIES if "inequalities" in generate else STRATEGIES[kind]
    credits = {strategy: measure_mean_credit(strategy, questions) for strategy in strategies}
    assert {strategy: float(credit) for strategy, credit in credits.items() if credit > MAX_MEAN_CREDIT} == {}
