"""Plotkin's reduction: a clause is reduced when no θ maps it into a proper subset of itself."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from grader.api import Budget
from grader_lgg.solvers.clause_index import ClauseIndex
from grader_lgg.solvers.subsumption import SubsumptionSearch, match_literals
from grader_lgg.solvers.terms import Clause, Literal, Substitution


class ReductionStep(Struct, frozen=True):
    """`theta` maps the clause into itself without the literals of `dropped`, each of which has its image."""

    dropped: Mapping[Literal, Literal]
    theta: Substitution


def iter_reduction_steps(clause: Clause, budget: Budget) -> Iterator[ReductionStep]:
    """Try to eliminate each variable in turn, from the last, and yield each step that succeeds.

    A θ that drops literals has a power that fixes its own image, and that power eliminates a variable. So
    every such θ maps a variable that cannot be eliminated to itself, which constrains all later searches.
    """
    search = SubsumptionSearch(clause, ClauseIndex(clause), budget)
    search.propagate_all()
    remaining = (1 << len(clause)) - 1
    for variable in reversed(range(len(search.values))):
        search.trail.clear()
        occurrences = search.literals_with[variable]
        if not occurrences or search.is_decided(variable):
            continue
        containing = [index for index, _ in occurrences]
        component = search.find_component(containing)
        allowed = remaining & ~sum(1 << index for index in containing)
        if search.restrict_images(component, allowed) and search.assign_images(component):
            moves = _compute_retraction({index: search.get_image(index) for index in sorted(component)})
            search.undo_changes(0)
            for index in moves:
                remaining ^= 1 << index
            for affected in {affected for index in moves for affected, _ in search.variables_in[index]}:
                search.literals_with[affected] = [
                    occurrence for occurrence in search.literals_with[affected] if occurrence[0] not in moves
                ]
            dropped = {clause[index]: clause[image] for index, image in moves.items()}
            theta = match_literals(dropped, dropped.values())
            yield ReductionStep(dropped, {name: value for name, value in theta.items() if value != (name,)})
        else:
            search.undo_changes(0)
            index, domain = occurrences[0]
            search.restrict_images([index], domain.literals_with[domain.values_in[1 << index]])


def _compute_retraction(moves: dict[int, int]) -> dict[int, int]:
    """Return the power of the mapping `moves` that fixes its own image. Fixed points are omitted."""
    power = moves
    for _ in range(len(moves).bit_length()):
        power = {index: power.get(image, image) for index, image in power.items()}
    # A power this high only permutes its image, so composing it with the inverse fixes the image.
    inverse = {power.get(image, image): image for image in power.values()}
    return {index: inverse[image] for index, image in power.items() if inverse[image] != index}


def apply_reduction(clause: Clause, steps: list[ReductionStep]) -> Clause:
    """Return `clause` without the literals that `steps` drop."""
    dropped = {literal for step in steps for literal in step.dropped}
    return tuple(literal for literal in clause if literal not in dropped)
