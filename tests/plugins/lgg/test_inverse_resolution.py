"""lgg/inverse-resolution accepts every clause with the given resolvent, and names each mistake."""

from fractions import Fraction

import pytest

from grader.testing import SheetError, pose
from grader_lgg.prolog.writer import write_clause, write_term
from grader_lgg.solvers.resolution import negate_literal
from tests.plugins.lgg.problems import list_codes
from tests.support.no_knowledge import MAX_MEAN_CREDIT, generate_questions, measure_mean_credit

KIND = "lgg/inverse-resolution"
RULE = {"resolvent": "h(X) :- p(X), q(X), r(X)", "parent": "s(X) :- p(X), q(X)"}
PROPOSITIONS = {"resolvent": "a ; b", "parent": "a ; b ; g", "count": 2}


@pytest.mark.parametrize(
    ("resolvent", "parent", "clause"),
    [
        pytest.param(*RULE.values(), "h(Y) :- r(Y), s(Y), p(Y)", id="shared literal"),
        pytest.param("p(a) :- r(a)", "p(X) :- q(X), r(X)", "q(a)", id="parent has the negative literal"),
        pytest.param("a ; b :- c", "a ; g", "b :- c, g", id="not Horn"),
        pytest.param("h(X)", "p(f(X))", "h(Y) :- p(X)", id="renamed apart"),
        pytest.param("h(a)", "p(a, b)", "h(X) :- p(X, _)", id="anonymous variable"),
        pytest.param("{}", "p(X) ; p(Y)", ":- p(Z), p(W)", id="both are factored"),
        pytest.param("h(b) :- p(a)", "p(b)", "h(X) :- p(a), p(X)", id="second complementary pair"),
    ],
)
def test_clause_with_the_resolvent_is_correct(resolvent, parent, clause):
    question = pose(KIND, {"resolvent": resolvent, "parent": parent})
    assert question.check({"clauses": [clause]}).status == "correct"
    assert question.check(question.solution_text).status == "correct"


@pytest.mark.parametrize(
    "text",
    [
        "h(X) :- s(X), r(X)",
        "h(X) :- s(X), r(X).",
        "[h(X) :- s(X), r(X)]",
        "[h(X) :- s(X), r(X), h(X) :- s(X), r(X), p(X)]",
        "s(X), r(X) -> h(X)",
        "{h(X), ¬s(X), ¬r(X)}",
        "\n  - {h(X), ~s(X), ~r(X)}",
        "|\n  h(X) :- s(X),\n    r(X)",
        "|\n  h(X) :- s(X), r(X)\n  h(X) :- s(X), r(X), p(X)",
    ],
)
def test_commas_of_a_clause_do_not_split_it(text):
    assert pose(KIND, RULE).check(f"clauses: {text}").status == "correct"


def test_one_line_that_may_hold_two_clauses_is_ambiguous():
    assert list_codes(pose(KIND, PROPOSITIONS).check("clauses: [a :- g, b]")) == ["ambiguous-list"]


@pytest.mark.parametrize(
    ("given", "clause", "code", "resolvents"),
    [
        (RULE, "h(X) :- s(X)", "too-general", ["h(Y) :- p(Y), q(Y)"]),
        (RULE, "h(1) :- s(1), r(1)", "wrong-resolvent", ["h(1) :- r(1), p(1), q(1)"]),
        (RULE, "h(X) ; s(X) :- r(X)", "same-sign", []),
        (RULE, "h(X) :- r(X)", "no-resolvent", []),
        ({"resolvent": "h", "parent": "p(X, X)"}, "h :- p(Y, f(Y))", "no-resolvent", []),
        (
            {"resolvent": "b ; h", "parent": "a ; b"},
            "h :- a, b",
            "wrong-resolvent",
            ["h ; b :- b", "h ; a :- a"],
        ),
        ({"resolvent": "h :- b", "parent": "a :- b"}, "h ; c :- a, c", "several-pairs", ["h ; c :- c, b"]),
    ],
)
def test_mistake_shows_the_real_resolvents(given, clause, code, resolvents):
    result = pose(KIND, given).check({"clauses": [clause]})
    assert (result.status, list_codes(result)) == ("wrong", [code])
    assert result.findings[0].witness["resolvents"] == resolvents


@pytest.mark.parametrize(
    ("clauses", "credit", "codes"),
    [
        (["a :- g", "b :- g"], 1, []),
        (["a :- g", "b :- g", ":- g"], 1, []),
        (["a :- g"], Fraction(1, 2), ["too-few-clauses"]),
        (["a ; b :- g", "b ; a :- g"], Fraction(1, 2), ["equivalent-clauses"]),
        (["a :- g", "b :- g", "c", "d"], Fraction(1, 2), ["no-resolvent"] * 2),
    ],
)
def test_credit_is_share_of_distinct_correct_clauses(clauses, credit, codes):
    result = pose(KIND, PROPOSITIONS).check({"clauses": clauses})
    assert (result.credit, list_codes(result)) == (credit, codes)


def test_redundant_literal_makes_no_new_clause():
    answer = {"clauses": ["h(X) :- s(X), r(X)", "h(Y) :- s(Y), r(Y), r(Z)"]}
    assert list_codes(pose(KIND, RULE | {"count": 2}).check(answer)) == ["equivalent-clauses"]


@pytest.mark.parametrize(
    ("parents", "codes"),
    [
        (["p(a) :- q", "q"], []),
        (["q(a)", "p(X) :- q(X)"], []),
        (["p(a)", "p(X) :- p(X)"], ["tautology"]),
        (["p(a)", "p(a)"], ["no-resolvent"]),
        (["p(a)"], ["wrong-length"]),
    ],
)
def test_two_parents_are_checked_together(parents, codes):
    result = pose(KIND, "resolvent: p(a)").check({"parents": parents})
    assert (result.status == "correct", list_codes(result)) == (not codes, codes)


@pytest.mark.parametrize(
    "given",
    [
        PROPOSITIONS | {"count": 4},
        {"resolvent": "g(a, b)", "parent": "f(b, c)", "count": 6},
        {"resolvent": "g", "parent": "f(X)", "count": 20},
        {
            "resolvent": "R(B, x) ∨ P(x, A)",
            "parent": "S(B, y) ∨ R(z, x)",
            "count": 4,
            "variables": "lowercase",
        },
        {"resolvent": "link(_) :- link(_), link1"},
        {"resolvent": "{}"},
        {"resolvent": "h :- p(a)", "parent": "p(a)"},
    ],
)
def test_solver_finds_enough_clauses(given):
    question = pose(KIND, given)
    assert question.check(question.solution_text).status == "correct"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"resolvent": "a", "parent": "b ; c"}, "No clause resolves"),
        (PROPOSITIONS | {"count": 5}, "finds only 4"),
        ({"resolvent": "a", "count": 2}, "requires `parent`"),
    ],
)
def test_unsolvable_problem_is_refused(given, message):
    with pytest.raises(SheetError, match=message):
        pose(KIND, given)


def test_exponential_resolvent_is_truncated():
    left = ", ".join(f"X{index + 1}, X{index + 1}" for index in range(60))
    right = ", ".join(f"Y{index + 1}, f(Y{index}, Y{index})" for index in range(60))
    question = pose(KIND, {"resolvent": "h(a)", "parent": f"p({right})"})
    assert list_codes(question.check({"clauses": [f"h(X60) :- p({left})"]})) == ["wrong-resolvent"]


def test_exponentially_many_factors_require_review():
    clause = "b :- " + ", ".join(f"p(X{index})" for index in range(300))
    assert pose(KIND, "resolvent: a\nparent: p(X)").check({"clauses": [clause]}).status == "undecided"


def write_tautology(problem):
    return f"{write_term(problem.resolvent[0])} :- {write_term(problem.resolvent[0])}"


CLAUSE_STRATEGIES = {
    "resolvent and parent": lambda problem: [problem.resolvent, problem.parent],
    "their union": lambda problem: [problem.literals],
    "parent's head appended": lambda problem: [(*problem.resolvent, negate_literal(problem.parent[0]))],
    "parent negated": lambda problem: [(negate_literal(literal),) for literal in problem.parent],
    "tautology": lambda problem: [(problem.parent[0], negate_literal(problem.parent[0]))],
    "empty clause": lambda _: [(), ()],
}


@pytest.mark.parametrize("strategy", CLAUSE_STRATEGIES.values(), ids=CLAUSE_STRATEGIES)
def test_clauses_without_knowledge_earn_little(strategy):
    def answer_question(question):
        return {"clauses": list(map(write_clause, strategy(question.problem)))}

    assert measure_mean_credit(answer_question, generate_questions(KIND)) <= MAX_MEAN_CREDIT


@pytest.mark.parametrize("write_second", [write_tautology, lambda problem: write_clause(problem.resolvent)])
def test_copied_resolvent_as_parent_earns_little(write_second):
    def answer_question(question):
        return {"parents": [write_clause(question.problem.resolvent), write_second(question.problem)]}

    questions = generate_questions(KIND, "{parent: no}")
    assert measure_mean_credit(answer_question, questions) <= MAX_MEAN_CREDIT
