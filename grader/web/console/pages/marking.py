"""What remains to be marked on a sheet, and the list of the answers to one exercise."""

from collections import Counter

from grader.policy.manual_marks import WHOLE_SHEET
from grader.web.console.layout import get_requested_sheet
from grader.web.console.marking.position import read_position
from grader.web.console.marking.queue import find_exercise_result, get_state
from grader.web.console.routing import register_page
from grader.web.course.staff_view import StaffView

_STATE_ORDER = ("regrade", "required", "optional", "marked")


@register_page("marking")
def get_marking_progress(staff: StaffView) -> dict[str, object]:
    """Count the answers to each exercise by their state."""
    served = get_requested_sheet(staff)
    results = staff.list_results(served)
    counts = {
        exercise_id: Counter(get_state(result, exercise_id) for result in results)
        for exercise_id in (*served.sheet.exercise_ids, WHOLE_SHEET)
    }
    return {
        "served": served,
        "counts": {key: count for key, count in counts.items() if count["automatic"] < len(results)},
        "override_problems": staff.list_override_problems(served),
    }


@register_page("answers")
def list_answers(staff: StaffView) -> dict[str, object]:
    """List the items of one exercise, the open ones first."""
    position = read_position(staff)
    items = sorted(position.items, key=lambda item: _STATE_ORDER.index(item.state))
    rows = [
        (
            item,
            find_exercise_result(item.first_result, position.exercise_id),
            item.first_result.get_mark(position.exercise_id),
        )
        for item in items
    ]
    return {"served": position.served, "position": position, "rows": rows}
