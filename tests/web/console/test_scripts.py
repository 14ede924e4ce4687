"""The page on which markers enter exam scripts."""

import json

import pytest
from playwright.sync_api import expect

from grader.render.html import render_question_html
from grader.render.questions import Question
from grader.sheets.loading import load_sheet
from grader.sheets.papers import issue_papers
from grader.storage.variant_store import get_version_owner
from tests.support.cli import invoke_cli
from tests.web.console.forms import FieldParser
from tests.web.course import (
    CORRECT,
    make_unit,
    read_attempts,
    read_instructor_token,
    read_results,
    write_course,
)
from tests.web.server_process import ServerProcess

EXERCISES = """
- {id: unit, kind: perceptron/weights, points: 2, generate: {}}
- {id: why, kind: manual, points: 5}
"""
VERSIONS = [get_version_owner(version) for version in "AB"]


def print_papers(directory, owners=VERSIONS):
    arguments = write_course(directory, exercises=EXERCISES, week="seed: test")
    issue_papers(load_sheet(directory / "week.yaml"), owners)
    return arguments


@pytest.fixture
def client(app, start_console):
    print_papers(app.directory)
    return start_console(EXERCISES, settings="seed: test")


def open_script(client, student="s1"):
    """Return a function that saves the form with some changes."""
    fields = FieldParser(client.get_page("scripts", student=student)).fields

    def save(**changes):
        changed = {
            name if name in ("version", "enter") else f"score {name}": text for name, text in changes.items()
        }
        return client.post("scripts", fields | changed, student=student)

    return save


def type_solution(app, client, owner):
    solution = load_sheet(app.directory / "week.yaml").get_instance(owner).exercises[0].solution
    fields = FieldParser(client.get_page("enter-answer", student="s1", exercise="unit")).fields
    value = json.dumps(make_unit(*solution["weights"], solution["bias"]))
    return client.post("enter-answer", fields | {"value": value}, student="s1", exercise="unit")


@pytest.mark.parametrize("endpoint", ["submit", "preview"])
def test_answer_that_was_posted_before_the_script_was_recorded_does_not_count(app, start_console, endpoint):
    exercises = EXERCISES.replace("generate: {}", "given: {formula: A and B}")
    write_course(app.directory, exercises=exercises, week="")
    issue_papers(load_sheet("week.yaml"), VERSIONS)
    client = start_console(exercises)
    assert getattr(app.get_client("s1"), endpoint)("unit", CORRECT)["code"] == 200
    open_script(client)(version="A", why="5")
    assert app.grade_student()["score"] is None
    type_solution(app, client, VERSIONS[0])
    assert app.grade_student()["score"] == 7


def test_marks_count_and_an_empty_field_stays_open(app, client):
    open_script(client)(version="b", unit="1,5")
    assert (app.grade_student()["version"], app.grade_student()["score"]) == ("B", None)
    open_script(client)(why="0")
    assert app.grade_student()["score"] == 1.5


@pytest.mark.parametrize("changes", [{"version": "C"}, {"version": ""}, {"why": "6"}, {"why": "x"}])
def test_invalid_field_saves_nothing(app, client, changes):
    assert open_script(client)(**{"version": "A", "unit": "1"} | changes)["code"] == 422
    assert app.grade_student()["status"] == "missing"


def test_two_markers_share_a_script_but_not_a_field(app, client):
    first, second, third, fourth = (open_script(client) for _ in range(4))
    first(version="A", unit="2")
    assert second(version="A", why="3")["code"] == 200
    assert third(version="A", why="4")["code"] == fourth(version="B")["code"] == 409
    assert app.grade_student()["score"] == 5


def test_ex_excuses_until_a_version_replaces_it(app, client):
    open_script(client)(version="ex")
    assert app.grade_student()["status"] == "excused"
    open_script(client)(version="A", unit="0", why="0")
    assert app.grade_student()["score"] == 0


def test_typed_answer_is_graded_against_the_version(app, client):
    assert type_solution(app, client, VERSIONS[1])["code"] == 409
    assert read_attempts(app.directory) == []
    open_script(client)(version="B", enter="unit")
    type_solution(app, client, VERSIONS[0])
    assert app.grade_student()["score"] is None
    open_script(client)(why="1")
    assert app.grade_student()["score"] == 1
    type_solution(app, client, VERSIONS[1])
    assert app.grade_student()["score"] == 3
    instance = load_sheet(app.directory / "week.yaml").get_instance(VERSIONS[1]).exercises[0]
    assert render_question_html(Question(instance)) in client.get_page(
        "answer", student="s1", exercise="unit"
    )
    invoke_cli("grade", "week.yaml", "-o", "alone", "--jobs", 1)
    assert read_results(app.directory / "alone")["s1"]["score"] == 3
    open_script(client)(version="A")
    assert app.grade_student()["score"] is None


def test_named_copy_takes_a_typed_answer_without_a_version(app, start_console):
    print_papers(app.directory, ["s1"])
    client = start_console(EXERCISES, settings="seed: test")
    type_solution(app, client, "s1")
    assert [exercise["status"] for exercise in app.grade_student()["exercises"]] == ["correct", "pending"]


def test_student_sees_the_version_and_cannot_submit(app, client):
    app.write_overrides("student,version,unit,why\ns1,B,1,2\ns2,B,0,0\n")
    first, second = (app.get_client(student).request_json("sheet") for student in ("s1", "s2"))
    assert first["questions"][0]["problem"] == second["questions"][0]["problem"]
    assert "3 / 7" in first["total"]
    assert app.get_client("s1").submit("unit", make_unit(1, 1, 1))["code"] == 409


def test_scripts_are_entered_with_the_keyboard_alone(tmp_path, open_page):
    with ServerProcess(tmp_path, *print_papers(tmp_path)) as server:
        page = open_page(f"{server.url}?page=scripts#key={read_instructor_token(tmp_path)}")
        for student, keys, total in (
            ("s1", "b\n2\n4.5\n", "6.5 of 7"),
            ("S2", "a\n\n1\n", "unit still to mark"),
        ):
            expect(page.get_by_role("searchbox")).to_be_focused()
            page.keyboard.type(f"{student}\n")
            expect(page.get_by_label("Version")).to_be_focused()
            page.keyboard.type(keys)
            expect(page.get_by_role("status")).to_contain_text(total)
        expect(page.get_by_role("searchbox")).to_be_focused()
