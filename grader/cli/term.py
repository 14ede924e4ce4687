"""`grader term`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from grader.batch.term import write_term
from grader.cli.console import format_section, print_text
from grader.render.text import sanitize_text
from grader.services.term.table import TermRow, TermTable
from grader.storage.result_records import REVIEW_REQUIRED, SubmissionStatus
from grader.storage.results_directory import REPORT

_DIRECTORY = click.Path(file_okay=False, path_type=Path)


@click.command("term")
@click.argument("results_paths", metavar="RESULTS_DIRECTORY...", nargs=-1, required=True, type=_DIRECTORY)
@click.option(
    "--best", "best_count", metavar="N", type=click.IntRange(1), help="Count each student's N best sheets."
)
@click.option(
    "-o",
    "--output",
    "output_path",
    metavar="DIR",
    type=_DIRECTORY,
    required=True,
    help="Where the totals go.",
)
def command(*, results_paths: Sequence[Path], best_count: int | None, output_path: Path) -> None:
    """Total the results of several sheets. Exits with 1 if a score awaits manual review."""
    table = write_term(results_paths, output_path, best_count)
    lines = [*_format_summary(table), f"\nThe totals are in {output_path}. Open {output_path / REPORT}"]
    print_text(sanitize_text("\n".join(lines)))
    raise SystemExit(1 if any(row.status == REVIEW_REQUIRED for row in table.rows) else 0)


def _format_summary(table: TermTable) -> Iterator[str]:
    final_count = sum(row.score is not None for row in table.rows)
    yield f"Sheets: {len(table.sheets)}, students: {len(table.rows)}, final scores: {final_count}"
    open_rows = [row for row in table.rows if row.status == REVIEW_REQUIRED]
    yield from _format_sheets("Missing, and counted as 0", table.rows, "missing")
    yield from _format_sheets("No score until these are reviewed", open_rows, REVIEW_REQUIRED)


def _format_sheets(title: str, rows: Sequence[TermRow], status: SubmissionStatus) -> Iterator[str]:
    lines = [f"{row.student}: {', '.join(names)}" for row in rows if (names := row.list_sheets(status))]
    return format_section(title, lines, len(lines))
