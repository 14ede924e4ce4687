"""Generates formulas in disjunctive normal form, as targets for nets of any type of unit."""

from collections.abc import Mapping
from typing import Any, override

from grader.api import Generator, Record, SeededRandom, TextTree, Whole
from grader.toolkit.boolean.normal_forms import DNF, extract_groups
from grader.toolkit.boolean.random_formulas import (
    choose_input_names,
    draw_groups,
    has_varied_signs,
    is_irredundant,
    make_growing_inputs_setting,
    uses_every_input,
)
from grader.toolkit.linear.inequalities import make_linear_budget
from grader.toolkit.threshold.fitting import fit_weights


class DnfGenerator(Generator[Any, Mapping[str, Any]]):
    """For problems that have a `target` and `limits`."""

    settings = Record(
        dict,
        inputs=make_growing_inputs_setting(4, "terms"),
        terms=Whole(2, 8).optional(
            3, "The number of terms in the formula, each of which needs a hidden unit."
        ),
    )

    @override
    def draw(
        self, settings: Mapping[str, Any], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        inputs = choose_input_names(settings["inputs"] or max(4, settings["terms"]), fixed)
        return {
            "formula": DNF.format_groups(draw_groups(inputs, settings["terms"], 3, dice)),
            "inputs": inputs,
        }

    @override
    def fair(self, settings: Mapping[str, Any], problem: Any) -> bool:
        """One weighted unit must not be enough, unless the limits ask for just one."""
        target, limits = problem.target, problem.limits
        is_single_unit = 1 in (limits.layers, limits.units)
        return (
            uses_every_input(target)
            and has_varied_signs(target, DNF)
            and is_irredundant(target, DNF, settings["terms"])
            and (is_single_unit or not fit_weights(target.rows, len(target.inputs), make_linear_budget()))
        )

    @override
    def measure_difficulty(self, problem: Any) -> int:
        return sum(map(len, extract_groups(problem.target.formula, DNF) or []))
