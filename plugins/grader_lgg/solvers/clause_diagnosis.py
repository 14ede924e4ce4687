"""Finds why a clause does not θ-subsume another, or why it is more general than the LGG."""

from bisect import bisect_left
from collections.abc import Sequence

from msgspec import Struct

from grader.api import Budget
from grader_lgg.solvers.terms import Clause, Literal, Term, apply_substitution, is_variable
lazy from grader_lgg.solvers.clause_index import ClauseIndex
lazy from grader_lgg.solvers.plotkin import ClauseLgg
lazy from grader_lgg.solvers.subsumption import MAX_STEPS, create_budget, find_substitution, subsumes
lazy from grader_lgg.solvers.term_diagnosis import (
    DuplicateVariables,
    LostStructure,
    OverloadedVariable,
    Pair,
    Position,
)

MAX_ATTEMPTS = 12
"""How many literals or positions are tried one by one for a more precise diagnosis."""
_NEW_VARIABLE = "<split>"


class SubsumptionConflict(Struct, frozen=True):
    """`literal` has no image together with `others`, which precede it in its clause."""

    literal: Literal
    others: Clause


class MissingLiteral(Struct, frozen=True):
    """A literal of the LGG that an answer lacks, and the literal of each input that it generalises."""

    literal: Literal
    sources: Pair


def create_diagnosis_budget() -> Budget:
    """Return the step limit for locating a mistake once the verdict is known."""
    return create_budget(MAX_STEPS // 5)


def find_unmatched_literal(clause: Clause, target: ClauseIndex, budget: Budget) -> int:
    """Return the index of the first literal that has no image together with those before it.

    `clause` must not subsume `target`.
    """
    return bisect_left(
        range(1, len(clause)), True, key=lambda size: not subsumes(clause[:size], target, budget)
    )


def find_conflict(general: Clause, specific: ClauseIndex, budget: Budget) -> SubsumptionConflict:
    """Return a small set of literals that shows why `general` does not subsume `specific`."""
    index = find_unmatched_literal(general, specific, budget)
    literal, others = general[index], general[:index]
    if not others or not subsumes((literal,), specific, budget):
        return SubsumptionConflict(literal, ())
    if index <= MAX_ATTEMPTS:
        for candidate in general[:index]:
            fewer = tuple(other for other in others if other != candidate)
            if fewer and not subsumes((*fewer, literal), specific, budget):
                others = fewer
    return SubsumptionConflict(literal, others)


def find_overloaded_variable(
    answer: Clause,
    inputs: Sequence[ClauseIndex],
    uncovered: ClauseIndex,
    conflict: SubsumptionConflict,
    budget: Budget,
) -> OverloadedVariable | None:
    """Search the conflict with `uncovered` for a position at which a new variable would cover all inputs."""
    literal, others = conflict.literal, conflict.others
    occurrences = [(index, symbol) for index, symbol in enumerate(literal) if isinstance(symbol, str)]
    for index, name in reversed(occurrences[:MAX_ATTEMPTS]):
        split = (*literal[:index], _NEW_VARIABLE, *literal[index + 1 :])
        partner = next((other for other in (*others, split) if name in other), None)
        if partner is None or not subsumes((*others, split), uncovered, budget):
            continue
        for clause in (answer, (*others, literal)):
            repaired = tuple(split if other == literal else other for other in clause)
            if pairs := _find_both_pairs(name, clause, repaired, inputs, budget):
                # The atoms are the literals without their signs.
                partner_atom = (literal if partner is split else partner)[1:]
                positions = [
                    Position(partner_atom, partner.index(name) - 1),
                    Position(literal[1:], index - 1),
                ]
                return OverloadedVariable(name, pairs, positions)
    return None


def _find_both_pairs(
    name: str, clause: Clause, repaired: Clause, inputs: Sequence[ClauseIndex], budget: Budget
) -> list[Pair] | None:
    """Return the pairs of `name` and of the new variable, or None if `repaired` does not cover an input."""
    values = []
    for target in inputs:
        if theta := find_substitution(clause, target, budget):
            values.append((theta[name], theta[name]))
        elif theta := find_substitution(repaired, target, budget):
            values.append((theta[name], theta[_NEW_VARIABLE]))
    return list(zip(*values, strict=True)) if len(values) == len(inputs) else None


def diagnose_general_clause(
    answer: ClauseIndex, lgg: ClauseLgg, budget: Budget
) -> DuplicateVariables | LostStructure | MissingLiteral:
    """Specialise `answer` to the LGG in steps, and return the first step that changes its meaning.

    The steps merge two variables, replace a variable by a term, and add a literal, in that order.
    """
    theta = find_substitution(answer.clause, lgg.target, budget) or {}
    rename_apart = {name: (f"<{name}>",) for name in lgg.thetas[0]}
    bindings = sorted(theta.items(), key=lambda binding: not is_variable(binding[1]))
    first_names: dict[Term, str] = {}
    # The lengths of the prefixes of `bindings` whose last binding is more than a renaming.
    prefix_lengths = [
        length
        for length, (name, value) in enumerate(bindings, 1)
        if not is_variable(value) or first_names.setdefault(value, name) != name
    ]

    def is_more_specific(length: int) -> bool:
        prefix = {name: apply_substitution(value, rename_apart) for name, value in bindings[:length]}
        return not subsumes(
            tuple(apply_substitution(literal, prefix) for literal in answer.clause), answer, budget
        )

    def compute_pair(term: Term) -> Pair:
        return tuple(apply_substitution(term, input_theta) for input_theta in lgg.thetas)

    if (index := bisect_left(prefix_lengths, True, key=is_more_specific)) < len(prefix_lengths):
        name, value = bindings[prefix_lengths[index] - 1]
        if is_variable(value):
            return DuplicateVariables((first_names[value], name), compute_pair(value))
        return LostStructure(name, compute_pair(value))
    images = [apply_substitution(literal, theta) for literal in answer.clause]
    ordered = tuple(dict.fromkeys([*images, *lgg.clause]))
    missing = ordered[find_unmatched_literal(ordered, answer, budget)]
    return MissingLiteral(missing, compute_pair(missing))
