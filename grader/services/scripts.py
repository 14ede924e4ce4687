"""The result of an exam that was sat on paper, before the markers' scores are applied."""

from collections.abc import Sequence, Set
from copy import replace

from grader.api import Finding, Message
from grader.grading.answer_field import make_result, require_problem_review
from grader.grading.exercise import Exercise
from grader.grading.results import GradedExercise, GradedResult, ReviewReason, Script
from grader.policy.manual_marks import StudentOverrides
from grader.sheets.sheet import Sheet
from grader.storage.variant_store import get_version_owner

_UNKNOWN_VERSION = Finding(
    "unknown-version", Message("The version of this script was not recorded, so its questions are not shown.")
)
_UNTYPED_SOURCE = Finding(
    "earlier-part",
    Message(
        "This answer may follow from an earlier one that was not typed in, so it requires manual review."
    ),
)


def find_script(
    sheet: Sheet, student: str | None, overrides: StudentOverrides, *, has_file: bool
) -> Script | None:
    """Return the paper that `student` sat, or None if nothing shows that they sat one."""
    if student is None or (overrides.version is None and (has_file or not overrides.marks)):
        return None
    store = sheet.variant_store
    if overrides.version is None and not (overrides.has_wide_row or store.paper_owners):
        return None
    if overrides.version:
        return Script(overrides.version, get_version_owner(overrides.version))
    if sheet.get_printed_problem_ids(student) or (student in store and not store.versions):
        return Script("", student)
    if len(store.versions) == 1:
        return Script(store.versions[0], get_version_owner(store.versions[0]))
    return Script("", None if sheet.has_variants else student)


def apply_script(sheet: Sheet, result: GradedResult, script: Script) -> GradedResult:
    """Return `result` with each exercise yet to be marked, unless its answer was typed in."""
    if result.is_missing:
        result = replace(result, is_missing=False, is_graded=True, file_findings=())
    changed_ids = sheet.list_changes_since_printing(script.owner) if script.owner else []
    untyped_ids = {graded.id for graded in result.exercises if graded.status == "blank"}
    exercises = [
        _apply_to_exercise(exercise, graded, untyped_ids, changed_ids)
        for exercise, graded in zip(sheet.exercises, result.exercises, strict=True)
    ]
    findings = [*result.file_findings, *([] if script.owner else [_UNKNOWN_VERSION])]
    if changed_ids:
        message = Message(
            "The sheet has changed since this paper was printed, so these questions may differ: {exercises}.",
            exercises=", ".join(changed_ids),
        )
        findings.append(Finding("changed-since-printing", message))
    return replace(result, exercises=exercises, file_findings=findings, script=script)


def _apply_to_exercise(
    exercise: Exercise, graded: GradedExercise, untyped_ids: Set[str], changed_ids: Sequence[str]
) -> GradedExercise:
    if exercise.id in untyped_ids:
        return make_result(exercise, "pending", None, review_reason=ReviewReason.UNMARKED)
    if exercise.id in changed_ids:
        return require_problem_review(graded)
    if graded.status in ("wrong", "partial") and not untyped_ids.isdisjoint(exercise.source_ids):
        reason, findings = ReviewReason.EARLIER_PART, [_UNTYPED_SOURCE]
        return make_result(
            exercise, "pending", None, review_reason=reason, warnings=findings, answer=graded.answer
        )
    return graded
