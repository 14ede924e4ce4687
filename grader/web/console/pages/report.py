"""The class report of one sheet, and the answers behind each of its diagnoses."""

from functools import partial

from flask import request
from markupsafe import Markup
from werkzeug.exceptions import NotFound

from grader.services.class_report.report import render_class_report
from grader.services.class_report.statistics import ClassStatistics
from grader.web.console.access import summarize_access
from grader.web.console.layout import build_link, get_requested_sheet
from grader.web.console.routing import register_page
from grader.web.console.tasks import render_parts
from grader.web.course.results import StudentResult
from grader.web.course.served_sheet import ServedSheet
from grader.web.course.staff_view import StaffView


@register_page("report")
def get_report(staff: StaffView) -> dict[str, object]:
    """Render the report as `grade` does."""
    served = get_requested_sheet(staff)
    statistics = ClassStatistics(served.sheet)
    for result in staff.list_results(served):
        statistics.add(result.summary)
    html = render_class_report(
        served.sheet,
        statistics,
        staff.list_override_problems(served),
        template="report_body.html",
        build_console_link=partial(build_link, sheet=served.sheet.name),
    )
    return {"served": served, "report": Markup(html), "access": summarize_access(staff, served)}


@register_page("diagnosis")
def get_diagnosis(staff: StaffView) -> dict[str, object]:
    """Show one of the answers that have a finding code, to a class. Nothing in the page names a student."""
    served, exercise_id = get_requested_sheet(staff), request.args.get("exercise", "")
    if exercise_id not in served.sheet.exercise_ids:
        raise NotFound("The sheet has no such exercise.")
    exercise_index = served.sheet.exercise_ids.index(exercise_id)
    groups = _group_answers(staff, served, exercise_index, request.args.get("code", ""))
    if not groups:
        raise NotFound("No answer has this diagnosis now.")
    number = min(max(request.args.get("number", 1, type=int), 1), len(groups))
    return {
        "served": served,
        "exercise": served.sheet.exercises[exercise_index],
        "student_counts": list(map(len, groups)),
        "number": number,
        "parts": render_parts(staff, served, groups[number - 1][0], exercise_id),
        "access": summarize_access(staff, served),
    }


def _group_answers(
    staff: StaffView, served: ServedSheet, exercise_index: int, code: str
) -> list[list[StudentResult]]:
    """Group equal answers with equal findings. The most frequent are first, whatever the roster's order."""
    groups: dict[tuple[str, str], list[StudentResult]] = {}
    for result in staff.list_results(served):
        for answer in result.summary.incorrect_answers:
            if answer.exercise_index == exercise_index and code in answer.message_by_code:
                key = answer.answer_hash, answer.message_by_code[code]
                groups.setdefault(key, []).append(result)
    return [groups[key] for key in sorted(groups, key=lambda key: (-len(groups[key]), key))]
