"""The outline, the total, the deadline and the requests of a sheet's page, in a browser."""

import json
import re
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.benchmarks.page import MAX_ASSET_BYTES, measure_asset_bytes
from tests.web.course import make_record, read_attempts, read_tokens, write_course
from tests.web.server_process import ServerProcess
from tests.web.sheet_page import find_section, upload_file, wait_until_idle

EXERCISES = """
- id: q1
  title: Generalising
  prompt: Both parts are about terms.
  parts:
  - {id: a, title: First, kind: lgg/terms, points: 2, given: {terms: ["f(a, a)", "f(b, b)"]}}
  - {id: b, title: Second, kind: lgg/terms, given: {terms: ["g(a)", "g(b)"]}}
- {id: own, kind: lgg/terms, generate: {}}
- {id: net, kind: perceptron/net, given: {formula: (A or B) and (C or D)}}
- {id: why, kind: manual, points: 5, given: {solution: Because of the model answer.}}
"""
WRONG_NET = b"""net:
  units:
    h1: {weights: {A: 1, B: 1}, threshold: 2}
    h2: {weights: {C: 1, D: 1}, threshold: 2}
    y: {weights: {h1: 1, h2: 1}, threshold: 1}
"""
BLOCK_STORAGE_SCRIPT = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError"); } });"""


def format_due(**offset):
    return f"due: {datetime.now(UTC) + timedelta(**offset):%Y-%m-%d %H:%M:%S} UTC"


@pytest.fixture(scope="module")
def practice(tmp_path_factory):
    directory = tmp_path_factory.mktemp("practice")
    write_course(directory, exercises=EXERCISES, week="feedback: solution", withheld=format_due(days=1))
    with ServerProcess(directory, "week.yaml", "withheld.yaml") as server:
        server.week_url = f"{server.url}?sheet=week&variant=5"
        yield server


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    late = f"{format_due(hours=-1)}\nlate: {{per_day: 10%}}"
    arguments = write_course(
        directory, exercises=EXERCISES, week="attempts: 2", late=late, withheld=format_due(hours=5.5)
    )
    with ServerProcess(directory, *arguments) as server:
        yield server


def find_field(page, name):
    return find_section(page, name).get_by_role("textbox").first


def type_answer(page, name, text):
    find_field(page, name).fill(text)
    wait_until_idle(page)


def submit_answer(page, name, text):
    type_answer(page, name, text)
    with page.expect_response("**/api/submit?*") as submission:
        find_field(page, name).press("Control+Enter")
    expect(find_section(page, name).locator(".verdict .status")).to_be_visible()
    return submission.value.json()


def find_outline_link(page, name):
    return page.locator(".outline a", has_text=name)


def confirm_dialog(page, label):
    page.get_by_role("dialog").get_by_role("button", name=label, exact=True).click()


def submit_unsent(page, count):
    page.locator(".remaining").get_by_role("button", name=f"Submit {count} unsent").click()
    confirm_dialog(page, "Submit")


def list_submitted_ids(course, student, sheet="week"):
    return [row["exercise"] for row in read_attempts(course.directory, student=student, sheet=sheet)]


def test_all_scripts_and_styles_for_students_are_within_the_size_limit(practice, open_page):
    static_directory = Path(str(files("grader.web") / "static"))
    paths = [path.relative_to(static_directory) for path in static_directory.rglob("*.*s")]
    names = [path.as_posix() for path in paths if path.suffix != ".ts" and path.parts[0] != "console"]
    urls = ["/style.css", *(f"/static/{name}" for name in names if not name.startswith("preview."))]
    total_bytes = sum(len(practice.send_request("GET", url)[2]) for url in urls)
    assert 50_000 < measure_asset_bytes(open_page(practice.week_url)) <= total_bytes < MAX_ASSET_BYTES


def test_static_file_is_not_sent_twice(practice):
    headers = practice.send_request("GET", "/static/main.js")[1]
    assert (
        practice.send_request("GET", "/static/main.js", headers={"If-None-Match": headers["ETag"]})[0] == 304
    )


def test_outline_shows_titles_states_and_total(practice, open_page):
    page = open_page(practice.week_url)
    expect(page.locator(".card").first.locator("> * > h2, > * > header h3")).to_have_text(
        ["Generalising", "First", "Second"]
    )
    submit_answer(page, "First", "f(X, X)")
    type_answer(page, "Second", "g(X)")
    expect(page.locator(".outline a")).to_contain_text(["Correct 2 / 2", "Not checked", "No answer"])
    # Nobody marks the 5 points of the essay.
    expect(page.locator(".outline .total")).to_have_text("Total: 2 / 5")


def test_outline_on_a_phone_opens_and_leads_to_an_exercise_by_keyboard(practice, open_page):
    page = open_page(practice.week_url, width=390)
    expect(find_outline_link(page, "why")).to_be_hidden()
    page.get_by_role("button", name="Exercises").focus()
    for key in ("Enter", *["Tab"] * 5, "Enter", "Tab"):
        page.keyboard.press(key)
    expect(find_field(page, "why")).to_be_focused()
    expect(find_field(page, "why")).to_be_in_viewport()
    expect(find_outline_link(page, "why")).to_be_hidden()


def test_reload_keeps_verdicts_and_scroll_position(practice, open_page):
    page = open_page(practice.week_url)
    submit_answer(page, "First", "f(X, Y)")
    submit_answer(page, "Second", "g(X)")
    type_answer(page, "Second", "g(Y)")
    find_section(page, "own").evaluate("section => scrollBy(0, section.getBoundingClientRect().top - 100)")
    page.reload()
    expect(find_section(page, "First").locator(".verdict")).to_contain_text("Wrong")
    expect(find_outline_link(page, "Second")).to_contain_text("Changes not checked")
    expect(find_section(page, "Second").locator(".reading")).to_contain_text("Y")
    wait_until_idle(page)
    assert find_section(page, "own").bounding_box()["y"] == pytest.approx(100, abs=2)


@pytest.mark.parametrize("width", [390, 1280])
def test_check_on_a_net_shows_the_verdict_and_moves_nothing(practice, open_page, width):
    page = open_page(practice.week_url, width=width)
    upload_file(page, WRONG_NET)
    section = find_section(page, "net")
    expect(section.locator(".node.output")).to_be_visible()
    wait_until_idle(page)
    button = section.get_by_role("button", name="Check")
    button.evaluate("button => button.scrollIntoView({ block: 'center' })")
    position = button.bounding_box()
    button.click()
    expect(section.locator(".outcome .note").first).to_be_in_viewport()
    assert button.bounding_box() == pytest.approx(position, abs=1)

    section.locator(".fields input:visible").first.press("Control+Enter")
    expect(section.locator(".verdict")).to_be_in_viewport(ratio=1)


def test_another_variant_keeps_the_exercises_that_do_not_vary(practice, open_page):
    page = open_page(practice.week_url)
    submit_answer(page, "First", "f(X, X)")
    type_answer(page, "own", "X")
    page.get_by_role("button", name="Another variant").click()
    expect(find_field(page, "own")).to_have_value("")
    expect(find_field(page, "First")).to_have_value("f(X, X)")
    expect(find_outline_link(page, "First")).to_contain_text("Correct")


def test_drafts_of_version_0_1_open_in_their_variants(practice, open_page):
    page = open_page(practice.url)
    for variant, exercise_id in (("5", "q1a"), ("6", "q1a"), ("5", "own")):
        key = f'["Practice",{{"sheet":"week","variant":"{variant}"}},"{exercise_id}"]'
        value = json.dumps(make_record(lgg=f"v{variant}"))
        page.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, value])
    for variant, fixed_text, own_text in (("5", "v5", "v5"), ("6", "v6", ""), ("7", "v5", "")):
        page.goto(f"{practice.url}?sheet=week&variant={variant}")
        expect(find_field(page, "First")).to_have_value(fixed_text)
        expect(find_field(page, "own")).to_have_value(own_text)


def test_two_practice_tabs_keep_each_others_drafts_and_verdicts(practice, open_page):
    first = open_page(practice.week_url)
    second = first.context.new_page()
    second.goto(first.url)
    submit_answer(second, "First", "f(X, X)")
    type_answer(first, "Second", "g(X)")
    for page in (first, second):
        expect(find_outline_link(page, "First")).to_contain_text("Correct")
        expect(find_field(page, "Second")).to_have_value("g(X)")


def test_essay_in_practice_is_not_marked_and_gets_the_model_answer(practice, open_page):
    page = open_page(practice.week_url)
    submit_answer(page, "why", "Because.")
    expect(find_section(page, "why").locator(".verdict")).to_contain_text("Not marked")
    expect(find_section(page, "why").locator(".solution")).to_contain_text("the model answer")


def test_withheld_marks_look_the_same_for_right_and_wrong_answers(practice, course, open_page):
    for urls in (
        [f"{practice.url}?sheet=withheld"] * 2,
        [course.get_link(s, "withheld") for s in ("s1", "s2")],
    ):
        observations = []
        for url, answer in zip(urls, ("f(X, X)", "f(X, Y)"), strict=True):
            page = open_page(url)
            response = submit_answer(page, "First", answer)
            submit_answer(page, "why", "Because.")
            assert "score" not in response
            expect(page.locator(".outline .progress")).to_contain_text("2 of 5")
            expect(page.locator(".marks, .solution")).to_have_count(0)
            expect(page.locator(".total")).to_be_empty()
            # Not the countdown or `aria-current`, which follow the clock and the scroll position.
            parts = page.locator(".outline .state, .outline progress, .response")
            markup = parts.evaluate_all("elements => elements.map(element => element.outerHTML)")
            observation = json.dumps([response | {"about": None, "draft": None}, markup])
            observations.append(re.sub(r"Received [\w ,:]+ UTC", "Received", observation))
        assert observations[0] == observations[1]
        assert not re.search(r"\d:\d\d", observations[0]), "a time of day would make this test flaky"


def test_one_action_submits_the_unsent_answers_and_lists_the_rest(course, open_page):
    page = open_page(course.get_link("s3"))
    submit_answer(page, "First", "f(X, X)")
    type_answer(page, "Second", "g(X)")
    type_answer(page, "why", "Because.")
    lists = page.locator(".remaining .links")
    expect(lists).to_have_text([re.compile("Not submitted.*Second.*why"), re.compile("No answer.*own.*net")])
    # The total would include the drafts' scores.
    page.reload()
    expect(page.locator(".total")).to_have_text("Marks shown: 2 / 10")
    submit_unsent(page, 2)
    expect(page.locator(".remaining")).to_contain_text("2 of 2 answers were submitted")
    expect(lists).to_have_text([re.compile("No answer.*own.*net")])
    assert list_submitted_ids(course, "s3") == ["q1a", "q1b", "why"]


def test_rejected_answer_stays_listed_as_unsent(course, open_page):
    page = open_page(course.get_link("s4"))
    submit_answer(page, "First", "f(X, X)")
    type_answer(page, "First", "f(X,")
    submit_unsent(page, 1)
    expect(page.locator(".remaining")).to_contain_text("0 of 1 answer was submitted")
    wait_until_idle(page)
    expect(find_section(page, "First").locator(".message")).to_contain_text("earlier answer still counts")
    expect(find_outline_link(page, "First")).to_contain_text("ot submitted")


def test_old_tab_does_not_submit_over_a_newer_answer(course, open_page):
    page = open_page(course.get_link("s5"))
    type_answer(page, "First", "f(X, Y)")
    type_answer(page, "Second", "g(X)")
    course.get_client("s5").submit("q1a", make_record(lgg="f(X, X)"))
    submit_unsent(page, 2)
    expect(page.locator(".remaining")).to_contain_text("1 of 1 answer was submitted")
    expect(find_field(page, "First")).to_have_value("f(X, X)")
    expect(find_section(page, "First").locator(".attempts")).to_have_text("1 of 2 attempts left")
    assert list_submitted_ids(course, "s5") == ["q1a", "q1b"]


@pytest.mark.parametrize(
    ("student", "label", "expected_ids"), [("s6", "Cancel", []), ("s7", "Submit late", ["q1a", "q1b"])]
)
def test_late_penalty_is_confirmed_once_for_all_answers(course, open_page, student, label, expected_ids):
    page = open_page(course.get_link(student, "late"))
    type_answer(page, "First", "f(X, X)")
    type_answer(page, "Second", "g(X)")
    submit_unsent(page, 2)
    expect(page.get_by_role("dialog")).to_contain_text("10%")
    confirm_dialog(page, label)
    expect(page.locator(".remaining")).to_contain_text(f"{len(expected_ids)} of 2 answers")
    assert list_submitted_ids(course, student, "late") == expected_ids


def test_countdown_ignores_the_clock_of_the_device(course, open_page):
    page = open_page(course.get_link("s8", "withheld"))
    page.clock.install(time=datetime(2001, 1, 1, tzinfo=UTC))
    page.reload()
    expect(page.locator(".countdown")).to_have_text("Due in 5 hours")


def test_bar_of_a_phone_holds_the_total_and_the_countdown(tmp_path, open_page):
    settings = f"{format_due(hours=-1)}\nlate: {{per_day: 10%}}\nrelease: at_once\nlanguage: de"
    with ServerProcess(tmp_path, *write_course(tmp_path, {"s1": ""}, EXERCISES, week=settings)) as server:
        server.get_client("s1").submit("q1a", make_record(lgg="f(X, X)"), late="true")
        progress = open_page(server.get_link("s1"), width=390).locator(".progress")
        expect(progress.locator(".total")).to_be_visible()
        expect(progress.locator(".countdown")).to_be_visible()
        assert progress.evaluate("element => element.scrollHeight <= element.clientHeight")


def test_open_page_closes_and_shows_marks_at_the_deadline(tmp_path, open_page):
    arguments = write_course(tmp_path, {"s1": ""}, EXERCISES, week=format_due(hours=1))
    with ServerProcess(tmp_path, *arguments) as server:
        page = open_page(server.get_link("s1"))
        page.clock.install()
        page.reload()
        submit_answer(page, "First", "f(X, X)")
        expect(page.locator(".countdown")).to_contain_text("minutes")
    write_course(tmp_path, {"s1": ""}, EXERCISES, week=format_due(seconds=0))
    with ServerProcess(tmp_path, *arguments, port=server.port):
        page.clock.fast_forward("01:00:10")
        expect(find_section(page, "First").locator(".attempts")).to_have_text("Closed")
        expect(page.locator(".outline .total")).to_have_text("Total: 2 / 10")
        expect(page.locator(".countdown")).to_be_hidden()
    open_page.expected_errors.append("ERR_CONNECTION")


def test_stalled_requests_do_not_block_check(practice, open_page):
    page = open_page(practice.week_url)
    page.clock.install()
    page.route("**/api/preview?*", lambda route: None)
    page.route("**/api/submit?*", lambda route: None, times=1)
    with page.expect_request("**/api/preview?*"):
        find_field(page, "First").fill("f(X, X)")
    with page.expect_request("**/api/submit?*"):
        find_field(page, "First").press("Control+Enter")
    page.clock.fast_forward(40_000)
    expect(find_section(page, "First").locator(".message")).to_contain_text("try again")
    find_field(page, "First").press("Control+Enter")
    expect(find_section(page, "First").locator(".verdict")).to_contain_text("Correct")


def test_lost_response_is_not_taken_for_another_tabs_draft(course, open_page):
    page = open_page(course.get_link("s9"))
    page.route("**/api/preview?*", lambda route: (route.fetch(), route.abort()), times=1)
    find_field(page, "First").fill("f(lost)")
    expect(find_section(page, "First")).to_contain_text("cannot be reached")
    type_answer(page, "First", "f(kept)")
    assert "f(kept)" in course.get_client("s9").get_question("q1a")["draft"]
    open_page.expected_errors.append("ERR_FAILED")


def test_new_tab_gets_the_token_only_while_one_users_tab_is_open(course, open_page):
    def open_tab(url):
        tab = first.context.new_page()
        tab.goto(url)
        tab.wait_for_selector("h1")
        return tab

    first = open_page(f"{course.url}#key={read_tokens(course.directory)['s10']}")
    url = first.get_by_role("link", name="week").evaluate("link => link.href")
    second = open_tab(url)
    expect(second.locator(".eyebrow")).to_contain_text("s10")
    other = open_tab(course.get_link("s11"))
    expect(open_tab(url).get_by_role("alert")).to_contain_text("personal link")
    for tab in (first, second, other):
        tab.close()
    expect(open_tab(url).get_by_role("alert")).to_contain_text("personal link")


def test_marked_page_works_without_storage(course, open_page):
    page = open_page(course.get_link("s12"))
    page.context.add_init_script(BLOCK_STORAGE_SCRIPT)
    page.goto(f"{course.url}#key={read_tokens(course.directory)['s12']}")
    page.get_by_role("link", name="week").click()
    submit_answer(page, "First", "f(X, X)")
    find_outline_link(page, "net").click()
    page.reload()
    expect(find_outline_link(page, "First")).to_contain_text("Correct")


def test_practice_page_without_storage_warns_of_unsaved_drafts(practice, open_page):
    page = open_page(practice.week_url)
    page.context.add_init_script(BLOCK_STORAGE_SCRIPT)
    page.reload()
    submit_answer(page, "First", "f(X, X)")
    expect(page.locator(".banner")).to_contain_text("does not save your drafts")


@pytest.mark.parametrize("path", ["week", "sheets/week/", "?sheet=wek"])
def test_mistyped_address_shows_a_page_that_leads_to_the_sheets(practice, open_page, path):
    page = open_page(practice.url + path)
    expect(page.locator("main")).to_contain_text("There is no")
    if "?" not in path:
        page.get_by_role("link").click()
    expect(page.get_by_role("link", name="withheld")).to_be_visible()
    open_page.expected_errors.append("404")
