"""Terms and clauses as flat tuples, so that no operation recurses on their depth, including hashing.

A term is its symbols in prefix order, and a subterm is a slice. A variable is its name; any other symbol is
its name as Prolog writes it, with its arity. So `f(X, a)` is `(("f", 2), "X", ("a", 0))`.
"""

from collections.abc import Iterable, Mapping
from itertools import chain
from math import inf

type Functor = tuple[str, int]
type Symbol = str | Functor
type Term = tuple[Symbol, ...]
type Skeleton = tuple[int | Functor, ...]
"""A term with numbers for its variables. All renamings of a term have the same skeleton."""
type Substitution = Mapping[str, Term]
type Pairs = Mapping[str, tuple[Term, ...]]
"""The value of each variable of a generalisation in each input: a pair, where there are two."""

type Literal = Term
"""An atom under `HEAD` or `BODY`, so that operations on terms distinguish the two signs."""
type Clause = tuple[Literal, ...]
"""A set of literals, in the order written."""

HEAD: Functor = ("<head>", 1)
BODY: Functor = ("<body>", 1)
CONS: Functor = ("'.'", 2)
NIL: Functor = ("[]", 0)

ANONYMOUS = "_ "
"""The prefix of the name of each `_`. It has a space, so no typed variable has the same name."""


def find_subterm_end(term: Term, start: int) -> int:
    """Return the index after the subterm that begins at `start`."""
    end = start + 1
    while start < end:
        symbol = term[start]
        if not isinstance(symbol, str):
            end += symbol[1]
        start += 1
    return end


def is_variable(term: Term) -> bool:
    """Return True if `term` is a single variable."""
    return isinstance(term[0], str)


def is_anonymous(symbol: Symbol) -> bool:
    """Return True if `symbol` is a variable that was written as `_`."""
    return isinstance(symbol, str) and symbol.startswith(ANONYMOUS)


def list_variables(terms: Iterable[Term]) -> list[str]:
    """Return the variables of `terms` in order of first occurrence."""
    return [symbol for symbol in dict.fromkeys(chain.from_iterable(terms)) if isinstance(symbol, str)]


def apply_substitution(term: Term, theta: Substitution, max_length: float = inf) -> Term:
    """Apply all bindings simultaneously. The result is truncated once it exceeds `max_length` symbols.

    >>> apply_substitution((("f", 2), "X", "Y"), {"X": ("Y",), "Y": (("a", 0),)})
    (('f', 2), 'Y', ('a', 0))
    """
    symbols: list[Symbol] = []
    for symbol in term:
        if isinstance(symbol, str) and symbol in theta:
            symbols += theta[symbol]
            if len(symbols) > max_length:
                break
        else:
            symbols.append(symbol)
    return tuple(symbols)


def number_variables(term: Term) -> tuple[Skeleton, dict[str, int]]:
    """Return the skeleton of `term`, and the number that replaces each variable in it."""
    numbers: dict[str, int] = {}
    skeleton = tuple(
        [numbers.setdefault(symbol, len(numbers)) if isinstance(symbol, str) else symbol for symbol in term]
    )
    return skeleton, numbers


def is_literal(term: Term) -> bool:
    """Return True if `term` is a literal of a clause, with its sign."""
    return term[0] in (HEAD, BODY)
