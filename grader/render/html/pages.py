"""Renders whole pages: the questions, their key, and a student's feedback."""

from markupsafe import Markup
from msgspec import Struct

from grader.api import PluralMessage, join_sentences
from grader.grading.results import Result
from grader.grading.stages import Staged, join_stages
from grader.policy.schedule import Schedule, compute_schedule
from grader.render.html.environment import get_environment
from grader.render.html.fragments import render_question_html, render_result_html, render_status_html
from grader.render.questions import Question, arrange_questions
from grader.render.schedules import describe_schedule
from grader.render.scores import format_points
from grader.sheets.resources import NO_RESOURCES, SheetResources
from grader.sheets.sheet import Sheet, SheetInstance, use_sheet_language


class _FeedbackSection(Struct, frozen=True):
    question: Question
    exercise_id: str
    status_html: Markup
    question_html: Markup
    result_html: Markup


def render_feedback_in_stages(
    result: Result, instance: SheetInstance, name: str = "", resources: SheetResources = NO_RESOURCES
) -> Staged[str]:
    """Return the feedback page of the student called `name`, whose problems are in `instance`."""
    questions, sections = arrange_questions(instance.exercises), []
    for question, exercise in zip(questions, result.exercises, strict=True) if result.is_graded else ():
        question_html = render_question_html(question, resources)
        yield
        result_html = render_result_html(exercise, resources, with_status=False)
        sections.append(
            _FeedbackSection(question, exercise.id, render_status_html(exercise), question_html, result_html)
        )
        yield
    return _render_page("feedback.html", resources, result=result, sections=sections, name=name)


render_feedback = join_stages(render_feedback_in_stages)


def load_feedback_templates() -> None:
    """Compile the templates of a feedback page now, so that forked workers need not each do it."""
    for name in ("page.html", "feedback.html"):
        get_environment().get_template(name)


def render_plain_feedback(result: Result) -> str:
    """Return a feedback page without questions and figures, for when a plugin fails to build them."""
    return _render_page("plain_feedback.html", NO_RESOURCES, result=result, name="")


@use_sheet_language
def render_questions(
    sheet: Sheet, instance: SheetInstance, answer_filename: str, schedule: Schedule | None = None
) -> str:
    """Return the page of questions. `schedule` is the student's own, and defaults to the sheet's."""
    summary = _summarize_sheet(sheet, schedule)
    return _render_page(
        "questions.html",
        sheet.resources,
        sheet=sheet,
        instance=instance,
        questions=arrange_questions(instance.exercises),
        summary=summary,
        answer_filename=answer_filename,
    )


@use_sheet_language
def render_key(sheet: Sheet, instance: SheetInstance, schedule: Schedule | None = None) -> str:
    """Return the page of questions with their worked solutions."""
    return _render_page(
        "key.html",
        sheet.resources,
        sheet=sheet,
        instance=instance,
        questions=arrange_questions(instance.exercises),
        summary=_summarize_sheet(sheet, schedule),
    )


def _render_page(template_name: str, resources: SheetResources, **context: object) -> str:
    return get_environment().get_template(template_name).render(context, resources=resources)


def _summarize_sheet(sheet: Sheet, schedule: Schedule | None) -> str:
    size = PluralMessage(
        "{count} exercise, {points}.",
        "{count} exercises, {points}.",
        count=len(sheet.exercises),
        points=format_points(sheet.max_score),
    )
    return join_sentences(size, *describe_schedule(schedule or compute_schedule(sheet.settings)))
