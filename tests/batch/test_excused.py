"""An excused student has no total in any file, and requires no review."""

import pytest

from tests.support.course import CANVAS_HEADER, MOODLE_HEADER, RIGHT, CourseFixture, parse_csv_rows


@pytest.fixture
def course(tmp_path):
    course = CourseFixture(tmp_path)
    course.write_directory({"z1.yaml": f"{RIGHT}q2: An essay.\n", "z3.yaml": RIGHT})
    course.write("roster.csv", "id\nz1\nz2\nz3\n")
    return course


def grade(course, rows):
    course.write_overrides(f"student,exercise,score,comment\n{rows}")
    return course.grade(course.root / "in", "--roster", course.root / "roster.csv")


def test_excused_student_has_no_total_and_no_review(course):
    assert grade(course, "z1,,EX,a private reason\nz2,total,Excused\n").exit_code == 0
    assert [(row["score"], row["status"]) for row in course.grades.values()] == [
        ("", "excused"),
        ("", "excused"),
        ("2", "graded"),
    ]
    assert not course.to_mark
    page = course.read("feedback/z1.html")
    assert "excused" in page
    assert "private" not in page


def test_later_total_ends_the_excusal_and_a_mark_does_not(course):
    grade(course, "z1,,EX\nz1,q2,3\nz2,,EX\nz2,,4\nz3,,5\nz3,,EX\n")
    assert course.scores == {"z1": None, "z2": 4, "z3": None}


def test_excusal_of_one_exercise_is_an_error(course):
    result = grade(course, "z1,q2,EX\n")
    assert result.exit_code == 2
    assert "whole sheet" in result.output


def test_export_writes_ex_for_canvas_and_skips_the_row_for_moodle(course):
    grade(course, "z1,,EX\n")
    canvas = course.write_csv(
        "canvas.csv",
        [
            [*CANVAS_HEADER, "Week 9 (7)"],
            ["Points Possible", "", "", "", "", "10"],
            ["A", "1", "z1", "z1", "S", "3"],
        ],
    )
    assert parse_csv_rows(course.export(canvas).stdout_bytes)[1]["Week 9 (7)"] == "EX"
    row = ["Participant 5", "A", "z1", "Submitted", "", "10", "Yes", "-", "-", ""]
    result = course.export(course.write_csv("moodle.csv", [MOODLE_HEADER, row]))
    assert parse_csv_rows(result.stdout_bytes)[0]["Grade"] == ""
    assert "z1: Excused" in result.stderr
