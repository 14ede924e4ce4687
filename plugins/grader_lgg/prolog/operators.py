"""The operator table of ISO Prolog, with the infix operators that SWI-Prolog adds."""

from copy import replace

from msgspec import Struct

from grader_lgg.solvers.terms import Functor

MAX_PRIORITY = 1200
ARGUMENT_PRIORITY = 999


class Operator(Struct, frozen=True):
    """`left` and `right` are the highest priorities that its operands may have."""

    symbol: Functor
    priority: int
    left: int
    right: int


_TABLE = [
    (1200, "xfx", ":- --> =>"),
    (1200, "fx", ":- ?-"),
    (1105, "xfy", "|"),
    (1100, "xfy", ";"),
    (1050, "xfy", "-> *->"),
    (1000, "xfy", ","),
    (900, "fy", r"\+"),
    (800, "xfx", ":="),
    (700, "xfx", r"= \= == \== @< @> @=< @>= =.. is =:= =\= < > =< >= =@= \=@= >:< :< as"),
    (600, "xfy", ":"),
    (500, "yfx", r"+ - /\ \/"),
    (400, "yfx", "* / // rem mod div rdiv xor << >>"),
    (200, "xfx", "**"),
    (200, "xfy", "^"),
    (200, "fy", "- + \\"),
]


def _build_operators(arity: int) -> dict[str, Operator]:
    return {
        name: Operator(
            (f"'{name}'" if name in (",", "|") else name, arity),
            priority,
            priority if form[0] == "y" else priority - 1,
            priority if form[-1] == "y" else priority - 1,
        )
        for priority, form, names in _TABLE
        if len(form) == arity + 1
        for name in names.split()
    }


PREFIX, INFIX = _build_operators(1), _build_operators(2)

CONNECTIVES = {
    spelling: name
    for name, spellings in {
        ":-": "← ⟵ ⇐ ⟸ <- <-- <==",
        "=>": "→ ⟶ ⇒ ⟹ ==>",
        ",": "∧ ⋀ & && and",
        ";": "∨ ⋁ v or",
    }.items()
    for spelling in spellings.split()
}
"""The Prolog operator for each connective that may join the literals of a clause."""

CONJUNCTION = replace(INFIX[","], symbol=("∧", 2))
"""Distinct from the comma, which also separates the members of a set."""
NEGATION = Operator(("¬", 1), 100, 99, 100)
"""Binds more tightly than `^`, `/\\` and `\\/`, which are ASCII spellings of connectives."""
