"""What staff record in the console: alone, at once, beside the overrides file, and in `grader grade`."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from fractions import Fraction

import pytest
from werkzeug.exceptions import Conflict, Forbidden, HTTPException, NotFound, UnprocessableEntity

from grader.policy.history import Extension
from grader.services.attempts.overrides_watcher import OverridesWatcher
from grader.storage.students import EnrolledStudent
from grader.web.auth.principal import Role
from tests.support.cli import invoke_cli
from tests.web.app_fixture import DUE, DUE_TIME, LATE
from tests.web.course import CORRECT, WRONG, read_results

AND = "- {id: and, kind: perceptron/weights, points: 2, given: {formula: A and B}}\n"


def make_exercises(points=4, rubric="{idea: 1, proof: 3}", essay_id="essay"):
    return f"{AND}- {{id: {essay_id}, kind: manual, prompt: Why, points: {points}, rubric: {rubric}}}\n"


@pytest.fixture
def client(app):
    client = app.start(exercises=make_exercises())
    client.submit("and", CORRECT)
    client.submit("essay", "Because.")
    return client


def get_sheet(app):
    return app.course.get_sheet("week")


def get_result(app, student="s1"):
    return app.get_staff().get_result(get_sheet(app), student)


def record_mark(app, exercise_id="essay", student="s1", **mark):
    versions = {student: get_result(app, student).get_version(exercise_id)}
    app.get_staff().record_marks(get_sheet(app), exercise_id, versions, **mark)


def get_score(app, student="s1"):
    return app.grade_student(student)["score"]


def test_mark_reaches_the_page_and_grade_and_survives_a_restart(app, client):
    assert get_score(app) is None
    record_mark(app, score=Fraction(3), comment="Almost.")
    assert "Almost." in str(client.get_standing("essay"))
    app.start(exercises=make_exercises())
    assert get_score(app) == 5
    assert get_result(app).get_mark("essay").author == "Instructor"


@pytest.mark.parametrize(
    ("mark", "edit", "expected"),
    [
        ({"score": Fraction(3)}, {"points": 8}, 2 + 6),
        ({"score": Fraction(3)}, {"rubric": "{other: 1}"}, 2 + 3),
        ({"criteria": {"idea": 1, "proof": 0}}, {}, 2 + 1),
        ({"criteria": {"idea": 1, "proof": 0}}, {"rubric": "{idea: 3, proof: 1}"}, 2 + 3),
        ({"criteria": {"idea": 1, "proof": Fraction(1, 2)}}, {"points": 8}, 2 + 2 + 3),
        ({"criteria": {"idea": 1, "proof": 0}}, {"rubric": "{idea: 1}"}, 2 + 4),
        ({"criteria": {"idea": 1, "proof": 0}}, {"rubric": "{idea: 1, proof: 1, style: 1}"}, None),
    ],
)
def test_mark_follows_the_points_and_the_rubric(app, client, mark, edit, expected):
    record_mark(app, **mark)
    app.start(exercises=make_exercises(**edit))
    assert get_score(app) == expected


def test_mark_out_of_no_points_requires_review_once_there_are_points(app):
    app.start(exercises=make_exercises(points=0)).submit("essay", "Because.")
    record_mark(app, score=Fraction(0))
    assert get_score(app) == 0
    app.start(exercises=make_exercises(points=4))
    assert get_score(app) is None


def test_mark_follows_a_renamed_exercise(app, client):
    record_mark(app, score=Fraction(3))
    app.start("renamed: {essay: why}", make_exercises(essay_id="why"))
    assert get_score(app) == 5


def test_mark_of_an_earlier_answer_requires_review(app, client):
    record_mark(app, score=Fraction(3))
    client.submit("essay", "Another reason.")
    assert get_score(app) is None


def test_withdrawn_mark_restores_the_automatic_score(app, client):
    record_mark(app, score=Fraction(4))
    record_mark(app, "and", score=Fraction(0))
    assert get_score(app) == 4
    record_mark(app, "and")
    assert get_score(app) == 6


@pytest.mark.parametrize(
    "mark",
    [{"score": Fraction(5)}, {"score": Fraction(-1)}, {"criteria": {"idea": 1}}, {"comment": "x" * 10_001}],
)
def test_invalid_mark_is_refused(app, client, mark):
    with pytest.raises(UnprocessableEntity):
        record_mark(app, **mark)


def test_one_of_many_concurrent_markers_succeeds(app, client):
    versions = {"s1": get_result(app).get_version("essay")}

    def try_marking(score):
        try:
            app.get_staff(f"Marker {score}").record_marks(
                get_sheet(app), "essay", versions, score=Fraction(score)
            )
        except Conflict as error:
            return error.description
        return None

    with ThreadPoolExecutor(5) as executor:
        refusals = list(executor.map(try_marking, range(5)))
    assert refusals.count(None) == 1
    winner = refusals.index(None)
    assert all(f"Marker {winner}" in refusal for refusal in refusals if refusal)
    assert get_score(app) == 2 + winner


@pytest.mark.parametrize("change", ["mark", "answer", "row"])
def test_batch_with_one_changed_member_stores_nothing(app, client, change):
    app.get_client("s2").submit("essay", "Because.")
    versions = {student: get_result(app, student).get_version("essay") for student in ("s1", "s2")}
    if change == "mark":
        record_mark(app, student="s2", score=Fraction(1))
    elif change == "answer":
        app.get_client("s2").submit("essay", "No.")
    else:
        app.write_overrides("student,exercise,score\ns2,essay,1\n")
    with pytest.raises(Conflict):
        app.get_staff().record_marks(get_sheet(app), "essay", versions, score=Fraction(4))
    assert get_result(app).get_mark("essay") is None


def test_mark_replaces_the_row_that_its_marker_saw(app, client):
    app.write_overrides("student,exercise,score\ns1,essay,1\n")
    record_mark(app, score=Fraction(3))
    assert get_score(app) == 5


@pytest.mark.parametrize(("later_row", "expected"), [("2,", None), ("1,", None), ("3,", 5), (",Neat.", 5)])
def test_later_row_with_another_score_requires_review(app, client, later_row, expected):
    rows = "student,exercise,score,comment\ns1,essay,1,\n"
    app.write_overrides(rows)
    record_mark(app, score=Fraction(3), comment="Almost.")
    app.write_overrides(f"{rows}s1,essay,{later_row}\n")
    assert get_score(app) == expected
    assert get_result(app).get_mark("essay").comment.split() == ["Almost.", *later_row[1:].strip(",").split()]
    record_mark(app, score=Fraction(4))
    assert get_score(app) == 6


@pytest.mark.parametrize(
    "statement",
    ["UPDATE history SET author = 'x'", "DELETE FROM history", "REPLACE INTO history SELECT * FROM history"],
)
def test_history_is_append_only(app, client, statement):
    record_mark(app, score=Fraction(3))
    with closing(sqlite3.connect("attempts.sqlite")) as database, pytest.raises(sqlite3.IntegrityError):
        database.execute(statement)


def test_latest_extension_of_any_origin_applies(app):
    client, staff = app.start(f"{DUE}\n{LATE}", AND), app.get_staff()
    app.set_clock(hours=30)
    client.submit("and", CORRECT, late="")
    assert get_score(app) == 1.6
    app.write_overrides("student,due\ns1,2025-03-06 17:00 UTC\n")
    assert get_score(app) == 1.8
    staff.grant_extension(get_sheet(app), "s1", DUE_TIME + timedelta(days=2))
    get_sheet(app).append_history(Extension(None, is_external=True), "LMS", app.now, student="s1")
    assert get_score(app) == 2
    staff.grant_extension(get_sheet(app), "s1", None)
    assert get_score(app) == 1.8


def test_extension_selects_a_later_draft_and_withholds_the_solutions(app):
    client = app.start(f"{DUE}\nfeedback: solution", AND)
    app.get_staff().grant_extension(get_sheet(app), "s1", DUE_TIME + timedelta(days=2))
    app.set_clock(hours=1)
    client.preview("and", CORRECT)
    assert get_score(app) == 2
    assert get_sheet(app).get_student_terms("s2")[0].get_feedback_level(app.now) == "hint"
    app.get_staff().release_solutions(get_sheet(app), group="even")
    levels = [
        get_sheet(app).get_student_terms(key)[0].get_feedback_level(app.now) for key in ("s1", "s2", "s3")
    ]
    assert levels == ["format", "solution", "hint"]


def test_extra_attempt_is_for_one_student_and_exercise(app):
    client = app.start("attempts: 1", make_exercises())
    for sender in (client, app.get_client("s2")):
        sender.submit("and", WRONG)
    client.submit("essay", "A.")
    app.get_staff().grant_attempts(get_sheet(app), "s1", 1, "and")
    assert client.submit("and", CORRECT)["code"] == 200
    refused = [
        client.submit("and", WRONG),
        client.submit("essay", "B."),
        app.get_client("s2").submit("and", CORRECT),
    ]
    assert [response["code"] for response in refused] == [409] * 3


def test_excusal_applies_until_it_is_withdrawn(app, client):
    app.get_staff().set_excused(get_sheet(app), "s2", is_excused=True)
    assert app.grade_student("s2")["status"] == "excused"
    app.get_staff().set_excused(get_sheet(app), "s2", is_excused=False)
    assert app.grade_student("s2")["status"] == "missing"


def test_grade_without_a_roster_lists_a_student_who_has_only_a_history(app, client):
    app.get_staff().set_excused(get_sheet(app), "s2", is_excused=True)
    invoke_cli("grade", "week.yaml", "attempts.sqlite", "--no-pages", "-j", "1", "-o", "results")
    assert read_results(app.directory / "results")["s2"]["status"] == "excused"


def test_practice_server_withholds_solutions_during_an_extension_from_the_console(app):
    app.start(f"{DUE}\nfeedback: solution", AND)
    app.set_clock(days=1)
    practice = OverridesWatcher(get_sheet(app).sheet, accepts_submissions=False)
    assert practice.get_student_terms("practice 1")[0].get_feedback_level(app.now) == "solution"
    app.get_staff().grant_extension(get_sheet(app), "s1", DUE_TIME + timedelta(days=2))
    assert practice.get_student_terms("practice 1")[0].get_feedback_level(app.now) == "hint"


def test_entered_answer_counts_on_time_after_the_sheet_has_closed(app):
    app.start(f"{DUE}\nattempts: 1", AND).submit("and", WRONG)
    app.write_overrides("student,exercise,comment\ns2,and,Absent.\n")
    app.set_clock(days=9)
    app.get_staff().enter_answer(get_sheet(app), "s1", "and", b'{"yaml": "{weights: [1, 1], bias: -2}"}')
    assert get_score(app) == 2
    with pytest.raises(UnprocessableEntity):
        app.get_staff().enter_answer(get_sheet(app), "s1", "and", b'{"yaml": "{weights: [1, x], bias: 0}"}')


def test_regrade_request_needs_released_marks_and_gets_one_reply(app):
    app.start(DUE, AND)
    sheet = get_sheet(app)
    with pytest.raises(Conflict):
        sheet.request_regrade("s1", "and", "Why?", app.now)
    app.set_clock(hours=1)
    sheet.request_regrade("s1", "and", "Why?", app.now)
    with pytest.raises(Conflict):
        sheet.request_regrade("s1", "and", "Why not?", app.now)
    app.get_staff("A").reply_to_regrade(sheet, "s1", "and", "It is blank.")
    with pytest.raises(Conflict):
        app.get_staff("B").reply_to_regrade(sheet, "s1", "and", "See me.")
    [regrade] = get_result(app).overrides.regrades
    assert (regrade.text, regrade.reply, regrade.replied_by) == ("Why?", "It is blank.", "A")


@pytest.mark.parametrize(("rule", "expected"), [("dropped", (1.8, 2)), ("full-marks", (5.4, 6))])
def test_exercise_rule_replaces_the_review_and_sets_the_penalty(app, rule, expected):
    client = app.start(f"{DUE}\n{LATE}", make_exercises())
    client.submit("essay", "Because.")
    app.set_clock(hours=1)
    client.submit("and", CORRECT, late="")
    app.get_staff().set_exercise_rule(get_sheet(app), "essay", rule)
    record = app.grade_student()
    assert (record["score"], record["max_score"]) == expected
    assert app.grade_student("s2")["status"] == "missing"
    assert get_result(app, "s2").result.provisional_score == 0
    app.set_clock(days=9)
    assert str(expected[0]) in client.get_page()["total"]
    app.get_staff().set_exercise_rule(get_sheet(app), "essay", "graded")
    assert get_score(app) is None


def test_total_after_a_drop_is_rescaled_or_requires_review(app, client):
    app.get_client("s2").submit("and", WRONG)
    app.write_overrides("student,exercise,score\ns2,total,2\n")
    record_mark(app, "", score=Fraction(3))
    app.get_staff().set_exercise_rule(get_sheet(app), "essay", "dropped")
    assert (get_score(app), app.grade_student("s2")["status"]) == (1, "needs a person")


def test_rule_of_a_scoped_instructor_is_for_their_group(app, client):
    app.get_client("s2").submit("essay", "Because.")
    app.get_staff(groups=["even"]).set_exercise_rule(get_sheet(app), "essay", "full-marks")
    assert (get_score(app), get_score(app, "s2")) == (None, 4)
    with pytest.raises(Forbidden):
        app.get_staff(role=Role.TUTOR, groups=["odd"]).set_exercise_rule(get_sheet(app), "essay", "dropped")


@pytest.mark.parametrize(
    "call",
    [
        lambda staff, sheet: staff.get_result(sheet, "s1"),
        lambda staff, sheet: staff.list_history(sheet, "s1"),
        lambda staff, sheet: staff.record_marks(sheet, "essay", {"s1": ""}),
        lambda staff, sheet: staff.grant_extension(sheet, "s1", None),
        lambda staff, sheet: staff.grant_attempts(sheet, "s1", 1),
        lambda staff, sheet: staff.set_excused(sheet, "s1", is_excused=True),
        lambda staff, sheet: staff.reply_to_regrade(sheet, "s1", "essay", "No."),
        lambda staff, sheet: staff.enter_answer(sheet, "s1", "essay", b'"Yes."'),
        lambda staff, sheet: staff.renew_link("s1"),
        lambda staff, sheet: staff.release_solutions(sheet, group="odd"),
    ],
)
def test_student_of_another_group_is_not_found(app, client, call):
    with pytest.raises(HTTPException) as error:
        call(app.get_staff(groups=["even"]), get_sheet(app))
    assert error.type is NotFound


def test_only_a_changed_student_is_graded_again(app, client):
    def list_sequences():
        return [result.sequence for result in app.get_staff().list_results(get_sheet(app))]

    before = list_sequences()
    client.preview("and", WRONG)
    assert list_sequences() == before
    client.submit("and", WRONG)
    record_mark(app, student="s2", score=Fraction(1))
    assert [sequence > max(before) for sequence in list_sequences()] == [True, True] + [False] * 10


def test_external_student_survives_a_restart_and_waits_for_the_release(app):
    settings = f"{DUE}\nfeedback: solution"
    app.start(settings, AND)
    student = EnrolledStudent("course-7/12", groups=("course-7",), is_external=True)
    app.course.enroll_students([student])
    app.start(settings, AND)
    app.set_clock(days=9)
    staff = app.get_staff(groups=["course-7"])
    assert staff.list_students() == [student]
    assert get_sheet(app).get_student_terms(student.id)[0].get_feedback_level(app.now) == "hint"
    staff.release_solutions(get_sheet(app))
    assert get_sheet(app).get_student_terms(student.id)[0].get_feedback_level(app.now) == "solution"
