"""Plotkin's least general generalisation of terms and of clauses."""

from collections.abc import Iterator, Sequence
from itertools import count

from grader_lgg.solvers.terms import Clause, Literal, Pairs, Symbol, Term, find_subterm_end, is_anonymous


class Generaliser:
    """Anti-unifies terms over one table, so that the same pair always gets the same variable."""

    def __init__(self, fresh_names: Iterator[str]) -> None:
        self.fresh_names = fresh_names
        self.table: dict[tuple[Term, Term], str] = {}

    def generalise_pair(self, left: Term, right: Term) -> Term:
        """Keep each symbol that both terms have, and replace each pair of differing subterms by a variable.

        >>> f, a, b = ("f", 2), ("a", 0), ("b", 0)
        >>> Generaliser(iter("XY")).generalise_pair((f, a, a), (f, b, b))
        (('f', 2), 'X', 'X')
        """
        general: list[Symbol] = []
        i = j = 0
        while i < len(left):
            symbol = left[i]
            if symbol == right[j] and not isinstance(symbol, str):
                general.append(symbol)
                i, j = i + 1, j + 1
            else:
                s, t = left[i : find_subterm_end(left, i)], right[j : find_subterm_end(right, j)]
                general.append(self.table.get((s, t)) or self._assign_variable(s, t))
                i, j = i + len(s), j + len(t)
        return tuple(general)

    def _assign_variable(self, s: Term, t: Term) -> str:
        """Name the pair (`s`, `t`). A variable that both sides have at the same position keeps its name."""
        name = s[0]
        if s != t or not isinstance(name, str) or is_anonymous(name):
            name = next(self.fresh_names)
        self.table[s, t] = name
        return name

    @property
    def pairs(self) -> Pairs:
        """The pair of subterms that each variable replaces."""
        return {name: pair for pair, name in self.table.items()}


def generalise_terms(terms: Sequence[Term], fresh_names: Iterator[str]) -> Term:
    """Return the LGG of two or more terms, with variables from `fresh_names`."""
    general, temporary_names = terms[0], map("<{}>".format, count())
    for term in terms[1:-1]:
        general = Generaliser(temporary_names).generalise_pair(general, term)
    return Generaliser(fresh_names).generalise_pair(general, terms[-1])


def iter_selections(left: Clause, right: Clause) -> Iterator[tuple[Literal, Literal]]:
    """Yield Plotkin's selections: the pairs of literals with the same sign and predicate."""
    by_predicate: dict[Term, list[Literal]] = {}
    for literal in right:
        by_predicate.setdefault(literal[:2], []).append(literal)
    return ((literal, other) for literal in left for other in by_predicate.get(literal[:2], ()))
