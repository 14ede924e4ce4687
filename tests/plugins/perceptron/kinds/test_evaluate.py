"""perceptron/evaluate, against plain arithmetic on fractions."""

import random
from fractions import Fraction
from math import prod

import pytest

from grader.testing import SheetError, pose
from tests.oracles.perceptron_simulator import format_table
from tests.support.no_knowledge import MAX_MEAN_CREDIT, generate_questions, measure_mean_credit

KIND = "perceptron/evaluate"
GIVEN = {
    "unit": {"weights": [3, -2], "bias": 7},
    "points": [
        {"name": name, "x": x} for name, x in zip("abcd", ([2, 1], [-1, 4], [1, 5], [40, 2]), strict=True)
    ],
}
ROWS = [
    {"example": name, "sum": total, "output": int(total >= 0)}
    for name, total in zip("abcd", (11, -4, 0, 123), strict=True)
]


def check_rows(rows, settings=None):
    return pose(KIND, GIVEN | (settings or {})).check({"table": format_table(rows)})


def generate_case(rng):
    """Return a random `given` and its true rows."""
    input_count, is_unit = rng.randint(1, 3), rng.random() < 0.5
    unit_exponents = [[int(row == column) for column in range(input_count)] for row in range(-1, input_count)]
    exponents = (
        unit_exponents if is_unit else [[rng.randint(0, 3) for _ in range(input_count)] for _ in range(4)]
    )
    terms = [(Fraction(rng.randint(-4, 4), rng.choice([1, 2, 3])), powers) for powers in exponents]
    points = [
        [Fraction(rng.randint(-4, 4), rng.choice([1, 1, 2])) for _ in range(input_count)] for _ in range(4)
    ]
    given = {
        "points": [{"x": x} for x in points],
        "at_zero": rng.choice(["positive", "negative"]),
        "values": [rng.choice([0, -1]), 1],
    }
    if is_unit:
        key, sign = rng.choice([("bias", 1), ("threshold", -1)])
        given["unit"] = {"weights": [weight for weight, _ in terms[1:]], key: sign * terms[0][0]}
    else:
        given["g"] = " + ".join(
            f"({c})" + "".join(f" * x{index}^{n}" for index, n in enumerate(powers, 1)) for c, powers in terms
        )
    sums = [sum(c * prod(map(pow, x, powers, strict=True)) for c, powers in terms) for x in points]
    outputs = [
        given["values"][total > 0 or (total == 0 and given["at_zero"] == "positive")] for total in sums
    ]
    return given, [{"example": index + 1, "sum": sums[index], "output": outputs[index]} for index in range(4)]


def test_true_table_is_correct_and_one_mistake_costs_one_cell():
    rng = random.Random(1)
    for _ in range(100):
        given, rows = generate_case(rng)
        question, index = pose(KIND, given), rng.randrange(4)
        assert question.check({"table": format_table(rng.sample(rows, 4))}).status == "correct", given
        assert question.check(question.solution).status == "correct"
        assert question.description and question.worked_solution
        wrong_output = given["values"][rows[index]["output"] != 1]
        wrong_sum = 1000 if wrong_output == 1 else -1000
        for cells in ({"sum": wrong_sum, "output": wrong_output}, {"output": wrong_output}):
            result = question.check(
                {"table": format_table([*rows[:index], rows[index] | cells, *rows[index + 1 :]])}
            )
            assert result.credit == Fraction(7, 8)
            assert result.findings[0].witness == {
                "row": index + 1,
                "column": next(iter(cells)),
                "example": str(index + 1),
            }


@pytest.mark.parametrize(
    ("index", "cells", "code"),
    [
        (3, {"sum": 116}, "bias-not-in-sum"),
        (3, {"sum": 109}, "bias-sign"),
        (3, {"sum": -67}, "inputs-swapped"),
        (3, {"sum": 5}, "wrong-sum"),
        (3, {"sum": "-"}, "empty-cell"),
        (3, {"output": 0}, "wrong-output"),
        (2, {"output": 0}, "rule-at-zero"),
    ],
)
def test_usual_mistake_is_named_without_the_true_sum(index, cells, code):
    (finding,) = check_rows([*ROWS[:index], ROWS[index] | cells, *ROWS[index + 1 :]]).grading_findings
    assert finding.code == code
    assert "123" not in finding.message


def test_constant_omitted_from_every_sum_earns_half():
    result = check_rows([row | {"sum": row["sum"] - 7} for row in ROWS])
    assert (result.credit, result.findings[0].code) == (Fraction(1, 2), "other-convention")


def test_signs_working_and_other_headings_are_accepted():
    table = "point | net | y\na | 6 - 2 + 7 = 11 | +\nb | −4 | −\nc | 0 | +1\nd | 123 | 1"
    assert pose(KIND, GIVEN).check({"table": table}).status == "correct"


def test_named_weights_follow_the_order_of_inputs():
    assert (
        check_rows(ROWS, {"unit": {"weights": {"a": -2, "b": 3}, "bias": 7}, "inputs": ["b", "a"]}).status
        == "correct"
    )


@pytest.mark.parametrize(("column", "credit"), [("sum", Fraction(3, 4)), ("output", Fraction(1, 2))])
def test_single_column_is_graded_alone(column, credit):
    rows, settings = (
        [{"example": row["example"], column: row[column]} for row in ROWS],
        {"columns": ["example", column]},
    )
    assert check_rows(rows, settings).status == "correct"
    assert check_rows([rows[0] | {column: 0}, *rows[1:]], settings).credit == credit


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"g": "x1"}, "no-target"),
        ({"unit": {"weights": [1, 2, 3], "bias": 0}}, "wrong-length"),
        ({"inputs": ["a", "b", "c"]}, "unknown-name"),
        ({"points": [{"name": "a", "x": [0, 0]}] * 2}, "repeated-name"),
        ({"columns": ["example"]}, "conflicting-settings"),
        ({"at_zero": "mistake"}, "conflicting-settings"),
        ({"decimals": 1, "points": [{"x": [1, "5.01"]}]}, "too-few-decimals"),
    ],
)
def test_invalid_problem_is_refused(settings, code):
    with pytest.raises(SheetError) as error:
        pose(KIND, GIVEN | settings)
    assert error.value.findings[0].code == code


STRATEGIES = {
    "zeros": lambda x, rng: 0,
    "ones": lambda x, rng: 1,
    "first input": lambda x, rng: x[0],
    "sum of inputs": lambda x, rng: sum(x),
    "random": lambda x, rng: rng.randint(-9, 9),
}


@pytest.mark.parametrize(
    ("generate", "given"), [("{}", ""), ("{degree: 2}", ""), ("{}", "columns: [output]")]
)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_strategy_without_knowledge_stays_below_limit(strategy, generate, given):
    rng = random.Random(0)

    def write_answer(question):
        sums = {name: STRATEGIES[strategy](x, rng) for name, x in question.problem.points.items()}
        return {
            "table": format_table(
                [{"example": name, "sum": sums[name], "output": int(sums[name] >= 0)} for name in sums]
            )
        }

    assert measure_mean_credit(write_answer, generate_questions(KIND, generate, given)) <= MAX_MEAN_CREDIT


def test_variants_are_distinct_and_balanced():
    problems = [question.problem for question in generate_questions(KIND, student_count=200)]
    assert len({(problem.classifier, *problem.points.values()) for problem in problems}) >= 150
    outputs = {"".join(sorted(row["output"] for row in problem.reference)) for problem in problems}
    assert outputs == {"000011", "000111", "001111"}
