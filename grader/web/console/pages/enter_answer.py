"""Enters an answer that was written on paper, in the student's own form."""

from flask import request
from werkzeug.exceptions import Conflict, NotFound

from grader.web import messages
from grader.web.console.layout import build_link, get_requested_sheet
from grader.web.console.marking.queue import find_exercise_result, list_parts
from grader.web.console.pages.student_actions import parse_form_time
from grader.web.console.routing import ActionResponse, Form, register_action, register_page
from grader.web.course.served_sheet import ServedSheet
from grader.web.course.staff_view import StaffView
from grader.web.editors.options import restrict_editors
from grader.web.responses import encode_response
from grader.web.services.protocol import unwrap_output
from grader.web.tasks.questions import RENDER_QUESTIONS


@register_page("enter-answer")
def get_answer_form(staff: StaffView) -> dict[str, object]:
    """Show the student's problem, and the data from which the browser builds their form."""
    served, student_id, exercise_id = _read_target(staff)
    owner = served.store.get_owner(student_id)
    rendered = unwrap_output(staff.pool.run(RENDER_QUESTIONS, served.sheet, owner))
    # The previews are the student's, so the editors must be too.
    allows_trials = served.get_student_terms(student_id)[0].allows_trials(staff.now)
    questions = {
        question.id: question for question in restrict_editors(rendered, allows_trials=allows_trials)
    }
    result = staff.get_result(served, student_id)
    return {
        "served": served,
        "student": result.student,
        "version": result.overrides.version,
        "exercise": served.sheet.exercises[served.sheet.exercise_ids.index(exercise_id)],
        "stem": questions[list_parts(served.sheet, exercise_id)[0]].stem,
        "question": questions[exercise_id],
        "question_json": encode_response(questions[exercise_id]).decode(),
        "graded": find_exercise_result(result, exercise_id),
    }


@register_action("enter-answer")
def enter_answer(staff: StaffView, form: Form) -> ActionResponse:
    """Store the answer as an attempt of the student, which is graded like any other."""
    served, student_id, exercise_id = _read_target(staff)
    if form["problem"] != served.store.get_problems(student_id).problem_ids[exercise_id]:
        raise Conflict(messages.STALE_PROBLEM)
    submitted = parse_form_time(form["submitted"], served) if form.get("submitted") else None
    staff.enter_answer(served, student_id, exercise_id, form["value"].encode(), submitted)
    page = "scripts" if staff.get_result(served, student_id).result.script else "student"
    return ActionResponse(
        "The answer is entered.", build_link(page, sheet=served.sheet.name, student=student_id)
    )


def _read_target(staff: StaffView) -> tuple[ServedSheet, str, str]:
    served, student = get_requested_sheet(staff), staff.get_student(request.args.get("student", ""))
    exercise_id = request.args.get("exercise", "")
    if exercise_id not in served.sheet.exercise_ids:
        raise NotFound(messages.UNKNOWN_EXERCISE)
    return served, student.id, exercise_id
