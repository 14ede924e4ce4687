"""Reissuing, renaming or withdrawing an exercise loses no answer and grades none against another problem."""

import re
from pathlib import Path

import pytest

from tests.support.cli import invoke_cli

ALL_CORRECT = ["correct"] * 3
FIRST_PENDING = ["pending", "correct", "correct"]


@pytest.fixture
def answers(course):
    """The solutions of two students to the problems that were issued first."""
    course.run_handout("s1", "s2")
    return {student: course.solve_sheet(student) for student in ("s1", "s2")}


@pytest.mark.parametrize("seed", ["", "seed: x"])
def test_reissue_sends_only_that_exercise_to_review(course, seed):
    course.edit_sheet("id: w", f"id: w\n{seed}")
    course.run_handout("s1")
    for _ in range(2):
        old_answers, history = course.solve_sheet("s1"), course.variants_path.read_bytes()
        course.run_handout(options=["--reissue", "a"])
        assert course.variants_path.read_bytes().startswith(history)
        assert course.read_records()[-1]["variant"] in Path("out/s1/w-answers.yaml").read_text("utf-8")
        assert course.grade_statuses("s1", old_answers) == FIRST_PENDING
        assert "s1,a," in Path("graded/to-mark.csv").read_text("utf-8-sig")
        assert course.grade_statuses("s1", course.solve_sheet("s1")) == ALL_CORRECT


@pytest.mark.parametrize("names_new_variant", [False, True])
def test_manual_mark_for_earlier_problem_requires_a_new_row(course, answers, names_new_variant):
    text, old_variant = answers["s1"], re.search("variant: .*", answers["s1"])[0]
    Path("w.overrides.csv").write_text("student,exercise,score\ns1,a,0.5\n")
    assert course.grade_statuses("s1", text)[0] == "partial"
    course.run_handout(options=["--reissue", "a"])
    if names_new_variant:
        text = text.replace(old_variant, re.search("variant: .*", course.solve_sheet("s1"))[0])
    assert course.grade_statuses("s1", text) == FIRST_PENDING
    Path("w.overrides.csv").write_text("student,exercise,score\ns1,a,0.5\ns1,a,1\n")
    assert course.grade_statuses("s1", text) == ALL_CORRECT


def test_reissue_to_named_student_changes_no_other(course, answers):
    course.run_handout("S1", options=["--reissue", "a"])
    assert course.grade_statuses("s1", answers["s1"]) == FIRST_PENDING
    assert course.grade_statuses("s2", answers["s2"]) == ALL_CORRECT


def test_file_without_variant_requires_review_of_reissued_exercise(course, answers):
    course.run_handout(options=["--reissue", "a"])
    assert course.grade_statuses("s1", re.sub(r"(?m)^variant:.*", "", answers["s1"])) == FIRST_PENDING


def test_lint_reports_answer_to_earlier_problem(course, answers):
    course.run_handout(options=["--reissue", "a"])
    Path("out/s1/old.yaml").write_text(answers["s1"], "utf-8")
    result = invoke_cli("lint", "out/s1/old.yaml")
    assert (result.exit_code, re.findall(r"(?m)^([?✓!]) ", result.stdout)) == (1, ["?", "✓", "✓"])


def test_reissue_uses_current_given(course):
    course.edit_sheet("lgg/terms,", "perceptron/weights, given: {at_zero: negative},")
    course.run_handout("s1", "s2")
    course.edit_sheet("negative", "positive")
    assert "--reissue a" in course.run_handout("s1", options=["--reissue", "a"]).stderr
    assert course.run_handout("s2", options=["--reissue", "a"]).stderr == ""
    assert course.read_records()[-1]["problems"]["a"]["given"]["at_zero"] == "positive"


def test_changed_kind_must_be_reissued_to_everybody(course, answers):
    course.edit_sheet("lgg/terms", "cnf/convert")
    assert "--reissue a" in course.run_handout(exit_code=2).stderr
    course.run_handout("s1", options=["--reissue", "a"], exit_code=2)
    course.run_handout(options=["--reissue", "a"])
    assert course.grade_statuses("s1", answers["s1"]) == FIRST_PENDING
    assert course.grade_statuses("s1", course.solve_sheet("s1")) == ALL_CORRECT


def test_answer_to_exercise_that_became_generated_requires_review(course, answers):
    course.edit_sheet("given: {formula: A and B}", "generate: {}")
    course.run_handout()
    assert course.grade_statuses("s1", answers["s1"]) == ["correct", "correct", "pending"]


@pytest.mark.parametrize("exercise_id", ["gate", "unknown"])
def test_reissue_of_exercise_without_generate_is_rejected(course, answers, exercise_id):
    course.run_handout(options=["--reissue", exercise_id], exit_code=2)
    assert len(course.read_records()) == len(answers)


def follow_advice(course, key):
    """Add to the sheet the `key` that the error of `handout` proposes."""
    advice = re.search(rf"`({key}: .*?)`", course.run_handout("s1", exit_code=2).stderr)[1]
    course.edit_sheet("exercises:", f"{advice}\nexercises:")
    course.run_handout()


@pytest.mark.parametrize(
    ("old", "new", "filename", "key"),
    [
        ("id: a,", "id: first,", "w.yaml", "renamed"),
        ("id: w\n", "id: week\n", "w.yaml", "former_ids"),
        ("id: w\n", "id: week\n", "week.yaml", "former_ids"),
    ],
)
def test_rename_is_rejected_until_declared_and_then_keeps_problems(course, answers, old, new, filename, key):
    history = course.variants_path.read_bytes()
    course.edit_sheet(old, new)
    course.path = course.path.rename(filename)
    follow_advice(course, key)
    assert course.variants_path.read_bytes() == history
    record = course.grade_answers("s1", answers["s1"])
    assert (record["score"], record["findings"]) == (3, [])
    assert course.grade_statuses("s2", course.solve_sheet("s2")) == ALL_CORRECT
    Path("out/s1/old.yaml").write_text(answers["s1"], "utf-8")
    schema_name = "week-answers.schema.json" if key == "former_ids" else "w-answers.schema.json"
    assert invoke_cli("lint", "out/s1/old.yaml", "--schema", f"out/s1/{schema_name}").exit_code == 0

    course.run_handout(options=["--reissue", "b"])
    assert course.grade_statuses("s1", answers["s1"]) == ["correct", "pending", "correct"]


def test_replacement_of_same_kind_is_rejected_until_old_exercise_is_withdrawn(course, answers):
    course.edit_sheet("id: a,", "id: other,")
    follow_advice(course, "withdrawn")
    record = course.grade_answers("s1", answers["s1"])
    assert (record["score"], record["findings"]) == (2, [])


def test_withdrawing_every_generated_exercise_keeps_other_marks(course, answers):
    course.path.write_text(re.sub(r".*generate.*\n", "", course.SHEET) + "withdrawn: [a, b]\n", "utf-8")
    record = course.grade_answers("s1", answers["s1"])
    assert (record["score"], record["findings"]) == (1, [])
