"""Parts that use the answer to an earlier part, through the API and in a browser."""

import pytest
from playwright.sync_api import expect

from tests.web.app_fixture import DUE, list_statuses
from tests.web.course import make_record, make_unit, read_attempts, read_tokens, write_course
from tests.web.server_process import ServerProcess

EXERCISES = """
- id: q
  title: One unit
  prompt: THE STEM
  given: {formula: x1 and x2}
  parts:
  - {id: a, kind: perceptron/weights, title: The weights $w$}
  - {id: b, kind: perceptron/line, given: {unit: {from: a}}}
"""
UNIT, LINE = make_unit(1, 2, -1), make_record(fires_when="x2 >= 0.5 - 0.5 x1")


def test_attempt_at_earlier_part_regrades_later_part_without_attempt(app):
    client = app.start("attempts: 2", EXERCISES)
    assert client.submit("qb", LINE)["status"] == "wrong"
    client.submit("qa", UNIT)
    standing = client.get_standing("qb")
    assert (standing["status"], standing["attempts"]) == ("correct", "1 of 2 attempts left")
    assert client.submit("qb", LINE)["status"] == "correct"
    assert len(read_attempts(app.directory, exercise="qb")) == 1
    assert list_statuses(app.grade_student()) == ["wrong", "correct"]
    assert app.get_client("s2").submit("qb", LINE)["status"] == "wrong"


def test_draft_of_earlier_part_is_used_only_once_it_is_graded(app):
    client = app.start(f"{DUE}\nattempts: 2\nrelease: at_once", EXERCISES)
    client.preview("qa", UNIT)
    assert client.submit("qb", LINE)["status"] == "wrong"
    app.set_clock(hours=1)
    assert client.get_standing("qb")["status"] == "correct"


def test_posted_earlier_answer_is_refused_for_marks(app):
    client = app.start("", EXERCISES)
    assert client.submit("qb", {"answer": LINE, "earlier": {"qa": UNIT}})["code"] == 422


@pytest.mark.parametrize("is_practice", [True, False])
def test_page_updates_later_part(tmp_path, open_page, is_practice):
    arguments = write_course(tmp_path, exercises=EXERCISES, week="attempts: 1")
    with ServerProcess(tmp_path, *(arguments[:1] if is_practice else arguments)) as server:
        page = open_page(server.url if is_practice else f"{server.url}#key={read_tokens(tmp_path)['s1']}")
        expect(page.locator(".stem")).to_contain_text("THE STEM")
        earlier, later = page.locator(".part").all()
        expect(earlier.locator("h3 math")).to_have_count(1)
        later.get_by_role("textbox").fill("x2 >= 0.5 - 0.5 x1")
        later.locator("button.primary").click()
        expect(later.locator(".verdict")).to_contain_text("Wrong")
        for name, number in {"weights x1": "1", "weights x2": "2", "bias": "-1"}.items():
            earlier.get_by_role("textbox", name=name, exact=True).fill(number)
        earlier.locator("button.primary").click()
        expect(later.locator(".verdict")).to_contain_text("Correct")
