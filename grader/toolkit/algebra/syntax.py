"""The grammar of expressions and inequalities."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from grader.api import (
    DASHES,
    VULGAR_FRACTIONS,
    BadSyntax,
    Message,
    join_sentences,
    parse_number,
    quote_input,
    suggest_spelling,
)
from grader.toolkit.precedence import Grammar, Operator, PostfixToken, map_spellings

RELATIONS = {
    "<": r"< \lt ＜",
    "≤": r"≤ <= =< ⩽ ≦ \le \leq \leqslant",
    ">": r"> \gt ＞",
    "≥": r"≥ >= => ⩾ ≧ \ge \geq \geqslant",
}

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TO_SUPERSCRIPT = str.maketrans("0123456789-", f"{_SUPERSCRIPTS}⁻")
_LETTER = rf"[^\W\d_{_SUPERSCRIPTS}{VULGAR_FRACTIONS}₀-₉]"
_SHORT_NAME = rf"{_LETTER}(?:_?[0-9₀-₉]+|_\{{[0-9]+\}})?"
_MULTIPLICATION = Operator("*", 3)
_MINUS_SIGNS = f"- {' '.join(DASHES)}"


@lru_cache(maxsize=64)
def build_grammar(long_names: tuple[str, ...]) -> Grammar:
    """Return a grammar whose names are `long_names` and short names, so `2ab` and `x1x2` are products."""
    return Grammar(
        atom=build_atom_pattern({name: re.escape(name) for name in long_names}),
        symbol=rf"[<>]=|=[<>]|\*\*|⁻?[{_SUPERSCRIPTS}]+|\\[a-zA-Z]+|\\.",
        operand_hint=Message("A number or a variable is expected here."),
        infix={spelling: Operator(name, 1) for name in RELATIONS for spelling in RELATIONS[name].split()}
        | map_spellings(Operator("+", 2), "+")
        | map_spellings(Operator("-", 2), _MINUS_SIGNS)
        | map_spellings(_MULTIPLICATION, r"* · ⋅ × ∙ • ∗ \cdot \times")
        | map_spellings(Operator("/", 3), r"/ ÷ ⁄ ∕ \div")
        | map_spellings(Operator("^", 5, is_right_associative=True), "^ ** ˆ"),
        prefix=map_spellings(Operator("-", 4), _MINUS_SIGNS) | map_spellings(Operator("+", 4), "+"),
        postfix={str(n).translate(_TO_SUPERSCRIPT): Operator(str(n), 6) for n in range(-9, 21)},
        juxtaposition=_MULTIPLICATION,
        ignored={"$", "\\ ", r"\,", r"\;", r"\left", r"\right"},
        hints={
            "=": Message("Write an expression without `=`, and an inequality with `<`, `<=`, `>` or `>=`."),
            ".": Message("Write `*` for a product. Do not end with a full stop."),
            ",": Message("Write decimals with a point."),
            r"\frac": Message("Write a fraction as `(a)/(b)`."),
        },
    )


def build_atom_pattern(long_names: Mapping[str, str], decimal_marks: str = ".,") -> str:
    """Return the pattern of a number or a name. `long_names` maps each long name to its pattern."""
    patterns = [rf"{long_names[name]}(?![0-9])" for name in sorted(long_names, key=len, reverse=True)]
    vulgar_fraction = rf"(?:[0-9]+ ?)?[{VULGAR_FRACTIONS}]"
    # A point after a name, as in `w1.0`, is meant as a multiplication sign and starts no number.
    decimal = rf"(?:[0-9]+(?:[{decimal_marks}][0-9]+|\.)?|(?<![\w)])\.[0-9]+)(?:[eE][-+{DASHES}]?[0-9]+)?"
    return "|".join([*patterns, vulgar_fraction, decimal, _SHORT_NAME])


def parse_literal(literal: str, position: int, text: str, names: Sequence[str]) -> Fraction:
    """Parse the number at `position` of `text`. `2e1` is an error if `e1` is one of the variables `names`."""
    if (exponent := re.search(r"[eE][0-9]*", literal)) and exponent[0] in names:
        message = Message(
            "{text} is ambiguous, because {name} is a variable. "
            "Write `*` for a product, or `10^` for a power of ten.",
            text=quote_input(literal),
            name=quote_input(exponent[0]),
        )
        raise BadSyntax(message, text, position)
    return parse_number(literal)


def make_unknown_name_error(token: PostfixToken, text: str, names: Sequence[str]) -> BadSyntax:
    """Return the error for a `token` of `text` that is none of `names`."""
    word = re.match(r"\w*", text[token.position : token.position + 40])
    name = word[0] if word and token.name.isalpha() else token.name
    message = Message("{name} is not a variable here.", name=quote_input(name))
    return BadSyntax(join_sentences(message, suggest_spelling(name, names)), text, token.position)


def is_short_name(name: str) -> bool:
    """Return True if `name` is one letter with an optional numeric subscript."""
    return name[0].isalpha() and (len(name) == 1 or name[1:].removeprefix("_").isdecimal())


def normalize_name(name: str) -> str:
    """Remove the subscript markup from `name`.

    >>> [normalize_name(name) for name in ("x_1", "x_{1}", "x₁")]
    ['x1', 'x1', 'x1']
    """
    return "".join([letter for letter in unicodedata.normalize("NFKC", name) if letter not in "_{}"])
