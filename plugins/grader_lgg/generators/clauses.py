"""Generates problems for lgg/clauses."""

from collections.abc import Mapping
from typing import Protocol, override

from grader.api import Generator, Record, SeededRandom, TextTree, Whole
from grader_lgg.generators.random_clauses import (
    add_random_literals,
    draw_connected_clause,
    draw_ground_instance,
)
from grader_lgg.generators.vocabulary import Vocabulary
from grader_lgg.prolog.writer import write_clause
from grader_lgg.solvers.plotkin import ClauseLgg
from grader_lgg.solvers.terms import apply_substitution, list_variables


class _SolvedClauses(Protocol):
    @property
    def lgg(self) -> ClauseLgg: ...


class ClausesGenerator(Generator[_SolvedClauses, Mapping[str, int]]):
    """Ground instances of one pattern, each with extra literals."""

    settings = Record(
        dict,
        inputs=Whole(2, 3).optional(2, "How many clauses."),
        literals=Whole(1, 6).optional(3, "How many body literals the reduced LGG has."),
        extra=Whole(0, 3).optional(1, "How many more each input has."),
    )

    @override
    def draw(
        self, settings: Mapping[str, int], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> dict[str, object]:
        vocabulary = Vocabulary(fixed, dice)
        pattern = draw_connected_clause(vocabulary, settings["literals"], 4, dice)
        # With a constant in the LGG, it does not work to replace each constant of an input by a variable.
        shared, *constants = vocabulary.constants
        pattern = tuple(
            apply_substitution(literal, {list_variables(pattern)[-1]: shared}) for literal in pattern
        )
        # Extra literals over few constants would often have something in common by accident.
        spare_count = 1 + settings["extra"]
        instances = [
            draw_ground_instance(pattern, constants, spare_count, dice) for _ in range(settings["inputs"])
        ]
        # Extra literals in a third input would make the product too long to compute by hand.
        extra_counts = [settings["extra"]] * 2 + [0]
        clauses = [
            add_random_literals(instance, count, terms, dice)
            for (instance, terms), count in zip(instances, extra_counts, strict=False)
        ]
        return {"clauses": [write_clause(clause) for clause in clauses]}

    @override
    def fair(self, settings: Mapping[str, int], problem: _SolvedClauses) -> bool:
        lgg = problem.lgg
        has_choices = any(step.reduction_steps for step in lgg.steps) or not settings["extra"]
        is_general = all(list_variables([literal]) for literal in lgg.clause)
        return len(lgg.clause) == 1 + settings["literals"] and has_choices and is_general

    @override
    def measure_difficulty(self, problem: _SolvedClauses) -> int:
        return sum(len(step.reduction_steps) for step in problem.lgg.steps)
