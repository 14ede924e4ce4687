"""Renders the questions of a sheet's page."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

from grader.api import PluralMessage
from grader.render.html import render_question_html
from grader.render.html.fragments import render_stem_html
from grader.render.html.markdown import render_markdown_html
from grader.render.questions import Question, arrange_questions
from grader.render.scores import round_score
from grader.services.workers.monitor import PluginCallMonitor, Task
from grader.services.workers.pools import WorkerPool
from grader.sheets.shape_json import serialize_shape
from grader.sheets.sheet import Sheet
from grader.web.editors.options import serialize_editor
from grader.web.responses import ErrorResponse, QuestionResponse
from grader.web.tasks.presentation import build_failure_response


def warm_up_workers(pool: WorkerPool, sheets: Sequence[Sheet], worker_count: int) -> None:
    """Have each worker do its imports before the first request. Raises `WorkerError` if a sheet fails."""
    task = Task(_render_questions)
    with ThreadPoolExecutor(worker_count) as executor:
        for sheet in sheets:
            for future in [executor.submit(pool.run, task, sheet, "") for _ in range(worker_count)]:
                future.result()


def _render_questions(sheet: Sheet, student: str, monitor: PluginCallMonitor) -> list[QuestionResponse]:
    return [
        _render_question(question, sheet)
        for question in arrange_questions(sheet.get_instance(student).exercises)
    ]


def _render_question(question: Question, sheet: Sheet) -> QuestionResponse:
    instance, exercise = question.instance, question.instance.exercise
    points = Fraction(str(round_score(instance.points, 2)))
    return QuestionResponse(
        id=instance.id,
        problem=instance.problem_id,
        points=PluralMessage("{count} point", "{count} points", count=points),
        max_score=float(instance.points),
        is_manual=not instance.kind.criteria,
        varies=instance.id not in sheet.fixed_instances,
        html=render_question_html(question, sheet.resources),
        title=render_markdown_html(exercise.title, sheet.resources, is_inline=True),
        is_part=exercise.group is not None,
        stem=render_stem_html(question.stem, sheet.resources) if question.stem else "",
        sources=exercise.source_ids,
        editor=serialize_editor(instance.editor),
        outline=serialize_shape(instance.shape),
    )


RENDER_QUESTIONS: Task[str, list[QuestionResponse] | ErrorResponse] = Task(
    _render_questions, build_failure_response
)
