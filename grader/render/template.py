"""Renders answer files: the commented template that a student fills in, and the solutions."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from grader.api import (
    Block,
    Bullets,
    Diagram,
    Field,
    Grid,
    MapOf,
    Message,
    Number,
    OneOf,
    PluralMessage,
    Shape,
    Table,
    Text,
    TextTree,
    join_sentences,
)
from grader.api.shapes.base import REQUIRED
from grader.messages.languages import ENGLISH, cache_by_language
from grader.parsing.yaml_text.writer import write_yaml
from grader.policy.schedule import Schedule
from grader.render.questions import Question, Stem, arrange_questions
from grader.render.schedules import describe_schedule
from grader.render.scores import format_points
from grader.render.shapes import get_fields, get_input_hint, get_item_fields, unwrap_shape
from grader.render.text import render_text_lines, sanitize_text
from grader.sheets.sheet import Sheet, SheetInstance, use_sheet_language

_LINE_WIDTH = 90
_HEADING_WIDTH = 86
_INDENT = "  "
_INSTRUCTIONS = Bullets(
    (
        Message("Write each answer after its colon and a space, like `name: 5`."),
        Message("Keep the indentation, and use spaces, not tabs. Lines that start with # are not read."),
        Message("Numbers are exact. You can write -0.5, 1/3 or 2e-3."),
        Message("Save this file as plain text. To see how it will be read, run `grader lint FILE`."),
    )
)


@use_sheet_language
def render_solutions(sheet: Sheet, instance: SheetInstance) -> str:
    """Return an answer file that earns the full score."""
    solutions = {exercise.id: exercise.solution for exercise in instance.exercises}
    return write_yaml(build_header_keys(sheet, instance) | solutions, 2)


@use_sheet_language
def render_template(
    sheet: Sheet,
    instance: SheetInstance,
    schema_filename: str | None = None,
    schedule: Schedule | None = None,
) -> str:
    """Return a blank answer file. It states the deadline if the student's `schedule` is given."""
    lines = [f"# yaml-language-server: $schema={schema_filename}"] if schema_filename else []
    if sheet.language != ENGLISH:
        lines.append(f"# language: {sheet.language}")  # For `lint`, which may have no schema.
    deadline = describe_schedule(schedule) if schedule else []
    lines += _render_comment([sheet.title, *deadline, "", _INSTRUCTIONS])
    if header_keys := build_header_keys(sheet, instance):
        warning = PluralMessage(
            "Do not change this line.", "Do not change these lines.", count=len(header_keys)
        )
        lines += ["", f"# {warning}", *write_yaml(header_keys).splitlines()]
    for question in arrange_questions(instance.exercises):
        if question.stem:
            lines += ["", "", *_render_stem(question.stem)]
        lines += ["", "", *_render_exercise(question)]
    return "\n".join(lines) + "\n"


def build_header_keys(sheet: Sheet, instance: SheetInstance) -> dict[str, TextTree]:
    """Return the keys that identify the sheet, the student and the variant of an answer file."""
    values = {
        "sheet": sheet.settings.id,
        "student": instance.student,
        "variant": instance.variant_ids[-1] if instance.variant_ids else None,
    }
    return {key: value for key, value in values.items() if value}


def _render_stem(stem: Stem) -> Iterator[str]:
    heading = " ".join(filter(None, ["════", stem.id, stem.title]))
    yield from _render_comment([f"{heading} ".ljust(_HEADING_WIDTH, "═")])
    yield from _render_question_text(stem.prompt, stem.blocks)


def _render_question_text(prompt: str, blocks: Sequence[Block]) -> Iterator[str]:
    has_table = any(isinstance(block, Grid) for block in blocks)
    for block in [_join_paragraph_lines(prompt), *blocks]:
        # The table describes the same net, and is easier to read than a diagram in text.
        if block == "" or (has_table and isinstance(block, Diagram)):
            continue
        if lines := _render_comment([block]):
            yield from [*lines, "#"]


def _render_exercise(question: Question) -> Iterator[str]:
    instance = question.instance
    name = ": ".join(filter(None, [instance.id, instance.exercise.title]))
    heading = f"──── {name} ({format_points(instance.points)}) "
    yield from _render_comment([heading.ljust(_HEADING_WIDTH, "─")])
    yield from _render_question_text(instance.prompt, question.blocks)
    quoted_id = write_yaml({instance.id: "x"}).rpartition(":")[0]
    shape = unwrap_shape(instance.shape)
    if isinstance(shape, Text) and shape.long:
        yield f"# {Message('Write on the lines below, and start each with two spaces.')}"
        yield from [f"{quoted_id}: |", _INDENT]
    else:
        yield from _render_field(quoted_id, Field(shape), "")


def _join_paragraph_lines(prompt: str) -> str:
    """Remove the line breaks inside Markdown paragraphs, so that they can be wrapped again."""
    prompt = prompt.strip()
    return prompt if "```" in prompt or "$$" in prompt else re.sub(r"(?<=\S)\n(?=[^\W\d]|[`(])", " ", prompt)


def _render_field(key: str, field: Field, indent: str) -> Iterator[str]:
    shape, child_indent = unwrap_shape(field.shape), indent + _INDENT
    # Below a field's own keys, a line for each bare number would only repeat what that field says.
    is_explained_above = len(indent) > len(_INDENT) and isinstance(shape, Number) and not field.doc
    if not is_explained_above and (explanation := _explain_field(field)):
        yield from _render_comment([explanation], f"{indent}# ")
    item_fields = get_item_fields(shape)
    for name, item_field in item_fields.items():
        yield from _render_comment([f"`{name}`: {_explain_field(item_field)}"], f"{indent}#   ")
    if isinstance(shape, Table):
        yield from [f"{indent}{key}: |", child_indent + str(shape.write([])).strip()]
        return
    yield f"{indent}{key}:"
    if item_fields:
        yield f"{child_indent}# {_explain_item_layout(shape)}"
    yield from _render_child_fields(shape, child_indent)


def _render_child_fields(shape: Shape[Any], indent: str) -> Iterator[str]:
    fields = get_fields(shape)
    groups: list[Mapping[str, Field]] = [fields]
    if fields and isinstance(shape, OneOf):
        groups = [record.fields for record in shape.records]
    rendered_names: set[str] = set()
    for group in groups:
        if len(groups) > 1 and group:
            label = Message("OR this") if rendered_names else Message("EITHER this, and leave the rest empty")
            yield f"{indent}# ── {label} ──"
        for name, field in group.items():
            if name not in rendered_names:
                rendered_names.add(name)
                yield from _render_field(name, field, indent)


def _explain_field(field: Field) -> str:
    # A field whose default is None depends on another field, and its doc says how.
    has_default = field.default is not REQUIRED and field.default is not None
    return join_sentences(
        field.file_doc,
        "" if field.file_example else get_input_hint(field.shape, field.doc),
        Message("You may leave it empty.") if has_default else "",
    )


def _explain_item_layout(shape: Shape[Any]) -> Message:
    if isinstance(shape, MapOf):
        return Message(
            "Start each {key} on a new line below, with the same indentation as this line.", key=shape.key
        )
    return Message("Start each item with `- ` on a new line below, with the same indentation as this line.")


def _render_comment(blocks: Iterable[Block], prefix: str = "# ") -> list[str]:
    return [
        line
        for block in blocks
        for line in (_render_cached_paragraph if isinstance(block, str) else _render_block)(block, prefix)
    ]


def _render_block(block: Block, prefix: str) -> list[str]:
    lines = render_text_lines([block], _LINE_WIDTH - len(prefix))
    return [(prefix + part).rstrip() for line in lines for part in sanitize_text(line).split("\n")]


_render_cached_paragraph = cache_by_language(maxsize=1024)(_render_block)
