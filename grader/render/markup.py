"""Builds HTML and SVG from template strings, escaping every interpolated value."""

import html
from collections.abc import Callable, Iterable
from functools import partial
from string.templatelib import Template

from markupsafe import Markup

from grader.messages.message import translate
from grader.render.text import sanitize_text

mark_safe: Callable[[str], Markup] = partial(str.__new__, Markup)
"""Equivalent to `Markup` for a `str`, without a constructor that runs in Python for every element."""


def escape_text(text: str) -> Markup:
    """Escape `text`, and replace the control characters that would reorder a line or corrupt a file."""
    return mark_safe(_escape(translate(text)))


def _escape(text: str) -> str:
    return html.escape(text if text.isprintable() else sanitize_text(text))


def build_markup(template: Template) -> Markup:
    """Return `template` with each value formatted and escaped, unless it is `Markup`.

    >>> name, width = "a<b", 1 / 3
    >>> print(build_markup(t'<p title="{name}">{Markup("<br>")}{width:.1f}</p>'))
    <p title="a&lt;b"><br>0.3</p>
    """
    parts: list[str] = []
    for literal, interpolation in zip(template.strings, template.interpolations, strict=False):
        value = interpolation.value
        if type(value) is float or type(value) is int:
            value = format(value, interpolation.format_spec)
        elif type(value) is not Markup:
            value = _escape(
                translate(value) if isinstance(value, str) else format(value, interpolation.format_spec)
            )
        parts += literal, value
    parts.append(template.strings[-1])
    return mark_safe("".join(parts))


def join_markup(parts: Iterable[Markup], separator: str = "") -> Markup:
    """Join `parts`. This is several times faster than `Markup.join`, which escapes each part again."""
    return mark_safe(separator.join(parts))
