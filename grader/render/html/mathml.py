"""Converts LaTeX to MathML, which browsers typeset without a script."""

import re
from functools import lru_cache

from markupsafe import Markup
lazy from math_core import LatexError, LatexToMathML

from grader.api import Math
from grader.render.markup import escape_text

MAX_LATEX_LENGTH = 4000
"""The converter is recursive, and much deeper nesting overflows the stack."""
_DEFAULT_MACROS = frozendict(mbox=r"\text{#1}")
_TEXT_WITH_MATH = r"\\text\{(?:[^{}$]*\$[^$]+\$)+[^{}$]*\}"
# Browsers misplace these accents, or do not stretch them in some fonts. style.css draws the replacements.
_REPLACEMENT_BY_ACCENT = frozendict(
    {
        '<mo stretchy="true">\u0332</mo>': '<mspace class="bar"></mspace>',
        '<mo stretchy="false">¯</mo>': '<mspace class="bar"></mspace>',
        '<mo stretchy="false">\u20d7</mo>': '<mo stretchy="false" class="vector">→</mo>',
    }
)

type Macros = frozendict[str, str]


class ConversionError(Exception):
    """LaTeX cannot be converted. `offset` is the index of the cause in it."""

    def __init__(self, cause: str, offset: int = 0) -> None:
        super().__init__(cause)
        self.offset = offset


def render_math_html(math: Math, *, is_display: bool = False) -> Markup:
    """Typeset a kind's `math`. If its LaTeX cannot be converted, show its plain text."""
    try:
        return convert_latex(math.latex, is_display=is_display)
    except ConversionError:
        return escape_text(math)


@lru_cache(maxsize=4096)
def convert_latex(latex: str, macros: Macros = frozendict(), *, is_display: bool = False) -> Markup:
    """Return the `<math>` element for `latex`, or raise `ConversionError`. Invalid `macros` are ignored."""
    _check_length(latex)
    # The converter has no `$…$` inside `\text`, which is common in `cases`.
    latex = re.sub(_TEXT_WITH_MATH, lambda text: re.sub(r"\$([^$]+)\$", r"}\1\\text{", text[0]), latex)
    try:
        mathml = _get_converter(macros).convert_with_local_state(latex, displaystyle=is_display)
    except LatexError as error:
        offset, _, cause = str(error).partition(": ")
        raise ConversionError(cause, int(offset) if offset.isdecimal() else 0) from None
    for accent, replacement in _REPLACEMENT_BY_ACCENT.items():
        mathml = mathml.replace(accent, replacement)
    return Markup(mathml)


def find_macro_error(name: str, macros: Macros) -> str | None:
    """Return why the macro `name` of `macros` is invalid, or None if it is valid."""
    # The others get empty bodies, so that their errors are not reported for this one.
    others = {other: "" for other in macros if other.isascii() and other.isalpha()}
    try:
        _check_length(macros[name])
        _create_converter(others | {name: macros[name]})
    except ConversionError as error:
        return str(error)
    except LatexError as error:
        return str(error).partition(": ")[2]
    return None


def _check_length(latex: str) -> None:
    if len(latex) > MAX_LATEX_LENGTH:
        raise ConversionError(f"It exceeds the limit of {MAX_LATEX_LENGTH:,} characters.")


@lru_cache(maxsize=16)
def _get_converter(macros: Macros) -> LatexToMathML:
    valid = frozendict((name, body) for name, body in macros.items() if not find_macro_error(name, macros))
    # Removing a macro invalidates those that use it.
    return _create_converter(dict(macros)) if valid == macros else _get_converter(valid)


def _create_converter(macros: dict[str, str]) -> LatexToMathML:
    return LatexToMathML(
        macros={**_DEFAULT_MACROS, **macros},
        fancy_error=False,
        allow_unreliable_rendering=True,
        id_prefix="equation-",
    )
