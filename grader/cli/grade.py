import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from grader.batch.run import BatchOptions, BatchSummary, grade_class
from grader.cli.console import FILE, format_section, print_text, print_warning, sheet_argument, show_progress
from grader.cli.sheet_loading import load_sheet_with_warnings
from grader.render.text import sanitize_text
from grader.services.overrides import get_overrides_path
from grader.services.workers.worker import DEFAULT_TIMEOUT_SECONDS
from grader.sheets.sheet import Sheet
from grader.storage.filenames import make_safe_filename
from grader.storage.result_records import REVIEW_REQUIRED
from grader.storage.results_directory import REPORT, TO_MARK


@click.command("grade")
@sheet_argument
@click.argument("sources", metavar="[SOURCE]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the results go.  [default: results/SHEET]",
)
@click.option("--roster", metavar="CSV", type=FILE, help="The class: a plain list, or the LMS's own export.")
@click.option("-j", "--jobs", metavar="N", type=click.IntRange(1), help="Processes.  [default: all cores]")
@click.option("--no-pages", is_flag=True, help="Write no feedback pages.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")
@click.option("--force", is_flag=True, help="Replace results even if students or other work would be lost.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, min_open=True),
    default=DEFAULT_TIMEOUT_SECONDS,
    help=f"After this long on one answer, a plugin is taken to hang.  [default: {DEFAULT_TIMEOUT_SECONDS:g}]",
)
def command(
    *,
    sheet_path: Path,
    sources: tuple[Path, ...],
    output: Path | None,
    roster: Path | None,
    jobs: int | None,
    no_pages: bool,
    dry_run: bool,
    force: bool,
    timeout: float,
) -> None:
    """Grade a class. Exits with 1 if something requires manual review, whatever the marks.

    A SOURCE is a directory or a zip of ID.yaml files or ID/ directories, a download from Canvas, Moodle or
    Blackboard, or the server's database. Name the late files last. Without a SOURCE, the answers are those
    in the database beside the sheet, and the marks of an exam on paper are in the overrides file.
    """
    sheet = load_sheet_with_warnings(sheet_path)
    output = output or get_default_output_directory(sheet)
    options = BatchOptions(
        output_directory=output,
        roster_path=roster,
        worker_count=jobs or os.process_cpu_count() or 1,
        with_pages=not no_pages,
        dry_run=dry_run,
        force=force,
        timeout_seconds=timeout,
    )
    try:
        summary = grade_class(sheet, sources, options, partial(show_progress, "Grading"))
    except KeyboardInterrupt:
        # Click's status 1 would tell a script that the class has been graded.
        print_warning("Interrupted.")
        raise SystemExit(130) from None
    if summary.history and summary.history.served_source not in (None, sheet.source):
        print_warning(
            f"{sheet.path}: The server last applied another version of this sheet, so its marks may differ."
        )
    for conflict in summary.overwrite_conflicts:
        hint = "" if force else " Pass `--force` to overwrite."
        print_warning(f"{output}: {conflict}{hint}")
    print_text(sanitize_text("\n".join(_format_summary(sheet, summary, options))))
    raise SystemExit(1 if summary.requires_review else 0)


def get_default_output_directory(sheet: Sheet) -> Path:
    """Prefer the directory of a former id, which records the answers that manual marks belong to."""
    paths = [Path("results", make_safe_filename(name)) for name in sheet.stored_names]
    return next((path for path in paths if path.exists()), paths[0])


def _format_summary(sheet: Sheet, summary: BatchSummary, options: BatchOptions) -> Iterator[str]:
    statistics = summary.statistics
    statuses, missing, late = statistics.statuses, statistics.missing, statistics.late
    excused = f"excused: {statuses['excused']}, " if statuses["excused"] else ""
    yield (
        f"{sheet.title}: {statistics.students.count} in the class (graded: {statuses['graded']}, {excused}"
        f"missing: {statuses['missing']}, requires manual review: {statuses[REVIEW_REQUIRED]})"
    )
    if summary.history:
        yield "The marks and extensions from the server's console apply."
    if summary.changes is not None:
        yield f"\nMarks changed for {len(summary.changes)}:" if summary.changes else "No mark changed."
        yield from (f"  {change}" for change in summary.changes)
    yield from format_section(
        "Missing", [f"{row.student}  {row.name}" for row in missing.items], missing.count
    )
    yield from format_section("Late", [f"{row.student}: {notice}" for row, notice in late.items], late.count)
    yield from _format_reviews(summary)
    if count := statistics.unreadable_answers.count:
        yield f"\nAnswers that cannot be read: {count}. They are in {TO_MARK}, and marking them is optional."
    if sheet.settings.late and statistics.untimed_count:
        yield f"\nNo time is known for {statistics.untimed_count} of the submissions, so none has a penalty."
    if summary.page_level not in (None, sheet.settings.feedback):
        yield "\nThe pages hold no solutions, since somebody can still submit. Grade again once nobody can."
    yield from _format_next_steps(sheet, summary, options)


def _format_next_steps(sheet: Sheet, summary: BatchSummary, options: BatchOptions) -> Iterator[str]:
    if options.dry_run:
        yield "\nThis was a dry run, and nothing was written."
        return
    directory = options.output_directory
    yield f"\nThe results are in {directory}. Open {directory / REPORT}"
    if summary.requires_review:
        overrides_path = get_overrides_path(sheet)
        if summary.has_wide_overrides:
            yield f"Fill in {overrides_path}, and grade again. {directory / TO_MARK} lists what is open."
            return
        yield f"Copy the rows of {directory / TO_MARK} to {overrides_path}, fill them in, and grade again."


def _format_reviews(summary: BatchSummary) -> Iterator[str]:
    reviews = summary.statistics.required_reviews
    lines = [
        f"{exercise.id}: {exercise.students_to_mark.count} to mark by hand"
        for exercise in summary.statistics.exercises
        if exercise.students_to_mark.count
    ]
    lines += [f"{unmatched.name}: {unmatched.reason}" for unmatched in summary.unmatched_inputs]
    count = len(lines) + reviews.count
    lines += [
        f"{row.student} {item.exercise_id}".strip() + f": {item.message}" for row, item in reviews.items
    ]
    return format_section("Requires manual review", lines, count)
