"""The forms in a real browser: undo, pasting, old drafts, and grids on a phone."""

from itertools import count

import pytest
from playwright.sync_api import expect

from tests.web.course import STUDENTS, make_record, write_course
from tests.web.server_process import ServerProcess
from tests.web.sheet_page import (
    click_button,
    find_field,
    find_section,
    paste_text,
    read_grid,
    wait_until_idle,
)

EXAMPLES = "examples: [{name: a, x: [1], class: 1}, {name: b, x: [-1], class: -1}], update: sign"
EXERCISES = f"""
- {{id: and, kind: perceptron/weights, given: {{formula: A and B}}}}
- {{id: xor, kind: perceptron/separable, given: {{formula: A xor B}}}}
- id: trace
  kind: perceptron/trace
  given: {{{EXAMPLES}, start: {{w0: 0, w1: -1}}, columns: [example, weights]}}
- id: wide
  kind: perceptron/trace
  given: {{{EXAMPLES}, start: {{w0: 0, w1: -1}}, columns: [example, sum, output, action, changes, weights]}}
"""
ROWS = [["a", "1", "0"], ["b", "0", "1"], ["a", "0", "1"], ["b", "0", "1"]]
_student_numbers = count(1)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("forms")
    arguments = write_course(directory, STUDENTS, EXERCISES, week="feedback: hint")
    with ServerProcess(directory, *arguments) as server:
        yield server


@pytest.fixture
def open_section(server, open_page):
    """Opens an exercise for a new student, who may have a `draft` of it."""

    def open_exercise(exercise, draft=None, width=1280):
        student = f"s{next(_student_numbers)}"
        if draft:
            server.get_client(student).preview(exercise, draft)
        return find_section(open_page(server.get_link(student), width), exercise)

    return open_exercise


def make_grid(headings, rows):
    return make_record(table=[make_record(**dict(zip(headings, row, strict=True))) for row in rows])


def test_removal_and_paste_are_undone_one_at_a_time(open_section):
    section = open_section("trace", make_grid(["example", "w0", "w1"], ROWS))
    expect(section.get_by_role("button", name="Undo")).to_be_hidden()
    click_button(section, "Remove row 1")
    click_button(section, "Remove row 1")
    paste_text(find_field(section, "w1, row 1"), "8\n9")
    assert read_grid(section) == [["a", "0", "8"], ["b", "0", "9"]]
    for expected_rows in (ROWS[2:], ROWS[1:], ROWS):
        click_button(section, "Undo")
        assert read_grid(section) == expected_rows
    find_field(section, "w1, row 1").press("Control+Shift+z")
    assert read_grid(section) == ROWS[1:]
    expect(find_field(section, "w1, row 1")).to_be_focused()


def test_pasted_table_replaces_the_old_rows_unless_it_is_pasted_below_them(open_section):
    section = open_section("trace")
    for text in [
        "".join("\t".join(row) + "\r\n" for row in ROWS),
        "My trace\nStep\tW_1\tExample\tw0\n" + "".join(f"9\t{c}\t{a}\t{b}\n" for a, b, c in ROWS),
        "| example | w0 | w1 |\n|--|--|--|\n" + "".join(f"| {' | '.join(row)} |\n" for row in ROWS),
        "".join(",".join(row) + "\n" for row in ROWS),
        "example w0 w1 w0 w1\nEpoch 1\n" + "".join(f"{a} 7 7 {b} {c}\n" for a, b, c in ROWS),
    ]:
        paste_text(find_field(section, "example, row 1"), "x\tx\tx\n" * 6)
        paste_text(find_field(section, "example, row 1"), text)
        assert read_grid(section) == ROWS
    expect(section.locator(".answer-form .notice")).to_contain_text("Epoch 1")
    paste_text(find_field(section, "example, row 5"), "example w0 w1\na 5 5")
    paste_text(find_field(section, "example, row 1"), "b\t6\t6")
    assert read_grid(section) == [["b", "6", "6"], *ROWS[1:], ["a", "5", "5"]]
    paste_text(find_field(section, "w0, row 3"), "example w0 w1\na 5 5")
    paste_text(find_field(section, "example, row 1"), "example w0 weight\na 6 6")
    expect(section.locator(".answer-form .refused")).to_contain_text("weight")
    assert read_grid(section) == [["a", "5", "5"]]


def test_text_of_the_other_alternative_survives_a_reload(open_section):
    section = open_section("xor")
    find_field(section, "bias").fill("3")
    section.get_by_label("There is no such unit").check()
    expect(section.get_by_role("button", name="Undo")).to_be_visible()
    find_field(section, "conflict").fill("00, 11")
    expect(section.locator(".readout")).to_contain_text("00, 11")
    wait_until_idle(section.page)
    section.page.reload()
    expect(find_field(section, "conflict")).to_have_value("00, 11")
    section.get_by_label("There is such a unit").check()
    expect(find_field(section, "bias")).to_have_value("3")


def test_draft_with_named_weights_opens_without_a_switch(open_section):
    weights = {"choice": "names", "value": make_record(B="1", A="1")}
    section = open_section("and", make_record(weights=weights, bias="-2"))
    expect(find_field(section, "Name of input 1")).to_have_value("B")
    expect(section.get_by_role("radio")).to_have_count(0)
    click_button(section, "Submit")
    expect(section.locator(".verdict")).to_contain_text("Correct")


def test_draft_that_is_text_opens_and_moves_into_the_form(open_section):
    section = open_section("and", {"yaml": "weights: [1, 1\nbias: -2"})
    expect(find_field(section, "Answer as text")).to_have_value("weights: [1, 1\nbias: -2")
    find_field(section, "Answer as text").fill("weights: [1, 7]\nbias: -2")
    expect(section.locator(".readout")).to_contain_text("7")
    click_button(section, "Continue in the form")
    expect(find_field(section, "weights B")).to_have_value("7")


def test_draft_keeps_the_cells_of_a_renamed_heading(open_section):
    section = open_section("trace", make_grid(["sample", "b", "w1"], ROWS))
    expect(find_field(section, "w0, row 1")).to_have_value("1")
    assert read_grid(section) == ROWS
    expect(section.locator(".answer-form .notice")).to_have_count(0)


def test_draft_names_the_cells_of_a_removed_column(open_section):
    section = open_section("trace", make_grid(["example", "sum", "w0", "w1"], [["a", "77", "1", "0"]]))
    expect(section.locator(".answer-form .notice")).to_contain_text("77")
    assert read_grid(section) == ROWS[:1]


def test_wide_trace_is_typed_and_corrected_on_a_phone_without_scrolling_sideways(open_section):
    section = open_section("wide", width=390)
    keyboard = section.page.keyboard
    find_field(section, "example, row 1").focus()
    rows = ["start,,,,,,0,-1", "a,-1,-1,add,1,1,1,0", "b,1,1,subtract,-1,1,0,7"]
    for cell in ",".join(rows).split(","):
        keyboard.insert_text(cell)
        keyboard.press("Enter")
    expect(find_field(section, "example, row 4")).to_be_focused()
    click_button(section, "Submit")
    expect(section.locator("input.judged").first).to_have_accessible_name("w1, row 3")
    expect(section.locator(".note").first).to_contain_text("Row 3:")
    expect(section.locator(".note tr:has(mark) td").first).to_have_text("3")
    for element in [*section.locator(".grid input").all(), section.locator(".note mark")]:
        box = element.bounding_box()
        assert 0 <= box["x"] <= 390 - box["width"]
    heading = section.locator("td:has(.judged)").first.evaluate(
        "cell => getComputedStyle(cell, '::before').content"
    )
    assert heading.startswith('"w1"')
