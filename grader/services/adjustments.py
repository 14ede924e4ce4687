"""Applies the late penalty and manual marks to a result."""

from collections.abc import Sequence
from copy import replace
from datetime import datetime

from grader.api import Finding, Message, PluralMessage, join_sentences, listing, quote_input, show_number
from grader.grading.results import (
    MANUAL_REVIEW_STATUSES,
    ONE,
    ZERO,
    GradedExercise,
    GradedResult,
    Review,
    ReviewReason,
    Status,
)
from grader.policy.late_penalty import LatePenalty, LatePolicy, compute_late_penalty
from grader.policy.manual_marks import (
    WHOLE_SHEET,
    ManualMark,
    ScoringRule,
    StudentOverrides,
    select_manual_mark,
)
from grader.policy.schedule import PolicySettings, compute_due_time

_MARKED_MANUALLY = Finding("marked-by-hand", Message("A marker gave this score."))
_ANSWER_CHANGED = Finding(
    "answer-changed", Message("The answer has changed since it was marked, so it requires manual review.")
)
_FILE_CHANGED = Finding(
    "answer-changed", Message("The file has changed since it was marked, so it requires manual review.")
)
_LATE_UNKNOWN = Finding(
    "late-unknown",
    Message("The submission is late, but its time is not known, so no penalty is applied yet."),
)
_DROPPED = Finding("dropped", Message("This exercise does not count toward the total."))
_FULL_MARKS = Finding("full-marks", Message("Everybody gets full marks for this exercise."))
_TOTAL_BEFORE_DROP = (
    "An exercise is dropped, so the total in the overrides file may be out of either maximum. "
    "Give the total in the console."
)
_NEEDS_A_SCORE = (ReviewReason.NOT_GRADED, ReviewReason.SEVERAL_FILES)
"""The reviews of a submission that a comment does not resolve."""


def apply_deadline(
    result: GradedResult,
    settings: PolicySettings,
    extension: datetime | None,
    submitted: datetime | None,
    *,
    is_marked_late: bool,
) -> GradedResult:
    """Deduct the late penalty. `is_marked_late` matters only if `submitted` is unknown."""
    if submitted:
        penalty = compute_late_penalty(settings.late, compute_due_time(settings, extension), submitted)
        if penalty is None:
            return result
        notice = Finding(
            "late", _describe_penalty(penalty, settings.late), witness={"days": penalty.day_count}
        )
        return replace(result, penalty=penalty.fraction * result.max_score, late_notice=notice)
    if not is_marked_late:
        return result
    if extension and extension != settings.due and compute_due_time(settings, extension) == extension:
        message = Message("The submission is marked late. There is an extension, so no penalty is applied.")
    elif settings.late is None:
        message = Message("The submission is marked late. The sheet sets no penalty.")
    else:
        review = Review(ReviewReason.LATE_UNKNOWN, _LATE_UNKNOWN)
        return replace(result, late_notice=_LATE_UNKNOWN, reviews=[*result.reviews, review])
    return replace(result, late_notice=Finding("late", message))


def _describe_penalty(penalty: LatePenalty, policy: LatePolicy | None) -> str:
    lateness = PluralMessage(
        "Submitted {count} day late.", "Submitted {count} days late.", count=penalty.day_count
    )
    cost: Message
    if policy is None:
        cost = Message("The sheet sets no penalty.")
    elif penalty.is_past_limit:
        cost = PluralMessage(
            "The limit is {count} day, so the score is 0.",
            "The limit is {count} days, so the score is 0.",
            count=policy.max_days or 0,
        )
    else:
        cost = Message("This costs {percentage}% of the sheet's marks.", percentage=100 * penalty.fraction)
    return join_sentences(lateness, cost)


def apply_exercise_rules(result: GradedResult, overrides: StudentOverrides) -> GradedResult:
    """Take dropped exercises out of the score and the maximum, and give others their full marks."""
    rules = overrides.exercise_rules
    if result.is_missing and not overrides.marks:
        rules = {key: rule for key, rule in rules.items() if rule == "dropped"}
    return replace(
        result, exercises=[_apply_rule(exercise, rules.get(exercise.id)) for exercise in result.exercises]
    )


def _apply_rule(exercise: GradedExercise, rule: ScoringRule | None) -> GradedExercise:
    if rule is None:
        return exercise
    if not exercise.is_final or rule == "full-marks":
        # These findings would contradict the score, or announce a review that will not happen.
        exercise = replace(exercise, status="submitted", read_errors=(), warnings=(), grading_findings=())
    exercise = replace(exercise, review_reason=None, marking_scheme=frozendict(), error_detail="")
    if rule == "dropped":
        return replace(exercise, score=ZERO, max_score=ZERO, warnings=[*exercise.warnings, _DROPPED])
    return replace(
        exercise, status="correct", score=exercise.max_score, credit=ONE, criteria={}, warnings=[_FULL_MARKS]
    )


def apply_manual_marks(result: GradedResult, overrides: StudentOverrides) -> GradedResult:
    """Apply the marks in `overrides`, and drop the reviews that they resolve."""
    rules = overrides.exercise_rules
    exercises = [
        exercise if exercise.id in rules else _mark_exercise(exercise, overrides.list_marks(exercise.id))
        for exercise in result.exercises
    ]
    # A score for a blank exercise accounts for one text under an unknown key.
    rescued_count = sum(
        before.status == "blank" and after.has_manual_mark
        for before, after in zip(result.exercises, exercises, strict=True)
    )
    result = replace(
        result, exercises=exercises, unmatched_count=max(0, result.unmatched_count - rescued_count)
    )
    if not result.unmatched_count:
        result = _drop_reviews(result, (ReviewReason.UNMATCHED_TEXT,))
    is_marked = [exercise.has_manual_mark for exercise in exercises if exercise.id not in rules]
    # Without a file, the exercises that have no mark are blank.
    if any(is_marked) and (all(is_marked) or result.is_missing):
        result = _drop_reviews(replace(result, is_graded=True), _NEEDS_A_SCORE)
    return _mark_submission(
        result, overrides.list_marks(WHOLE_SHEET), has_dropped_exercise="dropped" in rules.values()
    )


def _drop_reviews(result: GradedResult, reasons: Sequence[ReviewReason]) -> GradedResult:
    return replace(result, reviews=[review for review in result.reviews if review.reason not in reasons])


def _mark_submission(
    result: GradedResult, marks: Sequence[ManualMark], *, has_dropped_exercise: bool
) -> GradedResult:
    if not marks:
        return result
    mark = select_manual_mark(marks, result.file_hash)
    if mark is None:
        review = Review(ReviewReason.FILE_CHANGED, _FILE_CHANGED)
        return replace(
            result, file_findings=[*result.file_findings, _FILE_CHANGED], reviews=[*result.reviews, review]
        )
    is_out_of_old_maximum = has_dropped_exercise and mark.score is not None and not mark.author
    if ambiguity := _describe_ambiguity(mark) or (_TOTAL_BEFORE_DROP if is_out_of_old_maximum else ""):
        review = Review(ReviewReason.AMBIGUOUS_MARK, Finding("ambiguous-mark", ambiguity))
        return replace(result, reviews=[*result.reviews, review])
    result = replace(result, comment=mark.comment, unmatched_count=0)
    if mark.score is None:
        return replace(
            result, reviews=[review for review in result.reviews if review.reason in _NEEDS_A_SCORE]
        )
    # A manual total is final, so it takes no penalty.
    return replace(result, manual_total=mark.score, penalty=ZERO, late_notice=None, reviews=())


def _mark_exercise(exercise: GradedExercise, marks: Sequence[ManualMark]) -> GradedExercise:
    if not marks:
        return exercise
    mark = select_manual_mark(marks, exercise.answer_hash)
    if mark is None:
        return _require_new_mark(exercise, had_score=any(mark.score is not None for mark in marks))
    if ambiguity := _describe_ambiguity(mark):
        exercise = replace(exercise, error_detail=ambiguity, review_reason=ReviewReason.AMBIGUOUS_MARK)
        return replace(exercise, status="pending", score=None, credit=None)
    if mark.score is None:
        is_resolved = exercise.review_reason is ReviewReason.UNREADABLE
        return replace(
            exercise, comment=mark.comment, review_reason=None if is_resolved else exercise.review_reason
        )
    credit = mark.score / exercise.max_score if exercise.max_score else ONE
    status: Status = "correct" if credit == 1 else "partial" if credit else "wrong"
    if credit == 1 or exercise.status in MANUAL_REVIEW_STATUSES:
        # These findings would contradict the mark, or announce a review that has taken place.
        exercise = replace(exercise, read_errors=(), warnings=(), grading_findings=())
    return replace(
        exercise,
        status=status,
        score=mark.score,
        credit=credit,
        criteria=mark.criteria,
        warnings=[*exercise.warnings, _MARKED_MANUALLY],
        comment=mark.comment,
        review_reason=None,
        has_manual_mark=True,
    )


def _describe_ambiguity(mark: ManualMark) -> str:
    """Return why the score of `mark` cannot be applied, or "" if it can."""
    if (row := mark.conflicting_row) and row.score is not None and mark.score is not None:
        return (
            f"The console has the score {show_number(mark.score)}, and line {row.line} of the overrides file "
            f"has {show_number(row.score)}. Mark it again in the console, or remove the row."
        )
    if mark.unmarked_criteria:
        return (
            f"The rubric has gained {listing(map(quote_input, mark.unmarked_criteria))} since it was marked."
        )
    return "It was marked while it was worth no points." if mark.predates_points else mark.ambiguity


def _require_new_mark(exercise: GradedExercise, *, had_score: bool) -> GradedExercise:
    """Return the result of an answer whose manual marks were all given to other answers."""
    if exercise.review_reason is ReviewReason.PROBLEM_CHANGED:
        return exercise
    was_final = exercise.is_final
    exercise = replace(
        exercise, warnings=[*exercise.warnings, _ANSWER_CHANGED], review_reason=ReviewReason.ANSWER_CHANGED
    )
    if had_score or not was_final:
        return replace(exercise, status="pending", score=None, credit=None)
    return exercise
