"""Normalised examples, the LMS and Hebb rules, and the columns `error` and `changes`."""

import random
from copy import replace
from fractions import Fraction
from functools import cache

import pytest

from grader.testing import SheetError, pose
from tests.oracles.perceptron_simulator import format_table, generate_rule_given, simulate_trace
from tests.support.no_knowledge import generate_questions

KIND = "perceptron/trace"
RULES = ["normalise", "lms", "hebb", "columns"]
GIVEN = {
    "examples": [
        {"name": "a", "x": [1, 2], "class": 1},
        {"name": "b", "x": [2, -1], "class": -1},
        {"name": "c", "x": [-1, 3], "class": 1},
        {"name": "d", "x": [3, 1], "class": -1},
    ],
    "start": {"w0": 2, "w1": 1, "w2": -2},
    "update": "sign",
    "stop": {"epochs": 2},
}
LMS = {"update": "lms", "rate": "0.1"}
NORMALISED = {"normalise": True}
ALL_COLUMNS = {"columns": ["example", "sum", "output", "error", "changes", "weights"]}


@cache
def generate_cases(rule):
    rng, cases = random.Random(rule), []
    while len(cases) < 40:
        given = generate_rule_given(rng, rule)
        if (simulated := simulate_trace(given)) and len(simulated[0]) > 2 and simulated[2] > 2:
            cases.append((given, pose(KIND, given), *simulated))
    return cases


def check_rows(settings, rows, **parts):
    return pose(KIND, GIVEN | settings).check({"table": format_table(rows), **parts})


def get_codes(result):
    return [finding.code for finding in result.grading_findings]


@pytest.mark.parametrize("rule", RULES)
def test_simulated_answer_and_solution_are_correct(rule):
    for given, question, rows, final, updates in generate_cases(rule):
        result = question.check({"table": format_table(rows), "final": final, "updates": updates})
        assert result.status == "correct", (given, result.findings, result.error_detail)
        assert question.check(question.solution).status == "correct"
        assert question.description and question.worked_solution


@pytest.mark.parametrize("rule", RULES)
def test_propagated_wrong_weight_costs_one_row(rule):
    rng, checked_count = random.Random(1), 0
    for given, question, rows, *_ in generate_cases(rule):
        index, name = rng.randrange(len(rows) - 1), rng.choice(list(given["start"]))
        mistaken = simulate_trace(given, (index, name, Fraction(3, 7)))
        if not mistaken or len(mistaken[0]) <= index + (given["show"] == "before"):
            continue
        result = question.check({"table": format_table(mistaken[0])})
        if "too-few-updates" not in get_codes(result):
            checked_count += 1
            assert result.criteria["table"] == 1 - Fraction(1, len(rows)), (given, index, result.findings)
            assert result.grading_findings[0].witness["column"] == name
    assert checked_count > 25


@pytest.mark.parametrize("rule", RULES)
def test_miscopied_error_or_change_costs_one_row(rule):
    rng, checked_count = random.Random(2), 0
    for given, question, rows, *_ in generate_cases(rule):
        for column, name in (("error", "error"), ("changes", "dw1")):
            if column in given.get("columns", ()):
                index = rng.randrange(len(rows))
                mutated = [*rows[:index], rows[index] | {name: 77}, *rows[index + 1 :]]
                result = question.check({"table": format_table(mutated)})
                assert result.grading_findings[0].witness == {"row": index + 1, "column": name}
                if "too-few-updates" not in get_codes(result):
                    checked_count += 1
                    assert result.criteria["table"] == 1 - Fraction(1, len(rows)), (given, index, name)
    assert checked_count > 10


@pytest.mark.parametrize("show", ["after", "before"])
def test_propagated_wrong_change_costs_one_row(show):
    settings = ALL_COLUMNS | {"show": show}
    rows = simulate_trace(GIVEN | settings, (0, "w2", 1))[0]
    rows[0]["dw2"] += 1
    result = check_rows(settings, rows)
    assert (result.credit, result.grading_findings[0].witness) == (
        Fraction(7, 8),
        {"row": 1, "column": "dw2"},
    )


@pytest.mark.parametrize("prefix", ["Δ", "∆", "d", "delta_", r"\Delta "])
def test_change_headings_have_several_spellings(prefix):
    table = format_table(simulate_trace(GIVEN | ALL_COLUMNS)[0]).replace("dw", f"{prefix}w")
    assert pose(KIND, GIVEN | ALL_COLUMNS).check({"table": table}).status == "correct"


@pytest.mark.parametrize(
    ("settings", "other", "setting"),
    [
        (NORMALISED, {"at_zero": "mistake"}, "normalise"),
        ({"columns": ["example", "sum", "weights"]}, NORMALISED, "normalise"),
        (LMS, {"update": "error", "rate": "0.1"}, "update"),
        ({"update": "hebb"}, {}, "update"),
    ],
)
def test_table_under_another_rule_earns_at_least_half(settings, other, setting):
    result = check_rows(settings, simulate_trace(GIVEN | other)[0])
    assert result.grading_findings[0].witness["setting"] == setting
    assert Fraction(1, 2) <= result.credit < 1


@pytest.mark.parametrize(
    ("settings", "index", "cells", "code"),
    [
        (NORMALISED, 1, {"sum": 7}, "not-normalised"),
        (NORMALISED, 1, {"sum": -1}, "bias-sign"),
        (NORMALISED, 1, {"w0": 4}, "bias-sign"),
        (ALL_COLUMNS, 0, {"error": -2}, "error-reversed"),
        (ALL_COLUMNS, 0, {"error": 1}, "wrong-error"),
        (ALL_COLUMNS, 0, {"dw0": -1, "dw1": -1, "dw2": -2}, "update-reversed"),
        (ALL_COLUMNS, 0, {"dw0": "-"}, "bias-not-updated"),
        (LMS | ALL_COLUMNS, 1, {"output": 1}, "thresholded-output"),
        (LMS | ALL_COLUMNS, 1, {"error": -2}, "thresholded-output"),
        (LMS, 1, {"w0": 2, "w1": "0.8", "w2": "-1.4"}, "thresholded-output"),
        ({"update": "hebb"}, 0, GIVEN["start"], "update-missed"),
    ],
)
def test_usual_mistakes_are_named(settings, index, cells, code):
    rows = simulate_trace(GIVEN | settings)[0]
    rows[index] |= cells
    assert get_codes(check_rows(settings, rows))[0] == code


def simulate_rounded_lms(decimal_places, step_count):
    rows, weights = [], GIVEN["start"]
    for example in (GIVEN["examples"] * step_count)[:step_count]:
        row = simulate_trace(GIVEN | LMS | {"start": weights, "order": [example["name"]]})[0][0]
        weights = {name: round(row[name], decimal_places) for name in weights}
        rows.append({"example": example["name"], "sum": round(row["sum"], decimal_places), **weights})
    return rows, weights


def test_lms_accepts_continuation_from_rounded_or_exact_weights():
    settings = LMS | {"tolerance": "0.001", "stop": {"steps": 20}, "ask": ["table", "final"]}
    rows, final = simulate_rounded_lms(3, 20)
    exact_rows = simulate_trace(GIVEN | settings)[0]
    assert any(abs(row["sum"] - exact["sum"]) > 0.001 for row, exact in zip(rows, exact_rows, strict=True))
    assert check_rows(settings, rows, final=final).status == "correct"
    rounded = [row | {name: round(row[name], 3) for name in ("sum", *final)} for row in exact_rows]
    assert (
        check_rows(settings, rounded, final={name: rounded[-1][name] for name in final}).status == "correct"
    )


def test_lms_rounding_without_tolerance_costs_one_row():
    result = check_rows(LMS, simulate_rounded_lms(2, 8)[0])
    assert (result.credit, get_codes(result)) == (Fraction(7, 8), ["rounding-error"])


@pytest.mark.parametrize("settings", [NORMALISED, LMS, {"update": "hebb"}])
def test_hint_does_not_show_value_of_wrong_cell(settings):
    settings = settings | ALL_COLUMNS | {"start": {"w0": -3711, "w1": 5237, "w2": -1913}, "rate": 37}
    settings["stop"] = {"steps": 1}
    (row,) = simulate_trace(GIVEN | settings)[0]
    for name in ("sum", "dw2", "w2"):
        (finding, *_) = check_rows(settings, [{"example": "a"} | row | {name: 5}]).grading_findings
        assert str(abs(row[name])) in finding.spoiler[0]
        assert str(abs(row[name])) not in replace(finding, spoiler=()).message


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        (NORMALISED | {"update": "error"}, "conflicting-settings"),
        (NORMALISED | {"threshold": 1}, "conflicting-settings"),
        (LMS | {"stop": "clean_epoch"}, "conflicting-settings"),
        ({"update": "hebb", "order": "restart"}, "conflicting-settings"),
        (LMS | {"stop": {"epochs": 10**6}}, "limit"),
        (LMS | {"rate": 5, "stop": {"epochs": 100}, "tolerance": 1}, "limit"),
    ],
)
def test_invalid_problem_is_refused(settings, code):
    with pytest.raises(SheetError) as error:
        pose(KIND, GIVEN | settings)
    assert error.value.findings[0].code == code


@pytest.mark.parametrize(
    ("given", "row_count", "update_counts"),
    [("normalise: true", 12, {3, 4, 5}), ("update: lms", 4, {4}), ("update: hebb", 4, {4})],
)
def test_variants_are_distinct_and_alike_in_effort(given, row_count, update_counts):
    problems = [question.problem for question in generate_questions(KIND, given=given, student_count=200)]
    assert len({(tuple(problem.rule.points), problem.rule.start) for problem in problems}) >= 150
    assert {len(problem.reference.rows) for problem in problems} == {row_count}
    assert {problem.reference.end.change_count for problem in problems} <= update_counts
