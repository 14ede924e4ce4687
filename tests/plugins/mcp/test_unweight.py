from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.storage.errors import SheetError
from grader.testing import pose
from tests.benchmarks.workloads.boolean import make_input_names
from tests.oracles import boolean as oracle
from tests.oracles.boolean import evaluate_mcp_net, get_codes

KIND = "mcp/unweight"
LECTURE = "weights: [0.2, 0.4, 0.3]\nthreshold: 0.7"
positive = st.builds(Fraction, st.integers(1, 9), st.integers(1, 6))


@given(
    st.lists(positive, min_size=1, max_size=4),
    st.builds(Fraction, st.integers(-1, 12), st.just(4)),
    st.data(),
)
def test_verdict_on_solution_and_other_units_matches_brute_force(weights, threshold, data):
    question, inputs = (
        pose(KIND, {"weights": weights, "threshold": threshold}),
        make_input_names(len(weights)),
    )
    table = oracle.build_truth_table(
        lambda bits: sum(map(Fraction.__mul__, weights, bits.values(), strict=True)) >= threshold, inputs
    )
    solution = question.solution
    assert (
        oracle.build_truth_table(lambda bits: evaluate_mcp_net({"units": {"y": solution}}, bits), inputs)
        == table
    )
    raised = solution | {"threshold": int(solution["threshold"]) + 1}
    for unit in (raised, data.draw(oracle.mcp_units(inputs)) | {"inhibit": []}):
        net = {"units": {"y": unit}}
        oracle.assert_matches_brute_force(
            question.check(unit), inputs, table, lambda bits, net=net: evaluate_mcp_net(net, bits)
        )


@pytest.mark.parametrize(
    ("answer", "status", "code"),
    [
        ("excite: {x1: 2, x2: 4, x3: 3}\nthreshold: 8", "wrong", "rule-at-zero"),
        ("excite: {x1: 2, x2: 4, x3: 3}\nthreshold: 1", "wrong", "threshold-not-scaled"),
        ("threshold: 1", "wrong", "wrong-output"),
        ("excite: {x1: 0.2, x2: 0.4, x3: 0.3}\nthreshold: 0.7", "invalid", "not-whole"),
        ("excite: [x2, x3]\ninhibit: [x1]\nthreshold: 2", "invalid", "inhibitor"),
    ],
)
def test_common_mistake_is_diagnosed(answer, status, code):
    result = pose(KIND, LECTURE).check(answer)
    assert (result.status, get_codes(result)[-1]) == (status, code)


def test_threshold_off_by_one_among_60_inputs_is_found():
    copies, threshold = {name: 2**n for n, name in enumerate(make_input_names(60))}, 123_456_789_123_456_789
    question = pose(KIND, {"weights": list(copies.values()), "threshold": threshold})
    bits = question.check({"excite": copies, "threshold": threshold + 1}).findings[0].witness["inputs"]
    assert sum(copies[name] * bit for name, bit in bits.items()) == threshold


def test_weight_of_zero_is_a_sheet_error():
    with pytest.raises(SheetError, match="above 0"):
        pose(KIND, "weights: [1, 0]\nthreshold: 1")
