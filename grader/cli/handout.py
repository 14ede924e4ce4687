"""The `grader handout` command."""

from collections.abc import Sequence
from pathlib import Path

import click

from grader.api import listing, quote_input
from grader.cli.console import (
    DIRECTORY,
    CommandError,
    print_text,
    print_warning,
    sheet_argument,
    show_progress,
)
from grader.cli.sheet_loading import warn_of_ignored_edits, warn_of_markdown_errors
from grader.cli.students import collect_student_ids, collect_students, roster_option, students_option
from grader.render.text import sanitize_text
from grader.services.handouts import (
    get_handout_filenames,
    get_key_directory,
    issue_problems,
    plan_handouts,
    write_handouts,
)
from grader.sheets.loading import load_sheet
from grader.sheets.sheet import Sheet
lazy from grader.cli.papers import hand_out_papers


@click.command("handout")
@sheet_argument
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    required=True,
    type=DIRECTORY,
    help="The directory for the students' files.",
)
@roster_option
@students_option
@click.option(
    "--reissue",
    metavar="EXERCISE",
    multiple=True,
    help="Draw new problems for this exercise or group, for the named students or else for all. Repeatable.",
)
@click.option("--solutions", is_flag=True, help="Also write the worked key, to DIR-solutions.")
@click.option("--paper", is_flag=True, help="Write exam papers with space for the answers instead.")
@click.option(
    "--versions", metavar="N", type=click.IntRange(1, 26), help="With --paper: the versions A, B and so on."
)
@click.option("--pdf", is_flag=True, help="With --paper: also print them, with Chromium or Chrome.")
@click.option(
    "--page-size",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    help="With --pdf.  [default: a4]",
)
def command(
    *,
    sheet_path: Path,
    output: Path,
    roster: Path | None,
    student: tuple[str, ...],
    reissue: tuple[str, ...],
    solutions: bool,
    paper: bool,
    versions: int | None,
    pdf: bool,
    page_size: str | None,
) -> None:
    """Write the questions, the answer template and its schema, for each student if they differ."""
    if (versions or pdf) and not paper:
        raise click.UsageError("--versions and --pdf need --paper.")
    if page_size and not pdf:
        raise click.UsageError("--page-size needs --pdf.")
    # An exercise can change its kind only if it is reissued to everybody.
    sheet = load_sheet(sheet_path, reissued_ids=() if roster or student else reissue)
    reissued_ids = _expand_reissued_ids(sheet, reissue)
    if paper:
        summary = hand_out_papers(
            sheet,
            output,
            collect_students(sheet, roster, student),
            version_count=versions,
            reissued_ids=reissued_ids,
            with_keys=solutions,
            page_size=(page_size or "a4") if pdf else None,
        )
        print_text(sanitize_text("\n".join(summary)))
        return
    issued = sheet.variant_store.students if sheet.has_variants else []
    students = collect_student_ids(sheet, roster, student) if roster or student else issued
    handouts = plan_handouts(sheet, output, students)
    issue_problems(sheet, students, reissued_ids, show_progress)
    warn_of_ignored_edits(sheet)
    warn_of_markdown_errors(sheet)
    for path in write_handouts(sheet, output, handouts, show_progress, with_keys=solutions):
        print_warning(f"{path} was modified, so it was kept. Delete it to get a new template.")

    names = get_handout_filenames(sheet)
    files = listing([names.questions, names.template, names.schema])
    if sheet.has_variants:
        lines = [
            f"Wrote {files} to a directory for each student in {output}.",
            f"Students: {len(students):,} ({len(set(students).difference(issued)):,} new).",
            f"Their problems are recorded in {sheet.variant_store.path}. Grading needs that file, "
            "so keep it with the sheet, and keep it from students.",
        ]
    elif own_directories := [str(output / handout.subdirectory) for handout in handouts if handout.student]:
        lines = [
            f"Wrote {files} to {output}.",
            f"Students with their own deadline get those in {listing(own_directories)} instead.",
        ]
    else:
        lines = [f"Wrote {files} to {output}. Every student gets the same."]
    if reissue:
        lines.append(
            f"Reissued {listing(reissued_ids)}. Answers to the earlier problems require manual review. "
            "Apply this under Settings in the console of any running server, and rebuild any bundle."
        )
    if solutions:
        lines.append(f"Wrote the key to {get_key_directory(output)}. It is not for students.")
    print_text(sanitize_text("\n".join(lines)))


def _expand_reissued_ids(sheet: Sheet, names: Sequence[str]) -> list[str]:
    """Return the exercises and the parts of the groups in `names`, with the parts that depend on them."""
    generated_ids = [exercise.id for exercise in sheet.generated_exercises]
    exercise_ids = []
    for name in names:
        part_ids = [part.id for part in sheet.generated_exercises if part.group and part.group.id == name]
        exercise_ids += [name] if name in generated_ids else part_ids
        if not (name in generated_ids or part_ids):
            raise CommandError(
                f"--reissue {quote_input(name)}: {sheet.path} has no exercise with that id and "
                f"`generate`. Its generated exercises: {listing(map(quote_input, generated_ids)) or 'none'}."
            )
    return sheet.add_dependent_ids(exercise_ids, with_shared=True)
