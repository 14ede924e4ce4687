"""Writes terms, clauses and substitutions so that the parser reads them back unchanged."""

from collections.abc import Iterable, Sequence

from grader.api import listing, quote_input
from grader_lgg.prolog.operators import ARGUMENT_PRIORITY, INFIX, MAX_PRIORITY, PREFIX
from grader_lgg.solvers.terms import (
    ANONYMOUS,
    BODY,
    CONS,
    HEAD,
    NIL,
    Clause,
    Functor,
    Pairs,
    Substitution,
    Symbol,
    Term,
)

_OPERATORS = {operator.symbol: (name, operator) for name, operator in (*PREFIX.items(), *INFIX.items())}
_OPERATOR_NAMES = {name for name, _ in _OPERATORS}
_TAIL, _ARGUMENT = -1, -2
MAX_SHOWN_SYMBOLS = 60


def write_term(term: Term, max_priority: int = MAX_PRIORITY) -> str:
    """Return `term` as text, in brackets if its priority exceeds `max_priority`.

    A literal is written as its atom, and a truncated term ends in `…`.

    >>> write_term((("*", 2), ("+", 2), "X", ("1", 0), CONS, ("a", 0), "T"))
    '(X + 1) * [a | T]'
    """
    if len(term) == 1 and (name := _write_leaf(term[0])):
        return name
    if term[0] in (HEAD, BODY):
        term, max_priority = term[1:], ARGUMENT_PRIORITY
    parts: list[str] = []
    # A stack of what remains to write: text, and for each subterm its highest priority or its role.
    pending: list[str | int] = [max_priority]
    for index, symbol in enumerate(term):
        while isinstance(role := pending.pop(), str):
            parts.append(role)
        if role == _TAIL:
            if symbol == CONS:
                parts.append(", ")
                pending += (_TAIL, _ARGUMENT)
            if symbol in (CONS, NIL):
                continue
            parts.append(" | ")
        if isinstance(symbol, str):
            parts.append("_" if symbol.startswith(ANONYMOUS) else symbol)
        elif symbol[1]:
            parts.append(_open_compound(symbol, term, index, role, pending))
        else:
            is_operand = role >= 0 and (role < MAX_PRIORITY or bool(pending))
            parts.append(f"({symbol[0]})" if is_operand and symbol[0] in _OPERATOR_NAMES else symbol[0])
    while pending:
        if not isinstance(text := pending.pop(), str):
            return "".join(parts) + "…"
        parts.append(text)
    return "".join(parts)


def _write_leaf(symbol: Symbol) -> str:
    """Return the name of a variable or constant that never needs brackets, or else ""."""
    if isinstance(symbol, str):
        return "_" if symbol.startswith(ANONYMOUS) else symbol
    return "" if symbol[1] or symbol[0] in _OPERATOR_NAMES else symbol[0]


def _open_compound(functor: Functor, term: Term, index: int, role: int, pending: list[str | int]) -> str:
    """Return the text before the first argument of `functor`, and push the rest onto `pending`."""
    name, arity = functor
    if functor == CONS:
        pending += ("]", _TAIL, _ARGUMENT)
        return "["
    if functor == ("{}", 1):
        pending += ("}", MAX_PRIORITY)
        return "{"
    if functor not in _OPERATORS or (arity == 1 and _is_number(term[index + 1 : index + 2])):
        pending += (")", _ARGUMENT)
        pending += (", ", _ARGUMENT) * (arity - 1)
        return f"{name}("
    name, operator = _OPERATORS[functor]
    opener = ""
    if operator.priority > (role if role >= 0 else ARGUMENT_PRIORITY):
        opener = "("
        pending.append(")")
    pending.append(operator.right)
    if arity == 1:
        return f"{opener}{name} "
    pending += (", " if name == "," else f" {name} ", operator.left)
    return opener


def _is_number(term: Term) -> bool:
    """Detect a numeric operand: Prolog systems disagree on `- 1`, but not on `-(1)`."""
    return any(not isinstance(symbol, str) and symbol[0][0].isdigit() for symbol in term)


def write_clause(clause: Clause) -> str:
    """Return `clause` as a Prolog rule."""
    heads = " ; ".join(write_term(literal) for literal in clause if literal[0] == HEAD)
    body = ", ".join(write_term(literal) for literal in clause if literal[0] == BODY)
    return heads if heads and not body else f"{heads} :- {body or 'true'}".lstrip()


def _write_value(term: Term) -> str:
    return write_term(term, ARGUMENT_PRIORITY)


def write_substitution(theta: Substitution) -> str:
    """Return `theta` in the form `X/a, Y/b`."""
    values = {name: _write_value(term) for name, term in theta.items()}
    # A space keeps a value that starts with a sign apart from the slash.
    bindings = [
        f"{write_term((name,))}/{' ' if text[0] in '*/' else ''}{text}" for name, text in values.items()
    ]
    return ", ".join(bindings) or "{}"


def write_pairs(pairs: Pairs) -> str:
    """Return `pairs` in the form `X/{a, b}, Y/{c, d}`."""
    bindings = [
        f"{write_term((name,))}/{{{', '.join(map(_write_value, pair))}}}" for name, pair in pairs.items()
    ]
    return ", ".join(bindings) or "{}"


def abbreviate_term(term: Term) -> str:
    """Return `term` as text, truncated for a witness or a table cell."""
    return write_term(term[:MAX_SHOWN_SYMBOLS])


def quote_term(term: Term) -> str:
    """Return a term or literal as a message parameter."""
    return quote_input(abbreviate_term(term))


def quote_terms(terms: Iterable[Term]) -> str:
    """Return a list of terms as a message parameter."""
    return listing(map(quote_term, terms), max_count=5)


def quote_functor(symbol: Symbol) -> str:
    """Return `name/arity` as a message parameter."""
    if symbol == CONS:
        return "`[_ | _]`"
    return quote_input(symbol if isinstance(symbol, str) else f"{symbol[0]}/{symbol[1]}")


def quote_pair(pair: Sequence[Term]) -> str:
    """Return the values of one variable, in braces, as a message parameter."""
    return quote_input(
        "{" + ", ".join(write_term(term[:MAX_SHOWN_SYMBOLS], ARGUMENT_PRIORITY) for term in pair) + "}", 100
    )
