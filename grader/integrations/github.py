"""GitHub Actions: annotations on the lines of the student's file, the step summary, and the workflow."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from grader.api import Finding, Message
from grader.grading.results import ExerciseResult, Result
from grader.integrations.summaries import format_status, truncate_to_bytes
from grader.render.markdown import render_markdown
from grader.render.text import render_text_lines, sanitize_text

type Severity = Literal["error", "warning", "notice"]

# The limits of GitHub's runner for one step.
MAX_ANNOTATIONS_PER_SEVERITY = 10
MAX_MESSAGE_BYTES = 4096
MAX_SUMMARY_BYTES = 1024 * 1024

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})

WORKFLOW_PATH = ".github/workflows/answers.yml"
_WORKFLOW_TEMPLATE = """\
name: Answers
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  answers:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "{python_version}"
      - name: Install the grader
        run: python -m pip install --quiet -r .grader/requirements.txt
      - name: Check the answers
        run: {command}
"""


@dataclass(frozen=True)
class _Annotation:
    severity: Severity
    title: str
    line: int | None
    finding: Finding | None
    finding_index: int = 0


def render_workflow(command: str, python_version: str, *, is_practice: bool) -> str:
    """Return a workflow that runs `command`, which is `grader check` if `is_practice`."""
    if is_practice:
        command += " --format github"
    return _WORKFLOW_TEMPLATE.format(python_version=python_version, command=command)


def render_annotations(result: Result, answers_path: Path) -> str:
    """Return workflow commands. GitHub shows few, so each answer gets one before any gets a second."""
    filename = _get_workspace_path(answers_path) if answers_path.is_file() else ""
    annotations = sorted(_list_annotations(result), key=lambda annotation: annotation.finding_index)
    commands: list[str] = []
    for severity in ("error", "warning", "notice"):
        matching = [annotation for annotation in annotations if annotation.severity == severity]
        commands += (
            _format_command(annotation, filename) for annotation in matching[:MAX_ANNOTATIONS_PER_SEVERITY]
        )
    return "".join(commands)


def append_step_summary(result: Result) -> None:
    """Append `result` as Markdown to `$GITHUB_STEP_SUMMARY`, if that is set."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "ab") as summary:
            free_bytes = MAX_SUMMARY_BYTES - summary.tell()
            # GitHub discards a summary that is too large, including what the step wrote before.
            if len(markdown := f"{render_markdown(result, free_bytes // 2)}\n".encode()) <= free_bytes:
                summary.write(markdown)


def _list_annotations(result: Result) -> Iterator[_Annotation]:
    if not result.is_graded:
        for finding in result.findings:
            yield _Annotation("error", str(Message("Not graded")), finding.line, finding)
        return
    for finding in result.findings:
        yield _Annotation("warning", result.sheet, finding.line, finding)
    for exercise in result.exercises:
        severity, title = _get_severity(exercise), f"{exercise.id}: {format_status(exercise, result)}"
        for index, finding in enumerate(exercise.findings):
            yield _Annotation(severity, title, finding.line or exercise.line, finding, index)
        if not exercise.passed and not exercise.findings:
            yield _Annotation(severity, title, exercise.line, None)


def _get_severity(exercise: ExerciseResult) -> Severity:
    if not exercise.is_final:
        return "notice"
    return "warning" if exercise.passed else "error"


def _format_command(annotation: _Annotation, filename: str) -> str:
    finding = annotation.finding
    blocks = [finding.message, *finding.blocks, *finding.spoiler] if finding else [annotation.title]
    message = truncate_to_bytes(render_text_lines(blocks, MAX_MESSAGE_BYTES), MAX_MESSAGE_BYTES)
    location = f"file={_escape_property(filename)},line={annotation.line or 1}," if filename else ""
    properties = f"{location}title={_escape_property(annotation.title)}"
    return f"::{annotation.severity} {properties}::{message.translate(_MESSAGE_ESCAPES)}\n"


def _escape_property(text: str) -> str:
    return sanitize_text(text).translate(_PROPERTY_ESCAPES)


def _get_workspace_path(path: Path) -> str:
    workspace, absolute_path = Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve(), path.resolve()
    if absolute_path.is_relative_to(workspace):
        path = absolute_path.relative_to(workspace)
    return path.as_posix()
