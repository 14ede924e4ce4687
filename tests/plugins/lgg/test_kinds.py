"""Marks, settings and limits of the five kinds."""

import random
from fractions import Fraction

import pytest

from grader.render.text import render_text
from grader.testing import SheetError, pose
from grader_lgg.kinds import lgg_checker
from grader_lgg.solvers.subsumption import create_budget
from tests.plugins.lgg.problems import (
    CLAUSES,
    REDUCE,
    RELATIVE,
    SUBSUMES,
    TERMS,
    collect_parameters,
    list_codes,
    render_hints,
)


@pytest.mark.parametrize(
    ("kind", "given", "answer"),
    [
        ("terms", "terms: [f(a), f(b)]\nask: [lgg, substitution]", "lgg: X\nsubstitution: X/{f(a), f(b)}"),
        ("terms", TERMS, "lgg: f(g(a, b), [1, 2, [3, 4], 5], 1 + 2 * 6)\nsubstitution: {}"),
        ("terms", TERMS, "substitution: X/{b, h(x,y)}, Y/{[], [5]}, W/{[5], []}, Z/{2*6, 6}"),
        ("clauses", CLAUSES + "ask: [lgg, substitution]", "lgg: :- true\nsubstitution: {}"),
        ("clauses", CLAUSES + "form: reduced", "lgg: q(_)"),
        ("clauses", CLAUSES, "lgg: q(f(X)) ; p(X, Y) ; r(Y, Z)"),
        ("subsumes", SUBSUMES, "subsumes: no\nsubstitution: X/a, Y/B, Z/c"),
        ("subsumes", SUBSUMES, "substitution: X/a, Y/B, Z/c"),
        ("subsumes", "general: p(a)\nspecific: p(X)", "subsumes: yes\nsubstitution: X/a"),
        ("reduce", REDUCE, REDUCE),
        ("reduce", REDUCE, REDUCE.replace("Z", "_") + ", m(Y)"),
        ("reduce", REDUCE, "clause: h(X)"),
        ("relative", RELATIVE + "nonground", "lgg: h(X, Y)"),
        ("relative", RELATIVE + "nonground", "lgg: h(a, b) :- e(a, b), e(c, d), m(a), m(c)"),
    ],
)
def test_trivial_answer_earns_no_credit(kind, given, answer):
    result = pose(f"lgg/{kind}", given).check(answer)
    assert (result.status, result.credit) == ("wrong", 0)
    assert result.findings


@pytest.mark.parametrize(
    ("terms", "lgg", "substitution", "status"),
    [
        ("f(a, b), f(c, d)", "f(X, Y)", "{X: [a, c], Y: [b, d]}", "correct"),
        ("f(a, b), f(c, d)", "f(X, Y)", "{X/{a, c}, Y/{b, d}, Z/{e}}", "correct"),
        ("f(a, b), f(c, d)", "f(X, Y)", "X/{c, a}, Y/{d, b}", "partial"),
        ("f(a, b), f(c, d)", "f(X, Y)", "X/{a, c, e}, Y/{b, d}", "partial"),
        ("f(a, b), f(c, d)", "f(X, Y)", "X/{a, c}, Y/{b", "partial"),
        ("f(a, b), f(c, d)", "f(X, Y)", "X/{_, _}, Y/{P, Q}", "partial"),
        ("f(a, b), f(c, d)", "f(X, Y)", "X/{Z, c}, Y/{b, d}, Z/{a, a}", "partial"),
        ("f(a, b), f(c, d)", "f(_, _)", "{}", "partial"),
        ("f(a, b), f(c, d)", "f(_, _)", "_/{a, c}, _/{b, d}", "correct"),
        ("f(X, Y), f(Y, X)", "f(Y, X)", "Y/{X, Y}, X/{Y, X}", "correct"),
        ("f(X, a), f(X, b)", "f(X, Y)", "Y/{a, b}", "correct"),
        ("f(X, a), f(X, b)", "f(Z, Y)", "Y/{a, b}", "partial"),
        ("f(_, _), f(a, a)", "f(X, Y)", "{X: [_, a], Y: [_, a]}", "correct"),
        ("f(_, _), f(a, a)", "f(X, Y)", "X/{a, a}, Y/{_, a}", "partial"),
        ("f([1 | T]), f(b)", "f(X)", "\n  X: [[1 | T], b]", "correct"),
        ("f(a), f(a)", "f(a)", "", "correct"),
        ("f(a), f(b), f(c)", "f(X)", "X/{a, b, c}", "correct"),
        ("f(a), f(b)", "f(X", "X/{a, b}", "invalid"),
    ],
)
def test_substitution_is_applied_to_answer_simultaneously(terms, lgg, substitution, status):
    question = pose("lgg/terms", f"terms: [{terms}]\nask: [lgg, substitution]")
    assert question.check(question.solution_text).status == "correct"
    assert question.check(f"lgg: {lgg}\nsubstitution: {substitution}").status == status


@pytest.mark.parametrize(
    ("general", "specific", "substitution", "status"),
    [
        ("p(X, _)", "p(a, b)", "X/a", "correct"),
        ("p(X, X)", "p(_, _) ; p(a, a)", "X/_", "partial"),
        ("p(X, Y)", "p(_, _)", "X/_, Y/_", "correct"),
        ("p(X, Y)", "p(X, Y) :- q", "{}", "correct"),
        ("p(a)", "p(a) :- q", "", "correct"),
        ("X", "f(X)", "X/f(X)", "correct"),
        ("[A | B]", "[1, 2]", "A/1, B/[2]", "correct"),
        ("[A, A]", "[1, 2]", "A/1", "wrong"),
        ("1", "X", "", "wrong"),
        ("p(X)", "p([a])", "{X: [a]}", "correct"),
    ],
)
def test_subsumption_handles_terms_underscores_and_ground_clauses(general, specific, substitution, status):
    question = pose("lgg/subsumes", {"general": general, "specific": specific})
    assert question.check(question.solution_text).status == "correct"
    assert question.check(f"subsumes: yes\nsubstitution: {substitution}").status == status


@pytest.mark.parametrize(
    "lgg",
    [
        "p(X) <- q(X) ^ r(X)",
        "p(X) :- q(X) /\\ r(X)",
        "p(X) ← q(X) & r(X)",
        "lgg(C1, C2) = p(X) :- q(X), r(X)",
        "clause = p(X) :- q(X), r(X)",
    ],
)
def test_clauses_given_as_program_accept_textbook_notation(lgg):
    question = pose("lgg/clauses", "clauses: |\n  p(a) :- q(a), r(a).\n  p(b) :-\n    q(b),\n    r(b).")
    assert question.check(f"lgg: {lgg}").status == "correct"


@pytest.mark.parametrize(
    ("kind", "given", "lgg"),
    [
        ("terms", "terms: |\n  [a, b]\n  [a, c]", "[a, X]"),
        ("terms", "terms: [theta = 1, theta = 2]", "theta = X"),
        ("terms", "terms: [\\+(is), \\+(is)]", "\\+ is"),
        ("relative", "examples: d(m). d(e).\nbackground: f(m). f(e).\nkeep: nonground", "d(X) :- f(X)"),
    ],
)
def test_input_resembling_other_syntax_is_parsed_as_term(kind, given, lgg):
    assert pose(f"lgg/{kind}", given).check(f"lgg: {lgg}").status == "correct"


def test_space_in_neck_operator_has_status_invalid():
    result = pose("lgg/clauses", CLAUSES).check("lgg: q(f(X)) : - p(X, Y)")
    assert result.status == "invalid"
    assert list_codes(result) == ["syntax"]
    assert "`:-`" in result.findings[0].message


def test_unreduced_lgg_earns_half_of_its_criterion():
    question = pose("lgg/clauses", CLAUSES + "form: reduced\nask: [lgg, substitution]")
    answer = (
        "lgg: q(f(X)) :- p(X,Y), r(Y,Z), r(W,Z)\nsubstitution: X/{a,x}, Y/{b,y}, Z/{c,z}, W/{b,w}, E/{e,z}"
    )
    result = question.check(answer)
    assert (result.credit, list_codes(result)) == (Fraction(3, 4), ["not-reduced", "unused-binding"])


@pytest.mark.parametrize(
    ("clauses", "lgg"), [("'p(a) :- r(a)', 'q(b) :- r(b)'", ":- r(X)"), ("p(a), q(a)", ":- true")]
)
def test_lgg_of_different_heads_has_no_head(clauses, lgg):
    question = pose("lgg/clauses", f"clauses: [{clauses}]")
    assert question.solution == {"lgg": lgg}
    assert question.check(f"lgg: {lgg}").status == "correct"


@pytest.mark.parametrize(
    ("variables", "john", "mary"), [("lowercase", "John", "Mary"), ("[x, y]", "john", "mary")]
)
def test_lowercase_convention_applies_to_solution_and_answer(variables, john, mary):
    question = pose("lgg/terms", f"terms:\n- Knows({john}, x)\n- Knows({mary}, x)\nvariables: {variables}")
    assert question.solution == {"lgg": "Knows(y, x)"}
    assert question.check("lgg: Knows(x1, x2)").status == "correct"
    assert list_codes(question.check("lgg: Knows(X, y)")) == ["not-a-generalisation", "constant-for-variable"]


@pytest.mark.parametrize(
    ("kind", "given", "expected_text"),
    [
        ("clauses", "clauses: [p(X) :- q(X), r(X), p(a)]", "one item or two"),
        ("subsumes", "general: p(X), q(X)\nspecific: p(a)", "comma in the head"),
        ("terms", "terms: [f(a)]", "at least 2"),
        ("terms", "terms:\n- f(a\n- f(b)", "Add `)`"),
        ("terms", "terms: [P(x), P(a)]", "`variables`"),
        ("terms", "terms: [a, b]\nvariables: lower", "`lowercase`"),
        ("terms", "terms: [a, b]\nask: [substitution]", "`lgg` must be asked for"),
        ("relative", "examples: [p(X), p(a)]\nbackground: []\nkeep: all", "not a ground fact"),
        ("relative", "examples: [p(b), p(a)]\nbackground: [q(a)]", "`keep` is missing"),
        (
            "clauses",
            {"clauses": [":- " + ", ".join(f"e({n})" for n in range(150))] * 2, "form": "reduced"},
            "too large",
        ),
    ],
)
def test_invalid_sheet_error_names_cause(kind, given, expected_text):
    with pytest.raises(SheetError) as raised:
        pose(f"lgg/{kind}", given)
    assert expected_text in raised.value.findings[0].message


def test_worked_solutions_show_pairs_product_and_reduction():
    lines = [
        " ".join(line.split())
        for line in render_text(pose("lgg/clauses", CLAUSES).worked_solution).split("\n")
    ]
    assert {"body r(b, e) r(w, z) r(W, V)", "b w W", "q(f(X)) :- p(X, Y), r(Y, Z)"} <= set(lines)
    assert any("W/Y, V/Z" in line for line in lines)


def test_long_list_is_graded_with_short_finding():
    items = ", ".join(["a"] * 20_000)
    question = pose("lgg/terms", {"terms": [f"[{items}, b, c]", f"[{items}, c, b]"]})
    assert question.check({"lgg": f"[{items}, X, Y]"}).status == "correct"
    result = question.check({"lgg": f"[{items}, X, X]"})
    assert ("number", 20_002) in collect_parameters(result.findings[0].message)
    assert len(render_hints(result)) < 600


def test_pigeonhole_search_has_status_undecided(monkeypatch):
    def write_clique(size, name):
        return ":- " + ", ".join(
            f"e({name}{i}, {name}{j})" for i in range(size) for j in range(size) if i != j
        )

    monkeypatch.setattr(lgg_checker, "create_budget", lambda: create_budget(300_000))
    question = pose("lgg/clauses", {"clauses": [write_clique(11, "c"), ":- e(a, a)"]})
    assert question.check({"lgg": write_clique(12, "X")}).status == "undecided"
    assert question.check({"lgg": write_clique(11, "X")}).status == "correct"


def test_clause_over_literal_limit_has_status_undecided():
    body = ", ".join(f"r(Y, Z{number})" for number in range(20_000))
    assert pose("lgg/clauses", CLAUSES).check({"lgg": f"q(f(X)) :- p(X, Y), {body}"}).status == "undecided"


def test_verdict_is_kept_when_diagnosis_exceeds_step_limit(monkeypatch):
    monkeypatch.setattr(lgg_checker, "create_diagnosis_budget", lambda: create_budget(0))
    question = pose("lgg/clauses", CLAUSES)
    assert list_codes(question.check("lgg: q(f(X)) :- p(X, X)")) == ["not-a-generalisation"]
    assert list_codes(question.check("lgg: q(f(X))")) == ["too-general"]


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        ("terms", TERMS),
        ("terms", "terms:\n- P(x, _, A)\n- P(x, B, _)\nvariables: lowercase\nask: [lgg, substitution]"),
        ("clauses", CLAUSES + "form: reduced\nask: [lgg, substitution]"),
        ("subsumes", SUBSUMES),
        ("subsumes", "general: '[A, _ | B]'\nspecific: '[_, 1]'"),
        ("reduce", REDUCE),
        ("relative", RELATIVE + "fewer_variables"),
    ],
)
def test_mutated_answer_is_graded_without_plugin_error(kind, given):
    rng, question, outcomes = random.Random(13), pose(f"lgg/{kind}", given), set()
    insertions = [
        *"XYZ_axy1,;()[]{}|/ ",
        "",
        "",
        ":-",
        "f(X)",
        ", p(X, _)",
        "\n  X: [a, _]",
        "\n  '': [a, b]",
    ]
    for _ in range(400):
        text = question.solution_text
        for _ in range(rng.randint(1, 2)):
            index = rng.randrange(len(text) + 1)
            text = text[:index] + rng.choice(insertions) + text[index + rng.choice([0, 1, 1, 99]) :]
        result = question.check(text)
        assert result.status == "correct" or result.findings or result.status == "blank", text
        outcomes.add(result.status)
    assert {"correct", "invalid"} <= outcomes <= {"correct", "partial", "wrong", "invalid", "blank"}
