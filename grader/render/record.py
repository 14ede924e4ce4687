"""Converts results to their JSON records."""

from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from grader.api import Code, Finding, Markdown
from grader.grading.results import ExerciseOutcome, ExerciseResult, Result, SubmissionOutcome
from grader.messages.message import translate
from grader.render.scores import round_score
from grader.render.text import format_code, render_text
from grader.storage.result_records import (
    FORMAT,
    ExactScores,
    ExerciseRecord,
    FindingRecord,
    JsonNumber,
    ResultRecord,
)

MAX_ANSWER_LENGTH = 4000


def build_result_record(result: Result) -> ResultRecord:
    """Return the record of what a student may see."""
    exercises = [_build_student_exercise_record(exercise, result) for exercise in result.exercises]
    return ResultRecord(**build_submission_fields(result), exercises=exercises)


def build_submission_fields(result: SubmissionOutcome[Any]) -> dict[str, Any]:
    """Return the fields of a `ResultRecord` other than `exercises`."""
    score, max_score = result.score, result.max_score
    return {
        "format": FORMAT,
        "sheet": result.sheet,
        "student": result.student,
        "score": _round_optional(score),
        "max_score": round_score(max_score),
        "complete": score is not None or result.complete,
        "exact": None if score is None else ExactScores(str(score), str(max_score)),
        "graded": result.is_graded,
        "penalty": round_score(result.penalty),
        "findings": [_build_finding_record(finding) for finding in result.findings],
    }


def build_exercise_record(exercise: ExerciseOutcome, *, with_spoilers: bool = False) -> ExerciseRecord:
    """Return the record of `exercise`. It holds the answer only if that is not correct."""
    text = "" if exercise.passed else exercise.answer_text
    return ExerciseRecord(
        exercise.id,
        exercise.kind,
        exercise.status,
        _round_optional(exercise.score),
        round_score(exercise.max_score),
        [_build_finding_record(finding, with_spoiler=with_spoilers) for finding in exercise.findings],
        answer=text[:MAX_ANSWER_LENGTH],
        answer_hash=text and exercise.answer_hash,
        comment=exercise.comment,
        trouble=exercise.error_detail,
    )


def _build_student_exercise_record(exercise: ExerciseResult, result: Result) -> ExerciseRecord:
    return replace(
        build_exercise_record(exercise, with_spoilers=True),
        read=exercise.normalized_answer if result.level == "format" else "",
        solution=render_text(exercise.solution) if exercise.solution else "",
    )


def _build_finding_record(finding: Finding, *, with_spoiler: bool = False) -> FindingRecord:
    return FindingRecord(
        finding.code,
        translate(finding.message),
        finding.line,
        finding.path,
        finding.witness or None,
        "\n".join(
            format_code(block) if isinstance(block, Code) else block.text
            for block in finding.blocks
            if isinstance(block, Code | Markdown)
        ),
        render_text(finding.spoiler) if with_spoiler and finding.spoiler else "",
    )


def _round_optional(score: Fraction | None) -> JsonNumber | None:
    return None if score is None else round_score(score)
