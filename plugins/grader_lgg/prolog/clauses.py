"""Parses a clause as a set of literals, from a rule, an implication, a disjunction or a set."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from grader.api import Ambiguous, Message, Unreadable
from grader_lgg.prolog.operators import CONJUNCTION, CONNECTIVES, NEGATION
from grader_lgg.prolog.parser import TermParser
from grader_lgg.prolog.tokens import PLAIN_DASHES, unquote_token
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.prolog.writer import quote_term
from grader_lgg.solvers.terms import (
    BODY,
    CONS,
    HEAD,
    NIL,
    Clause,
    Functor,
    Literal,
    Symbol,
    Term,
    find_subterm_end,
)

_IF, _GOAL, _COMMA, _SET = (":-", 2), (":-", 1), ("','", 2), ("{}", 1)
_DISJUNCTIONS = ((";", 2), ("'|'", 2))
# `\/`, `^` and `/\` are ASCII spellings of `∨` and `∧`.
_JOINS = {HEAD: {*_DISJUNCTIONS, ("\\/", 2)}, BODY: {_COMMA, CONJUNCTION.symbol, ("^", 2), ("/\\", 2)}}
_NEUTRAL = {HEAD: ("false", 0), BODY: ("true", 0)}
_STRUCTURE = {_IF, _GOAL, _COMMA, CONJUNCTION.symbol, *_DISJUNCTIONS, ("->", 2), ("?-", 1), _SET}
_NO_PREDICATES = {*_STRUCTURE, CONS, NIL, ("{}", 0)}
_TRUTH_VALUES = {"□": "false", "⊥": "false", "∅": "false", "⊤": "true"}
_ARROWS = {":-", "=>", "->", "-->"}
_CLAUSE_NAME = re.compile(r"\s*[A-Z]\w*'?\s*=(?![-=<>.\\:@])")

_PROLOG_NEGATIONS = (("\\+", 1), ("not", 1), ("-", 1))
OVERLOADED = (*_PROLOG_NEGATIONS, ("-->", 2), ("=", 2))
"""Predicates in a problem that has them. Otherwise an answer uses them as `¬`, as `→`, or after a name."""
_OVERLOADED_NAMES = tuple(name for name, _ in OVERLOADED)


def list_overloaded_predicates(clauses: Iterable[Clause]) -> list[str]:
    """Return the `predicates` argument of `parse_clause` for answers to a problem with these clauses."""
    used = {literal[1] for clause in clauses for literal in clause}
    return [symbol[0] for symbol in OVERLOADED if symbol in used]


def parse_clause(
    text: str, convention: VariableConvention, start: int = 0, predicates: Collection[str] | None = None
) -> Clause:
    """Parse a clause. `predicates` names the symbols of `OVERLOADED` in the problem, or is None in `given`.

    >>> from grader_lgg.prolog.writer import write_clause
    >>> convention = VariableConvention("uppercase")
    >>> {write_clause(parse_clause(text, convention)) for text in ("p ← q", "q → p", "{p, ¬q}")}
    {'p :- q'}
    """
    overloaded = _OVERLOADED_NAMES if predicates is None else predicates
    if "=" not in overloaded and (name := _CLAUSE_NAME.match(text, start)):
        start = name.end()
    if text.startswith("- ") and re.fullmatch(r"(- .*\n+)+- .*", text):  # A YAML list of literals.
        text = "{" + ",\n".join(re.findall(r"(?m)^- (.*)", text)) + "}"
    term = _parse_formula(TermParser(text, convention, start, allow_connectives=True))
    negations, sides_by_arrow = _get_connectives(tuple(overloaded))
    has_negated_predicate = bool(predicates) and any(name in overloaded for name, _ in _PROLOG_NEGATIONS)

    literals: list[Literal] = []
    is_set = term[0] in (_SET, CONS, ("{}", 0))
    members = _split_set(term) if is_set else [term]
    for member in members:
        if is_set and (content := _unquote_literal(member)):
            literals += parse_clause(content, convention, 0, predicates)
            continue
        sides = sides_by_arrow.get(member[0])
        operands = member[1:] if sides else member
        literals += _iter_literals(
            operands, sides or [HEAD], negations, has_negated_predicate=has_negated_predicate
        )
    # Heads come first in every notation, so that findings do not depend on the notation.
    return tuple(sorted(dict.fromkeys(literals), key=lambda literal: literal[0] != HEAD))


@lru_cache(maxsize=64)
def _get_connectives(overloaded: tuple[str, ...]) -> tuple[set[Functor], dict[Symbol, list[Functor]]]:
    """Return the negations, and the sides of each arrow's operands, without the `overloaded` predicates."""
    negations = {
        NEGATION.symbol,
        ("~", 1),
        *(negation for negation in _PROLOG_NEGATIONS if negation[0] not in overloaded),
    }
    sides_by_arrow: dict[Symbol, list[Functor]] = {_IF: [HEAD, BODY], _GOAL: [BODY]}
    sides_by_arrow |= {(name, 2): [BODY, HEAD] for name in ("=>", "->", "-->") if name not in overloaded}
    return negations, sides_by_arrow


def parse_clause_or_term(text: str, convention: VariableConvention) -> Clause:
    """Parse a clause, or else a term that is not an atom, such as `X` or `[a | T]`, as a single head."""
    term = parse_lone_term(text, convention)
    try:
        return term if term and term[0][1] == CONS else parse_clause(text, convention)
    except Unreadable as error:
        if error.finding.code != "not-a-clause" or not term:
            raise
        return term


def parse_lone_term(text: str, convention: VariableConvention) -> Clause | None:
    """Return a clause whose only head is `text` as a Prolog term, or None if it can only be a clause."""
    try:
        parser = TermParser(text, convention)
        term = parser.parse_term()
        parser.expect_end()
    except Unreadable:
        return None
    return None if term[0] in _STRUCTURE else ((HEAD, *term),)


def is_lone_term(clause: Clause) -> bool:
    """Return True if `parse_clause_or_term` returned a term that cannot be read as a clause."""
    if len(clause) != 1 or clause[0][0] != HEAD:
        return False
    return not _is_atom(clause[0][1:]) or clause[0][1] in (("=>", 2), *_JOINS[HEAD])


def _is_atom(term: Term) -> bool:
    symbol = term[0]
    return not (isinstance(symbol, str) or symbol in _NO_PREDICATES or _is_number_or_string(symbol[0]))


def _parse_formula(parser: TermParser) -> Term:
    tokens = parser.tokens
    if ": -" in parser.text and ":-" not in parser.text and (":", "-") in (pairs := list(pairwise(tokens))):
        raise parser.make_error(Message("Write `:-` without a space in it."), pairs.index((":", "-")))
    if "<=" in tokens and _ARROWS.isdisjoint(map(_normalise_connective, tokens)):
        message = Message(
            "`<=` can be an arrow or a comparison. Write `:-` for the arrow, or `=<` for the comparison."
        )
        raise Ambiguous(message, code="ambiguous-clause")
    if not parser.text.isascii():
        tokens[:] = [_TRUTH_VALUES.get(token, token) for token in tokens]
    # One side of an arrow may be empty. After `:-`, it is more likely to be unfinished.
    last = tokens.index("") - 1
    if tokens[last] == ".":
        last -= 1
    first_name, last_name = _normalise_connective(tokens[0]), _normalise_connective(tokens[last])
    prefix: Term = ()
    if first_name in _ARROWS:
        parser.index, prefix = 1, (_GOAL,) if first_name == ":-" else ()
    elif last > 0 and last_name in _ARROWS and tokens[last] != ":-":
        tokens[last:] = [""] * (len(tokens) - last)
        prefix = () if last_name == ":-" else (_GOAL,)
    term = parser.parse_term()
    parser.expect_end()
    return (*prefix, *term)


def _normalise_connective(token: str) -> str:
    token = token if token.isascii() else token.translate(PLAIN_DASHES)
    return CONNECTIVES.get(token, token)


def _split_set(term: Term) -> Iterator[Term]:
    """Yield the members of `{a, b}` or of `[a, b]`."""
    separator, index = (CONS, 0) if term[0] == CONS else (_COMMA, 1)
    while index < len(term):
        if term[index] == separator:
            index += 1
        elif separator == CONS:
            if term[index] != NIL:
                raise Unreadable(_describe_invalid_literal(term, HEAD), code="not-a-clause")
            return
        end = find_subterm_end(term, index)
        yield term[index:end]
        index = end


def _unquote_literal(member: Term) -> str:
    """Return the content of a set member such as `"p(X)"`, whose quotes are YAML's, or else ""."""
    name = member[0][0]
    return unquote_token(name) if len(member) == 1 and re.match(r"""['"]([¬~]|.*\()""", name) else ""


def _iter_literals(
    operands: Term, sides: list[Functor], negations: Collection[Symbol], *, has_negated_predicate: bool
) -> Iterator[Literal]:
    """Yield the literals of consecutive terms, of which each stands on the side that `sides` has for it."""
    pending, index = sides[::-1], 0
    while pending:
        side, symbol, end = pending.pop(), operands[index], index + 1
        if symbol in _JOINS[side]:
            pending += (side, side)
        elif symbol in negations:
            if side == BODY and has_negated_predicate:
                raise Ambiguous(
                    Message(
                        "A negated literal in the body can be a negation as in the question, or a head "
                        "literal. "
                        "Write the negation as the question does, or write the literal in the head."
                    ),
                    code="ambiguous-clause",
                )
            pending.append(BODY if side == HEAD else HEAD)
        else:
            end = find_subterm_end(operands, index)
            if symbol != _NEUTRAL[side]:
                yield _build_literal(operands[index:end], side)
        index = end


def _build_literal(atom: Term, side: Functor) -> Literal:
    if not _is_atom(atom):
        raise Unreadable(_describe_invalid_literal(atom, side), code="not-a-clause")
    if NEGATION.symbol in atom:
        raise Ambiguous(
            Message(
                "It is not clear which literal a negation sign belongs to. "
                "Write the sign before the whole literal, and put the literal in brackets, as in `¬(X = Y)`."
            ),
            code="ambiguous-clause",
        )
    if CONJUNCTION.symbol in atom:
        atom = tuple(_COMMA if symbol == CONJUNCTION.symbol else symbol for symbol in atom)
    return (side, *atom)


def _is_number_or_string(name: str) -> bool:
    return name[0] == '"' or name.removeprefix("-")[:1].isdigit()


def _describe_invalid_literal(term: Term, side: Functor) -> str:
    if isinstance(term[0], str):
        return Message(
            "{term} is a variable, but a literal needs a predicate, as in `p({name})`.",
            term=quote_term(term),
            name=term[0].split()[0][:20],
        )
    if term[0] == CONJUNCTION.symbol:
        return Message("A clause cannot have `∧` between its heads. Write `∨` between them, or use an arrow.")
    if term[0] == _COMMA:
        return Message(
            "{term} has a comma in the head. Write `;` between heads, and `:-` before the body.",
            term=quote_term(term),
        )
    if term[0] in _DISJUNCTIONS and side == BODY:
        return Message(
            "{term} has `;` in the body. Write commas between the literals of a body.", term=quote_term(term)
        )
    return Message(
        "{term} is not a literal. Write a clause as `H :- B1, B2`, `H1 ; H2 :- B` or `:- B`.",
        term=quote_term(term),
    )
