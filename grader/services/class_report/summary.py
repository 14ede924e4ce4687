"""What the class report and the spreadsheets need of one result. Unlike the result, it can be pickled."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from grader.grading.results import FROM_OWN_ANSWER, FROM_SOLUTION, GradedExercise, GradedResult
from grader.render.scores import round_score
from grader.services.class_report.reviews import (
    ReviewItem,
    format_finding,
    get_submission_status,
    list_review_findings,
    list_review_items,
)
from grader.storage.result_records import SubmissionStatus

MAX_EXCERPT_LENGTH = 600


class IncorrectAnswer(Struct, frozen=True):
    """An answer that lost marks, with one message for each code of its findings."""

    exercise_index: int
    message_by_code: Mapping[str, str]
    answer_hash: str
    excerpt: str


class ResultSummary(Struct, frozen=True):
    """One student's rounded scores, incorrect answers and review items."""

    student: str
    name: str
    status: SubmissionStatus
    score: float | None
    max_score: float
    penalty: float
    scores: Sequence[float | None]
    """By exercise. Empty, like `statuses`, if the file was not graded."""
    statuses: Sequence[str]
    incorrect_answers: Sequence[IncorrectAnswer]
    review_items: Sequence[ReviewItem]
    late_notice: str
    notes: Sequence[str]
    """What staff may want to know, but need not act on."""
    is_time_known: bool
    unscored_indexes: Sequence[int] = ()
    """The exercises that are worth no points for this student, such as dropped ones."""


def summarize_result(
    result: GradedResult, name: str, file_notes: Sequence[str] = (), *, is_time_known: bool = True
) -> ResultSummary:
    """Summarize the result of the student called `name`. `file_notes` are about their other files."""
    exercises = result.exercises if result.is_graded else ()
    review_items, score = list_review_items(result), result.score
    statuses = [exercise.status for exercise in exercises]
    review_findings = list_review_findings(result)
    late_notice = result.late_notice if result.late_notice not in review_findings else None
    notes = [
        format_finding(finding)
        for finding in result.findings
        if finding not in review_findings
        and finding is not late_notice
        and not (result.is_missing and finding in result.file_findings)
    ]
    notes += file_notes
    if statuses and statuses.count("blank") == len(statuses):
        notes.append("Every answer is blank.")
    return ResultSummary(
        student=result.student or "",
        name=name,
        status=get_submission_status(result, review_items),
        score=None if score is None else round_score(score),
        max_score=round_score(result.max_score),
        penalty=round_score(result.penalty),
        scores=[
            round_score(exercise.score) if exercise.is_final and exercise.score is not None else None
            for exercise in exercises
        ],
        statuses=statuses,
        incorrect_answers=list(_find_incorrect_answers(exercises)),
        review_items=review_items,
        late_notice=str(late_notice.message) if late_notice else "",
        notes=notes,
        is_time_known=is_time_known,
        unscored_indexes=[index for index, exercise in enumerate(result.exercises) if not exercise.max_score],
    )


def _find_incorrect_answers(exercises: Sequence[GradedExercise]) -> Iterator[IncorrectAnswer]:
    for index, exercise in enumerate(exercises):
        if exercise.status in ("wrong", "partial", "invalid") and exercise.is_final:
            warnings = exercise.warnings[:-1] if exercise.has_manual_mark else exercise.warnings
            findings = [*exercise.read_errors, *exercise.grading_findings, *warnings]
            message_by_code = {
                finding.code: str(finding.message)
                for finding in reversed(findings)
                if finding.code not in (FROM_OWN_ANSWER, FROM_SOLUTION)
            }
            text = exercise.answer_text
            yield IncorrectAnswer(
                index, message_by_code, text and exercise.answer_hash, text[:MAX_EXCERPT_LENGTH]
            )
