"""`grade`, `export` and `term` in a directory that also has a server's database."""

from pathlib import Path

import pytest

from grader.policy.history import SheetRevision
from grader.sheets.loading import load_sheet
from grader.sheets.papers import issue_papers
from grader.storage.variant_store import get_version_owner
from tests.support.cli import invoke_cli
from tests.web.console.client import ConsoleClient
from tests.web.course import CORRECT, WRONG, read_instructor_token, read_results, write_course

EXERCISES = "- {id: and, kind: perceptron/weights, points: 2, given: {formula: A and B}}\n"
OPTIONS = ("--roster", "roster.csv", "--no-pages", "-j", "1", "-o", "results")


def grade_file(sheet="week.yaml"):
    Path("s1.yaml").write_text("and: {weights: [1, 1], bias: -2}\n")
    return invoke_cli("grade", sheet, "s1.yaml", *OPTIONS)


def start_server(app):
    """Record the sheet, as `grader serve` does."""
    client = app.start(exercises=EXERCISES)
    served = app.course.get_sheet("week")
    served.append_history(SheetRevision(served.sheet.source), "grader serve", app.now)
    return client


def excuse_student(app):
    app.get_staff().set_excused(app.course.get_sheet("week"), "s1", is_excused=True)


def rename_sheet(settings=""):
    Path("first.yaml").write_text(f"id: first\n{settings}\nexercises:\n{EXERCISES}")
    Path("week.yaml").unlink()


def run_term():
    return invoke_cli("term", "results", "-o", "term")


def test_results_are_outdated_by_a_history_that_began_after_them(app):
    write_course(app.directory, exercises=EXERCISES, week="")
    grade_file()
    start_server(app)
    assert run_term().exit_code == 0
    excuse_student(app)
    assert "console" in run_term().stderr


def test_results_are_outdated_by_a_later_submission(app):
    client = start_server(app)
    client.submit("and", WRONG)
    invoke_cli("grade", "week.yaml", *OPTIONS)
    assert run_term().exit_code == 0
    client.submit("and", CORRECT)
    assert "newer answers" in run_term().stderr


def test_results_are_outdated_by_the_history_of_a_former_id(app):
    start_server(app)
    rename_sheet("former_ids: [week]")
    grade_file("first.yaml")
    assert run_term().exit_code == 0
    excuse_student(app)
    assert "console" in run_term().stderr


def test_renamed_sheet_with_a_history_is_refused_until_the_advice_is_followed(app):
    start_server(app)
    excuse_student(app)
    rename_sheet()
    assert "former_ids: [week]" in grade_file("first.yaml").stderr
    assert not Path("results/results.jsonl").exists()
    Path("first.yaml").write_text(Path("first.yaml").read_text() + "former_ids: [week]\n")
    grade_file("first.yaml")
    assert read_results(Path("results"))["s1"]["status"] == "excused"


@pytest.mark.parametrize("is_earlier_sheet_present", [True, False])
def test_other_sheet_is_not_taken_for_a_renamed_one(app, is_earlier_sheet_present):
    start_server(app)
    excuse_student(app)
    exercises = EXERCISES if is_earlier_sheet_present else EXERCISES.replace("A and B", "B and A")
    write_course(app.directory, exercises=exercises, second="")
    if not is_earlier_sheet_present:
        Path("week.yaml").unlink()
    assert grade_file("second.yaml").exit_code == 0


def test_grade_without_a_source_takes_the_stored_answers(app):
    start_server(app).submit("and", CORRECT)
    invoke_cli("grade", "week.yaml", *OPTIONS)
    assert read_results(Path("results"))["s1"]["score"] == 2


def test_grade_without_a_source_refuses_a_sheet_whose_answers_are_elsewhere(app):
    start_server(app)
    excuse_student(app)
    assert "Name a SOURCE" in invoke_cli("grade", "week.yaml", *OPTIONS).stderr


def test_exam_is_graded_beside_the_database_of_other_sheets(app):
    start_server(app).submit("and", CORRECT)
    write_course(app.directory, exercises="- {id: why, kind: manual, points: 5}\n", exam="")
    issue_papers(load_sheet("exam.yaml"), [get_version_owner("A")])
    Path("exam.overrides.csv").write_text("student,version,why\ns1,A,4\n")
    assert invoke_cli("grade", "exam.yaml", *OPTIONS).exit_code == 0
    assert read_results(Path("results"))["s1"]["score"] == 4


@pytest.mark.parametrize(("group", "student"), [("odd", "s2"), ("even", "s1")])
def test_sheet_that_is_dropped_for_one_group_counts_for_the_others(app, group, student):
    start_server(app)
    app.get_client(student).submit("and", CORRECT)
    app.get_staff(groups=[group]).set_exercise_rule(app.course.get_sheet("week"), "and", "dropped")
    app.run_grade()
    assert run_term().exit_code == 0
    records = read_results(Path("term"))
    assert {key: records[key]["score"] for key in ("s1", "s2")} == {"s1": None, "s2": None, student: 100}
    assert "100" in ConsoleClient(app, read_instructor_token(app.directory)).get_page("term")
