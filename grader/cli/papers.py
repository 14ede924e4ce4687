"""What `grader handout` does with `--paper`."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase

from grader.api import listing
from grader.cli.console import CommandError, print_warning, show_progress
from grader.cli.sheet_loading import warn_of_ignored_edits, warn_of_markdown_errors
from grader.render.html.papers import Copy
from grader.services.handouts import check_output_directory, get_key_directory
from grader.services.overrides import get_overrides_path, load_overrides
from grader.services.papers.chromium import BrowserError, find_chromium
from grader.services.papers.copies import (
    PdfOptions,
    find_short_tables,
    plan_copies,
    write_copies,
    write_marks_table,
)
from grader.services.scripts import find_script
from grader.sheets.papers import issue_papers
from grader.sheets.sheet import Sheet
from grader.storage.variant_store import describe_owner, get_version_owner


def hand_out_papers(
    sheet: Sheet,
    directory: Path,
    name_by_student: Mapping[str, str],
    *,
    version_count: int | None,
    reissued_ids: Sequence[str],
    with_keys: bool,
    page_size: str | None,
) -> Iterator[str]:
    """Write the papers, also as PDF if there is a `page_size`. Yield the lines of the summary."""
    check_output_directory(sheet, directory)
    versions = list(ascii_uppercase[: version_count or 0])
    if not (versions or name_by_student):
        versions = sheet.variant_store.versions or ["A"]
    copies = plan_copies(versions, name_by_student)
    owners = [*map(get_version_owner, versions)] or [*name_by_student]
    key_directory = get_key_directory(directory)
    try:
        pdf = PdfOptions(find_chromium(), page_size) if page_size else None
        _issue_problems(sheet, owners, reissued_ids)
        pdf_paths = write_copies(sheet, directory, copies, pdf, show_progress)
        if with_keys:
            keys = list(map(Copy, versions)) or copies
            write_copies(sheet, key_directory, keys, pdf, show_progress, are_keys=True)
    except BrowserError as error:
        raise CommandError(str(error)) from None
    students = f"a named copy for each student ({len(copies):,})" if name_by_student else ""
    dealt = f"version{'s' if len(versions) > 1 else ''} {listing(versions)}" if versions else ""
    yield f"Wrote {', in '.join(filter(None, [students, dealt]))} to {directory}."
    if pdf_paths:
        yield f"Print {listing([str(path) for path in pdf_paths])}."
    if with_keys:
        yield f"Wrote the keys to {key_directory}. They are not for students."
    yield (
        f"What was printed is recorded in {sheet.variant_store.path}. Grading needs that file, "
        "so keep it with the sheet, and keep it from students."
    )
    table_path = write_marks_table(sheet, directory, copies)
    yield f"For the marks, fill in {table_path} and save it as {get_overrides_path(sheet)}."


def _issue_problems(sheet: Sheet, owners: Sequence[str], reissued_ids: Sequence[str]) -> None:
    _protect_marked_papers(sheet, owners, reissued_ids)
    warnings = issue_papers(sheet, owners, reissued_ids)
    if len(owners) > 1 and not sheet.has_variants:
        warnings.append("No exercise has `generate`, so all papers have the same questions.")
    for warning in (*warnings, *find_short_tables(sheet, owners[0])):
        print_warning(warning)
    warn_of_ignored_edits(sheet)
    warn_of_markdown_errors(sheet)


def _protect_marked_papers(sheet: Sheet, owners: Sequence[str], reissued_ids: Sequence[str]) -> None:
    """Refuse to replace the record of a paper whose scripts have been marked."""
    if not sheet.variant_store.paper_owners:
        return
    overrides = load_overrides(sheet)
    scripts = (
        find_script(sheet, student, overrides.get_for_student(student), has_file=False)
        for student in overrides.list_students()
    )
    marked_owners = {script.owner for script in scripts if script}
    for owner in filter(marked_owners.__contains__, owners):
        if changed_ids := reissued_ids or sheet.list_changes_since_printing(owner):
            raise CommandError(
                f"There are marks for the paper of {describe_owner(owner)}, so it was sat, "
                f"and {listing(changed_ids)} would change. For another exam, copy the sheet under a new `id`."
            )
