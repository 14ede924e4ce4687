"""Generates formulas in conjunctive normal form."""

from collections.abc import Mapping
from typing import Any, override

from grader.api import Generator, Record, SeededRandom, TextTree, Whole
from grader.toolkit.boolean.normal_forms import CNF
from grader.toolkit.boolean.random_formulas import (
    choose_input_names,
    draw_groups,
    has_varied_signs,
    is_irredundant,
    make_growing_inputs_setting,
    uses_every_input,
)
from grader_cnf.solvers.network import NetworkProblem


class NetworkGenerator(Generator[NetworkProblem, Mapping[str, Any]]):
    """Draws an irredundant CNF with a fixed number of clauses and literals."""

    settings = Record(
        dict,
        inputs=make_growing_inputs_setting(5, "clauses", maximum=12),
        clauses=Whole(2, 12).optional(3, "The number of clauses. Together they must use every input."),
        literals=Whole(2, 6).optional(3, "The maximum number of literals in a clause."),
    )

    @override
    def draw(
        self, settings: Mapping[str, Any], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        input_count = settings["inputs"] or max(5, settings["clauses"])
        inputs = choose_input_names(input_count, fixed, use_letters=True)
        clauses = draw_groups(inputs, settings["clauses"], settings["literals"], dice)
        return {"formula": CNF.format_groups(clauses), "inputs": inputs}

    @override
    def fair(self, settings: Mapping[str, Any], problem: NetworkProblem) -> bool:
        """Require positive and negated literals, and hidden units with different biases."""
        signs = {literal.negated for clause in problem.clauses for literal in clause}
        target = problem.target
        return (
            len(signs) == 2
            and has_varied_signs(target, CNF)
            and uses_every_input(target)
            and is_irredundant(target, CNF, settings["clauses"])
        )

    @override
    def measure_difficulty(self, problem: NetworkProblem) -> int:
        return sum(map(len, problem.clauses))
