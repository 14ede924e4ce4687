"""Generates the unit of `perceptron/line`."""

from collections.abc import Mapping
from typing import override

from grader.api import Generator, Record, SeededRandom, TextTree, Whole
from grader.toolkit.boolean.random_formulas import choose_input_names, make_inputs_setting
from grader_perceptron.solvers.line import LineProblem


class LineGenerator(Generator[LineProblem, Mapping[str, int]]):
    """Every variant needs a division, and none gives a recurring decimal."""

    settings = Record(
        dict,
        inputs=make_inputs_setting(2, minimum=2, maximum=6),
        largest=Whole(2, 100).optional(9, "The maximum absolute value of a weight or the threshold."),
    )

    @override
    def draw(
        self, settings: Mapping[str, int], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        limit, names = settings["largest"], choose_input_names(settings["inputs"], fixed)
        *weights, threshold = (
            dice.choose_item((-1, 1)) * dice.draw_integer(1, limit) for _ in range(len(names) + 1)
        )
        solve_for = str(fixed.get("solve_for", names[-1]))
        if solve_for in names:
            divisors = [divisor for divisor in range(2, limit + 1) if 1000 % divisor == 0]
            weights[names.index(solve_for)] = dice.choose_item((-1, 1)) * dice.choose_item(divisors)
        return {"unit": {"weights": weights, "threshold": threshold}}

    @override
    def fair(self, settings: Mapping[str, int], problem: LineProblem) -> bool:
        index = problem.solved_index
        return index is None or problem.firing.coefficients[index] not in (1, -1)

    @override
    def measure_difficulty(self, problem: LineProblem) -> bool:
        """Return whether the division reverses the inequality."""
        return problem.solved_index is not None and problem.firing.coefficients[problem.solved_index] < 0
