"""The marking scheme and the diagnoses, sentence by sentence."""

import random
from copy import replace
from fractions import Fraction

import pytest

from grader.api import Grid
from grader.testing import SheetError, check_conformance, pose
from grader_perceptron.kinds.trace import TraceKind
from tests.oracles.perceptron_simulator import format_table, generate_given, simulate_trace

KIND = "perceptron/trace"
GIVEN = {
    "examples": [
        {"name": "a", "x": [0, 1], "class": -1},
        {"name": "b", "x": [2, 0], "class": -1},
        {"name": "c", "x": [1, 1], "class": 1},
    ],
    "start": {"w0": "-1/2", "w1": 0, "w2": 1},
    "update": "error",
}
ROWS, FINAL, UPDATES = simulate_trace(GIVEN)
WEIGHTS = {"columns": ["weights"]}


def check_table(rows, settings=None, **parts):
    table = rows if isinstance(rows, str) else format_table(rows)
    return pose(KIND, GIVEN | (settings or {}), points=24).check({"table": table, **parts})


def replace_cells(index, **cells):
    return [*ROWS[:index], ROWS[index] | cells, *ROWS[index + 1 :]]


def get_codes(result):
    return [finding.code for finding in result.grading_findings]


def test_reference_equals_the_tutorial_solution():
    assert (len(ROWS), UPDATES, list(FINAL.values())) == (24, 16, [-4.5, 2, 3])
    assert check_table(ROWS).score == 24


@pytest.mark.parametrize(
    "opening",
    ["start - - - -0.5 0 1", "start -0.5 0 1", "- - - - -1/2 0 1", "-0.5 0 1", "0 0 0 none -0.5 0 1"],
)
def test_row_of_start_weights_costs_nothing(opening):
    header, rest = format_table(ROWS).split("\n", 1)
    result = check_table(f"{header}\n{opening}\n{rest}")
    assert (result.status, list(result.read_errors)) == ("correct", [])


@pytest.mark.parametrize(("row_count", "score"), [(1, 0), (3, 2), (24, 23)])
def test_wrong_row_after_start_weights_is_the_one_reported(row_count, score):
    start = dict.fromkeys(ROWS[0], "-") | GIVEN["start"]
    result = check_table([start, *replace_cells(0, sum=7)[:row_count]])
    assert (result.score, result.grading_findings[0].witness) == (score, {"row": 1, "column": "sum"})


def test_row_of_start_weights_is_not_numbered():
    start = dict.fromkeys(ROWS[0], "-") | GIVEN["start"]
    for settings in ({}, WEIGHTS):
        result = check_table([start, *simulate_trace(GIVEN, (3, "w2", 1))[0]], settings)
        assert (result.score, result.grading_findings[0].witness) == (23, {"row": 4, "column": "w2"})
    assert check_table([start]).score == 0


def test_rows_after_the_stop_earn_nothing_and_cost_only_if_invalid():
    assert check_table(ROWS + ROWS[-3:]).score == 24
    assert check_table([*ROWS, ROWS[-3] | {"sum": 7}]).score == 23
    mistaken = replace_cells(0, sum=1)[:4] + ROWS[4:]
    assert check_table(mistaken, {"stop": {"steps": 1}}).score == 0


@pytest.mark.parametrize("rows", ["steps", "updates"])
@pytest.mark.parametrize("stop", ["clean_epoch", {"steps": 3}, {"steps": 6}])
@pytest.mark.parametrize(
    "other_settings",
    [{"show": "after"}, {"show": "before"}, {"show": "before", "columns": ["weights", "action"]}],
)
def test_closing_row_with_final_weights_is_accepted(rows, stop, other_settings):
    settings = {"rows": rows, "stop": stop, **other_settings}
    table, final, _ = simulate_trace(GIVEN | settings)
    closing = dict.fromkeys(table[0], "-") | final
    assert check_table([*table, closing], settings).status == "correct"
    assert check_table([*table, closing | {"w1": 77}], settings).status == "partial"


def test_omitted_row_above_the_only_update_costs_one_row():
    settings = {"start": {"w0": "-1/2", "w1": 0, "w2": 0}, "stop": {"steps": 3}}
    a, _, c = simulate_trace(GIVEN | settings)[0]
    assert check_table([a, c], settings).score == 16


def test_update_in_last_row_counts_without_its_weights():
    settings = {"show": "before", "stop": {"steps": 3}}
    a, b, c = simulate_trace(GIVEN | settings)[0]
    assert check_table([a], settings).score == 8
    assert check_table([a | {"sum": 7}, b, c], settings).score == 16
    assert check_table([a], settings | WEIGHTS).score == 0


def test_weights_repeated_for_one_epoch_are_not_batch_mode():
    settings = {"show": "before", "stop": {"epochs": 1}, "start": {"w0": "-1/2", "w1": 1, "w2": 1}}
    assert check_table(simulate_trace(GIVEN | settings | {"mode": "batch"})[0], settings).score == 0


def test_table_that_ends_at_an_update_is_not_restart_order():
    result = check_table(ROWS[:1], {"stop": {"epochs": 1}})
    assert (result.score, get_codes(result)) == (8, ["stopped-early"])


def test_unrequested_part_is_ignored():
    assert check_table(ROWS, final=FINAL).status == "correct"


def test_stopping_early_costs_each_missing_row():
    result = check_table(ROWS[:21])
    assert (result.score, get_codes(result), result.grading_findings[0].witness) == (
        21,
        ["stopped-early"],
        {"row": 22},
    )


def test_full_length_table_without_stop_has_one_more_error():
    longer = next(rows for n in range(2, 9) if len(rows := simulate_trace(GIVEN, (0, "w0", n))[0]) > 24)
    assert check_table(longer).score == 23
    assert check_table(longer[:24]).score == 22


def test_omitted_repeated_or_swapped_rows_cost_one_row_each():
    assert check_table(ROWS[:3] + ROWS[5:]).score == 22
    assert check_table(ROWS[:3] + ROWS[4:], WEIGHTS).score == 23
    assert check_table(ROWS[:4] + ROWS[3:]).score == 23
    assert check_table([*ROWS[:6], ROWS[7], ROWS[6], *ROWS[8:]]).score == 22
    assert check_table(replace_cells(6, example="b")).score == 23


def test_empty_or_unreadable_cell_costs_only_its_row():
    for cells in ({"sum": "-"}, {"w1": "1.2.3"}, {"w2": "?"}):
        result = check_table(replace_cells(4, **cells))
        assert (result.score, get_codes(result)) == (23, ["empty-cell"])


def test_missing_column_has_status_invalid():
    assert check_table([{k: v for k, v in row.items() if k != "sum"} for row in ROWS]).status == "invalid"


def test_dash_as_action_is_none_or_subtract():
    for spelling in ({"none": "-"}, {"add": "+", "subtract": "−"}, {"none": "no change"}):
        assert (
            check_table([row | {"action": spelling.get(row["action"], row["action"])} for row in ROWS]).score
            == 24
        )


@pytest.mark.parametrize(
    ("index", "cells", "code", "column"),
    [
        (0, {"w0": -0.5}, "bias-not-updated", "w0"),
        (0, {"w0": 1.5}, "bias-sign", "w0"),
        (0, {"w0": 1.5, "w2": 3}, "update-reversed", "w0"),
        (0, {"w0": -1.5, "w2": 0}, "step-size", "w0"),
        (0, {"w0": -0.5, "w2": 1}, "update-missed", "w0"),
        (0, {"w1": 5}, "wrong-weight", "w1"),
        (1, {"w0": -4.5, "w1": -4}, "update-on-correct", "w0"),
        (1, {"action": "subtract"}, "update-on-correct", "action"),
        (0, {"action": "add"}, "update-reversed", "action"),
        (0, {"action": "none"}, "update-missed", "action"),
        (0, {"sum": 1}, "bias-not-in-sum", "sum"),
        (0, {"sum": 1.5}, "bias-sign", "sum"),
        (0, {"sum": 9}, "wrong-sum", "sum"),
        (0, {"output": -1}, "wrong-output", "output"),
        (0, {"example": "b"}, "wrong-example", "example"),
    ],
)
def test_usual_mistakes_are_named(index, cells, code, column):
    first = check_table(replace_cells(index, **cells)).grading_findings[0]
    assert (first.code, first.witness) == (code, {"row": index + 1, "column": column})
    grid = next(block for block in first.blocks if isinstance(block, Grid))
    ((row, column_index),) = grid.marked
    assert (grid.rows[row][0], grid.headings[column_index]) == (str(index + 1), column)


def test_mistakes_of_other_settings_are_named():
    tie = {"threshold": 0.5, "stop": {"steps": 2}}
    assert "rule-at-zero" in get_codes(check_table(replace_cells(0, output=-1)[:2], tie))
    assert (
        get_codes(check_table(replace_cells(0, sum=0.25)[:2], tie | {"threshold": 0.25}))[0]
        == "threshold-in-sum"
    )
    assert get_codes(check_table(ROWS[:2], {"mode": "batch"}))[0] == "updated-within-batch"


def test_rule_at_zero_finding_does_not_reveal_the_output():
    settings = {"threshold": 0.5, "stop": {"steps": 3}}
    first = check_table([*replace_cells(0, output=-1)[:2], ROWS[2] | {"w1": 9}], settings).grading_findings[0]
    assert first.code == "rule-at-zero"
    assert "gives the output" not in first.message


def test_expected_value_is_only_in_the_spoiler():
    settings = {"start": {"w0": 371, "w1": 0, "w2": 412}, "stop": {"steps": 1}}
    row = simulate_trace(GIVEN | settings)[0][0]
    for column, expected in (("sum", "783"), ("w2", "410")):
        first = check_table([row | {column: 5}], settings).grading_findings[0]
        assert expected in str(first.spoiler)
        assert expected not in str(replace(first, spoiler=()))


def test_final_and_updates_follow_only_from_a_table_that_earns_credit_and_stops():
    ask = {"ask": ["table", "final", "updates"]}
    rows, final, updates = simulate_trace(GIVEN, (12, "w0", Fraction(-7, 4)))
    assert (final, updates) != (FINAL, UPDATES)

    def get_part_credits(table, final, updates):
        return list(check_table(table, ask, final=final, updates=updates).criteria.values())[1:]

    assert get_part_credits(rows, final, updates) == get_part_credits(rows, FINAL, UPDATES) == [1, 1]
    assert get_part_credits(rows[:-1], final, updates) == [0, 0]
    jump, guess, count = simulate_trace(GIVEN | {"start": {"w0": -5, "w1": 2, "w2": 4}})
    assert get_part_credits(jump, guess, count) == [0, 0]
    assert check_table(jump, ask, final=FINAL, updates=UPDATES).criteria["table"] == 0


def test_wrong_final_weights_have_misclassified_example_as_witness():
    result = pose(KIND, GIVEN | {"ask": ["final"]}).check({"final": {"w0": -4, "w1": 2, "w2": 3}})
    assert (result.status, result.findings[0].witness) == ("wrong", {"column": "w0", "example": "b"})


@pytest.mark.parametrize(
    "settings", [{}, WEIGHTS, {"rows": "updates"}, {"rows": "epochs"}, {"show": "before"}]
)
@pytest.mark.parametrize("length", [1, 3, 24])
def test_jumping_to_the_solution_earns_nothing(settings, length):
    assert check_table([ROWS[-3 + index % 3] for index in range(length)], settings).score == 0


def test_last_row_alone_earns_nothing_in_a_short_trace():
    settings = {"rows": "updates", "stop": {"steps": 3}}
    assert check_table([ROWS[2]], settings).score == check_table([ROWS[2]], settings | WEIGHTS).score == 0


def test_unexplained_weights_cap_credit_at_share_of_valid_updates():
    result = check_table([*ROWS[:2], ROWS[2] | FINAL, *ROWS[-3:]])
    assert (result.credit, get_codes(result)[-1]) == (Fraction(1, 16), "too-few-updates")


def test_free_order_accepts_every_valid_sequence():
    settings, rng = {"order": "any", "rows": "updates"}, random.Random(0)
    lengths = set()
    for _ in range(10):
        rows, weights = [], GIVEN["start"]
        while steps := [
            step
            for name in "abc"
            for step in simulate_trace(GIVEN | {"start": weights, "order": [name], "rows": "updates"})[0]
        ]:
            rows.append(rng.choice(steps))
            weights = {name: rows[-1][name] for name in FINAL}
        assert check_table(rows, settings).status == "correct"
        assert get_codes(check_table([*rows, rows[-1]], settings)) == ["update-on-correct"]
        assert get_codes(check_table(rows[:-1], settings))[0] == "stopped-early"
        lengths.add(len(rows))
    assert len(lengths) > 1


def test_rounded_numbers_are_followed_by_exact_values():
    settings = {"rate": "1/3", "tolerance": "0.01"}
    for mistake, error_count in ((None, 0), ((2, "w1", Fraction(1, 3)), 1)):
        rows = simulate_trace(GIVEN | settings, mistake)[0]
        rounded = [row | {k: f"{float(row[k]):.2f}" for k in ("sum", *FINAL)} for row in rows]
        result = check_table(rounded, settings)
        assert [code for code in get_codes(result) if code != "too-few-updates"] == [
            "wrong-weight"
        ] * error_count
        assert result.credit == 1 - Fraction(error_count, len(simulate_trace(GIVEN | settings)[0]))
    assert check_table(rounded, {"rate": "1/3"}).status != "correct"


def test_bias_in_a_problem_without_one_is_another_convention():
    settings = {"start": {"w1": 0, "w2": 1}, "bias_input": "none", "stop": {"epochs": 3}}
    rows = simulate_trace(GIVEN | settings | {"start": {"w0": 0, "w1": 0, "w2": 1}, "bias_input": 1})[0]
    result = check_table(rows, settings)
    assert result.grading_findings[0].witness["setting"] == "bias_input"
    assert result.credit >= Fraction(1, 2)


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"start": {"w1": 0, "w2": 0}}, "missing-key"),
        ({"bias_input": "none"}, "unknown-name"),
        ({"rate": 0}, "out-of-range"),
        ({"order": ["a", "d"]}, "unknown-name"),
        ({"order": "any", "columns": ["weights"]}, "conflicting-settings"),
        ({"order": "restart", "mode": "batch"}, "conflicting-settings"),
        ({"rows": "epochs", "columns": ["sum"]}, "conflicting-settings"),
        ({"dead_band": 1}, "conflicting-settings"),
        ({"headings": {"sum": "Y", "output": "y"}}, "repeated-name"),
        ({"stop": {"epochs": 1, "steps": 1}}, "wrong-shape"),
        ({"stop": {"epochs": 10**9}}, "never-stops"),
        ({"start": FINAL, "rows": "updates"}, "empty-trace"),
        ({"examples": [{"x": [1, 1], "class": 1}, {"x": [1, 1], "class": 0}]}, "contradictory-examples"),
    ],
)
def test_invalid_problem_is_refused(settings, code):
    with pytest.raises(SheetError) as error:
        pose(KIND, GIVEN | settings)
    assert error.value.findings[0].code == code


@pytest.mark.parametrize("count", [25, pytest.param(400, marks=pytest.mark.slow)])
def test_generated_traces_are_alike_in_length_under_any_conventions(count):
    rng = random.Random(count)
    for _ in range(count):
        fixed = {key: value for key, value in generate_given(rng).items() if key not in ("examples", "start")}
        if isinstance(fixed["order"], list):
            fixed["order"] = list("abcabc")
        if fixed["mode"] == "batch" and "steps" in str(fixed.get("stop")):
            fixed["stop"] = {"epochs": 2}
        questions = [pose(KIND, fixed, generate={}, student=f"s{n}") for n in range(4)]
        lengths = [len(question.solution["table"].splitlines()) for question in questions]
        assert max(lengths) - min(lengths) <= 4, fixed


def test_kind_satisfies_contract():
    check_conformance(TraceKind())


def test_names_of_weights_and_columns_ignore_letter_case():
    start, final = (
        {name.upper(): value for name, value in weights.items()} for weights in (GIVEN["start"], FINAL)
    )
    settings = {"start": start, "headings": {"SUM": "Net", "W0": "b"}, "ask": ["table", "final"]}
    assert check_table(ROWS, settings, final=final).status == "correct"
