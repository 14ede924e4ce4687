import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.storage.errors import SheetError
from grader.testing import pose
from tests.benchmarks.workloads.boolean import make_input_names
from tests.oracles import boolean as oracle
from tests.oracles.boolean import NAMES, get_codes

KIND = "cnf/convert"
forms = st.sampled_from(["cnf", "dnf"])
OPERATORS = {"cnf": ("or", "and"), "dnf": ("and", "or")}


def is_in_form(tree, operators):
    """Return True if the operators of `tree` nest in the order of `operators`, with the last outermost."""
    if isinstance(tree, str) or (tree[0] == "not" and isinstance(tree[1], str)):
        return True
    if tree[0] not in operators:
        return False
    return all(is_in_form(operand, operators[: operators.index(tree[0]) + 1]) for operand in tree[1:])


@given(oracle.formula_trees(), forms, st.data())
def test_answer_is_correct_only_if_equivalent_and_in_form(tree, form, data):
    table = data.draw(
        oracle.perturbed_tables(
            oracle.build_truth_table(lambda bits: oracle.evaluate_tree(tree, bits), NAMES)
        )
    )
    result = pose(KIND, {"table": table, "inputs": NAMES, "form": form}).check(
        {"formula": oracle.format_tree(tree)}
    )
    if is_in_form(tree, OPERATORS[form]):
        oracle.assert_matches_brute_force(result, NAMES, table, lambda bits: oracle.evaluate_tree(tree, bits))
    else:
        assert result.credit == 0
        assert get_codes(result)[-1] in ("not-in-form", "other-form")


@given(oracle.formula_trees(), forms, st.sampled_from([0, 30]))
def test_solution_is_equivalent_and_in_form(tree, form, unused_input_count):
    question = pose(
        KIND,
        {
            "formula": oracle.format_tree(tree),
            "inputs": NAMES + make_input_names(unused_input_count),
            "form": form,
        },
    )
    text, (inner, outer) = question.solution["formula"], OPERATORS[form]
    group = rf"(not )?\w( {inner} (not )?\w)*"
    assert re.fullmatch(rf"{group}|(\({group}\)|(not )?\w)( {outer} (\({group}\)|(not )?\w))*", text)
    assert all(
        bool(eval(text, {}, bits)) == oracle.evaluate_tree(tree, bits)
        for bits in oracle.list_assignments(NAMES)
    )
    assert question.worked_solution


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("((C' + A') * ((B + A') + B)) * (B + B')", []),
        ("A -> (B and not C)", ["not-in-form"]),
        ("not (A and not B) and not (A and C)", ["not-in-form"]),
        ("(not A or not not B) and (not A or not C)", ["not-in-form"]),
        ("not A or B and not C", ["other-form"]),
        ("A and (not B or C)", ["not-equivalent", "negated"]),
        ("1", ["not-equivalent"]),
        ("A", ["not-equivalent"]),
    ],
)
def test_copied_constant_or_unfinished_formula_earns_nothing(formula, expected):
    result = pose(KIND, "formula: A -> (B and not C)").check({"formula": formula})
    assert (result.credit, get_codes(result)) == (not expected, expected)


def test_oversized_normal_form_is_a_sheet_error():
    with pytest.raises(SheetError, match="2,000 clauses"):
        pose(KIND, {"formula": " xor ".join(make_input_names(30))})
