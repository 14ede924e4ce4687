"""SymPy rewrites, differentiates and evaluates seeded random expressions, and checks each witness."""

from fractions import Fraction
from random import Random

import pytest
import sympy

from grader.testing import pose
from grader.toolkit.algebra.evaluation import evaluate_term
from grader.toolkit.algebra.term_syntax import format_term, parse_term
from tests.oracles.random_expressions import (
    PIECEWISE_FUNCTIONS,
    SMOOTH_FUNCTIONS,
    X,
    Y,
    draw_expression,
    evaluate_expression,
    format_expression,
)

FUNCTIONS = {"rational": {}, "smooth": SMOOTH_FUNCTIONS, "piecewise": SMOOTH_FUNCTIONS | PIECEWISE_FUNCTIONS}
each_family = pytest.mark.parametrize("family", FUNCTIONS)
each_seed_range = pytest.mark.parametrize(
    "seeds", [range(8), pytest.param(range(8, 30), marks=pytest.mark.slow)]
)


def generate_cases(family, seeds):
    for seed in seeds:
        rng = Random(f"{family} {seed}")
        yield rng, *draw_expression(rng, FUNCTIONS[family], 3)


def check_expression(question, expression):
    return question.check({"expression": format_expression(expression)})


def assert_refuted(question, expected, answer):
    result = check_expression(question, answer)
    assert result.status == "wrong", (expected, answer)
    assert evaluate_expression(answer - expected, result.findings[0].witness["point"]) != 0


@each_family
@each_seed_range
def test_value_agrees_to_50_digits(family, seeds):
    for rng, text, expression in generate_cases(family, seeds):
        point = {name: Fraction(rng.randint(-50, 50), 7) for name in "xy"}
        term = parse_term(format_term(parse_term(text, "xy")), "xy")
        expected = evaluate_expression(expression, point)
        assert abs(sympy.Rational(evaluate_term(term, point).value) - expected) <= abs(expected) / 10**50, (
            text
        )


@each_family
@each_seed_range
def test_rewritten_expression_is_correct(family, seeds):
    for _, text, expression in generate_cases(family, seeds):
        question = pose("basic/expression", {"variables": ["x", "y"], "expected": text})
        for rewritten in (
            sympy.expand(expression),
            sympy.together(expression.rewrite(sympy.tanh, sympy.exp)),
        ):
            assert check_expression(question, rewritten).status == "correct", (text, rewritten)


@each_family
@each_seed_range
def test_derivative_is_correct(family, seeds):
    for _, text, expression in generate_cases(family, seeds):
        question = pose("basic/expression", {"variables": ["x", "y"], "derivative": {"of": text, "by": "x"}})
        derivative = expression.diff(X)
        assert check_expression(question, derivative).status == "correct", (text, derivative)
        assert question.check(question.solution).status == "correct"
        assert_refuted(question, derivative, derivative + Y / 10**12)


@each_family
@each_seed_range
def test_nearly_equal_expression_is_wrong(family, seeds):
    for rng, text, expression in generate_cases(family, seeds):
        question = pose("basic/expression", {"variables": ["x", "y"], "expected": text})
        center = sympy.Rational(rng.randint(-400, 400), 100)
        narrow_bump = sympy.Rational(1, 10**4) - sympy.Abs(X - center)
        small_disc = sympy.Rational(1, 100) - (X - center) ** 2 - (Y + center) ** 2
        for change in (
            X / 10**20,
            sympy.Max(0, narrow_bump),
            sympy.Max(0, small_disc),
            sympy.Min(0, X - Y + 12),
        ):
            assert_refuted(question, expression, expression + change)
