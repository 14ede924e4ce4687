"""Generates nets of two layers."""

from collections.abc import Mapping
from typing import Any, override

from grader.api import Generator, Record, SeededRandom, TextTree, Whole
from grader.toolkit.boolean.random_formulas import choose_input_names, make_inputs_setting, uses_every_input
from grader_mcp.solvers.problems import AnalyseProblem


class AnalyseGenerator(Generator[AnalyseProblem, Mapping[str, Any]]):
    """Draws hidden units over two or three inputs, and an output unit over all hidden units."""

    settings = Record(
        dict,
        inputs=make_inputs_setting(4, maximum=5),
        hidden=Whole(2, 6).optional(3, "The number of hidden units."),
    )

    @override
    def draw(
        self, settings: Mapping[str, Any], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        inputs = choose_input_names(settings["inputs"], fixed)

        def draw_unit(lines: list[str]) -> dict[str, object]:
            inhibit_count = dice.draw_integer(0, 1)
            inhibit = {"inhibit": lines[:inhibit_count]} if inhibit_count else {}
            excite = sorted(lines[inhibit_count:])
            return {"excite": excite, **inhibit, "threshold": dice.draw_integer(1, len(excite))}

        hidden = {
            f"h{number}": draw_unit(dice.sample_items(inputs, dice.draw_integer(2, 3)))
            for number in range(1, settings["hidden"] + 1)
        }
        return {"inputs": inputs, "net": {"units": hidden | {"y": draw_unit(dice.shuffle_items(hidden))}}}

    @override
    def fair(self, settings: Mapping[str, Any], problem: AnalyseProblem) -> bool:
        """Require an inhibitory line, and an output that uses every input and is 1 in ¼ to ¾ of the rows."""
        table = problem.target.table
        return (
            len(table) <= 4 * table.count("1") <= 3 * len(table)
            and uses_every_input(problem.target)
            and any(unit.inhibit for unit in problem.net.units.values())
        )

    @override
    def measure_difficulty(self, problem: AnalyseProblem) -> int:
        return sum(len(unit.sources) for unit in problem.net.units.values())
