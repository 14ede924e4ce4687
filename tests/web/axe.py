"""axe-core's WCAG 2.2 AA rules, from `.ci/browser`, and a sheet with every kind to run them on."""

from pathlib import Path

import pytest

from grader.render.template import render_solutions
from grader.sheets.loading import load_sheet
from tests.web.test_every_kind import SHEET

AXE_PATH = Path(__file__).parents[2] / ".ci/browser/node_modules/axe-core/axe.min.js"
requires_axe = pytest.mark.skipif(not AXE_PATH.exists(), reason="run `npm --prefix .ci/browser ci` for axe")
WIDTHS = (390, 1280)

CHECK_ALTERED_ANSWERS_SCRIPT = """() => {
    for (const section of document.querySelectorAll(".exercise")) {
        const fields = section.querySelectorAll(".fields :is(input:not([type]), [type=text], textarea)");
        // A net with another number is still drawn in its editor.
        const filled = [...fields].filter(({ value }) => value);
        const field = filled.findLast(({ value }) => Number.isFinite(Number(value))) ?? filled.at(-1);
        if (field) {
            field.value += "7";
            field.dispatchEvent(new Event("input", { bubbles: true }));
        }
        section.querySelector(".submission > button").click();
    }
}"""
"""Makes most answers wrong or unreadable, so that they have findings."""


def build_axe_script():
    """Return a function that lists the violations. The page's policy allows no added script element."""
    return """async () => {
        AXE_SOURCE
        // After a resize, an editor requests a new layout in the next frame.
        const waitForFrame = () => new Promise(requestAnimationFrame);
        do await waitForFrame().then(waitForFrame);
        while (document.querySelector("[aria-busy]"));
        const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
        const { violations } = await window.axe.run({ runOnly, resultTypes: ["violations"] });
        const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
        if (document.documentElement.scrollWidth > innerWidth) found.push("the page scrolls sideways");
        return found;
    }""".replace("AXE_SOURCE", AXE_PATH.read_text("utf-8"))


def write_kinds_sheet(directory):
    """Write `kinds.yaml`, and return the path of an answer file with its solutions."""
    (directory / "kinds.yaml").write_text(f"feedback: solution\n{SHEET}", "utf-8")
    sheet, solutions_path = load_sheet(directory / "kinds.yaml"), directory / "solutions.txt"
    solutions_path.write_text(render_solutions(sheet, sheet.get_instance()), "utf-8")
    return solutions_path
