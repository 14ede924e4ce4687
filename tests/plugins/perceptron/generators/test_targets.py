import pytest

from grader.testing import pose
from tests.support.no_knowledge import generate_questions

KINDS = [f"perceptron/{name}" for name in ("weights", "separable", "inequalities", "polynomial")]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("settings", "fixed"),
    [
        ({"examples": 9, "largest": 5}, {"values": [0, 1], "at_zero": "mistake"}),
        ({}, {"inputs": ["a", "b", "c"], "values": [-1, 1]}),
        ({"target": "table", "inputs": 3}, {"at_zero": "negative"}),
    ],
)
def test_settings_and_fixed_conventions_are_kept(kind, settings, fixed):
    question = pose(kind, fixed, student="s1", generate=settings)
    target = question.problem.target
    assert question.check(question.solution_text).status == "correct"
    assert list(target.values) == fixed.get("values", [0, 1])
    assert len(target.inputs) == (2 if "examples" in settings else 3)
    assert bool(target.table) == ("target" in settings)
    assert len(target.rows) == settings.get("examples", len(target.rows))


def test_both_verdicts_of_separable_are_common():
    questions = [pose("perceptron/separable", student=f"s{n}", generate={}) for n in range(60)]
    assert 18 <= sum("conflict" in question.solution for question in questions) <= 42


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("settings", ["{}", "{target: table}"])
def test_200_students_get_at_least_150_targets(kind, settings):
    targets = [question.problem.target for question in generate_questions(kind, settings, student_count=200)]
    assert len({frozenset((row.x, row.is_positive) for row in target.rows) for target in targets}) >= 150


def test_200_students_get_at_least_150_lines():
    questions = generate_questions("perceptron/line", student_count=200)
    assert len({question.problem.firing for question in questions}) >= 150
