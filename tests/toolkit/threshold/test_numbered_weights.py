import pytest

from grader.api.shapes.base import ParseContext
from grader.parsing.nodes import text_tree_to_node
from grader.sheets.shape_json import deserialize_shape, serialize_shape
from grader.testing import pose
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.unit_shape import UNIT, make_unit_shape

KINDS = ["perceptron/weights", "perceptron/separable"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "text",
    [
        "{w0: -0.5, w1: 1, w2: -1}",
        "{W₂: -1, w_1: 1, W0: -1/2}",
        "{w1: 1, w2: -1, threshold: 0.5}",
        "{w1: 1, w2: -1, θ: 0.5}",
        "{w1: 1, w2: -1, bias: -0.5}",
        "{weights: [1, -1], w0: -0.5}",
        "{weights: {w0: -0.5, w1: 1, w2: -1}}",
        "{weights: {w1: 1, w2: -1}, threshold: 0.5}",
        "weights:\nbias:\nthreshold:\nw0: -0,5\nw1: 1\nw2: - 1\n",
    ],
)
def test_numbered_weights_are_read_with_w0_as_the_bias(kind, text):
    assert pose(kind, "formula: a and not b").check(text).status == "correct"
    assert pose(kind, "formula: b and not a").check(text).status == "wrong"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("inputs", "text", "code"),
    [
        ("[a, b]", "{w0: 1, w1: 1, bias: -1.5}", "ambiguous-unit"),
        ("[a, b]", "{w0: -1.5, w1: 1, w2: 1, threshold: 1.5}", "ambiguous-unit"),
        ("[a, b]", "{weights: [-1.5, 1, 1]}", "ambiguous-unit"),
        ("[x2, x1]", "{w0: -1.5, w1: 1, w2: 1}", "ambiguous-unit"),
        ("[x0, x1]", "{w0: -1.5, w1: 1, w2: 1}", "ambiguous-unit"),
        ("[a, b]", "{w0: -1.5, w1: 1}", "missing-key"),
        ("[a, b]", "{w0: -1.5, w1: 1, w999999999: 1}", "missing-key"),
        ("[a, b]", "{w1: 1, w2: 1}", "missing-key"),
        ("[a, b]", "{w0: -1.5, w1: 1, w2: 1, w3: 1}", "wrong-length"),
        ("[a, b]", "{w0: -1.5, w1: 1, W1: 1}", "repeated-key"),
        ("[a, b]", "{w0: -1.5, w1: 1, weights: [1, 1]}", "repeated-key"),
        ("[a, b]", "{w0: -1.5, w1: one, w2: 1}", "not-a-number"),
    ],
)
def test_unclear_units_are_reported(kind, inputs, text, code):
    (error,) = pose(kind, f"table: '0001'\ninputs: {inputs}").check(text).read_errors
    assert (error.code, error.is_ambiguous) == (code, code == "ambiguous-unit")


def test_inputs_named_like_weights_keep_their_names():
    question = pose("perceptron/weights", "formula: w0 and not w1")
    assert question.check("{weights: {w0: 1, w1: -1}, bias: -0.5}").status == "correct"


def test_numbered_weights_in_a_net_and_in_given():
    net = "units: {h: {w0: -1.5, w1: 1, w2: 1}, y: {weights: {a: 1, b: 1, h: -2}, w0: -0.5}}"
    assert pose("perceptron/net", "formula: a xor b").check(net).status == "correct"
    question = pose("perceptron/line", "unit: {w0: -4, w1: 1, w2: 0, w3: 2}")
    assert question.check("fires_when: x3 >= 2 - x1/2").status == "correct"


def test_a_shape_rebuilt_from_a_schema_reads_many_numbered_weights():
    inputs = tuple(f"x{index}" for index in range(1, 13))
    shape = deserialize_shape(serialize_shape(make_unit_shape(inputs)), {"unit": UNIT})
    node = text_tree_to_node({f"w{index}": str(index) for index in reversed(range(13))}, 1)
    assert ParseContext().parse_value(shape, node) == ThresholdUnit(inputs, tuple(range(1, 13)), 0)
