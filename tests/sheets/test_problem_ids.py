"""A problem id changes if and only if the problem does."""

import pytest

from grader.sheets.loading import parse_sheet


@pytest.fixture
def load(tmp_path):
    def load(exercise):
        return parse_sheet(f"id: w\nexercises:\n  - id: q\n    {exercise}\n".encode(), tmp_path / "w.yaml")

    return load


def get_problem_id(sheet, student=None):
    return sheet.get_instance(student).exercises[0].problem_id


WEIGHTS = "kind: perceptron/weights\n    given: "
TERMS = "kind: lgg/terms\n    given: "
REDUCE = "kind: lgg/reduce\n    given:\n      clause: "


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            WEIGHTS + "{formula: A and (B or C), at_zero: negative}",
            WEIGHTS + "\n      at_zero: 'negative'  # x\n      Formula: \"A  and(B or C )\"\n    points: 3",
        ),
        (
            TERMS + "{terms: [f(a,b), f(c,b)]}",
            TERMS + "\n      terms:\n        - f(a, b)\n        - 'f(c, b)'",
        ),
        ("kind: manual\n    prompt: Why?", "kind: manual\n    prompt: How?\n    given: {solution: Because.}"),
    ],
)
def test_same_problem_written_differently_has_same_id(load, first, second):
    assert get_problem_id(load(first)) == get_problem_id(load(second))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (WEIGHTS + "{formula: A and B}", WEIGHTS + "{formula: A or B}"),
        (WEIGHTS + "{formula: A and B}", WEIGHTS + "{formula: A and B, at_zero: negative}"),
        (TERMS + "{terms: [f(a), f(b)]}", TERMS + "{terms: [f(A), f(b)]}"),
        (REDUCE + "{p(a, b), q(c, d)}", REDUCE + "{p(a, d), q(c, b)}"),
    ],
)
def test_different_problems_have_different_ids(load, first, second):
    assert get_problem_id(load(first)) != get_problem_id(load(second))


def test_stored_variant_gives_the_problem_ids_of_its_instance(load):
    sheet = load("kind: lgg/terms\n    generate: {}")
    sheet.issue_variants(["s1", "s2"])
    [variant_id] = sheet.get_instance("s1").variant_ids
    assert sheet.get_problem_ids("s1", variant_id) == {"q": get_problem_id(sheet, "s1")}
    assert sheet.get_problem_ids("s2", variant_id) == {}
