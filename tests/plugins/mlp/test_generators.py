"""Generated problems differ, have one size, and give nothing to answers without knowledge."""

from random import Random

import pytest

from grader.testing.conformance import check_sheet
from grader.testing.factories import build_sheet
from tests.plugins.mlp.answers import map_numbers, write_table
from tests.support.no_knowledge import MAX_MEAN_CREDIT, generate_questions, measure_mean_credit

SETTINGS = [
    ("mlp/forward", ""),
    ("mlp/forward", "activation: relu"),
    ("mlp/forward", "activation: step"),
    ("mlp/forward", "softmax: yes"),
    ("mlp/backprop", ""),
    ("mlp/backprop", "{activation: relu, ask: [outputs, gradients, updated]}"),
    ("mlp/descent", ""),
]


def fill_answer(question, get_number):
    if "table" not in question.solution:
        return map_numbers(question.solution, lambda _: str(get_number()))
    headings, *rows = map(str.split, question.solution["table"].strip().splitlines())
    return write_table(headings, [[label, *(get_number() for _ in cells)] for label, *cells in rows])


def copy_question(question):
    problem = question.problem
    if question.kind.name == "mlp/backprop":
        units = {
            name: {"weights": map_numbers(unit.weights, str), "bias": str(unit.bias)}
            for name, unit in problem.step.network.units.items()
        }
        outputs = {name: unit["bias"] for name, unit in units.items()}
        return {field: outputs if field == "outputs" else units for field in problem.fields}
    headings = [column.name for column in problem.shape.columns]
    points = dict.fromkeys(problem.labels, problem.start) if problem.start else problem.points
    rows = [[label, *[*x.values(), 1, 1]][: len(headings)] for label, x in points.items()]
    return write_table(headings, rows)


@pytest.mark.parametrize(("kind", "given"), SETTINGS)
def test_answers_without_knowledge_earn_little(kind, given):
    rng, questions = Random(0), generate_questions(kind, given=given, student_count=12)
    strategies = [
        copy_question,
        lambda question: fill_answer(question, lambda: rng.choice([0, 0, 0.5, 1])),
        *(lambda question, value=value: fill_answer(question, lambda: value) for value in (0, 0.5, 1)),
    ]
    assert max(measure_mean_credit(strategy, questions) for strategy in strategies) <= MAX_MEAN_CREDIT


@pytest.mark.parametrize("kind", ["mlp/forward", "mlp/backprop", "mlp/descent"])
def test_class_gets_different_problems_of_one_size(kind):
    questions = generate_questions(kind, student_count=200)
    assert len({question.solution_text for question in questions}) >= 150
    assert len({len(question.solution_text.split()) for question in questions}) == 1


@pytest.mark.parametrize(
    ("kind", "given", "generate"),
    [
        ("mlp/forward", "activation: step", {"inputs": 4, "hidden": 4, "outputs": 3, "points": 8}),
        ("mlp/forward", "{activation: tanh, softmax: yes, inputs: [a, b, c]}", {}),
        ("mlp/backprop", "{softmax: yes, loss: cross_entropy}", {"inputs": 4, "hidden": 4, "outputs": 3}),
        ("mlp/backprop", "{activation: tanh, softmax: yes, loss: squared, ask: [updated]}", {}),
        ("mlp/descent", "steps: 12", {"variables": 3}),
        ("mlp/descent", "start: {w: 3}", {}),
    ],
)
def test_other_settings_satisfy_contract(kind, given, generate):
    check_sheet(build_sheet(kind, given, generate=generate), "s1")
