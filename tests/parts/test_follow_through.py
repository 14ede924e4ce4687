"""A later part is graded with the student's own earlier answer, and with the solution."""

import random
from fractions import Fraction

import pytest

from grader import check

UNIT_AND_LINE = """
given: {formula: x1 and x2}
parts:
- {id: a, kind: perceptron/weights}
- {id: b, kind: perceptron/line, given: {unit: {from: a}}}
"""
TRACE_AND_LINE = """
parts:
- id: a
  kind: perceptron/trace
  given:
    examples: [{name: p, x: [2, 1], class: 1}, {name: n, x: [-1, -2], class: -1}]
    start: {w0: 0, w1: -1, w2: 1}
    update: sign
    ask: [table, final]
    %s
- {id: b, kind: perceptron/line, given: {unit: {from: a.final}}}
"""
LGG_AND_REDUCTION = """
parts:
- id: a
  kind: lgg/clauses
  given:
    clauses: ["q(f(a)) :- p(a, b), r(b, c), r(b, e).", "q(f(x)) :- p(x, y), r(y, z), r(w, z)."]
    ask: [lgg, substitution]
- {id: b, kind: lgg/reduce, given: {clause: {from: a}}}
"""
TERMS = """
parts:
- {id: a, kind: lgg/terms, given: {terms: ["f(a, a, g(c))", "f(b, b, g(c))"]}}
- {id: b, kind: lgg/terms, given: {terms: [{from: a.lgg}, "f(c, c, g(d))"]}}
"""
SUBSUMPTION = """
parts:
- {id: a, kind: lgg/clauses, given: {clauses: ["h(a) :- p(a, b)", "h(c) :- p(c, b)"]}}
- {id: b, kind: lgg/subsumes, given: {general: {from: a}, specific: "h(e) :- p(e, b), s(e)"}}
"""
NET_AND_FUNCTION = """
parts:
- {id: a, kind: mcp/net, given: {formula: A xor B}}
- {id: b, kind: mcp/analyse, given: {net: {from: a}}}
"""
FUNCTION_AND_CNF = """
parts:
- id: a
  kind: mcp/analyse
  given:
    inputs: [A, B, C]
    net: {units: {y: {excite: [A, B, C], threshold: 2}}}
- {id: b, kind: cnf/convert, given: {formula: {from: a}}}
"""
GATE_AND_FUNCTION = NET_AND_FUNCTION.replace("mcp/net", "mcp/gate").replace("xor", "and")
UNIT_AND_UNWEIGHTING = """
parts:
- {id: a, kind: perceptron/weights, given: {formula: x1 and (x2 or x3)}}
- {id: b, kind: mcp/unweight, given: {weights: {from: a.weights}, threshold: {from: a.threshold}}}
"""
NUMBERS = """
parts:
- {id: a, kind: basic/number, given: {expected: 73}}
- {id: b, kind: basic/number, prompt: "Triple {{s}}.", given: {variables: {s: {from: a}}, expected: 3 s}}
"""
DERIVATIVES = """
parts:
- {id: a, kind: basic/expression, given: {variables: [x], derivative: {of: x^4, by: x}}}
- {id: b, kind: basic/expression, given: {derivative: {of: {from: a}, by: x}}}
"""


def list_codes(result):
    return [finding.code for finding in result.findings]


@pytest.mark.parametrize(
    ("group", "earlier", "later"),
    [
        (UNIT_AND_LINE, "{weights: [1, 2], bias: -1}", "{fires_when: x2 >= 0.5 - 0.5 x1}"),
        (UNIT_AND_LINE, "{weights: [2, 2], threshold: -3}", "{fires_when: x2 >= -1.5 - x1}"),
        (UNIT_AND_LINE, "{weights: [2, 0], bias: -3}", "{fires_when: x1 >= 1.5}"),
        (
            TRACE_AND_LINE % "",
            "{table: '?', final: {w0: 3, w1: 1, w2: 2}}",
            "{fires_when: x2 >= -1.5 - x1/2}",
        ),
        (
            LGG_AND_REDUCTION,
            "{lgg: 'q(X) :- r(X, Y), r(X, Z), p(X, X)'}",
            "{clause: 'q(X) :- r(X, Y), p(X, X)'}",
        ),
        (NUMBERS, "5", "15"),
        (DERIVATIVES, "3 x^3", "9 x^2"),
        (TERMS, "{lgg: 'f(X, Y, g(c))'}", "{lgg: 'f(X, Y, g(Z))'}"),
        (SUBSUMPTION, "{lgg: 'h(U) :- p(U, V)'}", "{subsumes: yes, substitution: 'U/e, V/b'}"),
        (NET_AND_FUNCTION, "{units: {y: {excite: [A, B], threshold: 1}}}", "{formula: A or B}"),
        (GATE_AND_FUNCTION, "{excite: [A], inhibit: [B], threshold: 1}", "{formula: A and not B}"),
        (FUNCTION_AND_CNF, "{formula: A and B or C}", "{formula: (A or C) and (B or C)}"),
        (FUNCTION_AND_CNF, "{table: '01010111'}", "{formula: (A or C) and (B or C)}"),
        (
            UNIT_AND_UNWEIGHTING,
            "{weights: [0.5, 0.5, 1], bias: -1}",
            "{excite: [x1, x2, x3, x3], threshold: 2}",
        ),
    ],
)
def test_later_part_follows_from_wrong_answer(load_group, group, earlier, later):
    sheet = load_group(group)
    first, second = check(sheet, f"qa: {earlier}\nqb: {later}\n".encode()).exercises
    assert (first.passed, second.status, list_codes(second)) == (False, "correct", ["from-own-answer"])
    assert not check(sheet, f"qb: {later}\n".encode()).exercises[1].passed


@pytest.mark.parametrize(
    ("group", "earlier", "later"),
    [
        (UNIT_AND_LINE, "{weights: [0, 0], bias: 1}", "{fires_when: x2 >= x2}"),
        (UNIT_AND_LINE, "{weights: [0, 1], bias: 0}", "{fires_when: x2 >= 0}"),
        (TRACE_AND_LINE % "", "{final: {w0: 0, w1: 0, w2: 1}}", "{fires_when: x2 >= 0}"),
        (LGG_AND_REDUCTION, "{lgg: q(X)}", "{clause: q(X)}"),
        (LGG_AND_REDUCTION, "{lgg: 'q(X) :- p(X, Y)'}", "{clause: 'q(X) :- p(X, Y)'}"),
        (NUMBERS, "0", "0"),
        (DERIVATIVES, "7", "0"),
        (DERIVATIVES, "x", "1"),
        (DERIVATIVES, "exp(x)", "exp(x)"),
        (TERMS, "{lgg: X}", "{lgg: X}"),
        (TERMS, "{lgg: z}", "{lgg: X}"),
        (TERMS, "{lgg: 'f(X, Y, Z)'}", "{lgg: 'f(X, Y, Z)'}"),
        (TERMS, "{lgg: 'k(a)'}", "{lgg: X}"),
        (SUBSUMPTION, "{lgg: 'k(X) :- m(X)'}", "{subsumes: no}"),
        (NET_AND_FUNCTION, "{units: {y: {excite: [A, B], threshold: 9}}}", "{formula: '0'}"),
        (NET_AND_FUNCTION, "{units: {y: {excite: [A], threshold: 1}}}", "{formula: A}"),
        (GATE_AND_FUNCTION, "{excite: [A, B], threshold: 0}", "{formula: '1'}"),
        (FUNCTION_AND_CNF, "{formula: not not A}", "{formula: A}"),
        (FUNCTION_AND_CNF, "{formula: A -> A}", "{formula: A or not A}"),
        (FUNCTION_AND_CNF, "{formula: A and B}", "{formula: A and B}"),
        (UNIT_AND_UNWEIGHTING, "{weights: [0, 0, 0], bias: 0}", "{excite: [x1], threshold: 0}"),
    ],
)
def test_degenerate_answer_does_not_make_later_part_free(grade_last_part, group, earlier, later):
    result = grade_last_part(group, f"qa: {earlier}\nqb: {later}\n")
    assert (result.score, list_codes(result)) == (0, ["from-solution"])


@pytest.mark.parametrize(
    "earlier", ["", "{weights: [1]}", "{weights: [0, 0], bias: 1}", "{weights: [1, 5], bias: 2}"]
)
def test_answer_that_follows_from_solution_is_correct(load_group, earlier):
    sheet = load_group(UNIT_AND_LINE)
    later = sheet.fixed_instances["qb"].solution["fires_when"]
    result = check(sheet, f"qa: {earlier}\nqb:\n  fires_when: {later}\n".encode()).exercises[1]
    assert (result.status, list_codes(result)) == ("correct", ["from-solution"])


@pytest.mark.parametrize(
    ("settings", "constant", "threshold", "is_strict"),
    [
        ("", 1, 0, False),
        ("bias_input: -1", -1, 0, False),
        ("at_zero: negative", 1, 0, True),
        ("at_zero: mistake", 1, 0, True),
        ("at_zero: zero\n    dead_band: 0.5", 1, Fraction(1, 2), True),
        ("threshold: 2", 1, 2, False),
    ],
)
def test_final_weights_are_read_under_conventions_of_trace(
    load_group, settings, constant, threshold, is_strict
):
    sheet, random_source = load_group(TRACE_AND_LINE % settings), random.Random(1)
    for _ in range(5):
        w0, w1, w2 = (random_source.choice([-1, 1]) * random_source.randint(5, 9) for _ in range(3))
        right = f"({threshold - constant * w0} - ({w1}) x1) / ({w2})"
        relation = ">" if w2 > 0 else "<"
        earlier = f"qa: {{final: {{w0: {w0}, w1: {w1}, w2: {w2}}}}}"
        statuses = [
            check(sheet, f"{earlier}\nqb:\n  fires_when: x2 {relation}{equals} {right}".encode())
            .exercises[1]
            .status
            for equals in ("", "=")
        ]
        assert statuses == (["correct", "partial"] if is_strict else ["partial", "correct"])


def test_hint_from_own_answer_has_witness(grade_last_part):
    result = grade_last_part(UNIT_AND_LINE, "qa: {weights: [1, 2], bias: -1}\nqb: {fires_when: x2 >= 7 x1}")
    assert list_codes(result) == ["wrong-point", "from-own-answer"]


def test_findings_from_solution_are_withheld_until_solutions_are_shown(grade_last_part):
    hint, solution = (
        grade_last_part(UNIT_AND_LINE, "qb: {fires_when: x2 >= 7 x1}", level)
        for level in ("hint", "solution")
    )
    assert (list_codes(hint), hint.findings[0].blocks, hint.sketch) == (["from-solution"], (), ())
    assert list_codes(solution) == ["wrong-point", "from-solution"]


def test_earlier_part_with_two_answers_sends_wrong_later_part_to_review(grade_last_part):
    earlier = "qa: {weights: [1, 2], bias: -1}\nqa: {weights: [1, 3], bias: -1}\n"
    result = grade_last_part(UNIT_AND_LINE, earlier + "qb: {fires_when: x2 >= 0.5 - 0.5 x1}")
    assert (result.status, result.score, result.review_reason) == ("undecided", None, "earlier-part")


def test_results_of_one_student_do_not_reach_the_next(load_group):
    sheet, later = load_group(UNIT_AND_LINE), "qb: {fires_when: x2 >= 0.5 - 0.5 x1}"
    files = [f"qa: {{weights: [1, {weight}], bias: -1}}\n{later}" for weight in (2, 3, 2)]
    assert [check(sheet, file.encode()).exercises[1].passed for file in files] == [True, False, True]


@pytest.mark.parametrize(
    ("group", "old", "new"),
    [
        (UNIT_AND_LINE, "x1 and x2", "x1 nand x2"),
        (UNIT_AND_LINE, "x1 and x2", "not x1 or (x2 and not x2)"),
        (TRACE_AND_LINE % "", "[2, 1]", "[7, 3]"),
        (LGG_AND_REDUCTION, "r(w, z)", "p(w, z)"),
        (NUMBERS, "expected: 73", "expected: 74, variables: {z: 1}"),
        (DERIVATIVES, "x^4", "exp(2 x)"),
        (TERMS, "f(b, b, g(c))", "f(b, d, h)"),
        (SUBSUMPTION, "p(c, b)", "p(b, c)"),
        (NET_AND_FUNCTION, "A xor B", "A <-> B"),
        (FUNCTION_AND_CNF, "threshold: 2", "threshold: 3"),
        (UNIT_AND_UNWEIGHTING, "x1 and (x2 or x3)", "x1 or (x2 and x3)"),
    ],
)
def test_question_does_not_depend_on_earlier_solution(load_group, group, old, new):
    first, second = (load_group(text).fixed_instances["qb"] for text in (group, group.replace(old, new)))
    assert (first.prompt, first.description) == (second.prompt, second.description)
    assert len(first.description) > 1 and any("qa" in str(block) for block in first.description)
    assert first.problem_id != second.problem_id
