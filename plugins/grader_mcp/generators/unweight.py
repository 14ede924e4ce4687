"""Generates units with positive fractional weights."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, override

from grader.api import Generator, Record, SeededRandom, TextTree
from grader.toolkit.boolean.random_formulas import make_inputs_setting, uses_every_input
from grader.toolkit.boolean.target import tabulate_function
from grader_mcp.solvers.problems import UnweightProblem
from grader_mcp.solvers.unit import McpUnit


class UnweightGenerator(Generator[UnweightProblem, Mapping[str, Any]]):
    """Draws distinct weights over one denominator."""

    settings = Record(dict, inputs=make_inputs_setting(5, maximum=6))

    @override
    def draw(
        self, settings: Mapping[str, Any], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        denominator = dice.choose_item([4, 6, 10, 10, 12])
        numerators = dice.sample_items(range(1, 10), settings["inputs"])
        return {
            "weights": [Fraction(numerator, denominator) for numerator in numerators],
            "threshold": Fraction(dice.draw_integer(2, sum(numerators) - 1), denominator),
        }

    @override
    def fair(self, settings: Mapping[str, Any], problem: UnweightProblem) -> bool:
        """Require that every input matters, and that one copy of each line is not enough."""
        inputs = problem.inputs
        return uses_every_input(tabulate_function(inputs, problem.compiled.evaluate_output)) and all(
            problem.find_differing_row(McpUnit(dict.fromkeys(inputs, 1), (), threshold))
            for threshold in range(1, len(inputs) + 1)
        )
