"""The state of every sheet."""

from grader.web.console.access import summarize_access
from grader.web.console.marking.queue import count_open_answers
from grader.web.console.routing import register_page
from grader.web.course.served_sheet import ServedSheet
from grader.web.course.staff_view import StaffView


@register_page("overview")
def get_overview(staff: StaffView) -> dict[str, object]:
    """List the sheets with their submissions and what remains to be marked."""
    return {
        "rows": [_summarize_sheet(staff, served) for served in staff.list_sheets()],
        "student_count": len(staff.list_students()),
    }


def _summarize_sheet(staff: StaffView, served: ServedSheet) -> dict[str, object]:
    is_warm = served.is_warm(staff.list_students())
    results = staff.list_results(served) if is_warm else []
    summaries = [result.summary for result in results if result.summary.status == "graded"]
    scores = [row.score / row.max_score for row in summaries if row.score is not None and row.max_score]
    return {
        "sheet": served.sheet,
        "is_warm": is_warm,
        "access": summarize_access(staff, served),
        "submitted_count": sum(not result.result.is_missing for result in results),
        "open_count": count_open_answers(results),
        "mean_score": sum(scores) / len(scores) if scores else None,
    }
