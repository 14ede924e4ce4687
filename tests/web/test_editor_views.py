"""What the server gives an editor, and what it withholds."""

import json
from itertools import pairwise

import pytest

from grader.api import Plot
from grader.grading.student_view import build_student_exercise
from grader.testing import pose
from grader.testing.factories import get_registry
from tests.web.app_fixture import DUE
from tests.web.course import make_record, make_unit

EXAMPLES = "examples: [{name: a, x: [0, 2], class: 1}, {name: b, x: [2, 0], class: -1}]"
EXERCISES = f"""
- {{id: weights, kind: perceptron/weights, given: {{{EXAMPLES}}}}}
- {{id: separable, kind: perceptron/separable, given: {{{EXAMPLES}}}}}
- {{id: polynomial, kind: perceptron/polynomial, given: {{formula: x1 xor x2}}}}
- {{id: region, kind: perceptron/region, given: {{polygons: [[[0, 0], [2, 0], [0, 2]]]}}}}
- id: trace
  kind: perceptron/trace
  given:
    {EXAMPLES}
    start: {{w0: 1, w1: 1, w2: 0}}
    bias_input: -1
    update: sign
    columns: [example, weights]
    ask: [table, final]
- {{id: net, kind: perceptron/net, given: {{formula: x1 xor x2}}}}
- {{id: mcp, kind: mcp/net, given: {{formula: x1 xor x2, inverted_inputs: yes}}}}
"""
NET = make_record(units=make_record(y=make_record(weights=make_record(x1="1", x2="-1"), threshold="1/2")))
ANSWERS = {
    "weights": make_unit(-1, 1, 0),
    "separable": make_unit(-1, 1, 0),
    "polynomial": make_record(g="x1 - x2"),
    "region": NET,
    "trace": make_record(final=make_record(w0="0", w1="-1", w2="1")),
    "net": NET,
}


def preview(client, exercise_id, answer=None, **query):
    return client.preview(exercise_id, answer or ANSWERS[exercise_id], editor=json.dumps(query))


def list_trial_exercises(client):
    """Return the exercises whose answer is run on, or drawn over, the problem's data."""
    return {
        exercise_id
        for exercise_id, answer in ANSWERS.items()
        for response in (preview(client, exercise_id), client.preview(exercise_id, answer))
        if "<polyline" in response["html"] or (response["editor"] or {}).get("frames")
    }


@pytest.mark.parametrize(
    ("settings", "is_practice", "hours", "allows_trials"),
    [
        ("", True, 0, True),
        ("attempts: 2", True, 0, True),
        (DUE, True, -1, False),
        (DUE, False, -1, False),
        (DUE, False, 1, True),
        (f"{DUE}\nfeedback: format", False, 1, False),
        (f"{DUE}\nrelease: at_once", False, -1, True),
        (f"{DUE}\nrelease: at_once\nattempts: 2", False, -1, False),
        (f"{DUE}\nrelease: at_once\nattempts: 2", False, 1, True),
    ],
)
def test_answer_meets_the_data_only_when_checks_are_free(app, settings, is_practice, hours, allows_trials):
    client = app.start(settings, EXERCISES, is_practice=is_practice)
    app.set_clock(hours=hours)
    editor_types = {
        question["editor"]["type"] for question in client.get_page()["questions"] if question["editor"]
    }
    assert editor_types == ({"line", "trace", "net"} if allows_trials else {"net"})
    assert list_trial_exercises(client) == (ANSWERS.keys() if allows_trials else set())
    assert preview(client, "net")["editor"]["layout"]


@pytest.mark.parametrize("kind", ["weights", "polynomial", "region", "trace"])
def test_format_level_has_no_plot_of_the_answer(kind):
    name = f"perceptron/{kind}"
    instance = pose(name, get_registry().get_kind(name).example)
    graded = instance.check(instance.solution_text)
    has_plot = {
        level: Plot in map(type, build_student_exercise(graded, level, instance).sketch)
        for level in ("score", "format")
    }
    assert has_plot == {"score": True, "format": False}


def test_trace_frames_follow_the_students_rows_and_the_bias_input(app):
    client = app.start("", EXERCISES, is_practice=True)
    _, _, width, _ = client.get_question("trace")["editor"]["plane"]["area"]
    rows = [make_record(example="a", w0="2", w1="1", w2="0"), make_record(example="b", w0="0", w1="", w2="")]
    frames = preview(client, "trace", make_record(table=rows))["editor"]["frames"]
    # The plot runs from x1 = −0.5 to 2.5, and the lines are x1 = w0.
    assert [frame["segment"][0][0] / width * 3 - 0.5 for frame in frames] == pytest.approx([1, 2, 0])
    assert [frame["path"] for frame in frames] == [[], ["table", 0, "w1"], ["table", 1, "w1"]]
    assert [bool(frame["marked"]) for frame in frames] == [False, True, True]


@pytest.mark.parametrize(("inputs", "active"), [({}, []), ({"x1": "1"}, ["x1", "y"]), ({"x2": "1"}, ["x2"])])
def test_net_runs_on_the_chosen_inputs(app, inputs, active):
    client = app.start("", EXERCISES, is_practice=True)
    assert preview(client, "net", inputs=[inputs])["editor"]["frames"][0]["active"] == active


def test_unfinished_net_is_laid_out_as_typed(app):
    unit = make_record(excite="x1, x1, h9", inhibit="not x2", threshold="1/")
    view = preview(app.start("", EXERCISES, is_practice=True), "mcp", make_record(units=make_record(y=unit)))[
        "editor"
    ]
    [draft] = view["draft"]["units"]
    assert [list(edge.values()) for edge in draft["edges"]] == [
        ["x1", "2", False],
        ["h9", "1", False],
        ["not x2", "1", True],
    ]
    assert (draft["constant"], view["output"], view["frames"]) == ("1/", "y", [])
    assert [node["item"]["source"] for node in view["layout"]["nodes"] if not node["arrow"]] == [
        "x1",
        "x2",
        "not x1",
        "not x2",
        "h9",
        "y",
    ]


@pytest.mark.parametrize(
    "units",
    [
        [["y", make_record(weights=["1", "1", "1"], bias="0")]],
        [["y", make_record(bias="1", threshold="1")]],
        [["y", make_record(bias="1")], ["y", make_record(bias="2")]],
        [["", make_record(bias="1")]],
        [["x1", make_record(bias="1")]],
        [["y", make_record(weights={"pairs": [["x1", "1"], ["x1", "2"]]})]],
        [["y", make_record(weights={"pairs": [["", "1"]]})]],
    ],
)
def test_net_that_the_editor_would_alter_is_not_editable(app, units):
    client = app.start("", EXERCISES, is_practice=True)
    assert preview(client, "net", make_record(units={"pairs": units}))["editor"]["draft"] is None


def test_weights_in_a_list_become_edges_from_the_inputs(app):
    answer = make_record(units=make_record(y=make_unit("1/2", -3, 0)))
    [unit] = preview(app.start("", EXERCISES, is_practice=True), "net", answer)["editor"]["draft"]["units"]
    assert [(edge["source"], edge["weight"]) for edge in unit["edges"]] == [("x1", "1/2"), ("x2", "-3")]


def test_counterexample_is_sent_as_inputs_and_drawn_as_a_path(app):
    finding = app.start("", EXERCISES, is_practice=True).submit("net", NET)["findings"][0]
    assert finding["inputs"] == [{"x2": "1"}]
    # One edge, and its icon in the legend.
    assert finding["html"].count('stroke-width="3"') == 2


@pytest.mark.parametrize("query", ["{", '{"width": -1}', json.dumps({"inputs": [{}] * 41})])
def test_malformed_editor_query_leaves_the_plain_preview(app, query):
    response = app.start("", EXERCISES, is_practice=True).preview("net", NET, editor=query)
    assert response["editor"] is None and "<svg" in response["html"]


@pytest.mark.parametrize("unit_count", [2, 8])
def test_deep_net_fits_a_phone(app, unit_count):
    names = ["x1", *(f"h{number}" for number in range(unit_count))]
    units = {
        name: make_record(weights=make_record(**{source: "1"}), bias="0") for source, name in pairwise(names)
    }
    response = preview(
        app.start("", EXERCISES, is_practice=True), "net", make_record(units=make_record(**units)), width=340
    )
    assert response["editor"]["layout"]["width"] <= 340


def test_part_that_uses_an_earlier_answer_has_no_plot_of_its_problem(app):
    exercises = f"""
- id: q
  given: {{{EXAMPLES}}}
  parts:
  - {{id: a, kind: perceptron/weights}}
  - {{id: b, kind: perceptron/trace, given: {{start: {{from: a}}, update: sign}}}}
"""
    client = app.start("", exercises, is_practice=True)
    answer = make_record(table=[make_record(example="a")])
    assert client.get_question("qb")["editor"] is preview(client, "qb", answer)["editor"] is None


def test_output_of_an_unfinished_net_is_the_unit_that_no_other_reads(app):
    units = make_record(y=make_record(weights=make_record(h="1")), h=make_record(bias="1"))
    response = preview(app.start("", EXERCISES, is_practice=True), "net", make_record(units=units))
    assert (response["editor"]["output"], response["editor"]["draft"]["output"]) == ("y", "")
