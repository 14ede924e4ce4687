"""Finds and reads the overrides of a sheet, and reports those that would be ignored."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from grader.api import Finding, quote_input
from grader.sheets.sheet import Sheet
from grader.sheets.sidecars import has_sheet_named
from grader.storage.errors import InputFileError
from grader.storage.override_rows import read_override_table
from grader.storage.overrides import Overrides, OverridesContext, read_overrides
from grader.storage.student_ids import normalize_student_id
lazy from grader.services.attempts.history_file import read_history

_SUFFIXES = (".overrides.csv", ".overrides.xlsx")
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".overrides", "")
_MAX_REPORTED_ERRORS = 20


class UnmatchedInput(Struct, frozen=True):
    """A file, or a row of the overrides, that belongs to no student. `is_file` marks a submitted file."""

    name: str
    reason: str
    is_file: bool = True


def list_overrides_paths(sheet_path: Path, sheet_names: Iterable[str]) -> list[Path]:
    """Return the paths at which a sheet's overrides may be, in order of precedence."""
    names = dict.fromkeys([sheet_path.stem, *sheet_names])
    return [sheet_path.with_name(f"{name}{suffix}") for name in names for suffix in _SUFFIXES]


def get_overrides_path(sheet: Sheet) -> Path:
    """Return the path of the overrides file beside `sheet`, which need not exist."""
    paths = list_overrides_paths(sheet.path, sheet.stored_names)
    return next((path for path in paths if path.exists()), paths[0])


def load_overrides(sheet: Sheet, database_path: Path | None = None) -> Overrides:
    """Read the overrides file, and the history in `database_path` or else in the database beside `sheet`."""
    overrides, path = load_overrides_file(sheet), database_path or get_default_database_path(sheet)
    if path.exists():
        overrides.history = read_history(path, sheet)
    return overrides


def get_default_database_path(sheet: Sheet) -> Path:
    """Return where `grader serve` keeps its database without `--database`."""
    return sheet.path.with_name("attempts.sqlite")


def load_overrides_file(sheet: Sheet, *, strict: bool = True) -> Overrides:
    """Read the overrides of `sheet`. Raise `InputFileError` if they are unusable, or are under an old name.

    With `strict`, an invalid row raises too. Otherwise it is only listed in `errors`.
    """
    path = get_overrides_path(sheet)
    if not path.exists() and (orphan := _find_orphaned_overrides(sheet)):
        message = (
            f"These overrides belong to no sheet in this directory. If they are for {sheet.path.name}, "
            f"rename them to {sheet.path.stem}.overrides{orphan.suffix}. Otherwise move them elsewhere."
        )
        raise InputFileError(orphan, [Finding("overrides", message)])
    max_scores = {exercise.id: exercise.points for exercise in sheet.exercises}
    due = sheet.settings.due
    zone, versions = due.tzinfo if due else None, sheet.variant_store.versions
    overrides = read_overrides(path, OverridesContext(max_scores, sheet.resolve_exercise_id, zone, versions))
    if strict and overrides.errors:
        raise InputFileError(path, overrides.errors[:_MAX_REPORTED_ERRORS])
    return overrides


def list_override_problems(
    sheet: Sheet, overrides: Overrides, student_ids: Iterable[str]
) -> list[UnmatchedInput]:
    """Return the files and rows of overrides that have no effect on the class of `student_ids`."""
    filename = overrides.path.name
    reason = f"This file looks like overrides, but only {filename} is read. Merge or move it."
    problems = [
        UnmatchedInput(path.name, reason, is_file=False) for path in _find_lookalikes(sheet, overrides.path)
    ]
    problems += [
        UnmatchedInput(f"{filename}:{error.line}", error.message, is_file=False) for error in overrides.errors
    ]
    present = set(map(normalize_student_id, student_ids)) if overrides.by_student else set()
    for key, student_overrides in overrides.by_student.items():
        if key not in present:
            reason = (
                f"{quote_input(student_overrides.student)} is not in this class, so the row does nothing."
            )
            reason += " Without a file, a student must be on the roster."
            if padded_id := next((other for other in sorted(present) if other.lstrip("0") == key), None):
                reason += f" Has a spreadsheet dropped the zeros of {quote_input(padded_id)}?"
            problems.append(UnmatchedInput(f"{filename}:{student_overrides.line}", reason, is_file=False))
    return problems


def _find_lookalikes(sheet: Sheet, overrides_path: Path) -> Iterator[Path]:
    names = "|".join(re.escape(name) for name in (sheet.path.name, sheet.path.stem, *sheet.stored_names))
    pattern = rf"(?i)(?:copy of )?(?:(?:{names})[ ._-]*)?over+ide|over+ides?[ ._-]*(?:{names})\b"
    for path in sorted(sheet.path.parent.iterdir()):
        is_lookalike = (
            re.match(pattern, path.name) and path.suffix.lower() in _TABLE_SUFFIXES and path.is_file()
        )
        if is_lookalike and not _have_same_rows(path, overrides_path):
            yield path


def _have_same_rows(first: Path, second: Path) -> bool:
    """Return True for one file, or for a workbook and the CSV file that was saved from it."""
    with suppress(InputFileError, OSError):
        return first.samefile(second) or _list_filled_cells(first) == _list_filled_cells(second)
    return False


def _list_filled_cells(path: Path) -> list[dict[str, str]]:
    table = read_override_table(path)
    return [
        {heading: text for column, heading in enumerate(table.headings) if (text := row.get_cell(column))}
        for row in table.iter_rows()
    ]


def _find_orphaned_overrides(sheet: Sheet) -> Path | None:
    """Return an overrides file beside `sheet` that no sheet has as its file name or id."""
    directory = sheet.path.parent
    paths = sorted(path for suffix in _SUFFIXES for path in directory.glob(f"[!.~]*{suffix}"))
    return next(
        (path for path in paths if not has_sheet_named(directory, path.name.rpartition(".overrides")[0])),
        None,
    )
