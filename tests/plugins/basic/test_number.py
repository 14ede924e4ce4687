from fractions import Fraction

import pytest

from grader.api import Markdown
from grader.testing import SheetError, pose

KIND = "basic/number"


@pytest.mark.parametrize(
    ("given", "answer", "credit"),
    [
        ("expected: ln(8)/ln(2)", "3", 1),
        ("expected: 1/3", "0.3333333333", 0),
        ("{expected: 0.5, decimals: 2}", "0.51", 1),
        ("{expected: 0.5, decimals: 2}", "0.5100001", 0),
        ("{expected: pi, decimals: 40}", "3.1415926535897932384626433832795028841971", 1),
        ("{expected: pi, decimals: 40}", "3.1415926535897932384626433832795028841973", 0),
        ("{expected: e + 1, variables: {e: 2}}", "3", 1),
        ("expected: [1/2, max(1,3)]", "[0,5; 3]", 1),
        ("expected: [1, 2]", "[2, 1]", 0),
        ("expected: [[1, 2], [3, 4]]", "value:\n  - 1 2\n  - 3 4", 1),
        ("expected: [[1, 2], [3, 4]]", "[[1, 2], [3, 5]]", 0),
        ("expected: {a: 1, b: [2, 3], c: 4}", "{C: 4, b: [2, 0], a: 1}", Fraction(2, 3)),
        ("expected: {a: 1, b: 2}", "value: {b: 2}", Fraction(1, 2)),
        ("expected: {w: 1, W: 2}", "{W: 2, w: 1}", 1),
        ("expected: {value: 1, cost: 2}", "{value: 1, cost: 2}", 1),
        ("expected: {value: 1, cost: 2}", "value: {value: 1, cost: 2}", 1),
    ],
)
def test_answer_earns_credit(given, answer, credit):
    result = pose(KIND, given).check(answer)
    assert (result.credit, result.read_errors) == (credit, [])


@pytest.mark.parametrize(
    ("expected", "mistake", "answer"),
    [("w + 1", "w", "2"), ("[w, 1]", "[1, w]", "[1, 2]"), ("{a: 1, b: 5}", "w", "{a: 1, b: 2}")],
)
def test_known_mistake_gets_its_feedback(expected, mistake, answer):
    given = f"variables: {{w: 2}}\nexpected: {expected}\nmistakes: [{{value: {mistake}, feedback: Look.}}]"
    [finding] = pose(KIND, given).check(answer).findings
    assert (finding.code, finding.blocks) == ("known-mistake", [Markdown("Look.")])


def test_drawn_values_cover_their_range_and_avoid_poles_and_mistakes():
    given = "variables: {x: 3}\nexpected: x/w\nmistakes: [{value: x w, feedback: Divide.}]"
    settings = "variables: {w: {minimum: -1, maximum: 1.2, step: 0.5}}"
    questions = [
        pose(KIND, given, f"s{index}", generate=settings, prompt="'{{x}}/{{w}}'") for index in range(12)
    ]
    assert {(question.prompt, question.solution["value"]) for question in questions} == {
        ("3/-0.5", "-6"),
        ("3/0.5", "6"),
    }


def test_irrational_value_of_drawn_variable_needs_decimals():
    with pytest.raises(SheetError, match="`decimals`") as error:
        pose(KIND, "expected: sigmoid(w)", "s1", generate="variables: {w: {minimum: 0, maximum: 99}}")
    assert error.value.findings[0].line == 6


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ("expected: sqrt(2)", "missing-key"),
        ("expected: 1/0", "undefined"),
        ("expected: 9^9^9", "limit"),
        ("decimals: 20\nexpected: exp(100)", "limit"),
        ("expected:\n  a: 1\n  b: w", "syntax"),
        ("expected: [[1, 2], [3]]", "wrong-shape"),
        ("expected: [1, 2]\nmistakes: [{value: 3, feedback: No.}]", "wrong-shape"),
        ("expected: 1\ndecimals: 1\nmistakes: [{value: 1.05, feedback: No.}]", "unusable-mistake"),
    ],
)
def test_invalid_given_is_reported_on_its_line(lines, code):
    with pytest.raises(SheetError) as error:
        pose(KIND, lines)
    assert [(finding.code, finding.line) for finding in error.value.findings] == [
        (code, 6 + lines.count("\n"))
    ]
