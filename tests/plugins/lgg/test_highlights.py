"""The subterms that a failed LGG is about are highlighted in the answer and in the inputs."""

import pytest

from grader.render.html import render_blocks_html
from grader.services.check import grade_answer_file
from grader.testing.factories import build_sheet


def get_blocks(kind, inputs, answer):
    sheet = build_sheet(f"lgg/{kind}", {kind: inputs})
    result = grade_answer_file(sheet, f"q:\n  lgg: |\n    {answer}".encode(), None).exercises[0]
    return result.grading_findings[0].blocks


def format_marks(code):
    text = code.text
    for start, end in reversed(code.marked):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    return text


@pytest.mark.parametrize(
    ("kind", "inputs", "answer", "expected_lines"),
    [
        (
            "terms",
            ["f(g(a), a, a)", "f(b, c, d)"],
            "f(Z, X, X)",
            ["f(Z, «X», «X»)", "f(g(a), «a», «a»)", "f(b, «c», «d»)"],
        ),
        ("terms", ["f(g(a), h(a))", "f(b, h(c))"], "f(X, h(a))", ["f(X, h(«a»))", "f(b, h(«c»))"]),
        ("terms", ["f(a, g(a))", "f(b, g(c))"], "f(X, Y)", ["f(X, «Y»)", "f(a, «g(a)»)", "f(b, «g(c)»)"]),
        ("terms", ["f(a, a)", "f(b, b)"], "f(X, Y)", ["f(«X», «Y»)", "f(«a», «a»)", "f(«b», «b»)"]),
        ("terms", ["[a, b]", "[c, d, e]"], "[X | Y]", ["[X | «Y»]", "[a | «[b]»]", "[c | «[d, e]»]"]),
        ("terms", ["(1 + 2) * 3", "(4 + 5) * 3"], "X * 3", ["«X» * 3", "«(1 + 2)» * 3", "«(4 + 5)» * 3"]),
        ("terms", ["f(1 + 2)", "f(4 + 5)"], "f(X)", ["f(«X»)", "f(«1 + 2»)", "f(«4 + 5»)"]),
        ("terms", ["f(a)", "f(b)"], "g(X)", ["«g(X)»", "«f(a)»"]),
        (
            "clauses",
            ["p(a) :- q(a, c), r(a)", "p(b) :- q(b, d), r(b)"],
            "p(X) :- q(X, c)",
            ["p(X) :- «q(X, c)»", "p(b) :- «q(b, d)», r(b)"],
        ),
        (
            "clauses",
            ["p(a) :- q(a), r(a)", "p(b) :- q(b), r(b)"],
            "p(X) :- q(X)",
            ["p(X) :- q(X)", "p(a) :- q(a), «r(a)»", "p(b) :- q(b), «r(b)»"],
        ),
        ("clauses", ["p(a) :- q(a), r(c)", "p(b) :- q(b), r(c)"], "p(X) :- q(X)", []),
    ],
)
def test_disagreeing_subterms_are_marked(kind, inputs, answer, expected_lines):
    assert list(map(format_marks, get_blocks(kind, inputs, answer))) == expected_lines


def test_marked_subterm_is_escaped_in_html():
    html = render_blocks_html(get_blocks("terms", ["f(a)", "f(b)"], "f('<b>')"))
    assert "f(<mark>&#x27;&lt;b&gt;&#x27;</mark>)" in html
