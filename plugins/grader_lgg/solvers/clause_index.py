"""An index of the specific clause of θ-subsumption. Sets of its literals or subterms are bit masks."""

from collections.abc import Iterator

from msgspec import Struct

from grader.api import Undecided
from grader_lgg.solvers.matching import match_term
from grader_lgg.solvers.terms import Clause, Literal, Skeleton, Symbol, Term

MAX_LITERALS = 20_000
MAX_CACHE_SIZE = 2000


def iter_bits(mask: int) -> Iterator[int]:
    """Yield the indices of the set bits of `mask`, lowest first.

    >>> list(iter_bits(0b1010))
    [1, 3]
    """
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def check_clause_size(clause: Clause) -> None:
    """Raise `Undecided` if `clause` has more than `MAX_LITERALS` literals."""
    if len(clause) > MAX_LITERALS:
        raise Undecided(f"A clause exceeds the limit of {MAX_LITERALS:,} literals for a search")


class BitsetRelation(dict[int, int]):
    """Maps a set to its image under `related`. Images are cached, because a search repeats its queries."""

    __slots__ = ("related",)

    def __init__(self) -> None:
        self.related: dict[int, int] = {}

    def __missing__(self, mask: int) -> int:
        union, remaining, related = 0, mask, self.related
        while remaining:
            member = remaining.bit_length() - 1
            union |= related.get(member, 0)
            remaining ^= 1 << member
        if len(self) > MAX_CACHE_SIZE:
            self.clear()
        self[mask] = union
        return union


class VariableDomain(Struct, frozen=True):
    """For one variable of a pattern: its values in given literals, and the literals with given values."""

    values_in: BitsetRelation
    literals_with: BitsetRelation


class PatternMatches(Struct, frozen=True):
    """The literals that a pattern matches, a domain for each of its variables, and the cost in steps."""

    literals: int
    domains: list[VariableDomain]
    cost: int


_NO_MATCHES = PatternMatches(0, [], 0)


class ClauseIndex:
    """Caches the matches of each pattern, for all answers that are tested against the clause."""

    def __init__(self, clause: Clause) -> None:
        check_clause_size(clause)
        self.clause = clause
        self.step_cost = 1 + len(clause) // 1000
        """The cost of a search step, which grows with the width of the masks."""
        self._max_literal_length = max(map(len, clause), default=0)
        self._value_ids: dict[Term, int] = {}
        self._matches: dict[Skeleton, PatternMatches] = {}
        self._literals_by_symbol: dict[Symbol, int] = {}
        for index, literal in enumerate(clause):
            for symbol in literal:
                self._literals_by_symbol[symbol] = self._literals_by_symbol.get(symbol, 0) | 1 << index

    def find_matches(self, pattern: Literal, skeleton: Skeleton, variable_count: int) -> PatternMatches:
        """Return the literals that `pattern` matches. `skeleton` is its cache key."""
        if len(pattern) > self._max_literal_length:
            return _NO_MATCHES
        matches = self._matches.get(skeleton)
        if matches is None:
            if len(self._matches) > MAX_CACHE_SIZE:
                self._matches.clear()
            matches = self._matches[skeleton] = self._match_all(pattern, variable_count)
        return matches

    def _match_all(self, pattern: Literal, variable_count: int) -> PatternMatches:
        candidates = -1
        for symbol in pattern:
            if not isinstance(symbol, str):
                candidates &= self._literals_by_symbol.get(symbol, 0)
        literals = cost = 0
        domains = [VariableDomain(BitsetRelation(), BitsetRelation()) for _ in range(variable_count)]
        for index in iter_bits(candidates):
            cost += 2 * len(self.clause[index]) + 8 * self.step_cost
            if (theta := match_term(pattern, self.clause[index])) is None:
                continue
            literals |= 1 << index
            for domain, term in zip(domains, theta.values(), strict=True):
                value = self._value_ids.setdefault(term, len(self._value_ids))
                domain.values_in.related[index] = 1 << value
                literals_by_value = domain.literals_with.related
                literals_by_value[value] = literals_by_value.get(value, 0) | 1 << index
        return PatternMatches(literals, domains, cost)
