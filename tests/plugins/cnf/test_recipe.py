from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.testing import pose
from tests.oracles.boolean import evaluate_weighted_net, get_codes, list_assignments
from tests.oracles.separation import AT_ZERO_RULES, is_output_correct

KIND = "cnf/recipe"
# The arguments of `build_answer` for each layer: the textbook's, its negation, and two others.
HIDDEN = {
    "cnf": [(1, -1, 0, 1, F(-1, 2)), (-1, 1, 0, -1, F(1, 2)), (3, -2, 0, 2, -1), (1, -1, 0, 1, -1)],
    "dnf": [(1, -1, -1, 0, F(1, 2)), (-1, 1, 1, 0, F(-1, 2)), (3, -2, -3, 0, 1), (1, -1, -1, 0, 0)],
}
OUTPUT = {
    "cnf": [(1, -1, F(1, 2)), (-1, 0, F(1, 2)), (2, -2, 0), (-3, 0, 1)],
    "dnf": [(1, 0, F(-1, 2)), (-1, 1, F(-1, 2)), (2, 0, -2), (-3, 3, -1)],
}
CLAUSE, NEGATED_CLAUSE, TERM, NEGATED_TERM = *HIDDEN["cnf"][:2], *HIDDEN["dnf"][:2]
AND, NOR, OR, NAND = *OUTPUT["cnf"][:2], *OUTPUT["dnf"][:2]
SIZES = range(1, 15)
each_form = pytest.mark.parametrize("form", ["cnf", "dnf"])


def build_answer(positive, negated, per_p, per_k, hidden_constant, weight, per_c, output_constant):
    return {
        "positive": positive,
        "negated": negated,
        "hidden_bias": f"{per_p} p + {per_k} k + {hidden_constant}",
        "output_weight": weight,
        "output_bias": f"{per_c} c + {output_constant}",
    }


def evaluate_gate(is_and, true_count, operand_count):
    return true_count == operand_count if is_and else true_count > 0


def list_hidden_failures(form, numbers, is_direct, at_zero):
    positive, negated, per_p, per_k, constant = (int(4 * number) for number in numbers)
    return [
        (p, size - p, i, j)
        for size in SIZES
        for p in range(size + 1)
        for i, j in product(range(p + 1), range(size - p + 1))
        if not is_output_correct(
            positive * i + negated * (size - p - j) + per_p * p + per_k * (size - p) + constant,
            evaluate_gate(form == "dnf", i + j, size) == is_direct,
            at_zero,
        )
    ]


def list_output_failures(form, numbers, is_direct, at_zero):
    weight, per_c, constant = (int(4 * number) for number in numbers)
    return [
        (c, true_count)
        for c in SIZES
        for true_count in range(c + 1)
        if not is_output_correct(
            weight * (true_count if is_direct else c - true_count) + per_c * c + constant,
            evaluate_gate(form == "cnf", true_count, c),
            at_zero,
        )
    ]


@each_form
@settings(max_examples=250)
@given(st.integers(0, 3), st.integers(0, 3), st.integers(0, 7), st.integers(-8, 8), AT_ZERO_RULES)
def test_credit_and_witness_match_brute_force(form, hidden_index, output_index, index, offset, at_zero):
    numbers = [*HIDDEN[form][hidden_index], *OUTPUT[form][output_index]]
    numbers[index] += F(offset, 4)
    result = pose(KIND, {"form": form, "at_zero": at_zero}).check(build_answer(*numbers))
    hidden = {key: list_hidden_failures(form, numbers[:5], key, at_zero) for key in (True, False)}
    output = {key: list_output_failures(form, numbers[5:], key, at_zero) for key in (True, False)}
    correct_layer_count = max((not hidden[key]) + (not output[key]) for key in (True, False))
    # The output that does not depend on c is the NOR of negated clauses, or the OR of terms.
    is_attempt = (
        numbers[1] < 0 < numbers[0] and any(numbers[2:4]) if form == "dnf" else numbers[0] < 0 < numbers[1]
    )
    if all(hidden.values()) and not output[form == "dnf"] and not is_attempt:
        correct_layer_count = 0
    assert result.credit == F(correct_layer_count, 2)
    assert bool(result.findings) == (correct_layer_count < 2)
    for finding in result.findings:
        witness = tuple(finding.witness.values())
        if finding.code == "hidden-rule-fails":
            assert any(
                witness in cases and sum(witness[:2]) == sum(cases[0][:2]) for cases in hidden.values()
            )
        elif finding.code == "output-rule-fails":
            assert any(witness in cases and witness[0] == cases[0][0] for cases in output.values())


@each_form
@pytest.mark.parametrize("is_negated", [False, True])
def test_accepted_recipe_builds_a_net_for_a_formula(form, is_negated):
    numbers = (*HIDDEN[form][is_negated], *OUTPUT[form][is_negated])
    assert pose(KIND, {"form": form}).check(build_answer(*numbers)).status == "correct"
    positive, negated, per_p, per_k, hidden_constant, weight, per_c, output_constant = numbers
    groups = [{"A": 1, "B": 0, "C": 1}, {"B": 1, "D": 1}, {"A": 0, "D": 0}]
    units = {
        f"h{index}": {
            "weights": {name: positive if bit else negated for name, bit in group.items()},
            "bias": sum(per_p if bit else per_k for bit in group.values()) + hidden_constant,
        }
        for index, group in enumerate(groups)
    }
    units["y"] = {"weights": dict.fromkeys(units, weight), "bias": per_c * len(groups) + output_constant}
    outer, inner = (all, any) if form == "cnf" else (any, all)
    for bits in list_assignments("ABCD"):
        expected = outer(inner(bits[name] == bit for name, bit in group.items()) for group in groups)
        assert evaluate_weighted_net({"units": units}, bits) == expected


@each_form
@pytest.mark.parametrize("at_zero", ["positive", "negative", "mistake"])
def test_solution_is_correct_and_constant_recipe_earns_nothing(form, at_zero):
    question = pose(KIND, {"form": form, "at_zero": at_zero})
    assert question.check(question.solution_text).status == "correct"
    for number in (-1, 0, 1):
        assert question.check(build_answer(number, number, 0, 0, number, number, 0, number)).score == 0


@pytest.mark.parametrize(
    ("form", "hidden", "code"),
    [
        ("cnf", (1, -1, 0, 0, F(-1, 2)), "negations-not-counted"),
        ("cnf", (1, -1, 0, -1, F(1, 2)), "bias-threshold-confused"),
        ("cnf", (1, -1, 0, 1, 0), "rule-at-zero"),
        ("cnf", (1, -1, 1, 0, F(-1, 2)), "counts-swapped"),
        ("cnf", TERM, "other-form"),
        ("dnf", (1, -1, -1, -1, F(1, 2)), "negations-counted"),
        ("dnf", (1, -1, 1, 0, F(-1, 2)), "bias-threshold-confused"),
        ("dnf", (1, -1, -1, 0, 1), "rule-at-zero"),
        ("dnf", (1, -1, 0, -1, F(1, 2)), "counts-swapped"),
        ("dnf", CLAUSE, "other-form"),
    ],
)
def test_common_mistake_in_hidden_layer_is_diagnosed(form, hidden, code):
    result = pose(KIND, {"form": form}).check(build_answer(*hidden, *OUTPUT[form][0]))
    assert (result.status, get_codes(result)) == ("partial", ["hidden-rule-fails", code])


@pytest.mark.parametrize(
    ("form", "hidden", "output", "code"),
    [
        ("cnf", CLAUSE, OR, "and-or-swapped"),
        ("cnf", CLAUSE, NAND, "signs-flipped"),
        ("cnf", CLAUSE, NOR, "layers-disagree"),
        ("dnf", TERM, AND, "and-or-swapped"),
        ("dnf", NEGATED_TERM, NOR, "and-or-swapped"),
        ("dnf", TERM, NOR, "signs-flipped"),
        ("dnf", TERM, NAND, "layers-disagree"),
        ("dnf", NEGATED_TERM, OR, "layers-disagree"),
        ("dnf", TERM, (1, 0, F(1, 2)), "bias-threshold-confused"),
    ],
)
def test_common_mistake_in_output_is_diagnosed(form, hidden, output, code):
    result = pose(KIND, {"form": form}).check(build_answer(*hidden, *output))
    assert (result.status, get_codes(result)) == ("partial", ["output-rule-fails", code])


@pytest.mark.parametrize(
    ("form", "weights", "output", "code"),
    [("cnf", (-1, 1), NOR, "nor-without-negation"), ("dnf", (1, -1), OR, "or-without-terms")],
)
def test_output_without_c_counts_only_with_suitable_hidden_weights(form, weights, output, code):
    for hidden_weights, credit in [(weights, F(1, 2)), (weights[::-1], 0), ((0, 0), 0)]:
        result = pose(KIND, {"form": form}).check(build_answer(*hidden_weights, 2, 0, F(1, 2), *output))
        assert (result.credit, code in get_codes(result)) == (credit, not credit)


@pytest.mark.parametrize(
    ("form", "numbers"), [("cnf", (*TERM, *OR)), ("dnf", (*CLAUSE, *AND)), ("dnf", (*NEGATED_CLAUSE, *NOR))]
)
def test_recipe_of_the_other_form_earns_nothing(form, numbers):
    assert pose(KIND, {"form": form}).check(build_answer(*numbers)).credit == 0


@pytest.mark.parametrize(("form", "index", "witness"), [("cnf", 2, (10**6, 0)), ("dnf", 3, (0, 10**6))])
def test_failure_on_a_long_group_is_found(form, index, witness):
    numbers = [*HIDDEN[form][0], *OUTPUT[form][0]]
    numbers[index] += F(1, 2 * 10**6)
    actual = pose(KIND, {"form": form}).check(build_answer(*numbers)).findings[0].witness
    assert (actual["p"], actual["k"]) == witness


@pytest.mark.parametrize("change", [{"hidden_bias": "pk"}, {"hidden_bias": "c"}, {"output_weight": "1/c"}])
def test_expression_not_linear_in_its_own_sizes_is_invalid(change):
    assert pose(KIND, {}).check(build_answer(*CLAUSE, *AND) | change).status == "invalid"
