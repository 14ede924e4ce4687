"""Exports the final grades in a results directory into one column of a gradebook."""

from collections.abc import Iterable
from copy import replace
from pathlib import Path

from grader.messages.languages import use_language
from grader.services.freshness import require_current_results
from grader.services.gradebooks.canvas import fill_canvas_gradebook
from grader.services.gradebooks.grades import GradebookExport, build_exported_grade, match_rows
from grader.services.gradebooks.moodle import fill_moodle_worksheet
from grader.services.gradebooks.moodle_feedback import format_comment
from grader.storage.csv_files import CsvFile
from grader.storage.result_records import StudentRecord
from grader.storage.results_directory import Manifest, ResultsDirectory
from grader.storage.roster import detect_roster_format, find_id_column, read_class_table

_WITH_PENALTY = (
    "The grades include the sheet's late penalty. If the Canvas course has a late policy of its own, "
    "it deducts again: then export with `--no-late-penalty`."
)
_WITHOUT_PENALTY = "The grades do not include the sheet's late penalty."
_UNCHECKED = (
    "These results are from version 0.1.0, and do not record their inputs. "
    "If the sheet or the overrides have changed since, run `grader grade` and export again."
)


def export_grades(
    results_path: Path,
    gradebook_path: Path,
    column_name: str | None = None,
    id_heading: str | None = None,
    *,
    with_late_penalty: bool = True,
) -> GradebookExport:
    """Return the file to import. Raise `InputFileError` for outdated results or an ambiguous gradebook."""
    directory = ResultsDirectory(results_path)
    with directory.lock():
        require_current_results(directory)
        table, manifest = read_class_table(gradebook_path, id_heading), directory.read_manifest()
        export = fill_gradebook(
            table,
            directory.iter_records(),
            manifest,
            column_name,
            id_heading,
            with_late_penalty=with_late_penalty,
            directory=directory,
        )
    if not manifest.inputs:
        export.notes.append(_UNCHECKED)
    return export


def fill_gradebook(
    table: CsvFile,
    records: Iterable[StudentRecord],
    manifest: Manifest,
    column_name: str | None,
    id_heading: str | None = None,
    *,
    with_late_penalty: bool,
    directory: ResultsDirectory | None = None,
) -> GradebookExport:
    """Fill `table` from `records`. `directory` has their feedback pages and the history of their exports."""
    lms = detect_roster_format(table)
    if lms == "plain":
        raise table.make_error(
            table.header.line, "This is neither a Canvas gradebook nor a Moodle grading worksheet."
        )
    if lms == "moodle" and not with_late_penalty:
        raise table.make_error(
            table.header.line, "`--no-late-penalty` is for Canvas, and this is a Moodle worksheet."
        )
    if manifest.is_term and not with_late_penalty:
        raise table.make_error(
            table.header.line, "`--no-late-penalty` does not apply to the totals of a term."
        )
    if id_heading:
        find_id_column(table, id_heading)  # Raises if there is no such column.
    elif manifest.student_id and table.find_column(manifest.student_id) is not None:
        id_heading = manifest.student_id
    with_comments = lms == "moodle" and manifest.feedback != "format"
    grades, sheet_name = [], manifest.sheet
    for record in records:
        grade, sheet_name = (
            build_exported_grade(record, lms, with_late_penalty=with_late_penalty),
            record.sheet,
        )
        with use_language(manifest.language):
            grades.append(replace(grade, comment=format_comment(record)) if with_comments else grade)
    matches, skipped_students = match_rows(table, grades, id_heading)
    if lms == "canvas":
        names = [column_name] if column_name else [manifest.title or sheet_name, sheet_name]
        export = fill_canvas_gradebook(table, matches, names)
        export.notes.append(_WITH_PENALTY if with_late_penalty else _WITHOUT_PENALTY)
    else:
        export = fill_moodle_worksheet(table, matches, column_name, directory)
    export.skipped_students += skipped_students
    return export
