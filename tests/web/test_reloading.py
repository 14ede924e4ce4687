"""Changes of a sheet, the roster and the staff while the server runs."""

import re
from contextlib import closing
from fractions import Fraction

import pytest

from grader.services.workers.pools import WorkerPool
from grader.sheets.loading import load_sheet
from grader.sheets.papers import issue_papers
from grader.storage.students import EnrolledStudent
from grader.web.course.sheet_edits import preview_edit
from grader.web.tasks.questions import RENDER_QUESTIONS
from tests.support.cli import invoke_cli
from tests.web.api_client import ApiClient
from tests.web.console.client import ConsoleClient
from tests.web.course import CORRECT, STUDENTS, WRONG, read_instructor_token, read_tokens, write_course
from tests.web.server_process import ServerProcess

EXERCISES = """
- {id: and, kind: perceptron/weights, points: 2, given: {formula: A and B}}
- {id: essay, kind: manual, prompt: Why, points: 4}
"""
GENERATED = "- {id: random, kind: perceptron/weights, generate: {}}\n"


@pytest.fixture
def console(app):
    app.start(exercises=EXERCISES).submit("and", CORRECT)
    app.get_client("s2").submit("and", WRONG)
    return ConsoleClient(app, read_instructor_token(app.directory))


def edit_file(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def read_version(console, page):
    match = re.search(r'name="version" value="(\w+)"', console.get_page(page))
    return match and match[1]


def apply_sheet(console):
    return console.post("apply-sheet", {"version": read_version(console, "sheet-settings")})["code"]


def apply_people(console):
    return console.post("apply-people", {"version": read_version(console, "people")})["code"]


def get_score(app, student="s1"):
    return app.get_staff().get_result(app.course.get_sheet("week"), student).result.score


def test_edit_is_previewed_and_applies_only_on_confirmation(app, console):
    assert read_version(console, "sheet-settings") is None
    edit_file(app.directory / "week.yaml", "points: 2", "points: 3")
    edit = preview_edit(app.course, app.course.get_sheet("week"))
    moves = [
        (move.after.student.id, move.before.result.score, move.after.result.score)
        for move in edit.moved_marks
    ]
    assert moves == [("s1", 2, 3)]
    assert [line[0] for line in edit.diff_lines if "points" in line] == ["-", "+", " "]
    assert "sheet-settings" in console.get_page("overview").partition("<main")[2]
    assert get_score(app) == 2
    assert apply_sheet(console) == 200
    assert app.grade_student()["score"] == 3
    assert "sheet-settings" not in console.get_page("overview").partition("<main")[2]


def test_grade_warns_of_an_edit_that_the_server_has_not_applied(app, console):
    edit_file(app.directory / "week.yaml", "points: 2", "points: 3")
    apply_sheet(console)
    assert "another version" not in app.run_grade().stderr
    edit_file(app.directory / "week.yaml", "points: 3", "points: 5")
    assert "another version" in app.run_grade().stderr


def test_overview_does_not_wait_for_a_large_class_to_be_graded(app, console):
    app.course.enroll_students([EnrolledStudent(f"extra{number}") for number in range(40)])
    assert "Grading" in console.get_page("overview")
    console.get_page("marking")
    assert "2 of 52" in console.get_page("overview")


def test_edit_after_the_review_is_not_applied(app, console):
    edit_file(app.directory / "week.yaml", "points: 2", "points: 3")
    version = read_version(console, "sheet-settings")
    edit_file(app.directory / "week.yaml", "points: 3", "points: 30")
    assert console.post("apply-sheet", {"version": version})["code"] == 409
    assert get_score(app) == 2


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("A and B", "A and", "week.yaml:5"),
        ("id: and", "id: both", "renamed"),
        ("id: essay", "id: why", "renamed"),
        ("id: week", "id: other", "former_ids"),
        ("points: 2", "points: 1", "week.overrides.csv:2"),
    ],
)
def test_faulty_edit_leaves_the_running_sheet(app, console, old, new, cause):
    app.write_overrides("student,exercise,score\ns2,and,2\n")
    staff, sheet = app.get_staff(), app.course.get_sheet("week")
    staff.record_marks(
        sheet, "essay", {"s1": staff.get_result(sheet, "s1").get_version("essay")}, score=Fraction(1)
    )
    edit_file(app.directory / "week.yaml", old, new)
    assert cause in console.get_page("sheet-settings")
    assert console.post("apply-sheet", {"version": ""})["code"] in (409, 422)
    assert app.course.get_sheet("week") is sheet
    assert app.get_client("s1").get_standing("and")["status"] == "correct"


def test_changed_problem_is_announced_and_requires_review(app, console):
    edit_file(app.directory / "week.yaml", "A and B", "A or B")
    assert preview_edit(app.course, app.course.get_sheet("week")).changed_problem_ids == ["and"]
    apply_sheet(console)
    assert app.grade_student("s2")["status"] == "needs a person"


def test_reissue_is_offered_as_a_change(app):
    client = app.start(exercises=GENERATED)
    console, problem = ConsoleClient(app, read_instructor_token(app.directory)), client.get_question("random")
    assert read_version(console, "sheet-settings") is None
    arguments = ("week.yaml", "--roster", "roster.csv", "-o", "handouts")
    assert invoke_cli("handout", *arguments, "--reissue", "random").exit_code == 0
    assert client.get_question("random") == problem
    assert apply_sheet(console) == 200
    reissued = load_sheet("week.yaml")
    for student in STUDENTS:
        expected = reissued.get_instance(student).exercises[0].problem_id
        assert app.get_client(student).get_question("random")["problem"] == expected


def test_renamed_sheet_keeps_its_marks_and_its_open_pages(app, console):
    console.post("set-rule", {"rule": "full-marks"}, exercise="essay")
    edit_file(app.directory / "week.yaml", "id: week", "id: first\nformer_ids: [week]")
    assert apply_sheet(console) == 200
    assert list(app.course.sheets) == ["first"]
    assert app.get_client("s2").submit("and", CORRECT)["code"] == 200
    assert [app.grade_student(student)["score"] for student in ("s1", "s2")] == [6, 6]


def test_other_student_id_changes_nobody_until_the_roster_is_applied(app, console):
    edit_file(app.directory / "week.yaml", "id: week", "id: week\nstudent_id: name")
    assert "under People" in console.get_page("sheet-settings")
    assert apply_sheet(console) == 200
    assert get_score(app) == 2
    assert apply_people(console) == 200
    assert app.course.find_student("Made-up student 1")


def test_reissue_reaches_neither_the_server_nor_a_new_worker_before_it_is_applied(app):
    app.start(exercises=GENERATED)
    served = app.course.get_sheet("week")
    expected = served.store.get_problems("s1").problem_ids["random"]
    load_sheet("week.yaml").issue_variants(list(STUDENTS), ["random"])
    app.course.enroll_students([EnrolledStudent("new")])
    assert app.get_client("s1").get_question("random")["problem"] == expected
    with closing(WorkerPool([served.sheet], 1)) as pool:
        problem_ids = [pool.run(RENDER_QUESTIONS, served.sheet, key)[0].problem for key in ("s1", "new")]
    assert problem_ids == [expected, load_sheet("week.yaml").get_instance("new").exercises[0].problem_id]


def test_preview_issues_no_problems(app):
    app.start(exercises=GENERATED)
    path = app.directory / "week.variants.jsonl"
    expected = path.read_bytes()
    edit_file(app.directory / "week.yaml", GENERATED, GENERATED + GENERATED.replace("random", "second"))
    assert preview_edit(app.course, app.course.get_sheet("week"))
    assert path.read_bytes() == expected


def test_named_copies_are_offered_as_a_change(app, console):
    issue_papers(load_sheet("week.yaml"), ["s3"])
    app.write_overrides("student,exercise,score\ns3,essay,2\n")
    assert "printed papers" in console.get_page("sheet-settings")
    assert apply_sheet(console) == 200
    assert app.grade_student("s3")["score"] is None


def test_export_refuses_results_that_are_older_than_the_history(app, console):
    app.run_grade()
    assert invoke_cli("term", "results", "-o", "term").exit_code == 0
    app.get_client("s3").preview("and", WRONG)
    assert invoke_cli("term", "results", "-o", "term").exit_code == 0
    assert console.post("set-rule", {"rule": "dropped"}, exercise="essay")["code"] == 200
    assert "console" in invoke_cli("term", "results", "-o", "term").output
    assert app.grade_student()["max_score"] == 2
    assert "/ 2</b>" in (app.directory / "results" / "report.html").read_text()


def test_roster_and_staff_reload_on_confirmation(app, console):
    tutor, token = ConsoleClient(app, app.get_tutor_token("odd")), app.get_tutor_token("even")
    edit_file(app.directory / "roster.csv", "s1,Made-up student 1,odd", "new,Made-up student 0,odd")
    edit_file(app.directory / "roster.csv", "student 2,even", "student 2,odd")
    edit_file(app.directory / "staff.csv", "tutor-even,even", "another,even")
    assert [tutor.get("student", student=student)["code"] for student in ("s1", "s2")] == [200, 404]
    assert apply_people(console) == 200
    assert [tutor.get("student", student=student)["code"] for student in ("s1", "s2")] == [404, 200]
    assert app.get_client("s1").get_page()["code"] == 401
    assert (
        ApiClient(app, "week", read_tokens(app.directory, "attempts.links-2.csv")["new"]).get_page()["code"]
        == 200
    )
    assert list(read_tokens(app.directory, "attempts.staff-links-2.csv")) == ["another"]
    edit_file(app.directory / "staff.csv", "another", "tutor-even")
    apply_people(console)
    assert ConsoleClient(app, token).get("overview")["code"] == 401


def test_faulty_or_unreviewed_roster_is_not_applied(app, console):
    edit_file(app.directory / "roster.csv", "s3,", "s33,")
    version = read_version(console, "people")
    edit_file(app.directory / "roster.csv", "s1,", "s111,")
    assert console.post("apply-people", {"version": version})["code"] == 409
    edit_file(app.directory / "roster.csv", "s111,", ",")
    assert "roster.csv:2" in console.get_page("people")
    assert app.get_client("s1").get_page()["code"] == 200


def test_renewed_staff_link_replaces_the_old_one(app, console):
    message = console.post("renew-staff-link", member="tutor-odd")["message"]
    tokens = app.get_tutor_token("odd"), re.search(r"key=(\w+)", message)[1]
    assert [ConsoleClient(app, token).get("overview")["code"] for token in tokens] == [401, 200]


def test_workers_follow_a_new_sheet_and_a_new_student(tmp_path):
    arguments = write_course(tmp_path, exercises=EXERCISES, week="")
    with ServerProcess(tmp_path, *arguments, "--staff", "staff.csv") as server:
        console, client = ConsoleClient(server, read_instructor_token(tmp_path)), server.get_client("s1")
        edit_file(tmp_path / "week.yaml", "- {id: essay", f"{GENERATED}- {{id: essay")
        read_version(console, "sheet-settings")
        assert len(client.get_page()["questions"]) == 2
        assert apply_sheet(console) == 200
        assert client.submit("random", CORRECT)["code"] == 200
        edit_file(tmp_path / "roster.csv", "s2,", "new,")
        apply_people(console)
        newcomer = ApiClient(server, "week", read_tokens(tmp_path, "attempts.links-2.csv")["new"])
        problem = newcomer.get_question("random")["problem"]
        assert newcomer.submit("random", CORRECT, problem=problem)["code"] == 200
        invoke_cli(
            "serve",
            tmp_path / "week.yaml",
            "--roster",
            tmp_path / "roster.csv",
            "--staff",
            tmp_path / "staff.csv",
            "--revoke",
            "tutor-odd",
        )
        tokens = [
            read_tokens(tmp_path, f"attempts.staff-links{suffix}.csv")["tutor-odd"] for suffix in ("", "-2")
        ]
        assert [ConsoleClient(server, token).get("overview")["code"] for token in tokens] == [401, 200]
    edit_file(tmp_path / "week.yaml", "points: 2", "points: 3")
    with ServerProcess(tmp_path, *arguments) as server:
        assert server.log_path.read_text().count("was edited since it last ran") == 1
