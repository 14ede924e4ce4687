"""Text that cannot be read, or that has two readings, is seen by staff."""

import pytest

from tests.support.course import RIGHT, CourseFixture

SHEET = """\
id: week9
exercises:
  - {id: q1, kind: perceptron/weights, points: 2, given: {formula: A and B}}
  - {id: q2, kind: perceptron/weights, points: 3, given: {formula: A or B}}
"""
OR_UNIT = "{weights: [1, 1], bias: -0.5}"


@pytest.fixture
def course(tmp_path):
    return CourseFixture(tmp_path, sheet=SHEET)


def grade_file(course, text):
    return course.grade(course.write_directory({"z1.yaml": text})).exit_code


@pytest.mark.parametrize("key", ["Question 2:", "q3:", "2:"])
def test_text_under_unknown_key_with_blank_exercise_withholds_total(course, key):
    assert grade_file(course, f"{RIGHT}{key} {OR_UNIT}\n") == 1
    [row] = course.to_mark
    assert (course.scores["z1"], row["answer"]) == (None, f"{key} {OR_UNIT}")


@pytest.mark.parametrize(("row", "expected"), [("z1,q2,3,", 5), ("z1,,,Seen.", 2), ("z1,,4,", 4)])
def test_unknown_key_review_is_resolved_by_mark_comment_or_total(course, row, expected):
    course.write_overrides(f"student,exercise,score,comment\n{row}\n")
    assert grade_file(course, f"{RIGHT}Question 2: {OR_UNIT}\n") == 0
    assert (course.scores["z1"], course.to_mark) == (expected, [])


def test_mark_for_another_exercise_leaves_unknown_key_review(course):
    course.write_overrides("student,exercise,score\nz1,q1,1\n")
    assert grade_file(course, f"{RIGHT}Question 2: {OR_UNIT}\n") == 1


@pytest.mark.parametrize(
    ("text", "expected"), [(f"name: Ann\n{RIGHT}q2: {OR_UNIT}\n", 5), (f"{RIGHT}q3:\n", 2)]
)
def test_unknown_key_without_text_or_without_blank_exercise_needs_no_review(course, text, expected):
    assert grade_file(course, text) == 0
    assert (course.scores["z1"], course.to_mark) == (expected, [])


def test_invalid_answer_keeps_total_and_gets_optional_row(course):
    assert grade_file(course, f"{RIGHT}q2: both weights are one\n") == 0
    [row] = course.to_mark
    assert (row["exercise"], row["answer"]) == ("q2", "both weights are one")
    assert (course.grades["z1"]["score"], course.grades["z1"]["status"]) == ("2", "graded")
    course.fill_to_mark(lambda row: {"score": "3"})
    assert course.grade(course.root / "in").exit_code == 0
    assert (course.scores["z1"], course.to_mark) == (5, [])


def test_ambiguous_answer_withholds_total_until_marked(course):
    assert grade_file(course, f"{RIGHT}q2:\n  weights: [2, 2]\n  bias: -1,500\n") == 1
    [row] = course.to_mark
    assert (course.scores["z1"], row["exercise"]) == (None, "q2")
    course.fill_to_mark(lambda row: {"score": "3"})
    assert course.grade(course.root / "in").exit_code == 0
    assert course.scores["z1"] == 5
