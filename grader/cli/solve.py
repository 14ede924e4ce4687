"""The `grader solve` command."""

from pathlib import Path

import click

from grader.cli.console import sheet_argument, student_option, write_stdout_bytes
from grader.cli.sheet_loading import load_sheet_instance
from grader.render.template import render_solutions


@click.command("solve")
@sheet_argument
@student_option
def command(sheet_path: Path, student: str | None) -> None:
    """Print an answer file that earns full marks."""
    write_stdout_bytes(render_solutions(*load_sheet_instance(sheet_path, student)))
