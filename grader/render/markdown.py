"""Renders a result as GitHub Flavored Markdown, in which user text never acts as markup."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from grader.api import Block, Bullets, Code, Diagram, Finding, Grid, Markdown, Message, Plot
from grader.grading.results import ExerciseResult, Result
from grader.messages.message import translate, translate_all
from grader.render.scores import format_score, format_total
from grader.render.text import format_code, is_redundant_diagram, reject_block, render_text, sanitize_text

MAX_BYTES = 500_000
_MAX_STUDENT_ID_LENGTH = 200
# Inline markup, the starts of blocks, and what GitHub turns into links, mentions, emoji or mathematics.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$@]|:(?=\S)|(?<=www)\.|^[-+=]", re.IGNORECASE)


def render_markdown(result: Result, max_bytes: int = MAX_BYTES) -> str:
    """Return all scores of `result`, and its feedback truncated to about `max_bytes`."""
    student = (result.student or "")[:_MAX_STUDENT_ID_LENGTH]
    heading = " · ".join(filter(None, [result.title, student]))
    parts = [f"# {_escape_text(heading)}", f"**{format_total(result)}**"]
    sections = [list(_render_findings(result.findings))]
    if result.is_graded:
        parts.append(_render_score_table(result))
        for exercise in result.exercises:
            if details := list(_render_details(exercise)):
                sections.append([f"## {_escape_text(exercise.id)}: {exercise.status}", *details])
    for section in sections:
        parts += _truncate_parts(map(sanitize_text, section), max_bytes // len(sections))
    return sanitize_text("\n\n".join(parts)) + "\n"


def _render_score_table(result: Result) -> str:
    column_count = 2 if result.level == "format" else 3
    headings = translate_all([Message("Exercise"), Message("Status"), Message("Marks")])
    rows = [
        (_escape_text(exercise.id), exercise.status, format_score(exercise))[:column_count]
        for exercise in result.exercises
    ]
    return _render_table(headings[:column_count], rows)


def _render_details(exercise: ExerciseResult) -> Iterator[str]:
    yield from _render_findings(exercise.findings)
    if exercise.error_detail:
        yield _render_code_block(exercise.error_detail)
    if exercise.comment:
        yield _render_inline(Message("Marker's comment: {comment}", comment=exercise.comment))
    if exercise.normalized_answer and exercise.status != "correct":
        yield f"{Message('Read as:')}\n\n{_render_code_block(exercise.normalized_answer)}"
    if exercise.solution:
        yield f"### {Message('Worked solution')}"
        yield from _render_blocks(exercise.solution)


def _render_findings(findings: Iterable[Finding]) -> Iterator[str]:
    for finding in findings:
        location = f"**{Message('Line {line}', line=finding.line)}:** " if finding.line else ""
        yield location + _render_inline(finding.message)
        yield from _render_blocks([*finding.blocks, *finding.spoiler])


def _render_blocks(blocks: Iterable[Block]) -> Iterator[str]:
    for previous_block, block in pairwise(translate_all(["", *blocks])):
        match block:
            case str():
                yield _render_inline(block)
            case Markdown():
                yield _render_inline(render_text([block]))
            case Code():
                yield _render_code_block(format_code(block))
            case Bullets():
                marker = "1." if block.numbered else "-"
                yield "\n".join(f"{marker} {_render_inline(item)}" for item in block.items)
            case Grid():
                yield from _render_grid(block)
            case Diagram():
                if not is_redundant_diagram(previous_block):
                    yield _render_code_block(render_text([block]))
            case Plot():
                pass  # GitHub removes inline SVG.
            case _:
                reject_block(block)


def _render_grid(grid: Grid) -> Iterator[str]:
    if grid.caption:
        yield _render_inline(grid.caption)
    rows = [[_escape_text(cell) for cell in row] for row in grid.rows]
    for row, column in grid.marked:
        rows[row][column] = f"**{rows[row][column] or '?'}**"
    yield _render_table([_escape_text(heading) for heading in grid.headings], rows)


def _render_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [headings, ["---"] * len(headings), *rows])


def _render_inline(text: str) -> str:
    r"""Return a paragraph in which code spans are kept and all other markup is escaped.

    >>> print(_render_inline("`a*b` is <b>*not*</b> `c"))
    `a*b` is \<b\>\*not\*\</b\> \`c
    """
    # Adjacent spans are not kept, since their backticks would pair up differently.
    pieces = re.split(r"(?<!`)(`[^`]+`)(?!`)", " ".join(translate(text).split()))
    pieces[::2] = map(_escape_markup, pieces[::2])
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", "".join(pieces))


def _escape_text(text: str) -> str:
    return _escape_markup(" ".join(text.split()))


def _escape_markup(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _render_code_block(text: str) -> str:
    fence = "`" * max([3, *(len(backticks) + 1 for backticks in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _truncate_parts(parts: Iterable[str], max_bytes: int) -> Iterator[str]:
    """Yield whole parts only, since the text after an unclosed fence would act as markup."""
    byte_count = 0
    for part in parts:
        byte_count += len(part.encode()) + 2
        if byte_count > max_bytes:
            yield f"*{Message('The rest is cut off.')}*"
            return
        yield part
