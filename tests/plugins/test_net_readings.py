"""The default output of a net, and lists of weights that may be meant for hidden units."""

from itertools import permutations

import pytest

from grader.testing import pose
from tests.oracles.boolean import get_codes

XOR = "formula: x1 xor x2"
OR_UNIT = "h1: {weights: [1, 1], bias: -0.5}"
AND_UNIT = "h2: {weights: [1, 1], bias: -1.5}"
LIST_OUTPUT = "y: {weights: [1, -1], bias: -0.5}"
NAMED_OUTPUT = "y: {weights: {h1: 1, h2: -1}, bias: -0.5}"
LAST_IS_A = "alphabet: [a, b]\nstart: p\naccept: [q]\nnext: {p: {a: q, b: p}, q: {a: q, b: p}}"
TRIANGLE = "polygons: [[[0, 0], [1, 0], [0, 1]]]"
TRIANGLE_UNITS = [
    "h1: {weights: [1, 0], bias: 0}",
    "h2: {weights: [0, 1], bias: 0}",
    "h3: {w0: 1, w1: -1, w2: -1}",
    "y: {weights: {h1: 1, h2: 1, h3: 1}, bias: -3}",
]
MCP_UNITS = [
    "h1: {excite: [x1, x2], threshold: 1}",
    "h2: {excite: [x1, x2], threshold: 2}",
    "y: {excite: [h1], inhibit: [h2], threshold: 1}",
]


def write_net(units, suffix=""):
    return "units:\n" + "".join(f"  {unit}\n" for unit in units) + suffix


@pytest.mark.parametrize(
    ("kind", "given", "units", "suffix"),
    [
        ("perceptron/net", XOR, [OR_UNIT, AND_UNIT, NAMED_OUTPUT], ""),
        ("cnf/network", XOR, [OR_UNIT, AND_UNIT, NAMED_OUTPUT], ""),
        ("perceptron/region", TRIANGLE, TRIANGLE_UNITS, ""),
        ("mcp/net", XOR, MCP_UNITS, ""),
        (
            "mcp/automaton",
            LAST_IS_A,
            ["h: {excite: [a], threshold: 1}", "y: {excite: [h], threshold: 1}"],
            "delay: 1",
        ),
    ],
)
def test_the_only_sink_is_the_output_in_every_order(kind, given, units, suffix):
    question = pose(kind, given)
    assert {question.check(write_net(order, suffix)).status for order in permutations(units)} == {"correct"}


def test_the_only_sink_is_the_output_of_a_given_net():
    given = f"inputs: [x1, x2]\nnet: {{units: {{{', '.join(reversed(MCP_UNITS))}}}}}"
    assert pose("mcp/analyse", given).check(XOR).status == "correct"


def test_the_last_unit_is_the_output_of_a_net_with_a_cycle():
    units = ["y: {excite: [h], threshold: 1}", "h: {excite: [a, a, h], threshold: 2}"]
    assert pose("mcp/automaton", LAST_IS_A).check(write_net(units, "delay: 1")).status == "wrong"


def test_the_last_unit_is_the_output_of_a_net_with_two_sinks():
    units = [NAMED_OUTPUT, OR_UNIT, AND_UNIT, "z: {weights: {h1: 1}, bias: -1}"]
    assert get_codes(pose("perceptron/net", XOR).check(write_net(units))) == ["wrong-output", "other-output"]


@pytest.mark.parametrize(
    ("kind", "given", "units"),
    [
        ("perceptron/net", XOR, ["z: {weights: {y: -1}, bias: 0}", OR_UNIT, AND_UNIT, NAMED_OUTPUT]),
        ("perceptron/region", TRIANGLE, ["z: {weights: {y: -1}, bias: 0}", *TRIANGLE_UNITS]),
        ("mcp/net", XOR, ["z: {inhibit: [y], threshold: 0}", *MCP_UNITS]),
        ("mcp/automaton", LAST_IS_A, ["z: {inhibit: [y], threshold: 0}", "y: {excite: [a], threshold: 1}"]),
        ("perceptron/net", "formula: x1 and not x2", [OR_UNIT, AND_UNIT, LIST_OUTPUT]),
        ("cnf/network", "formula: x1 and not x2", [OR_UNIT, LIST_OUTPUT]),
    ],
)
def test_a_net_that_is_correct_as_literally_written_is_correct(kind, given, units):
    assert pose(kind, given).check(write_net(units)).status == "correct"


@pytest.mark.parametrize("kind", ["perceptron/net", "cnf/network"])
@pytest.mark.parametrize(
    ("units", "suffix"),
    [
        ([OR_UNIT, AND_UNIT, LIST_OUTPUT], ""),
        ([LIST_OUTPUT, OR_UNIT, AND_UNIT], "output: y"),
        (["h1: {w0: -0.5, w1: 1, w2: 1}", "h2: {w0: -1.5, w1: 1, w2: 1}", "y: {w0: -1, w1: 1, w2: -1}"], ""),
    ],
)
def test_a_list_with_one_weight_for_each_hidden_unit_is_applied_to_them(kind, units, suffix):
    assert pose(kind, XOR).check(write_net(units, suffix)).status == "correct"


def test_a_wrong_net_is_told_how_its_list_was_read():
    answer = write_net([OR_UNIT, AND_UNIT, "y: {weights: [1, 1], bias: -0.5}"])
    result = pose("perceptron/net", XOR).check(answer)
    assert (result.status, get_codes(result)[-1]) == ("wrong", "weights-for-hidden-units")


@pytest.mark.parametrize(
    ("kind", "given"), [("perceptron/net", XOR), ("cnf/network", XOR), ("perceptron/region", TRIANGLE)]
)
@pytest.mark.parametrize(
    "units",
    [
        [AND_UNIT, OR_UNIT, LIST_OUTPUT],
        [LIST_OUTPUT, OR_UNIT, AND_UNIT],
        [OR_UNIT, LIST_OUTPUT],
        [OR_UNIT, AND_UNIT, "h3: {weights: [1, 0], bias: 0}", LIST_OUTPUT],
        [OR_UNIT, AND_UNIT, "g: {weights: [1, -1], bias: -0.5}", "y: {weights: {g: 1}, bias: -1}"],
    ],
)
def test_a_list_with_several_readings_is_ambiguous(kind, given, units):
    result = pose(kind, given).check(write_net(units))
    assert (result.status, get_codes(result)) == ("invalid", ["ambiguous-weights"])
    assert result.findings[0].is_ambiguous
