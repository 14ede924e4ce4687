"""A table-driven operator-precedence parser. Its output is postfix, so neither it nor its callers recurse."""

import re
from collections.abc import Collection, Mapping
from functools import cached_property

from msgspec import Struct

from grader.api import BadSyntax, Message, Unreadable, join_sentences, quote_input

MAX_NESTING = 1000
MAX_TOKENS = 500_000
_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}


class Operator(Struct, frozen=True):
    """A higher `precedence` binds tighter. A variadic operator takes all operands of `a + b + c` at once."""

    name: str
    precedence: int
    is_right_associative: bool = False
    is_variadic: bool = False


def map_spellings(operator: Operator, spellings: str) -> dict[str, Operator]:
    """Map each of the space-separated `spellings` to `operator`."""
    return dict.fromkeys(spellings.split(), operator)


class PostfixToken(Struct, frozen=True):
    """An atom as typed, or an operator or function of the `operand_count` values before it."""

    name: str
    operand_count: int
    position: int


class Grammar(Struct, frozen=True, kw_only=True, dict=True):
    r"""A notation. The keys of its tables are lowercase spellings, and precedences are positive.

    The pattern `atom` matches names and numbers, and `symbol` matches operators of several characters.
    Neither may capture a group. `operand_hint` is a sentence that says what an operand is, and `hints`
    maps a common invalid token to a sentence that says what to write.

    >>> sums = Grammar(atom=r"\w+", operand_hint="Write a number.", juxtaposition=Operator("*", 2),
    ...                infix={"+": Operator("+", 1, is_variadic=True)}, prefix={"-": Operator("neg", 3)})
    >>> [(token.name, token.operand_count) for token in sums.parse_text("1 + 2(-x) + y")]
    [('1', 0), ('2', 0), ('x', 0), ('neg', 1), ('*', 2), ('y', 0), ('+', 3)]
    """

    atom: str
    operand_hint: str
    infix: Mapping[str, Operator]
    prefix: Mapping[str, Operator] = frozendict()
    postfix: Mapping[str, Operator] = frozendict()
    functions: Collection[str] = ()
    juxtaposition: Operator | None = None
    symbol: str = r"\S"
    ignored: Collection[str] = ()
    hints: Mapping[str, str] = frozendict()

    @cached_property
    def token_pattern(self) -> re.Pattern[str]:
        return re.compile(rf"({self.atom})|{self.symbol}|\S")

    def parse_text(self, text: str) -> list[PostfixToken]:
        """Return the tokens of `text` in postfix order, or raise `Unreadable`."""
        parser = _ShuntingYard(self, text)
        for index, match in enumerate(self.token_pattern.finditer(text)):
            if index == MAX_TOKENS:
                raise Unreadable(
                    Message("The text has more than {limit:,} symbols.", limit=index), code="limit"
                )
            parser.consume_token(match[0], match.start(), is_atom=bool(match.lastindex))
        return parser.finish_output()


class _StackEntry(Struct):
    """An operator that lacks its last operand or, with a `closing_bracket`, an open bracket."""

    name: str
    precedence: int
    operand_count: int
    position: int
    closing_bracket: str = ""


class _ShuntingYard:
    """The state of Dijkstra's shunting-yard algorithm on one text."""

    def __init__(self, grammar: Grammar, text: str) -> None:
        self.grammar, self.text = grammar, text
        self.output: list[PostfixToken] = []
        self.stack = [_StackEntry("", 0, 0, 0)]
        self.expects_operand = True
        self.previous = ""
        self.bracket_depth = self.unary_depth = 0

    def consume_token(self, token: str, position: int, *, is_atom: bool) -> None:
        grammar, spelling = self.grammar, token.lower()
        if spelling in grammar.ignored:
            return
        if not self.expects_operand and grammar.juxtaposition and self._is_factor(spelling, is_atom=is_atom):
            self._push_infix(grammar.juxtaposition, position)
        # Each of several consecutive unary operators applies to the others, so they count as nesting.
        is_unary = spelling in (grammar.prefix if self.expects_operand else grammar.postfix)
        self.unary_depth = self.unary_depth + 1 if is_unary else 0
        self.bracket_depth += token in _CLOSING_BRACKETS
        if self.bracket_depth > MAX_NESTING or self.unary_depth > MAX_NESTING:
            message = Message("The text is nested more than {limit:,} levels deep.", limit=MAX_NESTING)
            raise Unreadable(message, code="limit")
        if self.expects_operand:
            self._consume_operand(token, position, is_atom=is_atom)
        else:
            self._consume_operator(token, position, is_atom=is_atom)
        self.previous = token

    def finish_output(self) -> list[PostfixToken]:
        if self.expects_operand:
            cause = Message("The text is empty.")
            if self.previous:
                cause = Message("The text ends after {previous}.", previous=quote_input(self.previous))
            message = join_sentences(cause, self.grammar.operand_hint)
            raise BadSyntax(message, self.text, len(self.text.rstrip()))
        entry = self._pop_operators(0)
        if entry.closing_bracket:
            message = Message("This bracket is never closed. Add `{bracket}`.", bracket=entry.closing_bracket)
            raise BadSyntax(message, self.text, entry.position)
        return self.output

    def _consume_operand(self, token: str, position: int, *, is_atom: bool) -> None:
        grammar, spelling = self.grammar, token.lower()
        function = self.previous.lower() if self.previous.lower() in grammar.functions else ""
        if token in _CLOSING_BRACKETS:
            self.stack.append(_StackEntry(function, 0, 1, position, _CLOSING_BRACKETS[token]))
        elif function:
            message = Message("{name} needs its arguments in brackets.", name=quote_input(self.previous))
            raise BadSyntax(message, self.text, position)
        elif operator := grammar.prefix.get(spelling):
            self.stack.append(_StackEntry(operator.name, operator.precedence, 1, position))
        elif not is_atom or spelling in grammar.infix:
            raise BadSyntax(self._describe_missing_operand(token), self.text, position)
        elif spelling not in grammar.functions:
            self.output.append(PostfixToken(token, 0, position))
            self.expects_operand = False

    def _consume_operator(self, token: str, position: int, *, is_atom: bool) -> None:
        spelling = token.lower()
        if operator := self.grammar.infix.get(spelling):
            self._push_infix(operator, position)
        elif operator := self.grammar.postfix.get(spelling):
            self._pop_operators(operator.precedence)
            self.output.append(PostfixToken(operator.name, 1, position))
        elif token in ")]}":
            self._close_bracket(position)
        elif token == "," and (call := self._pop_operators(0)).name:
            call.operand_count += 1
            self.expects_operand = True
        else:
            raise BadSyntax(self._describe_missing_operator(token, is_atom=is_atom), self.text, position)

    def _pop_operators(self, precedence: int) -> _StackEntry:
        """Output the operators that bind tighter than `precedence`, and return the top of the stack."""
        while self.stack[-1].precedence > precedence:
            entry = self.stack.pop()
            self.output.append(PostfixToken(entry.name, entry.operand_count, entry.position))
        return self.stack[-1]

    def _push_infix(self, operator: Operator, position: int) -> None:
        self.expects_operand = True
        entry = self._pop_operators(operator.precedence)
        if operator.is_variadic and entry.name == operator.name and entry.precedence == operator.precedence:
            entry.operand_count += 1
            return
        if not operator.is_right_associative:
            self._pop_operators(operator.precedence - 1)
        self.stack.append(_StackEntry(operator.name, operator.precedence, 2, position))

    def _close_bracket(self, position: int) -> None:
        entry = self._pop_operators(0)
        if not entry.closing_bracket:
            message = Message("This bracket has no opening bracket. Remove it, or add one before it.")
            raise BadSyntax(message, self.text, position)
        if entry.closing_bracket != self.text[position]:
            message = Message(
                "Expected `{closing}` to match `{opening}`.",
                closing=entry.closing_bracket,
                opening=self.text[entry.position],
            )
            raise BadSyntax(message, self.text, position)
        self.stack.pop()
        self.bracket_depth -= 1
        if entry.name:
            self.output.append(PostfixToken(entry.name, entry.operand_count, entry.position))

    def _starts_operand(self, spelling: str, *, is_atom: bool) -> bool:
        if spelling in self.grammar.infix:
            return False
        return is_atom or spelling in _CLOSING_BRACKETS or spelling in self.grammar.prefix

    def _is_factor(self, spelling: str, *, is_atom: bool) -> bool:
        # `1 000` and `1 1/2` are not meant as products.
        return self._starts_operand(spelling, is_atom=is_atom) and not all(
            token[0].isdigit() or token[0] == "." for token in (self.previous, spelling)
        )

    def _describe_missing_operand(self, token: str) -> str:
        cause = Message("The text cannot start with {token}.", token=quote_input(token))
        if self.previous:
            cause = Message(
                "{token} cannot follow {previous}.",
                token=quote_input(token),
                previous=quote_input(self.previous),
            )
        return join_sentences(cause, self.grammar.operand_hint, self.grammar.hints.get(token.lower(), ""))

    def _describe_missing_operator(self, token: str, *, is_atom: bool) -> str:
        cause = Message("{token} has no meaning here.", token=quote_input(token))
        if self._starts_operand(token.lower(), is_atom=is_atom):
            cause = Message(
                "An operator is missing between {previous} and {token}.",
                previous=quote_input(self.previous),
                token=quote_input(token),
            )
        return join_sentences(cause, self.grammar.hints.get(token.lower(), ""))
