"""Generates examples and truth tables, with small numbers, for the kinds with one unit."""

from collections.abc import Mapping, Sequence
from itertools import product
from operator import mul
from string import ascii_lowercase
from typing import Any, override

from msgspec import Struct

from grader.api import Choice, Generator, Record, SeededRandom, TextTree, Whole
from grader.toolkit.algebra.polynomial import evaluate_polynomial, get_degree
from grader.toolkit.boolean.random_formulas import choose_input_names, uses_every_input
from grader.toolkit.boolean.target import TargetFunction
from grader_perceptron.solvers.polynomial import PolynomialProblem, iter_monomials
from grader_perceptron.solvers.separation import InfeasibilityCertificate, SeparationProblem

_MAX_MULTIPLIER = 12

type Points = Sequence[Sequence[int]]


class TargetSettings(Struct, frozen=True):
    """The keys of `generate`."""

    target: str
    inputs: int | None
    examples: int
    largest: int


class SeparableDataGenerator(Generator[Any, TargetSettings]):
    """Labels points by a hidden line. The solution needs a bias and more than one input."""

    def __init__(self, example_count: int) -> None:
        self.settings = _make_settings_shape(example_count, max_coordinate=4)

    @override
    def draw(
        self, settings: TargetSettings, fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        points = _draw_points(settings, fixed, dice)
        return _serialize_target(settings, fixed, points, self.draw_labels(points, dice))

    def draw_labels(self, points: Points, dice: SeededRandom) -> list[bool]:
        """Return whether each of `points` is positive."""
        weights = [dice.choose_item((-3, -2, -1, 1, 2, 3)) for _ in points[0]]
        return _assign_labels([sum(map(mul, weights, x, strict=True)) for x in points], dice)

    @override
    def fair(self, settings: TargetSettings, problem: SeparationProblem) -> bool:
        target, outcome = problem.target, problem.outcome
        if not _is_balanced(target):
            return False
        if isinstance(outcome, InfeasibilityCertificate):
            return max(outcome.multipliers) <= _MAX_MULTIPLIER
        weights, bias = outcome.scale_to_integers()
        return (
            max(map(abs, weights)) <= 3 * len(target.inputs) + len(target.rows) // 4
            and bias != 0
            and not any(_is_separated_by_input(target, index) for index in range(len(target.inputs)))
        )


class SeparableGenerator(SeparableDataGenerator):
    """Flips one label of most targets, so that about half of the accepted ones are not separable."""

    @override
    def draw_labels(self, points: Points, dice: SeededRandom) -> list[bool]:
        labels = super().draw_labels(points, dice)
        # Many flips leave the data separable, or give a certificate with large multipliers.
        if dice.draw_integer(1, 4) > 1:
            labels[dice.draw_integer(0, len(labels) - 1)] ^= True
        return labels

    @override
    def fair(self, settings: TargetSettings, problem: SeparationProblem) -> bool:
        # A conflict of nearly all the examples can be guessed. The smallest conflict has three.
        outcome, example_count = problem.outcome, len(problem.target.examples)
        is_guessable = (
            example_count > 0
            and isinstance(outcome, InfeasibilityCertificate)
            and len(outcome.rows) > max(3, example_count - 2)
        )
        return not is_guessable and super().fair(settings, problem)

    @override
    def measure_difficulty(self, problem: SeparationProblem) -> int:
        """Return the size of the conflict, which is 0 if there is a unit."""
        return len(problem.outcome.rows) if isinstance(problem.outcome, InfeasibilityCertificate) else 0


class PolynomialGenerator(Generator[PolynomialProblem, TargetSettings]):
    """Labels points by a hidden polynomial of degree 2, so that no line separates them."""

    def __init__(self) -> None:
        self.settings = _make_settings_shape(example_count=8, max_coordinate=3)

    @override
    def draw(
        self, settings: TargetSettings, fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        points = _draw_points(settings, fixed, dice)
        monomials = list(iter_monomials(len(points[0]), 1 if fixed.get("degree") == "1" else 2))
        g = {
            monomial: dice.choose_item((-2, -1, 1, 2))
            for monomial in dice.sample_items(monomials, len(monomials) // 2 + 1)
        }
        labels = _assign_labels([int(evaluate_polynomial(g, x)) for x in points], dice)
        return _serialize_target(settings, fixed, points, labels)

    @override
    def fair(self, settings: TargetSettings, problem: PolynomialProblem) -> bool:
        g, max_coefficient = problem.solution, 4 + len(problem.target.rows) // 4
        is_small = all(abs(coefficient) <= max_coefficient for monomial, coefficient in g.items() if monomial)
        return _is_balanced(problem.target) and is_small and get_degree(g) >= min(2, problem.degree)


def _make_settings_shape(example_count: int, max_coordinate: int) -> Record[TargetSettings]:
    return Record(
        TargetSettings,
        target=Choice("examples", "table").optional("examples", "Points with classes, or a truth table."),
        inputs=Whole(2, 6).optional(None, "The number of inputs: 2 for examples, and 4 for a table."),
        examples=Whole(4, 26).optional(example_count, "The number of examples."),
        largest=Whole(1, 100).optional(max_coordinate, "The maximum absolute value of a coordinate."),
    )


def _draw_points(settings: TargetSettings, fixed: Mapping[str, TextTree], dice: SeededRandom) -> Points:
    is_table, limit = settings.target == "table", settings.largest
    dimension = len(choose_input_names(settings.inputs or (4 if is_table else 2), fixed))
    if is_table:
        return list(product((0, 1), repeat=dimension))
    candidates = [
        tuple(dice.draw_integer(-limit, limit) for _ in range(dimension))
        for _ in range(20 * settings.examples)
    ]
    return list(dict.fromkeys(candidates))[: settings.examples]


def _assign_labels(scores: Sequence[int], dice: SeededRandom) -> list[bool]:
    """Compare each score with a threshold from the middle third of `scores`."""
    third = len(scores) // 3
    threshold = sorted(scores)[dice.draw_integer(third + 1, len(scores) - third) - 1]
    return [score > threshold for score in scores]


def _serialize_target(
    settings: TargetSettings, fixed: Mapping[str, TextTree], points: Points, labels: Sequence[bool]
) -> dict[str, object]:
    if settings.target == "table":
        return {"table": "".join("1" if is_positive else "0" for is_positive in labels)}
    is_bipolar = "values" not in fixed or any(minus in str(fixed["values"]) for minus in "-−–")
    negative_class = -1 if is_bipolar else 0
    examples = [
        {"name": name, "x": list(x), "class": 1 if is_positive else negative_class}
        for name, x, is_positive in zip(ascii_lowercase, points, labels, strict=False)
    ]
    return {"examples": examples}


def _is_balanced(target: TargetFunction) -> bool:
    """Return True if each class has at least a quarter of the rows, and a table depends on every input."""
    row_count, positive_count = len(target.rows), sum(row.is_positive for row in target.rows)
    if 4 * min(positive_count, row_count - positive_count) < row_count:
        return False
    return bool(target.examples) or uses_every_input(target)


def _is_separated_by_input(target: TargetFunction, index: int) -> bool:
    positive = [row.x[index] for row in target.rows if row.is_positive]
    negative = [row.x[index] for row in target.rows if not row.is_positive]
    return max(negative) < min(positive) or max(positive) < min(negative)
