"""Finds what replacing the results in a directory would lose. `grade` refuses each unless it is forced."""

from collections.abc import Iterator, Mapping

from grader.api import listing, quote_input
from grader.batch.result_diff import PreviousResults
from grader.batch.sources.matching import SubmissionSet
from grader.sheets.sheet import Sheet
from grader.storage.errors import InputFileError
from grader.storage.filenames import make_safe_filename
from grader.storage.override_rows import read_override_rows
from grader.storage.overrides import Overrides
from grader.storage.results_directory import (
    GRADES,
    MANIFEST,
    PAGES,
    RECORDS,
    REPORT,
    TO_MARK,
    ResultsDirectory,
)


def find_overwrite_conflicts(
    sheet: Sheet,
    directory: ResultsDirectory,
    previous: PreviousResults,
    submissions: SubmissionSet,
    overrides: Overrides,
) -> Iterator[str]:
    """Yield a message for each conflict."""
    manifest = directory.read_manifest()
    if previous.sheet and previous.sheet not in sheet.stored_names:
        yield (
            f"These are the results of the sheet {quote_input(previous.sheet)}, "
            f"not of {quote_input(sheet.name)}. "
            f"If the sheet was renamed, add `former_ids: [{previous.sheet}]` to it."
        )
        return
    # Without an `id`, week1/sheet.yaml and week2/sheet.yaml have the same name.
    if not sheet.settings.id and manifest.title not in ("", sheet.title):
        yield f"These are the results of {quote_input(manifest.title)}, not of {quote_input(sheet.title)}."
        return
    if (
        manifest.overrides
        and not overrides.path.exists()
        and (sheet.path.parent / manifest.overrides).exists()
    ):
        yield f"These results took marks from {manifest.overrides}. Rename it to {overrides.path.name}."
    yield from _describe_dropped_students(previous, submissions)
    if foreign_files := _list_foreign_files(directory, previous, submissions):
        names = listing(map(quote_input, foreign_files))
        yield f"`grader grade` did not write {names}, and would replace it."
    for name in (GRADES, TO_MARK):
        for lock_name in (f".~lock.{name}#", f"~${name}"):
            if (directory.path / lock_name).exists():
                yield f"{name} is open in a spreadsheet. Close it, or delete {lock_name} if it is not."
    if lines := _list_uncopied_lines(directory, overrides):
        yield (
            f"{TO_MARK} has been filled in (line {listing(map(str, lines))}), but each run replaces it. "
            f"Copy those rows to {overrides.path} first."
        )


def _describe_dropped_students(previous: PreviousResults, submissions: SubmissionSet) -> Iterator[str]:
    absent = previous.list_removed_students(entry.student.id for entry in submissions.entries if entry.files)
    if not absent:
        return
    # Nobody is dropped whose file now counts under another id, or is ignored on purpose.
    used_files = {
        *submissions.ignored_files,
        *(file.name for entry in submissions.entries for file in entry.files),
    }
    unmatched_files = {unmatched.name for unmatched in submissions.unmatched_inputs}
    file_by_student = {
        student: getattr(previous.read_record(student).submission, "file", "") for student in absent
    }
    dropped = {student: file for student, file in file_by_student.items() if file not in used_files}
    if names := [quote_input(student) for student, file in dropped.items() if file in unmatched_files]:
        yield f"Graded before: {listing(names)}. Their files now match nobody on the roster."
    if names := [quote_input(student) for student, file in dropped.items() if file not in unmatched_files]:
        yield (
            f"Graded before, but in none of these sources: {listing(names)}. "
            "Name every source at once, the late files too."
        )


def _list_foreign_files(
    directory: ResultsDirectory, previous: PreviousResults, submissions: SubmissionSet
) -> list[str]:
    manifest, names = directory.read_manifest(), []
    if not manifest.sheet:
        names += [MANIFEST] if previous.sheet else [MANIFEST, RECORDS, GRADES, TO_MARK, REPORT]
    foreign_files = [name for name in names if (directory.path / name).exists()]
    if (manifest.sheet or not previous.sheet) and (directory.path / PAGES).is_dir():
        other_pages = {path.name for path in (directory.path / PAGES).iterdir()}.difference(manifest.pages)
        new_pages = (
            f"{make_safe_filename(entry.student.id)}.html" for entry in submissions.entries if other_pages
        )
        foreign_files += [f"{PAGES}/{name}" for name in new_pages if name in other_pages]
    return foreign_files


def _list_uncopied_lines(directory: ResultsDirectory, overrides: Overrides) -> list[int]:
    try:
        rows = read_override_rows(directory.path / TO_MARK)
    except InputFileError:
        return []
    return [row.line for row in rows if not _is_copied(row.cells, overrides)]


def _is_copied(cells: Mapping[str, str], overrides: Overrides) -> bool:
    if cells["file"] and (cells["student"] or cells["comment"]):
        return cells["file"] in overrides.students_by_filename
    student_overrides = overrides.get_for_student(cells["student"])
    if cells["due"] or cells["submitted"]:
        return bool(student_overrides.due or student_overrides.submitted)
    if cells["score"] or cells["comment"]:
        exercise_id = cells["exercise"].casefold()
        hashes = [
            mark.answer_hash for mark in student_overrides.marks if mark.exercise_id.casefold() == exercise_id
        ]
        return cells["answer_hash"] in hashes or "" in hashes
    return True
