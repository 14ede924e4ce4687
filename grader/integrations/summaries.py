"""The texts that all platforms show for a result: plain, safe in a log, and of bounded size."""

from collections.abc import Iterable

from grader.api import Message
from grader.grading.results import ExerciseResult, Result
from grader.messages.message import translate
from grader.render.scores import format_score, format_total, round_score
from grader.render.terminal import render_detail_lines, render_finding_lines
from grader.render.text import sanitize_text

_TRUNCATION_NOTICE = Message("… The rest is not shown.")
_MAX_TEXT_BYTES = 20_000
_MAX_TOTAL_FEEDBACK_BYTES = 400_000


def format_status(exercise: ExerciseResult, result: Result) -> str:
    """Return the status and the score. A score that is not final is shown as `?`, never as 0."""
    if not result.is_graded:
        return translate(Message("not graded"))
    if not exercise.is_final:
        return translate(
            Message(
                "{status}, ? / {max_score}, requires manual review",
                status=exercise.status,
                max_score=round_score(exercise.max_score, 2),
            )
        )
    return exercise.status if exercise.score is None else f"{exercise.status}, {format_score(exercise)}"


def format_feedback(exercise: ExerciseResult, result: Result, filename: str) -> str:
    """Return the findings about one answer, and its solution if `result` has it."""
    if result.is_graded:
        lines = render_detail_lines(exercise, filename)
    else:
        lines = render_finding_lines(exercise.findings, filename)
    return truncate_to_bytes(lines, min(_MAX_TEXT_BYTES, _MAX_TOTAL_FEEDBACK_BYTES // len(result.exercises)))


def format_report(exercise: ExerciseResult, result: Result, filename: str) -> str:
    """Return `format_status` and, on the following lines, `format_feedback`."""
    return f"{format_status(exercise, result)}\n{format_feedback(exercise, result, filename)}".rstrip()


def format_overview(result: Result, filename: str, headline: str = "") -> str:
    """Return `headline`, by default the total, and the findings about the submission as a whole."""
    lines = [headline or format_total(result), *render_finding_lines(result.findings, filename)]
    return truncate_to_bytes(lines, _MAX_TEXT_BYTES)


def truncate_to_bytes(lines: Iterable[str], max_bytes: int) -> str:
    """Join `lines` into printable text of at most `max_bytes` in UTF-8.

    >>> truncate_to_bytes(["fits", "\\0"], 40), truncate_to_bytes(["é" * 40], 33)
    ('fits\\n\ufffd', 'éé\\n… The rest is not shown.')
    """
    text = sanitize_text("\n".join(map(translate, lines))[: max_bytes + 1])
    if len(data := text.encode()) <= max_bytes:
        return text
    suffix = f"\n{_TRUNCATION_NOTICE}"
    return data[: max(max_bytes - len(suffix.encode()) - 1, 0)].decode(errors="ignore") + suffix
