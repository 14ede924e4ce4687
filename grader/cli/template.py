"""The `grader template` command."""

from pathlib import Path

import click

from grader.cli.console import FILE, CommandError, sheet_argument, student_option, write_stdout_bytes
from grader.cli.sheet_loading import load_sheet_instance
from grader.render.template import render_template
from grader.services.schedules import load_student_schedules
from grader.storage.files import replace_file


@click.command("template")
@sheet_argument
@student_option
@click.option("-o", "--output", type=FILE, help="Write to this file, which must not have other content.")
def command(sheet_path: Path, student: str | None, output: Path | None) -> None:
    """Print the commented answer file to fill in."""
    sheet, instance = load_sheet_instance(sheet_path, student)
    schedule = load_student_schedules(sheet, [student])[student] if student else None
    template = render_template(sheet, instance, schedule=schedule)
    if output is None:
        write_stdout_bytes(template)
    elif output.exists() and output.read_bytes() not in (b"", template.encode()):
        raise CommandError(f"{output} exists and may contain answers, so it was kept. Choose another name.")
    else:
        replace_file(output, template.encode())
