"""The marking queue, through its routes. `grade_student` also compares the console with `grader grade`."""

import random
import re
from fractions import Fraction

import pytest

from tests.web.app_fixture import DUE
from tests.web.console.forms import AnswerPage, FieldParser, parse_link, start_queue
from tests.web.course import CORRECT, STUDENTS, WRONG, make_unit

ESSAY = (
    "- {id: why, kind: manual, points: 4, prompt: Why not XOR?, given: {solution: No line separates it.}}\n"
)
RUBRIC = "- {id: why, kind: manual, points: 2, rubric: {claim: 1, proof: 2}}\n"
GATE = "- {id: and, kind: perceptron/weights, points: 2, given: {formula: A and B}}\n"
PARTS = """
- id: net
  parts:
  - {id: unit, kind: perceptron/weights, %s}
  - {id: why, kind: manual}
"""


def get_score(app, student="s1"):
    return app.get_staff().get_result(app.course.get_sheet("week"), student).result.score


def list_item_sizes(client, exercise_id="why"):
    links = map(parse_link, FieldParser(client.get_page("answers", exercise=exercise_id)).links)
    return sorted(AnswerPage(client, **query).student_count for page, query in links if page == "answer")


def test_page_has_question_model_answer_and_essay_as_text(start_console):
    page = start_queue(start_console(ESSAY, ["First <b>line</b>.\n\nSecond: `x`"]), "why")
    assert "Why not XOR?" in page.html and "No line separates it." in page.html
    assert "First &lt;b&gt;line&lt;/b&gt;.\n\nSecond: `x`" in page.html


def test_queue_gives_each_student_the_score_of_their_own_essay(app, start_console):
    scores = random.Random(1).choices(range(5), k=len(STUDENTS))
    page = start_queue(start_console(ESSAY, [f"Worth {score}." for score in scores]), "why")
    page_count = 0
    while page:
        page = page.follow(page.post(score=re.search(r"Worth (\d)", page.html)[1]))
        page_count += 1
    assert [get_score(app, student) for student in STUDENTS] == scores
    assert page_count == len(set(scores))
    assert app.grade_student()["score"] == scores[0]


def test_equal_answer_is_marked_alone_without_together(app, start_console):
    start_queue(start_console(ESSAY, ["Same."] * 3), "why").post(score="1", together=None)
    assert [get_score(app, student) for student in ("s1", "s2", "s3")].count(None) == 2


def test_equal_answer_submitted_after_the_page_opened_stays_unmarked(app, start_console):
    page = start_queue(start_console(ESSAY, ["Same."] * 2), "why")
    app.get_client("s3").submit("why", "Same.")
    page.post(score="1")
    assert [get_score(app, student) for student in ("s1", "s2", "s3")] == [1, 1, None]


def test_equal_essays_about_different_generated_parts_are_separate(app, start_console):
    client = start_console(PARTS % "generate: {}")
    part_id = app.course.get_sheet("week").sheet.exercise_ids[1]
    for student in ("s1", "s2", "s3"):
        app.get_client(student).submit(part_id, "Yes.")
    assert list_item_sizes(client, part_id) == [1, 1, 1]


def test_equal_essays_after_different_earlier_answers_are_separate(app, start_console):
    client = start_console(PARTS % "given: {formula: A and B}")
    unit_id, part_id = app.course.get_sheet("week").sheet.exercise_ids
    for student, unit in {"s1": CORRECT, "s2": CORRECT, "s3": WRONG}.items():
        app.get_client(student).submit(unit_id, unit)
        app.get_client(student).submit(part_id, "Yes.")
    assert list_item_sizes(client, part_id) == [1, 2]


def test_hidden_names_are_absent_from_every_response(start_console):
    client = start_console(ESSAY, ["One.", "Two.", "Two."])
    page = start_queue(client, "why")
    response = page.post(score="1", comment="Fine.")
    texts = [page.html, response, page.post(score="2"), page.follow(response).html]
    texts += [client.get_page(name, exercise="why") for name in ("answers", "marking")]
    identity = r"Made-up|\bs\d+\b"
    assert not re.search(identity, str(texts))
    assert re.search(identity, AnswerPage(client, **page.query, names=1).html)


@pytest.mark.parametrize(("text", "expected"), [("2,5", Fraction(5, 2)), (" 3 ", 3), ("3/4", 3), ("0", 0)])
def test_score_is_read_as_in_the_overrides_file(app, start_console, text, expected):
    start_queue(start_console(ESSAY, ["Essay."]), "why").post(score=text)
    assert get_score(app) == expected


@pytest.mark.parametrize("text", ["", "4.5", "-1", "two", "1/2", "1/0", "nan", "1e999999999"])
def test_missing_or_unclear_score_is_refused(app, start_console, text):
    assert start_queue(start_console(ESSAY, ["Essay."]), "why").post(score=text, comment="Hm.")["code"] == 422
    assert app.course.get_sheet("week").list_history("s1") == []


def test_rubric_with_thirds_is_exact_and_rescales(app, start_console):
    page = start_queue(start_console(RUBRIC, ["Essay."]), "why")
    assert page.post()["code"] == 422
    page.post(score_claim="2/3")
    assert get_score(app) == Fraction(2, 3)
    app.start("", RUBRIC.replace("claim: 1", "claim: 6"))
    assert app.grade_student()["score"] == 1.5


def test_student_sees_the_points_of_each_criterion(app, start_console):
    start_queue(start_console(RUBRIC.replace("points: 2", "points: 3"), ["Essay."]), "why").post(
        score_proof="1.5"
    )
    html = str(app.get_client("s1").get_standing("why")["findings"])
    assert "claim: 0 / 1" in html and "proof: 1.5 / 2" in html


def test_new_comment_keeps_a_score_that_was_given_without_the_rubric(app, start_console):
    client = start_console(RUBRIC, ["Essay."])
    app.write_overrides("student,exercise,score\ns1,why,1.5\n")
    AnswerPage(client, exercise="why", student="s1").post(comment="Good.")
    (exercise,) = app.grade_student()["exercises"]
    assert (exercise["score"], exercise["comment"]) == (1.5, "Good.")


def test_withdrawn_mark_returns_to_the_queue(app, start_console):
    client = start_console(ESSAY, ["Essay."])
    page = start_queue(client, "why")
    page.post(score="1")
    marked = AnswerPage(client, **page.query)
    assert marked.fields["score"] == "1" and marked.post(score="")["code"] == 422
    marked.post("withdraw-mark")
    assert get_score(app) is None and start_queue(client, "why")


def test_two_browsers_get_different_answers_and_each_resumes_its_own(start_console):
    client = start_console(ESSAY, ["One.", "Two."])
    first, second = start_queue(client, "why", "a"), start_queue(client, "why", "b")
    assert first.query["answer"] != second.query["answer"]
    assert start_queue(client, "why", "b").query == second.query
    assert first.follow(first.post(score="1")) is None


def test_claim_expires(app, start_console):
    client = start_console(ESSAY, ["One.", "Two."])
    first = start_queue(client, "why", "a")
    app.set_clock(hours=-4)
    assert start_queue(client, "why", "b").query["answer"] == first.query["answer"]


@pytest.mark.parametrize("action", ["answer", "withdraw-mark"])
def test_second_marker_overwrites_nothing_unseen(app, start_console, action):
    client = start_console(ESSAY, ["Essay."])
    first, second = start_queue(client, "why", "a"), start_queue(client, "why", "b")
    first.post(score="1", comment="By the first.")
    response = second.post(action, score="4")
    assert get_score(app) == 1 and response["keeps_draft"]
    reloaded = second.follow(response)
    assert "conflict" in reloaded.query and "By the first." in reloaded.html
    reloaded.post(score="4")
    assert get_score(app) == 4


def test_answer_that_changed_while_it_was_open_is_not_marked(app, start_console):
    page = start_queue(start_console(ESSAY, ["Same.", "Same."]), "why")
    app.get_client("s2").submit("why", "Another.")
    assert "conflict" in page.post(score="4")["url"]
    assert [get_score(app, student) for student in ("s1", "s2")] == [None, None]


def test_comments_are_offered_again_by_line(start_console):
    page = start_queue(start_console(ESSAY, ["One.", "Two."]), "why")
    page = page.follow(page.post(score="1", comment='Say "why".\nName the line.'))
    assert re.findall('data-comment="(.*?)"', page.html) == ["Say &#34;why&#34;.", "Name the line."]


def test_unreadable_answer_is_optional_and_a_comment_resolves_it(app, start_console):
    client = start_console(GATE)
    app.get_client("s1").submit("and", make_unit("one", 1, -2))
    assert start_queue(client, "and") is None
    page = start_queue(client, "and", queue="optional")
    assert page.post()["code"] == 422
    page.post(comment="Write digits.")
    assert start_queue(client, "and", queue="optional") is None and get_score(app) == 0


def test_changed_submission_with_a_total_is_resolved(app, start_console):
    client = start_console(GATE)
    app.get_client("s1").submit("and", WRONG)
    AnswerPage(client, exercise="", student="s1").post(score="1")
    app.get_client("s1").submit("and", CORRECT)
    assert app.grade_student()["status"] == "needs a person"
    start_queue(client, "").post(score="2")
    assert (app.grade_student()["status"], get_score(app)) == ("graded", 2)


def test_regrade_request_joins_the_queue_and_gets_its_reply(app, start_console):
    client, student = start_console(GATE, settings=DUE), app.get_client("s1")
    student.submit("and", WRONG)
    assert "regrades" not in student.get_standing("and")
    assert student.request_json("regrade", {"text": "Early."}, {"exercise": "and"})["code"] == 409
    app.set_clock(hours=1)
    assert student.get_standing("and")["regrades"] == {"requests": [], "may_request": True}
    assert not student.request_json("regrade", {"text": "Look again."}, {"exercise": "and"})["may_request"]
    page = start_queue(client, "and")
    assert "Look again." in page.html and page.post(score="2")["code"] == 422
    assert page.follow(page.post(score="2", reply="You are right.")) is None
    requests = student.get_standing("and")["regrades"]["requests"]
    assert requests == [{"text": "Look again.", "reply": "You are right."}]
    assert app.grade_student()["score"] == 2
    assert "regrades" in app.get_client("s2").get_standing("and")
    assert app.get_client("s2").get_standing("and")["regrades"]["requests"] == []


def test_reply_to_an_answered_request_changes_no_mark(app, start_console):
    client, student = start_console(GATE), app.get_client("s1")
    student.submit("and", WRONG)
    score = get_score(app)
    student.request_json("regrade", {"text": "Look again."}, {"exercise": "and"})
    first, second = start_queue(client, "and", "a"), start_queue(client, "and", "b")
    first.post(reply="It stands.")
    assert "conflict" in second.post(score="2", reply="You are right.")["url"]
    assert get_score(app) == score


@pytest.mark.parametrize("body", [{"text": " "}, {"text": 1}, [], {"text": "x" * 10_001}])
def test_invalid_regrade_request_is_refused(app, start_console, body):
    start_console(GATE)
    assert app.get_client("s1").request_json("regrade", body, {"exercise": "and"})["code"] in (400, 422)


def test_ambiguous_row_of_the_overrides_file_is_not_accepted_by_saving(app, start_console):
    client = start_console(ESSAY, ["Essay."])
    app.write_overrides("student,exercise,score\ns1,why,1/2\n")
    page = start_queue(client, "why")
    assert page.post(comment="Fine.")["code"] == 422
    page.post(score="2")
    assert app.grade_student()["score"] == 2


def test_new_criterion_returns_a_mark_to_the_queue_with_its_other_points(app, start_console):
    start_queue(start_console(RUBRIC, ["Essay."]), "why").post(score_claim="2/3", score_proof="0")
    page = start_queue(start_console(RUBRIC.replace("proof: 2", "proof: 2, style: 1")), "why")
    assert [page.fields[f"score {name}"] for name in ("claim", "proof", "style")] == ["0.5", "0", ""]
    page.post(score_style="0.5")
    assert app.grade_student()["score"] == 1


def test_answers_to_an_earlier_problem_are_marked_one_by_one(app, start_console):
    start_console(GATE)
    for student in ("s1", "s2"):
        app.get_client(student).submit("and", CORRECT)
    page = start_queue(start_console(GATE.replace("A and B", "A or B")), "and")
    assert page.student_count == 1
    assert page.follow(page.post(score="2")).post(score="2")["code"] == 200
    assert app.grade_student()["score"] == get_score(app, "s2") == 2


def test_answer_that_the_plugin_fails_on_is_shown_and_marked(app, start_console):
    client = start_console("- {id: failing, kind: fake/failing}\n")
    app.get_client("s1").submit("failing", "raise")
    page = start_queue(client, "failing")
    assert ">raise<" in page.html
    page.post(score="1")
    assert app.grade_student()["score"] == 1


def test_request_about_a_dropped_exercise_gets_a_reply(app, start_console):
    client = start_console(ESSAY + GATE, ["Essay."])
    start_queue(client, "why").post(score="1")
    app.get_client("s1").request_json("regrade", {"text": "Why?"}, {"exercise": "why"})
    app.get_staff().set_exercise_rule(app.course.get_sheet("week"), "why", "dropped")
    page = start_queue(client, "why")
    assert "score" not in page.fields and page.follow(page.post(reply="It is dropped.")) is None
    assert start_queue(client, "why") is None
