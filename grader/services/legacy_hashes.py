"""Migrates the answer hashes in overrides that were written with version 0.1.0.

That version cut an essay at `#`, rejected tab indentation and replaced the bytes that are not UTF-8.
"""

import json
from collections.abc import Iterable, Sequence
from copy import replace

from grader.api import Unreadable
from grader.grading.answer_files import AnswerSource, split_answers
from grader.grading.results import GradedExercise, ReviewReason, hash_answer
from grader.parsing.yaml_text.normalization import normalize_text
from grader.policy.manual_marks import StudentOverrides


def migrate_answer_hashes(
    overrides: StudentOverrides, exercises: Sequence[GradedExercise], data: bytes
) -> StudentOverrides:
    """Give a mark its answer's current hash if it has the hash that 0.1.0 computes from the file `data`."""
    stored = {(mark.exercise_id, mark.answer_hash) for mark in overrides.marks if mark.answer_hash}
    marked_ids = {exercise_id for exercise_id, _ in stored}
    unmatched = [
        exercise
        for exercise in exercises
        if exercise.id in marked_ids and (exercise.id, exercise.answer_hash) not in stored
    ]
    if not unmatched:
        return overrides
    text = normalize_text(data.decode(json.detect_encoding(data), errors="replace"))
    try:
        entries = split_answers(text, [exercise.id for exercise in exercises]).entries
    except Unreadable:
        return overrides
    current_hashes = {
        (exercise.id, legacy_hash): exercise.answer_hash
        for exercise in unmatched
        if exercise.id in entries
        for legacy_hash in _compute_legacy_hashes(exercise, entries[exercise.id])
    }
    marks = (
        replace(mark, answer_hash=current_hashes.get((mark.exercise_id, mark.answer_hash), mark.answer_hash))
        for mark in overrides.marks
    )
    return replace(overrides, marks=tuple(marks))


def _compute_legacy_hashes(exercise: GradedExercise, sources: Iterable[AnswerSource]) -> list[str]:
    """Of several answers, the hash covered the one that was graded, or two that conflicted."""
    if exercise.answer and exercise.answer.hash_salt:
        return []
    texts = [text for source in sources if (text := source.parse_node().text).strip()]
    candidates = ["--- and ---".join(texts[:2])]
    if exercise.answer and exercise.review_reason is not ReviewReason.ANSWERED_TWICE:
        candidates += texts
    return [hash_answer(text) for text in candidates]
