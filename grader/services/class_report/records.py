"""The line of `results.jsonl` for one student, which gradebook exports read."""

from typing import Any

from msgspec.structs import replace

from grader.grading.results import ZERO, GradedExercise, GradedResult, ReviewReason
from grader.render.record import build_exercise_record, build_submission_fields
from grader.services.class_report.summary import ResultSummary
from grader.storage.result_records import ExerciseRecord, ReviewRecord, StudentRecord, SubmissionRecord


def build_student_record(result: GradedResult, summary: ResultSummary, **source_fields: Any) -> StudentRecord:
    """Return the record of `result`. `source_fields` go to its `SubmissionRecord`."""
    submission = SubmissionRecord(
        ", ".join(result.filenames),
        result.file_hash,
        score_before_penalty=_format_score_before_penalty(result),
        **source_fields,
    )
    return StudentRecord(
        **build_submission_fields(result),
        exercises=[_build_exercise_record(exercise) for exercise in result.exercises],
        name=summary.name,
        submission=None if result.is_missing or (result.script and not result.filenames) else submission,
        status=summary.status,
        reviews=tuple(
            ReviewRecord(item.exercise_id, item.reason.value, item.message, item.reason.is_required)
            for item in summary.review_items
        ),
        manual=result.manual_total is not None,
        comment=result.comment,
        late_notice=summary.late_notice,
        mark_bindings=result.mark_bindings or None,
        version=result.script.version if result.script else "",
    )


def _build_exercise_record(exercise: GradedExercise) -> ExerciseRecord:
    record = build_exercise_record(exercise)
    if exercise.has_manual_mark or exercise.passed:
        # The next run compares the hash to say why a score changed.
        return replace(record, manual=exercise.has_manual_mark, answer_hash=exercise.answer_hash)
    return record


def _format_score_before_penalty(result: GradedResult) -> str:
    reasons = {review.reason for review in result.reviews}
    if not (result.penalty or reasons) or reasons - {ReviewReason.LATE_UNKNOWN}:
        return ""
    score = replace(result, penalty=ZERO).score
    return "" if score is None else str(score)
