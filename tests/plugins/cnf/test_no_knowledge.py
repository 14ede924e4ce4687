"""Answers that take no knowledge earn almost nothing on the cnf kinds."""

from functools import partial
from itertools import product

import pytest

from grader.testing import pose
from tests.plugins.net_strategies import FORMULA_NET_STRATEGIES, get_inputs
from tests.support.no_knowledge import MAX_MEAN_CREDIT, generate_questions, measure_mean_credit


def copy_formula(question):
    return {"formula": question.problem.target.formula.text}


def write_constant_formula(question, value):
    return {"formula": value}


def join_inputs(question, operator, count=None):
    return {"formula": f" {operator} ".join(get_inputs(question)[:count])}


def fill_recipe(question, hidden, output):
    keys = ("positive", "negated", "hidden_bias", "output_weight", "output_bias")
    return dict(zip(keys, (*hidden, *output), strict=True))


STRATEGIES = {
    "cnf/convert": [
        copy_formula,
        *(partial(write_constant_formula, value=value) for value in "01"),
        *(partial(join_inputs, operator=operator) for operator in ("and", "or")),
        partial(join_inputs, operator="and", count=1),
    ],
    "cnf/network": FORMULA_NET_STRATEGIES,
    "cnf/recipe": [
        *(
            partial(fill_recipe, hidden=(weight, weight, bias), output=output)
            for weight, bias, *output in product((-1, 0, 1), repeat=4)
        ),
        partial(fill_recipe, hidden=(1, -1, 0), output=(-1, 0)),
        partial(fill_recipe, hidden=(0, 0, 0), output=(-1, "1/2")),
        partial(fill_recipe, hidden=(1, 1, "-1/2"), output=(1, "-1/2")),
        partial(fill_recipe, hidden=(1, 1, "p + k"), output=(1, "c")),
        partial(fill_recipe, hidden=(7, -3, "7p - 3k + 1/4"), output=(7, "7c + 1/4")),
    ],
}
"""For each kind: constants, a copy of the question or the template, inputs passed through, every clause.

A recipe has one weight for both sorts of literal, or small constants, or the template's examples.
"""
SETTINGS = [
    ("cnf/convert", "{}", ""),
    ("cnf/convert", "{inputs: 3, groups: 2}", "form: dnf"),
    ("cnf/network", "{}", ""),
    ("cnf/network", "{inputs: 3, clauses: 2}", ""),
    ("cnf/network", "{inputs: 3, clauses: 4}", "at_zero: negative"),
    ("cnf/network", "{inputs: 4, literals: 2}", "one_unit_per_clause: true"),
    ("cnf/network", "{inputs: 4}", "values: [-1, 1]\nat_zero: mistake"),
    ("cnf/network", "{inputs: 4, literals: 2}", "values: [-1, 1]"),
]


@pytest.mark.parametrize(("kind", "generate", "given"), SETTINGS)
def test_no_strategy_earns_more_than_the_limit(kind, generate, given):
    questions = generate_questions(kind, generate, given)
    credits = {strategy: measure_mean_credit(strategy, questions) for strategy in STRATEGIES[kind]}
    assert {strategy: float(credit) for strategy, credit in credits.items() if credit > MAX_MEAN_CREDIT} == {}


@pytest.mark.parametrize("at_zero", ["positive", "negative", "mistake"])
@pytest.mark.parametrize("form", ["cnf", "dnf"])
def test_no_recipe_strategy_earns_anything(form, at_zero):
    questions = [pose("cnf/recipe", {"form": form, "at_zero": at_zero})]
    assert {measure_mean_credit(strategy, questions) for strategy in STRATEGIES["cnf/recipe"]} == {0}


@pytest.mark.parametrize("at_zero", ["positive", "negative", "mistake"])
def test_dnf_recipe_with_copied_signs_and_constant_biases_earns_nothing(at_zero):
    question = pose("cnf/recipe", {"form": "dnf", "at_zero": at_zero})
    for hidden_bias, output_bias in product((-1, "-1/2", 0, "1/2", 1), repeat=2):
        assert question.check(fill_recipe(question, (1, -1, hidden_bias), (1, output_bias))).credit == 0
