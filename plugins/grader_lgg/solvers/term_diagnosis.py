"""Finds why a term is not the LGG. The diagnosis of clauses returns the same records."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from grader_lgg.solvers.matching import Mismatch, iter_differences, match_term
from grader_lgg.solvers.terms import CONS, Term, find_subterm_end, is_variable

type Pair = tuple[Term, ...]
"""The value of one variable in each input."""


class Position(Struct, frozen=True):
    """The subterm of `term` that begins at `index`."""

    term: Term
    index: int


class OverloadedVariable(Struct, frozen=True):
    """One variable stands for a different pair at each of two positions."""

    name: str
    pairs: Sequence[Pair]
    positions: Sequence[Position]


class DuplicateVariables(Struct, frozen=True):
    """Two variables stand for the same pair."""

    names: tuple[str, str]
    pair: Pair


class LostStructure(Struct, frozen=True):
    """A variable stands for subterms that all have the same outermost symbol."""

    name: str
    pair: Pair
    position: Position | None = None

    @property
    def names(self) -> tuple[str]:
        return (self.name,)


def find_overloaded_variable(
    answer: Term, inputs: Sequence[Term], mismatch: Mismatch
) -> OverloadedVariable | None:
    """Return both pairs of the variable in `mismatch`, if every input has a subterm at both positions."""
    if mismatch.earlier_index is None:
        return None
    indices = (mismatch.earlier_index, mismatch.index)
    differences = [dict(iter_differences(answer, term)) for term in inputs]
    if not all(index in subterms for subterms in differences for index in indices):
        return None
    pairs = [tuple(subterms[index] for subterms in differences) for index in indices]
    return OverloadedVariable(
        str(answer[mismatch.index]), pairs, [Position(answer, index) for index in indices]
    )


def diagnose_general_term(answer: Term, inputs: Sequence[Term]) -> LostStructure | DuplicateVariables:
    """Return why `answer` is not the LGG of `inputs`. It must be strictly more general than the LGG."""
    names_by_pair: dict[Pair, str] = {}
    for name, pair in compute_pairs(answer, inputs).items():
        if not is_variable(pair[0]) and all(term[0] == pair[0][0] for term in pair):
            return LostStructure(name, pair, Position(answer, answer.index(name)))
        if names_by_pair.setdefault(pair, name) != name:
            return DuplicateVariables((names_by_pair[pair], name), pair)
    raise AssertionError("answer has no lost structure and no duplicate variables, so it is the LGG")


def compute_pairs(general: Term, inputs: Iterable[Term]) -> dict[str, Pair]:
    """Return the value of each variable of `general` in each input. It must match all of them."""
    thetas = [match_term(general, term) or {} for term in inputs]
    return {name: tuple(theta[name] for theta in thetas) for name in thetas[0]}


def find_parent(position: Position) -> tuple[Term, int | None]:
    """Return the compound term or whole list around `position`, and the number of the argument or item.

    The number is None for the tail of a list. `position` must not be the root.

    >>> find_parent(Position((("f", 2), "X", "Y"), 2))
    ((('f', 2), 'X', 'Y'), 2)
    """
    term = position.term
    # Each ancestor: its index, the arguments begun so far, and for a list cell the list's start and length.
    ancestors: list[list[int]] = []
    for index, symbol in enumerate(term[: position.index + 1]):
        while ancestors and ancestors[-1][1] == term[ancestors[-1][0]][1]:
            ancestors.pop()
        if ancestors:
            ancestors[-1][1] += 1
        if index == position.index or isinstance(symbol, str):
            continue
        if ancestors and symbol == CONS == term[ancestors[-1][0]] and ancestors[-1][1] == 2:
            ancestors.append([index, 0, ancestors[-1][2], ancestors[-1][3] + 1])
        else:
            ancestors.append([index, 0, index, 1])
    _, argument_number, start, item_number = ancestors[-1]
    parent = term[start : find_subterm_end(term, start)]
    if parent[0] != CONS:
        return parent, argument_number
    return parent, item_number if argument_number == 1 else None
