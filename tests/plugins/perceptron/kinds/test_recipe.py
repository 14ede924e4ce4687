from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.testing import SheetError, pose
from tests.oracles import separation as oracle
from tests.oracles.boolean import get_codes

KIND = "perceptron/recipe"
GATES = {"and": all, "or": any, "nand": lambda x: not all(x), "nor": lambda x: not any(x)}
SCALES = {"1": lambda n: 1, "1/n": lambda n: 1 / n, "(n-7/2)^2": lambda n: (n - Fraction(7, 2)) ** 2}
SCALES |= {"(6-n)": lambda n: 6 - n, "1/(11/2-n)": lambda n: 1 / (Fraction(11, 2) - n)}
ERRORS = {"0": lambda n: 0, "1/2": lambda n: Fraction(1, 2), "n/20": lambda n: n / 20}
ERRORS |= {"1/(4n)": lambda n: 1 / (4 * n), "0/(n-9)": lambda n: 0 / (n - 9), "n^2/90": lambda n: n * n / 90}


def iter_failures(gate, weight, bias, at_zero, values):
    """Yield each failing (n, true inputs) up to n = 24. No recipe here first fails at a larger n."""
    for n in range(1, 25):
        try:
            w, b = weight(Fraction(n)), bias(Fraction(n))
        except ZeroDivisionError:
            yield n, None
            continue
        for true_count in range(n + 1):
            bits = [1] * true_count + [0] * (n - true_count)
            if not oracle.is_output_correct(
                w * sum(values[bit] for bit in bits) + b, GATES[gate](bits), at_zero
            ):
                yield n, true_count


@settings(max_examples=150)
@given(
    *map(st.sampled_from, map(list, (GATES, SCALES, ERRORS, (-1, 1)))), oracle.AT_ZERO_RULES, oracle.ENCODINGS
)
def test_perturbed_recipe_is_graded_as_by_enumeration(gate, scale, error, sign, at_zero, values):
    off, gate_sign = values[0], -1 if gate[0] == "n" else 1
    slope, intercept = (-1, Fraction(1 - off, 2)) if "and" in gate else (-off, Fraction(off - 1, 2))
    answer = {
        "weight": f"{gate_sign}*{scale}",
        "bias": f"{gate_sign}*{scale}*({slope}n + {intercept} + {sign}*{error})",
    }
    result = pose(KIND, {"gate": gate, "at_zero": at_zero, "values": values}).check(answer)

    def weight(n):
        return gate_sign * SCALES[scale](n)

    def bias(n):
        return weight(n) * (slope * n + intercept + sign * ERRORS[error](n))

    expected = list(iter_failures(gate, weight, bias, at_zero, values))
    assert result.status == ("wrong" if expected else "correct")
    for finding in result.findings[:1]:
        assert finding.witness["n"] == expected[0][0]
        assert (finding.witness["n"], finding.witness.get("true_inputs")) in expected


@pytest.mark.parametrize(("gate", "values"), list(product(GATES, ([0, 1], [-1, 1]))))
def test_solution_is_correct_and_trivial_recipes_score_zero(gate, values):
    question = pose(KIND, {"gate": gate, "values": values, "at_zero": "mistake", "size": "m"})
    assert question.check(question.solution_text).status == "correct"
    for weight, bias in product(["0", "1", "-1", "m"], ["0", "1", "m", "1/0"]):
        assert question.check({"weight": weight, "bias": bias}).score == 0


@pytest.mark.parametrize(
    ("bias", "n", "code"),
    [
        ("1/2 - n + n/2000000", 10**6, "fails-at-size"),
        ("1/2 - n + n^2/(2*10^200)", 10**100, "fails-at-size"),
        ("1/2 - n + 1/(1 + 10(n - 10^6)^2)", 10**6, "fails-at-size"),
        ("1/2 - n (n - 10^100)/(n - 10^100)", 10**100, "division-by-zero"),
        ("1/2 - n + 0/(1/(n - 3))", 3, "division-by-zero"),
        ("1/2 - n + 0 (n - 4)^-1", 4, "division-by-zero"),
        ("1/2 - n + 0/0", 1, "division-by-zero"),
    ],
)
def test_witness_is_the_smallest_failing_size(bias, n, code):
    finding = pose(KIND, "gate: and").check({"weight": 1, "bias": bias}).findings[0]
    assert (finding.code, finding.witness["n"], finding.line) == (code, n, 2)


def test_huge_counterexample_is_reported_without_its_arithmetic():
    answer = {"weight": "n^999", "bias": "1/2 - n/2e999 - n^1000"}
    assert pose(KIND, "gate: and").check(answer).findings[0].witness["n"] == 10**999 + 1


def test_pole_between_integers_is_accepted():
    assert pose(KIND, "gate: or").check("weight: (2n-3)/(2n-3)\nthreshold: ½").status == "correct"


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ("{weight: -1, bias: n - 1/2}", "signs-flipped"),
        ("{weight: 1, threshold: 1/2 - n}", "bias-threshold-confused"),
        ("{weight: 1, bias: 1 - n}", "rule-at-zero"),
        ("{weight: 1, bias: -1/2}", "and-or-swapped"),
        ("{weight: 1, bias: -3/2}", "size-not-used"),
    ],
)
def test_common_mistake_is_diagnosed(answer, code):
    assert get_codes(pose(KIND, "gate: and").check(answer)) == ["fails-at-size", code]


@pytest.mark.parametrize(
    "answer", ["weight: 1", "{weight: 1, bias: 1, threshold: 1}", "{weight: 1, bias: -m}"]
)
def test_malformed_recipe_has_status_invalid(answer):
    assert pose(KIND, "gate: and").check(answer).status == "invalid"


def test_search_past_its_step_limit_is_undecided():
    answer = {"weight": "(n + 1)^999", "bias": "(1/2 - n)(n + 1)^999"}
    assert pose(KIND, "gate: and").check(answer).status == "undecided"


def test_size_that_is_not_a_letter_is_refused():
    with pytest.raises(SheetError):
        pose(KIND, "{gate: and, size: 3}")
