"""mlp/forward: the oracle, follow-through, misconceptions and invalid problems."""

from fractions import Fraction
from random import Random

import pytest

from grader.testing import SheetError, pose
from tests.oracles.networks import FUNCTIONS, draw_given, run_forward
from tests.plugins.mlp.answers import list_codes, write_table

XOR = {
    "inputs": ["x1", "x2"],
    "net": {
        "units": {
            "h1": {"weights": [1, 1], "threshold": 1},
            "h2": {"w0": -2, "w1": 1, "w2": 1},
            "y": {"weights": [1, -1], "bias": -1},
        }
    },
    "points": [{"x": [a, b]} for a in (0, 1) for b in (0, 1)],
}
RELU = """
inputs: [x]
net: {units: {h: {weights: {x: 2}, bias: -3}, y: {weights: {h: 1/3, x: 1}, bias: 5}}}
activation: relu
points: [{name: a, x: [1]}, {name: b, x: [4]}]
"""
SOFTMAX = """
inputs: [x]
net: {units: {a: {weights: [1], bias: 0}, b: {weights: [2], bias: 0}, c: {weights: [3], bias: 0}}}
outputs: [a, b, c]
softmax: yes
points: [{x: [1]}]
decimals: 3
"""


@pytest.mark.parametrize("seed", range(30))
def test_oracle_is_right_and_carried_mistake_costs_one_cell(seed):
    rng = Random(seed)
    given, order = draw_given(rng, list(FUNCTIONS))
    points = [[rng.randint(1, 20) / 10 for _ in given["inputs"]] for _ in range(3)]
    question = pose("mlp/forward", given | {"points": [{"x": x} for x in points], "decimals": 5})

    def check_answer(wrong_name=None):
        rows = []
        for label, x in enumerate(points, 1):
            shift = {wrong_name: 0.37} if label == 2 else {}
            values = run_forward(
                given, order, x, lambda name, y, shift=shift: round(y + shift.get(name, 0), 5)
            )
            rows.append([label, *(f"{value:.5f}" for value in values.values())])
        return question.check(write_table(["example", *order], rows))

    assert check_answer().status == "correct"
    if "softmax" not in given or order[0] not in given["outputs"]:
        result = check_answer(order[0])
        assert result.credit == 1 - Fraction(1, 3 * len(order))
        assert result.findings[0].witness == {"row": 2, "column": order[0], "example": "2"}


def test_net_is_read_as_for_threshold_units():
    rows = [(1, 0, 0, 0), (2, 1, 0, 1), (3, 1, 0, 1), (4, 1, 1, 0)]
    assert pose("mlp/forward", XOR).check(write_table(["example", "h1", "h2", "y"], rows)).credit == 1


@pytest.mark.parametrize("value", [0, 1])
def test_constant_table_of_step_units_earns_nothing(value):
    table = write_table(["example", "h1", "h2", "y"], [(row, *[value] * 3) for row in range(1, 5)])
    assert pose("mlp/forward", XOR).check(table).credit == 0


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ([("a", -1, "17/3"), ("b", 5, "32/3")], "missing-activation"),
        ([("a", 2, "20/3"), ("b", 5, "32/3")], "missing-bias"),
        ([("a", 0, 6), ("b", 11, "38/3")], "bias-subtracted"),
        ([("a", 0, 6), ("b", 5, "10.67")], "wrong-cell"),
    ],
)
def test_misconception_is_named_and_costs_one_cell(rows, code):
    result = pose("mlp/forward", RELU).check(write_table(["example", "h", "y"], rows))
    assert (result.credit, list_codes(result)) == (Fraction(3, 4), [code])


def test_table_with_empty_cells_is_not_constant():
    rows = [(1, 0, 0, 0), (2, 1, 0, "?"), (3, 1, 0, "?"), (4, 1, 1, "?")]
    result = pose("mlp/forward", XOR).check(write_table(["example", "h1", "h2", "y"], rows))
    assert result.status == "partial"


def test_step_unit_that_stays_off_at_zero_is_diagnosed():
    table = write_table(["example", "h2"], [(row, 0) for row in (1, 2, 3, 4)])
    assert "step-at-zero" in list_codes(pose("mlp/forward", XOR | {"columns": ["h2"]}).check(table))


def test_wrong_softmax_sum_costs_one_cell():
    # The sum of `a` is taken as 2.
    table = write_table(["example", "a", "b", "c"], [(1, 0.212, 0.212, 0.576)])
    assert pose("mlp/forward", SOFTMAX).check(table).credit == Fraction(2, 3)


def test_huge_cell_is_wrong_and_no_error():
    question = pose("mlp/forward", RELU.replace("relu", "sigmoid") + "decimals: 2")
    result = question.check(write_table(["example", "h", "y"], [("a", "-1e900", 1), ("b", 0.99, 1)]))
    assert result.status == "partial"


@pytest.mark.parametrize(
    ("changes", "text"),
    [
        ({"activation": "sigmoid"}, "Give `decimals`"),
        ({"points": [{"x": [1, 0.001]}], "decimals": 2}, "to 4 or more"),
        ({"points": [{"x": [1]}]}, "Expected 2 numbers"),
        ({"points": [{"name": "a", "x": [1, 1]}] * 2}, "Two points"),
        ({"columns": ["x1"]}, "not a unit"),
        ({"outputs": ["y", "y"]}, "twice"),
        ({"softmax": "yes"}, "two or more"),
        ({"net": {"units": {"a": {"weights": {"a": 0}, "bias": 0}}}}, "cycle"),
        ({"net": {"units": {"a": {"weights": {"x3": 1}, "bias": 0}}}}, "neither an input nor a unit"),
        ({"net": {"units": {"a": {"weights": [1], "bias": 0}}}}, "one weight for each input"),
        ({"net": {"units": {name: {"weights": [1, 1], "bias": 0} for name in "abcd"}}}, "no names"),
        ({"net": {"units": {name: {"weights": {"x1": 1}, "bias": 0} for name in "aA"}}}, "another heading"),
    ],
)
def test_invalid_problem_is_refused(changes, text):
    with pytest.raises(SheetError, match=text):
        pose("mlp/forward", XOR | changes)
