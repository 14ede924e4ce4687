"""Mathematical notation that has a plain-text form and a LaTeX form."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Self

from grader.messages.numbers import DECIMAL_POINT, needs_semicolons, show_number, use_decimal_commas

_LETTERS = r"[^\W\d_²³¹⁰-₉]+"
_TOKEN = (
    rf"(?P<name>{_LETTERS})(?:_?(?P<index>[0-9]+)|_(?P<suffix>[^\W_]+))?(?P<rest>[0-9A-Za-z_]*)"
    r"|(?<![\d./^])(?P<numerator>[0-9]+)/(?P<denominator>[0-9]+)(?![\d^]|\.\d)"
    r"|\^(?P<exponent>[-−]?[0-9]+(?:\.[0-9]+)?|[A-Za-z](?!\w))"
    r"|(?P<symbol>>=|<=|[\\{}#$%&_^~·−])"
)
_LATEX_BY_SYMBOL = frozendict(
    {
        ">=": r"\ge ",
        "<=": r"\le ",
        "·": r"\cdot ",
        "−": "-",
        "\\": r"\backslash ",
        "^": r"\text{\textasciicircum}",
        "~": r"\sim ",
    }
)


class Math(str):
    """Notation that HTML typesets from `latex`. As a `str` it is the plain text, for all other formats.

    >>> Math("x1", "x_1"), Math("x1", "x_1").latex
    ('x1', 'x_1')
    """

    __slots__ = ("latex",)
    latex: str

    def __new__(cls, text: str, latex: str) -> Self:
        """Pair `text` with `latex`, which has no enclosing `$`."""
        math = super().__new__(cls, text)
        math.latex = latex
        return math

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return str(self), self.latex

    def use_decimal_commas(self) -> Math:
        r"""Return this notation as `use_decimal_commas` writes it. `\,` is a space in LaTeX, and stays."""
        if not needs_semicolons(self):
            return self
        # Braces remove the space that LaTeX puts after a comma.
        latex = re.sub(DECIMAL_POINT, "{,}", re.sub(r"(?<!\\),", ";", self.latex))
        return _TranslatedMath(use_decimal_commas(self), latex)


class _TranslatedMath(Math):
    __slots__ = ()

    def use_decimal_commas(self) -> Math:
        return self


@lru_cache(maxsize=4096)
def typeset(text: str) -> Math:
    r"""Return a name or an expression with its subscripts, fractions and integer powers typeset.

    >>> print(typeset("w0").latex, typeset("−1/3 x1^2 >= net").latex, sep="\n")
    w_{0}
    -\frac{1}{3} x_{1}^{2} \ge  \mathrm{net}
    """
    return Math(str.__str__(text), re.sub(_TOKEN, _convert_token, text))


def typeset_number(value: Fraction | int) -> Math:
    r"""Return `show_number(value)`, typeset as a fraction where that is one.

    >>> typeset_number(Fraction(-1, 3)).latex
    '-\\frac{1}{3}'
    """
    return typeset(show_number(value))


def _convert_token(match: re.Match[str]) -> str:
    if match["rest"]:  # A name such as `h1_out` has no single subscript.
        return rf"\mathrm{{{match[0].replace('_', r'\_')}}}"
    if match["name"]:
        subscript = match["index"] or _convert_letters(match["suffix"] or "")
        return _convert_letters(match["name"]) + (f"_{{{subscript}}}" if subscript else "")
    if match["numerator"]:
        return rf"\frac{{{match['numerator']}}}{{{match['denominator']}}}"
    if match["exponent"]:
        return f"^{{{match['exponent'].replace('−', '-')}}}"
    return _LATEX_BY_SYMBOL.get(match["symbol"], f"\\{match['symbol']}")


def _convert_letters(letters: str) -> str:
    # A word is upright, so that it does not read as a product. `Δw` and `ηx` stay symbols.
    return rf"\mathrm{{{letters}}}" if re.search("[A-Za-z]{2}", letters) else letters
