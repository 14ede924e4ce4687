"""Parses the answer to a unification problem: bindings in either orientation, or `none`."""

import re
from contextlib import suppress

from grader.api import Ambiguous, Message, Unreadable
from grader_lgg.prolog.parser import parse_term
from grader_lgg.prolog.substitution_lists import parse_named_substitution
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import CONS, NIL, Substitution, Term, find_subterm_end, is_variable

_NO_UNIFIER = re.compile(
    r"(?i)none|no|false|fail(?:s|ed|ure)?|impossible|⊥|keine[rn]?|nein|no (?:mgu|unifier)(?: exists)?"
    r"|(?:not |non-?|un)unifiable|(?:do|does) not (?:unify|exist)"
    r"|falsch|unmöglich|nicht unifizierbar|existiert nicht|(?:es gibt )?kein(?:en)? (?:mgu|unifikator)"
)
_REASON = re.compile(r"[.,;:!]|\s[-–—(]|\s(?:because|weil|da|wegen)\b")


def parse_unifier(text: str, convention: VariableConvention, start: int = 0) -> Substitution | None:
    """Return the bindings, or None for the claim that there is no unifier, which a reason may follow.

    >>> [parse_unifier(text, VariableConvention("uppercase")) for text in ("{a/X}", "{}", "none (clash)")]
    [{'X': (('a', 0),)}, {}, None]
    """
    body = text[start:].strip().strip("`")
    if _NO_UNIFIER.fullmatch(_REASON.split(body, maxsplit=1)[0].rstrip()):
        return None
    if body.casefold() in ("-", "n/a"):
        message = Message("Write `none` if there is no unifier, and `{{}}` for the empty substitution.")
        raise Ambiguous(message, code="ambiguous-substitution")
    with suppress(Unreadable):
        if theta := _parse_value_first_bindings(re.sub(r",?\n", ",", body.removesuffix(".")), convention):
            return theta
    return parse_named_substitution(text, convention, start)


def _parse_value_first_bindings(text: str, convention: VariableConvention) -> Substitution | None:
    """Return None unless a binding such as `f(a)/X` or `a = X` can only have its variable second."""
    items = parse_term(f"[{text[1:-1] if text[:1] + text[-1:] in ('{}', '[]') else text}]", convention)
    pairs: list[tuple[Term, Term]] = []
    index = 0
    while items[index] == CONS and items[index + 1] in (("/", 2), ("=", 2)):
        middle = find_subterm_end(items, index + 2)
        end = find_subterm_end(items, middle)
        pairs.append((items[index + 2 : middle], items[middle:end]))
        index = end
    if items[index] != NIL or all(is_variable(left) for left, _ in pairs):
        return None
    # Two variables follow the order of the other bindings, unless that binds one variable twice.
    orders = [[pair[::-1] for pair in pairs], pairs]
    if not all(is_variable(right) for _, right in pairs):
        orders.reverse()
    for order in orders:
        oriented = [pair if is_variable(pair[0]) else pair[::-1] for pair in order]
        theta = {variable[0]: value for variable, value in oriented if isinstance(variable[0], str)}
        if len(theta) == len(pairs):
            return theta
    return None
