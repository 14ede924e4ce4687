"""The one pipeline from a student's files to their marks, which every interface calls."""

from collections.abc import Collection, Mapping, Sequence
from copy import replace
from datetime import datetime
from functools import partial

from msgspec import Struct

from grader.api import Finding, Message, listing, quote_input
from grader.grading.answer_field import make_error_result, make_result, require_problem_review
from grader.grading.instance import ExerciseInstance
from grader.grading.results import ZERO, GradedResult, ParsedAnswer, Review, ReviewReason
from grader.grading.stages import Staged, join_stages
from grader.policy.manual_marks import (
    NO_OVERRIDES,
    WHOLE_SHEET,
    StudentOverrides,
    bind_marks,
    rename_bindings,
)
from grader.services.adjustments import apply_deadline, apply_exercise_rules, apply_manual_marks
from grader.services.check import GradeFunction, grade_answer_file_in_stages
from grader.services.file_selection import CandidateFile, hash_files, select_answer_file
from grader.services.legacy_hashes import migrate_answer_hashes
from grader.services.scripts import apply_script, find_script
from grader.sheets.sheet import Sheet
lazy from grader.policy.attempts import Attempt
lazy from grader.policy.drafts import Draft


class Submission(Struct, frozen=True):
    """The files that one student submitted together. No `candidates` means that nothing was submitted."""

    student: str | None
    candidates: Sequence[CandidateFile] = ()
    filenames: Sequence[str] = ()
    """The names of all submitted files, also of those that cannot hold answers."""
    submitted: datetime | None = None
    is_marked_late: bool = False
    """For a source that says that the submission is late, but not when it was made."""
    extension: datetime | None = None
    """The student's own due time on the platform."""
    aliases: Sequence[str] = ()
    """Other ids of the student, which the file may name."""
    group: Sequence[str] = ()
    """The ids of all students who share the file. It may answer the problems of any of them."""
    reviews: Sequence[Review] = ()
    """What the source leaves uncertain. A marker's comment or total resolves these."""
    changed_exercise_ids: Collection[str] = ()
    """The exercises whose problem changed after the student answered them."""
    mark_bindings: Mapping[str, str] = frozendict()
    """The `GradedResult.mark_bindings` that the source stored. They take precedence over the overrides'."""
    draft_exercise_ids: Sequence[str] = ()
    """The exercises whose answer is a draft that was saved but not submitted."""
    answer_hash_salts: Mapping[str, str] = frozendict()
    """By exercise id. A salt tells an answer from the same text for an earlier problem."""
    uncounted_answers: Sequence[Attempt | Draft] = ()
    """The stored answers that have used no attempt. Their scores may have to be hidden."""


def grade_submission_in_stages(
    sheet: Sheet,
    submission: Submission,
    overrides: StudentOverrides = NO_OVERRIDES,
    grade: GradeFunction = ExerciseInstance.grade_answer,
) -> Staged[GradedResult]:
    """Select the answer file, apply `grade` to each answer, then apply the deadline and manual marks."""
    script = find_script(sheet, submission.student, overrides, has_file=bool(submission.candidates))
    if submission.candidates:
        student = submission.student
        if script and script.version:
            submission = replace(submission, aliases=[*submission.aliases, student or ""])
            student = script.owner
        grade_file = partial(
            grade_answer_file_in_stages,
            sheet,
            student=student,
            grade=grade,
            aliases=submission.aliases,
            group=submission.group,
        )
        result = yield from select_answer_file(
            sheet, student, submission.candidates, submission.filenames, grade_file
        )
        if submission.changed_exercise_ids and result.is_graded:
            exercises = [
                require_problem_review(exercise)
                if exercise.id in submission.changed_exercise_ids
                else exercise
                for exercise in result.exercises
            ]
            result = replace(result, exercises=exercises)
        if sheet.has_variants and result.is_graded:
            result = _salt_answer_hashes(result, _compute_reissue_salts(sheet, result))
        if submission.draft_exercise_ids:
            result = _add_draft_finding(result, submission.draft_exercise_ids)
    else:
        result = _make_missing_result(sheet, submission.student)
    if script:
        result = apply_script(sheet, replace(result, student=submission.student), script)
    return _apply_overrides(sheet, submission, overrides, result)


grade_submission = join_stages(grade_submission_in_stages)


def record_failed_submission(
    sheet: Sheet, submission: Submission, overrides: StudentOverrides, error_detail: str
) -> GradedResult:
    """Return the result of a submission for which not even the problems could be made. Calls no plugin."""
    if not (submission.candidates or find_script(sheet, submission.student, overrides, has_file=False)):
        return grade_submission(sheet, submission, overrides)
    exercises = [make_error_result(exercise, error_detail) for exercise in sheet.exercises]
    filenames = [candidate.name for candidate in submission.candidates]
    result = GradedResult(sheet.name, sheet.title, submission.student, exercises, filenames=filenames)
    return _apply_overrides(sheet, submission, overrides, result)


def _apply_overrides(
    sheet: Sheet, submission: Submission, overrides: StudentOverrides, result: GradedResult
) -> GradedResult:
    graded_files = [candidate for candidate in submission.candidates if candidate.name in result.filenames]
    result = replace(result, file_hash=hash_files(graded_files))
    if overrides.is_excused:
        result = replace(result, is_excused=True)
    result = _salt_answer_hashes(result, submission.answer_hash_salts)
    if overrides.exercise_rules:
        result = apply_exercise_rules(result, overrides)
    if submission.candidates and not result.script:
        extension = max(filter(None, (overrides.due, submission.extension)), default=None)
        submitted = overrides.submitted or submission.submitted
        result = apply_deadline(
            result, sheet.settings, extension, submitted, is_marked_late=submission.is_marked_late
        )
    if submission.reviews:
        result = _add_source_reviews(result, submission.reviews, is_time_known=bool(overrides.submitted))
    if not overrides.marks:
        return result
    answer_hashes = {exercise.id: exercise.answer_hash for exercise in result.exercises}
    stored_bindings = {
        **rename_bindings(overrides.bindings, sheet.resolve_exercise_id),
        **rename_bindings(submission.mark_bindings, sheet.resolve_exercise_id),
    }
    overrides = replace(overrides, bindings=stored_bindings)
    overrides, bindings = bind_marks(overrides, answer_hashes | {WHOLE_SHEET: result.file_hash})
    if len(graded_files) == 1 and isinstance(data := graded_files[0].content, bytes):
        overrides = migrate_answer_hashes(overrides, result.exercises, data)
    return apply_manual_marks(replace(result, mark_bindings=bindings), overrides)


def _compute_reissue_salts(sheet: Sheet, result: GradedResult) -> dict[str, str]:
    """Salt the answers to reissued exercises, so that no manual mark for an earlier problem applies."""
    instance = sheet.get_instance(result.problem_owner)
    reissued_ids = set[str]().union(*instance.changed_exercise_ids.values())
    return {
        exercise.id: f"{problem.problem_id} {exercise.review_reason is ReviewReason.PROBLEM_CHANGED}"
        for problem, exercise in zip(instance.exercises, result.exercises, strict=True)
        if exercise.id in reissued_ids
    }


def _salt_answer_hashes(result: GradedResult, salts: Mapping[str, str]) -> GradedResult:
    if not salts:
        return result
    exercises = [
        replace(
            exercise, answer=ParsedAnswer(exercise.answer.node, exercise.answer.value, salts[exercise.id])
        )
        if exercise.answer and exercise.id in salts
        else exercise
        for exercise in result.exercises
    ]
    return replace(result, exercises=exercises)


def _add_draft_finding(result: GradedResult, exercise_ids: Sequence[str]) -> GradedResult:
    message = Message(
        "No answer was submitted for {exercises}, so the last draft that was saved on time is graded.",
        exercises=listing(map(quote_input, exercise_ids)),
    )
    return replace(result, file_findings=[*result.file_findings, Finding("draft-graded", message)])


def _add_source_reviews(
    result: GradedResult, reviews: Sequence[Review], *, is_time_known: bool
) -> GradedResult:
    if is_time_known:
        reviews = [review for review in reviews if review.reason is not ReviewReason.LATE_UNKNOWN]
    findings = [*result.file_findings, *(review.finding for review in reviews)]
    return replace(result, file_findings=findings, reviews=[*result.reviews, *reviews])


def _make_missing_result(sheet: Sheet, student: str | None) -> GradedResult:
    exercises = [make_result(exercise, "blank", ZERO) for exercise in sheet.exercises]
    finding = Finding("missing", Message("No file was submitted."))
    return GradedResult(
        sheet.name, sheet.title, student, exercises, [finding], is_graded=False, is_missing=True
    )
