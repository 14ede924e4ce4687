"""The console in a browser, with two members of staff at once."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.axe import WIDTHS, build_axe_script, requires_axe
from tests.web.course import WRONG, read_attempts, read_instructor_token, write_course
from tests.web.server_process import ServerProcess

EXERCISES = """
- {id: why, kind: manual, points: 3, rubric: {claim: 1, proof: 2}}
- {id: plain, kind: manual, points: 12}
- {id: shared, kind: manual, points: 2}
- {id: and, kind: perceptron/weights, points: 2, given: {formula: A and B}}
"""
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("console")
    students = {"s1": MARKUP, "s2": "", "s3": ""}
    with ServerProcess(directory, *write_course(directory, students, EXERCISES, week="")) as process:
        for student in students:
            for exercise_id in ("why", "plain", "shared"):
                process.get_client(student).submit(exercise_id, f"{MARKUP} by {student}")
        yield process


@pytest.fixture
def open_console(server, open_page):
    def open_query(query, width=1280):
        return open_page(f"{server.url}?{query}#key={read_instructor_token(server.directory)}", width)

    return open_query


def start_marking(open_console, exercise_id):
    page = open_console("page=marking")
    page.get_by_role("region", name=exercise_id).get_by_role("button", name=re.compile("marking:")).click()
    return page


def read_author(page):
    return page.locator(".student-answer .typed-text").inner_text().removeprefix(f"{MARKUP} by ")


def press_to_move(page, key):
    """Press a key that opens another answer, and return its author."""
    author = read_author(page)
    page.keyboard.press(key)
    expect(page.locator(".student-answer .typed-text")).not_to_contain_text(author)
    return read_author(page)


def get_comment_field(page):
    return page.get_by_role("textbox", name="Comment for the student")


def get_score(server, student, exercise_id):
    return server.get_client(student).get_standing(exercise_id).get("score")


def test_keys_mark_reuse_a_comment_and_go_back(server, open_console, open_page):
    open_page.expected_errors.append("422")
    page = start_marking(open_console, "why")
    first = read_author(page)
    page.keyboard.type("2cFine, 1 gap.")
    expect(page.get_by_role("status", name="Sum")).to_have_text("2 / 3")
    second = press_to_move(page, "Control+Enter")
    page.keyboard.type("f2q")
    expect(get_comment_field(page)).to_have_value("Fine, 1 gap.")
    third = press_to_move(page, "Enter")
    assert press_to_move(page, "p") == second
    page.keyboard.type("z")
    assert press_to_move(page, "Enter") == third
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()
    assert [get_score(server, student, "why") for student in (first, second, third)] == [2, 0, None]


def test_draft_survives_skip_reload_and_a_lost_connection(server, open_console, open_page):
    open_page.expected_errors.append("ERR_INTERNET_DISCONNECTED")
    page = start_marking(open_console, "plain")
    author = read_author(page)
    page.keyboard.type("10.5cNearly.")
    page.keyboard.press("Escape")
    press_to_move(page, "n")
    expect(get_comment_field(page)).to_have_value("")
    press_to_move(page, "p")
    page.reload()
    expect(get_comment_field(page)).to_have_value("Nearly.")
    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()
    page.context.set_offline(False)
    press_to_move(page, "Enter")
    assert get_score(server, author, "plain") == 10.5
    press_to_move(page, "p")
    expect(page.locator(".draft-notice")).to_be_hidden()


def test_two_markers_are_steered_apart_and_see_a_conflict(server, open_console):
    first = start_marking(open_console, "shared")
    author = read_author(first)
    second = start_marking(open_console, "shared")
    assert read_author(second) != author
    second.goto(first.url)
    expect(second.locator(".mark-form .callout")).to_be_visible()
    second.keyboard.type("2cBy the second.")
    first.keyboard.type("1cBy the first.")
    press_to_move(first, "Control+Enter")
    second.keyboard.press("Control+Enter")
    expect(second.locator(".current-mark")).to_contain_text("By the first.")
    expect(get_comment_field(second)).to_have_value("By the second.")
    second.keyboard.press("Enter")
    expect(second.get_by_label("I have seen the change")).to_be_focused()
    assert get_score(server, author, "shared") == 1
    second.keyboard.press("Space")
    press_to_move(second, "Enter")
    assert get_score(server, author, "shared") == 2


def test_regrade_request_and_reply(server, open_console, open_page):
    server.get_client("s2").submit("and", WRONG)
    student = open_page(server.get_link("s2"), 390)
    assert not student.evaluate(
        "performance.getEntriesByType('resource').some(({name}) => /console/.test(name))"
    )
    section = student.get_by_role("region", name="and", exact=True)
    section.get_by_text("Ask about this mark").click()
    section.get_by_role("textbox", name="What should").fill(MARKUP)
    section.get_by_role("button", name="Send the request").click()
    expect(section.locator(".regrade .comment")).to_contain_text(MARKUP)
    marker = start_marking(open_console, "and")
    expect(marker.locator(".mark-form")).to_contain_text(MARKUP)
    marker.keyboard.type("2aYou are right.")
    marker.keyboard.press("Control+Enter")
    expect(marker.get_by_role("heading", level=1)).to_have_text("Marking")
    student.reload()
    expect(section.locator(".regrade")).to_contain_text("You are right.")
    expect(section.locator(".verdict")).to_contain_text("2 / 2")


def test_answer_on_paper_is_entered_and_shown_on_the_read_only_page(server, open_console):
    page = open_console("page=students", 390)
    page.get_by_role("link", name=MARKUP).click()
    page.get_by_role("region", name="and", exact=True).get_by_role("link", name="Enter an answer").click()
    for index, number in enumerate(("1", "1", "-2")):
        page.locator("[data-question]").get_by_role("textbox").nth(index).fill(number)
    expect(page.locator(".reading .readout").first).to_be_visible()
    page.get_by_role("button", name="Save the answer").click()
    expect(page.get_by_role("region", name="and", exact=True)).to_contain_text("2 / 2")
    assert len(read_attempts(server.directory, student="s1", exercise="and")) == 1
    page.get_by_role("link", name="as they see it").click()
    expect(page.get_by_role("region", name="and", exact=True).locator(".verdict")).to_contain_text("2 / 2")
    expect(page.get_by_role("textbox").first).to_be_disabled()


def test_enter_saves_after_a_click_on_a_criterion(server, open_console):
    page = open_console("page=answer&exercise=why&student=s3")
    page.get_by_role("button", name="Zero").click()
    page.get_by_role("button", name="claim").click()
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="why")).to_contain_text("1 / 3")


@requires_axe
@pytest.mark.parametrize("width", WIDTHS)
def test_pages_have_no_accessibility_violation(open_console, width):
    page, script = open_console("", width), build_axe_script()
    for query in (
        "overview",
        "marking",
        "answers&exercise=why",
        "answer&exercise=why&student=s1&conflict=1",
        "answer&exercise=&student=s1",
        "students",
        "student&student=s1",
        "enter-answer&exercise=and&student=s1",
    ):
        page.goto(f"{page.url.partition('?')[0].partition('#')[0]}?page={query}")
        page.wait_for_selector(".console h1")
        assert page.evaluate(script) == [], query
