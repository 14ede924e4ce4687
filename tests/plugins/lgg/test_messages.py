"""Findings locate the mistake, and at the level `hint` do not reveal the solution."""

import re

import pytest

from grader.testing import pose
from tests.plugins.lgg.problems import (
    CLAUSES,
    CORRECT_TERM,
    REDUCE,
    RELATIVE,
    SUBSUMES,
    TERMS,
    collect_parameters,
    render_hints,
)


@pytest.mark.parametrize(
    ("kind", "given", "answer", "code", "witness"),
    [
        (
            "terms",
            TERMS,
            "lgg: f(g(a, X), [1, 2, [3, 4 | Y] | Y], 1 + Z)",
            "not-a-generalisation",
            {"input": 1, "variable": "Y", "pairs": [["[]", "[5]"], ["[5]", "[]"]]},
        ),
        (
            "terms",
            TERMS,
            "lgg: f(g(a, X), [1, 2, [3, 4 | Y] | W], Z)",
            "too-general",
            {"variable": "Z", "pair": ["1 + 2 * 6", "1 + 6"]},
        ),
        (
            "terms",
            TERMS,
            "lgg: f(g(a, X), [1, 2, [3, 4 | Y] | W], 1 + z)",
            "constant-for-variable",
            {"constant": "z"},
        ),
        (
            "terms",
            TERMS,
            CORRECT_TERM + "substitution: X/{b, h(x,y)}, Y/{[], [5]}, W/{[5], []}, z/{2*6, 6}",
            "constant-for-variable",
            {"variable": "Z"},
        ),
        (
            "terms",
            "terms: [f(a, a), f(b, b)]",
            "lgg: f(X, Y)",
            "too-general",
            {"variables": ["X", "Y"], "pair": ["a", "b"]},
        ),
        ("terms", "terms: [f(a, X), f(Y, b)]", "lgg: f(a, b)", "unified", {}),
        (
            "clauses",
            CLAUSES,
            "lgg: q(f(X)) :- p(X, Y), r(W, Z)",
            "too-general",
            {"variables": ["Y", "W"], "pair": ["b", "y"]},
        ),
        ("clauses", CLAUSES, "lgg: q(V) :- p(X, Y), r(Y, Z), r(W, Z)", "too-general", {"variable": "V"}),
        ("clauses", CLAUSES, "lgg: q(f(X)) :- r(Y, Z)", "too-general", {"literals": ["p(a, b)", "p(x, y)"]}),
        (
            "clauses",
            CLAUSES,
            "lgg: q(f(X)) :- p(X, X)",
            "not-a-generalisation",
            {"pairs": [["a", "x"], ["b", "y"]]},
        ),
        (
            "clauses",
            CLAUSES,
            "lgg: q(f(X)) :- p(X, Y), r(Y, c)",
            "not-a-generalisation",
            {"input": 2, "literal": "r(Y, c)"},
        ),
        (
            "clauses",
            CLAUSES + "form: reduced",
            "lgg: q(f(X)) :- p(X, Y), r(Y, Z), r(W, Z)",
            "not-reduced",
            {"literal": "r(W, Z)"},
        ),
        (
            "subsumes",
            SUBSUMES,
            "subsumes: yes\nsubstitution: X/a, Y/B, Z/d",
            "wrong-substitution",
            {"becomes": "q(d, B)"},
        ),
        ("subsumes", SUBSUMES, "subsumes: yes\nsubstitution: X/a, B/Y, Z/c", "unified", {"variable": "B"}),
        (
            "subsumes",
            "general: p(X) :- q(X)\nspecific: p(a) :- q(b)",
            "subsumes: yes",
            "does-not-subsume",
            {"literal": "q(X)", "with": ["p(X)"]},
        ),
        ("reduce", REDUCE, "clause: h(X) :- e(X, Y), m(Y)", "too-general", {"literal": "e(Y, X)"}),
        (
            "relative",
            RELATIVE + "fewer_variables",
            "lgg: h(X, Y) :- e(X, Y), m(X)",
            "too-specific",
            {"literal": "e(X, Y)"},
        ),
    ],
)
def test_finding_has_witness_and_hides_solution(kind, given, answer, code, witness):
    question = pose(f"lgg/{kind}", given)
    result = question.check(answer)
    finding = next(finding for finding in result.findings if finding.code == code)
    assert code in question.kind.codes
    assert witness.items() <= dict(finding.witness).items()
    for part in question.solution.values():
        assert part in ("yes", "no") or part not in render_hints(result)


@pytest.mark.parametrize(
    ("kind", "given", "answer", "secret"),
    [
        ("terms", "terms: [f(a), f(a)]", "lgg: X", "f(a)"),
        ("terms", "terms: [f(a), f(a)]", "lgg: g(X)", "f(a)"),
        (
            "terms",
            TERMS,
            CORRECT_TERM + "substitution: X/{b, h(x,y)}, Y/{[], [5]}, W/{[5], []}, Z/{2, 6}",
            "2 * 6",
        ),
        ("clauses", "clauses: ['p(a) :- q(c)', 'p(b) :- q(c)']", "lgg: p(X)", "q(c)"),
        ("clauses", CLAUSES, "lgg: q(f(X)) :- p(X, Y)", "r(Y"),
        ("subsumes", SUBSUMES, "subsumes: no", "Z/c"),
        ("reduce", "clause: p(X) ; p(a)", "clause: p(X) ; p(a)", "p(a)"),
        ("reduce", "clause: p(a) ; p(X)", "clause: p(X)", "p(a)"),
        ("reduce", "clause: :- e(X, Y), m(Y), e(X, Z)", "clause: :- e(X, Y), m(Z)", "e(X, Y)"),
    ],
)
def test_hint_contains_no_part_of_solution(kind, given, answer, secret):
    question = pose(f"lgg/{kind}", given)
    result = question.check(answer)
    assert result.status in ("wrong", "partial")
    assert secret in question.solution_text
    # A hint may repeat the question's inputs, which equal the solution if they equal each other.
    assert secret not in re.sub(r"Input \d+:.*", "", render_hints(result))


def test_substitution_that_is_not_asked_for_is_still_a_spoiler():
    result = pose("lgg/subsumes", SUBSUMES + "\nask: [subsumes]").check("subsumes: no")
    assert "Z/c" not in render_hints(result)
    assert result.findings[0].spoiler[0].text == "X/a, Y/B, Z/c"


def test_missing_literal_is_named_by_its_sources_and_revealed_only_in_spoiler():
    (finding,) = pose("lgg/clauses", CLAUSES).check("lgg: q(f(X)) :- r(Y, Z)").findings
    assert ("literals", "`p(a, b)` and `p(x, y)`") in collect_parameters(finding.message)
    assert finding.spoiler[0].parameters == {"literal": "`p(X, Y)`"}
