"""Shows an answer above the inputs, with the subterms that a finding is about highlighted."""

import re
from collections.abc import Collection, Iterable
from copy import replace
from functools import lru_cache

from grader.api import Code, Finding, Message
from grader_lgg.prolog.writer import write_clause, write_term
from grader_lgg.solvers.matching import find_counterparts
from grader_lgg.solvers.terms import Clause, Symbol, Term, find_subterm_end

_MAX_SYMBOLS = 120
_DELIMITER = "\0"
"""Encloses each highlighted subterm while it is written. An answer file cannot contain it."""
_YOUR_TERM, _YOUR_CLAUSE = Message("Your term"), Message("Your clause")


def highlight_terms(
    finding: Finding, answer: Term, indices: Collection[int], inputs: Iterable[tuple[int, Term]]
) -> Finding:
    """Highlight the subterms of `answer` at `indices`, and the same positions of each numbered input."""
    lines = [
        (0, answer, indices),
        *((number, term, find_counterparts(answer, term, indices)) for number, term in inputs),
    ]
    if any(len(term) > _MAX_SYMBOLS for _, term, _ in lines):
        return finding
    blocks = [_highlight_term(number, term, tuple(marked)) for number, term, marked in lines]
    return replace(finding, blocks=blocks)


def highlight_clauses(
    finding: Finding,
    answer: Clause,
    subterms: Collection[Term],
    inputs: Iterable[tuple[int, Clause, Collection[Term]]],
) -> Finding:
    """Highlight each occurrence of `subterms` in `answer`, and of its own subterms in each numbered input."""
    blocks = [
        _highlight_clause(number, clause, tuple(marked))
        for number, clause, marked in [(0, answer, subterms), *inputs]
        if sum(map(len, clause)) <= _MAX_SYMBOLS
    ]
    return replace(finding, blocks=blocks)


# The inputs are the same for a whole class, and its mistakes are about the same few subterms.
@lru_cache(maxsize=256)
def _highlight_term(input_number: int, term: Term, indices: tuple[int, ...]) -> Code:
    """`input_number` is 0 for the answer, here and below."""
    caption = _name_input(input_number) if input_number else _YOUR_TERM
    return _build_code(caption, write_term(_enclose_subterms(term, indices)))


@lru_cache(maxsize=256)
def _highlight_clause(input_number: int, clause: Clause, subterms: tuple[Term, ...]) -> Code:
    caption = _name_input(input_number) if input_number else _YOUR_CLAUSE
    literals = tuple(_enclose_subterms(literal, _find_occurrences(literal, subterms)) for literal in clause)
    return _build_code(caption, write_clause(literals))


def _name_input(number: int) -> Message:
    return Message("Input {number}", number=number)


def _find_occurrences(literal: Term, subterms: Collection[Term]) -> list[int]:
    """Return the index of each occurrence. That of the whole literal skips its sign."""
    return [
        max(index, 1)
        for index in range(len(literal))
        if any(literal[index : index + len(subterm)] == subterm for subterm in subterms)
    ]


def _enclose_subterms(term: Term, indices: Collection[int]) -> Term:
    """Replace each subterm at `indices` by a variable whose name is its text between delimiters."""
    enclosed: list[Symbol] = []
    start = 0
    for index in sorted(indices):
        if index < start:
            continue
        end = find_subterm_end(term, index)
        text = write_term(term[index:end], 0)
        # The brackets around an operator stay only where the whole term has them.
        if text[0] == "(" and write_term((*term[:index], text[1:-1], *term[end:])) == write_term(term):
            text = text[1:-1]
        enclosed += *term[start:index], f"{_DELIMITER}{text}{_DELIMITER}"
        start = end
    return (*enclosed, *term[start:])


def _build_code(caption: Message, text: str) -> Code:
    offsets = [match.start() - count for count, match in enumerate(re.finditer(_DELIMITER, text))]
    return Code(text.replace(_DELIMITER, ""), list(zip(offsets[::2], offsets[1::2], strict=False)), caption)
