"""The pages have no violation of WCAG 2.2 AA in Chromium, in either theme and at either width."""

from datetime import UTC, datetime, timedelta
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.web.axe import (
    CHECK_ALTERED_ANSWERS_SCRIPT,
    WIDTHS,
    build_axe_script,
    requires_axe,
    write_kinds_sheet,
)
from tests.web.course import write_course
from tests.web.server_process import ServerProcess
from tests.web.test_every_kind import KINDS

pytestmark = requires_axe
EXERCISES = """
- {id: unit, kind: perceptron/weights, given: {formula: A or B}}
- {id: essay, kind: manual, given: {solution: Because.}}
"""


def find_violations(page):
    violations = []
    for theme, width in product(("light", "dark"), WIDTHS):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        page.set_viewport_size({"width": width, "height": 800})
        violations += [f"{theme}, {width} px: {text}" for text in page.evaluate(build_axe_script())]
    return violations


@pytest.mark.slow
def test_every_kinds_form_and_feedback_has_no_violation(open_page, tmp_path):
    solutions_path = write_kinds_sheet(tmp_path)
    with ServerProcess(tmp_path, "kinds.yaml") as server:
        page = open_page(server.url)
        page.set_input_files("input[type=file]", solutions_path)
        expect(page.locator(".outline .blank")).to_have_count(0, timeout=60_000)
        page.evaluate(CHECK_ALTERED_ANSWERS_SCRIPT)
        expect(page.locator(".verdict .status")).to_have_count(len(KINDS), timeout=60_000)
        assert page.locator(".outcome .note").count() > len(KINDS) / 2
        assert find_violations(page) == []


def test_marked_page_is_submitted_by_keyboard_without_violation(open_page, tmp_path):
    due = f"due: {datetime.now(UTC) + timedelta(minutes=50):%Y-%m-%d %H:%M} UTC\nattempts: 2"
    with ServerProcess(tmp_path, *write_course(tmp_path, {"s1": ""}, EXERCISES, week=due)) as server:
        page = open_page(server.get_link("s1"))
        page.get_by_role("textbox").last.fill("Because.")
        assert find_violations(page) == []
        page.locator(".remaining button").press("Enter")
        expect(page.get_by_role("dialog")).to_be_visible()
        assert find_violations(page) == []
        for key in ("Tab", "Enter"):
            page.keyboard.press(key)
        expect(page.locator(".remaining")).to_contain_text("1 of 1 answer was submitted")
        expect(page.locator(".remaining")).to_be_focused()
        page.evaluate("document.querySelector('main').append(document.createElement('input'))")
        assert any(text.startswith("label:") for text in page.evaluate(build_axe_script()))
