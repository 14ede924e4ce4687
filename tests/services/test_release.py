"""No interface shows a solution while anybody can still submit."""

import json

import pytest

import grader
from tests.support.course import CourseFixture, invoke_cli

SOLUTION = "THE MODEL ANSWER"
PAST, FUTURE = "2020-01-01 12:00 UTC", "2999-01-01 12:00 UTC"


@pytest.mark.parametrize(
    ("keys", "extension", "is_shown"),
    [
        ("", None, True),
        (f"due: {PAST}", None, True),
        (f"due: {PAST}", FUTURE, False),
        (f"due: {FUTURE}", None, False),
        (f"due: {FUTURE}\nrelease: at_once", None, False),
        (f"due: {PAST}\nlate: {{per_day: 0%}}", None, False),
    ],
)
def test_check_and_grade_show_solutions_only_when_nobody_can_submit(tmp_path, keys, extension, is_shown):
    course = CourseFixture(tmp_path, f"feedback: solution\n{keys}")
    directory = course.write_directory({"z1.yaml": "q2: Because.\n", "z2.yaml": "q2: Since.\n"})
    if extension:
        course.write_overrides(f"student,due\nz2,{extension}\n")
    course.grade(directory)
    outputs = [
        course.read("feedback/z1.html"),
        str(grader.check(grader.load_sheet(course.sheet), directory / "z1.yaml")),
        *(
            invoke_cli("check", course.sheet, directory / "z1.yaml", "--format", name).stdout
            for name in ("text", "json", "html", "junit")
        ),
    ]
    assert [SOLUTION in output for output in outputs] == [is_shown] * len(outputs)
    assert (
        SOLUTION in invoke_cli("check", course.sheet, directory / "z1.yaml", "--feedback", "solution").stdout
    )


@pytest.mark.parametrize("release", ["at_once", "after_due"])
def test_gradescope_shows_solutions_only_after_publication(tmp_path, release):
    course = CourseFixture(tmp_path, f"feedback: solution\ndue: {FUTURE}\nrelease: {release}")
    answers = course.write("a.yaml", "q2: Because.\n")
    results = json.loads(invoke_cli("check", course.sheet, answers, "--format", "gradescope").stdout)
    assert SOLUTION not in results["output"]
    assert {test["visibility"] for test in results["tests"] if SOLUTION in test.get("output", "")} == {
        "after_published"
    }
