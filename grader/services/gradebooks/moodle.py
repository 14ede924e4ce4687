"""Fills in Moodle's grading worksheet, and predicts which rows its import will skip without notice."""

from collections.abc import Sequence
from contextlib import suppress
from copy import replace
from pathlib import Path

import msgspec

from grader.api import listing, quote_input, suggest_spelling
from grader.services.gradebooks.grades import (
    GradebookExport,
    GradebookMatch,
    are_equal_grades,
    format_scaled_score,
)
from grader.services.gradebooks.moodle_feedback import build_feedback_zip, merge_comment
from grader.storage.csv_files import CsvFile
from grader.storage.filenames import make_safe_filename
from grader.storage.files import replace_file
from grader.storage.moodle_worksheet import WorksheetColumns, find_worksheet_columns, is_english
from grader.storage.results_directory import PAGES, ResultsDirectory

FEEDBACK_ZIP = "feedback-for-moodle.zip"
_HISTORY = ".moodle-exports.json"
_ALLOW_UPDATING = "tick “Allow updating records that have been modified more recently in Moodle”"
_WORDS_FOR_NO = frozenset(
    "no nein non não nee nej nei nie ne nem nu ei ez nē nav jo hayır tidak không όχι нет ні не "  # noqa: SIM905
    "いいえ 否 아니오 아니요 ไม่ لا לא خیر नहीं".split()
)

type _History = dict[str, list[str]]
"""By participant number, the grading times of the worksheets in which an export changed that row."""


def fill_moodle_worksheet(
    table: CsvFile,
    matches: Sequence[GradebookMatch],
    grade_heading: str | None,
    directory: ResultsDirectory | None,
) -> GradebookExport:
    """Fill the grades and comments. Write the zip of feedback pages and the export history to `directory`."""
    columns = _find_columns(table, grade_heading)
    assert columns.grade is not None and columns.maximum is not None
    if columns.groups and any(match.grade.student_id == match.grade.lms_id for match in matches):
        message = "The download has the groups' numbers. Grade again with this worksheet as `--roster`."
        raise table.make_error(table.header.line, message)
    export = GradebookExport(heading=table.header.cells[columns.grade])
    cells_by_line, filled, modified = {}, [], []
    for match in matches:
        row, grade = match.row, match.grade
        if row.get_cell(columns.editable).casefold() in _WORDS_FOR_NO:
            export.skipped_students.append(
                (grade.student_id, "Locked: Moodle says that the grade cannot be changed.")
            )
            continue
        cells = {columns.grade: format_scaled_score(table, grade, row, columns.maximum)}
        is_modified = not are_equal_grades(row.get_cell(columns.grade), cells[columns.grade])
        if columns.comments is not None and grade.comment:
            cells[columns.comments] = merge_comment("".join(row.cells[columns.comments :][:1]), grade.comment)
            is_modified |= cells[columns.comments] != row.get_cell(columns.comments)
        export.record_grade(grade.student_id, row.get_cell(columns.grade), cells[columns.grade])
        cells_by_line[row.line] = cells
        filled.append(match)
        if is_modified:
            modified.append(match)
    export.data = table.with_cells(cells_by_line)
    if directory is None:
        export.notes.append(f"If a grade has changed in Moodle since this download, {_ALLOW_UPDATING}.")
        return export
    history = _read_history(directory.path / _HISTORY)
    export.notes += _predict_skipped_rows(table, columns, filled, history)
    export.notes += _write_feedback_zip(directory, filled)
    for match in modified:
        times = history.setdefault(match.student.moodle_id, [])
        times[:] = sorted({*times, match.row.get_cell(columns.graded)})
    replace_file(directory.path / _HISTORY, msgspec.json.encode(history))
    return export


def _find_columns(table: CsvFile, grade_heading: str | None) -> WorksheetColumns:
    columns = find_worksheet_columns(table)
    if grade_heading:
        grade = table.find_column(grade_heading)
        if grade is None:
            suggestion = suggest_spelling(grade_heading, table.header.cells)
            raise table.make_error(
                table.header.line, f"There is no column {quote_input(grade_heading)}. {suggestion}"
            )
        return replace(
            columns,
            grade=grade,
            maximum=columns.maximum if is_english(table) and columns.maximum else grade + 1,
        )
    if columns.grade is None or columns.maximum is None:
        raise table.make_error(
            table.header.line,
            "The columns of the grade and its maximum are not found. Name the first with `--column`. "
            "An assignment graded on a scale cannot be filled in.",
        )
    return columns


def _read_history(path: Path) -> _History:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=dict[str, list[str]])
    return {}


def _predict_skipped_rows(
    table: CsvFile, columns: WorksheetColumns, matches: Sequence[GradebookMatch], history: _History
) -> list[str]:
    notes = []
    stale_ids = [
        match.grade.student_id
        for match in matches
        if match.row.get_cell(columns.graded) in history.get(match.student.moodle_id, ())
    ]
    if stale_ids:
        notes.append(
            "This worksheet is older than the last export. If that was uploaded, Moodle will skip the "
            f"rows of {listing(stale_ids, max_count=20)}. Download the worksheet again, or {_ALLOW_UPDATING}."
        )
    if not is_english(table) and any(match.row.get_cell(columns.graded).strip("-") for match in matches):
        notes.append(f"Moodle may skip graded rows, since their times are translated: {_ALLOW_UPDATING}.")
    if columns.editable is not None and len({match.row.get_cell(columns.editable) for match in matches}) > 1:
        heading = quote_input(table.header.cells[columns.editable])
        notes.append(f"The column {heading} says that some rows are locked. Moodle will skip those.")
    return notes


def _write_feedback_zip(directory: ResultsDirectory, matches: Sequence[GradebookMatch]) -> list[str]:
    page_names = set(directory.read_manifest().pages)
    pages = [
        (match.student, (directory.path / PAGES / name).read_bytes())
        for match in matches
        if (name := f"{make_safe_filename(match.grade.student_id)}.html") in page_names
    ]
    path = directory.path / FEEDBACK_ZIP
    if not pages:
        path.unlink(missing_ok=True)  # An earlier export's pages would contradict these grades.
        return []
    replace_file(path, build_feedback_zip(pages))
    return [f"For “Upload feedback files in a zip”: {path}"]
