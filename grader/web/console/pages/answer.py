"""Marks one answer, or one whole submission, and moves through the queue."""

from collections import Counter
from pathlib import PurePosixPath

from flask import request
from ftfy import guess_bytes
from werkzeug.exceptions import Conflict, NotFound

from grader.api import listing
from grader.policy.manual_marks import WHOLE_SHEET
from grader.render.scores import round_score
from grader.storage.source_files import may_hold_answers
from grader.web.console.layout import build_link
from grader.web.console.marking.comments import list_reusable_comments
from grader.web.console.marking.position import QueuePosition, read_position
from grader.web.console.marking.queue import (
    find_exercise_result,
    find_review,
    list_regrades,
    make_pseudonym,
)
from grader.web.console.marking.saving import (
    find_editable_mark,
    get_regrade_version,
    list_fields,
    read_versions,
    save_form,
)
from grader.web.console.routing import ActionResponse, File, Form, register_action, register_page
from grader.web.console.tasks import render_parts
from grader.web.course.results import StudentResult
from grader.web.course.staff_view import StaffView

_MAX_FILE_PREVIEW_LENGTH = 20_000


@register_page("answer")
def get_answer(staff: StaffView) -> dict[str, object]:
    """Show an item with all that is needed to mark it."""
    position = read_position(staff)
    item, exercise_id = position.get_item(), position.exercise_id
    result = item.first_result
    position.claim_item(item)
    return {
        "served": position.served,
        "position": position,
        "item": item,
        "submission_pseudonym": make_pseudonym(position.served.sheet.name, WHOLE_SHEET, result.student.id),
        "counts": Counter(other.state for other in position.items for _ in other.results),
        "other_markers": position.list_other_markers([item]),
        "graded": find_exercise_result(result, exercise_id),
        "review": find_review(result, exercise_id),
        "regrades": list_regrades(result, exercise_id),
        "regrade_version": get_regrade_version(result, exercise_id),
        "mark": find_editable_mark(result, exercise_id),
        "fields": list_fields(position, result),
        "comments": list_reusable_comments(staff.list_history(position.served), exercise_id),
        "files": [] if position.exercise else _list_files(result),
        "parts": render_parts(staff, position.served, result, exercise_id) if position.exercise else [],
    }


@register_action("answer")
def save_mark(staff: StaffView, form: Form) -> ActionResponse:
    """Record the mark and the reply to a regrade request, and open the next item."""
    position = read_position(staff)
    try:
        student_ids = save_form(position, form)
    except Conflict:
        return _report_conflict(position)
    saved = staff.get_result(position.served, student_ids[0])
    message = _describe_saved_mark(saved, position.exercise_id, len(student_ids))
    return _open_next_item(read_position(staff), message)


@register_action("withdraw-mark")
def withdraw_mark(staff: StaffView, form: Form) -> ActionResponse:
    """Withdraw the mark that was given in the console."""
    position = read_position(staff)
    try:
        staff.record_marks(position.served, position.exercise_id, read_versions(position, form))
    except Conflict:
        return _report_conflict(position)
    return ActionResponse("The mark is withdrawn.", position.build_link("answer"))


@register_action("next-answer")
def open_next_answer(staff: StaffView, form: Form) -> ActionResponse:
    """Start the queue, or skip an item."""
    return _open_next_item(read_position(staff), "")


@register_action("download-file")
def download_file(staff: StaffView, form: Form) -> ActionResponse:
    """Return a file that the student submitted."""
    for file in read_position(staff).get_item().first_result.submission.candidates:
        if file.name == request.args.get("file") and isinstance(file.content, bytes):
            return ActionResponse(download=File(PurePosixPath(file.name).name, file.content))
    raise NotFound("The submission has no such file.")


def _list_files(result: StudentResult) -> list[tuple[str, str]]:
    """Return the name of each file that can be downloaded, and the start of its text if it may be answers."""
    return [
        (
            file.name,
            guess_bytes(file.content)[0][:_MAX_FILE_PREVIEW_LENGTH] if may_hold_answers(file.name) else "",
        )
        for file in result.submission.candidates
        if isinstance(file.content, bytes)
    ]


def _describe_saved_mark(result: StudentResult, exercise_id: str, answer_count: int) -> str:
    outcome = find_exercise_result(result, exercise_id) or result.result
    if outcome.score is None:
        return "Saved."
    score = f"{round_score(outcome.score, 2)} / {round_score(outcome.max_score, 2)}"
    return f"Saved {score} for {answer_count} equal answers." if answer_count > 1 else f"Saved {score}."


def _report_conflict(position: QueuePosition) -> ActionResponse:
    return ActionResponse(url=position.build_link("answer", conflict=1), keeps_draft=True)


def _open_next_item(position: QueuePosition, message: str) -> ActionResponse:
    """`message` is empty if nothing was saved, and then a draft is kept."""
    sheet_name, keeps_draft = position.served.sheet.name, not message
    if position.student_id is not None:
        url = build_link("student", sheet=sheet_name, student=position.student_id)
        return ActionResponse(message, url, keeps_draft=keeps_draft)
    items = position.list_following_items()
    item = position.claim_first_free_item(items)
    if item is None and items and not position.pseudonym:
        item = items[0]  # Its marker may have left.
    if item:
        return ActionResponse(message, position.build_link("answer", answer=item.id), keeps_draft=keeps_draft)
    markers = position.list_other_markers(items)
    ending = (
        f"The remaining answers are open for {listing(markers)}."
        if markers
        else "This is the end of the queue."
    )
    return ActionResponse(
        f"{message} {ending}".strip(), build_link("marking", sheet=sheet_name), keeps_draft=keeps_draft
    )
