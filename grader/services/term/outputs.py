"""A term's table as a spreadsheet, as a page, and as the records that a gradebook export reads."""

from grader.render.scores import round_score
from grader.services.term.table import SheetResult, TermRow, TermTable
from grader.storage.csv_files import escape_formula, format_csv_line
from grader.storage.result_records import (
    FORMAT,
    REVIEW_REQUIRED,
    ExactScores,
    ReviewRecord,
    StudentRecord,
    SubmissionRecord,
)
from grader.storage.results_directory import Manifest
lazy from grader.render.html import get_environment

TERM_MANIFEST = Manifest(sheet="term", title="Term", is_term=True)
_MAX_SCORE = 100
_FIRST_HEADINGS, _LAST_HEADINGS = ("student", "score", "max_score"), ("counted", "missing", "status", "name")


def format_term_grades(table: TermTable) -> str:
    """Return `grades.csv`. A heading that would occur twice is put in brackets."""
    sheet_headings = [
        f"({sheet.name})" if sheet.name in _FIRST_HEADINGS + _LAST_HEADINGS else escape_formula(sheet.name)
        for sheet in table.sheets
    ]
    header = format_csv_line([*_FIRST_HEADINGS, *sheet_headings, *_LAST_HEADINGS])
    return header + "".join(map(_format_row, table.rows))


def _format_row(row: TermRow) -> str:
    texts = ", ".join(row.counted_sheets), ", ".join(row.list_sheets("missing")), row.status, row.name
    score = None if row.score is None else round_score(row.score)
    cells = map(_format_cell, row.results.values())
    return format_csv_line(
        [escape_formula(row.student), score, _MAX_SCORE, *cells, *map(escape_formula, texts)]
    )


def _format_cell(result: SheetResult) -> float | str:
    if result.status == "graded":
        return round_score(result.score.lowest)
    return "EX" if result.status == "excused" else ""


def build_term_record(row: TermRow) -> StudentRecord:
    """Return `row` as a sheet's result, without Moodle's number, which differs between assignments."""
    open_sheets = row.list_sheets(REVIEW_REQUIRED) if row.status == REVIEW_REQUIRED else []
    return StudentRecord(
        format=FORMAT,
        sheet=TERM_MANIFEST.sheet,
        student=row.student,
        name=row.name,
        score=None if row.score is None else round_score(row.score),
        max_score=_MAX_SCORE,
        complete=row.score is not None,
        exact=None if row.score is None else ExactScores(str(row.score), str(_MAX_SCORE)),
        findings=(),
        exercises=(),
        submission=SubmissionRecord("", "", canvas=row.canvas_id),
        status=row.status,
        reviews=[ReviewRecord(name, "pending", "Requires manual review.") for name in open_sheets],
    )


def render_term_report(table: TermTable) -> str:
    """Return `report.html`."""
    environment = get_environment("grader.services.term", "grader.services.class_report")
    return environment.get_template("term_report.html").render(table=table)
