"""One-way matching: only the pattern's variables are bound, and those of the term are rigid."""

from collections.abc import Collection, Iterator

from msgspec import Struct

from grader_lgg.solvers.terms import Term, find_subterm_end, is_variable


class Mismatch(Struct, frozen=True):
    """A symbol of a pattern that clashes with `subterm`, or a variable that had another value earlier."""

    index: int
    subterm: Term
    earlier_index: int | None = None
    earlier_subterm: Term = ()

    @property
    def is_unifiable(self) -> bool:
        """Whether unification would resolve the mismatch by binding a variable of the term."""
        return is_variable(self.subterm) or (
            self.earlier_index is not None and is_variable(self.earlier_subterm)
        )


def match_term(pattern: Term, term: Term) -> dict[str, Term] | None:
    """Return the θ with `pattern`θ = `term`, or None.

    >>> match_term((("f", 2), "X", "X"), (("f", 2), "Y", "Y")), match_term((("a", 0),), ("X",))
    ({'X': ('Y',)}, None)
    """
    theta: dict[str, Term] = {}
    term_index = 0
    for symbol in pattern:
        if isinstance(symbol, str):
            value = term[term_index : find_subterm_end(term, term_index)]
            if theta.setdefault(symbol, value) != value:
                return None
            term_index += len(value)
        elif symbol == term[term_index]:
            term_index += 1
        else:
            return None
    return theta


def iter_differences(pattern: Term, term: Term) -> Iterator[tuple[int, Term]]:
    """Yield the index of each variable or clashing symbol of `pattern`, with the subterm of `term` there."""
    pattern_index = term_index = 0
    while pattern_index < len(pattern):
        symbol = pattern[pattern_index]
        if symbol == term[term_index] and not isinstance(symbol, str):
            pattern_index, term_index = pattern_index + 1, term_index + 1
        else:
            end = find_subterm_end(term, term_index)
            yield pattern_index, term[term_index:end]
            pattern_index, term_index = find_subterm_end(pattern, pattern_index), end


def find_counterparts(pattern: Term, term: Term, indices: Collection[int]) -> list[int]:
    """Return the indices in `term` of the variables or clashing symbols of `pattern` at `indices`.

    >>> find_counterparts((("f", 2), "X", "Y"), (("f", 2), ("g", 1), ("a", 0), ("b", 0)), [2])
    [3]
    """
    counterparts, offset = [], 0
    for index, subterm in iter_differences(pattern, term):
        if index in indices:
            counterparts.append(index + offset)
        offset += len(subterm) - (find_subterm_end(pattern, index) - index)
    return counterparts


def find_mismatch(pattern: Term, term: Term) -> Mismatch | None:
    """Return the leftmost reason why `pattern` does not match `term`, or None if it matches."""
    first_bindings: dict[str, tuple[int, Term]] = {}
    for index, subterm in iter_differences(pattern, term):
        symbol = pattern[index]
        if not isinstance(symbol, str):
            return Mismatch(index, subterm)
        if first_bindings.setdefault(symbol, (index, subterm))[1] != subterm:
            return Mismatch(index, subterm, *first_bindings[symbol])
    return None
