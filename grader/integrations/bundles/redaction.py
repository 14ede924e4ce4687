"""Redacts a sheet for students. It is serialized again, so that no comment or anchor retains a test."""

import json
import re
from collections.abc import Collection
from textwrap import indent

from grader.api import Finding
from grader.grading.exercise import Exercise
from grader.parsing.nodes import MappingNode, Node, ScalarNode, SequenceNode
from grader.sheets.loading import parse_sheet, parse_sheet_nodes
from grader.sheets.sheet import Sheet
from grader.storage.errors import SheetError

_ANCHOR_OR_ALIAS = r"(?:^|[\[{,:])\s*[&*][\w-]"


def redact_sheet(sheet: Sheet, secret_keys: Collection[str] = ()) -> bytes:
    """Return the source of `sheet` without its tests and the top-level `secret_keys`.

    Raises `SheetError` if a question would change.
    """
    source = (_format_without(parse_sheet_nodes(sheet.source, sheet.path), secret_keys) + "\n").encode()
    _verify_same_questions(sheet, source)
    return source


def _format_without(node: Node, excluded_keys: Collection[str]) -> str:
    """Format a sheet, a group or an exercise. The exercises in it lose their tests."""
    lines = []
    for key, value in _filter_entries(node, excluded_keys):
        if key in ("exercises", "parts"):
            exercises = value.items if isinstance(value, SequenceNode) else [value]
            items = [_format_item(_format_without(exercise, ["tests"])) for exercise in exercises]
            lines.append(f"{key}:\n" + indent("\n".join(items), "  "))
        else:
            lines.append(_format_mapping([(key, value)]))
    return "\n".join(lines)


def _filter_entries(node: Node, excluded_keys: Collection[str]) -> list[tuple[str, Node]]:
    assert isinstance(node, MappingNode)
    normalized = [(key.text.strip().casefold(), value) for key, value in node.entries]
    return [(key, value) for key, value in normalized if key not in excluded_keys]


def _format_mapping(entries: list[tuple[str, Node]]) -> str:
    lines = []
    for key, value in entries:
        text = _format_node(value)
        is_multiline = "\n" in text or _needs_block_style(value)
        lines.append(f"{key}:\n{indent(text, '  ')}" if is_multiline else f"{key}: {text}".rstrip())
    return "\n".join(lines)


def _format_item(text: str) -> str:
    return "- " + indent(text, "  ")[2:]


def _needs_block_style(node: Node) -> bool:
    """Brackets may be a term rather than YAML, so they stay verbatim unless they use an anchor or alias."""
    return isinstance(node, SequenceNode | MappingNode) and (
        not node.inline or bool(re.search(_ANCHOR_OR_ALIAS, node.text))
    )


def _format_node(node: Node) -> str:
    if isinstance(node, SequenceNode) and _needs_block_style(node):
        return "\n".join(_format_item(_format_node(item)) for item in node.items)
    if isinstance(node, MappingNode) and _needs_block_style(node):
        return _format_mapping([(_format_node(key), value) for key, value in node.entries])
    if isinstance(node, ScalarNode) and (node.quoted or "\n" in node.text):
        return json.dumps(node.text, ensure_ascii=False)
    return node.text.strip()


def _verify_same_questions(sheet: Sheet, source: bytes) -> None:
    advice = "Removing the tests changes how the sheet is parsed. Quote its terms, formulas and tables."
    try:
        copy = parse_sheet(source, sheet.path)
    except SheetError as error:
        raise SheetError(sheet.path, [Finding("bundle", f"{advice} {error.findings[0].message}")]) from None
    for original, redacted in zip(sheet.exercises, copy.exercises, strict=True):
        if _get_question_fields(original) != _get_question_fields(redacted):
            raise SheetError(sheet.path, [Finding("bundle", f"{original.id}: {advice}", line=original.line)])


def _get_question_fields(exercise: Exercise) -> tuple[object, ...]:
    description = exercise.problem and exercise.kind.describe(exercise.problem)
    return exercise.id, exercise.points, exercise.prompt, exercise.rubric, exercise.fixed, description
