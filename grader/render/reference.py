"""Generates the reference of kinds from their docstrings and shapes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from inspect import cleandoc
from pathlib import Path
from textwrap import dedent, indent
from typing import Any

from grader.api import Block, Bullets, Code, Field, Grid, Kind, Shape
from grader.api.shapes.base import REQUIRED
from grader.grading.instance import ExerciseInstance
from grader.parsing.yaml_text.writer import write_yaml
from grader.render.shapes import describe_shape, get_fields, get_item_shape
from grader.render.text import render_text_lines
from grader.sheets.loading import parse_sheet
from grader.sheets.registry import Registry

_COMMENT_WIDTH = 96


def get_kind_summary(kind: Kind[Any, Any]) -> str:
    """Return the first sentence of the docstring of `kind`."""
    first_paragraph = " ".join(_get_docstring(kind).split("\n\n")[0].split())
    return first_paragraph.split(". ")[0].rstrip(".") + "."


def build_example_sheet(kind: Kind[Any, Any]) -> str:
    """Return the YAML of a sheet whose only exercise is the example of `kind`."""
    given = indent(dedent(kind.example).strip() or "{}", " " * 6)
    return f"exercises:\n  - id: q1\n    kind: {kind.name}\n    given:\n{given}\n"


def render_kinds(registry: Registry) -> str:
    """Return the Markdown reference of all kinds in `registry`."""
    kinds = registry.load_all_kinds()
    rows = [(f"[`{kind.name}`](#{kind.name.replace('/', '')})", get_kind_summary(kind)) for kind in kinds]
    index = _render_markdown_table(Grid(["Kind", "Task"], rows))
    introduction = (
        "`grader kinds --all` writes this page from the kinds' own shapes. `*` stands for each item or name."
    )
    sections = [_render_markdown_section(kind, registry) for kind in kinds]
    return "\n".join([f"# Kinds\n\n{introduction}\n\n{index}\n", *sections])


def render_reference(kind: Kind[Any, Any], registry: Registry) -> str:
    """Return a valid example sheet, preceded by comments that explain `kind`."""
    example = _load_example(kind, registry)
    blocks: list[Block] = [kind.name]
    for paragraph in _get_docstring(kind).split("\n\n"):
        blocks += ["", paragraph if "\n- " in paragraph else " ".join(paragraph.split())]
    for table in _build_tables(kind, example):
        blocks += ["", f"{table.headings[0]}:", Bullets([_format_row_as_line(*row) for row in table.rows])]
    blocks += ["", "An answer to the sheet below:", Code(_write_solution(example).rstrip())]
    comments = [f"# {line}".rstrip() for line in render_text_lines(blocks, _COMMENT_WIDTH)]
    return "\n".join([*comments, "", build_example_sheet(kind)])


def _get_docstring(kind: Kind[Any, Any]) -> str:
    return cleandoc(kind.__doc__ or "")


def _load_example(kind: Kind[Any, Any], registry: Registry) -> ExerciseInstance:
    sheet = parse_sheet(build_example_sheet(kind).encode(), Path("example.yaml"), registry)
    return sheet.get_instance().exercises[0]


def _write_solution(example: ExerciseInstance) -> str:
    return write_yaml({example.id: example.solution}, 2)


def _format_row_as_line(name: str, *cells: str) -> str:
    *notes, meaning = cells
    if notes and notes[-1].startswith("`"):
        notes[-1] = f"default {notes[-1]}"
    label = f"{name} ({'; '.join(filter(None, notes))})" if notes else name
    return f"{label}: {meaning}" if meaning else label


def _render_markdown_section(kind: Kind[Any, Any], registry: Registry) -> str:
    example = _load_example(kind, registry)
    parts = [
        f"## {kind.name}",
        _get_docstring(kind),
        *map(_render_markdown_table, _build_tables(kind, example)),
        f"A sheet:\n\n```yaml\n{build_example_sheet(kind)}```",
        f"An answer to it:\n\n```yaml\n{_write_solution(example)}```",
    ]
    return "\n\n".join(parts) + "\n"


def _build_tables(kind: Kind[Any, Any], example: ExerciseInstance) -> list[Grid]:
    shape_by_title = {"`given`": kind.given, "Answer": example.shape}
    if kind.generator:
        shape_by_title["`generate`"] = kind.generator.settings
    tables = [
        Grid([title, "Value", "Default", "Meaning"], list(_iter_field_rows(shape, "")))
        for title, shape in shape_by_title.items()
    ]
    for headings, meaning_by_name in (
        (["Criterion", "Met when"], kind.criteria),
        (["Finding", "Meaning"], kind.codes),
    ):
        tables.append(Grid(headings, [(f"`{name}`", meaning) for name, meaning in meaning_by_name.items()]))
    return [table for table in tables if table.rows]


def _iter_field_rows(shape: Shape[Any], prefix: str) -> Iterator[Sequence[str]]:
    if item_shape := get_item_shape(shape):
        yield from _iter_field_rows(item_shape, f"{prefix}*.")
    for name, field in get_fields(shape).items():
        yield f"`{prefix}{name}`", describe_shape(field.shape), _format_default(field), field.file_doc
        yield from _iter_field_rows(field.shape, f"{prefix}{name}.")


def _format_default(field: Field) -> str:
    if field.default is REQUIRED:
        return "required"
    with suppress(TypeError):  # A notation that only sheets use has no writer.
        if field.default is not None and (value := field.shape.write(field.default)):
            return f"`{value if isinstance(value, str) else write_yaml(value, 0).strip()}`"
    return ""


def _render_markdown_table(table: Grid) -> str:
    separator = "|" + "---|" * len(table.headings)
    return "\n".join(
        [_render_markdown_row(table.headings), separator, *map(_render_markdown_row, table.rows)]
    )


def _render_markdown_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"
