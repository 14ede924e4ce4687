import sys
from fractions import Fraction
from itertools import combinations
from subprocess import check_output

import pytest

from grader.testing import SheetError, pose

KIND = "basic/choice"
OPTIONS = "options: [AND, OR, XOR, NAND, XNOR]\n"


@pytest.mark.parametrize("answer", ["b", "B", "b)", "(b)", "[b]", "choice: b.", "choice:\n  - b"])
def test_label_is_accepted_as_people_write_it(answer):
    assert pose(KIND, OPTIONS + "expected: b").check(answer).status == "correct"


@pytest.mark.parametrize(
    "answer", ["[d, a]", "a, d", "a d", "A and D", "ad", "a), d)", "[a, d, a]", "- a\n- d"]
)
def test_labels_are_accepted_as_people_write_them(answer):
    assert pose(KIND, OPTIONS + "expected: [a, d]\nmultiple: true").check(answer).status == "correct"


@pytest.mark.parametrize("answer", ["a or d", "not b", "dead", "a-d", "AND", "choise: a"])
def test_other_text_is_invalid(answer):
    assert pose(KIND, OPTIONS + "expected: [a, d]\nmultiple: true").check(answer).status == "invalid"


@pytest.mark.parametrize("expected", ["a", "abd", "abcde"])
def test_credit_per_option_of_every_subset(expected):
    question = pose(KIND, f"{OPTIONS}expected: {list(expected)}\nmultiple: true\nscoring: per_option")
    weights = {
        label: Fraction(1, len(expected)) if label in expected else Fraction(-1, 5 - len(expected))
        for label in "abcde"
    }
    for count in range(1, 6):
        for labels in combinations("abcde", count):
            assert question.check(list(labels)).credit == max(0, sum(map(weights.get, labels)))


def test_shuffled_options_keep_their_key_and_feedback():
    given = "options:\n- 'plain'\n- {1,2}\n- note: right\n- [1,2]\nexpected: c\nfeedback: {a: Too plain.}"
    solutions = set()
    for index in range(20):
        question = pose(KIND, given, f"s{index}", generate="{}")
        labels = {block.text: block.label for block in question.description[1:]}
        assert question.check(labels["note: right"]).status == "correct"
        assert question.check(labels["plain"]).findings[0].blocks[0].text == "Too plain."
        solutions.add(labels["note: right"])
    assert solutions == set("abcd")


@pytest.mark.parametrize("keys", [{}, {"generate": "{}"}])
@pytest.mark.parametrize(
    "lines", ["expected: f", "expected: XOR", "expected: [a, b]", "expected: a\nfeedback: {z: No.}"]
)
def test_invalid_label_is_reported_on_its_line(lines, keys):
    with pytest.raises(SheetError) as error:
        pose(KIND, OPTIONS + lines, **keys)
    assert [finding.line for finding in error.value.findings] == [7 + lines.count("\n")]


def test_kinds_and_mpmath_are_imported_only_when_needed():
    script = (
        "import sys; from grader.testing import pose\n"
        "pose('manual'); print('grader_basic.kinds' in sys.modules)\n"
        "pose('basic/number', 'expected: 1/3').check('1'); print('mpmath' in sys.modules)"
    )
    assert check_output([sys.executable, "-c", script], text=True).split() == ["False", "False"]
