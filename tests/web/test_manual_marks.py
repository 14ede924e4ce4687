"""The page, the live report and `grade` apply the overrides alike."""

import json

import pytest

from tests.web.app_fixture import DUE, list_statuses
from tests.web.course import CORRECT, EXERCISES, WRONG, make_unit

HEADER = "student,exercise,score,comment,due\n"


@pytest.mark.parametrize("settings", ["", DUE])
@pytest.mark.parametrize(("row", "expected_score"), [("s1,and,1.5,,", 1.5), ("s1,,4,On paper,", 4)])
def test_mark_without_attempt_gives_the_same_total_everywhere(app, settings, row, expected_score):
    client = app.start(settings)
    app.write_overrides(HEADER + row)
    app.set_clock(hours=1)
    assert client.get_page()["total"] == f"Total: {expected_score} / 5"
    assert app.grade_student()["score"] == expected_score


def test_marks_are_withheld_until_release(app):
    client = app.start(DUE)
    client.submit("and", WRONG)
    before = client.get_page(), client.submit("and", WRONG)
    app.write_overrides(f"{HEADER}s1,and,2,Nearly,\ns1,,5,Total,")
    assert (client.get_page(), client.submit("and", WRONG)) == before


def test_repeated_submission_shows_the_manual_mark(app):
    client = app.start("attempts: 1")
    client.submit("and", WRONG)
    app.write_overrides(f"{HEADER}s1,and,1,Nearly,")
    response, standing = client.submit("and", WRONG), client.get_standing("and")
    assert (response["status"], response["verdict"]) == ("partial", standing["verdict"])
    assert "Nearly" in response["html"]
    assert client.get_page()["total"] == "Total: 1 / 5"
    assert app.grade_student()["score"] == 1


@pytest.mark.parametrize("settings", ["", DUE])
@pytest.mark.parametrize("action", ["submit", "preview"])
def test_mark_without_hash_requires_review_after_answer_changes(app, settings, action):
    send_answer = getattr(app.start(settings), action)
    send_answer("and", WRONG)
    app.write_overrides(f"{HEADER}s1,and,2,,")
    send_answer("and", make_unit(0, 0, 0))
    client = app.start(settings)
    app.set_clock(hours=1)
    assert client.get_standing("and").get("status") == ("pending" if settings or action == "submit" else None)
    record = app.grade_student()
    assert (record["score"], record["reviews"][0]["reason"]) == (None, "answer-changed")
    app.write_overrides(f"{HEADER}s1,and,2,,\ns1,and,0.5,,")
    assert client.get_page()["total"] == "Total: 0.5 / 5"
    assert app.grade_student()["score"] == 0.5


def test_mark_without_hash_requires_review_after_draft_is_emptied(app):
    client = app.start(DUE)
    client.preview("and", WRONG)
    app.write_overrides(f"{HEADER}s1,and,2,,")
    client.preview("and", "")
    assert app.grade_student()["score"] is None


def test_mark_binding_survives_emptied_file_and_renamed_exercise(app):
    client = app.start()
    client.submit("and", WRONG)
    app.write_overrides(f"{HEADER}s1,and,2,,")
    assert client.submit("and", make_unit(0, 0, 0))["status"] == "pending"
    app.write_overrides("")
    assert client.get_standing("and")["status"] == "wrong"
    app.write_overrides(f"{HEADER}s1,and,2,,")
    app.start("renamed: {and: gate}", EXERCISES.replace("id: and", "id: gate"))
    assert list_statuses(app.grade_student())[0] == "pending"


def test_faulty_row_leaves_other_rows_in_force_and_withholds_solutions(app):
    client = app.start(f"{DUE}\nfeedback: solution")
    client.submit("and", WRONG)
    app.set_clock(hours=1)
    app.write_overrides(f"{HEADER}s2,,,,soon\ns1,and,1,Nearly,")
    page = client.get_page()
    assert page["total"] == "Total: 1 / 5"
    assert "Worked solution" not in json.dumps(page)
    assert "soon" not in json.dumps(page)
    assert "week.overrides.csv:2" in app.get_report_html()
    app.write_overrides(f"{HEADER}s1,and,1,Nearly,")
    assert "Worked solution" in json.dumps(client.get_page())


@pytest.mark.parametrize("faulty_text", [f"{HEADER}s1,,,,soon", "name,deadline\ns1,soon"])
def test_extension_stays_in_force_while_its_row_or_file_is_faulty(app, faulty_text):
    client = app.start(DUE)
    app.set_clock(hours=1)
    app.write_overrides(f"{HEADER}s1,,,,2025-03-06 17:00")
    assert client.submit("and", WRONG)["code"] == 200
    app.write_overrides(faulty_text)
    assert client.submit("and", CORRECT)["code"] == 200
    assert "week.overrides.csv:" in app.get_report_html()


def test_live_report_lists_unknown_student_and_file_that_is_not_read(app):
    app.start()
    app.write_overrides(f"{HEADER}nobody99,and,1,,")
    (app.directory / "week.overrides.csv.csv").write_text(f"{HEADER}s1,and,1,,")
    html = app.get_report_html()
    assert "nobody99" in html
    assert "week.overrides.csv.csv" in html
