"""Renders a result for a terminal. The caller removes the colors if the output is not one."""

from collections.abc import Iterable, Iterator

from click import style

from grader.api import Block, Code, Finding, Message, PluralMessage
from grader.grading.results import ExerciseResult, Result
from grader.render.scores import format_score, format_total
from grader.render.text import render_text_lines, sanitize_text

_SYMBOL_AND_COLOR_BY_STATUS = frozendict(
    correct=("✓", "green"),
    submitted=("✓", "green"),
    partial=("~", "yellow"),
    wrong=("✗", "red"),
    invalid=("!", "red"),
    blank=("-", "bright_black"),
)
_MAX_ANSWER_LINES = 12
_MAX_ANSWER_LINE_LENGTH = 300


def render_terminal(result: Result, filename: str, width: int = 100) -> str:
    """Return `result` with ANSI colors. Findings are located by `filename` and line."""
    heading = " · ".join(filter(None, [result.title, result.student]))
    lines = [style(sanitize_text(heading), bold=True), ""]
    if result.findings:
        lines += [*map(sanitize_text, render_finding_lines(result.findings, filename, width)), ""]
    if result.is_graded:
        lines += _render_exercises(result, filename, width)
    return "\n".join(lines).rstrip() + f"\n\n{style(str(format_total(result)), bold=True)}\n"


def _render_exercises(result: Result, filename: str, width: int) -> Iterator[str]:
    id_width = max(len(exercise.id) for exercise in result.exercises)
    for exercise in result.exercises:
        symbol, color = _SYMBOL_AND_COLOR_BY_STATUS[exercise.status] if exercise.is_final else ("?", "cyan")
        score = "" if result.level == "format" else format_score(exercise)
        row = f"{symbol} {exercise.id:{id_width}}  {exercise.status:9}  {score}"
        yield style(sanitize_text(row.rstrip()), fg=color, bold=True)
        if details := list(render_detail_lines(exercise, filename, width - 4)):
            yield from (f"    {sanitize_text(line)}".rstrip() for line in details)
            yield ""


def render_detail_lines(exercise: ExerciseResult, filename: str, width: int = 100) -> Iterator[str]:
    """Yield all feedback on one answer. The caller must pass the lines through `sanitize_text`."""
    yield from render_finding_lines(exercise.findings, filename, width)
    blocks: list[Block] = []
    if exercise.error_detail:
        blocks.append(exercise.error_detail)
    if exercise.comment:
        blocks.append(Message("Marker's comment: {comment}", comment=exercise.comment))
    if exercise.normalized_answer and exercise.status != "correct":
        blocks += [Message("Read as:"), Code(_truncate_answer(exercise.normalized_answer))]
    if exercise.solution:
        blocks += [Message("Worked solution:"), *exercise.solution]
    yield from render_text_lines(blocks, width)


def render_finding_lines(findings: Iterable[Finding], filename: str, width: int = 100) -> Iterator[str]:
    """Yield each finding after its location. The caller must pass the lines through `sanitize_text`."""
    for finding in findings:
        location = f"{filename}:{finding.line}: " if finding.line else ""
        blocks = [f"{location}{finding.message}", *finding.blocks, *finding.spoiler]
        first_line, *other_lines = render_text_lines(blocks, width - 2)
        yield first_line
        yield from (f"  {line}" for line in other_lines)


def _truncate_answer(text: str) -> str:
    lines = [
        line if len(line) <= _MAX_ANSWER_LINE_LENGTH else line[:_MAX_ANSWER_LINE_LENGTH] + "…"
        for line in text.split("\n")
    ]
    if len(lines) > _MAX_ANSWER_LINES:
        kept_count = _MAX_ANSWER_LINES // 2
        lines[kept_count:] = [
            str(
                PluralMessage(
                    "… and {count:,} more line", "… and {count:,} more lines", count=len(lines) - kept_count
                )
            )
        ]
    return "\n".join(lines)
