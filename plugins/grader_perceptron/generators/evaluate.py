"""Generates a unit or a quadratic polynomial, and points with distinct sums on both sides of it."""

from collections.abc import Mapping
from string import ascii_lowercase
from typing import override

from msgspec import Struct

from grader.api import Generator, Record, SeededRandom, TextTree, Whole
from grader.toolkit.algebra.formatting import format_terms
from grader.toolkit.boolean.target import make_input_names
from grader.toolkit.tables.calculation import Calculation


class EvaluateSettings(Struct, frozen=True):
    """The keys of `generate`."""

    points: int
    inputs: int
    largest: int
    degree: int


class EvaluateGenerator(Generator[Calculation, EvaluateSettings]):
    """No factor is 0, so every sum has the same number of terms."""

    settings = Record(
        EvaluateSettings,
        points=Whole(2, 12).optional(6, "The number of points."),
        inputs=Whole(1, 5).optional(
            2, "The number of inputs. It must match a `unit`, `g` or `points` in `given`."
        ),
        largest=Whole(2, 20).optional(5, "The largest absolute value of an input or a coefficient."),
        degree=Whole(1, 2).optional(1, "1 for a `unit`, and 2 for a polynomial `g`."),
    )

    @override
    def draw(
        self, settings: EvaluateSettings, fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        def draw_numbers(count: int) -> list[int]:
            return [dice.draw_integer(1, settings.largest) * dice.choose_item((-1, 1)) for _ in range(count)]

        fixed_names = fixed.get("inputs")
        names = (
            tuple(map(str, fixed_names))
            if isinstance(fixed_names, list)
            else make_input_names(settings.inputs)
        )
        points = [tuple(draw_numbers(len(names))) for _ in range(4 * settings.points)]
        if "sum" not in str(fixed.get("columns", "sum")).lower():
            # Otherwise the sign of one input would often predict the output.
            points = [tuple(map(abs, x)) for x in points]
        named_points = zip(ascii_lowercase[: settings.points], dict.fromkeys(points), strict=False)
        given: dict[str, object] = {"points": [{"name": name, "x": list(x)} for name, x in named_points]}
        if "unit" in fixed or "g" in fixed:
            return given
        if settings.degree == 1:
            return given | {"unit": {"weights": draw_numbers(len(names)), "bias": draw_numbers(1)[0]}}
        terms = [f"{dice.choose_item(names)}^2", f"{names[0]} {names[-1]}", *names, ""]
        return given | {"g": format_terms(zip(draw_numbers(len(terms)), terms, strict=True))}

    @override
    def fair(self, settings: EvaluateSettings, problem: Calculation) -> bool:
        sums = [row["sum"] for row in problem.reference]
        outputs = [row["output"] for row in problem.reference]
        minority_count = min(outputs.count("1"), len(outputs) - outputs.count("1"))
        if problem.columns[0].name != "sum":
            return minority_count == len(outputs) // 2
        # A sum of 0 or a repeated sum would reward a constant guess.
        return len(set(sums) - {0}) == len(sums) and minority_count >= max(1, len(sums) // 3)
