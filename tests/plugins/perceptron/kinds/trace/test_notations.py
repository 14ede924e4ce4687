"""Right work in an ordinary notation is correct, and the same notation does not hide wrong work."""

from fractions import Fraction

import pytest

from grader.testing import pose
from grader.toolkit.tables.tolerance import ROUNDING_RULE

KIND = "perceptron/trace"
GIVEN = {
    "examples": [
        {"name": "a", "x": [1, 2], "class": 1},
        {"name": "b", "x": [2, -1], "class": -1},
        {"name": "c", "x": [-1, 0], "class": 1},
    ],
    "start": {"w0": 0, "w1": 1, "w2": -1},
    "update": "sign",
    "stop": {"epochs": 1},
}
HEADER = "example sum output action w0 w1 w2\n"
THIRDS = {"start": {"w0": 0, "w1": "1/3", "w2": "-1/3"}, "rate": "1/3"}


def check_table(table, settings=None, **parts):
    return pose(KIND, GIVEN | (settings or {})).check({"table": table, **parts})


def get_codes(result):
    return [finding.code for finding in result.grading_findings]


@pytest.mark.parametrize("heading", ["prediction", "ŷ", "y_hat", r"$\hat{y}$", "out", "y'"])
def test_y_beside_prediction_is_the_class(heading):
    rows = "a 1 -1 -1 add 1 2 1\nb -1 4 1 subtract 0 0 2\nc 1 0 1 none 0 0 2"
    assert check_table(f"example y sum {heading} action w0 w1 w2\n{rows}").status == "correct"


def test_y_that_holds_the_class_without_known_output_heading_is_ambiguous():
    rows = "a 1 -1 -1 add 1 2 1\nb -1 4 1 subtract 0 0 2\nc 1 0 1 none 0 0 2"
    result = check_table(f"example y sum guess action w0 w1 w2\n{rows}")
    assert [error.is_ambiguous for error in result.read_errors] == [True]


@pytest.mark.parametrize(("off", "on"), [("-", "+"), ("−", "+1"), ("0", "1")])
@pytest.mark.parametrize("actions", ["+ - 0", "1 -1 0", "+1 −1 none", "+ − –", "add subtract -"])
def test_outputs_and_actions_as_signs(off, on, actions):
    add, subtract, none = actions.split()
    table = f"{HEADER}a -1 {off} {add} 1 2 1\nb 4 {on} {subtract} 0 0 2\nc 0 {on} {none} 0 0 2"
    assert check_table(table).status == "correct"
    assert check_table(table.replace(f"4 {on}", f"4 {off}")).credit == Fraction(2, 3)


@pytest.mark.parametrize("mark", ["-", "–", "—", "--", '"', "〃", "''", "”", "same"])
@pytest.mark.parametrize("delimiter", [" ", "\t", ",", " | "])
def test_dash_or_ditto_is_an_unchanged_weight(mark, delimiter):
    table = f"{HEADER}a -1 -1 add 1 2 1\nb 4 1 subtract 0 0 2\nc 0 1 none {mark} {mark} {mark}"
    assert check_table(table.replace(" ", delimiter)).status == "correct"


def test_row_of_dashes_alone_is_a_row():
    assert check_table("w0 w1 w2\n1 2 1\n0 0 2\n- - -", {"columns": ["weights"]}).status == "correct"
    assert check_table("w0|w1|w2\n-|-|-\n1|2|1\n0|0|2\n-|-|-", {"columns": ["weights"]}).status == "correct"


def test_dash_for_changed_weight_is_wrong():
    result = check_table(f"{HEADER}a -1 -1 add 1 2 1\nb 4 1 subtract 0 0 -\nc 0 1 none - - -")
    assert (result.credit, result.grading_findings[0].witness) == (Fraction(2, 3), {"row": 2, "column": "w2"})


@pytest.mark.parametrize("show", ["after", "before"])
@pytest.mark.parametrize("delimiter", [" ", " | "])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{}", "new {}"),
        ("{}", "{} new"),
        ("{}", "{}'"),
        ("{}", "{}"),
        ("old {}", "{}"),
        ("old {}", "new {}"),
        ("{} (before)", "{} (after)"),
        ("{}_old", "{}_new"),
        ("{}(t)", "{}(t+1)"),
    ],
)
def test_old_and_new_weights_side_by_side(old, new, delimiter, show):
    names = ["w0", "w1", "w2"]
    lines = [
        ["example", "sum", "output", "action", *map(old.format, names), *map(new.format, names)],
        *map(str.split, ["a -1 -1 add 0 1 -1 1 2 1", "b 4 1 sub 1 2 1 0 0 2", "c 0 1 none 0 0 2 0 0 2"]),
    ]
    assert check_table("\n".join(map(delimiter.join, lines)), {"show": show}).status == "correct"


@pytest.mark.parametrize("delimiter", [" ", "  ", " | "])
@pytest.mark.parametrize("working", ["1 + 2*2 - 1 = 4", "1+2·2+1·(−1)=4", "1 + 4 - 1 = 5 - 1 = 4", "4>0"])
def test_cell_may_show_working(working, delimiter):
    row = delimiter.join(["b", working, "1", "subtract", "1 - 1 = 0", "2→0", "2"])
    table = HEADER.replace(" ", delimiter) + f"a -1 -1 add 1 2 1\n{row}\nc 0 1 none 0 0 2"
    assert check_table(table).status == "correct"
    assert get_codes(check_table(table.replace("= 0", "= 7"))) == ["wrong-weight"]


@pytest.mark.parametrize(
    "rows",
    [
        "a -0.33 -1 add 0.33 0.67 0.33\nb 1.33 1 subtract 0 0 0.67",
        "a -0.333 -1 add 0.333 0.666 0.333\nb 1.332 1 subtract 0 0 0.666",
        "a -0.33 -1 add 0.33 0.67 0.33\nb 1.34 1 subtract 0 0 0.67",
        "a -1/3 -1 add 0.33… ≈0.67 1/3\nb 4/3 1 subtract 0 0 2/3",
    ],
)
def test_recurring_decimals_may_be_rounded_or_cut(rows):
    settings = THIRDS | {"ask": ["table", "final"]}
    result = check_table(
        f"{HEADER}{rows}\nc 0 1 none - - -", settings, final={"w0": 0, "w1": 0, "w2": "0.67"}
    )
    assert result.status == "correct"


def test_coarse_rounding_costs_one_row_and_is_named():
    table = f"{HEADER}a -0.3 -1 add 0.3 0.7 0.3\nb 1.4 1 subtract 0 0 0.7\nc 0 1 none 0 0 0.7"
    result = check_table(table, THIRDS)
    assert (result.credit, get_codes(result)) == (Fraction(2, 3), ["rounding-error"])
    assert ROUNDING_RULE in result.grading_findings[0].message


def test_coarsely_rounded_final_weight_is_wrong_and_is_named():
    result = pose(KIND, GIVEN | THIRDS | {"ask": ["final"]}).check({"final": {"w0": 0, "w1": 0, "w2": "0.7"}})
    assert result.status == "wrong"
    assert ROUNDING_RULE in result.grading_findings[0].message
