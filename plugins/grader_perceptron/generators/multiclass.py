"""Generates examples of several classes whose traces take about the same work."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import Protocol, override

from msgspec import Struct

from grader.api import Generator, Record, SeededRandom, TextTree, Whole
from grader.toolkit.tables.calculation import Values
from grader_perceptron.solvers.multiclass import MulticlassRule


class _SolvedProblem(Protocol):
    rule: MulticlassRule

    @property
    def reference(self) -> Sequence[Values]: ...


class MulticlassSettings(Struct, frozen=True):
    """The keys of `generate`."""

    examples: int
    classes: int
    inputs: int
    largest: int
    epochs: int


class MulticlassGenerator(Generator[_SolvedProblem, MulticlassSettings]):
    """Each point has the class of its nearest prototype, so the classes are separable."""

    settings = Record(
        MulticlassSettings,
        examples=Whole(2, 12).optional(4, "The number of examples, and at least one for each class."),
        classes=Whole(2, 5).optional(3, "The number of classes, which are named A, B, …"),
        inputs=Whole(1, 5).optional(2, "The number of inputs."),
        largest=Whole(1, 20).optional(3, "The largest absolute value of an input."),
        epochs=Whole(1, 5).optional(2, "The epoch of the last update, unless `stop` gives a number."),
    )

    @override
    def draw(
        self, settings: MulticlassSettings, fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        points = [
            [dice.draw_integer(-settings.largest, settings.largest) for _ in range(settings.inputs)]
            for _ in range(max(settings.examples, settings.classes))
        ]
        prototypes = dict(zip(ascii_uppercase, dice.sample_items(points, settings.classes), strict=False))
        return {
            "examples": [
                {
                    "name": name,
                    "x": x,
                    "class": min(prototypes, key=lambda label: _measure_distance(prototypes[label], x)),
                }
                for name, x in zip(ascii_lowercase, points, strict=False)
            ]
        }

    @override
    def fair(self, settings: MulticlassSettings, problem: _SolvedProblem) -> bool:
        rule, rows, example_count = problem.rule, problem.reference, len(problem.rule.labels)
        if not rows or len(set(rule.vectors)) < example_count:
            return False
        step_count = len(rows) if rule.stop_count else settings.epochs * example_count
        last_update_step = len(rows) - rows[-1]["correct_count"]
        if not rule.stop_count and not step_count - example_count < last_update_step <= step_count:
            return False
        # Most examples are mistakes in the first epoch, and few in each later one.
        first_count = min(step_count, example_count)
        usual_count = (2 * first_count + 1) // 3 + (step_count - first_count + 2) // 4
        return bool(abs(rows[-1]["updates"] - usual_count) <= max(1, usual_count // 4))

    @override
    def measure_difficulty(self, problem: _SolvedProblem) -> tuple[int, int]:
        return len(problem.reference), sum(row["updates"] for row in problem.reference[-1:])


def _measure_distance(first: list[int], second: list[int]) -> int:
    """Return the squared Euclidean distance."""
    return sum((a - b) ** 2 for a, b in zip(first, second, strict=True))
