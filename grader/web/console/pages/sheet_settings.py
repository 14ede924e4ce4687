"""Reviews and applies an edit of a sheet, and sets how its exercises count."""

from flask import request
from werkzeug.exceptions import UnprocessableEntity

from grader.policy.history import ExerciseRule, SheetRevision
from grader.policy.manual_marks import SCORING_RULES
from grader.storage.errors import InputFileError
from grader.web.console.layout import get_requested_sheet
from grader.web.console.routing import ActionResponse, Form, register_action, register_page
from grader.web.course.descriptions import describe_change
from grader.web.course.sheet_edits import apply_edit, preview_edit
from grader.web.course.staff_view import StaffView


@register_page("sheet-settings")
def get_sheet_settings(staff: StaffView) -> dict[str, object]:
    """Show the rules of the exercises and, to the course's owner, what the sheet's file would change."""
    staff.require_instructor()
    served, edit, error_message = get_requested_sheet(staff), None, ""
    if staff.is_course_owner:
        try:
            edit = preview_edit(staff.get_course(), served)
        except InputFileError as error:
            error_message = str(error)
    entries = [
        entry
        for entry in staff.list_history(served)
        if isinstance(entry.change, ExerciseRule | SheetRevision)
    ]
    return {
        "served": served,
        "edit": edit,
        "error": error_message,
        "rules": {
            entry.change.exercise_id: entry.change.rule
            for entry in entries
            if isinstance(entry.change, ExerciseRule) and not (entry.group and staff.is_course_owner)
        },
        "entries": entries[::-1],
        "describe_change": describe_change,
    }


@register_action("apply-sheet")
def apply_sheet(staff: StaffView, form: Form) -> ActionResponse:
    """Serve the version of the sheet that the page showed."""
    apply_edit(staff.get_course(), get_requested_sheet(staff), form["version"], staff.principal.display_name)
    return ActionResponse("The edited sheet is running.")


@register_action("set-rule")
def set_rule(staff: StaffView, form: Form) -> ActionResponse:
    """Drop an exercise, give it full marks, or grade it again."""
    staff.require_instructor()
    rule = next((rule for rule in SCORING_RULES if rule == form["rule"]), None)
    if rule is None:
        raise UnprocessableEntity(f"The rule must be one of {', '.join(SCORING_RULES)}.")
    exercise_id = request.args["exercise"]
    staff.set_exercise_rule(get_requested_sheet(staff), exercise_id, rule)
    return ActionResponse(describe_change(ExerciseRule(exercise_id, rule)))
