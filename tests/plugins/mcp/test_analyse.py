import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.storage.errors import SheetError
from grader.testing import pose
from tests.benchmarks.workloads.boolean import make_input_names
from tests.oracles import boolean as oracle
from tests.oracles.boolean import evaluate_mcp_net, get_codes

KIND = "mcp/analyse"
ABC = ["A", "B", "C"]
nets = oracle.nets(oracle.mcp_units, [*ABC, "not B"])
GATE = "inputs: [A, B, C]\nnet: {units: {y: {excite: [A, B], inhibit: [C], threshold: 1}}}"


@given(nets, oracle.formula_trees(ABC), st.data())
def test_verdict_on_table_and_formula_matches_brute_force(net, tree, data):
    question = pose(KIND, {"inputs": ABC, "net": net, "inverted_inputs": True})
    table = oracle.build_truth_table(lambda bits: evaluate_mcp_net(net, bits), ABC)
    claim = data.draw(oracle.perturbed_tables(table)).replace("-", "0")
    oracle.assert_matches_brute_force(
        question.check({"table": claim}), ABC, claim, lambda bits: evaluate_mcp_net(net, bits)
    )
    result = question.check({"formula": oracle.format_tree(tree)})
    oracle.assert_matches_brute_force(result, ABC, table, lambda bits: oracle.evaluate_tree(tree, bits))


@given(nets, st.sampled_from([0, 30]))
def test_any_net_is_solved(net, unused_input_count):
    question = pose(
        KIND, {"inputs": ABC + make_input_names(unused_input_count), "net": net, "inverted_inputs": True}
    )
    scope = {"atleast": lambda threshold, *lines: sum(lines) >= threshold}
    for bits in oracle.list_assignments(ABC):
        assert bool(eval(question.solution["formula"], scope, bits)) == evaluate_mcp_net(net, bits)
    assert question.worked_solution


@pytest.mark.parametrize(
    ("answer", "status", "expected"),
    [
        ("table: 0010 1010", "correct", []),
        ("table: [0, 0, 1, 0, 1, 0, 1, 0]\nformula: (A or B) and not C", "correct", []),
        ("table: 00101010\nformula: A", "wrong", ["wrong-output"]),
        ("table: 00101011", "wrong", ["wrong-output", "inhibition-as-weight"]),
        ("formula: A and B and not C", "wrong", ["wrong-output", "rule-at-zero"]),
        ("formula: 0", "wrong", ["wrong-output"]),
        ("table: --------", "invalid", ["not-a-table"]),
        ("table: 0010", "invalid", ["wrong-length"]),
        ("formula: y", "invalid", ["syntax"]),
    ],
)
def test_unusual_answer_has_expected_status_and_codes(answer, status, expected):
    result = pose(KIND, GATE).check(answer)
    assert (result.status, get_codes(result)) == (status, expected)


def test_error_in_the_given_net_has_its_line():
    with pytest.raises(SheetError) as error:
        pose(KIND, "inputs: [A]\nnet:\n  units:\n    p: {threshold: 0}\n    y: {excite: [B], threshold: 1}")
    (finding,) = error.value.findings
    assert (finding.code, finding.line) == ("unknown-name", 10)
