"""Answers that need no knowledge of the learning rule earn almost nothing on generated problems."""

import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import cycle, islice, product

import pytest

from tests.oracles.perceptron_simulator import format_table
from tests.support.no_knowledge import MAX_MEAN_CREDIT, generate_questions, measure_mean_credit

KIND = "perceptron/trace"
SETTINGS = [
    "",
    "ask: [table, final, updates]",
    "{ask: [table, updates], update: error}",
    "{ask: [table, final], show: before}",
    "{ask: [table, final, updates], columns: [weights]}",
    "{columns: [example, weights], show: before}",
    "{ask: [table, final], columns: [example, output, action]}",
    "{ask: [table, final, updates], stop: {epochs: 2}}",
    "{ask: [table, final], stop: {epochs: 2}, columns: [weights]}",
    "{ask: [table, final, updates], rows: updates}",
    "{ask: [table, final], rows: epochs}",
    "{ask: [table, final], mode: batch}",
    "{ask: [table, final], stop: separated, values: [0, 1]}",
    "ask: [final, updates]",
]


def build_answer(question, rows, final=None, updates=None):
    parts = {"table": rows and format_table(rows), "final": final, "updates": updates}
    return {name: parts[name] for name in question.problem.ask if parts[name] not in (None, [])}


def fill_table(question, get_weights, *, prefix=(), row_count=None, updates=4, computes_sums=False):
    """Return a table that claims after `prefix` that every example is classified correctly."""
    problem, rows = question.problem, list(prefix)
    examples = islice(cycle(problem.target.examples), len(rows), row_count or len(problem.reference.rows))
    weights = problem.start
    for example in examples:
        weights, label = get_weights(example), problem.target.values[example.is_positive]
        total = compute_sum(weights, example) if computes_sums else 2 * example.is_positive - 1
        rows.append({"example": example.name, "sum": total, "output": label, "action": "none", **weights})
    return build_answer(question, rows, weights, updates)


def compute_sum(weights, example):
    return weights["w0"] + weights["w1"] * example.x[0] + weights["w2"] * example.x[1]


@cache
def find_separating_weights(problem):
    """Return weights that a student can read off a plot of the examples."""
    candidates = product(range(-13, 14, 2), range(-6, 7, 2), range(-6, 7, 2))
    return next(
        weights
        for weights in (dict(zip(problem.start, values, strict=True)) for values in candidates)
        if all(
            (compute_sum(weights, example) > 0) == example.is_positive for example in problem.target.examples
        )
    )


def copy_first_update(question):
    """Return the reference rows up to the first update, and the weights after example."""
    problem = question.problem
    rows = problem.reference.rows
    index = next((index for index, row in enumerate(rows) if row.weights != problem.rule.start), 0)
    lines = [line.split() for line in question.solution.get("table", "-").splitlines()]
    prefix = [dict(zip(lines[0], line, strict=True)) for line in lines[1 : index + 2]]
    blank = dict.fromkeys(["example", "sum", "output", "action", *problem.start], 0)
    return [blank | row for row in prefix], problem.name_weights(rows[index].weights)


def repeat_start_weights(question):
    return fill_table(question, lambda _: question.problem.start, updates=0)


def claim_one_clean_epoch(question):
    return fill_table(question, lambda _: question.problem.start, row_count=4, updates=0)


def write_zeros(question):
    row = {"example": "a"} | dict.fromkeys(["sum", "output", "action", *question.problem.start], 0)
    return build_answer(question, [row] * 12, dict.fromkeys(question.problem.start, 0), 0)


def write_dashes(question):
    dashes = dict.fromkeys(["output", "action", *question.problem.start], "-")
    rows = [{"example": name, "sum": -1} | dashes for name in question.problem.example_names * 3]
    return build_answer(question, rows, question.problem.start, 4)


def write_dashes_below_unreadable_row(question):
    problem = question.problem
    rows = [{"example": name, "sum": 1, "output": 1, "action": "none"} for name in problem.example_names * 3]
    rows = [row | dict.fromkeys(problem.start, "-" if index else "?") for index, row in enumerate(rows)]
    return build_answer(question, rows, problem.start, 4)


def copy_example_data(question):
    return fill_table(question, lambda example: {"w0": 1, "w1": example.x[0], "w2": example.x[1]})


def update_on_every_example(question):
    """Add every positive example and subtract every negative one, without computing a sum."""
    problem, rows, weights = question.problem, [], question.problem.start
    for example in problem.target.examples * 3:
        sign, before = 2 * example.is_positive - 1, weights
        weights = {name: weights[name] + sign * x for name, x in zip(weights, (1, *example.x), strict=True)}
        work = {"sum": -sign, "output": problem.target.values[not example.is_positive], "action": sign}
        rows.append({"example": example.name} | work | (before if problem.rule.shows_before else weights))
    return build_answer(question, rows, weights, 4)


def write_random_weights(question):
    rng = random.Random(str(question.problem.start))
    return fill_table(question, lambda _: {name: rng.randint(-3, 3) for name in question.problem.start})


def invent_separating_weights(question):
    weights = find_separating_weights(question.problem)
    return fill_table(question, lambda _: weights, row_count=8, updates=1, computes_sums=True)


def guess_only_final(question):
    return build_answer(question, [], find_separating_weights(question.problem)) or write_zeros(question)


def guess_only_updates(question):
    return build_answer(question, [], updates=3) or write_zeros(question)


def fill_after_first_update(question):
    prefix, weights = copy_first_update(question)
    return fill_table(question, lambda _: weights, prefix=prefix, updates=1)


def fill_two_epochs_after_first_update(question):
    prefix, weights = copy_first_update(question)
    return fill_table(question, lambda _: weights, prefix=prefix, row_count=8, updates=3)


def invent_weights_after_first_update(question):
    weights, prefix = find_separating_weights(question.problem), copy_first_update(question)[0]
    return fill_table(question, lambda _: weights, prefix=prefix, updates=1, computes_sums=True)


def write_random_weights_after_first_update(question):
    rng, names = random.Random(str(question.problem.start)), question.problem.start
    prefix = copy_first_update(question)[0]
    return fill_table(question, lambda _: {name: rng.randint(-3, 3) for name in names}, prefix=prefix)


def stop_after_first_update(question):
    prefix, weights = copy_first_update(question)
    return build_answer(question, prefix, weights, 1)


STRATEGIES = {
    KIND: [
        repeat_start_weights,
        claim_one_clean_epoch,
        write_zeros,
        write_dashes,
        write_dashes_below_unreadable_row,
        copy_example_data,
        update_on_every_example,
        write_random_weights,
        invent_separating_weights,
        guess_only_final,
        guess_only_updates,
    ]
}
"""Functions from a question to an answer that applies the learning rule nowhere, by kind name."""

PADDING_STRATEGIES = [
    fill_after_first_update,
    fill_two_epochs_after_first_update,
    invent_weights_after_first_update,
    write_random_weights_after_first_update,
]
"""Strategies that begin with real work. It keeps its marks, and the limit applies to what follows example."""


@pytest.mark.parametrize("given", SETTINGS)
@pytest.mark.parametrize("strategy", STRATEGIES[KIND])
def test_strategy_without_knowledge_stays_below_limit(strategy, given):
    assert measure_mean_credit(strategy, generate_questions(KIND, given=given)) <= MAX_MEAN_CREDIT


@pytest.mark.parametrize("given", ["normalise: true", "update: lms", "update: hebb"])
@pytest.mark.parametrize("strategy", STRATEGIES[KIND])
def test_strategy_without_knowledge_stays_below_limit_under_other_rules(strategy, given):
    questions = generate_questions(KIND, given=given, student_count=200)[:25]
    credit = measure_mean_credit(strategy, questions)
    # Under Hebb's rule, this strategy is the rule.
    assert (
        credit == 1
        if (strategy, given) == (update_on_every_example, "update: hebb")
        else credit <= MAX_MEAN_CREDIT
    )


@pytest.mark.parametrize("changes", [0, 1])
def test_constant_errors_and_changes_stay_below_limit(changes):
    def write_constants(question):
        cells = dict.fromkeys(["error", "dw0", "dw1", "dw2"], changes)
        return {
            "table": format_table([{"example": name} | cells for name in question.problem.example_names * 3])
        }

    questions = generate_questions(KIND, given="columns: [example, error, changes]", student_count=25)
    assert measure_mean_credit(write_constants, questions) <= MAX_MEAN_CREDIT


@pytest.mark.parametrize("given", SETTINGS)
@pytest.mark.parametrize("strategy", PADDING_STRATEGIES)
def test_padding_after_first_update_gains_almost_nothing(strategy, given):
    questions = generate_questions(KIND, given=given)
    earned = measure_mean_credit(stop_after_first_update, questions)
    assert measure_mean_credit(strategy, questions) <= max(MAX_MEAN_CREDIT, earned + Fraction(1, 20))


def test_variants_are_distinct_and_alike_in_effort():
    problems = [question.problem for question in generate_questions(KIND, student_count=200)]
    assert (
        len(
            {
                (tuple(problem.rule.points), tuple(problem.rule.classes), problem.rule.start)
                for problem in problems
            }
        )
        >= 150
    )
    assert {len(problem.reference.rows) for problem in problems} == {12}
    assert Counter(problem.reference.end.update_count for problem in problems).keys() <= {3, 4, 5}
