"""Clauses and substitutions in the usual notations earn their marks, and ambiguous text is not marked."""

import random
from textwrap import indent

import pytest

from grader.testing import SheetError, pose
from grader_lgg.kinds.notations import CLAUSE
from tests.oracles import term_trees

CLAUSES = "clauses: ['h(a) :- p(a), q(a)', 'h(c) :- p(c), q(c)']"
TERMS = "terms: ['f(a, [b])', 'f(g(c), -1)']\nask: [lgg, substitution]"
CLAUSE_SPELLINGS = [
    *(f"p(X) ∧ q(X) {arrow} h(X)" for arrow in ("→", "->", "=>", "⇒", "⟹", "-->", "==>")),
    *(f"h(X) {arrow} p(X), q(X)" for arrow in ("←", "<-", "⇐")),
    "p(X), q(X) -> h(X).",
    "(p(X)&q(X))->h(X)",
    "p(X) ^ q(X) => h(X)",
    "p(X) → h(X) ∨ ¬q(X)",
    "p(X)->~q(X)|h(X)",
    "h(X) ∨ ¬p(X) ∨ ¬q(X)",
    "¬p(X) v ¬q(X) v h(X)",
    "~p(X) | ~q(X) | h(X)",
    "~(p(X))\\/~q(X)\\/h(X)",
    "¬(p(X) ∧ q(X)) ∨ ¬¬h(X)",
    "-p(X) | -q(X) | h(X)",
    "h(X) ; \\+ p(X) ; not(q(X))",
    "{h(X), ¬p(X), ¬q(X)}",
    "{~p(X),~q(X),h(X)}",
    "C = {h(X), ¬p(X), ¬q(X)}",
    "[h(X), ~p(X), ~q(X)]",
    "['h(X)', \"¬p(X)\", '~q(X)']",
    "\n  - h(X)\n  - ¬p(X)\n  - ¬q(X)",
    '"{h(X), ¬p(X), ¬q(X)}"',
    "'p(X), q(X) -> h(X)'",
]
SUBSTITUTION_SPELLINGS = [
    "θ1 = {X/a, Y/[b]}, θ2 = {X/g(c), Y/-1}",
    "θ2 = {X/g(c), Y/-1}; θ1 = {X/a, Y/[b]}.",
    "theta1 = {X=a, Y=[b]} and theta_2 = {X=g(c), Y=-1}",
    "Theta 1: X/a, Y/[b]\nTheta 2: X/g(c), Y/-1",
    "σ₁ = {X↦a, Y↦[b]}\nσ₂ = {X↦g(c), Y↦-1}",
    "θ = {X/a, Y/[b]}, σ = {X/g(c), Y/-1}",
    "S1 = [X/a, Y/[b]], S2 = [X/g(c), Y/-1]",
    "θ1 = {X:=a, Y:=[b]}, θ2 = {X:=g(c), Y:=-1}",
    "θ1 = {X := a, Y := [b]}\nθ2 = {X := g(c), Y := -1}",
    "θ1 = {X: a, Y: [b]}\nθ2 = {X: g(c), Y: -1}",
    "{θ1 = {X/a, Y/[b]}, θ2 = {X/g(c), Y/-1}}",
    "{X/a, Y/[b]}, {X/g(c), Y/-1}",
    "{X->a, Y->[b]}\n{X->g(c), Y-> -1}",
    "X/a, Y/[b]\nX/g(c), Y/-1",
    "X/a, Y/[b]; X/g(c), Y/-1",
    "1. {X/a, Y/[b]}\n2. {X/g(c), Y/-1}",
    "[{X/a, Y/[b]}, {X/g(c), Y/-1}]",
    "[{X: a, Y: [b]}, {X: g(c), Y: -1}]",
    "['X/a, Y/[b]', 'X/g(c), Y/-1']",
    "- {X/a, Y/[b]}\n- {X/g(c), Y/-1}",
    "- θ1 = {X/a, Y/[b]}\n- θ2 = {X/g(c), Y/-1}",
    '- "θ1 = {X/a, Y/[b]}"\n- "θ2 = {X/g(c), Y/-1}"',
    "- X: a\n  Y: '[b]'\n- X: 'g(c)'\n  Y: -1",
    "θ1: {X/a, Y/[b]}\nθ2: {X↦g(c), Y↦-1}",
    "θ1: {X/a, Y/[b]}, θ2: {X/g(c), Y/-1}",
    "θ1: {X:=a, Y:=[b]}\nθ2: {X:=g(c), Y:=-1}",
    "1: [X/a, 'Y/[b]']\n2: [X/g(c), Y/-1]",
    "input 1:\n  X: a\n  Y: [b]\ninput 2:\n  X: g(c)\n  Y: -1",
    "θ1:\n  - X/a\n  - Y/[b]\nθ2:\n  - X/g(c)\n  - Y/-1",
    '{"θ1": {"X": "a", "Y": "[b]"}, "θ2": {"X": "g(c)", "Y": "-1"}}',
    "X: [a, g(c)]\nY: [[b], -1]",
    "θ: {X/{a, g(c)}, Y/{[b], -1}}",
]


def format_answer(lgg, substitution):
    return f"lgg: {lgg}\nsubstitution:\n{indent(substitution, '  ')}"


def is_ambiguous(result):
    return any(finding.is_ambiguous for finding in result.findings) and not result.grading_findings


@pytest.mark.parametrize("clause", CLAUSE_SPELLINGS)
@pytest.mark.parametrize(
    ("kind", "given", "key"),
    [
        ("clauses", CLAUSES, "lgg"),
        ("reduce", "clause: h(X) :- p(X), q(X), q(Y)", "clause"),
        (
            "relative",
            "examples: h(a). h(c).\nbackground: p(a). p(c). q(a). q(c).\nkeep: head_variables",
            "lgg",
        ),
    ],
    ids=["clauses", "reduce", "relative"],
)
def test_clause_spelling_in_answer_is_accepted(kind, given, key, clause):
    question = pose(f"lgg/{kind}", given)
    assert question.check(f"{key}: {clause}").status == "correct"
    assert question.check(f"{key}: {clause.replace('q(X)', 'q(Y)')}").status == "wrong"


@pytest.mark.parametrize(
    "clause", ["p(X), q(X) -> h(X)", "p(X) ∧ q(X) => h(X)", "~p(X) | h(X) | ~q(X)", "{h(X), ¬p(X), ¬q(X)}"]
)
def test_clause_spelling_in_given_is_accepted(clause):
    expected = {"lgg": "h(X) :- p(X), q(X)"}
    first, second = clause.replace("X", "a"), clause.replace("X", "c")
    assert pose("lgg/clauses", f"clauses:\n- {first}\n- {second}").solution == expected
    assert pose("lgg/reduce", f"clause: {clause}").solution == {"clause": expected["lgg"]}
    question = pose("lgg/subsumes", f"general: {clause}\nspecific: h(a) :- q(a), p(a), r(a)")
    assert question.solution == {"subsumes": "yes", "substitution": "X/a"}


def test_random_clauses_read_the_same_in_every_notation():
    rng = random.Random(3)
    for _ in range(300):
        clause = term_trees.draw_clause(rng, 4)
        heads, body = (
            [term_trees.write_tree(atom) for sign, atom in clause if sign == is_head]
            for is_head in (True, False)
        )
        literals = [("" if sign else rng.choice("¬~")) + term_trees.write_tree(atom) for sign, atom in clause]
        expected = set(CLAUSE.read(term_trees.write_clause(clause)))
        arrow = rng.choice(["→", "->", "=>"])
        for text in (
            f"{rng.choice([' ∧ ', ', ', '&']).join(body)} {arrow} {' ∨ '.join(heads)}",
            f"{' | '.join(heads)} ← {' ∧ '.join(body)}",
            rng.choice(["∨", "|", " \\/ "]).join(literals),
            "{" + ", ".join(literals) + "}",
        ):
            assert set(CLAUSE.read(text)) == expected, text


@pytest.mark.parametrize("clause", ["{}", "□", "∅", "true → false"])
def test_empty_clause_spelling_is_accepted(clause):
    assert pose("lgg/clauses", "clauses: [p(a), q(a)]").check({"lgg": clause}).status == "correct"


@pytest.mark.parametrize(
    ("clause", "status"),
    [
        ("h(X) → p(X) ∨ q(X)", "wrong"),
        ("{h(X), p(X), q(X)}", "wrong"),
        ("h(X) ← ¬p(X) ∧ ¬q(X)", "wrong"),
        ("{h(X) ∧ ¬p(X) ∧ ¬q(X)}", "invalid"),
        ("h(X) ; p(X), q(X) -> false", "invalid"),
        ("¬(p(X) ∨ q(X)) ∨ h(X)", "invalid"),
    ],
)
def test_other_formulas_earn_nothing(clause, status):
    assert pose("lgg/clauses", CLAUSES).check(f"lgg: {clause}").status == status


def test_negation_as_failure_stays_a_predicate():
    question = pose("lgg/clauses", {"clauses": ["h(a) :- \\+ p(a)", "h(c) :- \\+ p(c)"]})
    assert question.check({"lgg": "h(X) :- \\+ p(X)"}).status == "correct"
    assert question.check({"lgg": "h(X) ; p(X)"}).status == "wrong"
    assert is_ambiguous(question.check({"lgg": "h(X) :- ¬p(X)"}))


@pytest.mark.parametrize("clause", ["h(X) <= p(X), q(X)", "h(X) ∨ ¬X = Y"])
def test_ambiguous_clause_is_not_marked(clause):
    result = pose("lgg/clauses", CLAUSES).check({"lgg": clause})
    assert result.status == "invalid"
    assert is_ambiguous(result)


@pytest.mark.parametrize(
    ("general", "specific"), [("X => Y", "a => b"), ("X \\/ b", "a \\/ b"), ("[X]", "[a]")]
)
def test_terms_with_connectives_are_still_terms(general, specific):
    assert pose("lgg/subsumes", {"general": general, "specific": specific}).solution["subsumes"] == "yes"


def test_commas_before_an_arrow_do_not_split_a_given_clause():
    with pytest.raises(SheetError, match="one item or two"):
        pose("lgg/clauses", "clauses: [p(a), q(a) -> h(a), p(c), q(c) -> h(c)]")


@pytest.mark.parametrize("substitution", SUBSTITUTION_SPELLINGS)
def test_one_substitution_for_each_input_is_accepted(substitution):
    question = pose("lgg/terms", TERMS)
    assert question.check(format_answer("f(X, Y)", substitution)).status == "correct"
    assert question.check({"lgg": "f(X, Y)", "substitution": substitution}).status == "correct"
    result = question.check(format_answer("f(X, Y)", substitution.replace("g(c)", "g(a)")))
    assert [finding.code for finding in result.findings] == ["wrong-substitution"]
    assert result.findings[0].witness["input"] == 2


@pytest.mark.parametrize(
    ("given", "lgg", "substitution"),
    [
        ("terms: [f(X), f(a)]", "f(X)", "θ1 = {}, θ2 = {X/a}"),
        ("terms: [f(a), f(X), f(b)]", "f(X)", "{X/a}, ∅, {X/b}"),
        ("terms: [f(a), f(b)]", "f(X)", "θ1 = {X: a}\nθ2 = {X: b}"),
        ("terms: [f(a), f(b)]", "f(X)", "{X:=a}, {X:=b}"),
        ("terms: [f(a), f(b)]", "f(_)", "{_/a}, {_/b}"),
        ("terms: ['f([a, b])', f(c)]", "f(X)", "{X/[a, b]}, {X/c}"),
        ("terms: [F(A), F(B)]\nvariables: lowercase", "F(x)", "theta1 = {x/A}, theta2 = {x/B}"),
        ("terms: [f(Y/a), f(Z=b)]", "f(X)", "X = (Y/a, Z=b)"),
        ("terms: [f(Y/a), f(Z=b)]", "f(T1)", "T1: [Y/a, Z=b]"),
    ],
)
def test_substitution_with_identity_or_nested_syntax_is_accepted(given, lgg, substitution):
    question = pose("lgg/terms", f"{given}\nask: [lgg, substitution]")
    assert question.check(format_answer(lgg, substitution)).status == "correct"


@pytest.mark.parametrize(
    "substitution", ["X/a, X/g(c), Y/-1", "θ1 = {X/a}, θ1 = {X/g(c)}", "θ1 = {a/X, b/Y}, θ2 = {c/X, d/Y}"]
)
def test_ambiguous_substitution_is_not_marked(substitution):
    assert is_ambiguous(pose("lgg/terms", TERMS).check(format_answer("f(X, Y)", substitution)))


@pytest.mark.parametrize(
    "substitution", ["θ1 = {X/a}", "θ: {X/a}", "θ: {X: a}", "θ = {X: a}", "{X:=a}", "σ₁ = {X ↦ a}", "X: a"]
)
def test_named_substitution_for_subsumption_is_accepted(substitution):
    question = pose("lgg/subsumes", "general: p(X)\nspecific: p(a)")
    assert question.check(f"subsumes: yes\nsubstitution:\n  {substitution}").status == "correct"
