from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import SheetError, pose
from tests.oracles import separation as oracle
from tests.oracles.boolean import get_codes

KIND = "perceptron/line"
UNIT = "unit: {weights: [3, -2], threshold: 1}"
SIGNS_BY_RELATION = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
PERTURBATIONS = st.sampled_from([0, 0, 0, 1, Fraction(1, 10**12)])


@given(
    oracle.HALVES,
    oracle.HALVES.filter(bool),
    oracle.HALVES,
    oracle.AT_ZERO_RULES,
    PERTURBATIONS,
    PERTURBATIONS,
)
def test_perturbed_line_is_graded_by_slope_and_has_a_valid_witness(
    w1, w2, bias, at_zero, slope_error, intercept_error
):
    question = pose(KIND, {"unit": {"weights": [w1, w2], "bias": bias}, "at_zero": at_zero})
    assert question.check(question.solution_text).status == "correct"
    slope, intercept = -w1 / w2 + slope_error, -bias / w2 + intercept_error
    for relation, signs in SIGNS_BY_RELATION.items():
        result = question.check({"fires_when": f"x2 {relation} {slope} x1 + {intercept}"})
        is_side_correct = not slope_error and not intercept_error and (1 in signs) == (w2 > 0)
        is_boundary_correct = (0 in signs) == (at_zero == "positive")
        assert result.status == (
            "wrong" if not is_side_correct else "correct" if is_boundary_correct else "partial"
        )
        for finding in result.findings[:1]:
            x1, x2 = finding.witness["point"]
            difference = x2 - slope * x1 - intercept
            assert ((difference > 0) - (difference < 0) in signs) != oracle.is_output_correct(
                w1 * x1 + w2 * x2 + bias, True, at_zero
            )


@pytest.mark.parametrize(
    ("text", "status", "expected_codes"),
    [
        ("x₂ ≤ (3x₁ − 1)/2", "correct", []),
        ("x2 <= 1,5 x1 - ½", "correct", []),
        ("3x1 - 2x2 >= 1", "partial", ["not-solved"]),
        ("1.5 x1 - 0.5 >= x2", "partial", ["not-solved"]),
        ("x2 <= 3x1 - 1 - x2", "partial", ["not-solved"]),
        ("3x1 - 2x2 > 1", "partial", ["wrong-point", "rule-at-zero", "not-solved"]),
        ("x2 >= 1.5 x1 - 0.5", "wrong", ["wrong-point", "not-turned"]),
        ("x2 <= 1.5 x1 + 0.5", "wrong", ["wrong-point", "bias-threshold-confused"]),
        ("x2 <= x2", "wrong", ["wrong-point"]),
        ("x2 < x2", "wrong", ["wrong-point"]),
        ("x2", "invalid", ["not-an-inequality"]),
        ("0 < x2 < 1", "invalid", ["not-an-inequality"]),
        ("x2 < x1^2", "invalid", ["not-linear"]),
    ],
)
def test_answer_has_expected_status_and_codes(text, status, expected_codes):
    result = pose(KIND, UNIT).check(f"fires_when: {text}")
    assert (result.status, get_codes(result)) == (status, expected_codes)


@pytest.mark.parametrize(
    ("weights", "threshold", "text", "status", "expected_codes"),
    [
        ("[1, 3]", 1, "x2 >= -0.333 x1 + 0.33", "correct", []),
        ("[1, 3]", 2, "x2 >= -0,33x1 + .66", "correct", []),
        ("[1, 3]", 2, "x2 >= 0.666... - 0.333… x1", "correct", []),
        ("[1, 3]", 2, "x2 >= 6.67e-1 - x1/3", "correct", []),
        ("[1, 3]", 40, "x2 >= -0.33 (x1 - 40)", "correct", []),
        ("[4, 3]", 2, "x2 >= 0.33 (2 - 4 x1)", "correct", []),
        ("[6, 9]", 8, "x2 >= -0.67 (x1 - 1.33)", "correct", []),
        ("[1/3, 2]", 1, "x2 >= (1 - 0.33 x1)/2", "correct", []),
        ("[1, 300]", 75, "x2 >= 0.25 - 0.00 x1", "correct", []),
        ("[1, 3]", 1, "0.33 - 0.33 x1 <= x2", "partial", ["not-solved"]),
        ("[1, 3]", 1, "0.67 x1 + 2 x2 >= 0.66", "partial", ["not-solved"]),
        ("[1/3, 2/3]", "1/7", "0.33 x1 + 0.67 x2 - 0.14 >= 0", "partial", ["not-solved"]),
        ("[1, 3]", 1, "x2 > -0.33 x1 + 0.33", "partial", ["wrong-point", "rule-at-zero"]),
        ("[1, -3]", 1, "x2 >= 0.33 x1 - 0.33", "wrong", ["wrong-point", "not-turned"]),
        ("[1, 3]", 1, "x2 >= -0.33 x1 - 0.33", "wrong", ["wrong-point", "bias-threshold-confused"]),
        ("[1, 3]", 1, "x2 >= -0.3 x1 + 0.3", "wrong", ["wrong-point", "rounding"]),
        ("[1, 3]", 1, "x2 >= -0.34 x1 + 0.33", "wrong", ["wrong-point", "rounding"]),
        ("[1, 3]", 1, "x2 >= -33/100 x1 + 1/3", "wrong", ["wrong-point", "rounding"]),
        ("[1, 3]", 40, "x2 >= -0.3 (x1 - 40)", "wrong", ["wrong-point", "rounding"]),
        ("[1, 8]", 2, "x2 >= -0.13 x1 + 0.25", "wrong", ["wrong-point", "rounding"]),
        ("[-7, 2]", 0, "x2 >= 3.51 x1", "wrong", ["wrong-point", "rounding"]),
        ("[7, 5]", 8, "0.01 x1 + 0.01 x2 >= 0.01", "wrong", ["wrong-point", "rounding"]),
        ("[1, 300]", 1, "x2 >= 0", "wrong", ["wrong-point", "rounding"]),
        ("[1, 3]", 1, "x2 >= -0.75 x1 + 0.33", "wrong", ["wrong-point"]),
    ],
)
def test_rounded_answer_has_expected_status_and_codes(weights, threshold, text, status, expected_codes):
    question = pose(KIND, f"unit: {{weights: {weights}, threshold: {threshold}}}")
    result = question.check({"fires_when": text})
    assert (result.status, get_codes(result)) == (status, expected_codes)


@given(
    st.lists(st.integers(-99, 99), min_size=2, max_size=7),
    st.integers(2, 99),
    st.integers(2, 5),
    st.sampled_from([ROUND_DOWN, ROUND_HALF_UP]),
)
def test_rounding_agrees_with_the_decimal_module(numerators, divisor, decimal_places, mode):
    *weights, bias = [-numerator for numerator in numerators]
    question = pose(KIND, {"unit": {"weights": [*weights, divisor], "bias": bias}})
    quotients = [Decimal(numerator) / divisor for numerator in numerators]
    rounded = [quotient.quantize(Decimal(10) ** -decimal_places, mode) for quotient in quotients]
    is_accepted = all(
        a == b or len(b.as_tuple().digits) > 20 for a, b in zip(rounded, quotients, strict=True)
    )
    terms = [f"{value} x{index}" for index, value in enumerate(rounded[:-1], 1)]
    result = question.check({"fires_when": f"x{len(numerators)} >= {' + '.join(terms)} + {rounded[-1]}"})
    assert get_codes(result) == ([] if is_accepted else ["wrong-point", "rounding"])


@pytest.mark.parametrize(
    ("settings", "fixed"),
    [
        ({}, ""),
        ({"largest": 2}, ""),
        ({"largest": 100, "inputs": 6}, ""),
        ({}, "{inputs: [a, b], solve_for: a}"),
    ],
)
def test_every_variant_needs_a_division_and_no_recurring_decimal(settings, fixed):
    for index in range(30):
        problem = pose(KIND, fixed, student=f"s{index}", generate=settings).problem
        divisor = abs(problem.firing.coefficients[problem.solved_index])
        assert divisor > 1
        assert 1000 % divisor == 0


def test_solve_for_selects_the_required_form():
    texts = ["x1 >= (2x2 + 1)/3", "3x1 >= 2x2 + 1"]
    pairs = product(["x1", "none"], texts)
    statuses = [
        pose(KIND, f"{UNIT}\nsolve_for: {solve_for}").check({"fires_when": text}).status
        for solve_for, text in pairs
    ]
    assert statuses == ["correct", "partial", "correct", "correct"]
    question = pose(KIND, "unit: {weights: {age: 2, pay: 4, tax: 0}, bias: 1}")
    assert question.solution == {"fires_when": "pay >= -0.5 age - 0.25"}
    assert get_codes(question.check("fires_when: pay < -age/2 - 1/4"))[-1] == "signs-flipped"


@pytest.mark.parametrize("weights", ["[0, 2]", "{y: 2}"])
def test_custom_input_names_are_used(weights):
    question = pose(KIND, f"unit: {{weights: {weights}, bias: 1}}\ninputs: [x, y]\nvalues: [-1, 1]")
    assert question.check("fires_when: y >= 0x - 1/2").status == "correct"
    assert "z" in pose(KIND, "inputs: [x, y, z]", student="s", generate={}).solution_text


@pytest.mark.parametrize(
    "problem",
    [
        f"{UNIT}\ninputs: [x]",
        "unit: {weights: [0, 0], bias: 1}",
        "{unit: {weights: [0, 1], bias: 1}, solve_for: x1}",
        f"{UNIT}\nsolve_for: x3",
        "unit: {weights: {1: 2}, bias: 1}",
    ],
)
def test_invalid_problem_is_refused(problem):
    with pytest.raises(SheetError):
        pose(KIND, problem)
