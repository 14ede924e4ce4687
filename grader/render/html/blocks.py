"""Renders blocks as HTML."""

import re
from collections.abc import Iterable, Sequence
from copy import replace
from itertools import chain, pairwise

from markupsafe import Markup

from grader.api import (
    Block,
    Bullets,
    Code,
    Diagram,
    Grid,
    Markdown,
    Math,
    Message,
    Plot,
    PlotCurve,
    PlotPolygon,
    PolynomialCurve,
)
from grader.messages.languages import cache_by_language
from grader.messages.message import translate_all
from grader.render.html.markdown import render_markdown_html
from grader.render.html.mathml import render_math_html
from grader.render.html.text import render_inline_html
from grader.render.markup import build_markup, escape_text, join_markup, mark_safe
from grader.render.svg.diagram import draw_diagram, is_drawable
from grader.render.svg.elements import SvgFigure
from grader.render.svg.plot import draw_plot
from grader.render.text import reject_block, render_diagram_lines
from grader.sheets.resources import NO_RESOURCES, SheetResources

_NUMERIC_TEXT = re.compile(r"[-−–+.,/…\d]+")
_MAX_UNBROKEN_ROWS = 16
"""A longer table may continue on the next printed page."""
_MAX_SCALED_WIDTH = 520
"""A wider figure can be enlarged, since its text is small once it is scaled to fit."""
_ZOOM_CONTROL = Markup('<details class="zoom"><summary>{}</summary></details>')


def render_blocks_html(blocks: Iterable[Block], resources: SheetResources = NO_RESOURCES) -> Markup:
    """Render `blocks`. A figure that follows a table goes beside it if the page is wide enough."""
    parts: list[Markup] = []
    follows_table = False
    for block in blocks:
        html = _render_block(translate_all(block), resources)
        if follows_table and isinstance(block, Plot | Diagram):
            html = build_markup(t'<div class="beside">{parts.pop()}{html}</div>')
        parts.append(html)
        follows_table = isinstance(block, Grid)
    return join_markup(parts, "\n")


def _render_block(block: Block, resources: SheetResources) -> Markup:
    match block:
        case Math():
            return build_markup(t'<div class="equation">{render_math_html(block, is_display=True)}</div>')
        case Markdown(text, ""):
            return render_markdown_html(text, resources)
        case Markdown(text, label):
            html = render_markdown_html(text, resources)
            return build_markup(t'<div class="option"><b>{label})</b><div>{html}</div></div>')
        case str():
            return build_markup(t"<p>{render_inline_html(block)}</p>")
        case Code():
            return _render_code(block)
        case Bullets():
            items = join_markup(build_markup(t"<li>{render_inline_html(item)}</li>") for item in block.items)
            return build_markup(t"<ol>{items}</ol>" if block.numbered else t"<ul>{items}</ul>")
        case Grid():
            return _render_table(block)
        case Plot():
            return _render_plot(_freeze_plot(block))
        case Diagram():
            return _render_diagram(block)
        case _:
            return reject_block(block)


def _render_code(code: Code) -> Markup:
    bounds = [0, *chain.from_iterable(code.marked), len(code.text)]
    parts = [escape_text(code.text[start:end]) for start, end in pairwise(bounds)]
    parts[1::2] = [build_markup(t"<mark>{part}</mark>") for part in parts[1::2]]
    html = join_markup(parts)
    if not code.caption:
        return build_markup(t"<pre>{html}</pre>")
    return build_markup(t'<div class="captioned"><span>{code.caption}</span><pre>{html}</pre></div>')


def _freeze_plot(plot: Plot) -> Plot:
    """Make `plot` a cache key, since many students of a class get the same plot."""
    return replace(
        plot,
        points=tuple(plot.points),
        lines=tuple(plot.lines),
        polygons=tuple(PlotPolygon(tuple(polygon.corners), polygon.label) for polygon in plot.polygons),
        curves=tuple(
            PlotCurve(tuple(curve.points))
            if isinstance(curve, PlotCurve)
            else PolynomialCurve(tuple(curve.terms))
            for curve in plot.curves
        ),
        region=tuple(map(tuple, plot.region)),
        extent=tuple(plot.extent),
    )


@cache_by_language(maxsize=256)
def _render_plot(plot: Plot) -> Markup:
    return _render_figure(draw_plot(plot), plot.caption)


def _render_diagram(diagram: Diagram) -> Markup:
    if is_drawable(diagram):
        return _render_figure(draw_diagram(diagram), diagram.caption)
    return render_blocks_html([diagram.caption, Code("\n".join(render_diagram_lines(diagram)))])


def _render_table(grid: Grid) -> Markup:
    columns = zip(*grid.rows, strict=True) if grid.rows else [() for _ in grid.headings]
    classes = ["number" if _NUMERIC_TEXT.fullmatch("".join(column)) else "" for column in columns]
    if len(marked_columns := {column for _, column in grid.marked}) == 1:
        # It stays in view where the table is wider than the screen.
        classes[marked_columns.pop()] += " pinned"
    rows = [[render_inline_html(cell) for cell in row] for row in grid.rows]
    for row, column in grid.marked:
        rows[row][column] = build_markup(t"<mark>{rows[row][column] or Markup('&nbsp;')}</mark>")
    head = _render_rows("th", classes, [map(render_inline_html, grid.headings)])
    body = _render_rows("td", classes, rows)
    caption = (
        build_markup(t'<p class="caption">{render_inline_html(grid.caption)}</p>') if grid.caption else ""
    )
    return build_markup(
        t'<div class="{"long" if len(rows) > _MAX_UNBROKEN_ROWS else "short"}">{caption}<div class="scroll">'
        t"<table><thead>{head}</thead><tbody>{body}</tbody></table></div></div>"
    )


def _render_rows(tag: str, classes: Sequence[str], rows: Iterable[Iterable[Markup]]) -> Markup:
    """`tag` and `classes` are constants of this module, so nothing needs escaping."""
    start_tags = [f'<{tag} class="{name.strip()}">' if name else f"<{tag}>" for name in classes]
    end_tag = f"</{tag}>"
    parts: list[str] = []
    for cells in rows:
        parts.append("<tr>")
        for start_tag, cell in zip(start_tags, cells, strict=True):
            parts += start_tag, cell, end_tag
        parts.append("</tr>")
    return mark_safe("".join(parts))


def _render_figure(figure: SvgFigure, caption: str) -> Markup:
    entries = [
        build_markup(t"<span>{icon}{render_inline_html(label)}</span>") for icon, label in figure.legend
    ]
    legend = build_markup(t'<span class="legend">{join_markup(entries, " ")}</span>') if entries else ""
    is_large = figure.width > _MAX_SCALED_WIDTH
    zoom = _ZOOM_CONTROL.format(render_inline_html(Message("Full size"))) if is_large else ""
    return build_markup(
        t'<figure class="{"large" if is_large else "small"}"><div class="scroll">{figure.svg}</div>'
        t"<figcaption>{legend}{render_inline_html(caption)}{zoom}</figcaption></figure>"
    )
