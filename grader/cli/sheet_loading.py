"""Loads a sheet for a command, and prints its warnings."""

from pathlib import Path

from grader.api import listing
from grader.cli.console import print_warning
from grader.sheets.loading import load_sheet
from grader.sheets.sheet import Sheet, SheetInstance
from grader.storage.errors import format_diagnostic
from grader.storage.variant_store import describe_owner
lazy from grader.services.markdown_validation import validate_markdown

_MAX_CHECKED_PAPERS = 26


def load_sheet_with_warnings(path: Path) -> Sheet:
    """Load the sheet at `path`, and warn of edits that do not apply to issued problems."""
    sheet = load_sheet(path)
    warn_of_ignored_edits(sheet)
    for owner in sheet.variant_store.paper_owners[:_MAX_CHECKED_PAPERS]:
        if changed_ids := sheet.list_changes_since_printing(owner):
            print_warning(
                f"{sheet.path}: {listing(changed_ids)} changed after the paper of {describe_owner(owner)} "
                "was printed. Undo the change, or print the papers again if nobody has sat them."
            )
            break
    return sheet


def warn_of_ignored_edits(sheet: Sheet) -> None:
    """Print a warning for each edit that does not apply to the problems that were issued."""
    for warning in sheet.find_ignored_edits():
        print_warning(format_diagnostic(sheet.path, warning))


def warn_of_markdown_errors(sheet: Sheet) -> None:
    """Print a warning for each formula or picture that pages cannot show."""
    for error in validate_markdown(sheet):
        print_warning(format_diagnostic(sheet.path, error))


def load_sheet_instance(path: Path, student: str | None) -> tuple[Sheet, SheetInstance]:
    """Return the sheet at `path` and the exercises of `student`, or sample problems if that is None."""
    sheet = load_sheet_with_warnings(path)
    if sheet.has_variants and not student:
        print_warning("Each student has their own problems, and these are a sample. Name one with --student.")
    elif sheet.has_variants and not (sheet.settings.seed or sheet.variant_store.students):
        print_warning("No problems are issued yet, and `grader handout` will issue different ones.")
    return sheet, sheet.get_instance(student)
