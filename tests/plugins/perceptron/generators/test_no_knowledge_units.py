"""Answers that take no knowledge earn at most `MAX_MEAN_CREDIT` on the kinds with a single unit."""

from functools import partial
from itertools import product
from random import Random
from statistics import mean

import pytest

from grader.testing import pose
from tests.support.no_knowledge import MAX_MEAN_CREDIT, compute_mean_credit, generate_questions


def get_inputs(question):
    problem = question.problem
    return (problem.unit if question.kind.name == "perceptron/line" else problem.target).inputs


def write_uniform_unit(question, weight, bias):
    return {"weights": [weight] * len(get_inputs(question)), "bias": bias}


def write_axis_unit(question):
    return {"weights": [1] + [0] * (len(get_inputs(question)) - 1), "bias": -0.5}


def copy_first_row_as_weights(question):
    return {"weights": list(question.problem.target.rows[0].x), "bias": 0}


def list_rows(question, selection):
    return {"conflict": [row.name for row in question.problem.target.rows][selection]}


def list_random_rows(question, count):
    rows = question.problem.target.rows
    return {"conflict": [row.name for row in Random(str(rows)).sample(rows, min(count, len(rows)))]}


def write_inequalities(question, texts):
    return {"inequalities": texts}


def compare_every_row(question, relations):
    rows = question.problem.target.rows
    sums = [" + ".join(f"({x}) w{index}" for index, x in enumerate(row.x, 1)) for row in rows]
    return {"inequalities": [f"{total} {relation} theta" for total in sums for relation in relations]}


def format_with_inputs(question, key, template):
    inputs = get_inputs(question)
    squares = " + ".join(f"{name}^2" for name in inputs)
    parts = {"sum": " + ".join(inputs), "product": " * ".join(inputs), "squares": squares}
    return {key: template.format(first=inputs[0], last=inputs[-1], **parts)}


def copy_numbers_as_slope_and_intercept(question):
    unit = question.problem.unit
    return {"fires_when": f"{unit.inputs[-1]} >= {unit.weights[0]} {unit.inputs[0]} + {-unit.bias}"}


def write_recipe(question, weight, bias):
    return {"weight": weight, "bias": bias}


UNIT_STRATEGIES = [
    *(partial(write_uniform_unit, weight=w, bias=b) for w, b in product((-1, 0, 1), (-1.5, -1, 0, 1))),
    write_axis_unit,
    copy_first_row_as_weights,
]
STRATEGIES = {
    "perceptron/weights": UNIT_STRATEGIES,
    "perceptron/separable": [
        *UNIT_STRATEGIES,
        *(partial(list_rows, selection=slice(stop)) for stop in (None, -1, -2, -3, 1, 3, 4, 5)),
        partial(list_rows, selection=slice(1, None)),
        partial(list_rows, selection=slice(None, None, 2)),
        *(partial(list_random_rows, count=count) for count in (3, 4, 5, 6, 7, 8)),
    ],
    "perceptron/inequalities": [
        *(
            partial(write_inequalities, texts=texts)
            for texts in (["0 >= 0"], ["0 > 0"], ["0 > 1"], ["w1 > 0", "w1 < 0"], ["w1 + w2 >= theta"])
        ),
        *(
            partial(compare_every_row, relations=relations)
            for relations in ([">="], ["<"], [">=", "<="], [">", "<"], [">=", "<=", ">", "<"])
        ),
    ],
    "perceptron/line": [
        *(
            partial(format_with_inputs, key="fires_when", template=template)
            for template in (
                *("0 >= 0", "0 > 1", "{last} >= {last}", "{last} >= 0", "{last} <= 0", "{last} >= {first}"),
                *(
                    "{sum} >= 0",
                    "{sum} >= 1",
                    "{last} >= 0.00 {first} + 0.00",
                    "0.00 {last} >= 0.00 {first} + 0.00",
                ),
            )
        ),
        copy_numbers_as_slope_and_intercept,
    ],
    "perceptron/polynomial": [
        partial(format_with_inputs, key="g", template=template)
        for template in (
            *("0", "1", "-1", "{first}", "{sum}", "{product}", "-{product}", "{product} - 1/2", "({sum})^9"),
            *("{squares} - 1", "{squares} - 5", "({sum})^2 - 1", "({sum} + 1)^2", "{first}^2 - {last}^2"),
        )
    ],
    "perceptron/recipe": [
        partial(write_recipe, weight=weight, bias=bias)
        for weight, bias in product(("0", "1", "-1", "n", "1/n"), ("0", "1", "-1", "n", "-n"))
    ],
}
"""For each kind name, its strategies: functions from a question to an answer that ignore the solution.

Writing w·x ≥ θ for `perceptron/line` is not among them: it is the first step of the solution, and earns half.
"""

TARGET_SETTINGS = [
    ("{}", ""),
    ("{examples: 4}", ""),
    ("{examples: 5, largest: 2}", "at_zero: negative"),
    ("{examples: 6, inputs: 3}", ""),
    ("{examples: 14}", "at_zero: mistake"),
    ("{target: table}", ""),
    ("{target: table, inputs: 3}", "values: [-1, 1]"),
]
LINE_SETTINGS = [
    ("{}", ""),
    ("{largest: 2}", ""),
    ("{inputs: 3, largest: 100}", ""),
    ("{}", "solve_for: none"),
]
GENERATED_CASES = [
    (kind, *settings)
    for kind in STRATEGIES
    if kind != "perceptron/recipe"
    for settings in (LINE_SETTINGS if kind == "perceptron/line" else TARGET_SETTINGS)
]


def assert_strategies_stay_below_limit(kind, questions):
    """Each criterion is bounded too, since a rubric may give it all the weight."""
    excessive = {}
    for strategy in STRATEGIES[kind]:
        results = [question.check(strategy(question)) for question in questions]
        means = {"credit": compute_mean_credit(results)}
        means |= {
            name: mean(result.criteria.get(name, 0) for result in results)
            for name in questions[0].kind.criteria
        }
        excessive |= {
            (str(strategy), name): float(value) for name, value in means.items() if value > MAX_MEAN_CREDIT
        }
    assert not excessive


@pytest.mark.parametrize(("kind", "settings", "fixed"), GENERATED_CASES)
def test_strategies_stay_below_the_limit_on_generated_variants(kind, settings, fixed):
    assert_strategies_stay_below_limit(kind, generate_questions(kind, settings, fixed, student_count=60))


def test_strategies_stay_below_the_limit_on_recipes():
    problems = product(("and", "or", "nand", "nor"), ("positive", "negative", "mistake"), ([0, 1], [-1, 1]))
    givens = [{"gate": gate, "at_zero": at_zero, "values": values} for gate, at_zero, values in problems]
    assert_strategies_stay_below_limit(
        "perceptron/recipe", [pose("perceptron/recipe", given) for given in givens]
    )
