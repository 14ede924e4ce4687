"""Lets `grader serve --source` read downloads exactly as `grader grade` does."""

from collections.abc import Sequence
from copy import replace
from functools import partial
from pathlib import Path

from grader.batch.jobs import build_job
from grader.batch.result_diff import PreviousResults
from grader.batch.run import list_staff_paths
from grader.batch.sources.matching import match_submissions
from grader.cli.grade import get_default_output_directory
from grader.policy.manual_marks import NO_OVERRIDES
from grader.sheets.sheet import Sheet
from grader.storage.overrides import Overrides
from grader.storage.results_directory import ResultsDirectory
from grader.storage.roster import Student, read_roster
from grader.storage.student_ids import normalize_student_id
from grader.web.course.people import PeopleFiles
from grader.web.course.submissions import Downloads, Source


def build_source(paths: Sequence[Path], files: PeopleFiles, database_path: Path) -> Source:
    """Return the source of the files in `paths`, except the server's own."""
    return Source([*paths, files.roster_path], partial(_read_downloads, paths, files, database_path))


def _read_downloads(
    paths: Sequence[Path],
    files: PeopleFiles,
    database_path: Path,
    sheet: Sheet,
    roster: Sequence[Student],
    overrides: Overrides,
) -> Downloads:
    output_directory = get_default_output_directory(sheet)
    # Moodle's worksheet has the times of the files, so an enrolled student's row is always the saved one.
    saved_rows = {row.id: row for row in read_roster(files.roster_path, sheet.settings.student_id)}
    roster = [saved_rows.get(row.id, row) for row in roster]
    own_paths = files.roster_path, files.staff_path, database_path
    excluded_paths = list_staff_paths(sheet, overrides, output_directory, *own_paths)
    matched = match_submissions(sheet, paths, roster, overrides, excluded_paths)
    # A row without a hash belongs to the answer that `grade` first applied it to.
    previous = PreviousResults(ResultsDirectory(output_directory), sheet, ignore_damage=True)
    bindings = previous.mark_bindings if previous.sheet in sheet.stored_names else {}
    submissions = {}
    for entry in matched.entries:
        key, submission = normalize_student_id(entry.student.id), build_job(entry, NO_OVERRIDES).submission
        submissions[key] = replace(
            submission, mark_bindings={**bindings.get(key, {}), **submission.mark_bindings}
        )
    return submissions, matched.unmatched_inputs
