"""The pages as students and instructors use them."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.course import read_attempts, read_instructor_token, read_tokens, write_course
from tests.web.server_process import ServerProcess
from tests.web.sheet_page import (
    click_button,
    find_field,
    find_section,
    paste_text,
    read_grid,
    type_row,
    upload_file,
    wait_until_idle,
)

EXERCISES = """
- {id: and, kind: perceptron/weights, given: {formula: A and B}}
- {id: own, kind: perceptron/weights, generate: {}}
- id: trace
  kind: perceptron/trace
  given:
    examples: [{name: a, x: [1], class: 1}, {name: b, x: [-1], class: -1}]
    start: {w0: 0, w1: -1}
    update: sign
    columns: [example, weights]
- {id: net, kind: perceptron/net, given: {formula: A or B}}
- {id: pets, kind: fake/shapes}
- {id: lgg, kind: lgg/terms, given: {terms: ["f(a, a)", "f(b, b)"]}}
"""
ROWS = [["a", "1", "0"], ["b", "0", "1"], ["a", "0", "1"], ["b", "0", "1"]]
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def practice(tmp_path_factory):
    directory = tmp_path_factory.mktemp("practice")
    write_course(directory, exercises=EXERCISES, week="")
    input_paths = set(directory.iterdir())
    with ServerProcess(directory, "week.yaml") as server:
        yield server
    assert set(directory.iterdir()) - input_paths == {server.log_path}, "practice stores nothing"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    late = f"due: {datetime.now(UTC) - timedelta(hours=1):%Y-%m-%d %H:%M} UTC\nlate: {{per_day: 10%}}"
    arguments = write_course(
        directory,
        {"s1": MARKUP, "s2": "", "s3": "", "s4": "", "s5": ""},
        EXERCISES,
        week="attempts: 2",
        late=late,
    )
    with ServerProcess(directory, *arguments) as server:
        yield server


def fill_unit(section, *numbers):
    for name, number in zip(("weights A", "weights B", "bias"), numbers, strict=True):
        find_field(section, name).fill(number)


def download_file(page):
    with page.expect_download() as started:
        click_button(page, "Download answers")
    return Path(started.value.path()).read_bytes()


def test_typing_shows_preview_and_checking_marks_the_field(practice, open_page):
    section = find_section(open_page(practice.url), "and")
    fill_unit(section, "0,5", "½", "−1")
    expect(section.locator(".readout .value")).to_have_text(["0.5", "0.5", "−1"])
    expect(section.locator("line-editor:not(.unset)")).to_be_visible()
    expect(section.locator(".verdict")).to_be_empty()
    find_field(section, "weights B").fill("1,000")
    expect(find_field(section, "weights B")).to_have_attribute("aria-invalid", "true")
    find_field(section, "bias").press("Control+Enter")
    expect(section.locator(".outcome .note")).to_contain_text("1,000")
    find_field(section, "weights B").fill("1/2")
    expect(section.page.locator(".outline a").first).to_contain_text("Changes not checked")
    click_button(section, "Check")
    expect(section.locator(".verdict")).to_contain_text("Correct")
    expect(section.locator(".note, [aria-invalid=true]")).to_have_count(0)


def test_grid_is_edited_by_keyboard(practice, open_page):
    page = open_page(practice.url)
    section = find_section(page, "trace")
    expect(section.locator(".grid tbody tr")).to_have_count(3)
    find_field(section, "example, row 1").focus()
    for row in ("a10", ["", "", ""], "b01", "a07", "b07"):
        type_row(page, row)
    click_button(section, "Check")
    expect(section.locator("input.judged")).to_have_accessible_name("w1, row 3")
    expect(section.locator(".outcome .note").first).to_contain_text("Row 3")
    find_field(section, "example, row 4").focus()
    for key in ("End", "ArrowRight", "ArrowRight", "1", "ArrowUp", "1", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert read_grid(section) == [*ROWS[:2], ROWS[3]]
    section.get_by_role("button", name="Insert above row 3").click()
    type_row(page, "a01")
    click_button(section, "Check")
    expect(section.locator(".verdict")).to_contain_text("Correct")


def test_pasted_csv_with_quoted_decimal_comma_fills_one_cell(practice, open_page):
    section = find_section(open_page(practice.url), "trace")
    paste_text(find_field(section, "example, row 1"), 'example,w0,w1\na,"0,5",\n')
    assert read_grid(section) == [["a", "0,5", ""]]
    expect(section.locator(".reading table")).to_contain_text("0.5")


def test_submission_during_pending_paste_includes_pasted_rows(practice, open_page):
    page = open_page(practice.url)
    section, held_routes = find_section(page, "trace"), []
    page.route("**/api/paste?*", lambda route: held_routes.append(route))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", "\n".join(map("\t".join, ROWS)))
    with page.expect_request("**/api/paste?*"):
        find_field(section, "example, row 1").press("ControlOrMeta+v")
    click_button(section, "Check")
    expect(section.locator(".submission")).to_have_attribute("data-busy", "Checking…")
    held_routes[0].continue_()
    expect(section.locator(".verdict")).to_contain_text("Correct")


def test_units_are_added_and_removed_in_the_order_shown(practice, open_page):
    section = find_section(open_page(practice.url), "net")
    for number, name, source in ((1, "9", "A"), (2, "spare", "B"), (3, "2", "9")):
        unit = section.get_by_role("group", name=f"unit {number}", exact=True)
        find_field(unit, f"Name of unit {number}").fill(name)
        unit.locator(".small .name").first.fill(source)
        unit.locator(".small .numeral").first.fill("1")
        find_field(unit, "threshold").fill("1")
        click_button(section, "Add unit")
    click_button(section, "Remove unit 2")
    expect(section.locator(".readout .value").last).to_have_text("2")
    expect(section.locator(".readout")).not_to_contain_text("spare")
    find_field(section, "Name of unit 3").fill("9")
    expect(section.locator(".reading")).to_contain_text("9 is given twice")


def test_third_party_kind_gets_a_form(practice, open_page):
    section = find_section(open_page(practice.url), "pets")
    click_button(section, "Add item")
    click_button(section, "Add item")
    for number, size in ((1, "1"), (3, "10")):
        pet = section.get_by_role("group", name=f"item {number}")
        pet.get_by_label("sort").select_option("dog")
        pet.get_by_role("radio", name="No").check()
        find_field(pet, "size").fill(size)
    find_field(section, "costs 1").fill("0,5")
    find_field(section, "costs 2").fill("2")
    expect(section.locator(".readout")).to_contain_text("0.5, 2")
    click_button(section, "Check")
    expect(find_field(pet, "size")).to_have_accessible_description(re.compile("Too big."))


def test_upload_reports_unreadable_text_and_keeps_other_drafts(practice, open_page):
    page = open_page(practice.url)
    fill_unit(find_section(page, "and"), "7", "7", "7")
    find_field(find_section(page, "lgg"), "LGG").fill("f(X, X)")
    page.once("dialog", lambda dialog: dialog.accept())
    text = "and:\r\n  weights: [1, 1]\r\n  bais: -2\r\nlgg:\r\nnte: 1\r\n"
    upload_file(page, text.encode("utf-16"))
    expect(page.locator("header .notice")).to_contain_text("nte is not an exercise")
    expect(page.locator("header .notice [data-code=incomplete-import]")).to_contain_text("bais")
    expect(find_field(find_section(page, "and"), "weights B")).to_have_value("1")
    expect(find_field(find_section(page, "and"), "bias")).to_have_value("")
    expect(find_field(find_section(page, "lgg"), "LGG")).to_have_value("f(X, X)")


def test_each_variant_has_own_drafts_and_upload_opens_its_variant(practice, open_page):
    page = open_page(f"{practice.url}?variant=5")
    question = find_section(page, "own").locator(".question").inner_text()
    find_field(find_section(page, "own"), "bias").fill("55")
    saved = download_file(page)
    click_button(page, "Another variant")
    expect(find_field(find_section(page, "own"), "bias")).to_have_value("")
    page.go_back()
    expect(find_field(find_section(page, "own"), "bias")).to_have_value("55")

    page = open_page(f"{practice.url}?variant=6")
    assert find_section(page, "own").locator(".question").inner_text() != question
    upload_file(page, saved)
    expect(page.locator(".eyebrow")).to_have_text("Practice, variant 5")
    expect(page.locator("header .notice")).to_contain_text("Took 1 of 6")


def test_submission_and_draft_appear_on_another_device(course, open_page):
    token = read_tokens(course.directory)["s1"]
    page, sent = open_page(f"{course.url}#key={token}"), []
    page.on("request", lambda request: sent.append(request.url + request.headers.get("referer", "")))
    page.get_by_role("link", name="week").click()
    expect(page.locator(".eyebrow")).to_have_text(f"{MARKUP} (s1)")
    fill_unit(find_section(page, "and"), "1", "1", "-1")
    click_button(find_section(page, "and"), "Submit")
    expect(find_section(page, "and").locator(".actions").first).to_contain_text("1 of 2 attempts left")
    find_field(find_section(page, "lgg"), "LGG").fill(f"'{MARKUP}'")
    expect(find_section(page, "lgg").locator(".reading pre")).to_contain_text(MARKUP)
    assert token not in "".join([*sent, page.url])
    assert page.evaluate("[localStorage.length, document.cookie, document.images.length]") == [0, "", 0]

    page = open_page(f"{course.url}?sheet=week#key={token}", width=360)
    expect(find_section(page, "and").locator(".verdict")).to_contain_text("Wrong")
    expect(find_section(page, "and").locator(".outcome .note").first).to_be_visible()
    expect(find_field(find_section(page, "lgg"), "LGG")).to_have_value(f"'{MARKUP}'")
    expect(page.locator(".outline a").last).to_contain_text("Not submitted")


def test_draft_survives_lost_connection(course, open_page):
    page = open_page(course.get_link("s2"))
    page.context.set_offline(True)
    find_field(find_section(page, "lgg"), "LGG").fill("f(X, X)")
    click_button(find_section(page, "lgg"), "Submit")
    expect(find_section(page, "lgg").locator(".message")).to_contain_text("cannot be reached")
    expect(find_section(page, "lgg").locator(".reading")).to_contain_text("cannot be reached")
    dialog_types = []
    page.on("dialog", lambda dialog: (dialog_types.append(dialog.type), dialog.dismiss()))
    with page.expect_event("dialog"):
        page.close(run_before_unload=True)
    assert dialog_types == ["beforeunload"]
    page.context.set_offline(False)
    expect(find_section(page, "lgg").locator(".reading pre")).to_contain_text("f(X, X)")
    elsewhere = open_page(course.get_link("s2"))
    expect(find_field(find_section(elsewhere, "lgg"), "LGG")).to_have_value("f(X, X)")
    open_page.expected_errors.append("ERR_INTERNET_DISCONNECTED")


def test_late_answer_is_sent_only_after_confirmation(course, open_page):
    page = open_page(course.get_link("s3", "late"))
    section = find_section(page, "lgg")
    find_field(section, "LGG").fill("f(X, X)")
    click_button(section, "Submit")
    click_button(page.get_by_role("dialog"), "Cancel")
    expect(section.locator(".message")).to_have_text("Nothing was submitted.")
    assert not read_attempts(course.directory, sheet="late")
    click_button(section, "Submit")
    click_button(page.get_by_role("dialog"), "Submit late")
    expect(section.locator(".verdict")).to_have_text("✓ Submitted")


def test_overview_keeps_verdict_after_last_attempt(course, open_page):
    page = open_page(course.get_link("s2"))
    section = find_section(page, "and")
    for bias, remaining in [("-1", "1 of 2"), ("-2", "0 of 2")]:
        fill_unit(section, "1", "1", bias)
        click_button(section, "Submit")
        expect(section.locator(".actions").first).to_contain_text(remaining)
    fill_unit(section, "1", "1", "7")
    expect(section.locator(".readout")).to_contain_text("7")
    expect(page.locator(".outline a").first).to_contain_text("Correct")


def test_instructor_report_refreshes(course, open_page):
    page = open_page(f"{course.url}?page=report&sheet=week#key={read_instructor_token(course.directory)}")
    expect(page.locator("main")).to_contain_text(MARKUP)
    missing = page.locator(".tiles > div", has_text="missing").locator("b")
    before = int(missing.inner_text())
    course.get_client("s3").submit("lgg", {"pairs": [["lgg", "X"]]})
    expect(missing).to_have_text(str(before - 1))


def type_lgg(page, text):
    section = find_section(page, "lgg")
    find_field(section, "LGG").fill(text)
    wait_until_idle(page)
    expect(section.locator(".reading pre")).to_contain_text(text)


def test_older_tab_asks_before_replacing_newer_draft(course, open_page):
    def read_draft():
        return course.get_client("s4").get_question("lgg")["draft"]

    older, newer = open_page(course.get_link("s4")), open_page(course.get_link("s4"))
    type_lgg(newer, "f(newer)")
    type_lgg(older, "f(older)")
    expect(older.get_by_role("alert").filter(has_text="newer draft")).to_be_visible()
    older.once("dialog", lambda dialog: dialog.accept())
    older.reload()
    expect(find_field(older, "LGG")).to_have_value("f(older)")
    click_button(older, "Show the newer draft")
    expect(find_field(older, "LGG")).to_have_value("f(newer)")
    assert "f(newer)" in read_draft()

    type_lgg(older, "f(second)")
    type_lgg(newer, "f(third)")
    assert "f(second)" in read_draft()
    click_button(newer, "Save this version instead")
    wait_until_idle(newer)
    assert "f(third)" in read_draft()


def test_practice_tabs_show_the_same_draft(practice, open_page):
    first = open_page(f"{practice.url}?variant=1")
    second = first.context.new_page()
    second.goto(first.url)
    type_lgg(second, "f(newer)")
    expect(find_field(first, "LGG")).to_have_value("f(newer)")


def test_total_follows_a_submission(course, open_page):
    course.get_client("s5").submit("lgg", {"pairs": [["lgg", "f(X, X)"]]})
    page = open_page(course.get_link("s5"))
    expect(page.locator(".outline .total")).to_have_text("Total: 1 / 6")
    fill_unit(find_section(page, "and"), "1", "1", "-2")
    click_button(find_section(page, "and"), "Submit")
    expect(page.locator(".outline .total")).to_have_text("Total: 2 / 6")


def test_stale_page_is_refused_and_keeps_its_text_after_reload(tmp_path, open_page):
    arguments = write_course(tmp_path, {"s1": ""}, EXERCISES, week="attempts: 1")
    with ServerProcess(tmp_path, *arguments) as server:
        page = open_page(server.get_link("s1"))
        type_lgg(page, "f(X, Y)")
    write_course(tmp_path, {"s1": ""}, EXERCISES.replace("f(b, b)", "f(b, c)"), week="attempts: 1")
    with ServerProcess(tmp_path, *arguments, port=server.port) as server:
        section = find_section(page, "lgg")
        find_field(section, "LGG").fill("f(X, X)")
        click_button(section, "Submit")
        expect(section.locator(".message")).to_contain_text("Reload the page")
        page.once("dialog", lambda dialog: dialog.accept())
        page.reload()
        expect(section.locator(".reading pre")).to_contain_text("f(X, X)")
        expect(section.locator(".notice")).to_contain_text("This problem has changed")
        expect(section.locator(".actions").first).to_contain_text("1 of 1 attempt left")
        assert server.get_client("s1").get_standing("lgg")["status"] == "pending"
    open_page.expected_errors.append("409")
