"""perceptron/multiclass, against an independent simulator."""

import random
from fractions import Fraction
from functools import cache
from itertools import cycle, islice

import pytest

from grader.testing import SheetError, pose
from tests.oracles.perceptron_simulator import format_table, simulate_multiclass
from tests.support.no_knowledge import MAX_MEAN_CREDIT, generate_questions, measure_mean_credit

KIND = "perceptron/multiclass"
ASK_ALL = {"ask": ["table", "final", "updates"]}
GIVEN = {
    "examples": [
        {"name": "a", "x": [0, 2], "class": "B"},
        {"name": "b", "x": [2, 1], "class": "A"},
        {"name": "c", "x": [-2, -1], "class": "C"},
        {"name": "d", "x": [1, 3], "class": "A"},
    ]
}
ROWS, FINAL, UPDATES = simulate_multiclass(GIVEN)


@cache
def generate_cases():
    rng, cases = random.Random(1), []
    while len(cases) < 50:
        labels, input_count = rng.choice(["AB", "ABC", "123"]), rng.randint(1, 3)
        examples = [
            {
                "name": name,
                "x": [str(Fraction(rng.randint(-6, 6), 2)) for _ in range(input_count)],
                "class": label,
            }
            for name, label in zip("abcd", cycle(labels))
        ]
        given = {
            "examples": examples,
            "start": {labels[1]: [rng.randint(-2, 2) for _ in range(input_count + 1)]},
            "rate": rng.choice(["1", "1", "1/2", "1/3"]),
            "ties": rng.choice(["first", "last"]),
            "stop": rng.choice(["clean_epoch", "clean_run", "separated", {"epochs": 2}, {"steps": 7}]),
        }
        if (simulated := simulate_multiclass(given)) and 2 < len(simulated[0]) < 25:
            cases.append((given, pose(KIND, given | ASK_ALL), *simulated))
    return cases


def check_answer(question, rows, final, updates):
    return question.check({"table": format_table(rows), "final": final, "updates": updates})


def test_simulated_answer_and_solution_are_correct():
    for given, question, *simulated in generate_cases():
        assert check_answer(question, *simulated).status == "correct", given
        assert question.check(question.solution).status == "correct"
        assert len(question.solution["table"].splitlines()) == len(simulated[0]) + 1
        assert question.description and question.worked_solution


def test_propagated_wrong_weight_costs_one_row():
    rng, checked_count = random.Random(2), 0
    for given, question, rows, *_ in generate_cases():
        index, label = rng.randrange(len(rows)), rng.choice(given["examples"])["class"]
        if mistaken := simulate_multiclass(given, (index, label, 1, rng.choice([-1, 2]))):
            checked_count += 1
            result = check_answer(question, *mistaken)
            assert result.criteria == {"table": 1 - Fraction(1, len(rows)), "final": 1, "updates": 1}, (
                given,
                index,
            )
            assert result.findings[0].witness["column"] == f"w1({label})"
    assert checked_count > 40


def test_omitted_row_or_miscopied_cell_costs_one_row():
    rng = random.Random(3)
    for given, question, rows, *_ in generate_cases():
        index, name = rng.randrange(len(rows)), rng.choice([name for name in rows[0] if "(" in name])
        for replacement in ([], [rows[index] | {name: 99}]):
            result = question.check(
                {"table": format_table([*rows[:index], *replacement, *rows[index + 1 :]])}
            )
            assert result.criteria["table"] == 1 - Fraction(1, len(rows)), (given, index, replacement)


def test_start_row_and_dashes_for_unchanged_weights_are_accepted():
    start = (
        dict.fromkeys(ROWS[0], "-") | {"example": "start"} | {name: 0 for name in ROWS[0] if name[0] == "w"}
    )
    rows = [
        row | {name: "-" for name in row if name[0] == "w" and row[name] == above[name]}
        for above, row in zip([start, *ROWS], ROWS, strict=False)
    ]
    assert pose(KIND, GIVEN).check({"table": format_table([start, *rows])}).status == "correct"


@pytest.mark.parametrize(
    ("index", "cells", "code"),
    [
        (1, {"sum(B)": 2}, "bias-not-in-sum"),
        (1, {"sum(B)": 9}, "wrong-sum"),
        (0, {"output": "C"}, "tie-rule"),
        (1, {"output": "C"}, "wrong-output"),
        (len(ROWS) - 1, {"w1(A)": 77}, "update-on-correct"),
        (0, {"w0(C)": -1}, "other-class-updated"),
        (0, {"w0(B)": 0, "w2(B)": 0}, "update-missed"),
        (0, {"w0(A)": 0, "w2(A)": 0}, "prediction-not-updated"),
        (0, {"w0(B)": 0}, "bias-not-updated"),
        (0, {"w2(B)": -2}, "update-reversed"),
        (0, {"w2(B)": 5}, "wrong-weight"),
    ],
)
def test_usual_mistakes_are_named(index, cells, code):
    table = format_table([*ROWS[:index], ROWS[index] | cells, *ROWS[index + 1 :]])
    finding = pose(KIND, GIVEN).check({"table": table}).findings[0]
    assert (finding.code, finding.witness["column"]) == (code, next(iter(cells)))


def test_hint_does_not_show_value_of_wrong_cell():
    given = GIVEN | {"start": {"A": [3711, 5237, 1913]}, "stop": {"steps": 1}} | ASK_ALL
    (row,), final, updates = simulate_multiclass(given)
    for name in ("sum(A)", "w2(A)"):
        wrong_final = final | {"A": final["A"] | {"w2": 5}}
        findings = check_answer(pose(KIND, given), [row | {name: 5}], wrong_final, updates).findings
        assert str(row[name]) in findings[0].spoiler[0]
        assert all(str(row[name]) not in finding.message for finding in findings)


def test_update_of_only_the_right_class_costs_one_row():
    given = {"examples": [{"name": "a", "x": [2], "class": "B"}, {"name": "b", "x": [-1], "class": "A"}]}
    lines = ["a 0 0 A - - 1 2", "b 0 -1 A - - - -", "a 0 5 B - - - -", "b 0 -1 A - - - -"]
    table = "\n".join(["example sum(A) sum(B) output w0(A) w1(A) w0(B) w1(B)", *lines])
    assert pose(KIND, given).check({"table": table}).credit == Fraction(3, 4)


def test_jump_to_separating_weights_earns_nothing():
    start = {label: list(weights.values()) for label, weights in FINAL.items()}
    start["A"] = [weight * Fraction(101, 100) for weight in start["A"]]
    rows, final, _ = simulate_multiclass(GIVEN | {"start": start})
    assert check_answer(pose(KIND, GIVEN | ASK_ALL), rows * 2, final, 1).credit == 0


def test_wrong_final_weights_have_misclassified_example_as_witness():
    result = pose(KIND, GIVEN | {"ask": ["final"]}).check({"final": FINAL | {"C": FINAL["C"] | {"w0": 99}}})
    assert (result.status, result.findings[0].witness) == (
        "wrong",
        {"class": "C", "column": "w0", "example": "a"},
    )


@pytest.mark.parametrize("labels", [["-2", "-1", "0"], ["2", "10", "11"], ["c2", "c10", "D"]])
def test_classes_have_natural_order(labels):
    examples = [{"x": [index], "class": label} for index, label in enumerate(reversed(labels))]
    question = pose(KIND, {"examples": examples, "stop": {"steps": 1}} | ASK_ALL)
    assert list(question.solution["final"]) == labels
    assert question.check(question.solution).status == "correct"


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"examples": [{"x": [1], "class": "A"}]}, "one-class"),
        ({"examples": [{"x": [1], "class": "A"}, {"x": [2], "class": "a"}]}, "repeated-name"),
        ({"examples": [{"x": [1], "class": "A"}, {"x": [1], "class": "B"}]}, "never-stops"),
        ({"start": {"A": {"w1": 0, "w2": 0}}}, "wrong-length"),
        ({"start": FINAL, "stop": "separated"}, "empty-trace"),
        ({"rate": 0}, "out-of-range"),
    ],
)
def test_invalid_problem_is_refused(settings, code):
    with pytest.raises(SheetError) as error:
        pose(KIND, GIVEN | settings)
    assert error.value.findings[0].code == code


@pytest.mark.parametrize("ask", ["[table]", "[table, final, updates]"])
@pytest.mark.parametrize("output", ["own class", "first class"])
@pytest.mark.parametrize("numbers", [[0], [1], range(-3, 4)])
def test_strategy_without_knowledge_stays_below_limit(numbers, output, ask):
    rng = random.Random(0)

    def write_answer(question):
        rule = question.problem.rule
        rows = [
            {"example": name, "output": label if output == "own class" else "A"}
            | {cell: rng.choice(numbers) for cell in [*rule.sum_cells, *rule.weight_cells]}
            for name, label in islice(cycle(zip(rule.points, rule.labels, strict=True)), 12)
        ]
        return {"table": format_table(rows), "final": rule.name_weights(rows[-1]), "updates": 4}

    questions = generate_questions(KIND, given=f"ask: {ask}", student_count=15)
    assert measure_mean_credit(write_answer, questions) <= MAX_MEAN_CREDIT


def test_variants_are_distinct_and_alike_in_effort():
    problems = [question.problem for question in generate_questions(KIND, student_count=200)]
    assert len({tuple(problem.rule.vectors) for problem in problems}) >= 150
    assert {len(problem.reference) for problem in problems} == {12}
    assert {problem.end["updates"] for problem in problems} <= {3, 4, 5}
