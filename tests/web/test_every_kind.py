"""Each registered kind's solution, typed into its form in a real browser."""

from textwrap import dedent, indent

import pytest
from playwright.sync_api import expect

from grader import check
from grader.grading.answer_files import parse_answer_file
from grader.render.template import render_solutions
from grader.sheets.loading import load_sheet
from grader.sheets.registry import Registry
from grader.sheets.shape_json import serialize_shape
from grader.web.forms.form_import import build_form_value
from tests.web.server_process import ServerProcess
from tests.web.sheet_page import type_row

KINDS = Registry().load_all_kinds()
SHEET = "exercises:\n" + "".join(
    f"- id: {kind.name}\n  kind: {kind.name}\n  given:\n{indent(dedent(kind.example), '    ')}\n"
    for kind in KINDS
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("kinds")
    (directory / "kinds.yaml").write_text(SHEET, "utf-8")
    with ServerProcess(directory, "kinds.yaml") as server:
        yield server


def fill_widget(widget, shape, value):
    """`widget` is the element of the shape's widget."""
    while "inner" in shape:
        shape = shape["inner"]
    children = widget.locator("> *")
    match shape["shape"]:
        case "choice" | "list" if widget.get_attribute("class") == "choices options":
            tick_options(widget, value)
        case "record":
            names = [field["name"] for field in shape["fields"]]
            for name, field_value in value["pairs"]:
                index = names.index(name)
                fill_widget(
                    children.nth(index).locator("> :last-child"), shape["fields"][index]["value"], field_value
                )
        case "row":
            for index, item in enumerate(value):
                fill_widget(children.nth(index).locator("> :last-child"), shape["item"], item)
        case "one_of":
            fill_alternative(widget, shape, value)
        case "map":
            fill_map(children, shape, value["pairs"])
        case "table":
            widget.locator("input").first.focus()
            for row in value:
                type_row(widget.page, [cell for _, cell in row["pairs"]])
        case "flag":
            tick_options(widget, [value])
        case _:
            widget.fill(value)


def fill_alternative(widget, shape, value):
    if not shape["spellings"]:
        tick_options(widget, [value["choice"]])
        widget = widget.locator("> :last-child > *")
    chosen = next(option["value"] for option in shape["alternatives"] if option["name"] == value["choice"])
    fill_widget(widget, chosen, value["value"])


def tick_options(widget, labels):
    for label in labels:
        widget.locator(f"[value={label}]").check()


def fill_map(children, shape, pairs):
    entries = children.first.locator("> *")
    for index, (name, value) in enumerate(pairs):
        if entries.count() == index:
            children.last.click()
        entries.nth(index).locator("> .name").fill(name)
        fill_widget(entries.nth(index).locator("> :nth-child(2)"), shape["value"], value)


def test_every_kind_is_answered_through_its_form(server, open_page):
    sheet = load_sheet(server.directory / "kinds.yaml")
    solutions = parse_answer_file(
        render_solutions(sheet, sheet.get_instance()).encode(), sheet.exercise_ids
    ).entries
    page = open_page(server.url, width=360)
    for instance in sheet.get_instance().exercises:
        section = page.get_by_role("region", name=instance.id, exact=True)
        value = build_form_value(instance, solutions[instance.id])
        fill_widget(
            section.locator(".answer-form > :first-child > *"), serialize_shape(instance.shape), value
        )
        section.get_by_role("button", name="Check").click()
        expect(section.locator(".verdict"), instance.id).to_contain_text(
            "Correct" if instance.kind.criteria else "Not marked"
        )
    assert len(KINDS) >= 23
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    # A screen reader names every control.
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    controls = [
        node
        for node in nodes
        if node.get("role", {}).get("value") in ("textbox", "combobox", "radio", "checkbox", "button")
    ]
    assert len(controls) > 100
    assert all(node["name"]["value"].strip("×+ ") for node in controls)

    # The drafts survive a reload, and make an answer file that earns full marks.
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download answers").click()
    statuses = {result.status for result in check(sheet, download.value.path()).exercises}
    assert statuses == {"correct", "pending"}
