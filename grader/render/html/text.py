"""Renders messages and users' text as HTML. Their only markup is `backticks` and `Math` parameters."""

import re
from functools import lru_cache

from markupsafe import Markup

from grader.api import Math
from grader.messages.message import contains_math, split_at_math, translate
from grader.render.html.mathml import render_math_html
from grader.render.markup import escape_text, join_markup, mark_safe

_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_MAX_CACHED_LENGTH = 2000


def render_inline_html(text: str) -> Markup:
    """Escape `text`, keeping its code spans and line breaks, and typeset its `Math`.

    >>> print(render_inline_html("`a<b` is *not* <b>"))
    <code>a&lt;b</code> is *not* &lt;b&gt;
    """
    if type(text) is not str and contains_math(text := translate(text)):
        return _render_with_math(text)
    return _render_inline(text) if len(text) > _MAX_CACHED_LENGTH else _render_cached_inline(text)


def _render_with_math(text: str) -> Markup:
    parts: list[Markup] = []
    plain_text = ""
    for piece in split_at_math(text):
        # An odd number of backticks opens a code span, which shows what to type.
        if isinstance(piece, Math) and plain_text.count("`") % 2 == 0:
            parts += _render_inline(plain_text), render_math_html(piece)
            plain_text = ""
        else:
            plain_text += piece
    return join_markup([*parts, _render_inline(plain_text)])


def _render_inline(text: str) -> Markup:
    html = str(escape_text(text))
    if "`" in html:
        html = _CODE_SPAN.sub(r"<code>\1</code>", html)
    return mark_safe(html.replace("\n", "<br>"))


_render_cached_inline = lru_cache(maxsize=4096)(_render_inline)
