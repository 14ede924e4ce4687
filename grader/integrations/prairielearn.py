"""The `results.json` of a PrairieLearn external grader. PrairieLearn escapes every text in it."""

import json
from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Any

from grader.api import Message, listing, quote_input
from grader.grading.results import ZERO, ExerciseResult, GradedExercise, GradedResult, Result
from grader.integrations.essays import list_essays
from grader.integrations.summaries import format_feedback, format_overview, format_status
from grader.policy.schedule import NEVER, FeedbackLevel, PolicySettings, compute_schedule
from grader.render.scores import round_score
from grader.render.text import sanitize_text
from grader.services.check import present_result
from grader.services.uploads import get_graded_filename
from grader.sheets.sheet import Sheet

MAX_RESULTS_BYTES = 1_000_000


def read_variant_student(answers_path: Path) -> str | None:
    """Return the id whose problems the question shows, from the `data.json` of the grading job, if any."""
    student_directory = answers_path.parent if answers_path.is_file() else answers_path
    data_path = student_directory.resolve().parent / "data" / "data.json"
    if not data_path.is_file():
        return None
    data = json.loads(data_path.read_bytes())
    student = (data.get("params") or {}).get("student", data.get("variant_seed"))
    return None if student is None else str(student)


def get_prairielearn_level(settings: PolicySettings, now: datetime) -> FeedbackLevel:
    """Return the level that the policy allows, but at least `score`, which PrairieLearn always shows.

    PrairieLearn does not tell a grader when submissions close, so solutions are never released.
    """
    level = compute_schedule(settings, class_close_time=NEVER).get_feedback_level(now)
    return "score" if level == "format" and settings.feedback != "format" else level


def render_prairielearn(sheet: Sheet, graded: GradedResult, level: FeedbackLevel) -> str:
    """Return `results.json`, whose score is that of the exercises other than essays.

    PrairieLearn has no pending state, so a submission is gradable only if all of those have a final score.
    """
    filename, essay_ids = get_graded_filename(graded), {essay.id for essay in list_essays(sheet)}
    automatic = [exercise for exercise in graded.exercises if exercise.id not in essay_ids]
    open_ids = [quote_input(exercise.id) for exercise in automatic if not exercise.is_final]
    is_gradable = level != "format" and graded.is_graded and not open_ids and not graded.unmatched_count
    # A submission that is not gradable uses no attempt, so it must not reveal which answers are correct.
    result = present_result(sheet, graded, level if is_gradable else "format")
    overview = format_overview(result, filename)
    record: dict[str, Any] = {"gradable": is_gradable}
    if is_gradable:
        record |= {"score": float(_compute_share(automatic)), "message": overview}
    else:
        record["format_errors"] = overview.split("\n", 1)
        if open_ids:
            message = Message("These answers require manual review: {ids}.", ids=listing(open_ids))
            record["format_errors"].append(sanitize_text(message))
    tests = [
        _build_test(exercise, result, filename, is_essay=exercise.id in essay_ids)
        for exercise in result.exercises
        if result.is_graded
    ]
    text = json.dumps(record | {"tests": tests}, ensure_ascii=False)
    return text if len(text.encode()) < MAX_RESULTS_BYTES else json.dumps(record)


def _compute_share(exercises: Sequence[GradedExercise]) -> Fraction:
    if max_score := sum((exercise.max_score for exercise in exercises), ZERO):
        return sum((exercise.score or ZERO for exercise in exercises), ZERO) / max_score
    return sum((exercise.credit or ZERO for exercise in exercises), ZERO) / max(len(exercises), 1)


def _build_test(exercise: ExerciseResult, result: Result, filename: str, *, is_essay: bool) -> dict[str, Any]:
    test: dict[str, Any] = {"name": sanitize_text(exercise.id), "message": format_status(exercise, result)}
    if exercise.score is not None and not is_essay:
        test |= {"points": round_score(exercise.score), "max_points": round_score(exercise.max_score)}
    return test | {"output": format_feedback(exercise, result, filename)}
