"""Parses a substitution: `X/a, Y/f(b)`, or `X/{a, b}, Y/{c, d}` with a value for each input."""

import re
from collections.abc import Callable, Iterator

from grader.api import Message, quote_input
from grader_lgg.prolog.parser import ARGUMENT_STOPS, TermParser
from grader_lgg.prolog.tokens import PLAIN_DASHES, TokenError, unquote_token
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import ANONYMOUS, Symbol, Term

SEPARATORS = ("/", "=>", "=", "->", "→", "⟶", "↦", "⟼", ":=", "≔", ":", "<-", "←")
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_EMPTY = frozenset(["{}", "[]", "()", "none", "empty", "keine", "leer", "-", "n/a", "ε", "∅"])
_VALUE_STOPS = ARGUMENT_STOPS | {";"}


def parse_substitution(text: str, convention: VariableConvention, start: int = 0) -> dict[str, Term]:
    """Parse bindings with one value each.

    >>> parse_substitution("{X/a, Y = -1}", VariableConvention("uppercase"))
    {'X': (('a', 0),), 'Y': (('-1', 0),)}
    """
    return _parse_bindings(text, convention, start, _parse_value, "`X/a`")


def parse_pairs(text: str, convention: VariableConvention, start: int = 0) -> dict[str, tuple[Term, ...]]:
    """Parse bindings with one value for each input."""
    return _parse_bindings(text, convention, start, _parse_values, "`X/{a, b}`")


def list_bindings(text: str, convention: VariableConvention, start: int = 0) -> list[tuple[str, Term]]:
    """Parse like `parse_substitution`, but allow a variable to be bound more than once."""
    return [
        (name, term) for name, term, _, _ in _scan_bindings(text, convention, start, _parse_value, "`X/a`")
    ]


def _parse_bindings[V](
    text: str,
    convention: VariableConvention,
    start: int,
    parse_value: Callable[[TermParser], V],
    example: str,
) -> dict[str, V]:
    bindings: dict[str, V] = {}
    for name, value, parser, index in _scan_bindings(text, convention, start, parse_value, example):
        if bindings.setdefault(name, value) != value:
            raise parser.make_error(
                Message("{variable} is bound twice. Keep one of its bindings.", variable=quote_input(name)),
                index,
            )
    return bindings


def _scan_bindings[V](
    text: str,
    convention: VariableConvention,
    start: int,
    parse_value: Callable[[TermParser], V],
    example: str,
    *,
    allow_quotes: bool = True,
) -> Iterator[tuple[str, V, TermParser, int]]:
    """Yield each variable and its value, with the parser and the token index for an error message."""
    if "".join(text[start:].split()).rstrip(".").casefold() in _EMPTY:
        return
    if text.startswith("- "):
        text = re.sub(r"(?m)^- ", "  ", text)  # The dashes of a YAML list.
    parser = TermParser(text, convention, start)
    tokens = parser.tokens
    closer = _CLOSERS.get(tokens[0], "")
    parser.index = 1 if closer else 0
    while True:
        index = parser.index
        name = tokens[index]
        if allow_quotes and name[:1] in ("'", '"') and not _find_separator(tokens[index + 1]):
            yield from _scan_bindings(
                _unquote_binding(parser), convention, 0, parse_value, example, allow_quotes=False
            )
        else:
            _skip_separator(parser, example)
            yield f"{ANONYMOUS}{index}" if name == "_" else name, parse_value(parser), parser, index
        if tokens[parser.index] in (",", ";"):
            parser.index += 1
        if tokens[parser.index] in ("", ".", ")", "]", "}"):
            break
    if closer:
        _skip_closer(parser, closer)
    parser.expect_end()


def _unquote_binding(parser: TermParser) -> str:
    """Consume a binding in quotes, such as an item of a YAML list, and return its text."""
    parser.index += 1
    try:
        return unquote_token(parser.tokens[parser.index - 1])
    except TokenError as error:
        raise parser.make_error(error.message, parser.index - 1) from None


def _find_separator(token: str) -> str:
    if token in SEPARATORS:
        return token
    return next(filter(token[:2].translate(PLAIN_DASHES).startswith, SEPARATORS), "")


def _starts_binding(parser: TermParser, index: int) -> bool:
    name = parser.tokens[index]
    return name[:1].isidentifier() and name[-1] != "(" and bool(_find_separator(parser.tokens[index + 1]))


def _skip_separator(parser: TermParser, example: str) -> None:
    """Advance from the variable of a binding to its value, which follows the first separator."""
    tokens, index = parser.tokens, parser.index
    if not _starts_binding(parser, index):
        raise parser.make_error(
            Message("A binding is expected here. Write the variable first, as in {example}.", example=example)
        )
    remainder = tokens[index + 1][len(_find_separator(tokens[index + 1])) :]
    parser.index = index + 2
    if not remainder:
        return
    is_adjacent = parser.spans[index + 1][1] == parser.spans[index + 2][0]
    if remainder.translate(PLAIN_DASHES) == "-" and tokens[index + 2][:1].isdigit() and is_adjacent:
        tokens[index + 2] = "-" + tokens[index + 2]
    else:
        tokens[index + 1] = remainder
        parser.index = index + 1


def _parse_value(parser: TermParser) -> Term:
    """Parse one value. A semicolon ends it only if another binding follows."""
    term = parser.parse_term(_VALUE_STOPS)
    parts: list[Symbol] = []
    while parser.tokens[parser.index] == ";" and not _starts_binding(parser, parser.index + 1):
        parser.index += 1
        parts += ((";", 2), *term)
        term = parser.parse_term(_VALUE_STOPS)
    return (*parts, *term)


def _parse_values(parser: TermParser) -> tuple[Term, ...]:
    tokens = parser.tokens
    closer = _CLOSERS.get(tokens[parser.index])
    if not closer:
        raise parser.make_error(Message("Write the value for each input, in braces, as in `X/{{a, b}}`."))
    values = []
    while True:
        parser.index += 1
        values.append(parser.parse_term(ARGUMENT_STOPS))
        if tokens[parser.index] != ",":
            break
    _skip_closer(parser, closer)
    return tuple(values)


def _skip_closer(parser: TermParser, closer: str) -> None:
    if parser.tokens[parser.index] != closer:
        raise parser.make_unexpected_token_error(closer)
    parser.index += 1
