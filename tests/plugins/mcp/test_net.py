import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.testing import pose
from tests.benchmarks.workloads.boolean import make_input_names
from tests.oracles import boolean as oracle
from tests.oracles.boolean import NAMES, evaluate_mcp_net, get_codes

KIND = "mcp/net"
ABC = ["A", "B", "C"]
XOR = "formula: A and not B or B and not A"
HIDDEN = (
    "units:\n  p: {excite: [A], inhibit: [B], threshold: 1}\n  q: {excite: [B], inhibit: [A], threshold: 1}\n"
)


@given(oracle.nets(oracle.mcp_units, [*ABC, "not A", "not C"]), st.data())
def test_verdict_matches_brute_force(net, data):
    table = data.draw(
        oracle.perturbed_tables(oracle.build_truth_table(lambda bits: evaluate_mcp_net(net, bits), ABC))
    )
    result = pose(KIND, {"table": table, "inputs": ABC, "inverted_inputs": True}).check(net)
    oracle.assert_matches_brute_force(result, ABC, table, lambda bits: evaluate_mcp_net(net, bits))


@given(oracle.formula_trees(), st.booleans(), st.sampled_from([0, 30]))
def test_any_formula_is_solved_in_two_layers(tree, inverted, unused_input_count):
    problem = {
        "formula": oracle.format_tree(tree),
        "inputs": NAMES + make_input_names(unused_input_count),
        "inverted_inputs": inverted,
    }
    question = pose(KIND, problem | {"layers": 2, "shortcuts": False})
    assert all(
        evaluate_mcp_net(question.solution, bits) == oracle.evaluate_tree(tree, bits)
        for bits in oracle.list_assignments(NAMES)
    )
    assert question.worked_solution


@pytest.mark.parametrize("inverted", [False, True])
@pytest.mark.parametrize(
    "problem",
    [
        "formula: (A or B) and not C\nlayers: 1",
        "formula: (A or not B) and (C or D) and (E or not F)\nunits: 4",
        "table: '----'\nunits: 1",
        "formula: y xor h1 xor n1",
        f"formula: {' xor '.join(make_input_names(22))}\nshortcuts: false",
        f"formula: atleast(12, not x0, {', '.join(make_input_names(24))}) or not A\nshortcuts: false",
    ],
)
def test_solution_meets_the_limits(problem, inverted):
    question = pose(KIND, f"{problem}\ninverted_inputs: {inverted}")
    assert question.check(question.solution).status == "correct"
    assert question.worked_solution


@pytest.mark.parametrize("inverted", [False, True])
def test_unit_may_have_the_name_of_a_negation(inverted):
    answer = "units:\n  not A: {inhibit: [A], threshold: 0}\n  y: {excite: [not A, B], threshold: 1}"
    problem = {"formula": "A -> B", "inverted_inputs": inverted}
    assert pose(KIND, problem).check(answer).status == "correct"
    assert pose(KIND, problem | {"layers": 1}).check(answer).status == "partial"


@pytest.mark.parametrize(
    ("output", "status", "code"),
    [
        ("{excite: [p, q], threshold: 2}", "wrong", "and-or-swapped"),
        ("{excite: [p], threshold: 1}", "wrong", "missing-term"),
        ("{inhibit: [p, q], threshold: 0}", "wrong", "output-inverted"),
        ("{excite: [p, q], threshold: 1}\noutput: q", "wrong", "other-output"),
        ("{threshold: 0}", "wrong", "unused-units"),
        ("{excite: [not p], threshold: 1}", "invalid", "inverted-line"),
        ("{excite: [p], inhibit: [y], threshold: 1}", "invalid", "cycle"),
        ("{excite: [P], threshold: 1}", "invalid", "unknown-name"),
    ],
)
def test_common_mistake_is_diagnosed(output, status, code):
    result = pose(KIND, f"{XOR}\ninverted_inputs: true").check(f"{HIDDEN}  y: {output}")
    assert (result.status, get_codes(result)[-1]) == (status, code)
