"""Generates formulas that are not in a normal form."""

from collections.abc import Mapping
from typing import Any, override

from grader.api import Generator, Record, SeededRandom, TextTree, Whole
from grader.toolkit.boolean.random_formulas import (
    choose_input_names,
    make_growing_inputs_setting,
    uses_every_input,
)
from grader_cnf.solvers.convert import ConvertProblem

# Repeated items are more likely.
_LITERAL_PATTERNS = ("{}", "{}", "not {}")
_BRACKET_PATTERNS = ("({})", "({})", "not ({})")
_OPERATORS = ("and", "and", "or", "->", "->", "<->")


class ConvertGenerator(Generator[ConvertProblem, Mapping[str, Any]]):
    """Joins adjacent subformulas by random operators until one formula remains."""

    settings = Record(
        dict,
        inputs=make_growing_inputs_setting(4, "groups"),
        groups=Whole(2, 8).optional(3, "The number of clauses or terms in the solution."),
    )

    @override
    def draw(
        self, settings: Mapping[str, Any], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        inputs = choose_input_names(settings["inputs"] or max(4, settings["groups"]), fixed, use_letters=True)
        repeated = [dice.choose_item(inputs) for _ in range(settings["groups"] + 1 - len(inputs))]
        operands = [
            dice.choose_item(_LITERAL_PATTERNS).format(name) for name in dice.shuffle_items(inputs + repeated)
        ]
        while len(operands) > 1:
            index = dice.draw_integer(0, len(operands) - 2)
            joined = f"{operands[index]} {dice.choose_item(_OPERATORS)} {operands[index + 1]}"
            pattern = dice.choose_item(_BRACKET_PATTERNS) if len(operands) > 2 else "{}"
            operands[index : index + 2] = [pattern.format(joined)]
        return {"formula": operands[0], "inputs": inputs}

    @override
    def fair(self, settings: Mapping[str, Any], problem: ConvertProblem) -> bool:
        """Require an arrow to replace, and a use of the distributive law."""
        formula, groups = problem.target.formula, problem.groups or []
        return (
            formula is not None
            and "->" in formula.text
            and len(groups) == settings["groups"]
            and sum(map(len, groups)) > len(problem.target.inputs)
            and uses_every_input(problem.target)
        )

    @override
    def measure_difficulty(self, problem: ConvertProblem) -> int:
        return sum(map(len, problem.groups or []))
