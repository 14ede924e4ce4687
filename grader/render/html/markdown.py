"""Renders an instructor's text: Markdown with mathematics and pictures."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any
lazy from base64 import b64encode
lazy from urllib.parse import unquote

from markupsafe import Markup
lazy from markdown_it import MarkdownIt
lazy from markdown_it.renderer import RendererHTML
lazy from markdown_it.token import Token

from grader.api import Message
from grader.render.html.mathml import ConversionError, convert_latex
from grader.render.html.text import render_inline_html
from grader.render.markup import build_markup, escape_text
from grader.render.math_spans import MathSpan, replace_math_spans
from grader.sheets.resources import NO_RESOURCES, SheetResources
lazy from grader.storage.pictures import PictureError, normalize_picture_name

_PLACEHOLDER = "\ue000[0-9]+\ue001"
"""Stands for a formula while Markdown is parsed. Its delimiters are private-use characters."""
_URL = r"[A-Za-z][A-Za-z0-9+.-]+:|//"


class _MaskedText:
    """`text` is `source` with a placeholder for each formula, so that Markdown cannot alter one."""

    def __init__(self, source: str) -> None:
        self._source = source.replace("\ue000", "\ufffd")
        self._span_by_placeholder: dict[str, MathSpan] = {}
        self.text = replace_math_spans(self._source, self._add_placeholder)

    def typeset_formulas(self, html: str, resources: SheetResources) -> str:
        """Replace each placeholder in `html` by MathML."""
        return self._replace_placeholders(html, lambda span: self._render_formula(span, resources))

    def restore_formulas(self, html: str) -> str:
        """Replace each placeholder in `html` by its escaped source, as code and attributes need it."""
        return self._replace_placeholders(html, self._escape_source)

    def _add_placeholder(self, span: MathSpan) -> str:
        placeholder = f"\ue000{span.start}\ue001"
        self._span_by_placeholder[placeholder] = span
        return placeholder

    def _replace_placeholders(self, html: str, render_span: Callable[[MathSpan], str]) -> str:
        spans = self._span_by_placeholder
        return re.sub(
            _PLACEHOLDER, lambda match: render_span(spans[match[0]]) if match[0] in spans else "", html
        )

    def _escape_source(self, span: MathSpan) -> Markup:
        return escape_text(self._source[span.start : span.end])

    def _render_formula(self, span: MathSpan, resources: SheetResources) -> Markup:
        try:
            mathml = convert_latex(span.latex, resources.macros, is_display=span.is_display)
        except ConversionError:
            return build_markup(t'<code class="unrendered">{self._escape_source(span)}</code>')
        return build_markup(t'<span class="equation">{mathml}</span>') if span.is_display else mathml


@lru_cache(maxsize=256)
def render_markdown_html(
    text: str, resources: SheetResources = NO_RESOURCES, *, is_inline: bool = False
) -> Markup:
    """Render an instructor's `text`. HTML in it is escaped, and invalid LaTeX or a missing picture is named.

    Inline text, such as a title, has only mathematics and code spans, and no enclosing paragraph.

    >>> print(render_markdown_html("2*3*$x$", is_inline=True))
    2*3*<math><mi>x</mi></math>
    """
    if not text:
        return Markup()
    masked = _MaskedText(text)
    if is_inline:
        return Markup(masked.typeset_formulas(render_inline_html(masked.text.replace("\\$", "$")), resources))
    html = _get_parser().render(masked.text, {"masked": masked, "resources": resources})
    return Markup(masked.restore_formulas(html))


def parse_inline_tokens(text: str) -> Iterator[Token]:
    """Yield the inline tokens of `text`, such as its images, as `render_markdown_html` parses them."""
    for token in _get_parser().parse(_MaskedText(text).text):
        yield from token.children or ()


def get_picture_name(token: Token) -> str | None:
    """Return the normalized path of an image `token`, or None for a URL or another token."""
    if token.type != "image" or re.match(_URL, url := str(token.attrs["src"])):
        return None
    return normalize_picture_name(unquote(url))


@cache
def _get_parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": False})
    parser.add_render_rule("text", _render_text)
    parser.add_render_rule("image", _render_image)
    return parser


# markdown-it appends the result of a rule to a plain string, which `Markup` would escape.
def _render_text(
    renderer: RendererHTML, tokens: Sequence[Token], index: int, options: object, env: Mapping[str, Any]
) -> str:
    return str(env["masked"].typeset_formulas(escape_text(tokens[index].content), env["resources"]))


def _render_image(
    renderer: RendererHTML, tokens: Sequence[Token], index: int, options: object, env: Mapping[str, Any]
) -> str:
    """Embed a file, and render a URL as a link, since a page makes no requests."""
    token = tokens[index]
    url, description = str(token.attrs["src"]), token.content
    if name := get_picture_name(token):
        try:
            picture = env["resources"].load_picture(name)
        except PictureError:
            notice = Message("The picture {name} is not available.", name=description or name)
            return str(build_markup(t'<span class="unrendered">{notice}</span>'))
        # As the source of an `<img>`, an SVG runs no script and makes no request.
        url = f"data:{picture.media_type};base64,{b64encode(picture.data).decode()}"
    elif not url.startswith("data:"):
        return str(build_markup(t'<a href="{url}">{description or url}</a>'))
    title = build_markup(t' title="{token.attrs["title"]}"') if "title" in token.attrs else ""
    return str(build_markup(t'<img src="{url}" alt="{description}"{title}>'))
