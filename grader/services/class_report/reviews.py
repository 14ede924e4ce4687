"""Lists what a marker must or may review in one result."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from grader.api import Finding
from grader.grading.results import GradedExercise, GradedResult, ReviewReason
from grader.storage.result_records import REVIEW_REQUIRED, SubmissionStatus

_MAX_FINDINGS_IN_MESSAGE = 4


class ReviewItem(Struct, frozen=True):
    """`exercise_id` is empty for the submission as a whole, and then `filename` says where that is."""

    exercise_id: str
    reason: ReviewReason
    message: str
    filename: str = ""


def list_review_items(result: GradedResult) -> list[ReviewItem]:
    """Return at most one item for the submission, followed by at most one for each exercise."""
    return [] if result.is_excused else [*_find_submission_item(result), *_find_exercise_items(result)]


def get_submission_status(result: GradedResult, items: Sequence[ReviewItem]) -> SubmissionStatus:
    """Return the `status` column of `grades.csv` for a result with those review `items`."""
    if result.is_excused:
        return "excused"
    if any(item.reason.is_required for item in items):
        return REVIEW_REQUIRED
    return "missing" if result.is_missing and not result.complete else "graded"


def list_review_findings(result: GradedResult) -> list[Finding]:
    """Return the findings that explain why the submission as a whole requires review."""
    findings = [review.finding for review in result.reviews]
    if findings and not result.is_graded:
        findings += [finding for finding in result.file_findings if finding not in findings]
    return findings


def format_finding(finding: Finding) -> str:
    """Return the message of `finding`, after its line if it has one."""
    return f"Line {finding.line}: {finding.message}" if finding.line else str(finding.message)


def _find_submission_item(result: GradedResult) -> Iterator[ReviewItem]:
    if not result.reviews:
        return
    sentences = [
        format_finding(finding) for finding in list_review_findings(result)[:_MAX_FINDINGS_IN_MESSAGE]
    ]
    if result.unmatched_count:
        blank_ids = ", ".join(exercise.id for exercise in result.exercises if exercise.status == "blank")
        sentences.append(f"Blank: {blank_ids}. Give the exercise a score, or write a comment here to accept.")
    yield ReviewItem("", result.reviews[0].reason, " ".join(sentences), ", ".join(result.filenames))


def _find_exercise_items(result: GradedResult) -> Iterator[ReviewItem]:
    for exercise in result.exercises:
        reason = exercise.review_reason
        if (
            reason
            and (result.is_graded or result.is_missing)
            and (result.manual_total is None or reason is ReviewReason.ANSWER_CHANGED)
        ):
            message = _describe_reason(exercise)
            if exercise.marking_scheme:
                message += f" Rubric: {'; '.join(exercise.describe_marking_scheme())}."
            yield ReviewItem(exercise.id, reason, message)


def _describe_reason(exercise: GradedExercise) -> str:
    match exercise.review_reason:
        case ReviewReason.MANUAL_KIND:
            return "Requires manual review."
        case ReviewReason.UNMARKED:
            return "The script has no mark for this exercise. Enter 0 if it was not attempted."
        case ReviewReason.PLUGIN_ERROR:
            return f"The plugin failed: {exercise.error_detail}"
        case ReviewReason.AMBIGUOUS_MARK:
            return exercise.error_detail
        case ReviewReason.ANSWER_CHANGED:
            return str(exercise.warnings[-1].message)
        case ReviewReason.AMBIGUOUS:
            return format_finding(max(exercise.read_errors, key=lambda error: error.is_ambiguous))
        case ReviewReason.UNREADABLE:
            return f"Cannot be read; marking it is optional. {format_finding(exercise.read_errors[0])}"
        case _:
            return str(exercise.findings[0].message)
