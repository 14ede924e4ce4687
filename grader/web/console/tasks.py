"""Renders one student's answer for a marker, in a worker process."""

from collections.abc import Sequence
from copy import replace

from markupsafe import Markup
from msgspec import Struct

from grader.api import Code, Math
from grader.grading.answer_files import AnswerSource
from grader.grading.instance import ExerciseInstance
from grader.grading.results import GradedExercise, ReviewReason
from grader.grading.student_view import build_student_exercise
from grader.policy.manual_marks import StudentOverrides
from grader.render.html import render_blocks_html, render_question_html
from grader.render.html.fragments import render_findings_html, render_stem_html
from grader.render.markup import build_markup
from grader.render.questions import Question, arrange_questions
from grader.services.grade_submission import Submission, grade_submission
from grader.services.workers.monitor import PluginCallMonitor, Task
from grader.sheets.sheet import Sheet
from grader.web.forms.readout import render_readout
lazy from grader.web.console.marking.queue import list_parts
lazy from grader.web.course.results import StudentResult
lazy from grader.web.course.served_sheet import ServedSheet
lazy from grader.web.course.staff_view import StaffView


class PartsRequest(Struct, frozen=True):
    """`part_ids` are the parts of one question, up to the one that is marked."""

    submission: Submission
    part_ids: Sequence[str]
    version: str | None
    """Of the paper that the student sat."""


class RenderedPart(Struct, frozen=True):
    """HTML. `findings` are the grader's, whatever a marker has decided since."""

    id: str
    question: str
    answer: str
    findings: str
    solution: str


def render_parts(
    staff: StaffView, served: ServedSheet, result: StudentResult, exercise_id: str
) -> list[RenderedPart]:
    """Render the answers in `result` to `exercise_id` and to the earlier parts of its question."""
    part_ids = list_parts(served.sheet, exercise_id)
    script = result.result.script
    version = script.version if script and script.owner else None
    request = PartsRequest(result.submission, part_ids[: part_ids.index(exercise_id) + 1], version)
    return staff.pool.run(RENDER_PARTS, served.sheet, request)


def _render_parts(sheet: Sheet, request: PartsRequest, monitor: PluginCallMonitor) -> list[RenderedPart]:
    def grade_if_shown(instance: ExerciseInstance, source: AnswerSource, line: int) -> GradedExercise:
        if instance.id in request.part_ids:
            return monitor.grade_answer(instance, source, line)
        return instance.parse_answer(source, line)

    result = grade_submission(
        sheet, request.submission, StudentOverrides(version=request.version), grade_if_shown
    )
    questions = arrange_questions(sheet.get_instance(result.problem_owner).exercises)
    return [
        _render_part(sheet, question, graded, monitor)
        for question, graded in zip(questions, result.exercises, strict=True)
        if graded.id in request.part_ids
    ]


def _render_part(
    sheet: Sheet, question: Question, graded: GradedExercise, monitor: PluginCallMonitor
) -> RenderedPart:
    instance, resources = question.instance, sheet.resources
    view = monitor.call_optional(
        f"present {graded.id}",
        lambda: build_student_exercise(graded, "solution", instance),
        lambda: build_student_exercise(graded, "solution"),
    )
    stem = render_stem_html(question.stem, resources) if question.stem else Markup()
    is_essay = not instance.kind.criteria
    if is_essay and graded.answer and isinstance(graded.answer.value, str):
        answer = build_markup(t'<div class="typed-text">{graded.answer.value.strip()}</div>')
    elif (
        view.normalized_answer
        and not view.read_errors
        and view.review_reason is not ReviewReason.PROBLEM_CHANGED
    ):
        readout = monitor.call_optional(
            f"readout {graded.id}", lambda: render_readout(instance.shape, graded.answer), Markup
        )
        # A readout has already typeset the answer.
        sketch = [block for block in view.sketch if not (readout and isinstance(block, Math))]
        answer = readout + render_blocks_html(sketch if readout else [Code(view.normalized_answer), *sketch])
    else:
        answer = render_blocks_html([Code(view.text)] if view.text else [])
    # The lines are those of a file that only the grader has seen.
    findings = [replace(finding, line=None) for finding in view.findings if finding.code != "pending"]
    return RenderedPart(
        graded.id,
        stem + render_question_html(question, resources),
        answer,
        render_findings_html(findings, resources),
        render_blocks_html(view.solution, resources),
    )


def _recover_parts(sheet: Sheet, request: PartsRequest, error_detail: str) -> list[RenderedPart]:
    return []


RENDER_PARTS = Task(_render_parts, _recover_parts)
"""Returns no parts if the plugin fails, and the page then shows the answer's text."""
