"""Problems that several tests use, and the parts of a result that a student sees."""

from grader.render.text import render_text

TERMS = """
terms:
  - f(g(a, b), [1, 2, [3, 4], 5], 1 + 2 * 6)
  - f(g(a, h(x, y)), [1, 2, [3, 4, 5]], 1 + 6)
ask: [lgg, substitution]
"""
CORRECT_TERM = "lgg: f(g(a, X), [1, 2, [3, 4 | Y] | W], 1 + Z)\n"
CLAUSES = "clauses:\n  - q(f(a)) :- p(a, b), r(b, c), r(b, e)\n  - q(f(x)) :- p(x, y), r(y, z), r(w, z)\n"
SUBSUMES = "general: p(X, Y) :- q(X, Z), q(Z, Y)\nspecific: p(a, B) :- q(a, d), q(a, c), q(c, B)"
REDUCE = "clause: h(X) :- e(X, Y), e(Y, X), e(X, Z), e(W, X), m(Y)"
RELATIVE = "examples: ['h(a, b)', 'h(c, d)']\nbackground: ['e(a, b)', 'e(c, d)', m(a), m(c)]\nkeep: "


def list_codes(result):
    return [finding.code for finding in result.findings]


def render_hints(result):
    return " ".join(
        f"{finding.message} {dict(finding.witness)} {render_text(finding.blocks)}"
        for finding in result.findings
    )


def collect_parameters(message):
    """Return the parameters of `message` and of the sentences in it, as (name, value) pairs."""
    pairs = []
    for name, value in getattr(message, "parameters", {}).items():
        pairs += [(name, value), *collect_parameters(value)]
    return pairs
