"""Attempts, deadlines and the release of scores."""

import json

import pytest

from tests.web.app_fixture import DUE, LATE, list_statuses
from tests.web.course import CORRECT, WRONG, make_record, make_unit, read_attempts, read_graded_answers


def test_attempts_run_out_and_the_last_one_counts(app):
    client = app.start("attempts: 2")
    assert client.submit("and", CORRECT)["attempts"] == "1 of 2 attempts left"
    second = client.submit("and", WRONG)
    assert (second["status"], second["closed"]) == ("wrong", True)
    third = client.submit("and", CORRECT)
    assert (third["code"], third.keys()) == (409, {"code", "error"})
    assert "no attempts left" in third["error"]
    assert client.submit("failing", "right")["attempts"] == "1 of 2 attempts left"
    record = app.grade_student()
    assert (list_statuses(record), record["score"]) == (["wrong", "correct", "blank"], 1)


def test_repeated_or_blank_answer_uses_no_attempt(app):
    client = app.start("attempts: 2")
    assert client.submit("and", WRONG) == client.submit("and", WRONG)
    assert client.submit("and", "")["code"] == 409
    assert client.get_standing("and")["attempts"] == "1 of 2 attempts left"


def test_answer_with_unreadable_part_uses_no_attempt_and_reveals_no_score(app):
    client = app.start("attempts: 2")
    wrong, correct = (
        client.submit("lgg", make_record(lgg=lgg, substitution="X/{")) | {"draft": None}
        for lgg in ("f(X, Y)", "f(X, X)")
    )
    assert wrong == correct
    assert (wrong["status"], wrong["attempts"]) == ("invalid", "2 of 2 attempts left")
    assert [finding["path"] for finding in wrong["findings"]] == [["substitution"]]
    assert "marks" not in client.get_standing("lgg")["verdict"]
    assert client.get_page()["total"] == ""
    # As in a file, the readable part earns its score.
    assert app.grade_student()["score"] == 1


def test_late_answer_with_empty_part_is_counted(app):
    client = app.start(f"{DUE}\n{LATE}")
    app.set_clock(hours=5)
    assert client.submit("lgg", make_record(lgg="f(X, X)"), late=True)["status"] == "submitted"
    assert [attempt["outcome"] for attempt in read_attempts(app.directory)] == ["counted"]


def test_refused_answer_is_not_graded(app):
    client = app.start("attempts: 2")
    assert [client.submit("failing", f"answer {number}")["code"] for number in range(3)] == [200, 200, 409]
    assert read_graded_answers(app.directory) == ["answer 0", "answer 1"]


def test_practice_shows_only_the_solution_of_the_checked_exercise(app):
    html = app.start("feedback: solution", is_practice=True).submit("lgg", make_record(lgg="X"))["html"]
    assert "f(X, X)" in html
    assert "weights" not in html


def test_unreadable_answer_does_not_replace_readable_one(app):
    client = app.start("attempts: 2")
    client.submit("and", CORRECT)
    assert "Your earlier answer still counts" in client.submit("and", make_unit("one", 1, -2))["message"]
    standing = client.get_standing("and")
    assert (standing["status"], standing["about"]) == ("correct", "false")
    assert '<span class="value">−2</span>' in standing["html"]
    assert len(read_attempts(app.directory)) == 1


@pytest.mark.parametrize("answer", ["raise", "limit"])
def test_plugin_fault_uses_no_attempt_and_is_stored(app, answer):
    client = app.start("attempts: 2")
    response = client.submit("failing", answer)
    assert response["attempts"] == "2 of 2 attempts left"
    assert "a secret" not in json.dumps(response)
    [attempt] = read_attempts(app.directory)
    assert (attempt["outcome"], attempt["answer"]) == ("fault", f"failing: {answer}\n")
    assert client.submit("failing", "right")["status"] == "correct"


def test_grading_is_suspended_after_three_faults_until_restart(app):
    client = app.start("attempts: 2")
    answers = ("raise 1", "raise 2", "raise 3", "raise 4", "right")
    responses = [client.submit("failing", answer) for answer in answers]
    assert [response["status"] for response in responses] == ["error"] * 3 + ["submitted"] * 2
    assert responses[-1]["attempts"] == "2 of 2 attempts left"
    assert client.get_standing("failing")["status"] == "submitted"
    assert "raise 4" not in read_graded_answers(app.directory)
    assert app.grade_student()["score"] == 1
    app.set_clock(hours=-4)
    assert app.start("attempts: 2").submit("failing", "right")["status"] == "correct"


def test_preview_upload_and_unreleased_submission_are_not_graded(app):
    client = app.start(DUE)
    assert client.submit("failing", "unreleased")["status"] == "submitted"
    assert client.get_standing("failing")["status"] == "submitted"
    client = app.get_client("s2")
    app.start("attempts: 2")
    client.preview("failing", "previewed")
    client.request_json("upload", b"failing: uploaded")
    client.get_page()
    client.submit("failing", "submitted")
    assert read_graded_answers(app.directory) == ["submitted"]


def test_correct_and_wrong_answer_have_equal_responses_until_release(app):
    client = app.start(f"{DUE}\nfeedback: solution")
    correct, wrong = (client.submit("and", answer) | {"draft": None} for answer in (CORRECT, WRONG))
    assert correct == wrong
    assert "Wrong" not in json.dumps(client.get_page())
    app.set_clock(microseconds=1)
    assert client.get_standing("and")["status"] == "wrong"


def test_level_score_has_no_findings(app):
    client = app.start("feedback: score")
    response = client.submit("and", WRONG)
    assert (response["status"], response["findings"]) == ("wrong", [])
    assert client.get_standing("and")["findings"] == []


def test_solutions_are_withheld_until_submissions_close(app):
    client = app.start(f"{DUE}\n{LATE}\nrelease: at_once\nfeedback: solution")
    response = client.submit("and", WRONG)
    assert response["findings"]
    app.set_clock(hours=48)
    assert "Worked solution" not in json.dumps([response, client.get_page()])
    app.set_clock(hours=48, seconds=1)
    assert "Worked solution" in client.get_standing("and")["html"]
    assert client.submit("and", CORRECT, late=True)["code"] == 409


def test_late_answer_needs_confirmation_and_incurs_penalty(app):
    client = app.start(f"{DUE}\n{LATE}")
    app.set_clock(hours=5)
    assert "10%" in client.submit("and", CORRECT)["confirm"]
    assert "Not submitted" in client.submit("and", make_unit("one", 1, 1), late=True)["message"]
    assert not read_attempts(app.directory)
    assert client.submit("and", CORRECT, late=True)["status"] == "submitted"
    assert app.grade_student()["score"] == 1.5


def test_extension_reopens_sheet_for_one_student_and_withholds_solutions_from_all(app):
    client, other = app.start(f"{DUE}\nfeedback: solution"), app.get_client("s2")
    app.set_clock(hours=5)
    assert "Submissions closed" in client.submit("and", CORRECT)["error"]
    app.write_overrides("student,due\nS1,2025-03-06 17:00 UTC\n")
    assert client.submit("and", CORRECT)["status"] == "submitted"
    assert other.submit("and", CORRECT)["code"] == 409
    assert "Worked solution" not in json.dumps(other.get_page())
    assert app.grade_student()["score"] == 2


def test_live_report_shows_new_answers_as_text(app):
    app.start()
    before = app.get_report_html()
    for student in ("s1", "s2"):
        app.get_client(student).submit("failing", "<i>odd</i>")
    after = app.get_report_html()
    assert "odd&lt;/i&gt;" not in before
    assert "odd&lt;/i&gt;" in after
    assert "<i>odd" not in after
