"""Generates problems for lgg/reduce."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain
from typing import Protocol, override

from grader.api import Generator, Record, SeededRandom, TextTree, Whole
from grader_lgg.generators.random_clauses import draw_connected_clause
from grader_lgg.generators.vocabulary import Vocabulary
from grader_lgg.prolog.writer import write_clause
from grader_lgg.solvers.clause_index import ClauseIndex
from grader_lgg.solvers.subsumption import create_budget, subsumes
from grader_lgg.solvers.terms import Clause, apply_substitution, list_variables

MAX_CANDIDATES = 200
"""How many problems are drawn in search of one that no shortcut solves. The smallest settings have none."""


class _SolvedReduction(Protocol):
    @property
    def reduced(self) -> ClauseIndex: ...


def _draw_redundant_clause(
    vocabulary: Vocabulary, size: int, redundant_count: int, dice: SeededRandom
) -> tuple[Clause, Clause]:
    """Return a clause with `redundant_count` redundant literals, and the equivalent clause without them."""
    # A predicate occurs twice, so keeping one literal for each predicate is wrong.
    core = draw_connected_clause(vocabulary, size, (size + 1) // 2, dice)
    variable_count = len(list_variables(core))
    literals = dict.fromkeys(core)
    # Each new variable duplicates an old one, in copies of one or two of its literals. Copies of all of
    # them could replace the originals, which would make more guesses correct.
    counts = Counter(name for literal in core for name in list_variables([literal]))
    for duplicate in vocabulary.list_variables(variable_count + redundant_count)[variable_count:]:
        name = dice.choose_item([name for name in list_variables(core[1:]) if counts[name] > 1])
        copy_count = dice.draw_integer(1, min(2, counts[name] - 1))
        for literal in dice.sample_items([literal for literal in core[1:] if name in literal], copy_count):
            if len(literals) < len(core) + redundant_count:
                literals[apply_substitution(literal, {name: duplicate})] = None
    return (core[0], *dice.shuffle_items(list(literals)[1:])), core


def _resists_guessing(clause: Clause, core: Clause) -> bool:
    """Return True if `core` is the only correct subset of `clause`, and no heuristic keeps all of it."""
    counts = Counter(chain.from_iterable(clause))
    without_singletons = {literal for literal in clause[1:] if all(counts[name] > 1 for name in literal[2:])}
    with_head_variables = {
        literal for literal in clause[1:] if not set(clause[0][2:]).isdisjoint(literal[2:])
    }
    if any(guess.issuperset(core[1:]) for guess in (without_singletons, with_head_variables)):
        return False
    return not any(
        subsumes(core, ClauseIndex(tuple(other for other in clause if other != literal)), create_budget())
        for literal in core[1:]
    )


class ReduceGenerator(Generator[_SolvedReduction, Mapping[str, int]]):
    """A reduced clause with redundant copies of some of its literals."""

    settings = Record(
        dict,
        literals=Whole(1, 6).optional(3, "How many body literals the reduced clause has."),
        redundant=Whole(1, 6).optional(3, "How many more the given clause has."),
    )

    @override
    def draw(
        self, settings: Mapping[str, int], fixed: Mapping[str, TextTree], dice: SeededRandom
    ) -> dict[str, object]:
        vocabulary = Vocabulary(fixed, dice)
        for _ in range(MAX_CANDIDATES):
            clause, core = _draw_redundant_clause(
                vocabulary, settings["literals"], settings["redundant"], dice
            )
            if _resists_guessing(clause, core):
                break
        # Named in order of appearance, so that names do not reveal which variables remain.
        names = list_variables(clause)
        renaming = dict(zip(names, vocabulary.list_variables(len(names)), strict=True))
        return {"clause": write_clause(tuple(apply_substitution(literal, renaming) for literal in clause))}

    @override
    def fair(self, settings: Mapping[str, int], problem: _SolvedReduction) -> bool:
        return len(problem.reduced.clause) == 1 + settings["literals"]
