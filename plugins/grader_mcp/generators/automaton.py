"""Generates minimal automata."""

from collections.abc import Mapping
from string import ascii_lowercase
from typing import Any, override

from grader.api import Generator, Record, SeededRandom, TextTree, Whole
from grader_mcp.solvers.problems import AutomatonProblem


class AutomatonGenerator(Generator[AutomatonProblem, Mapping[str, Any]]):
    """Draws the accepting states and every transition."""

    settings = Record(
        dict,
        states=Whole(2, 12).optional(3, "The number of states. The automaton is minimal."),
        symbols=Whole(1, 5).optional(2, "The size of the alphabet, unless `given` has one."),
    )

    @override
    def draw(
        self, settings: Mapping[str, Any], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> Mapping[str, object]:
        alphabet = fixed.get("alphabet")
        symbols = alphabet if isinstance(alphabet, list) else list(ascii_lowercase[: settings["symbols"]])
        states = [f"q{number}" for number in range(settings["states"])]
        return {
            "alphabet": symbols,
            "start": states[0],
            "accept": sorted(dice.sample_items(states, dice.draw_integer(1, len(states) - 1))),
            "next": {state: {symbol: dice.choose_item(states) for symbol in symbols} for state in states},
        }

    @override
    def fair(self, settings: Mapping[str, Any], problem: AutomatonProblem) -> bool:
        """Require a minimal automaton that depends on the symbols or, with one symbol, on their number."""
        successor_sets = [set(successors.values()) for successors in problem.transitions.values()]
        if len(problem.alphabet) == 1:
            successor_sets = [set().union(*successor_sets)]
        return problem.is_minimal() and any(len(successors) > 1 for successors in successor_sets)
