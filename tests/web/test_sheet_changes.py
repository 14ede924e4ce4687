"""Changing a sheet after submissions have begun."""

import json
import re
from contextlib import closing

import pytest

from grader.services.attempts.renames import check_sheet_name
from grader.sheets.loading import load_sheet
from grader.storage.database import Database
from grader.storage.errors import InputFileError
from tests.support.cli import invoke_cli, run_cli
from tests.web.app_fixture import DUE, list_statuses
from tests.web.course import CORRECT, EXERCISES, WRONG, read_attempts, read_results, write_course
from tests.web.server_process import PLUGIN_ENVIRONMENT

CHANGED = EXERCISES.replace("A and B", "A or B")
RENAMED = EXERCISES.replace("id: and", "id: gate")
GENERATED = EXERCISES + "- {id: own, kind: perceptron/weights, generate: {}}\n"
CORRECT_FOR_CHANGED = WRONG


def run_serve(app, sheet="week.yaml"):
    arguments = ("serve", sheet, "--roster", "roster.csv", "--port", "0")
    return run_cli(*arguments, cwd=app.directory, env=PLUGIN_ENVIRONMENT, timeout_seconds=60)


def import_solution(client, exercise_id):
    solutions = invoke_cli("solve", "week.yaml", "--student", "s1").stdout.encode()
    return client.request_json("upload", solutions)["answers"][exercise_id]


def submit_solution(client, exercise_id):
    return client.submit(exercise_id, import_solution(client, exercise_id))


def test_changed_problem_restores_attempts_and_requires_review(app):
    client = app.start("attempts: 1")
    client.submit("and", CORRECT)
    client.submit("failing", "right")
    app.start("attempts: 1", CHANGED)
    question = client.get_question("and")
    assert question["notice"]
    assert (question["standing"]["status"], question["standing"]["attempts"]) == (
        "pending",
        "1 of 1 attempt left",
    )
    assert client.get_standing("failing")["closed"]
    record = app.grade_student()
    assert list_statuses(record) == ["pending", "correct", "blank"]
    assert [review["reason"] for review in record["reviews"]] == ["problem-changed"]
    assert client.submit("and", CORRECT_FOR_CHANGED)["status"] == "correct"
    assert app.grade_student()["score"] == 3


def test_same_answer_to_changed_problem_is_a_new_attempt(app):
    app.start("attempts: 1").submit("and", CORRECT_FOR_CHANGED)
    assert app.start("attempts: 1", CHANGED).submit("and", CORRECT_FOR_CHANGED)["status"] == "correct"
    assert app.grade_student()["score"] == 2


@pytest.mark.parametrize("submits_again", [False, True])
def test_mark_given_before_problem_changed_requires_review(app, submits_again):
    client = app.start()
    client.submit("and", CORRECT_FOR_CHANGED)
    app.write_overrides("student,exercise,score\ns1,and,0.5\n")
    assert client.get_page()["total"] == "Total: 0.5 / 5"
    app.start("", CHANGED)
    if submits_again:
        assert client.get_standing("and")["status"] == "pending"
        assert client.submit("and", CORRECT_FOR_CHANGED)["status"] == "pending"
    record = app.grade_student()
    assert record["score"] is None
    assert record["reviews"][0]["reason"] == ("answer-changed" if submits_again else "problem-changed")
    app.write_overrides("student,exercise,score\ns1,and,0.5\ns1,and,2\n")
    assert app.grade_student()["score"] == 2


def test_changed_points_keep_the_attempts(app):
    app.start().submit("and", CORRECT)
    app.start("", EXERCISES.replace("points: 2, given", "points: 4, given"))
    assert app.grade_student()["score"] == 4


def test_draft_for_earlier_problem_requires_review_until_edited(app):
    app.start(DUE).preview("and", CORRECT)
    client = app.start(DUE, CHANGED)
    client.preview("and", CORRECT, unedited=True)
    assert list_statuses(app.grade_student())[0] == "pending"
    client.preview("and", CORRECT_FOR_CHANGED)
    assert app.grade_student()["score"] == 2


@pytest.mark.parametrize("action", ["submit", "preview"])
@pytest.mark.parametrize("names_problem", [True, False])
def test_answer_from_stale_page_is_refused_at_no_cost(app, action, names_problem):
    client = app.start("attempts: 1")
    old_problem = client.get_question("and")["problem"]
    app.start("attempts: 1", CHANGED)
    if names_problem:
        client.get_page()
    query = {"problem": old_problem} if names_problem else {}
    assert getattr(client, action)("and", CORRECT, **query)["code"] == 409
    assert not read_attempts(app.directory)
    assert client.submit("failing", "right")["status"] == "correct"
    assert client.get_question("and")["draft"] == '""'
    assert client.submit("and", CORRECT_FOR_CHANGED)["status"] == "correct"


def test_stale_practice_page_is_refused(app):
    old_problem = app.start(is_practice=True).get_question("and")["problem"]
    assert app.start("", CHANGED, is_practice=True).submit("and", CORRECT, problem=old_problem)["code"] == 409


def test_new_variants_void_only_the_generated_exercise(app):
    client = app.start("seed: first", GENERATED)
    client.submit("and", CORRECT)
    assert submit_solution(client, "own")["status"] == "correct"
    (app.directory / "week.variants.jsonl").unlink()
    app.start("seed: second", GENERATED)
    assert list_statuses(app.grade_student()) == ["correct", "blank", "blank", "pending"]
    assert submit_solution(client, "own")["status"] == "correct"
    assert app.grade_student()["score"] == 3


@pytest.mark.parametrize("action", ["submit", "preview"])
def test_reissued_exercise_keeps_other_answers_and_accepts_a_new_one(app, action):
    client = app.start("seed: first\nattempts: 1", GENERATED)
    client.submit("and", CORRECT)
    submit_solution(client, "own")
    assert (
        invoke_cli("handout", "week.yaml", "--student", "s1", "--reissue", "own", "-o", "out").exit_code == 0
    )
    app.start("seed: first\nattempts: 1", GENERATED)
    assert list_statuses(app.grade_student()) == ["correct", "blank", "blank", "pending"]
    getattr(client, action)("own", import_solution(client, "own"))
    assert app.grade_student()["score"] == 3


def test_renamed_exercise_is_refused_until_the_advice_is_followed(app):
    client = app.start("attempts: 2")
    client.submit("and", CORRECT)
    write_course(app.directory, exercises=RENAMED, week="attempts: 2")
    served, graded = run_serve(app), app.run_grade()
    assert (served.returncode, graded.exit_code) == (2, 2)
    [advice] = {re.search("`(renamed: .*?)`", text)[1] for text in (served.stderr, graded.output)}
    app.start(f"attempts: 2\n{advice.replace('NEW_ID', 'gate')}", RENAMED)
    assert client.get_standing("gate")["about"] == json.dumps(CORRECT)
    assert client.submit("gate", CORRECT)["attempts"] == "1 of 2 attempts left"
    assert app.grade_student()["score"] == 2


def test_manual_total_still_applies_after_exercise_is_renamed(app):
    client = app.start()
    client.submit("and", CORRECT)
    client.submit("failing", "right")
    app.write_overrides("student,exercise,score\ns1,,4.5\n")
    assert client.get_page()["total"] == "Total: 4.5 / 5"
    app.start("renamed: {and: gate}", RENAMED)
    assert client.get_page()["total"] == "Total: 4.5 / 5"
    assert app.grade_student()["score"] == 4.5


def test_renamed_generated_exercise_keeps_its_problem_and_attempt(app):
    client = app.start("seed: first", GENERATED)
    submit_solution(client, "own")
    app.start("seed: first\nrenamed: {own: mine}", GENERATED.replace("id: own", "id: mine"))
    assert app.grade_student()["score"] == 1


def test_renamed_exercise_with_only_a_draft_is_refused(app):
    app.start().preview("and", CORRECT)
    write_course(app.directory, exercises=RENAMED, week="")
    assert app.run_grade().exit_code == 2


def test_withdrawn_exercise_causes_no_message(app):
    client = app.start()
    client.submit("failing", "right")
    client.submit("and", CORRECT)
    app.start("withdrawn: [failing]", EXERCISES.replace("- {id: failing, kind: fake/failing}\n", ""))
    page = client.get_page()
    assert "failing" not in json.dumps(page)
    assert page["total"] == "Total: 2 / 4"
    record = app.grade_student()
    assert (record["status"], record["findings"]) == ("graded", [])


@pytest.mark.parametrize("exercises", [EXERCISES, GENERATED])
def test_renamed_sheet_is_refused_until_the_advice_is_followed(app, exercises):
    app.start("seed: first", exercises).submit("and", CORRECT)
    path = app.directory / "week.yaml"
    path.write_text(path.read_text().replace("id: week", "id: lab"))
    served, graded = run_serve(app), app.run_grade()
    assert (served.returncode, graded.exit_code) == (2, 2)
    assert "`former_ids: [week]`" in served.stderr
    assert "former_ids" in graded.output
    path.write_text(f"former_ids: [week]\n{path.read_text()}")
    assert app.run_grade().exit_code == 0
    assert read_results(app.directory / "results")["s1"]["score"] == 2


def test_next_sheet_is_refused_only_if_it_has_the_problems_of_a_sheet_that_is_gone(app):
    app.start().submit("and", CORRECT)
    write_course(app.directory, same="")
    write_course(app.directory, exercises=CHANGED, other="")
    with closing(Database(app.directory / "attempts.sqlite")) as database:
        same, other = (load_sheet(app.directory / f"{name}.yaml") for name in ("same", "other"))
        assert check_sheet_name(database, same, [same]) == ""
        (app.directory / "week.yaml").unlink()
        assert "former_ids" in check_sheet_name(database, other, [other])
        with pytest.raises(InputFileError, match="--new-sheet"):
            check_sheet_name(database, same, [same])
