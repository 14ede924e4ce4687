"""A stored results directory and its overrides, under `grade` and `export`."""

import shutil

import pytest

from tests.stored.records import read_csv, read_marks
from tests.support.cli import run_cli

GRADE_ARGUMENTS = ("grade", "week.yaml", "submissions", "--roster", "gradebook.csv", "-o")


@pytest.fixture
def course(format_1):
    return format_1 / "course"


def test_stored_overrides_give_the_stored_marks(course):
    run_cli(*GRADE_ARGUMENTS, "regraded", cwd=course, exit_codes=[1])
    assert read_marks(course / "regraded/results.jsonl") == read_marks(course / "graded/results.jsonl")
    assert read_csv(course / "regraded/grades.csv") == read_csv(course / "graded/grades.csv")
    [row] = read_csv(course / "regraded/to-mark.csv")
    [stored_row] = read_csv(course / "graded/to-mark.csv")
    assert row | {"reason": ""} == stored_row | {"reason": ""}


def test_stored_comments_reach_the_pages_except_beside_an_extension(course):
    run_cli(*GRADE_ARGUMENTS, "regraded", cwd=course, exit_codes=[1])
    comments = [row for row in read_csv(course / "week.overrides.csv") if row["student"] and row["comment"]]
    hidden = [
        row["comment"]
        for row in comments
        if row["comment"] not in (course / f"regraded/feedback/{row['student']}.html").read_text("utf-8")
    ]
    assert hidden == ["Private reason.", "For the first try."]


def test_regrade_over_stored_results_reports_only_the_changed_mark(course):
    expected = read_marks(course / "graded/results.jsonl")
    (course / "submissions/answers.yaml").write_text("and: {weights: [-1, -1], bias: -1}\n")
    output = run_cli(*GRADE_ARGUMENTS, "graded", cwd=course, exit_codes=[1]).stdout
    [change] = [line for line in output.splitlines() if "→" in line]
    assert "adopted: 3 / 7 → 0 / 7" in change
    actual = read_marks(course / "graded/results.jsonl")
    assert (expected.pop("adopted")["score"], actual.pop("adopted")["score"]) == (3, 0)
    assert actual == expected


def test_regrade_without_pages_deletes_only_the_pages_in_the_stored_manifest(course):
    (course / "graded/feedback/own.html").write_text("The instructor's own file.")
    run_cli(*GRADE_ARGUMENTS, "graded", "--no-pages", cwd=course, exit_codes=[1])
    assert [path.name for path in (course / "graded/feedback").iterdir()] == ["own.html"]


def test_regrade_that_drops_a_stored_student_is_refused(course):
    stored_results = (course / "graded/results.jsonl").read_bytes()
    (course / "submissions/marked.yaml").unlink()
    assert "marked" in run_cli(*GRADE_ARGUMENTS, "graded", cwd=course, exit_codes=[2]).stderr
    assert (course / "graded/results.jsonl").read_bytes() == stored_results


def test_stored_to_mark_row_applies_when_filled_in(course):
    rows = (course / "graded/to-mark.csv").read_bytes().replace(b"resubmitted,why,,", b"resubmitted,why,2,")
    (course / "week.overrides.csv").write_bytes(rows)
    shutil.rmtree(course / "graded")
    run_cli(*GRADE_ARGUMENTS, "graded", cwd=course, exit_codes=[1])
    assert read_marks(course / "graded/results.jsonl")["resubmitted"]["score"] == 5


def test_export_of_stored_results_gives_the_stored_gradebook(course):
    run_cli("export", "graded", "--into", "gradebook.csv", "-o", "filled.csv", cwd=course, exit_codes=[0, 1])
    # Rows with a blank cell are omitted, since importing them would erase a grade entered in Canvas.
    expected = [row for row in read_csv(course / "expected-gradebook.csv") if row["Week 1 (77)"]]
    expected[0]["Student"] = expected[0]["Student"].strip()
    assert read_csv(course / "filled.csv") == expected
