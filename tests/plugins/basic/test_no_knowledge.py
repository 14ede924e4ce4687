"""Answers that need no knowledge earn no more than chance."""

from fractions import Fraction

import pytest

from grader.testing import pose
from tests.support.no_knowledge import MAX_MEAN_CREDIT, generate_questions, measure_mean_credit

OPTIONS = "options: [p, q, r, s, t, u, v, w, x, y]\n"


@pytest.mark.parametrize("label", "aej")
def test_fixed_label_earns_little_on_shuffled_options(label):
    questions = generate_questions("basic/choice", given=OPTIONS + "expected: a", student_count=200)
    assert measure_mean_credit(lambda _: label, questions) <= MAX_MEAN_CREDIT


@pytest.mark.parametrize("scoring", ["all_or_nothing", "per_option"])
def test_choosing_everything_earns_nothing(scoring):
    given = f"{OPTIONS}expected: [a, b, c, d, e, f, g]\nmultiple: true\nscoring: {scoring}"
    questions = generate_questions("basic/choice", given=given)
    assert measure_mean_credit(lambda _: list("abcdefghij"), questions) == 0


@pytest.mark.parametrize(
    "strategy", [lambda _: 0, lambda _: 1, lambda _: Fraction(1, 2), lambda q: q.problem.variables["w"]]
)
def test_constant_or_copied_number_earns_little(strategy):
    settings = "variables: {w: {minimum: -3, maximum: 3, step: 0.25}}"
    questions = generate_questions("basic/number", settings, "{expected: sigmoid(2 w + 1), decimals: 3}")
    assert measure_mean_credit(lambda question: {"value": strategy(question)}, questions) <= MAX_MEAN_CREDIT


@pytest.mark.parametrize("answer", ["0", "1", "x", "w", "h", "{of}", "0/0", "ln(-1 - w^2)", "relu(w)"])
def test_constant_copied_or_undefined_expression_earns_nothing(answer):
    def pose_derivative(function):
        given = {"variables": ["w", "x"], "definitions": {"h": "sigmoid(w x)"}}
        return pose("basic/expression", given | {"derivative": {"of": function, "by": "w"}})

    functions = {pose_derivative(text): text for text in ("h", "ln(h)", "(w x - 1)^2", "relu(w x)")}
    assert measure_mean_credit(lambda question: answer.format(of=functions[question]), functions) == 0
