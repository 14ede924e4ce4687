"""`grader export`."""

from pathlib import Path

import click

from grader.cli.console import FILE, print_warning
from grader.services.gradebooks.export import export_grades
from grader.storage.files import replace_file


@click.command("export")
@click.argument("results_path", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--into",
    "gradebook_path",
    metavar="CSV",
    type=FILE,
    required=True,
    help="Your Canvas gradebook or Moodle grading worksheet.",
)
@click.option("-o", "--output", "output_path", type=FILE, help="Write to this file instead of printing.")
@click.option("--column", metavar="NAME", help="The column to fill in.  [default: the sheet's title]")
@click.option(
    "--student-id", metavar="NAME", help="The column of the students' ids.  [default: as for a roster]"
)
@click.option(
    "--no-late-penalty", is_flag=True, help="For a Canvas course that deducts its own late penalty."
)
def command(
    *,
    results_path: Path,
    gradebook_path: Path,
    output_path: Path | None,
    column: str | None,
    student_id: str | None,
    no_late_penalty: bool,
) -> None:
    """Write the final grades into a file that Canvas or Moodle imports."""
    export = export_grades(
        results_path, gradebook_path, column, student_id, with_late_penalty=not no_late_penalty
    )
    if output_path:
        output_path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(output_path, export.data)
    else:
        click.echo(export.data, nl=False)
    print_warning(export.format_summary())
