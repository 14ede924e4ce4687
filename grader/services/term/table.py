"""Joins the results of several sheets into one row for each student."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from msgspec import Struct

from grader.grading.results import ZERO, GradedResult
from grader.policy.manual_marks import WHOLE_SHEET
from grader.policy.term import SheetScore, compute_term_score
from grader.services.class_report.summary import ResultSummary
from grader.storage.result_records import REVIEW_REQUIRED, StudentRecord, SubmissionStatus
from grader.storage.student_ids import normalize_student_id


class SheetResult(Struct, frozen=True):
    """What the term needs of one student's result on one sheet."""

    student: str
    name: str
    canvas_id: str
    status: SubmissionStatus
    score: SheetScore


@dataclass(frozen=True)
class TermSheet:
    """The results of the class on one sheet."""

    name: str
    title: str
    results: Sequence[SheetResult]

    @cached_property
    def max_score(self) -> Fraction:
        """An exercise that is dropped for some groups lowers only their maximum."""
        return max((result.score.maximum for result in self.results), default=ZERO)


class TermRow(Struct, frozen=True, kw_only=True):
    """One student's term. `score` is out of 100, and `results` has every sheet by its name."""

    student: str
    name: str
    canvas_id: str
    score: Fraction | None
    status: SubmissionStatus
    counted_sheets: Sequence[str]
    results: Mapping[str, SheetResult]

    def list_sheets(self, status: SubmissionStatus) -> list[str]:
        """Return the names of the sheets whose result has `status`."""
        return [name for name, result in self.results.items() if result.status == status]


@dataclass(frozen=True)
class TermTable:
    """`best_count` is None if all sheets count."""

    sheets: Sequence[TermSheet]
    rows: Sequence[TermRow]
    best_count: int | None


def build_term_table(sheets: Iterable[TermSheet], best_count: int | None) -> TermTable:
    """Return a row for each student of any of `sheets`. A sheet without points takes no part."""
    sheets = [sheet for sheet in sheets if sheet.max_score]
    results_by_student: dict[str, dict[str, SheetResult]] = {}
    for sheet in sheets:
        for result in sheet.results:
            results_by_student.setdefault(normalize_student_id(result.student), {})[sheet.name] = result
    rows = [_build_row(sheets, results, best_count) for results in results_by_student.values()]
    return TermTable(sheets, rows, best_count)


def _build_row(
    sheets: Sequence[TermSheet], present: Mapping[str, SheetResult], best_count: int | None
) -> TermRow:
    student = next(iter(present.values())).student
    results = {
        sheet.name: present.get(sheet.name)
        or SheetResult(student, "", "", "missing", _make_final_score(ZERO, sheet.max_score))
        for sheet in sheets
    }
    scores = {name: result.score for name, result in results.items() if result.status != "excused"}
    excused_count = len(results) - len(scores)
    scores = {name: score for name, score in scores.items() if score.maximum}
    term_score = compute_term_score(scores, best_count, excused_count)
    return TermRow(
        student=student,
        name=next((result.name for result in present.values() if result.name), ""),
        canvas_id=next((result.canvas_id for result in present.values() if result.canvas_id), ""),
        score=None if term_score.credit is None else 100 * term_score.credit,
        status="excused" if not scores else REVIEW_REQUIRED if term_score.credit is None else "graded",
        counted_sheets=term_score.counted_sheets,
        results=results,
    )


def reduce_record(record: StudentRecord) -> SheetResult:
    """Return what the term needs of a line of `results.jsonl`."""
    exact, canvas_id = record.exact, record.submission.canvas if record.submission else ""
    maximum = Fraction(exact.max_score if exact else str(record.max_score))
    if record.status == REVIEW_REQUIRED:
        open_ids = {review.exercise for review in record.reviews if review.required}
        score = _bound_score(record, maximum, open_ids | {WHOLE_SHEET} if record.manual else open_ids)
    else:
        score = _make_final_score(Fraction(exact.score) if exact else ZERO, maximum)
    return SheetResult(record.student, record.name, canvas_id, record.status, score)


def reduce_result(result: GradedResult, summary: ResultSummary) -> SheetResult:
    """Return what the term needs of a result that is in memory."""
    if summary.status == REVIEW_REQUIRED:
        open_ids = {item.exercise_id for item in summary.review_items if item.reason.is_required}
        has_total = result.manual_total is not None
        score = _bound_score(result, result.max_score, open_ids | {WHOLE_SHEET} if has_total else open_ids)
    else:
        score = _make_final_score(result.score or ZERO, result.max_score)
    return SheetResult(summary.student, summary.name, "", summary.status, score)


def _make_final_score(points: Fraction, maximum: Fraction) -> SheetScore:
    return SheetScore(points, points, maximum)


def _bound_score(result: StudentRecord | GradedResult, maximum: Fraction, open_ids: set[str]) -> SheetScore:
    """Return the totals between which a marker of the exercises `open_ids` can choose."""
    if WHOLE_SHEET in open_ids:
        return SheetScore(ZERO, maximum, maximum)
    known_points = sum(exercise.score or 0 for exercise in result.exercises if exercise.id not in open_ids)
    open_points = sum(exercise.max_score for exercise in result.exercises if exercise.id in open_ids)
    # The floats of a record stand for short decimals.
    lowest = Fraction(known_points - result.penalty).limit_denominator()
    return SheetScore(
        max(lowest, ZERO),
        min(max(lowest + Fraction(open_points).limit_denominator(), ZERO), maximum),
        maximum,
    )
