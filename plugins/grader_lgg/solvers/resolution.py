"""Robinson's resolution, which unifies and removes a set of literals of each clause, and so factors them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, product

from msgspec import Struct

from grader.api import Budget
from grader_lgg.solvers.clause_index import ClauseIndex
from grader_lgg.solvers.subsumption import subsumes
from grader_lgg.solvers.term_graph import TermGraph
from grader_lgg.solvers.terms import (
    BODY,
    HEAD,
    Clause,
    Literal,
    Term,
    apply_substitution,
    is_anonymous,
    list_variables,
)
from grader_lgg.solvers.unification import MAX_VALUE_LENGTH, Unification

type NameSource = Callable[[Iterable[Term]], Iterator[str]]
"""Yields variable names that the given terms do not use."""

_SET_COST = 200
"""The fixed cost of one set of literals, in steps of the subsumption search."""


class ResolutionStep(Struct, frozen=True):
    """Resolving upon `literals`, the first of which is in the first parent, gives `resolvent`."""

    literals: Sequence[Literal]
    unification: Unification
    resolvent: Clause


def negate_literal(literal: Literal) -> Literal:
    """Return `literal` with the other sign."""
    return (BODY if literal[0] == HEAD else HEAD, *literal[1:])


def list_complementary_literals(clause: Clause) -> list[Literal]:
    """Return the literals whose negation is in `clause` too, which makes it a tautology."""
    literals = set(clause)
    return [literal for literal in clause if negate_literal(literal) in literals]


def rename_apart(clause: Clause, other: Clause, iter_names: NameSource) -> Clause:
    """Return `clause` with new names for each `_` and for the variables that `other` has too."""
    used, names = set(list_variables(other)), iter_names([*clause, *other])
    theta = {name: (next(names),) for name in list_variables(clause) if name in used or is_anonymous(name)}
    return tuple(apply_substitution(literal, theta) for literal in clause)


def is_equivalent(clause: Clause, other: ClauseIndex, budget: Budget) -> bool:
    """Return True if the two clauses θ-subsume each other."""
    return subsumes(clause, other, budget) and subsumes(other.clause, ClauseIndex(clause), budget)


def iter_cancellations(clauses: Sequence[Clause], target: Clause, budget: Budget) -> Iterator[ResolutionStep]:
    """Unify and remove a set of literals of each of `clauses` in every way, smallest sets first.

    Two clauses, which must share no variable, give their resolvents. One clause gives what remains of it in
    any resolvent. A literal that is too long to θ-subsume one of `target` may be truncated.
    """
    graph, max_length = TermGraph(), MAX_VALUE_LENGTH + max(map(len, target), default=0)
    literals = [literal for clause in clauses for literal in clause]
    atoms = [graph.add_term(literal[1:]) for literal in literals]
    pending = deque(_iter_seeds(clauses, budget))
    while pending:
        chosen, candidates = pending.popleft()
        unification = Unification(graph, [atoms[index] for index in chosen], budget)
        if unification.failure:
            continue
        remaining = [
            (literal[0], *graph.build_term(atoms[index], unification.bindings, max_length))
            for index, literal in enumerate(literals)
            if index not in chosen
        ]
        budget.spend(_SET_COST + 4 * sum(map(len, remaining)) + len(candidates) ** 2)
        resolvent = tuple(dict.fromkeys(remaining))
        yield ResolutionStep([literals[index] for index in chosen], unification, resolvent)
        pending += [((*chosen, index), candidates[offset:]) for offset, index in enumerate(candidates, 1)]


def _iter_seeds(clauses: Sequence[Clause], budget: Budget) -> Iterator[tuple[tuple[int, ...], list[int]]]:
    """Yield the indices of one literal of each clause, and of the later literals that may be factored in."""
    groups: dict[Term, list[list[int]]] = {}
    indices = count()
    for number, clause in enumerate(clauses):
        for literal in clause:
            signed_predicate = (negate_literal(literal) if number else literal)[:2]
            groups.setdefault(signed_predicate, [[] for _ in clauses])[number].append(next(indices))
    for group in groups.values():
        for seed in product(*group):
            budget.spend(_SET_COST + sum(map(len, group)))
            pairs = zip(seed, group, strict=True)
            yield seed, [index for first, members in pairs for index in members if index > first]
