"""The `grader lint` command."""

from pathlib import Path

import click

from grader.cli.console import FILE, get_text_width, print_text, set_command_language
lazy from grader.cli.lint_output import render_lint_report
lazy from grader.services.lint import lint_answer_file


@click.command("lint")
@click.argument("answer_path", metavar="ANSWERS", type=FILE)
@click.option(
    "--schema", "schema_path", type=FILE, help="The handout's schema, if it is in another directory."
)
def command(answer_path: Path, schema_path: Path | None) -> None:
    """Show how an answer file is read, without the sheet. Exits with 1 if an answer cannot be read."""
    report = lint_answer_file(answer_path, schema_path)
    set_command_language(report.language)
    print_text(render_lint_report(report, str(answer_path), get_text_width()))
    raise SystemExit(0 if report.is_readable else 1)
