from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.api import Message
from grader.testing import pose
from tests.oracles import separation as oracle
from tests.oracles.boolean import get_codes

KIND = "perceptron/separable"


@pytest.mark.parametrize(
    ("input_count", "count"), [(2, 14), (3, 104), pytest.param(4, 1882, marks=pytest.mark.slow)]
)
def test_number_of_separable_tables_matches_the_published_count(input_count, count):
    """OEIS A000609."""
    separable_count = 0
    for table in map("".join, product("01", repeat=2**input_count)):
        question = pose(KIND, {"table": table})
        assert question.check(question.solution_text).status == "correct"
        rows, outcome = oracle.parse_table_rows(table), question.problem.outcome
        if "weights" in question.solution:
            separable_count += 1
            assert not oracle.list_misclassified(rows, outcome.weights, outcome.bias, "mistake")
            continue
        signed = [
            [multiplier * (1 if rows[row.name][1] else -1) * v for v in (*rows[row.name][0], 1)]
            for row, multiplier in zip(outcome.rows, outcome.multipliers, strict=True)
        ]
        assert min(outcome.multipliers) > 0
        assert not any(map(sum, zip(*signed, strict=True)))
    assert separable_count == count


LABELED_POINTS = st.tuples(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), st.booleans())


def is_minimal_conflict(rows):
    return not oracle.is_separable(rows) and all(map(oracle.is_separable, combinations(rows, len(rows) - 1)))


@given(st.lists(LABELED_POINTS, min_size=2, max_size=7), oracle.AT_ZERO_RULES, st.data())
def test_conflict_is_graded_as_by_scipy(examples, at_zero, data):
    rows = dict(zip("abcdefg", examples, strict=False))
    question = pose(KIND, {"examples": oracle.build_examples(rows), "at_zero": at_zero})
    assert ("weights" in question.solution) == oracle.is_separable(examples)
    solved = question.solution.get("conflict", [])
    names = sorted(set(solved) ^ data.draw(st.sets(st.sampled_from(list(rows)), max_size=2))) or list(rows)
    for listed in filter(None, (solved, names)):
        result, chosen = question.check({"conflict": listed}), [rows[name] for name in listed]
        witness = result.findings[0].witness if result.findings else {}
        if oracle.is_separable(chosen):
            assert result.status == "wrong"
            if "weights" in witness:
                wrong = oracle.list_misclassified(rows, witness["weights"], witness["bias"], at_zero)
                assert wrong
                assert not set(wrong) & set(listed)
        elif all(map(oracle.is_separable, combinations(chosen, len(chosen) - 1))):
            assert result.status == "correct"
        else:
            # With at most 7 examples, partial credit allows one redundant example.
            is_nearly_minimal = any(map(is_minimal_conflict, combinations(chosen, len(chosen) - 1)))
            assert result.status == (
                "partial" if is_nearly_minimal and len(rows) - len(listed) >= 3 else "wrong"
            )
            assert not oracle.is_separable([rows[name] for name in listed if name != witness["example"]])


@pytest.mark.parametrize(
    "text", ["[00, 01, 10, 11]", "11 10 01 00", "00, 01, 10, 11, 11", "[(0,0), (0, 1), (1,0), (1,1)]"]
)
def test_conflict_in_a_common_notation_is_correct(text):
    assert pose(KIND, "formula: a xor b").check(f"conflict: {text}").status == "correct"


@pytest.mark.parametrize("text", ["[0, 1]", "[000]", "[ab]", "[;]"])
def test_malformed_row_has_status_invalid(text):
    assert pose(KIND, "formula: a xor b").check(f"conflict: {text}").status == "invalid"


def test_list_of_all_rows_is_wrong_even_with_duplicates_or_unspecified_rows():
    question = pose(KIND, "table: 0110100-")
    all_rows = [f"{row:03b}" for row in range(8)]
    for names in (all_rows, all_rows[:7], all_rows * 2):
        assert question.check({"conflict": names}).status == "wrong"
    assert get_codes(question.check({"conflict": [*all_rows[:4], "111"]})) == ["not-least"]
    assert question.check({"conflict": ["111"]}).status == "wrong"


@pytest.mark.parametrize(
    ("input_count", "listed_count", "credit"),
    [(3, 4, 1), (3, 5, 0.5), (3, 6, 0), (3, 7, 0), (3, 8, 0), (4, 6, 0.5), (4, 7, 0), (4, 15, 0)],
)
def test_only_a_nearly_minimal_conflict_earns_partial_credit(input_count, listed_count, credit):
    question = pose(KIND, {"table": "0110" + "0" * (2**input_count - 4)})
    names = [f"{row:0{input_count}b}" for row in range(listed_count)]
    assert question.check({"conflict": names}).credit == credit


def test_false_conflict_shows_the_solution_only_in_the_spoiler():
    (finding,) = pose(KIND, "formula: a and b").check("conflict: [00, 01, 10, 11]").findings
    assert finding.spoiler
    assert "weights" not in f"{finding.message} {finding.witness} {finding.blocks}"


def test_question_does_not_reveal_separability():
    first, second = (pose(KIND, {"table": table}) for table in ("0110", "0111"))
    texts = [
        [block for block in question.description if isinstance(block, str)] for question in (first, second)
    ]
    assert texts[0] == texts[1]


def test_worked_solution_derives_a_contradiction():
    messages = [
        block for block in pose(KIND, "formula: a xor b").worked_solution if isinstance(block, Message)
    ]
    results = [message.parameters["result"] for message in messages if "result" in message.parameters]
    assert results == ["w1 + w2 ≥ 2 θ", "w1 + w2 < 2 θ"]


def test_conflict_of_a_formula_with_22_inputs_is_graded():
    question = pose(KIND, {"formula": "(a xor b) or " + " or ".join(f"x{i}" for i in range(20))})
    assert (
        question.check({"conflict": [ab + "0" * 20 for ab in ("00", "01", "10", "11")]}).status == "correct"
    )
    assert question.check({"conflict": [ab + "1" * 20 for ab in ("00", "01", "10", "11")]}).status == "wrong"
    assert question.check(question.solution_text).status == "correct"
