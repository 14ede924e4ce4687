"""A sheet's page in Chromium: how soon it follows typing and dragging, and the size of its code."""

import json
import shutil
from statistics import quantiles

lazy from playwright.sync_api import sync_playwright

from grader.render.template import render_solutions
from grader.sheets.loading import load_sheet
from tests.benchmarks.timing import EXERCISES_DIRECTORY, format_milliseconds, print_table
from tests.web.course import read_tokens
from tests.web.server_process import ServerProcess

MAX_ASSET_BYTES = 150_000
MAX_PREVIEW_SECONDS = 0.15
_KEYSTROKE_COUNT = 20
_MOVE_COUNT = 40
_LARGE_NET_EXERCISE = """
  - {id: large-net, kind: perceptron/net, given: {formula: A or B or C or D or E or F or G or H}}
"""

_ASSET_BYTES_SCRIPT = r"""performance.getEntriesByType("resource")
    .filter(({ name }) => /\.(js|css)$/.test(name))
    .reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0)"""
_START_TIMER_SCRIPT = """section => {
    window.latency = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        const stopTimer = () => requestAnimationFrame(() => resolve((performance.now() - timeStamp) / 1000));
        new MutationObserver(stopTimer).observe(section.querySelector(".reading"), { childList: true });
    }, { once: true }));
}"""
_START_MOVE_TIMER_SCRIPT = """() => {
    window.latency = new Promise((resolve) => addEventListener("pointermove", ({ timeStamp }) => {
        requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - timeStamp) / 1000)));
    }, { once: true }));
}"""


def measure_asset_bytes(page):
    """Return the uncompressed size of the scripts and styles that `page` has loaded."""
    return page.evaluate(_ASSET_BYTES_SCRIPT)


def benchmark_page(scratch, rng, baseline=None):
    """Print the time from a key to the frame with its preview, and from a pointer's move to its frame."""
    sheet_text = (EXERCISES_DIRECTORY / "tutorial.yaml").read_text("utf-8")
    (scratch / "tutorial.yaml").write_text(sheet_text + _LARGE_NET_EXERCISE, "utf-8")
    sheet = load_sheet(scratch / "tutorial.yaml")
    solutions = render_solutions(sheet, sheet.get_instance()).partition("\nlarge-net:")[0]
    (scratch / "solutions.txt").write_text(solutions + _write_large_net(), "utf-8")
    (scratch / "roster.csv").write_text("id\ns1\n", "utf-8")
    # With a roster, each preview also saves a draft.
    with (
        ServerProcess(scratch, "tutorial.yaml", "--roster", "roster.csv") as server,
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{server.url}#key={read_tokens(scratch)['s1']}")
        page.set_input_files("input[type=file]", scratch / "solutions.txt")
        page.wait_for_selector(".outline .unsent")
        page.wait_for_selector("body:not(:has([aria-busy]))")
        rows = [
            (exercise.id, exercise.kind.name, *_measure_previews(section))
            for exercise, section in zip(sheet.exercises, page.locator(".exercise").all(), strict=True)
        ]
        drag_row = _measure_drag(page)
        asset_bytes = measure_asset_bytes(page)
    title = f"From a key to its preview, in ms (limit: {format_milliseconds(MAX_PREVIEW_SECONDS)})"
    print_table(title, ("Exercise", "Kind", "Median", "95th percentile"), rows)
    title = "Dragging the line: from a move to its frame, in ms (limit: no request)"
    print_table(title, ("Moves", "Requests", "Median", "95th percentile"), [drag_row])
    sizes = [f"{size / 1000:.0f}" for size in (asset_bytes, MAX_ASSET_BYTES)]
    print_table("Scripts and styles, in kB, uncompressed", ("Loaded", "Limit"), [sizes])


def _write_large_net():
    """Return an answer with 108 edges."""
    hidden_names = [f"h{number}" for number in range(1, 13)]
    units = {name: {"weights": dict.fromkeys("ABCDEFGH", 1), "bias": -1} for name in hidden_names}
    units["y"] = {"weights": dict.fromkeys(hidden_names, 1), "bias": -1}
    return f"\nlarge-net: {json.dumps({'units': units})}\n"


def _measure_drag(page):
    area = page.locator("line-editor .area")
    page.locator(".handle").first.hover()
    box, urls, latencies = area.bounding_box(), [], []
    page.on("request", lambda request: urls.append(request.url))
    page.mouse.down()
    for index in range(_MOVE_COUNT):
        page.evaluate(_START_MOVE_TIMER_SCRIPT)
        page.mouse.move(box["x"] + box["width"] / 6, box["y"] + box["height"] * (index % 5) / 4)
        latencies.append(page.evaluate("latency"))
    request_count = len(urls)
    page.mouse.up()
    return str(_MOVE_COUNT), str(request_count), *_format_percentiles(latencies)


def _measure_previews(section):
    fields = section.locator(".fields").get_by_role("textbox").all()
    next(field for field in reversed(fields) if field.input_value()).press("End")
    latencies = []
    for key in ["1", "Backspace"] * (_KEYSTROKE_COUNT // 2):
        section.evaluate(_START_TIMER_SCRIPT)
        section.page.keyboard.press(key)
        latencies.append(section.page.evaluate("latency"))
    return _format_percentiles(latencies)


def _format_percentiles(latencies):
    percentiles = quantiles(latencies, n=20, method="inclusive")
    return format_milliseconds(percentiles[9]), format_milliseconds(percentiles[18])
