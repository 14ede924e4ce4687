"""The page of a student, and its actions."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from tests.web.api_client import ApiClient
from tests.web.app_fixture import DUE
from tests.web.console.forms import FieldParser
from tests.web.course import CORRECT, EXERCISES, WRONG, make_unit, read_attempts


def dump_database(app):
    with closing(sqlite3.connect(app.directory / "attempts.sqlite")) as database:
        return list(database.iterdump())


def test_search_and_group_select_students(start_console):
    html = start_console(EXERCISES).get_page("students", search="STUDENT 1", group="even")
    assert re.findall(r"student=(\w+)", html) == ["s10", "s12"]


def test_page_lists_every_attempt_and_the_draft(app, start_console):
    client, student = start_console(EXERCISES), app.get_client("s1")
    for bias in (-71, -72):
        student.submit("and", make_unit(1, 1, bias))
    student.preview("and", make_unit(1, 1, -73))
    assert re.findall("-7[123]|Counts", client.get_page("student", student="s1")) == [
        "-71",
        "Counts",
        "-72",
        "-73",
    ]


def test_extension_is_in_the_zone_of_the_sheet(app, start_console):
    client = start_console(EXERCISES, settings="due: 2025-03-05 18:00 Europe/Berlin")
    client.post("grant-extension", {"due": "2025-03-05T20:00"}, student="s1")
    app.set_clock(minutes=119)
    assert [app.get_client(student).submit("and", WRONG)["code"] for student in ("s1", "s2")] == [200, 409]
    app.set_clock(minutes=121)
    assert app.get_client("s1").submit("and", CORRECT)["code"] == 409
    client.post("grant-extension", {"withdraw": ""}, student="s1")
    assert app.course.get_sheet("week").get_student_terms("s1")[1].due is None


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("grant-extension", {"due": "tomorrow"}),
        ("grant-extension", {"due": "2025-03-01T10:00"}),
        ("grant-attempts", {"count": "many"}),
        ("grant-attempts", {"count": "0"}),
    ],
)
def test_invalid_action_is_refused(app, start_console, action, fields):
    client = start_console(EXERCISES, settings=f"{DUE}\nattempts: 1")
    assert client.post(action, fields, student="s1")["code"] == 422
    assert app.course.get_sheet("week").list_history("s1") == []


def test_extra_attempt_is_accepted(app, start_console):
    client, student = start_console(EXERCISES, settings="attempts: 1"), app.get_client("s1")
    student.submit("and", WRONG)
    client.post("grant-attempts", {"count": "1", "exercise": "and"}, student="s1")
    assert [student.submit("and", answer)["code"] for answer in (CORRECT, WRONG)] == [200, 409]


def test_excusal_can_be_withdrawn(app, start_console):
    client = start_console(EXERCISES)
    app.get_client("s1").submit("and", CORRECT)
    client.post("excuse-student", student="s1")
    assert app.grade_student()["status"] == "excused"
    client.post("excuse-student", {"withdraw": ""}, student="s1")
    assert app.grade_student()["status"] == "graded"


def test_renewed_link_replaces_the_old_one(app, start_console):
    message = start_console(EXERCISES).post("renew-link", student="s1")["message"]
    assert app.get_client("s1").get_page()["code"] == 401
    assert ApiClient(app, "week", re.search("key=([^`]+)", message)[1]).get_page()["code"] == 200


def test_entered_answer_is_graded_after_the_deadline(app, start_console):
    client, target = start_console(EXERCISES, settings=DUE), {"student": "s1", "exercise": "and"}
    app.set_clock(days=3)
    fields = FieldParser(client.get_page("enter-answer", **target)).fields
    fields |= {"value": json.dumps(CORRECT), "submitted": ""}
    assert client.post("enter-answer", fields | {"problem": "earlier"}, **target)["code"] == 409
    assert read_attempts(app.directory) == []
    client.post("enter-answer", fields, **target)
    assert app.grade_student()["score"] == 2


def test_view_of_the_students_page_is_equal_and_stores_nothing(app, start_console):
    client, student = start_console(EXERCISES), app.get_client("s1")
    student.submit("and", WRONG)
    rows = dump_database(app)
    page = client.api.request_json("sheet", query={"student": "s1"})
    assert client.api.preview("and", CORRECT, student="s1")["code"] == 200
    assert client.api.submit("and", CORRECT, student="s1")["code"] == 403
    assert dump_database(app) == rows
    assert page == student.get_page()


@pytest.mark.parametrize(("student", "expected"), [("s1", 200), ("s2", 404)])
def test_tutor_views_only_the_pages_of_their_groups(app, start_console, student, expected):
    start_console(EXERCISES)
    tutor = ApiClient(app, "week", app.get_tutor_token("odd"), student=student)
    assert [tutor.get_page()["code"], tutor.preview("and", CORRECT)["code"]] == [expected] * 2


def test_student_cannot_view_another_student(app, start_console):
    start_console(EXERCISES)
    app.get_client("s2").submit("and", CORRECT)
    student = app.get_client("s1")
    assert student.request_json("sheet", query={"student": "s2"}) == student.get_page()
