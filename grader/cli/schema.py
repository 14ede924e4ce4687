"""The `grader schema` command."""

import json
from pathlib import Path

import click

from grader.cli.console import FILE, student_option, write_stdout_bytes
from grader.cli.sheet_loading import load_sheet_instance
from grader.sheets.registry import Registry
from grader.sheets.schemas import build_answer_schema, build_sheet_schema


@click.command("schema")
@click.argument("sheet_path", metavar="[SHEET]", type=FILE, required=False)
@student_option
def command(sheet_path: Path | None, student: str | None) -> None:
    """Print the JSON Schema of sheets, or of this sheet's answer file."""
    if sheet_path:
        schema = build_answer_schema(*load_sheet_instance(sheet_path, student))
    else:
        schema = build_sheet_schema(Registry().load_all_kinds())
    write_stdout_bytes(json.dumps(schema, indent=1, ensure_ascii=False))
