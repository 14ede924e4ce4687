"""The mistakes that can explain wrong weights, in one row or throughout a table."""

from collections.abc import Iterator, Sequence
from copy import copy
from fractions import Fraction
from itertools import product

from grader.api import Budget
from grader.toolkit.linear.rational import Rational
from grader_perceptron.solvers.trace.learning import (
    LearningRule,
    TrainingState,
    Weights,
    subtract_vectors,
)


def find_ratio(vector: Sequence[Rational], base: Sequence[Rational]) -> Rational:
    """Return k such that `vector` is k times `base`, or 0 if there is none."""
    pairs = list(zip(vector, base, strict=True))
    numerator, denominator = next((pair for pair in pairs if pair[1]), (0, 1))
    return Fraction(numerator, denominator) if all(a * denominator == b * numerator for a, b in pairs) else 0


def has_single_cause(written: Weights, before: TrainingState, after: TrainingState, budget: Budget) -> bool:
    """Return True if one mistake between `before` and `after` gives the weights `written`."""
    rule, expected = after.rule, after.weights
    update = subtract_vectors(written, before.weights)
    expected_update = subtract_vectors(expected, before.weights)
    budget.spend(len(rule.points))
    if is_explained_update(update, expected_update, after) or _is_swap(written, expected):
        return True
    if subtract_vectors(written, before.superseded_weights) == expected_update:
        return True
    return rule.has_epoch_rows and written in _list_epoch_outcomes(before, budget)


def is_explained_update(update: Weights, expected: Weights, state: TrainingState) -> bool:
    """Return True if one mistake turns the update `expected`, for the last example, into `update`."""
    # Where every step is an update, no choice of weights avoids later work.
    if (
        state.rule.always_updates
        or not any(update)
        or sum(map(bool, subtract_vectors(update, expected))) == 1
    ):
        return True
    return (
        _is_swap(update, expected)
        or bool(find_ratio(update, expected))
        or _is_wrong_update(update, expected, state)
    )


def _is_swap(written: Weights, expected: Weights) -> bool:
    return sum(map(bool, subtract_vectors(written, expected))) == 2 and sorted(written) == sorted(expected)


def _is_wrong_update(update: Weights, expected_update: Weights, after: TrainingState) -> bool:
    """Return True if `update` is an update of any size for this example, or is due to another example."""
    rule = after.rule
    if after.last_example is not None and find_ratio(update, rule.update_vectors[after.last_example]):
        return True
    if rule.is_batch:
        return any(
            find_ratio(subtract_vectors(update, expected_update), vector) for vector in rule.update_vectors
        )
    return any(expected_update) and any(
        abs(find_ratio(update, vector)) == abs(rule.get_mistake_change(example))
        for example, vector in enumerate(rule.update_vectors)
    )


def _list_epoch_outcomes(before: TrainingState, budget: Budget) -> Iterator[Weights]:
    """Yield the weights after an epoch with one wrong step, which also changes the later steps."""
    state = copy(before)
    while state.epoch_count == before.epoch_count:
        for variant in _list_wrong_steps(state):
            budget.spend(len(state.rule.points))
            while variant.epoch_count == before.epoch_count and not variant.meets_stop_rule():
                variant.run_step()
            yield variant.weights
        state.run_step()


def _list_wrong_steps(state: TrainingState) -> Iterator[TrainingState]:
    rule, example = state.rule, state.next_example
    for factor in (-1, 0, 1):
        variant = copy(state)
        update = rule.compute_update(factor * rule.get_mistake_change(example), example) if factor else None
        variant.present_example(example, update, is_mistake=factor != 0)
        yield variant
    if state.is_misclassified(example):
        for index, factor in product(range(len(state.weights)), (-2, -1, 1)):
            variant = copy(state)
            variant.run_step()
            offset = factor * rule.update_vectors[example][index] * rule.get_mistake_change(example)
            weights = variant.weights
            variant.weights = (*weights[:index], weights[index] + offset, *weights[index + 1 :])
            yield variant


def list_misconceived_rules(rule: LearningRule) -> Iterator[LearningRule]:
    """Yield `rule` as a student applies it who makes the same mistake in every row."""
    inverse_rate = 1 / rule.conventions.rate
    # Factors of the change of w0 and of the others: no bias update, its sign, reversed, rate omitted.
    for bias_factor, factor in ((0, 1), (-1, 1), (-1, -1), (inverse_rate, inverse_rate), (2, 2)):
        variant = copy(rule)
        variant.update_vectors = [
            (int(bias * bias_factor), *(int(x * factor) for x in rest)) for bias, *rest in rule.update_vectors
        ]
        yield variant
    # The bias is omitted from the sum, or has the wrong sign there.
    for bias_factor in (0, -1):
        variant = copy(rule)
        variant.points = [(bias * bias_factor, *rest) for bias, *rest in rule.points]
        yield variant
    if rule.is_normalised:
        # The constant input is not negated.
        variant = copy(rule)
        variant.points, variant.update_vectors = (
            [(sign * bias, *rest) for sign, (bias, *rest) in zip(rule.signs, vectors, strict=True)]
            for vectors in (rule.points, rule.update_vectors)
        )
        yield variant
