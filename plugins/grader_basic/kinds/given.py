"""Parses the names and expressions in `given`, and reports errors at their paths."""

import re
from collections.abc import Iterable, Sequence

from grader.api import FieldPath, Unreadable, quote_input
from grader.toolkit.algebra.term_syntax import parse_term
from grader.toolkit.algebra.terms import Term


def parse_given_term(text: str, names: Sequence[str], *path: str | int) -> Term:
    """Parse the expression at `path` of `given`."""
    try:
        return parse_term(text, names)
    except Unreadable as error:
        finding = error.finding
        raise Unreadable(finding.message, code=finding.code, path=path, blocks=finding.blocks) from None


def check_names(names: Iterable[str], path: FieldPath) -> None:
    """Raise `Unreadable` if an expression could not contain one of `names`."""
    for name in names:
        if not re.fullmatch(r"[^\W\d_][\w']*", name):
            message = f"{quote_input(name)} is not a valid name. Use a letter, then letters, digits or `_`."
            raise Unreadable(message, code="wrong-shape", path=(*path, name))
