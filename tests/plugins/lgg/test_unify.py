"""lgg/unify accepts every form of a most general unifier, and names each mistake."""

import pytest

from grader.testing import SheetError, pose
from grader_lgg.prolog.writer import write_substitution
from grader_lgg.solvers.matching import iter_differences
from grader_lgg.solvers.terms import list_variables
from tests.plugins.lgg.problems import list_codes, render_hints
from tests.support.no_knowledge import MAX_MEAN_CREDIT, generate_questions, measure_mean_credit

CHAIN = ["p(X, Y, s(Y))", "p(s(V), W, s(s(V)))"]
CYCLIC = ["p(X, X)", "p(Y, f(Y))"]


def check_unifier(terms, text):
    return pose("lgg/unify", {"terms": terms}).check(f"unifier: {text}")


@pytest.mark.parametrize(
    "text",
    [
        "{X/s(V), Y/s(V), W/s(V)}",
        "X/s(V), Y/W, W/s(V)",
        "W/Y, Y/X, X/s(V)",
        "mgu = {X/s(V), Y/X, W/Y, V/V}",
        "{X ↦ s(Q), Y ↦ X, W ↦ X, V ↦ Q}",
        "X/s(V), Y/X, W/X, Unused/a",
        "{X: s(V), Y: W, W: s(V)}",
        "θ := {X/s(V), Y/X, W/X}",
        "θ = {X: s(V), Y: X, W: X}",
        "\n  - X/s(V)\n  - Y/X\n  - W/X",
        "{s(V)/X, W/Y, s(V)/W}",
        "|\n  s(V)/X\n  X/Y\n  X/W",
        "X = s(V), s(V) = Y, Y = W",
    ],
)
def test_most_general_unifier_is_correct_in_any_form(text):
    assert check_unifier(CHAIN, text).status == "correct"


@pytest.mark.parametrize("text", ["none", "No.", "fail (occurs check)", "not unifiable: occurs check", "⊥"])
def test_none_is_correct_only_without_unifier(text):
    assert check_unifier(CYCLIC, text).status == "correct"
    assert list_codes(check_unifier(CHAIN, text)) == ["unifiable"]


@pytest.mark.parametrize("text", ["{}", "[]", "ε", "X/X"])
def test_empty_substitution_differs_from_none(text):
    assert check_unifier(["f(X)", "f(X)"], text).status == "correct"
    assert check_unifier(["f(X)", "g(X)"], text).status == "wrong"


def test_dash_is_ambiguous():
    assert list_codes(check_unifier(CYCLIC, "'-'")) == ["ambiguous-substitution"]


@pytest.mark.parametrize(
    ("terms", "text", "code", "witness"),
    [
        (CHAIN, "X/s(V), Y/W", "not-a-unifier", {"term": 2, "subterms": ["W", "s(V)"]}),
        (["f(X)", "f(Y)", "f(a)"], "X/Y", "not-a-unifier", {"term": 3, "subterms": ["Y", "a"]}),
        (["f(X)", "f(Y)"], "{X: _, Y: _}", "not-a-unifier", {"term": 2, "subterms": ["_", "_"]}),
        (CHAIN, "X/s(V), Y/X, W/X, V/0", "too-specific", {"variables": ["V"], "value": "0"}),
        (["f(X, Z)", "f(Y, Z)"], "X/Z, Y/Z", "too-specific", {"variables": ["Z", "Y"], "value": "Z"}),
        (CYCLIC, "X/Y, Y/f(Y)", "occurs-check", {"variables": ["Y"]}),
        (["f(a)", "f(b)"], "a/b", "constant-for-variable", {"constant": "a"}),
        (CHAIN, "none", "unifiable", {"variable": "X"}),
    ],
)
def test_mistake_has_code_and_witness(terms, text, code, witness):
    result = check_unifier(terms, text)
    assert (result.status, result.findings[0].code) == ("wrong", code)
    assert dict(result.findings[0].witness) == witness


def test_hint_does_not_reveal_that_there_is_no_unifier():
    result = check_unifier(CYCLIC, "X/Y")
    assert "no unifier" not in render_hints(result)
    assert "no unifier" in result.findings[0].spoiler[0]


def test_exponential_unifier_is_graded_without_expansion():
    values = [f"f(X{index}, X{index})" for index in range(200)]
    terms = [f"p({', '.join(f'X{index + 1}' for index in range(200))})", f"p({', '.join(values)})"]
    question = pose("lgg/unify", {"terms": terms})
    solution = question.solution["unifier"]
    assert question.check({"unifier": solution}).status == "correct"
    assert list_codes(question.check({"unifier": f"{solution}, X0/a"})) == ["too-specific"]
    assert list_codes(question.check({"unifier": f"{solution}, X0/X200"})) == ["occurs-check"]
    assert len(str(question.worked_solution)) < 50_000


def test_anonymous_variable_in_given_is_refused():
    with pytest.raises(SheetError, match="Give each variable a name"):
        pose("lgg/unify", {"terms": ["f(_)", "f(a)"]})


def test_failure_percent_gives_both_failures():
    questions = generate_questions("lgg/unify", "{failure_percent: 100}", student_count=20)
    assert {question.solution["unifier"] for question in questions} == {"none"}
    assert {len(question.problem.unification.build_failure()[1]) == 1 for question in questions} == {
        True,
        False,
    }


def answer_none(_):
    return {"unifier": "none"}


def answer_empty_substitution(_):
    return {"unifier": "{}"}


def bind_all_to_one_variable(question):
    return {"unifier": ", ".join(f"{name}/Q" for name in list_variables(question.problem.terms))}


def bind_to_facing_subterms(question):
    theta = {}
    for pattern, term in (question.problem.terms, question.problem.terms[::-1]):
        for index, subterm in iter_differences(pattern, term):
            if isinstance(pattern[index], str):
                theta.setdefault(pattern[index], subterm)
    return {"unifier": write_substitution(theta)}


@pytest.mark.parametrize(
    "strategy", [answer_none, answer_empty_substitution, bind_all_to_one_variable, bind_to_facing_subterms]
)
def test_answer_without_knowledge_earns_little(strategy):
    assert measure_mean_credit(strategy, generate_questions("lgg/unify")) <= MAX_MEAN_CREDIT
