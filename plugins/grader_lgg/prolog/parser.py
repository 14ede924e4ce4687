"""Parses a term by operator precedence, with an explicit stack so that depth cannot overflow Python's."""

import re
from collections.abc import Container
from functools import cached_property
from operator import itemgetter
from typing import Any
from unicodedata import normalize

from msgspec import Struct

from grader.api import BadSyntax, Unreadable
from grader_lgg.prolog.operators import (
    CONJUNCTION,
    CONNECTIVES,
    INFIX,
    MAX_PRIORITY,
    NEGATION,
    PREFIX,
    Operator,
)
from grader_lgg.prolog.tokens import PLAIN_DASHES, TokenError, TokenType, get_token_pattern, get_token_table
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import ANONYMOUS, CONS, NIL, Functor, Symbol, Term
lazy from grader_lgg.prolog import syntax_errors

MAX_NESTING = 1000
_ATOMIC, _FUNCTOR = TokenType.ATOMIC, TokenType.FUNCTOR  # An enum lookup for each token is slow.

# The tokens that end a term in each context. The empty token is the end of the text.
_BRACKET_STOPS = frozenset(["", ")", "]", "}"])
ARGUMENT_STOPS = _BRACKET_STOPS | {","}
_LIST_STOPS = ARGUMENT_STOPS | {"|"}
_PLAIN_INFIX = {name: operator for name, operator in INFIX.items() if name != "->"}
"""The operators whose meaning does not depend on the context."""


class _Frame(Struct, gc=False):
    """An unfinished term, which waits for an operand or for a closing bracket."""

    start: int
    """The index of its first symbol."""
    stops: Container[str]
    closer: str | None = None
    argument_count: int = 0
    """The arguments or list items begun so far, or 0 where no comma may follow."""
    priority: int = 0
    max_operand_priority: int = MAX_PRIORITY


class TermParser:
    """The tokens of a text and the index of the next one. The last token is empty.

    With `allow_connectives`, logical connectives such as `∧` and `¬` are operators too.
    """

    def __init__(
        self, text: str, convention: VariableConvention, start: int = 0, *, allow_connectives: bool = False
    ) -> None:
        self.text = text if text.isascii() else normalize("NFC", text)
        self.tokens: list[str] = get_token_pattern(self.text).findall(self.text, start)
        self.index = 0
        self._start, self._allow_connectives = start, allow_connectives
        self._token_table = get_token_table(convention)

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """The start and end of each token in the text."""
        return [token.span(1) for token in get_token_pattern(self.text).finditer(self.text, self._start)]

    def make_error(self, message: str, index: int | None = None) -> BadSyntax:
        """Return a syntax error at token `index`, by default the next token."""
        index = self.index if index is None else index
        # Measured from the end, because a token that was split has lost its first characters.
        token = self.tokens[index]
        position = self.spans[index][1] - len(token) if token else len(self.text.rstrip())
        return BadSyntax(message, self.text, position)

    def make_unexpected_token_error(self, closer: str = "") -> BadSyntax:
        """Return the error for a next token that neither continues the term nor is `closer`."""
        return self.make_error(syntax_errors.describe_unexpected_token(self.tokens, self.index, closer))

    def expect_end(self) -> None:
        """Raise `BadSyntax` if anything but a full stop remains."""
        if self.tokens[self.index] == ".":
            if self.tokens[self.index + 1]:
                raise self.make_error(syntax_errors.TEXT_AFTER_FULL_STOP)
        elif self.tokens[self.index]:
            raise self.make_unexpected_token_error()

    def parse_term(self, stops: Container[str] = _BRACKET_STOPS) -> Term:
        """Parse up to one of `stops`, or up to any other token that cannot continue the term."""
        try:
            token_type, symbol = self._token_table[self.tokens[self.index]]
            # Most values of a substitution are one token, which needs no stack.
            if token_type is _ATOMIC and self.tokens[self.index + 1] in stops:
                self.index += 1
                return (symbol,)
            self._symbols: list[Symbol] = []
            self._infixes: list[tuple[int, Functor]] = []
            self._frames = [_Frame(0, stops)]
            self._depth = 0
            self._parse_operands()
        except TokenError as error:
            raise self.make_error(error.message) from None
        return _insert_infixes(self._symbols, self._infixes) if self._infixes else tuple(self._symbols)

    def _parse_operands(self) -> None:
        """Open a frame at each bracket or prefix operator, and close frames after each atomic operand."""
        tokens, token_table, symbols = self.tokens, self._token_table, self._symbols
        while True:
            token_type, symbol = token_table[tokens[self.index]]
            if token_type is _ATOMIC:
                symbols.append(symbol)
            elif token_type is _FUNCTOR:
                self._open_bracket(_Frame(len(symbols), ARGUMENT_STOPS, ")", 1))
                symbols.append(symbol)  # The arity is added at the closing bracket.
                continue
            elif token_type is TokenType.UNDERSCORE:
                symbols.append(f"{ANONYMOUS}{self.index}")
            elif self._open_group_or_prefix(token_type, symbol):
                continue
            elif token_type is TokenType.OTHER:
                raise self.make_error(syntax_errors.describe_missing_term(tokens, self.index))
            else:
                symbols.append(symbol)  # A prefix operator without an operand is an atom.
            self.index += 1
            if (
                tokens[self.index] == ","
                and (frame := self._frames[-1]).argument_count
                and frame.closer == ")"
            ):
                frame.argument_count += 1  # The most common case of `_close_frames`, without its call.
                self.index += 1
            elif not self._close_frames():
                return

    def _open_bracket(self, frame: _Frame) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise Unreadable(syntax_errors.describe_nesting_limit(MAX_NESTING), code="limit")
        self._frames.append(frame)
        self.index += 1

    def _open_group_or_prefix(self, token_type: TokenType, symbol: Any) -> bool:
        """Open a frame and return True if the next token is a bracket or an applied prefix operator."""
        start, token = len(self._symbols), self.tokens[self.index]
        if token == "[":
            self._open_bracket(_Frame(start, _LIST_STOPS, "]", 1))
            self._symbols.append(CONS)
        elif token == "{":
            self._open_bracket(_Frame(start, _BRACKET_STOPS, "}"))
            self._symbols.append(("{}", 1))
        elif token == "(":
            self._open_bracket(_Frame(start, _BRACKET_STOPS, ")"))
        elif operator := self._find_prefix(token, token_type, symbol):
            self._frames.append(
                _Frame(start, self._frames[-1].stops, None, 0, operator.priority, operator.right)
            )
            self._symbols.append(operator.symbol)
            self.index += 1
        else:
            return False
        return True

    def _find_prefix(self, token: str, token_type: TokenType, symbol: Any) -> Operator | None:
        if token in ("¬", "~"):
            return NEGATION if self._allow_connectives and self._is_operand_next() else None
        if token_type is not TokenType.PREFIX_OPERATOR or not self._is_operand_next():
            return None
        operator = PREFIX[symbol[0]]
        if operator.priority > self._frames[-1].max_operand_priority:
            raise self.make_error(syntax_errors.describe_priority_conflict(token))
        return operator

    def _is_operand_next(self) -> bool:
        """Return True if the current prefix operator has an operand, and is not an atom as in `- = a`."""
        token = self.tokens[self.index + 1]
        if self._token_table[token][0] is TokenType.OTHER:
            return self._allow_connectives and token == "¬"
        return token in PREFIX or token not in INFIX or self.tokens[self.index + 2] in _LIST_STOPS

    def _close_frames(self) -> bool:
        """Close each term that ends with the last operand. Return True if another operand must follow."""
        symbols, frames = self._symbols, self._frames
        start, priority = len(symbols) - 1, 0
        while True:
            frame, token = frames[-1], self.tokens[self.index]
            if token == "," and frame.argument_count:
                frame.argument_count += 1
                if frame.closer == "]":
                    symbols.append(CONS)
                self.index += 1
                return True
            if token == frame.closer:
                if frame.argument_count and token == "]":
                    symbols.append(NIL)
                elif frame.argument_count:
                    symbols[frame.start] = (str(symbols[frame.start]), frame.argument_count)
                self._depth -= 1
                self.index += 1
            else:
                infix = (
                    None
                    if token in frame.stops
                    else _PLAIN_INFIX.get(token) or self._find_infix(token, frame.stops)
                )
                if infix and infix.priority <= frame.max_operand_priority and priority <= infix.left:
                    self._infixes.append((start, infix.symbol))
                    frames.append(_Frame(start, frame.stops, None, 0, infix.priority, infix.right))
                    self.index += 1 if token in INFIX else self._split_off_operator(token)
                    return True
                if frame.closer or len(frames) == 1:
                    return self._start_tail_or_stop(frame, token, infix)
            start, priority = frame.start, frames.pop().priority

    def _start_tail_or_stop(self, frame: _Frame, token: str, infix: Operator | None) -> bool:
        """Return True at the `|` of a list, and False at the end of the whole term. Otherwise raise."""
        if token == "|" and frame.argument_count:
            frame.argument_count = 0
            self.index += 1
            return True
        if infix:
            raise self.make_error(syntax_errors.describe_priority_conflict(token))
        if frame.closer:
            raise self.make_unexpected_token_error(frame.closer)
        return False

    def _find_infix(self, token: str, stops: Container[str]) -> Operator | None:
        """Return the operator that `token` spells or, as in `a-1` and `a*(b+c)`, starts with."""
        name = token
        if name not in INFIX:
            name = token if token in CONNECTIVES else _split_operator(token)[0].translate(PLAIN_DASHES)
            if self._allow_connectives and stops is _BRACKET_STOPS:
                if CONNECTIVES.get(name) == ",":
                    return CONJUNCTION
                name = CONNECTIVES.get(name, name)
        if name == "->" and self._allow_connectives and not self._depth:
            name = "=>"  # As an implication, it binds less tightly than `;`.
        return INFIX.get(name)

    def _split_off_operator(self, token: str) -> int:
        """Make what follows the operator in `token` the next token. Return how many tokens are consumed."""
        if remainder := _split_operator(token)[1]:
            self.tokens[self.index] = remainder
            return 0
        return 1


def _split_operator(token: str) -> tuple[str, str]:
    if token[1:2].isdigit() and token[0].translate(PLAIN_DASHES) == "-":
        return token[0], token[1:]
    if "~" in token and (negation := re.fullmatch(r"([^~]+)(~\(?)", token)):
        return negation[1], negation[2]
    return (token[:-1], "(") if token.endswith("(") else (token, "")


def _insert_infixes(symbols: list[Symbol], infixes: list[tuple[int, Functor]]) -> Term:
    """Insert each operator before its left operand. Doing so while parsing would take quadratic time."""
    merged: list[Symbol] = []
    copied_count = 0
    # Of two operators with the same start, the later is the outer.
    infixes.reverse()
    for start, operator in sorted(infixes, key=itemgetter(0)):
        merged += symbols[copied_count:start]
        merged.append(operator)
        copied_count = start
    return (*merged, *symbols[copied_count:])


def parse_term(text: str, convention: VariableConvention, start: int = 0) -> Term:
    """Parse all of `text[start:]` as one term.

    >>> parse_term("f(X, 1 + 2).", VariableConvention("uppercase"))
    (('f', 2), 'X', ('+', 2), ('1', 0), ('2', 0))
    """
    parser = TermParser(text, convention, start)
    term = parser.parse_term()
    parser.expect_end()
    return term
