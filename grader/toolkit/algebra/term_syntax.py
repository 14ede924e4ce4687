"""Parses and formats terms."""

import re
from collections.abc import Sequence
from copy import replace
from fractions import Fraction
from functools import lru_cache, reduce

from grader.api import Ambiguous, BadSyntax, Message, Unreadable, listing, quote_input, serialize_number
from grader.toolkit.algebra.syntax import (
    RELATIONS,
    build_atom_pattern,
    build_grammar,
    is_short_name,
    make_unknown_name_error,
    normalize_name,
    parse_literal,
)
from grader.toolkit.algebra.terms import (
    CONSTANTS,
    FUNCTIONS,
    Term,
    fold_term,
    make_call,
    make_number,
    make_variable,
)
from grader.toolkit.precedence import Grammar, PostfixToken

MAX_LENGTH = 10_000
BUILTIN_NAMES = (
    {name: name for name in (*CONSTANTS, *FUNCTIONS)}
    | {"log": "ln", "σ": "sigmoid", "√": "sqrt", "π": "pi", r"\sigma": "sigmoid", r"\log": "ln"}
    | {f"\\{name}": name for name in ("pi", "exp", "ln", "sqrt", "min", "max", "tanh")}
)
"""Each spelling of a constant or function, with its operator."""

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_PRECEDENCES = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER}


def parse_term(text: str, names: Sequence[str]) -> Term:
    """Parse an expression in the variables `names`, which shadow `BUILTIN_NAMES`, or raise `Unreadable`.

    >>> format_term(parse_term("2x₁σ(x_1)² + max(0,1−e^−x1)", ["x1"]))
    '2*x1*sigmoid(x1)^2 + max(0, 1 - e^(-x1))'
    """
    if len(text) > MAX_LENGTH:
        message = Message("The text exceeds the limit of {limit:,} characters.", limit=MAX_LENGTH)
        raise Unreadable(message, code="limit")
    stack: list[Term] = []
    for token in _build_term_grammar(tuple(names)).parse_text(_replace_decimal_commas(text)):
        if token.operand_count:
            stack[-token.operand_count :] = [make_operation(token, stack[-token.operand_count :], text)]
        else:
            stack.append(_make_atom(token, text, names))
    return stack[0]


def format_term(root: Term) -> str:
    """Return text that `parse_term` accepts, unless it is too long."""

    def format_subterm(term: Term, operands: list[tuple[str, int]]) -> tuple[str, int]:
        text, precedence = _format_node(term, operands)
        # Shared subterms can make the text exponentially long.
        return text[: MAX_LENGTH + 1], precedence

    return fold_term(root, format_subterm)[0]


@lru_cache(maxsize=64)
def _build_term_grammar(names: tuple[str, ...]) -> Grammar:
    declared = {name.lower() for name in names}
    functions = {name for name, target in BUILTIN_NAMES.items() if target in FUNCTIONS} - declared
    patterns = {name: re.escape(name) for name in ("pi", r"\pi") if not set(name) <= set(names)}
    # With the variables l and n, `ln` is their product unless a bracket follows.
    patterns |= {
        name: f"(?i:{re.escape(name)})" + (r"(?=\s*[(\[{])" if set(name) <= set(names) else "")
        for name in functions
    }
    patterns |= {name: re.escape(name) for name in names if not is_short_name(name)}
    patterns.pop("σ", None)
    grammar = build_grammar(())
    hints = {
        "|": Message("Write an absolute value as `abs(x)`."),
        "=": Message("Write only the right-hand side, without `=`."),
    }
    return replace(
        grammar,
        atom=build_atom_pattern(patterns, decimal_marks="."),
        functions=functions,
        hints={**grammar.hints, **hints},
    )


def _replace_decimal_commas(text: str) -> str:
    """Replace each comma between digits by a point, except between the arguments of `min` and `max`."""
    if re.search(r"(?is)(?:min|max).*;", text):  # `max(x; 0,5)`, as a German sheet shows it.
        return re.sub(r"(?<=[0-9]),(?=[0-9])", ".", text).replace(";", ",")
    characters = list(text)
    # For each open bracket of `min` or `max`: whether each of its commas is between digits.
    open_brackets: list[set[bool] | None] = [None]
    for match in re.finditer(
        r"(?i:(min|max)\s*(?:\\left)?)?([(\[{])|([)\]}])|(?<=[0-9])(,)(?=[0-9])|,", text
    ):
        function, opening, closing, is_between_digits = match.groups()
        if opening:
            open_brackets.append(set() if function else None)
        elif closing:
            open_brackets = open_brackets[:-1] or [None]
        elif (commas := open_brackets[-1]) is not None:
            commas.add(bool(is_between_digits))
            if len(commas) == 2:
                message = Message(
                    "A comma in {text} may mark decimals or separate arguments. "
                    "Write decimals with a point, and a space after each comma.",
                    text=quote_input(text),
                )
                raise Ambiguous(message, code="ambiguous-number")
        elif is_between_digits:
            characters[match.start()] = "."
    return "".join(characters)


def _make_atom(token: PostfixToken, text: str, names: Sequence[str]) -> Term:
    atom = text[token.position : token.position + len(token.name)]
    if not atom[0].isalpha() and atom not in BUILTIN_NAMES:
        return make_number(parse_literal(atom, token.position, text, names))
    for name in (atom, *names):
        if name in names and normalize_name(name) == normalize_name(atom):
            return make_variable(name)
    if BUILTIN_NAMES.get(atom) in CONSTANTS:
        return Term(BUILTIN_NAMES[atom])
    is_call = re.match(r"\w\w+\s*\(", text[token.position :])
    raise make_unknown_name_error(token, text, FUNCTIONS if is_call else names or CONSTANTS)


def make_operation(token: PostfixToken, operands: list[Term], text: str) -> Term:
    """Apply the operator or function `token` of `text` to `operands`."""
    if token.name in RELATIONS:
        raise BadSyntax(Message("Write an expression here, not an inequality."), text, token.position)
    if function := BUILTIN_NAMES.get(token.name):
        if (function in ("min", "max")) != (len(operands) > 1):
            message = Message(
                "Only {functions} take several arguments, and they need at least two.",
                functions=listing(["`min`", "`max`"]),
            )
            raise BadSyntax(message, text, token.position)
        if len(operands) == 1:
            return make_call(function, *operands)
        return reduce(lambda left, right: make_call(function, left, right), operands)
    if len(operands) == 2:
        return Term(token.name, tuple(operands))
    if token.name in ("+", "-"):
        return operands[0] if token.name == "+" else -operands[0]
    # The name of a superscript is its exponent.
    return Term("^", (operands[0], make_number(int(token.name))))


def _format_node(term: Term, operands: list[tuple[str, int]]) -> tuple[str, int]:
    def format_operand(index: int, min_precedence: int) -> str:
        text, precedence = operands[index]
        return f"({text})" if precedence < min_precedence or (index and text[0] == "-") else text

    if isinstance(term.value, Fraction):
        text = serialize_number(term.value)
        return text, _PRODUCT if "/" in text or term.value < 0 else _ATOM
    if not operands:
        return term.value or term.operator, _ATOM
    if term.operator == "neg":
        return f"-{format_operand(0, _PRODUCT)}", _PRODUCT
    if term.operator in FUNCTIONS:
        return f"{term.operator}({', '.join(text for text, _ in operands)})", _ATOM
    precedence = _PRECEDENCES[term.operator]
    left = format_operand(0, _ATOM if term.operator == "^" else precedence)
    right = format_operand(1, precedence if term.operator in "+*" else precedence + 1)
    return (" " if precedence == _SUM else "").join([left, term.operator, right]), precedence
