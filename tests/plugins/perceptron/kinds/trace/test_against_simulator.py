"""Tables from an independent simulator, under random settings, whole and with one mistake."""

import random
from fractions import Fraction
from functools import cache
from itertools import pairwise

import pytest

from grader.testing import SheetError, pose
from tests.oracles.perceptron_simulator import format_table, generate_given, simulate_trace


@cache
def generate_cases(count=250):
    rng, cases = random.Random(1), []
    while len(cases) < count:
        given = generate_given(rng)
        if (simulated := simulate_trace(given)) and simulated[0] and (simulated[2] > 3 or rng.random() < 0.2):
            cases.append((given, pose("perceptron/trace", given), *simulated))
    return cases


def grade_table(question, rows):
    result = question.check({"table": format_table(rows)})
    return result.criteria["table"], result.grading_findings


def count_weight_changes(given, rows):
    return sum(any(a[name] != b[name] for name in given["start"]) for a, b in pairwise(rows))


def test_simulated_answer_is_correct_and_as_long_as_the_solution():
    for given, question, rows, final, updates in generate_cases():
        result = question.check({"table": format_table(rows), "final": final, "updates": updates})
        assert result.status == "correct", (given, result.findings, result.error_detail)
        assert len(question.solution["table"].splitlines()) == len(rows) + 1, given
        assert question.description and question.worked_solution


def test_propagated_wrong_weight_costs_one_row():
    rng, checked_count = random.Random(2), 0
    for given, question, rows, _, updates in generate_cases():
        row_delay = given["show"] == "before"
        if len(rows) <= row_delay:
            continue
        index, name = rng.randrange(len(rows) - row_delay), rng.choice(list(given["start"]))
        mistaken = simulate_trace(given, (index, name, Fraction(rng.choice([1, -1]), 7)))
        if not mistaken or len(mistaken[0]) <= index + row_delay:
            continue
        result = question.check(
            {"table": format_table(mistaken[0]), "final": mistaken[1], "updates": mistaken[2]}
        )
        credit, first = result.criteria["table"], result.grading_findings[0]
        assert first.witness == {"row": index + row_delay + 1, "column": name}, given
        if "too-few-updates" in [finding.code for finding in result.grading_findings]:
            assert credit < 1 - Fraction(1, len(rows))
            assert given["rows"] == "epochs" or 2 * (mistaken[2] - 1 - row_delay) < updates + 2, given
        else:
            checked_count += 1
            assert credit == 1 - Fraction(1, len(rows)), (given, index, result.grading_findings)
    assert checked_count > 120


def test_miscopied_cell_costs_one_row():
    rng, checked_count = random.Random(3), 0
    for given, question, rows, _, updates in generate_cases():
        columns = [name for name in given.get("columns", ()) if name != "weights"]
        if not columns or updates < 4:
            continue
        index, column = rng.randrange(len(rows)), rng.choice(columns)
        options = {
            "sum": ["99", "-99"],
            "output": [1, given["values"][0]],
            "action": ["add", "subtract", "none"],
        }
        wrong = rng.choice(
            [value for value in [*options.get(column, ()), "?"] if value != rows[index][column]]
        )
        credit, findings = grade_table(
            question, [*rows[:index], rows[index] | {column: wrong}, *rows[index + 1 :]]
        )
        assert findings[0].witness == {"row": index + 1, "column": column}, (given, index, wrong)
        assert credit == 1 - Fraction(1, len(rows)), (given, index, column, wrong, findings)
        checked_count += 1
    assert checked_count > 30


def test_omitted_row_costs_one_row():
    rng, checked_count = random.Random(4), 0
    for given, question, rows, *_ in generate_cases():
        if (
            "example" in given.get("columns", ())
            and given["order"] != "any"
            and count_weight_changes(given, rows) >= 5
        ):
            index = rng.randrange(len(rows))
            credit, findings = grade_table(question, rows[:index] + rows[index + 1 :])
            assert credit == 1 - Fraction(1, len(rows)), (given, index, findings)
            checked_count += 1
    assert checked_count > 10


def test_table_under_another_convention_earns_half():
    others = {
        "update": ["error", "sign"],
        "at_zero": ["positive", "negative", "mistake"],
        "bias_input": [1, -1],
        "show": ["after", "before"],
        "order": ["cyclic", "restart"],
        "mode": ["online", "batch"],
    }
    rng, checked_count = random.Random(5), 0
    for given, question, *_ in generate_cases():
        for setting, values in others.items():
            other = given | {setting: rng.choice(values)}
            has_conflict = other["mode"] == "batch" and (
                other["order"] in ("restart", "any") or other["rows"] == "updates"
            )
            if has_conflict or given[setting] not in values or not (simulated := simulate_trace(other)):
                continue
            rows = simulated[0]
            if any(row[name] != rows[0][name] for row in rows for name in given["start"]):
                credit, findings = grade_table(question, rows)
                assert credit == 1 or (credit >= 0.5 and findings[0].code == "other-convention"), other
                checked_count += credit < 1
    assert checked_count > 100


def test_repeated_start_weights_earn_nothing():
    for given, question, rows, *_ in generate_cases():
        start = {name: Fraction(value) for name, value in given["start"].items()}
        changed_rows = [row for row in rows if any(row[name] != start[name] for name in start)]
        if changed_rows and given["rows"] != "epochs":
            assert grade_table(question, [row | start for row in rows])[0] == 0, given


@pytest.mark.parametrize("stop", ["clean_epoch", "clean_run", "separated"])
@pytest.mark.parametrize("rows", ["steps", "updates", "epochs"])
@pytest.mark.parametrize("mode", ["online", "batch"])
def test_trace_that_never_stops_is_refused(stop, rows, mode):
    xor = [{"x": [a, b], "class": a ^ b} for a in (0, 1) for b in (0, 1)]
    given = {"examples": xor, "start": {"w0": 0, "w1": 0, "w2": 0}, "update": "error"}
    with pytest.raises(SheetError) as error:
        pose("perceptron/trace", given | {"stop": stop, "rows": rows, "mode": mode})
    assert error.value.findings[0].code == "never-stops"


def test_mutated_table_gets_credit_and_finding():
    rng = random.Random(6)
    for given, question, rows, *_ in generate_cases():
        mutated = rows * rng.choice([1, 1, 2])
        for _ in range(rng.randint(1, 4)):
            row = rng.choice(mutated) | {
                rng.choice(list(rows[0])): rng.choice(["-", "?", "a", "0", "1/7", "add"])
            }
            index = rng.randrange(len(mutated))
            mutated = [*mutated[:index], row, *mutated[index + rng.randint(0, 2) :]]
        answer = {"table": format_table(mutated), "final": given["start"], "updates": 1}
        result = question.check(answer)
        assert result.criteria, (given, result.error_detail)
        assert result.criteria["table"] == 1 or result.grading_findings[0].path[0] == "table"
