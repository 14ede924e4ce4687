"""The report's answers without names, the state of a sheet, the term and the downloads."""

import re
from base64 import b64decode, b64encode

import pytest

from grader.web.console.access import summarize_access
from tests.support.cli import invoke_cli
from tests.support.course import CANVAS_HEADER, parse_csv_rows
from tests.web.app_fixture import DUE, DUE_TIME
from tests.web.console.client import ConsoleClient
from tests.web.course import CORRECT, STUDENTS, WRONG, make_unit, read_instructor_token

EXERCISES = """
- {id: and, kind: perceptron/weights, points: 2, given: {formula: A and B}}
- {id: essay, kind: manual, points: 1}
"""


@pytest.fixture
def console(app):
    app.start(f"{DUE}\nattempts: 2\nfeedback: solution", EXERCISES)
    for student, answer in {"s1": CORRECT, "s2": make_unit(2, 2, -1), "s3": WRONG, "s4": WRONG}.items():
        app.get_client(student).submit("and", answer)
    app.get_client("s4").submit("essay", "Because.")
    app.write_overrides("student,exercise,score\ns5,,EX\n")
    return ConsoleClient(app, read_instructor_token(app.directory))


def upload_gradebook(console, rows, **query):
    content = b64encode("\n".join(map(",".join, rows)).encode()).decode()
    return console.post("fill-gradebook", {"gradebook": {"name": "g.csv", "content": content}}, **query)


def test_diagnosis_shows_each_answer_with_its_plot_and_no_student(console):
    assert "page=diagnosis&amp;sheet=week&amp;exercise=and&amp;code=misclassified" in console.get_page(
        "report"
    )
    pages = [console.get_page("diagnosis", exercise="and", code="misclassified", number=n) for n in (1, 2)]
    assert [re.search(r"answer of (\d) of the 3", page)[1] for page in pages] == ["2", "1"]
    for page in pages:
        assert "<svg" in page.partition("student-answer")[2]
        assert not re.search(rf"Made-up|\b({'|'.join(STUDENTS)})\b", page)
    assert console.get("diagnosis", exercise="and", code="other")["code"] == 404


def test_access_follows_each_students_schedule(app, console):
    served = app.course.get_sheet("week")
    app.get_staff().grant_extension(served, "s1", DUE_TIME.replace(day=7))
    app.get_staff().grant_attempts(served, "s1", 1)
    access = summarize_access(app.get_staff(), served)
    assert (access.level_counts, access.next_release, access.open_count) == ([("format", 12)], DUE_TIME, 12)
    assert (access.attempt_limit, access.extra_attempts_count) == (2, 1)
    app.set_clock(hours=1)
    access = summarize_access(app.get_staff(), served)
    assert (access.level_counts, access.open_count) == ([("hint", 11), ("format", 1)], 1)
    assert "11 students see marks and hints" in console.get_page("overview")
    app.set_clock(days=3)
    access = summarize_access(app.get_staff(), served)
    assert (access.level_counts, access.next_release) == ([("solution", 12)], None)


def test_downloads_equal_the_files_of_grade_and_term(app, console):
    app.run_grade()
    invoke_cli("term", "results", "--best", 1, "-o", "term")
    for directory, query in {"results": {}, "term": {"scope": "term", "best": 1}}.items():
        content = b64decode(console.post("download-marks", **query)["download"]["content"])
        expected = (app.directory / directory / "grades.csv").read_bytes()
        assert sorted(content.splitlines()) == sorted(expected.splitlines())
    assert "66.67" in console.get_page("term", best=1)
    assert console.get("term", best="0")["code"] == 422


@pytest.mark.parametrize(("query", "column"), [({}, "week (7)"), ({"scope": "term"}, "Term (8)")])
def test_gradebook_gets_only_final_marks(console, query, column):
    rows = [[*CANVAS_HEADER, "week (7)", "Term (8)"], ["Points Possible", "", "", "", "", "6", "6"]]
    rows += [["N", str(number), f"s{number}", f"s{number}", "S", "", ""] for number in (1, 4, 5)]
    response = upload_gradebook(console, rows, **query)
    filled = parse_csv_rows(b64decode(response["download"]["content"]))
    assert {row["ID"]: row[column] for row in filled[1:]} == {"1": "4.00", "5": "EX"}
    assert "s4: " in response["message"]


def test_error_in_a_gradebook_names_the_uploaded_file(console):
    response = upload_gradebook(console, [["id"], ["s1"]])
    assert (response["code"], response["error"][:8]) == (422, "g.csv:1:")
