"""The `grader validate` command."""

from copy import replace
from pathlib import Path

import click

from grader.cli.console import FILE, print_text, print_warning
from grader.cli.students import collect_student_ids
from grader.render.text import sanitize_text
from grader.services.validation import (
    collect_warnings,
    find_most_rejecting_part,
    validate_problems,
    validate_test_cases,
)
from grader.sheets.loading import load_sheet
from grader.storage.errors import InputFileError, format_diagnostic


@click.command("validate")
@click.argument(
    "sheet_paths",
    metavar="SHEET...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option("--roster", "roster_path", type=FILE, help="Validate the variant of every student in this CSV.")
def command(sheet_paths: tuple[Path, ...], roster_path: Path | None) -> None:
    """Solve and render each exercise of the sheets, and run their tests. Exits with 1 on any error."""
    exit_code = 0
    for path in sheet_paths:
        try:
            summary = _validate_sheet(path, roster_path)
        except InputFileError as error:
            summary, exit_code = str(error), 1
        print_text(sanitize_text(summary))
    raise SystemExit(exit_code)


def _validate_sheet(path: Path, roster_path: Path | None) -> str:
    """Return a summary of what was validated. Raise `InputFileError` with all errors."""
    sheet = load_sheet(path)
    students = collect_student_ids(sheet, roster_path, ())
    for warning in collect_warnings(sheet):
        print_warning(format_diagnostic(path, replace(warning, message=f"note: {warning.message}")))
    if errors := [*validate_problems(sheet, students), *validate_test_cases(sheet)]:
        raise InputFileError(path, errors)
    test_count = sum(len(exercise.tests) for exercise in sheet.exercises)
    counts = [f"exercises: {len(sheet.exercises)}", f"tests passed: {test_count}"]
    if students and sheet.has_variants:
        counts.append(f"variants solved: {len(students)}")
    if part_id := find_most_rejecting_part(sheet, students):
        counts.append(f"part that rejects the most draws: {part_id}")
    return f"{path}: valid ({', '.join(counts)})"
