from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import asdict

from grader.storage.errors import SheetError
from grader.testing import pose
from grader.toolkit.boolean.target_shape import make_target
from grader_mcp.solvers.synthesis import find_single_unit
from tests.oracles import boolean as oracle
from tests.oracles.boolean import evaluate_mcp_net, get_codes

KIND = "mcp/gate"
ABC = ["A", "B", "C"]
LINES = [*ABC, "not A", "not B", "not C"]


def make_evaluator(unit):
    return lambda bits: evaluate_mcp_net({"units": {"y": unit}}, bits)


def enumerate_computable_tables(inverted):
    """Return every function of three inputs that a unit computes. None needs more than two copies."""
    lines = LINES if inverted else ABC
    found = set()
    for uses in product(
        *[[(line, n) for line in lines if line[-1] == name for n in (-1, 0, 1, 2)] for name in ABC]
    ):
        unit = {
            "excite": {line: n for line, n in uses if n > 0},
            "inhibit": [line for line, n in uses if n < 0],
        }
        found.update(
            oracle.build_truth_table(make_evaluator(unit | {"threshold": threshold}), ABC)
            for threshold in range(8)
        )
    return found


@pytest.mark.parametrize(("inverted", "count"), [(False, 42), (True, 104)])
def test_unit_is_found_exactly_for_computable_functions(inverted, count):
    possible, found = enumerate_computable_tables(inverted), set()
    for table in map("".join, product("01", repeat=8)):
        if unit := find_single_unit(make_target(table=table, inputs=tuple(ABC)), inverted=inverted):
            found.add(table)
            assert oracle.build_truth_table(make_evaluator(asdict(unit)), ABC) == table
    assert found == possible
    assert len(found) == count


@given(oracle.formula_trees(ABC), st.booleans(), st.sampled_from([0, 4]))
def test_formula_is_refused_exactly_if_its_table_is(tree, inverted, unused_input_count):
    table = oracle.build_truth_table(lambda bits: oracle.evaluate_tree(tree, bits), ABC)
    problem = {
        "formula": oracle.format_tree(tree),
        "inputs": [*ABC, *"WXYZ"[:unused_input_count]],
        "inverted_inputs": inverted,
    }
    if find_single_unit(make_target(table=table, inputs=tuple(ABC)), inverted=inverted):
        question = pose(KIND, problem)
        assert question.check(question.solution).status == "correct"
        assert question.worked_solution
    else:
        with pytest.raises(SheetError, match="No single"):
            pose(KIND, problem)


def test_dont_care_rows_can_make_a_unit_possible():
    assert pose(KIND, "table: 011-").solution
    with pytest.raises(SheetError, match="Allow `inverted_inputs: true`"):
        pose(KIND, "table: 1110")


@given(oracle.mcp_units(LINES), st.data())
def test_verdict_on_mutated_unit_matches_brute_force(unit, data):
    table = oracle.build_truth_table(make_evaluator(unit), ABC)
    question = pose(KIND, {"table": table, "inputs": ABC, "inverted_inputs": True})
    field = data.draw(st.sampled_from(list(unit)))
    for answer in (unit, unit | {field: data.draw(oracle.mcp_units(LINES))[field]}):
        oracle.assert_matches_brute_force(question.check(answer), ABC, table, make_evaluator(answer))


@pytest.mark.parametrize("line", ["not B", "NOT B", "¬B", "~B", "B'", '"!B"', "not(B)"])
def test_inverted_line_requires_inverted_inputs(line):
    answer = f"excite: [A, {line}]\nthreshold: 2"
    assert pose(KIND, "formula: A and not B\ninverted_inputs: true").check(answer).status == "correct"
    refused = pose(KIND, "formula: A and not B").check(answer)
    assert (refused.status, get_codes(refused)) == ("invalid", ["inverted-line"])


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("excite: {A: 1000000, B: 1e6}\nthreshold: 1000001", "correct"),
        ("excite: A, B\ninhibit: []\nthreshold: 2", "correct"),
        ("excite: {A: 2, B: 0}\nthreshold: 2", "wrong"),
        ("threshold: 0", "wrong"),
        ("threshold: 9", "wrong"),
        ("excite: [A, B]\nthreshold: 1.5", "invalid"),
        ("excite: [A, B]\nthreshold: -1", "invalid"),
        ("excite: {A: -1}\nthreshold: 0", "invalid"),
        ("excite: [A and B]\nthreshold: 1", "invalid"),
        ("excite: [y]\nthreshold: 1", "invalid"),
    ],
)
def test_unusual_answer_has_expected_status(answer, status):
    assert pose(KIND, "formula: A and B").check(answer).status == status


@pytest.mark.parametrize(
    ("table", "answer", "code"),
    [
        ("00--0001", "excite: [x1, x2, x3]\nthreshold: 1", "and-or-swapped"),
        ("00010111", "excite: [x1, x2, x3]\nthreshold: 1", "rule-at-zero"),
        ("00001111", "excite: [x1, x1, x1]\ninhibit: [x2]\nthreshold: 1", "inhibition-as-weight"),
        ("1000", "excite: [x1, x2]\nthreshold: 1", "output-inverted"),
    ],
)
def test_common_mistake_is_diagnosed(table, answer, code):
    assert get_codes(pose(KIND, {"table": table}).check(answer)) == ["wrong-output", code]


def test_none_is_no_inhibitor_unless_an_input_has_that_name():
    answer = "{excite: [A], inhibit: none, threshold: 1}"
    assert pose(KIND, "formula: A").check(answer).status == "correct"
    assert pose(KIND, "formula: A and not none").check(answer).status == "correct"
    assert (
        pose("mcp/unweight", "{weights: [1], threshold: 0}").check("{inhibit: None, threshold: 0}").credit
        == 1
    )
