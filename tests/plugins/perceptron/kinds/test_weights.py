from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple

from grader.api import Plot
from grader.testing import SheetError, pose
from tests.oracles import separation as oracle
from tests.oracles.boolean import get_codes

KIND = "perceptron/weights"
POINTS = "examples: [{name: a, x: [0,1], class: -1}, {name: b, x: [2,0], class: -1}, {x: [1,1], class: 1}]"


@given(oracle.separable_targets(), st.integers(0, 3), st.integers(-9, 9), st.sampled_from([1, 7, 10**40]))
def test_perturbed_unit_is_graded_as_by_brute_force(target, index, perturbation, scale):
    problem, rows, weights, bias = target
    question = pose(KIND, problem)
    assert question.check(question.solution_text).status == "correct"
    numbers = [*weights, bias]
    numbers[index % len(numbers)] += Fraction(perturbation, 8)
    *weights, bias = (number * scale for number in numbers)
    result = question.check({"weights": weights, "threshold": -bias})
    wrong = oracle.list_misclassified(rows, weights, bias, problem["at_zero"])
    assert result.status == ("wrong" if wrong else "correct")
    assert [oracle.get_witness_name(finding.witness) for finding in result.findings[:1]] == wrong[:1]


@given(
    st.lists(st.integers(-2, 2), min_size=7, max_size=7),
    st.integers(-3, 3),
    oracle.AT_ZERO_RULES,
    oracle.ENCODINGS,
)
def test_unit_with_7_inputs_is_graded_as_by_brute_force(weights, bias, at_zero, values):
    sums = [sum(w * v for w, v in zip(weights, x, strict=True)) for x in product(values, repeat=7)]
    table = "".join("01"[total > 0] for total in sums)
    question = pose(KIND, {"table": table, "values": values, "at_zero": at_zero})
    rows, unit = oracle.parse_table_rows(table, values), question.problem.unit
    assert not oracle.list_misclassified(rows, unit.weights, unit.bias, "mistake")
    result = question.check({"weights": weights, "bias": Fraction(bias, 2)})
    wrong = oracle.list_misclassified(rows, weights, Fraction(bias, 2), at_zero)
    assert [oracle.get_witness_name(finding.witness) for finding in result.findings[:1]] == wrong[:1]


LITERALS = st.sampled_from(["a", "b", "c", "d", "not a", "not b", "not c", "0", "1"])
THRESHOLD_GATES = st.tuples(st.integers(0, 4), st.lists(LITERALS, min_size=1, max_size=4))


@given(
    THRESHOLD_GATES,
    st.lists(st.tuples(LITERALS, st.sampled_from(["and", "or", "nand", "->"])), max_size=4),
    oracle.ENCODINGS,
)
def test_unit_derived_from_a_formula_computes_it(gate, wrappers, values):
    formula = f"atleast({gate[0]}, {', '.join(gate[1])})"
    for literal, operator in wrappers:
        formula = f"({literal}) {operator} ({formula})"
    problem = pose(KIND, {"formula": formula, "inputs": list("abcd"), "values": values}).problem
    rows = oracle.parse_table_rows(problem.target.outputs, values)
    assert not oracle.list_misclassified(rows, problem.unit.weights, problem.unit.bias, "mistake")


def test_witness_has_arithmetic_and_plot():
    finding = pose(KIND, POINTS).check("weights: [2, 3]\nbias: -4").findings[0]
    assert finding.witness == {"example": "b"}
    assert "2·2 + 3·0 − 4 = 0" in finding.message
    (plot,) = finding.blocks
    assert isinstance(plot, Plot)
    assert astuple(plot.lines[0])[:3] == (2, 3, -4)
    assert [point.label for point in plot.points if point.marked] == ["b"]


@pytest.mark.parametrize(
    ("problem", "answer", "code"),
    [
        (POINTS, "{weights: [-2, -4], bias: 5}", "signs-flipped"),
        (POINTS, "{weights: [2, 4], threshold: -5}", "bias-threshold-confused"),
        (POINTS, "{weights: [2, 3], bias: -4}", "rule-at-zero"),
        (POINTS, "{weights: [5, 1], bias: -1}", None),
        ("{formula: a and b, at_zero: mistake}", "{weights: [1, 1], bias: -2}", "rule-at-zero"),
        ("formula: a or not b or not c", "{weights: [1, -1, -1], bias: -1/2}", "negations-not-counted"),
        ("formula: a and not b", "{weights: [1, -1], threshold: 2}", "negations-not-counted"),
        ("formula: a and b and c", "{weights: [1, 1, 1], bias: -1/2}", "and-or-swapped"),
        ("{formula: a or b or c, values: [-1, 1]}", "{weights: [1, 1, 1], bias: -3}", "and-or-swapped"),
    ],
)
def test_common_mistake_is_diagnosed(problem, answer, code):
    assert get_codes(pose(KIND, problem).check(answer)) == ["misclassified", *filter(None, [code])]


@pytest.mark.parametrize("bias", [-1, 0, 1])
@pytest.mark.parametrize("at_zero", ["positive", "negative", "mistake"])
def test_constant_unit_scores_zero(bias, at_zero):
    assert pose(KIND, f"{POINTS}\nat_zero: {at_zero}").check({"weights": [0, 0], "bias": bias}).score == 0


def test_single_counterexample_among_60_inputs_is_found():
    question = pose(KIND, {"formula": " and ".join(f"x{i}" for i in range(1, 61))})
    assert question.check({"weights": [2] * 60, "threshold": 119}).status == "correct"
    (finding,) = question.check({"weights": [2] * 59 + [1], "threshold": 118}).findings[:1]
    assert oracle.get_witness_name(finding.witness) == "1" * 59 + "0"


@pytest.mark.parametrize(
    ("problem", "code"),
    [
        ("formula: a xor b", "not-separable"),
        ("examples: [{x: [1], class: 1}, {x: [1], class: 0}]", "contradictory-examples"),
    ],
)
def test_unsolvable_problem_is_refused(problem, code):
    with pytest.raises(SheetError) as error:
        pose(KIND, problem)
    assert [finding.code for finding in error.value.findings] == [code]
