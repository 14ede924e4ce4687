"""Gradescope's `results.json`. It is written once, so each test tells Gradescope when to show it."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, Literal

from msgspec import to_builtins

from grader.api import Message
from grader.grading.results import ZERO, ExerciseResult, GradedResult, Result
from grader.integrations.essays import list_essays
from grader.integrations.summaries import (
    format_feedback,
    format_overview,
    format_report,
    format_status,
    truncate_to_bytes,
)
from grader.policy.schedule import ALWAYS, NEVER, PolicySettings, Schedule, compute_schedule
from grader.render.scores import round_score
from grader.render.text import sanitize_text
from grader.services.check import present_result
from grader.services.uploads import get_graded_filename
from grader.sheets.sheet import Sheet

type Visibility = Literal["visible", "after_due_date", "after_published"]
type JsonObject = dict[str, Any]

_RELEASE_NOTICES = frozendict(
    after_due_date=Message("Marks and feedback are shown after the due date."),
    after_published=Message("Marks are shown when the grades are published."),
)
_NO_TOTAL_NOTICE = Message("There is no total yet, because this submission requires manual review.")
_MAX_RECEIPT_BYTES = 200_000
_FIXED_FIELDS = frozendict(
    output_format="text",
    test_output_format="text",
    test_name_format="text",
    visibility="visible",
    stdout_visibility="hidden",
)


def render_gradescope(sheet: Sheet, graded: GradedResult, settings: PolicySettings) -> str:
    """Return `results.json` for a student who has the assignment's own dates."""
    visibility = get_score_visibility(compute_schedule(settings, platform_close_time=NEVER), NEVER)
    return encode_results(build_results(sheet, graded, settings, visibility))


def get_score_visibility(schedule: Schedule, assignment_close_time: datetime) -> Visibility:
    """Return the earliest visibility that `schedule` allows. `after_due_date` is `assignment_close_time`."""
    if schedule.settings.feedback == "format" or schedule.scores_released_at > assignment_close_time:
        return "after_published"
    return "visible" if schedule.scores_released_at == ALWAYS else "after_due_date"


def build_results(
    sheet: Sheet, graded: GradedResult, settings: PolicySettings, visibility: Visibility
) -> JsonObject:
    """Return the results of `graded`, whose scores and feedback have `visibility`."""
    filename = get_graded_filename(graded)
    # The gradebook needs scores even if the student sees none, and solutions have their own tests.
    scored = present_result(sheet, graded, "score" if settings.feedback in ("format", "score") else "hint")
    tests = list(_build_exercise_tests(sheet, graded, scored))
    headline = _NO_TOTAL_NOTICE if graded.is_graded and not graded.complete else ""
    output = format_overview(scored, filename, headline)
    has_solutions = settings.feedback == "solution" and graded.is_graded
    if visibility != "visible":
        parsed = present_result(sheet, graded, "format")
        # Until the solutions are published, Gradescope hides its own total.
        if has_solutions or scored.findings != parsed.findings:
            tests.append({"name": Message("The whole sheet"), "output": output})
        output = format_receipt(parsed, filename, _RELEASE_NOTICES[visibility])
    tests = [test | {"visibility": visibility} for test in tests]
    if has_solutions:
        tests += _build_solution_tests(present_result(sheet, graded, "solution"), filename)
    # Gradescope requires a score, but hides the total while any test is not published.
    if reasons := list(_list_review_reasons(sheet, graded)):
        tests.append(build_review_test(reasons))
    elif not graded.complete:
        name = Message("The manual questions are added to the autograder's score")
        tests.append({"name": name, "visibility": "after_published"})
    return {
        "score": round_score(graded.provisional_score),
        "output": output,
        "extra_data": {"complete": graded.complete},
        "tests": tests,
    }


def build_review_test(reasons: Sequence[str]) -> JsonObject:
    """Return a test that tells staff why a submission requires manual review, and that hides its total."""
    output = truncate_to_bytes(reasons, _MAX_RECEIPT_BYTES)
    return {"name": Message("Requires manual review"), "output": output, "visibility": "after_published"}


def encode_results(results: JsonObject) -> str:
    """Return `results` as JSON, with numbered tests and with all text declared as plain text."""
    tests = [test | {"number": str(number)} for number, test in enumerate(results["tests"], 1)]
    return json.dumps(to_builtins({**results, **_FIXED_FIELDS, "tests": tests}, enc_hook=str), indent=1)


def format_receipt(parsed: Result, filename: str, notice: str = "") -> str:
    """Return what the student sees at once: how each answer was parsed. `parsed` has the level `format`."""
    lines = [format_overview(parsed, filename)]
    if parsed.is_graded:
        lines += [notice, "", *(f"{exercise.id}: {exercise.status}" for exercise in parsed.exercises)]
        for exercise in sorted(parsed.exercises, key=lambda exercise: exercise.passed):
            if feedback := format_feedback(exercise, parsed, filename):
                lines += ["", f"──── {exercise.id}", feedback]
    return truncate_to_bytes(lines, _MAX_RECEIPT_BYTES)


def _list_manual_question_ids(sheet: Sheet, graded: GradedResult) -> set[str]:
    """Return the essays whose scores come from Gradescope's manual questions, and not from the overrides."""
    if graded.manual_total is not None:
        return set()
    marked_ids = {exercise.id for exercise in graded.exercises if exercise.has_manual_mark}
    return {essay.id for essay in list_essays(sheet)} - marked_ids


def _list_review_reasons(sheet: Sheet, graded: GradedResult) -> Iterator[str]:
    """Yield what a marker must resolve, apart from grading the manual questions."""
    if graded.is_excused:
        yield Message("The student is excused from this sheet, so this score must not count.")
    if graded.manual_total is not None or graded.is_excused:
        return
    if graded.is_missing:
        yield from (finding.message for finding in graded.file_findings)
    yield from (review.finding.message for review in graded.reviews if review.reason.is_required)
    manual_question_ids = _list_manual_question_ids(sheet, graded)
    open_ids = [exercise.id for exercise in graded.exercises if not exercise.is_final]
    for exercise_id in open_ids:
        if exercise_id not in manual_question_ids:
            yield Message("The autograder's score omits {exercise}.", exercise=exercise_id)
    remaining_penalty = graded.penalty - sum((exercise.score or ZERO for exercise in graded.exercises), ZERO)
    if remaining_penalty > 0 and manual_question_ids.intersection(open_ids):
        yield Message(
            "The late penalty exceeds the autograder's score by {points}. "
            "Deduct that from the manual questions, down to a total of 0.",
            points=round_score(remaining_penalty),
        )


def _build_exercise_tests(sheet: Sheet, graded: GradedResult, scored: Result) -> Iterator[JsonObject]:
    filename, essay_ids = get_graded_filename(graded), {essay.id for essay in list_essays(sheet)}
    manual_question_ids = _list_manual_question_ids(sheet, graded)
    for exercise in scored.exercises:
        test = _build_exercise_test(exercise, scored, filename)
        if exercise.id in manual_question_ids:
            name = Message("{exercise} (manual question)", exercise=sanitize_text(exercise.id))
            test = {"name": name, "output": test["output"]}
        elif exercise.id in essay_ids:
            note = Message("The autograder's score includes this answer, so its manual question gets 0.")
            test["output"] += f"\n{note}"
        yield test


def _build_exercise_test(exercise: ExerciseResult, result: Result, filename: str) -> JsonObject:
    name, output = sanitize_text(exercise.id), format_report(exercise, result, filename)
    if exercise.score is None or not exercise.is_final or not result.is_graded:
        return {"name": f"{name} ({format_status(exercise, result)})", "output": output}
    return {
        "name": name,
        "score": round_score(exercise.score),
        "max_score": round_score(exercise.max_score),
        "status": "passed" if exercise.passed else "failed",
        "output": output,
    }


def _build_solution_tests(result: Result, filename: str) -> list[JsonObject]:
    # A run is not told of other students' extensions, so only staff know when nobody can submit.
    return [
        {
            "name": Message("{exercise} (solution)", exercise=sanitize_text(exercise.id)),
            "output": format_feedback(exercise, result, filename),
            "visibility": "after_published",
        }
        for exercise in result.exercises
    ]
