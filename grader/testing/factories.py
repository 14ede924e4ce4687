"""Builds sheets and exercise instances for tests, without files."""

from functools import cache
from pathlib import Path
from textwrap import dedent, indent
from typing import Any

from grader.api import Kind
from grader.grading.instance import ExerciseInstance
from grader.parsing.yaml_text.writer import to_text_tree, write_yaml
from grader.sheets.loading import parse_sheet
from grader.sheets.registry import Registry
from grader.sheets.sheet import Sheet

get_registry = cache(Registry)


def build_sheet(kind: str, given: object = "", **keys: object) -> Sheet:
    """Return a sheet with one exercise, `q`. `given` and the other `keys` are YAML text or Python values."""
    text = f"id: posed\nexercises:\n- id: q\n  kind: {kind}\n"
    for key, value in {"given": given, **keys}.items():
        source = dedent(value) if isinstance(value, str) else write_yaml(to_text_tree(value))
        text += f"  {key}:\n{indent(source, '    ')}\n"
    return parse_sheet(text.encode(), Path(__file__).with_name("posed.yaml"), get_registry())


def get_generator_example(kind: Kind[Any, Any]) -> dict[str, str]:
    """Return `given` and `generate` of the simplest generated exercise of `kind`, as YAML text."""
    assert kind.generator
    if kind.generator.example is None:
        return {"given": "", "generate": "{}"}
    return {"given": kind.example, "generate": kind.generator.example}


def pose(kind: str, given: object = "", student: str | None = None, **keys: object) -> ExerciseInstance:
    """Return the instance of such an exercise for `student`. Raise `SheetError` if it is invalid."""
    return build_sheet(kind, given, **keys).get_instance(student).exercises[0]
