"""Keeps the last gradable score, because Gradescope counts the last upload whatever it holds."""

from typing import get_args

from grader.api import Message
from grader.grading.results import GradedResult
from grader.integrations.gradescope.metadata import Metadata, PreviousSubmission
from grader.integrations.gradescope.results import JsonObject, Visibility, build_review_test

_VISIBILITIES = (*get_args(Visibility.__value__), "hidden")
"""From the earliest to the latest."""


def find_last_gradable(metadata: Metadata) -> PreviousSubmission | None:
    """Return the latest earlier submission that was graded, or that kept the score of one that was."""
    return next(filter(_has_gradable_score, metadata.list_earlier_submissions()), None)


def is_gradable(graded: GradedResult) -> bool:
    """Return True if the score of `graded` may replace an earlier one.

    The student learns this at once, so it does not depend on whether an answer is correct.
    """
    if graded.manual_total is not None or all(exercise.has_manual_mark for exercise in graded.exercises):
        return True
    is_too_late = 0 < graded.max_score <= graded.penalty
    has_parsed_answer = any(
        exercise.answer and exercise.answer.value is not None for exercise in graded.exercises
    )
    return graded.is_graded and has_parsed_answer and not is_too_late


def keep_previous_score(previous: PreviousSubmission, output: str, visibility: Visibility) -> JsonObject:
    """Return the score and tests of `previous`, shown no earlier than `visibility`.

    `output` says why the new upload has no score.
    """
    notice = Message("This upload cannot be given marks, so you keep the marks of your earlier upload.")
    tests = [
        test | {"visibility": max(test.get("visibility", "visible"), visibility, key=_VISIBILITIES.index)}
        for test in (previous.results or {}).get("tests") or ()
        if not test.get("extra_data", {}).get("kept_score")
    ]
    review_test = build_review_test([notice]) | {"extra_data": {"kept_score": True}}
    return {
        "score": previous.score,
        "output": f"{notice}\n\n{output}",
        "extra_data": previous.extra_data | {"complete": False, "gradable": True},
        "tests": [*tests, review_test],
    }


def _has_gradable_score(previous: PreviousSubmission) -> bool:
    if previous.autograder_error or previous.score is None:
        return False
    if "gradable" in previous.extra_data:
        return bool(previous.extra_data["gradable"])
    # A crash or timeout also scores 0, and Gradescope supplies the results of only the latest submission.
    return previous.score > 0 or any("score" in test for test in (previous.results or {}).get("tests") or ())
