"""The totals of the term, and the downloads of the marks of the term or of one sheet."""

from copy import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import request
from werkzeug.exceptions import UnprocessableEntity

from grader.services.class_report.records import build_student_record
from grader.services.class_report.spreadsheets import format_grades_header, format_grades_row
from grader.services.freshness import build_manifest
from grader.services.gradebooks.export import fill_gradebook
from grader.services.term.outputs import TERM_MANIFEST, build_term_record, format_term_grades
from grader.services.term.table import TermSheet, TermTable, build_term_table, reduce_result
from grader.storage.csv_files import CsvFile
from grader.storage.errors import InputFileError, format_diagnostic
from grader.storage.filenames import make_safe_filename
from grader.storage.result_records import StudentRecord
from grader.storage.results_directory import Manifest
from grader.storage.roster import read_class_table
from grader.web.console.access import summarize_access
from grader.web.console.layout import get_requested_sheet
from grader.web.console.routing import ActionResponse, File, Form, register_action, register_page
from grader.web.course.served_sheet import ServedSheet
from grader.web.course.staff_view import StaffView
from grader.web.routes.context import get_app_context
lazy from grader.web.lti.status import list_linked_sheets  # It needs the extra `lti`.


@register_page("term")
def get_term(staff: StaffView) -> dict[str, object]:
    """Show the table of `grader term` for the served sheets."""
    open_names = [
        served.sheet.name for served in _list_term_sheets(staff) if summarize_access(staff, served).open_count
    ]
    return {"served": get_requested_sheet(staff), "table": _build_table(staff), "open_names": open_names}


@register_action("download-marks")
def download_marks(staff: StaffView, form: Form) -> ActionResponse:
    """Return the `grades.csv` of the sheet or of the term."""
    if not _is_for_term():
        served = get_requested_sheet(staff)
        name, exercise_count = served.sheet.name, len(served.sheet.exercises)
        rows = (format_grades_row(result.summary, exercise_count) for result in staff.list_results(served))
        text = format_grades_header(served.sheet) + "".join(rows)
    else:
        name, text = TERM_MANIFEST.sheet, format_term_grades(_build_table(staff))
    return ActionResponse(
        download=File(f"{make_safe_filename(name)}-grades.csv", text.encode(errors="replace"))
    )


@register_action("fill-gradebook")
def fill_uploaded_gradebook(staff: StaffView, form: Form) -> ActionResponse:
    """Do what `grader export` does, for the sheet or for the term."""
    if not (upload := form.files.get("gradebook")):
        raise UnprocessableEntity("Choose the file that Canvas or Moodle exported.")
    manifest, records = _list_records(staff)
    try:
        export = fill_gradebook(
            _read_upload(upload),
            records,
            manifest,
            form.get("column", "").strip() or None,
            with_late_penalty="without-penalty" not in form,
        )
    except InputFileError as error:
        messages = (format_diagnostic(Path(upload.name), finding) for finding in error.findings)
        raise UnprocessableEntity("\n".join(messages)) from None
    download = File(f"{make_safe_filename(manifest.sheet)}-filled.csv", export.data)
    return ActionResponse(export.format_summary(), download=download, is_persistent=True)


def _is_for_term() -> bool:
    return request.args.get("scope") == "term"


def _list_term_sheets(staff: StaffView) -> list[ServedSheet]:
    tool = get_app_context().lti
    return list_linked_sheets(tool, staff) if tool else staff.list_sheets()


def _build_table(staff: StaffView) -> TermTable:
    text = request.args.get("best", "").strip()
    if text and not (text.isdecimal() and len(text) < 4 and int(text)):
        raise UnprocessableEntity("The number of sheets that count must be a whole number from 1 to 999.")
    sheets = (
        TermSheet(
            served.sheet.name,
            served.sheet.title,
            [reduce_result(result.result, result.summary) for result in staff.list_results(served)],
        )
        for served in _list_term_sheets(staff)
    )
    return build_term_table(sheets, int(text) if text else None)


def _list_records(staff: StaffView) -> tuple[Manifest, list[StudentRecord]]:
    served = get_requested_sheet(staff)
    manifest = build_manifest(served.sheet)
    if not _is_for_term():
        return manifest, [build_student_record(row.result, row.summary) for row in staff.list_results(served)]
    records = list(map(build_term_record, _build_table(staff).rows))
    return replace(TERM_MANIFEST, student_id=manifest.student_id), records


def _read_upload(upload: File) -> CsvFile:
    with TemporaryDirectory() as directory:
        path = Path(directory, "gradebook")
        path.write_bytes(upload.content)
        return read_class_table(path, None)
