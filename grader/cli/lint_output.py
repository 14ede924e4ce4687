"""Renders a `LintReport` for a terminal."""

from collections.abc import Iterator

from click import style

from grader.api import Message, PluralMessage, listing
from grader.grading.results import ExerciseResult
from grader.render.terminal import render_finding_lines
from grader.render.text import render_text_lines, sanitize_text
from grader.services.lint import LintReport

_MAX_ECHOED_LINES = 80
_MAX_ECHOED_LINE_LENGTH = 500
_MAX_LISTED_IDS = 100
_PARSED_STATUSES = ("submitted", "blank")
_INDENT = "    "


def render_lint_report(report: LintReport, filename: str, width: int = 100) -> str:
    """Return the report on the answer file `filename`, with ANSI styles, wrapped to `width` columns."""
    result = report.result
    if report.schema_path:
        heading = Message("Reading {file} against {schema}", file=filename, schema=str(report.schema_path))
    else:
        heading = Message("Reading {file} as YAML only", file=filename)
    lines = [style(sanitize_text(heading), bold=True), ""]
    if result.findings:
        lines += [*map(sanitize_text, render_finding_lines(result.findings, filename, width)), ""]
    if result.is_graded:
        lines += _render_exercises(report, filename, width)
    summary = map(sanitize_text, render_text_lines(_summarize_report(report), width))
    return "\n".join(lines).rstrip() + "\n\n" + "\n".join(summary)


def _render_exercises(report: LintReport, filename: str, width: int) -> Iterator[str]:
    id_width = max((len(exercise.id) for exercise in report.result.exercises), default=0)
    for exercise in report.result.exercises:
        if not report.schema_path and exercise.line is None:
            continue
        symbol, label, color = _get_status_style(report, exercise)
        yield style(sanitize_text(f"{symbol} {exercise.id:{id_width}}  {label}"), fg=color, bold=True)
        if details := list(_render_details(exercise, filename, width - len(_INDENT))):
            yield from (sanitize_text((_INDENT + line).rstrip()) for line in details)
            yield ""


def _get_status_style(report: LintReport, exercise: ExerciseResult) -> tuple[str, Message, str]:
    """Return a symbol, a label and a color. The label "submitted" would suggest that the file was sent."""
    if exercise.id in report.outdated_ids:
        return "?", Message("answers an earlier problem"), "yellow"
    if exercise.status == "submitted":
        return "✓", Message("readable") if report.schema_path else Message("valid YAML"), "green"
    if exercise.status == "blank":
        return "-", Message("blank"), "bright_black"
    return "!", Message("cannot be read"), "red"


def _render_details(exercise: ExerciseResult, filename: str, width: int) -> Iterator[str]:
    yield from render_finding_lines(exercise.findings, filename, width)
    if not exercise.normalized_answer:
        return
    yield Message("Read as:")
    lines = exercise.normalized_answer.split("\n")
    for line in lines[:_MAX_ECHOED_LINES]:
        yield f"  {line}" if len(line) <= _MAX_ECHOED_LINE_LENGTH else f"  {line[:_MAX_ECHOED_LINE_LENGTH]}…"
    if (omitted_count := len(lines) - _MAX_ECHOED_LINES) > 0:
        yield PluralMessage("  … and {count} more line", "  … and {count:,} more lines", count=omitted_count)


def _summarize_report(report: LintReport) -> Iterator[Message]:
    if not report.result.is_graded:
        yield Message("This file cannot be graded as it is.")
        return
    exercises = report.result.exercises
    if unreadable_ids := [answer.id for answer in exercises if answer.status not in _PARSED_STATUSES]:
        yield Message("Cannot be read: {ids}.", ids=listing(unreadable_ids, max_count=_MAX_LISTED_IDS))
    if report.outdated_ids:
        yield Message(
            "A problem was replaced. Copy your other answers into the new answer file, and use that."
        )
    if report.result.findings:
        yield Message("Correct the errors that are listed at the top.")
    if report.is_readable and any(exercise.status == "submitted" for exercise in exercises):
        yield (
            Message("All your answers can be read.") if report.schema_path else Message("The YAML is valid.")
        )
    if not report.schema_path:
        yield Message(
            "No schema was found, so fields, numbers, tables, formulas and terms were not checked. "
            "Put the handout's schema in the same directory as this file, or name it with --schema."
        )
    elif blank_ids := [exercise.id for exercise in exercises if exercise.status == "blank"]:
        yield Message("Not answered: {ids}.", ids=listing(blank_ids, max_count=_MAX_LISTED_IDS))
    for topic in report.missing_topics:
        yield Message(
            "The plugin `{topic}` is missing or outdated, so its notations were not checked.", topic=topic
        )
    yield Message("Only the format was checked. This does not say whether an answer is correct.")
