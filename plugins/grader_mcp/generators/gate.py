"""Generates formulas that one McCulloch-Pitts unit computes."""

from collections.abc import Mapping, Sequence
from typing import Any, override

from grader.api import Generator, Record, SeededRandom, TextTree
from grader.toolkit.boolean.normal_forms import DNF, Group, compute_normal_form
from grader.toolkit.boolean.random_formulas import choose_input_names, make_inputs_setting, uses_every_input
from grader.toolkit.boolean.target import TargetFunction, tabulate_function
from grader_mcp.solvers.problems import GateProblem
from grader_mcp.solvers.unit import McpUnit

_MAX_CANDIDATES = 20


class GateGenerator(Generator[GateProblem, Mapping[str, Any]]):
    """Draws a unit, and gives its function in disjunctive normal form."""

    settings = Record(dict, inputs=make_inputs_setting(6, maximum=6))

    @override
    def draw(
        self, settings: Mapping[str, Any], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        inputs = choose_input_names(settings["inputs"], fixed)
        # Testing a function here is much cheaper than parsing and verifying it as a problem.
        for _ in range(_MAX_CANDIDATES):
            target = tabulate_function(inputs, _draw_unit(inputs, dice).build_function)
            terms = compute_normal_form(target, DNF) or []
            if _is_fair(target, terms):
                break
        return {"formula": DNF.format_groups(terms), "inputs": inputs}

    @override
    def fair(self, settings: Mapping[str, Any], problem: GateProblem) -> bool:
        return _is_fair(problem.target, compute_normal_form(problem.target, DNF) or [])

    @override
    def measure_difficulty(self, problem: GateProblem) -> int:
        return len(compute_normal_form(problem.target, DNF) or [])


def _draw_unit(inputs: Sequence[str], dice: SeededRandom) -> McpUnit:
    # With 6 inputs, 1 or 2 inhibitory lines give the largest number of functions with a short DNF.
    if len(inputs) == 6:
        inhibit_count = dice.choose_item([1, 1, 2])
    else:
        inhibit_count = dice.draw_integer(0, len(inputs) // 2)
    inhibit = dice.sample_items(inputs, inhibit_count)
    max_copies = max(2, len(inputs) - 2)
    excite = {name: dice.draw_integer(1, max_copies) for name in inputs if name not in inhibit}
    return McpUnit(excite, tuple(inhibit), dice.draw_integer(1, max(1, sum(excite.values()))))


def _is_fair(target: TargetFunction, terms: Sequence[Group]) -> bool:
    """Reject a plain AND, OR or majority, and a formula with more terms than inputs."""
    input_count = len(target.inputs)
    term_lengths = {len(term) for term in terms}
    if input_count in (5, 6):
        # The few functions whose terms have one length are drawn so often that students would share them.
        is_varied = len(terms) > 2 and len(term_lengths) > 1
    else:
        is_majority = len(terms) == input_count and term_lengths == {input_count - 1}
        is_varied = len(terms) > 1 and max(term_lengths) > 1 and not is_majority
    return is_varied and len(terms) <= input_count and uses_every_input(target)
