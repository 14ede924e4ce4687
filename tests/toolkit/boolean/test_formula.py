from functools import reduce

import pytest
from hypothesis import given

from grader.api import BadSyntax
from grader.toolkit.boolean.formula import parse_formula
from grader.toolkit.boolean.target_shape import make_target
from tests.oracles.boolean import NAMES, build_truth_table, evaluate_tree, format_tree, formula_trees


def compute_outputs(text, inputs="ABC"):
    return make_target(parse_formula(text, list(inputs)), inputs=tuple(inputs)).outputs


@given(formula_trees())
def test_formula_agrees_with_oracle(tree):
    assert compute_outputs(format_tree(tree), NAMES) == build_truth_table(
        lambda bits: evaluate_tree(tree, bits), NAMES
    )


@pytest.mark.parametrize(
    ("canonical", "spellings"),
    [
        ("not A", ["¬A", "!A", "~A", "A'", "A’", "NOT A", r"\neg A", r"\lnot A", r"$\overline{A}$", "A'''"]),
        ("A and B", ["A∧B", "A & B", "A*B", "A && B", "A·B", r"A \land B", r"A\wedge B", r"A /\ B"]),
        ("A or B", ["A∨B", "A | B", "A+B", "A || B", r"\left( A \lor B \right)", r"A \vee B", "[A Or B]"]),
        ("A xor B", ["A ⊕ B", r"A \oplus B"]),
        ("A -> B", ["A→B", "A => B", "A –> B", r"A \to B", r"A \rightarrow B", r"A \Rightarrow B"]),
        ("A <-> B", ["A↔B", "A <=> B", r"A \leftrightarrow B", r"A \iff B"]),
        ("1", ["true", "True", r"\top", "⊤", "atleast(0, A)"]),
        ("0", ["false", r"\bot", "⊥", "atleast(2, A)"]),
        ("(not A) and B", ["not A and B"]),
        ("not (A and B)", ["(A and B)'", r"\overline{A \land B}"]),
        ("(A and B) xor C", ["A and B xor C"]),
        ("A or (B xor C)", ["A or B xor C"]),
        ("(A nand B) and C", ["A nand B and C"]),
        ("(A or B) nor C", ["A or B nor C"]),
        ("(A or B) -> C", ["A or B -> C"]),
        ("A -> (B -> C)", ["A -> B -> C"]),
        ("A <-> (B -> C)", ["A <-> B -> C"]),
    ],
)
def test_spellings_and_precedence(canonical, spellings):
    assert [compute_outputs(spelling) for spelling in spellings] == [compute_outputs(canonical)] * len(
        spellings
    )


def test_subscripts_may_be_typed_in_any_way():
    assert compute_outputs("x_1 and x_{2} and x₃", ["x1", "x2", "x3"]) == "00000001"


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("A ^ B", "`and` or `xor`"),
        ("A v B", "Write `or`"),
        ("-A", "Write `not`"),
        ("AB + C", "`A and B`"),
        ("A B", "operator is missing"),
        ("a or B", "Did you mean `A`?"),
        ("A or 2", "only numbers"),
        ("atleast(A, B)", "whole number"),
        ("atleast(1 or 1, B)", "whole number"),
        ("atleast(1)", "whole number"),
        ("__import__('os')", "column"),
    ],
)
def test_syntax_error_has_a_hint(text, hint):
    with pytest.raises(BadSyntax) as error:
        compute_outputs(text)
    assert hint in str(error.value)


def test_deep_and_long_formulas_need_no_recursion():
    assert compute_outputs(reduce(lambda inner, _: f"not ({inner})", range(1000), "A")) == compute_outputs(
        "A"
    )
    assert compute_outputs(" -> ".join(["A"] * 10_000)) == compute_outputs("1")
