"""Renders blocks as plain text."""

import re
from collections.abc import Iterable, Iterator
from textwrap import TextWrapper
from typing import Never

from grader.api import Block, Bullets, Code, Diagram, Grid, Markdown, Math, Message, Plot, Vertex
from grader.messages.message import translate, translate_all

_NOTATION = r"\$\$.+?\$\$|\$[^$]+\$|`[^`\n]{1,70}`|(?:\w+: )?\{[^\n`]{1,70}\}|\[[^]\n]{1,70}\]"
_CAPTION_WIDTH = 14
_CONTROL_CHARACTERS = (
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def sanitize_text(text: str) -> str:
    r"""Neutralize terminal escapes, characters that XML forbids, and CI workflow commands in `text`.

    >>> sanitize_text("\x1b[2J\n  ::error") == "\ufffd[2J\n  : :error"
    True
    """
    text = translate(text)
    if not text.replace("\n", "").isprintable():
        text = re.sub(_CONTROL_CHARACTERS, "\ufffd", text)
    if "::" in text:
        text = re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1: ", text)
    return text.replace("##[", "## [")


def reject_block(block: Never) -> Never:
    """End a `match` over blocks. Like `assert_never` for mypy, with an error for a plugin's author."""
    raise TypeError(
        f"{block!r} is not a block. Expected a str, Markdown, Code, Bullets, Grid, Plot or Diagram."
    )


def is_redundant_diagram(previous_block: Block) -> bool:
    """Return True if a diagram after `previous_block` shows the same net, so that text formats omit it."""
    return isinstance(previous_block, Grid | Code)


def render_text(blocks: Iterable[Block], width: int = 100) -> str:
    """Return `blocks` as text whose paragraphs are wrapped at `width`."""
    return "\n".join(render_text_lines(blocks, width))


def render_text_lines(blocks: Iterable[Block], width: int = 100) -> Iterator[str]:
    """Yield the lines of `render_text`. Plots are omitted."""
    previous_block: Block = ""
    for block in blocks:
        if not (isinstance(block, Diagram) and is_redundant_diagram(previous_block)):
            yield from _render_block(translate_all(block), width)
        previous_block = block


def _render_block(block: Block, width: int) -> list[str]:
    match block:
        case Math():
            return [f"  {line}".rstrip() for line in block.split("\n")]
        case str():
            return [line for paragraph in block.split("\n") for line in _wrap_text(paragraph, width)]
        case Markdown():
            return _render_markdown(block, width)
        case Code():
            return [f"  {line}".rstrip() for line in format_code(block).split("\n")]
        case Bullets():
            return [
                line
                for number, item in enumerate(block.items, 1)
                for line in _wrap_text(item, width, f"{number}. " if block.numbered else "- ")
            ]
        case Grid():
            caption_lines = _wrap_text(block.caption, width) if block.caption else []
            return [*caption_lines, *_render_grid(block)]
        case Diagram():
            return [*_wrap_text(block.caption, width), *render_diagram_lines(block)]
        case Plot():
            return []
        case _:
            reject_block(block)


def format_code(code: Code) -> str:
    """Return the text after its caption, with carets below the highlighted parts.

    >>> print(format_code(Code("f(ab, c)", [(2, 4)], "Input")))
    Input:        f(ab, c)
                    ^^
    """
    prefix = f"{code.caption}: ".ljust(_CAPTION_WIDTH) if code.caption else ""
    carets = ""
    for start, end in code.marked:
        carets = carets.ljust(len(prefix) + start) + "^" * (end - start)
    return f"{prefix}{code.text}\n{carets}" if carets else f"{prefix}{code.text}"


def _render_markdown(block: Markdown, width: int) -> list[str]:
    label = f"{block.label}) " if block.label else ""
    first, *rest = block.text.strip().split("\n")
    return _wrap_text(first, width, label) + [
        line for paragraph in rest for line in _wrap_text(paragraph, width, " " * len(label))
    ]


def _wrap_text(text: str, width: int, bullet: str = "") -> list[str]:
    if len(text) + len(bullet) <= width:
        return [bullet + text]
    # Notation is hard to read across a line break, so its spaces are non-breaking during `wrap`.
    text = re.sub(_NOTATION, lambda match: match[0].replace(" ", "\xa0"), text)
    wrapper = TextWrapper(width, bullet, " " * len(bullet), break_long_words=False, break_on_hyphens=False)
    return [line.replace("\xa0", " ") for line in wrapper.wrap(text)]


def _render_grid(grid: Grid) -> Iterator[str]:
    rows = [list(row) for row in (grid.headings, *grid.rows)]
    for row, column in grid.marked:
        rows[row + 1][column] = f"[{rows[row + 1][column]}]"
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for cells in rows:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)).rstrip()


def render_diagram_lines(diagram: Diagram) -> Iterator[str]:
    """Yield a line for each unit of `diagram`, with the sources of its incoming edges."""
    sources_by_target: dict[str, list[str]] = {}
    for edge in diagram.edges:
        notes = [edge.label] if edge.label else []
        if edge.inhibits:
            notes.append(translate(Message("inhibits")))
        source = f"{edge.source} ({', '.join(notes)})" if notes else edge.source
        sources_by_target.setdefault(edge.target, []).append(source)
    for vertex in diagram.vertices:
        if vertex.role != "input":
            yield _format_unit(vertex, sources_by_target.get(vertex.name, []))


def _format_unit(vertex: Vertex, sources: list[str]) -> str:
    line = f"  {vertex.name}"
    if vertex.label:
        line += f" [{vertex.label}]"
    if vertex.value:
        line += f" = {vertex.value}"
    if sources:
        line += f"  ←  {', '.join(sources)}"
    return line
