"""Records what the marking form states."""

from collections.abc import Mapping
from copy import replace

from werkzeug.exceptions import Conflict, UnprocessableEntity

from grader.grading.results import ReviewReason
from grader.policy.manual_marks import ManualMark
from grader.web.console.marking.position import QueuePosition
from grader.web.console.marking.queue import find_exercise_result, find_review, get_state, list_regrades
from grader.web.console.marking.scores import ScoreField, list_score_fields, parse_score_fields
from grader.web.course.results import StudentResult

_VERSION_PREFIX = "version "


def find_editable_mark(result: StudentResult, exercise_id: str) -> ManualMark | None:
    """Return the mark that the form starts from. It has no score that the marker could accept by mistake."""
    if exercise_id in result.overrides.exercise_rules:
        return None
    mark, review = result.get_mark(exercise_id), find_review(result, exercise_id)
    if mark and review and review.reason is ReviewReason.AMBIGUOUS_MARK:
        return replace(mark, score=None, criteria={} if mark.conflicting_row else mark.criteria)
    return mark


def list_fields(position: QueuePosition, result: StudentResult) -> list[ScoreField]:
    """Return the score fields of the form for `result`."""
    exercise, mark = position.exercise, find_editable_mark(result, position.exercise_id)
    if exercise is None:
        return list_score_fields(result.result.max_score, {}, mark)
    return list_score_fields(exercise.points, exercise.marking_scheme, mark)


def get_regrade_version(result: StudentResult, exercise_id: str) -> str:
    """Count the requests and the replies."""
    return str(sum(1 + (regrade.reply is not None) for regrade in list_regrades(result, exercise_id)))


def read_versions(position: QueuePosition, form: Mapping[str, str]) -> dict[str, str]:
    """Return the version by student id. An equal answer that the page did not show is not among them."""
    pseudonyms = [position.get_named_pseudonym()]
    if "together" in form:
        pseudonyms += [
            name.removeprefix(_VERSION_PREFIX) for name in form if name.startswith(_VERSION_PREFIX)
        ]
    return {
        position.get_result(pseudonym).student.id: form[_VERSION_PREFIX + pseudonym]
        for pseudonym in pseudonyms
    }


def save_form(position: QueuePosition, form: Mapping[str, str]) -> list[str]:
    """Record the mark and the reply, and return the students' ids. Raise `Conflict` for a stale form."""
    staff, served, exercise_id = position.staff, position.served, position.exercise_id
    result, versions = position.get_result(position.get_named_pseudonym()), read_versions(position, form)
    seen_state = versions[result.student.id], form["regrades"]
    if seen_state != (result.get_version(exercise_id), get_regrade_version(result, exercise_id)):
        raise Conflict
    fields, mark = list_fields(position, result), find_editable_mark(result, exercise_id)
    score, criteria = parse_score_fields(fields, form)
    comment, reply = form.get("comment", "").strip(), form.get("reply", "").strip()
    if get_state(result, exercise_id) == "regrade" and not reply:
        raise UnprocessableEntity("Write a reply to the student's request.")
    if mark and fields[0].criterion and not (criteria or mark.criteria):
        score = mark.score  # It was given without the rubric, so it has no field.
    if score is None and not criteria:
        _check_score_is_optional(result, exercise_id, has_text=bool(comment or reply))
    # Saving a mark again would replace its author.
    is_unchanged = (
        mark is not None
        and not find_review(result, exercise_id)
        and comment == mark.comment
        and (criteria == mark.criteria if criteria else score == mark.score)
    )
    if not is_unchanged and (score is not None or criteria or comment):
        staff.record_marks(served, exercise_id, versions, score=score, criteria=criteria, comment=comment)
    if reply:
        staff.reply_to_regrade(served, result.student.id, exercise_id, reply)
    return list(versions)


def _check_score_is_optional(result: StudentResult, exercise_id: str, *, has_text: bool) -> None:
    graded, mark = find_exercise_result(result, exercise_id), find_editable_mark(result, exercise_id)
    review = find_review(result, exercise_id)
    if (graded and not graded.is_final) or (review and review.reason is ReviewReason.AMBIGUOUS_MARK):
        raise UnprocessableEntity("Give a score. Type 0 for an answer that earns nothing.")
    if mark and mark.score is not None:
        raise UnprocessableEntity("Give a score, or withdraw the mark.")
    if not (graded or result.result.is_graded or result.result.is_missing):
        raise UnprocessableEntity(
            "This file could not be graded. Give a total, or a score for each exercise."
        )
    if not has_text:
        raise UnprocessableEntity("Give a score, or write a comment to accept the score as it is.")
