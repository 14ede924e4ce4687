"""Reduces a result to a feedback level, before any renderer for students sees it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction

from msgspec.structs import replace

from grader.api import Block, Finding, Markdown, Message, Plot, show_number
from grader.grading.answer_field import AnswerField
from grader.grading.results import (
    FROM_OWN_ANSWER,
    FROM_SOLUTION,
    ExerciseResult,
    GradedExercise,
    GradedResult,
    Result,
    ReviewReason,
    Status,
)
from grader.grading.stages import Staged, join_stages
from grader.policy.schedule import FEEDBACK_LEVELS, FeedbackLevel

_MAX_PREVIEW_LENGTH = 1_000_000
"""Writing a longer answer out again takes as long as grading it, and nobody would read it."""
_PARSING_REVIEW_REASONS = (ReviewReason.ANSWERED_TWICE, ReviewReason.AMBIGUOUS, ReviewReason.UNREADABLE)


def build_student_result_in_stages(
    result: GradedResult,
    level: FeedbackLevel,
    fields: Iterable[AnswerField] = (),
    *,
    with_sketches: bool = True,
) -> Staged[Result]:
    """Copy the fields that `level` allows, so that a field added later is hidden by default.

    `fields` supply the normalized answers, pictures and worked solutions. Without them no plugin is called.
    """
    if level not in FEEDBACK_LEVELS:
        raise ValueError(f"level must be one of {FEEDBACK_LEVELS}, got {level!r}")
    field_by_id = {field.id: field for field in fields}
    exercises = []
    for exercise in result.exercises:
        yield
        field = field_by_id.get(exercise.id)
        exercises.append(build_student_exercise(exercise, level, field, with_sketch=with_sketches))
    view = Result(
        result.sheet,
        result.title,
        result.student,
        exercises,
        result.file_findings,
        is_graded=result.is_graded,
        unmatched_count=result.unmatched_count,
        late_notice=result.late_notice,
        author=result.author,
        is_excused=result.is_excused,
        script=result.script,
        level=level,
    )
    if level == "format":
        return view
    return replace(view, penalty=result.penalty, manual_total=result.manual_total, comment=result.comment)


build_student_result = join_stages(build_student_result_in_stages)


def build_student_exercise(
    graded: GradedExercise,
    level: FeedbackLevel,
    field: AnswerField | None = None,
    *,
    allows_trials: bool = False,
    with_sketch: bool = True,
) -> ExerciseResult:
    """Return what `level` allows of one exercise. See `build_student_result`.

    At the level `format`, the answer is drawn over the problem's data only if the policy `allows_trials`.
    """
    normalized_answer, sketch = _render_answer_preview(graded, field, with_sketch=with_sketch)
    if level == "format" and not allows_trials:
        sketch = tuple(block for block in sketch if not _is_overlay(block))
    view = ExerciseResult(
        graded.id,
        graded.kind,
        _get_readability_status(graded),
        None,
        graded.max_score,
        read_errors=graded.read_errors,
        warnings=graded.warnings,
        line=graded.line,
        review_reason=graded.review_reason if graded.review_reason in _PARSING_REVIEW_REASONS else None,
        text=graded.answer_text,
        normalized_answer=normalized_answer,
        sketch=sketch,
    )
    if level == "format":
        return view
    view = replace(
        view,
        status=graded.status,
        score=graded.score,
        credit=graded.credit,
        criteria=graded.criteria,
        comment=graded.comment,
        review_reason=graded.review_reason,
    )
    if graded.has_manual_mark and graded.marking_scheme:
        view = replace(view, warnings=[*view.warnings, _report_marking_scheme(graded)])
    if level == "score":
        return view
    if level == "hint":
        return replace(view, grading_findings=_select_hints(graded.grading_findings))
    return replace(
        view,
        grading_findings=graded.grading_findings,
        error_detail=graded.error_detail,
        solution=_get_worked_solution(field) if field else (),
    )


def _is_overlay(block: Block) -> bool:
    """Return True for a plot of lines or curves over data, with which a question can be solved by trial."""
    return isinstance(block, Plot) and bool(
        (block.lines or block.curves) and (block.points or block.polygons or block.region)
    )


def _report_marking_scheme(graded: GradedExercise) -> Finding:
    lines = graded.describe_marking_scheme()
    if graded.criteria:
        lines = [
            f"{name}: {_format_points(points * graded.criteria.get(name, 0))} / {_format_points(points)}"
            for name, points in graded.marking_scheme.items()
        ]
    criteria = Markdown("\n".join(f"- {line}" for line in lines))
    message = Message("The marker used these criteria.")
    return Finding("rubric", message, witness=dict(graded.marking_scheme), blocks=[criteria])


def _format_points(points: Fraction) -> str:
    # A fraction would be confusing beside the slash of "out of".
    return show_number(round(points, 2))


def _select_hints(findings: Sequence[Finding]) -> list[Finding]:
    if any(finding.code == FROM_SOLUTION for finding in findings):
        # The other findings compute with the solution of an earlier part.
        findings = [finding for finding in findings if finding.code in (FROM_OWN_ANSWER, FROM_SOLUTION)]
    return [replace(finding, spoiler=()) for finding in findings]


def _get_readability_status(graded: GradedExercise) -> Status:
    """Return a status that does not depend on whether the answer is correct."""
    if graded.status in ("blank", "error") or graded.review_reason is ReviewReason.ANSWERED_TWICE:
        return graded.status
    return "invalid" if graded.read_errors else "submitted"


def _render_answer_preview(
    graded: GradedExercise, field: AnswerField | None, *, with_sketch: bool
) -> tuple[str, Sequence[Block]]:
    """Return the parsed answer as text and as a picture, omitting what a plugin fails to make."""
    answer = graded.answer
    if not (field and answer) or answer.value is None or len(answer.text) > _MAX_PREVIEW_LENGTH:
        return "", ()
    with suppress(Exception):
        if answer.normalized_text is None:
            answer.normalized_text = field.format_answer(answer.value)
        if with_sketch and answer.sketch is None:
            answer.sketch = field.sketch_answer(answer.value)
    return answer.normalized_text or "", (with_sketch and answer.sketch) or ()


def _get_worked_solution(field: AnswerField) -> Sequence[Block]:
    try:
        return field.worked_solution
    except Exception:
        return [Message("No worked solution could be made for this exercise.")]
