"""Finds the `$…$` and `$$…$$` of an instructor's text.

This precedes Markdown, which would end a formula at a table's `|` or at a line that starts with `-`.
"""

import re
from collections.abc import Callable, Iterator

from msgspec import Struct

_NOT_MATH = (
    r"^[ >]*(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n[\s\S]*?(?:^[ >]*(?P=fence)|\Z)"
    r"|(?P<ticks>`++)(?:(?!\n *\n)[\s\S])+?(?<!`)(?P=ticks)(?!`)|`+"
    r"|\\.|\]\([^\s()]*\)|https?://[^\s$]*(?:\$\w[^\s$]*)*"
)
_TEXT_GROUP = r"\\text\{(?:[^{}$\n]|\$[^$\n]+\$)*\}"
_DISPLAY = r"\$\$(?P<display>(?:\\[\s\S]|(?!\$\$)[^\\])++)\$\$"
_INLINE = rf"\$(?P<inline>(?:{_TEXT_GROUP}|\\[\s\S]|(?!\n *\n)[^\\$`])++)\$"
_TOKEN = rf"(?m){_NOT_MATH}|{_DISPLAY}|{_INLINE}"


class MathSpan(Struct, frozen=True):
    """The formula `latex`, whose source with its dollar signs is `text[start:end]`."""

    latex: str
    is_display: bool
    start: int
    end: int


def find_math_spans(text: str) -> Iterator[MathSpan]:
    r"""Yield the formulas of `text` that are outside code and URLs.

    >>> [span.latex for span in find_math_spans(r"$5 and $6, `$a$`, \$b, $w^*$, 3$\times$3, $$ c $$")]
    ['w^*', '\\times', ' c ']
    """
    position = 0
    while "$" in text and (match := re.compile(_TOKEN).search(text, position)):
        position = match.end()
        if latex := match["display"]:
            yield MathSpan(latex, is_display=True, start=match.start(), end=position)
        elif latex := match["inline"]:
            if _is_formula(latex, text[position : position + 1]):
                yield MathSpan(latex, is_display=False, start=match.start(), end=position)
            else:
                position = match.start() + 1  # The closing `$` may open a formula.


def replace_math_spans(text: str, get_replacement: Callable[[MathSpan], str]) -> str:
    """Return `text` with each formula replaced, dollar signs included."""
    parts: list[str] = []
    position = 0
    for span in find_math_spans(text):
        parts += text[position : span.start], get_replacement(span)
        position = span.end
    return "".join([*parts, text[position:]])


def _is_formula(content: str, next_character: str) -> bool:
    """Tell a formula from the text between two prices, as in `$5 and $6`, `$5-$6` or `5 $ or 6 $`."""
    is_padded_left, is_padded_right = content[0] in " \n", content[-1] in " \n"
    if not (is_padded_left or is_padded_right or next_character.isdigit()):
        return True
    if re.search(r"\\[A-Za-z]", content):
        return True
    return is_padded_left and is_padded_right and bool(re.search(r"[_^=<>+]|\A\s+[A-Za-z]\s+\Z", content))
