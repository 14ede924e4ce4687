"""Matches the final grades of a class run to a gradebook's rows, and scales them to its maximum."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from grader.api import Unreadable, parse_number, quote_input
from grader.grading.results import ReviewReason
from grader.render.scores import round_score
from grader.storage.csv_files import CsvFile, CsvRow
from grader.storage.errors import InputFileError
from grader.storage.result_records import StudentRecord
from grader.storage.roster import (
    RosterFormat,
    Student,
    detect_roster_format,
    find_id_column,
    iter_student_rows,
)
from grader.storage.student_ids import normalize_student_id

_MAX_REASONS = 3


@dataclass(frozen=True)
class ExportedGrade:
    """One student's grade. `credit` is None if it is not final, and then `skip_reason` says why."""

    student_id: str
    lms_id: str
    """The student's number in the LMS, if the file came from there."""
    credit: Fraction | None
    skip_reason: str = ""
    comment: str = ""
    is_excused: bool = False


@dataclass(frozen=True)
class GradebookMatch:
    """A final grade and the one row that it belongs in."""

    grade: ExportedGrade
    student: Student
    row: CsvRow


@dataclass
class GradebookExport:
    """The file to import, and what staff need to know about it."""

    data: bytes = b""
    heading: str = ""
    filled_count: int = 0
    changes: list[tuple[str, str]] = field(default_factory=list)
    """The students whose cell had another grade, each with `old → new`."""
    skipped_students: list[tuple[str, str]] = field(default_factory=list)
    """The students whose cell is not filled, each with the reason."""
    notes: list[str] = field(default_factory=list)

    def record_grade(self, student_id: str, old_text: str, new_text: str) -> None:
        """Count a filled cell, and list it if it had another grade."""
        self.filled_count += 1
        if old_text not in ("", new_text) and not are_equal_grades(old_text, new_text):
            self.changes.append((student_id, f"{old_text} → {new_text}"))

    def format_summary(self) -> str:
        """Return what was filled in, changed and skipped, and the notes."""
        lines = [f"Marks filled in under `{self.heading}`: {self.filled_count}"]
        for title, students in (("Changed", self.changes), ("Not filled in", self.skipped_students)):
            if students:
                lines += [f"{title}:", *(f"  {student_id}: {detail}" for student_id, detail in students)]
        return "\n".join([*lines, *self.notes])


def are_equal_grades(first: str, second: str) -> bool:
    """Return True if two cells hold the same number."""
    with suppress(Unreadable):
        return parse_number(first) == parse_number(second)
    return False


def build_exported_grade(
    record: StudentRecord, lms: RosterFormat, *, with_late_penalty: bool
) -> ExportedGrade:
    """Return the grade of `record`, which has a credit only if nothing requires review."""
    submission = record.submission
    lms_id = "" if submission is None else submission.canvas if lms == "canvas" else submission.moodle
    if record.status == "excused":
        reason = "Excused. A worksheet cannot say so: exclude the grade in the gradebook."
        return ExportedGrade(record.student, lms_id, None, reason, is_excused=lms == "canvas")
    reviews = [review for review in record.reviews if review.required]
    score = record.exact.score if record.exact else ""
    if not with_late_penalty and submission and submission.score_before_penalty:
        score = submission.score_before_penalty
        reviews = [review for review in reviews if review.reason != ReviewReason.LATE_UNKNOWN]
    elif not with_late_penalty and record.penalty and not reviews:
        reason = "These results lack the score before the late penalty. Run `grader grade` again."
        return ExportedGrade(record.student, lms_id, None, reason)
    if reviews or record.exact is None:
        messages = [
            f"{review.exercise}: {review.message}" if review.exercise else review.message
            for review in reviews
        ]
        return ExportedGrade(record.student, lms_id, None, " ".join(messages[:_MAX_REASONS]) or "Missing.")
    if max_score := Fraction(record.exact.max_score):
        return ExportedGrade(record.student, lms_id, Fraction(score) / max_score)
    return ExportedGrade(
        record.student, lms_id, None, "The sheet is out of 0, so there is no score to scale."
    )


def match_rows(
    table: CsvFile, grades: Sequence[ExportedGrade], id_heading: str | None
) -> tuple[list[GradebookMatch], list[tuple[str, str]]]:
    """Return the rows to fill, and all other students with the reason. Raise if no row has a result."""
    rows_by_student, skipped_students = _group_rows(table, grades, id_heading)
    matches = []
    for grade in grades:
        rows = rows_by_student.get(grade.student_id, [])
        if len(rows) != 1:
            reason = "Has several rows in the gradebook." if rows else "Not in the gradebook."
            skipped_students.append((grade.student_id, reason))
        elif grade.credit is None and not grade.is_excused:
            skipped_students.append((grade.student_id, grade.skip_reason))
        else:
            matches += rows
    return matches, skipped_students


def _group_rows(
    table: CsvFile, grades: Sequence[ExportedGrade], id_heading: str | None
) -> tuple[dict[str, list[GradebookMatch]], list[tuple[str, str]]]:
    is_canvas, id_column = detect_roster_format(table) == "canvas", None
    with suppress(InputFileError):
        id_column = find_id_column(table, id_heading)
    # A download that was graded without a roster has the LMS's numbers as its ids.
    by_id = {
        normalize_student_id(grade.student_id): grade for grade in grades if grade.student_id != grade.lms_id
    }
    by_lms_id = {grade.lms_id: grade for grade in grades if grade.lms_id}
    rows_by_student: dict[str, list[GradebookMatch]] = {}
    skipped_students = []
    for student, row in iter_student_rows(table, id_column):
        lms_id = student.canvas_id if is_canvas else student.moodle_id
        grade = by_lms_id.get(lms_id) or by_id.get(normalize_student_id(student.id))
        if grade is None:
            skipped_students.append((student.id or student.name, "Not among the results."))
        elif grade.lms_id in ("", lms_id):
            rows_by_student.setdefault(grade.student_id, []).append(GradebookMatch(grade, student, row))
        else:
            raise table.make_error(
                row.line,
                f"{quote_input(grade.student_id)} has the number {lms_id} here, but {grade.lms_id} in the "
                "download. Is this the export of another assignment or course?",
            )
    if not rows_by_student:
        message = f"No row belongs to a graded student. {_suggest_id_column(table, by_id)}"
        raise table.make_error(table.header.line, message)
    return rows_by_student, skipped_students


def _suggest_id_column(table: CsvFile, student_ids: Container[str]) -> str:
    for row in table.iter_rows():
        for column, heading in enumerate(table.header.cells):
            if normalize_student_id(row.get_cell(column)) in student_ids:
                return f"Their ids are in the column {quote_input(heading)}: pass that as `--student-id`."
    return "None of its columns holds their ids."


def format_scaled_score(table: CsvFile, grade: ExportedGrade, maximum_row: CsvRow, column: int) -> str:
    """Scale `grade` to the maximum in that cell, with two decimals and the cell's decimal separator."""
    text = maximum_row.get_cell(column)
    try:
        maximum = parse_number(text)
    except Unreadable as error:
        message = f"The assignment's maximum cannot be read. {error} A scale cannot be filled in."
        raise table.make_error(maximum_row.line, message) from None
    assert grade.credit is not None
    if maximum <= 0 and grade.credit:
        raise table.make_error(
            maximum_row.line, f"The assignment is out of {text}, so no score can be scaled to it."
        )
    # Moodle silently skips a grade above the maximum, so rounding must not exceed it.
    hundredths = min(int(round_score(100 * grade.credit * maximum, 0)), int(100 * maximum))
    return f"{hundredths // 100}{',' if ',' in text else '.'}{hundredths % 100:02}"
