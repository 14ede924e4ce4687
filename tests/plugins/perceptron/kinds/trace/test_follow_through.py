"""One mistake costs one row, and invented work ends the follow-through."""

from copy import replace
from fractions import Fraction

import pytest

from grader.testing import pose
from tests.oracles import perceptron_simulator
from tests.oracles.perceptron_simulator import format_table, simulate_trace
from tests.support.no_knowledge import generate_questions

KIND = "perceptron/trace"
GIVEN = {
    "examples": [
        {"name": "a", "x": [-2, 1], "class": 1},
        {"name": "b", "x": [2, 1], "class": 1},
        {"name": "c", "x": [0, 2], "class": 1},
        {"name": "d", "x": [3, 0], "class": -1},
    ],
    "start": {"w0": -3, "w1": 3, "w2": 1},
    "update": "sign",
    "ask": ["table", "final", "updates"],
}


def check_answer(given, rows, final, updates):
    return pose(KIND, given).check({"table": format_table(rows), "final": final, "updates": updates})


def describe_problem(problem):
    examples = [
        {"name": example.name, "x": list(example.x), "class": 1 if example.is_positive else -1}
        for example in problem.target.examples
    ]
    return {"examples": examples, "start": dict(problem.start), "update": "sign"}


@pytest.mark.parametrize("given", ["", "columns: [weights]", "show: before"])
def test_one_wrong_weight_in_an_update_costs_one_row(given):
    for question in generate_questions(KIND, given=given, student_count=8):
        described = describe_problem(question.problem) | {"show": question.problem.conventions.show}
        reference = simulate_trace(described)[0]
        for index in [index for index, row in enumerate(reference) if row["action"] != "none"]:
            for name, amount in (("w0", 1), ("w1", -2), ("w2", 10)):
                rows = simulate_trace(described, (index, name, amount))[0]
                assert question.check({"table": format_table(rows)}).credit == Fraction(11, 12), (
                    described,
                    index,
                )


def test_filler_rows_do_not_stop_the_table():
    first = simulate_trace(GIVEN)[0][0]
    weights = {name: first[name] for name in GIVEN["start"]}
    filler = [
        first
        | {"example": example["name"], "sum": example["class"], "output": example["class"], "action": "none"}
        for example in GIVEN["examples"] * 2
    ]
    result = check_answer(GIVEN, [first, *filler[1:]], weights, 1)
    assert (result.criteria["final"], result.criteria["updates"]) == (0, 0)
    assert result.criteria["table"] <= Fraction(2, 12)


def test_invented_weights_end_the_follow_through():
    rows, final, _ = simulate_trace(GIVEN | {"start": {"w0": -10, "w1": -20, "w2": 100}})
    result = check_answer(GIVEN, [simulate_trace(GIVEN)[0][0], *rows[1:], *rows], final, 1)
    assert result.criteria == {"table": Fraction(1, len(simulate_trace(GIVEN)[0])), "final": 0, "updates": 0}
    assert "unexplained-weights" in [finding.code for finding in result.grading_findings]


def test_bias_omitted_from_every_sum_costs_one_row(monkeypatch):
    given = GIVEN | {"stop": {"epochs": 2}}
    classify_example = perceptron_simulator.classify_example
    monkeypatch.setattr(
        perceptron_simulator,
        "classify_example",
        lambda given, w, example: classify_example(given, w | {"w0": 0}, example),
    )
    result = check_answer(given, *simulate_trace(given))
    assert result.criteria == {"table": Fraction(7, 8), "final": 1, "updates": 1}
    assert [finding.code for finding in result.grading_findings] == ["bias-not-in-sum"]


def test_small_update_count_needs_support_only_if_more_is_asked():
    _, final, updates = simulate_trace(GIVEN)
    assert pose(KIND, GIVEN).check({"updates": updates}).credit == 0
    assert pose(KIND, GIVEN).check({"final": final, "updates": updates}).credit == Fraction(2, 3)
    assert pose(KIND, GIVEN | {"ask": ["updates"]}).check({"updates": updates}).credit == 1


@pytest.mark.parametrize("show", ["after", "before"])
@pytest.mark.parametrize("written", [5, "?", "-"])
def test_hint_does_not_show_value_of_wrong_cell(show, written):
    given = GIVEN | {"start": {"w0": -3711, "w1": 5237, "w2": 1913}, "stop": {"steps": 2}, "show": show}
    rows, final, updates = simulate_trace(given)
    index = int(show == "before")
    for column in ("sum", *final):
        wrong = [*rows[:index], rows[index] | {column: written}]
        findings = check_answer(given, wrong, dict.fromkeys(final, 1), updates).grading_findings
        assert findings[0].witness["column"] == column
        assert str(abs(rows[index][column])) not in str(
            [replace(finding, spoiler=()) for finding in findings]
        )


def test_final_follows_from_one_wrong_weight_in_the_last_row():
    row_count = len(simulate_trace(GIVEN)[0])
    result = check_answer(GIVEN, *simulate_trace(GIVEN, (row_count - 1, "w1", 50)))
    assert result.criteria == {"table": 1 - Fraction(1, row_count), "final": 1, "updates": 1}
