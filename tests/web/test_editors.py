"""The editors, in a browser."""

import json
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from math import gcd
from pathlib import Path
from random import Random

import pytest
from playwright.sync_api import expect

import grader.web
from tests.web.axe import build_axe_script, requires_axe
from tests.web.course import write_course
from tests.web.server_process import ServerProcess
from tests.web.sheet_page import click_button, find_field, find_section, upload_file, wait_until_idle

EXERCISES = """
- id: line
  kind: perceptron/weights
  given:
    examples: &examples
    - {name: a, x: [0, 2], class: 1}
    - {name: b, x: [1, 0], class: -1}
    - {name: c, x: [3, 2], class: -1}
    - {name: d, x: [2, 3], class: 1}
- {id: separable, kind: perceptron/separable, given: {examples: *examples}}
- id: trace
  kind: perceptron/trace
  given: {examples: *examples, start: {w0: -1, w1: 1, w2: 0}, update: sign, columns: [example, weights]}
- {id: xor, kind: perceptron/net, given: {formula: x1 xor x2}}
- {id: mcp, kind: mcp/net, given: {formula: A and not B}}
- id: automaton
  kind: mcp/automaton
  given: {alphabet: [a, b], start: p, accept: [p], next: {p: {a: p, b: q}, q: {a: q, b: q}}}
"""


@pytest.fixture(scope="module")
def practice_url(tmp_path_factory):
    directory = tmp_path_factory.mktemp("practice")
    write_course(directory, exercises=EXERCISES, week="")
    with ServerProcess(directory, "week.yaml") as server:
        yield f"{server.url}?sheet=week"


def check_answer(section, expected_status):
    click_button(section, "Check")
    expect(section.locator(f".status.{expected_status}")).to_be_visible()


def read_unit(section, constant="bias"):
    return [find_field(section, name).input_value() for name in ("weights x1", "weights x2", constant)]


def get_center(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def locate_point(section, x1, x2):
    """Return the pixel of a point in the plot, whose axes run from −0.5 to 3.5."""
    area = section.locator(".area")
    area.scroll_into_view_if_needed()
    box = area.bounding_box()
    return box["x"] + (x1 + 0.5) / 4 * box["width"], box["y"] + (3.5 - x2) / 4 * box["height"]


def start_drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)


def drag_handle(section, index, x1, x2):
    end = locate_point(section, x1, x2)
    start_drag(section.page, get_center(section.locator(".handle").nth(index)), end)


def add_unit(section, name, threshold):
    click_button(section, "Add a unit")
    find_field(section, f"Threshold of {name}").fill(threshold)
    wait_until_idle(section.page)


def find_vertex(section, name):
    return section.get_by_label(f"Input {name}").or_(find_field(section, f"Threshold of {name}"))


def draw_edge(section, source, target, weight):
    """Drag the edge, and type into its field, which gets the focus."""
    wait_until_idle(section.page)
    section.locator(".canvas").scroll_into_view_if_needed()
    start_drag(section.page, *(get_center(find_vertex(section, name)) for name in (source, target)))
    section.page.mouse.up()
    expect(find_field(section, f"Weight from {source} to {target}")).to_be_focused()
    section.page.keyboard.insert_text(weight)
    wait_until_idle(section.page)


def connect_by_keyboard(section, source, target):
    find_vertex(section, source).press("Enter")
    section.get_by_role("button", name=f"Connect {source} → {target}").press("Enter")
    expect(section.get_by_label(f"Lines from {source} to {target}")).to_be_visible()
    wait_until_idle(section.page)


def build_xor_net(section, output_weight):
    for name, threshold in (("y", "1/2"), ("h1", "1"), ("h2", "2")):
        add_unit(section, name, threshold)
    for source in ("x1", "x2"):
        draw_edge(section, source, "h1", "1")
        draw_edge(section, source, "h2", "1")
    draw_edge(section, "h1", "y", "1")
    draw_edge(section, "h2", "y", output_weight)


def test_dragged_line_is_correct_and_needs_no_request(open_page, practice_url):
    page = open_page(practice_url)
    section, urls = find_section(page, "line"), []
    page.on("request", lambda request: urls.append(request.url))
    drag_handle(section, 0, 0, 0.5)
    wait_until_idle(page)
    assert (read_unit(section), urls) == (["-1", "3", "-3/2"], [])
    page.mouse.up()
    page.mouse.click(*locate_point(section, 2.5, 3))
    assert read_unit(section) == ["-1", "1", "-1/2"]
    check_answer(section, "correct")
    click_button(section, "Undo")
    click_button(section, "Undo")
    assert read_unit(section) == ["", "", ""]


def test_typed_line_moves_the_handles_and_keeps_its_threshold(open_page, practice_url):
    section = find_section(open_page(practice_url), "line")
    for name, text in (("weights x1", "0.7"), ("weights x2", "-1"), ("threshold", "-1/3")):
        find_field(section, name).fill(text)
    wait_until_idle(section.page)
    expect(section.get_by_text("0.7·x1 − 1·x2 + 1/3 > 0")).to_be_visible()
    (left, bottom), (right, top) = locate_point(section, 0, 0), locate_point(section, 1, 1)
    for handle in section.locator(".handle").all():
        x, y = get_center(handle)
        assert 0.7 * (x - left) / (right - left) + 1 / 3 == pytest.approx(
            (y - bottom) / (top - bottom), abs=0.03
        )
    click_button(section, "Flip side")
    assert read_unit(section, "threshold") == ["-0.7", "1", "1/3"]
    section.locator(".handle").first.press("Shift+ArrowUp")
    w1, w2, threshold = map(Fraction, read_unit(section, "threshold"))
    assert w1 < 0 < w2 and threshold / w2 > Fraction(1, 3)
    assert find_field(section, "bias").input_value() == ""


def test_snapped_line_passes_exactly_through_its_handles(open_page, practice_url):
    random, cases = Random(1), []
    for _ in range(200):
        axes = [
            {
                "offset": str(random.choice([-3, 0, 10**20])),
                "numerator": str(random.choice([1, 5, 25 * 10**18])),
                "denominator": str(random.choice([1, 2, 4, 2000])),
            }
            for _ in "xy"
        ]
        cases.append([axes, [divmod(index, 9) for index in random.sample(range(81), 2)]])
    script = """async cases => {
        const { computeCoefficients } = await import("./static/editors/snap-grid.js");
        return cases.map(([axes, positions]) => computeCoefficients(axes, positions));
    }"""
    for (axes, positions), texts in zip(cases, open_page(practice_url).evaluate(script, cases), strict=True):
        a, b, c = map(Fraction, texts)
        (x1, y1), (x2, y2) = [
            [
                Fraction((step + int(axis["offset"])) * int(axis["numerator"]), int(axis["denominator"]))
                for axis, step in zip(axes, position, strict=True)
            ]
            for position in positions
        ]
        assert a * x1 + b * y1 + c == a * x2 + b * y2 + c == 0
        assert a * (y1 - y2) + b * (x2 - x1) > 0, "the left side is positive"
        assert gcd(int(texts[0]), int(texts[1])) == 1 and texts[2] == str(c)


def test_moving_the_line_keeps_the_other_way_to_answer(open_page, practice_url):
    section = find_section(open_page(practice_url), "separable")
    section.get_by_role("radio").last.check()
    section.get_by_role("textbox").fill("a, b")
    section.locator(".handle").first.press("ArrowDown")
    assert read_unit(section) == ["-1", "6", "-6"]
    section.get_by_role("radio").last.check()
    expect(section.get_by_role("textbox")).to_have_value("a, b")


def test_finger_drags_a_handle(browser, practice_url):
    with browser.new_context(
        viewport={"width": 390, "height": 800}, has_touch=True, reduced_motion="reduce"
    ) as context:
        page = context.new_page()
        page.goto(practice_url)
        section, session = find_section(page, "line"), context.new_cdp_session(page)
        end = locate_point(section, 0, 0.5)
        for action, (x, y) in (
            ("touchStart", get_center(section.locator(".handle").first)),
            ("touchMove", end),
        ):
            session.send("Input.dispatchTouchEvent", {"type": action, "touchPoints": [{"x": x, "y": y}]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(find_field(section, "bias")).to_have_value("-3/2")


def test_trace_steps_through_the_typed_rows(open_page, practice_url):
    section = find_section(open_page(practice_url), "trace")
    for index, row in enumerate((["a", "0", "1", "2"], ["b", "-1", "0", "2"])):
        for column, text in zip(("example", "w0", "w1", "w2"), row, strict=True):
            find_field(section, f"{column}, row {index + 1}").fill(text)
    wait_until_idle(section.page)
    status, line = section.locator("trace-editor [role=status]"), section.locator(".boundary")
    expect(section.get_by_role("slider")).to_have_attribute("max", "2")
    expect(status).to_contain_text("After example b")
    last_position = line.get_attribute("style")
    click_button(section, "Previous step")
    expect(status).to_contain_text("After example a")
    expect(section.locator(".current-frame input").first).to_have_value("a")
    assert line.get_attribute("style") != last_position


@pytest.mark.parametrize("width", [390, 1280])
def test_net_built_in_the_editor_is_correct_and_fits(open_page, practice_url, width):
    section = find_section(open_page(practice_url, width), "xor")
    build_xor_net(section, "1")
    check_answer(section, "wrong")
    expect(section.get_by_text("Counterexample", exact=True)).to_be_visible()
    active_edges = section.locator(".arrows .active > path")
    expect(active_edges).to_have_count(6)
    find_field(section, "Weight from h2 to y").fill("-1")
    check_answer(section, "correct")
    output_value = section.locator(".node.output span")
    expect(output_value).to_have_text("0")
    click_button(section, "x1 = 1")
    expect(output_value).to_have_text("1")
    expect(active_edges).to_have_count(3)
    assert section.locator(".canvas").evaluate("canvas => canvas.scrollWidth <= canvas.clientWidth")


def test_uploaded_net_with_listed_weights_is_edited_and_follows_the_width(open_page, practice_url):
    page = open_page(practice_url)
    section = find_section(page, "xor")
    upload_file(
        page,
        b"""xor:
  units:
    h1: {weights: [1, 1], threshold: 1}
    h2: {weights: [1, 7], threshold: 2}
    y: {weights: {h1: 1, h2: -1}, threshold: 1}
""",
    )
    find_field(section, "Weight from x2 to h2").fill("1")
    check_answer(section, "correct")
    wait_until_idle(page)
    page.set_viewport_size({"width": 390, "height": 900})
    section.locator(".canvas").scroll_into_view_if_needed()
    expect(section.locator(".node.output")).to_be_in_viewport(ratio=1)
    expect(section.get_by_label("Input x1")).to_be_in_viewport(ratio=1)


def test_net_that_is_slightly_too_wide_for_a_phone_is_scaled_to_fit(open_page, practice_url):
    page = open_page(practice_url, 390)
    units = {f"h{number}": {"weights": {"x1": -1, "x2": -1}, "bias": 1} for number in range(8)}
    units |= {name: {"weights": dict.fromkeys(units, 1), "bias": -3.5} for name in "pq"}
    units["y"] = {"weights": {"p": 1, "q": 1}, "bias": -0.25}
    upload_file(page, json.dumps({"xor": {"units": units}}).encode())
    canvas = find_section(page, "xor").locator(".canvas")
    expect(canvas.locator(".node.output")).to_be_visible()
    assert float(canvas.locator(".surface").evaluate("surface => surface.currentCSSZoom")) < 1
    assert canvas.evaluate("canvas => canvas.scrollWidth <= canvas.clientWidth")


def test_editor_replaces_the_plot_of_the_question_and_help_does_not_repeat_it(open_page, practice_url):
    page = open_page(practice_url)
    for exercise in ("line", "separable", "trace"):
        expect(find_section(page, exercise).locator("figure:visible")).to_have_count(1)
    expect(find_section(page, "trace").get_by_text("Write one row for each example")).to_have_count(1)


@requires_axe
def test_editors_in_use_have_no_accessibility_violation(open_page, practice_url):
    page = open_page(practice_url, 390)
    section = find_section(page, "automaton")
    add_unit(section, "y", "1")
    add_unit(section, "h1", "1")
    for source, target in (("a", "y"), ("y", "y"), ("y", "h1"), ("h1", "y"), ("b", "h1")):
        connect_by_keyboard(section, source, target)
    click_button(section, "Inhibitory")
    click_button(section, "Read a")
    expect(section.get_by_text("This is tick 1")).to_be_visible()
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        assert page.evaluate(build_axe_script()) == []


def test_mcp_net_built_by_keyboard_is_correct(open_page, practice_url):
    section = find_section(open_page(practice_url), "mcp")
    add_unit(section, "y", "1")
    add_unit(section, "h1", "1")
    for source in ("h1", "A", "B"):
        connect_by_keyboard(section, source, "y")
    section.get_by_role("button", name="Inhibitory").press("Enter")
    expect(section.get_by_label("B inhibits y")).to_be_visible()
    find_vertex(section, "h1").press("Enter")
    section.locator("net-editor").get_by_role("button", name="Remove").press("Enter")
    expect(section.locator(".node")).to_have_count(5)
    check_answer(section, "correct")


def test_recurrent_net_steps_through_a_word(open_page, practice_url):
    section = find_section(open_page(practice_url), "automaton")
    add_unit(section, "y", "2")
    connect_by_keyboard(section, "a", "y")
    connect_by_keyboard(section, "y", "y")
    find_vertex(section, "y").click()
    click_button(section, "On at tick 0")
    expect(section.locator(".answer-form").get_by_role("textbox")).to_have_accessible_name("delay")
    output_value = section.locator(".node.output span")
    for button, value in (("Read a", "1"), ("Read b", "0"), ("Previous step", "1")):
        click_button(section, button)
        expect(output_value).to_have_text(value)
    check_answer(section, "correct")


def test_editor_keeps_text_that_it_cannot_show(open_page, practice_url):
    section = find_section(open_page(practice_url), "xor")
    add_unit(section, "y", "<b>1/")
    add_unit(section, "h1", "1")
    click_button(section, "Show the fields")
    assert find_field(section.locator(".answer-form"), "threshold").last.input_value() == "<b>1/"
    find_field(section.locator(".answer-form"), "bias").last.fill("3")
    expect(section.get_by_text("The editor cannot show")).to_be_visible()
    expect(section.locator("net-editor > [inert]")).to_have_count(1)


def test_marked_sheet_draws_no_line_and_runs_no_net(open_page, tmp_path):
    due = f"due: {datetime.now(UTC) + timedelta(days=1):%Y-%m-%d %H:%M} UTC"
    with ServerProcess(tmp_path, *write_course(tmp_path, {"s1": ""}, EXERCISES, week=due)) as server:
        page = open_page(server.get_link("s1"))
        line, net = find_section(page, "line"), find_section(page, "xor")
        for name in ("weights x1", "weights x2", "bias"):
            find_field(line, name).fill("1")
        expect(line.locator(".reading .answer")).to_be_visible()
        expect(line.locator(".question figure")).to_be_visible()
        add_unit(net, "y", "1")
        draw_edge(net, "x1", "y", "2")
        expect(page.locator(".plane, svg polyline, .node.active, .runner:visible")).to_have_count(0)
        assert set(net.locator(".node span").all_text_contents()) == {""}


def test_editors_are_within_their_size_budget():
    directory = Path(grader.web.__file__).with_name("static") / "editors"
    assert (
        sum(path.stat().st_size for path in directory.iterdir() if path.suffix in (".js", ".css")) <= 50_000
    )
