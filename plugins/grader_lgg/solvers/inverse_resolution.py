"""Inverse resolution: the V-operator, followed by a search for other clauses with the same resolvent."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice

from msgspec import Struct

from grader.api import Budget
from grader_lgg.solvers.clause_index import ClauseIndex
from grader_lgg.solvers.resolution import (
    NameSource,
    ResolutionStep,
    is_equivalent,
    iter_cancellations,
    negate_literal,
    rename_apart,
)
from grader_lgg.solvers.subsumption import find_substitution
from grader_lgg.solvers.terms import (
    BODY,
    HEAD,
    Clause,
    Term,
    apply_substitution,
    find_subterm_end,
    list_variables,
)
from grader_lgg.solvers.unification import MAX_VALUE_LENGTH


class Derivation(Struct, frozen=True):
    """The resolution `step` of `clause` and `parent`, which is renamed apart."""

    clause: Clause
    parent: Clause
    step: ResolutionStep


class InverseResolver:
    """Finds and tests the parents of `resolvent`."""

    def __init__(self, resolvent: Clause, iter_names: NameSource) -> None:
        self.resolvent, self._iter_names = rename_apart(resolvent, (), iter_names), iter_names
        self.target = ClauseIndex(self.resolvent)

    def iter_derivations(self, clause: Clause, parent: Clause, budget: Budget) -> Iterator[Derivation]:
        """Yield every resolution step of the two clauses, whatever its resolvent is."""
        clause = rename_apart(clause, (), self._iter_names)
        parent = rename_apart(parent, clause, self._iter_names)
        for step in iter_cancellations([clause, parent], self.resolvent, budget):
            yield Derivation(clause, parent, step)

    def find_derivation(self, clause: Clause, parent: Clause, budget: Budget) -> Derivation | None:
        """Return a step whose resolvent is θ-equivalent to `resolvent`, or None."""
        for derivation in self.iter_derivations(clause, parent, budget):
            if is_equivalent(derivation.step.resolvent, self.target, budget):
                return derivation
        return None

    def split_resolvent(self, predicate: str) -> tuple[Clause, Clause]:
        """Return two parents that resolve upon the new `predicate`: one has the heads, and one the body."""
        heads = [literal for literal in self.resolvent if literal[0] == HEAD]
        body = [literal for literal in self.resolvent if literal[0] == BODY]
        shared = [name for name in list_variables(heads) if name in list_variables(body)]
        atom: Term = ((predicate, len(shared)), *shared)
        return (*heads, (BODY, *atom)), ((HEAD, *atom), *body)

    def iter_clauses(self, parent: Clause, constants: Sequence[Term], budget: Budget) -> Iterator[Clause]:
        """Yield other parents, no two of them θ-equivalent. There is a first one if any exists.

        Later ones come from a breadth-first search, which may bind variables to `constants`.
        """
        found: list[ClauseIndex] = []
        pending = deque([self._apply_v_operator(parent, budget)])
        while pending:
            for literals in pending.popleft():
                clause = tuple(sorted(dict.fromkeys(literals), key=lambda literal: literal[0] != HEAD))
                budget.spend(500 + 20 * sum(map(len, clause)))
                if self.find_derivation(clause, parent, budget) and not any(
                    is_equivalent(clause, other, budget) for other in found
                ):
                    yield clause
                    found.append(ClauseIndex(clause))
                    pending.append(_iter_neighbours(clause, next(self._iter_names(clause)), constants))

    def _apply_v_operator(self, parent: Clause, budget: Budget) -> Iterator[Clause]:
        """For each L with (P − L)θ ⊆ R, yield (R − (P − L)θ) ∪ {¬Lθ}, and then R ∪ {¬Lθ}."""
        parent = rename_apart(parent, self.resolvent, self._iter_names)
        max_length = MAX_VALUE_LENGTH * sum(map(len, parent))
        for step in iter_cancellations([parent], self.resolvent, budget):
            if (theta := find_substitution(step.resolvent, self.target, budget)) is None:
                continue
            graph, literal = step.unification.graph, step.literals[0]
            factored = graph.build_term(graph.add_term(literal), step.unification.bindings, max_length)
            if len(factored) < max_length:
                complement = negate_literal(apply_substitution(factored, theta))
                inherited = {apply_substitution(literal, theta) for literal in step.resolvent}
                yield (*(literal for literal in self.resolvent if literal not in inherited), complement)
                yield (*self.resolvent, complement)
            # If ¬Lθ is in R, resolving upon it removes it. The most general atom stays a separate literal.
            arguments = islice(self._iter_names(self.resolvent), int(literal[1][1]))
            yield (*self.resolvent, negate_literal((*literal[:2], *arguments)))


def _iter_neighbours(clause: Clause, new_variable: str, constants: Sequence[Term]) -> Iterator[Clause]:
    """Yield `clause` without one literal, with an inverse substitution, or with one variable bound."""
    for index in range(len(clause)):
        yield clause[:index] + clause[index + 1 :]
    occurrences: dict[Term, list[tuple[int, int]]] = {}
    for index, literal in enumerate(clause):
        for start in range(2, min(len(literal), MAX_VALUE_LENGTH)):
            occurrences.setdefault(literal[start : find_subterm_end(literal, start)], []).append(
                (index, start)
            )
    for subterm, positions in occurrences.items():
        for chosen in chain([positions], combinations(positions, 1), combinations(positions, 2)):
            literals = list(clause)
            for index, start in reversed(chosen):
                literal = literals[index]
                literals[index] = (*literal[:start], new_variable, *literal[start + len(subterm) :])
            yield tuple(literals)
    for value in [*occurrences, *constants]:
        for name in list_variables(clause):
            yield tuple(apply_substitution(literal, {name: value}) for literal in clause)
