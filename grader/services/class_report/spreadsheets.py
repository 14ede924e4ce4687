"""The rows of `grades.csv` and `to-mark.csv`."""

from collections.abc import Iterator

from grader.grading.results import GradedResult, ReviewReason
from grader.render.scores import round_score
from grader.services.class_report.reviews import ReviewItem
from grader.services.class_report.summary import ResultSummary
from grader.services.overrides import UnmatchedInput
from grader.sheets.sheet import Sheet
from grader.storage.csv_files import escape_formula, format_csv_line
from grader.storage.override_rows import TO_MARK_COLUMNS

_MAX_CELL_LENGTH = 30_000  # Excel's limit is 32,767 characters.
TO_MARK_HEADER = format_csv_line(TO_MARK_COLUMNS)


def format_grades_header(sheet: Sheet) -> str:
    """Return the header of `grades.csv`. A heading that would occur twice is put in brackets."""
    ids = [
        f"({exercise_id})" if exercise_id in ("score", "max_score") else escape_formula(exercise_id)
        for exercise_id in sheet.exercise_ids
    ]
    extras = [f"({name})" if name in ids else name for name in ("late_penalty", "status", "name")]
    return format_csv_line(["student", "score", "max_score", *ids, *extras])


def format_grades_row(summary: ResultSummary, exercise_count: int) -> str:
    """Return a student's row of `grades.csv`."""
    scores = summary.scores or [None] * exercise_count
    numbers = summary.score, summary.max_score, *scores, summary.penalty or None
    return format_csv_line(
        [escape_formula(summary.student), *numbers, summary.status, escape_formula(summary.name)]
    )


def format_to_mark_rows(summary: ResultSummary, result: GradedResult) -> str:
    """Return a row for each review item. Among the overrides it has no effect until it is filled in."""
    return "".join(row for item in summary.review_items for row in _format_item_rows(item, summary, result))


def format_unmatched_row(unmatched: UnmatchedInput) -> str:
    """Return the row of `to-mark.csv` for an input that belongs to no student."""
    if unmatched.is_file:
        return _format_row(reason=unmatched.reason, file=unmatched.name)
    return _format_row(reason=f"{unmatched.name}: {unmatched.reason}")


def _format_item_rows(item: ReviewItem, summary: ResultSummary, result: GradedResult) -> Iterator[str]:
    cells = {"student": summary.student, "exercise": item.exercise_id, "reason": item.message}
    if item.exercise_id:
        [exercise] = [exercise for exercise in result.exercises if exercise.id == item.exercise_id]
        max_score = str(round_score(exercise.max_score))
        yield _format_row(
            **cells, answer_hash=exercise.answer_hash, max_score=max_score, answer=exercise.answer_text
        )
        return
    text = "\n".join(review.text for review in result.reviews if review.text)
    answer = text or (item.filename and f"See {item.filename}")
    yield _format_row(**cells, answer_hash=result.file_hash, max_score=str(summary.max_score), answer=answer)
    if item.reason is ReviewReason.SEVERAL_FILES:
        for filename in result.filenames:
            yield _format_row(
                reason=f"To choose this file, put {summary.student} under `student`.", file=filename
            )


def _format_row(**cells: str) -> str:
    texts = (cells.get(column, "")[:_MAX_CELL_LENGTH].replace("\0", "\ufffd") for column in TO_MARK_COLUMNS)
    return format_csv_line([escape_formula(text) for text in texts])
