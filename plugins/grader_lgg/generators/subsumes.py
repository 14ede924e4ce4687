"""Generates problems for lgg/subsumes."""

from collections.abc import Mapping
from typing import Any, override

from grader.api import Choice, Generator, Record, SeededRandom, TextTree, Whole
from grader_lgg.generators.random_clauses import (
    add_random_literals,
    draw_connected_clause,
    draw_ground_instance,
)
from grader_lgg.generators.vocabulary import Vocabulary
from grader_lgg.prolog.writer import write_clause
from grader_lgg.solvers.clause_index import ClauseIndex
from grader_lgg.solvers.subsumption import create_budget, subsumes
from grader_lgg.solvers.terms import Clause, apply_substitution, list_variables


def _is_matched_in_order(general: Clause, specific: Clause) -> bool:
    """Return True if pairing variables with constants in order of first occurrence gives a valid θ."""
    constants = dict.fromkeys((symbol,) for literal in specific for symbol in literal[2:])
    theta = dict(zip(list_variables(general), constants, strict=False))
    return all(apply_substitution(literal, theta) in specific for literal in general)


class SubsumesGenerator(Generator[Any, Mapping[str, Any]]):
    """A clause and a ground instance with extra literals, in which one argument is changed for a no."""

    settings = Record(
        dict,
        literals=Whole(2, 8).optional(3, "How many body literals the general clause has."),
        extra=Whole(0, 8).optional(2, "How many more the specific one has."),
        answer=Choice("either", "yes", "no").optional("either", "Which answer the problems have."),
    )

    @override
    def draw(
        self, settings: Mapping[str, Any], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> dict[str, object]:
        vocabulary = Vocabulary(fixed, dice)
        expected = dice.choose_item(["yes", "no"]) if settings["answer"] == "either" else settings["answer"]
        while True:
            general = draw_connected_clause(vocabulary, settings["literals"], 2, dice)
            if len(list_variables(general)) < len(list_variables(general[:1])) + 2:
                continue  # The heads would give nearly all of the substitution.
            specific, terms = draw_ground_instance(general, vocabulary.constants, 2, dice)
            if expected == "no":
                # One argument is moved, so every literal still has an image on its own.
                index, position = dice.draw_integer(1, len(specific) - 1), dice.draw_integer(2, 3)
                moved = (
                    *specific[index][:position],
                    *dice.choose_item(terms),
                    *specific[index][position + 1 :],
                )
                specific = (*specific[:index], moved, *specific[index + 1 :])
            specific = add_random_literals(specific, settings["extra"], terms, dice)
            body_constants = {symbol for literal in specific for symbol in literal[2:]} - set(specific[0])
            if len(body_constants) < min(2 + settings["extra"], 4):
                continue  # There would be few substitutions to guess from.
            is_subsumed = subsumes(general, ClauseIndex(specific), create_budget())
            if is_subsumed == (expected == "yes") and not _is_matched_in_order(general, specific):
                return {"general": write_clause(general), "specific": write_clause(specific)}

    @override
    def measure_difficulty(self, problem: Any) -> bool:
        return problem.theta is None
