"""Which drafts are saved and graded."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.web.app_fixture import DUE, LATE, list_statuses
from tests.web.course import CORRECT, WRONG, make_unit, read_graded_answers, read_results


@pytest.mark.parametrize("settings", ["", DUE, f"{DUE}\n{LATE}"])
def test_draft_without_attempt_is_graded_and_reported(app, settings):
    app.start(settings).preview("and", CORRECT)
    record = app.grade_student()
    assert (record["score"], [finding["code"] for finding in record["findings"]]) == (2, ["draft-graded"])
    assert "last draft" in app.get_report_html()


def test_attempt_takes_precedence_over_later_draft(app):
    client = app.start(DUE)
    client.submit("and", WRONG)
    client.preview("and", CORRECT)
    client.preview("failing", "right")
    assert list_statuses(app.grade_student()) == ["wrong", "correct", "blank"]


def test_corrected_draft_replaces_unreadable_attempt(app):
    client = app.start(DUE)
    assert client.submit("and", make_unit("one", 1, -2))["status"] == "invalid"
    assert app.grade_student()["findings"] == []
    app.set_clock(hours=-1)
    client.preview("and", CORRECT)
    assert app.grade_student()["score"] == 2


@pytest.mark.parametrize("due_seconds", [0, 30])
def test_last_on_time_draft_is_graded_after_later_ones(app, due_seconds):
    client = app.start(f"due: 2025-03-05 17:00:{due_seconds:02} UTC")
    for seconds, answer in [(-1, WRONG), (0, CORRECT), (0.5, WRONG), (1, "")]:
        app.set_clock(seconds=due_seconds + seconds)
        client.preview("and", answer)
    question = client.get_question("and")
    assert (question["draft"], question["standing"]["status"]) == ('""', "correct")
    assert '<span class="value">−2</span>' in question["standing"]["html"]
    assert client.get_page()["total"] == "Total: 2 / 5"
    assert app.grade_student()["score"] == 2


def test_extension_granted_afterwards_selects_the_draft_before_it(app):
    client = app.start(DUE)
    for hours, answer in [(1, WRONG), (2, CORRECT), (4, WRONG)]:
        app.set_clock(hours=hours)
        client.preview("and", answer)
    assert app.grade_student()["status"] == "missing"
    app.write_overrides("student,due\ns1,2025-03-05 20:00 UTC")
    assert app.grade_student()["score"] == 2


def test_emptied_draft_is_not_graded(app):
    client = app.start(DUE)
    client.preview("and", CORRECT)
    app.set_clock(hours=-1)
    client.preview("and", "")
    app.get_client("s2").preview("and", CORRECT)
    assert app.grade_student()["status"] == "missing"


def test_score_of_draft_is_withheld_while_student_can_submit(app):
    client = app.start(f"{DUE}\n{LATE}\nattempts: 1\nrelease: at_once")
    client.submit("and", CORRECT)
    client.preview("failing", "right")
    for hours in (-1, 1):
        app.set_clock(hours=hours)
        assert client.get_page()["total"] == ""
    assert read_graded_answers(app.directory) == []
    assert "your draft from" in client.get_standing("failing")["message"]
    app.set_clock(hours=49)
    assert client.get_page()["total"] == "Total: 3 / 5"


@pytest.mark.parametrize("action", ["preview", "submit"])
def test_older_tab_does_not_overwrite_newer_draft(app, action):
    client = app.start()
    version = client.preview("failing", "first", draft_version=0)["draft"]["version"]
    newer = client.preview("failing", "newer", draft_version=version)["draft"]
    response = getattr(client, action)("failing", "older", draft_version=version)
    assert response["draft"] == {"version": newer["version"], "newer": '"newer"'}
    assert client.get_question("failing")["draft"] == '"newer"'


def test_retry_after_lost_response_is_no_conflict(app):
    client = app.start()
    assert client.preview("failing", "text", draft_version=0) == client.preview(
        "failing", "text", draft_version=0
    )


def test_version_1_draft_is_shown_but_graded_only_after_an_edit(app):
    with closing(sqlite3.connect(app.directory / "attempts.drafts.sqlite")) as database, database:
        database.execute("CREATE TABLE drafts (sheet, holder, exercise, tree, entry)")
        database.execute(
            "INSERT INTO drafts VALUES ('week', 's1', 'failing', '\"right\"', 'failing: right\n')"
        )
    client = app.start(DUE)
    question = client.get_question("failing")
    assert json.loads(question["draft"]) == "right"
    assert question["notice"]
    client.preview("failing", "right", unedited=True)
    assert app.grade_student()["status"] == "missing"
    client.preview("failing", "right", draft_version=question["draft_version"])
    assert app.grade_student()["score"] == 1


def test_backup_of_the_one_database_has_the_drafts(app):
    app.start(DUE).preview("and", CORRECT)
    with closing(sqlite3.connect("attempts.sqlite")) as database, closing(sqlite3.connect("copy.db")) as copy:
        database.backup(copy)
    assert app.run_grade("copy.db").exit_code == 0
    assert read_results(app.directory / "results")["s1"]["score"] == 2
