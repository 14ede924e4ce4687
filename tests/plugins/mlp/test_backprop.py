"""mlp/backprop: finite differences, follow-through, misconceptions and invalid problems."""

from fractions import Fraction
from random import Random

import pytest

from grader.testing import SheetError, pose
from tests.oracles.networks import draw_given, estimate_gradients
from tests.plugins.mlp.answers import list_codes, map_numbers, simulate_backprop
from tests.support.no_knowledge import generate_questions

ALL_FIELDS = "ask: [outputs, gradients, updated]"
GIVEN = {
    "inputs": ["x1", "x2"],
    "net": {
        "units": {
            "h1": {"weights": {"x1": 0.4, "x2": -0.6}, "bias": 0.1},
            "h2": {"weights": {"x1": -0.3, "x2": 0.8}, "bias": 0.2},
            "o": {"weights": {"h1": 0.7, "h2": -0.9}, "bias": -0.2},
        }
    },
    "activation": "sigmoid",
    "x": [2, 0.5],
    "target": [1],
    "rate": 0.4,
    "decimals": 4,
}
DEAD_RELU = GIVEN | {"activation": "relu", "x": [1, -1], "ask": ["gradients", "updated"]}


@pytest.mark.parametrize("seed", range(40))
def test_gradients_agree_with_finite_differences(seed):
    rng = Random(seed)
    loss = ("half_squared", "squared", "cross_entropy")[seed % 3]
    given, order = draw_given(rng, ["linear", "relu", "sigmoid", "tanh"])
    if loss == "cross_entropy" and "softmax" not in given:
        for name in given["outputs"]:
            given["net"]["units"][name]["activation"] = "sigmoid"
    count = len(given["outputs"])
    given |= {
        "x": [rng.randint(-15, 15) / 10 for _ in given["inputs"]],
        "target": rng.sample([0.75, 0.25, 0][:count], count) if count > 1 else [0.25],
        "loss": loss,
    }
    solution = pose("mlp/backprop", given | {"decimals": 12}).solution["gradients"]
    for name, unit in estimate_gradients(given, order).items():
        assert float(solution[name]["bias"]) == pytest.approx(unit["bias"], abs=1e-7)
        assert map_numbers(solution[name]["weights"], float) == pytest.approx(unit["weights"], abs=1e-7)


@pytest.mark.parametrize("continues_rounded", [False, True])
@pytest.mark.parametrize("ask", [ALL_FIELDS, "ask: [gradients]", "ask: [outputs, updated]"])
def test_right_calculation_earns_full_marks(ask, continues_rounded):
    for question in generate_questions("mlp/backprop", given=ask, student_count=12):
        answer = simulate_backprop(question.problem, continues_rounded=continues_rounded)
        assert question.check(answer).status == "correct"


@pytest.mark.parametrize("continues_rounded", [False, True])
def test_any_carried_mistake_costs_one_number(continues_rounded):
    for question in generate_questions("mlp/backprop", given=ALL_FIELDS, student_count=12)[:3]:
        for cell in question.problem.step.cells:
            answer = simulate_backprop(question.problem, wrong_cell=cell, continues_rounded=continues_rounded)
            result = question.check(answer)
            assert result.credit == 1 - Fraction(1, 9 if cell.field == "outputs" else 27), cell
            [finding] = result.findings
            assert (finding.path[0], finding.witness["unit"]) == (cell.field, cell.unit)


@pytest.mark.parametrize("unit", ["h1", "o1"])
def test_wrong_delta_costs_once_without_gradients(unit):
    for question in generate_questions("mlp/backprop", given="ask: [updated]", student_count=8):
        answer = simulate_backprop(question.problem, wrong_cell=("gradients", unit, None))
        assert question.check(answer).credit == Fraction(8, 9)


def test_miscopied_delta_costs_once():
    question = pose("mlp/backprop", GIVEN)
    answer = simulate_backprop(question.problem)
    answer["gradients"]["o"]["bias"] = "0.3"
    assert question.check(answer).credit == Fraction(8, 9)


@pytest.mark.parametrize(
    ("ask", "code", "valid_count"),
    [
        *[
            (ask, code, valid_count)
            for ask in ("gradients", "updated")
            for code, valid_count in [
                ("loss-factor", 8),
                ("missing-derivative", 6),
                ("updated-weights-used", 7),
            ]
        ],
        ("gradients", "wrong-sign", 8),
        ("updated", "ascent", 8),
        ("updated", "missing-rate", 8),
    ],
)
def test_misconception_is_named(ask, code, valid_count):
    question = pose("mlp/backprop", GIVEN | {"ask": [ask]})
    result = question.check(simulate_backprop(question.problem, mistake=code))
    assert (result.credit, list_codes(result)) == (Fraction(valid_count, 9), [code])


def test_gradient_without_its_input_is_named():
    question = pose("mlp/backprop", GIVEN)
    result = question.check(simulate_backprop(question.problem, mistake="missing-input"))
    assert (result.credit, list_codes(result)) == (Fraction(1, 3), ["missing-input"])


@pytest.mark.parametrize("value", ["0", "0.00001"])
@pytest.mark.parametrize("given", [GIVEN | {"ask": ["gradients", "updated"]}, DEAD_RELU])
def test_zeros_and_old_weights_earn_nothing(given, value):
    question = pose("mlp/backprop", given)
    units = given["net"]["units"]
    assert question.check({"gradients": map_numbers(units, lambda _: value), "updated": units}).credit == 0


def test_zero_is_right_where_true_gradient_is_zero():
    question = pose("mlp/backprop", DEAD_RELU)
    assert set(question.solution["gradients"]["h2"]["weights"].values()) == {"0"}
    assert question.check(question.solution).credit == 1


@pytest.mark.parametrize(("error", "status"), [("0.0001", "correct"), ("0.00011", "partial")])
def test_tolerance_is_inclusive(error, status):
    question = pose("mlp/backprop", GIVEN | {"activation": "linear"})
    answer = map_numbers(question.solution, Fraction)
    answer["gradients"]["h1"]["weights"]["x1"] += Fraction(error)
    assert question.check(map_numbers(answer, str)).status == status


def test_lists_and_numbered_weights_are_read_and_missing_number_costs_itself():
    question = pose("mlp/backprop", GIVEN)
    gradients = {
        "h1": {"weights": ["-0.0436", "-0.0109"], "bias": "-0.0218"},
        "h2": {"w0": "0.0306", "w1": "0.0612", "w2": "0.0153"},
        "o": {"weights": {"h1": "-0.0878", "h2": "-0.068"}},
    }
    result = question.check({"gradients": gradients})
    assert (result.credit, list_codes(result)) == (Fraction(8, 9), ["missing-part"])


def test_right_value_is_only_in_spoiler():
    question = pose("mlp/backprop", GIVEN)
    [finding] = question.check(
        simulate_backprop(question.problem, wrong_cell=("gradients", "h2", None))
    ).findings
    assert "0.0306" in finding.spoiler[0]
    assert "0.0306" not in str([finding.message, finding.blocks, finding.witness])


@pytest.mark.parametrize(
    ("changes", "text"),
    [
        ({"decimals": 1}, "to 2 or more"),
        ({"decimals": 2, "ask": ["updated"]}, "to 3 or more"),
        ({"decimals": None}, "Give `decimals`"),
        ({"activation": "step"}, "no gradient"),
        ({"activation": "tanh", "loss": "cross_entropy"}, "needs `sigmoid`"),
        ({"target": [2], "loss": "cross_entropy"}, "from 0 to 1"),
        ({"target": [1, 0]}, "one number for each"),
        ({"rate": 0}, "greater than 0"),
        ({"rate": None, "ask": ["updated"]}, "needs a `rate`"),
        ({"activation": "relu", "x": [2.00001, 0.5]}, "relu unit"),
    ],
)
def test_invalid_problem_is_refused(changes, text):
    with pytest.raises(SheetError, match=text):
        pose("mlp/backprop", {key: value for key, value in (GIVEN | changes).items() if value is not None})
