from datetime import UTC, datetime, timedelta
from fractions import Fraction

import pytest

from grader.policy.attempts import (
    MAX_STORED_ATTEMPTS,
    Attempt,
    AttemptHistory,
    Decision,
    decide_attempt,
    select_effective_attempt,
    select_graded_answer,
)
from grader.policy.drafts import Draft
from grader.policy.late_penalty import LatePolicy
from grader.policy.schedule import PolicySettings, compute_schedule

DUE = datetime(2027, 6, 3, tzinfo=UTC)
SCHEDULE = compute_schedule(PolicySettings(due=DUE, late=LatePolicy(Fraction(1, 10), 2), attempts=2))


def make_attempt(outcome, answer="new", late_days=0, problem_id="new"):
    return Attempt("z1", "q1", DUE + timedelta(days=late_days), outcome, problem_id, "", answer)


@pytest.mark.parametrize(
    ("earlier_outcomes", "attempt", "options", "expected"),
    [
        ([], make_attempt("counted"), {}, Decision.ACCEPTED),
        (["counted", "fault", "unreadable"], make_attempt("counted"), {}, Decision.ACCEPTED),
        (["counted", "counted"], make_attempt("counted"), {}, Decision.NO_ATTEMPTS_LEFT),
        (["counted", "counted"], make_attempt("counted", "old", late_days=9), {}, Decision.REPEATED),
        (["fault"], make_attempt("counted", "old"), {}, Decision.ACCEPTED),
        (["fault"] * MAX_STORED_ATTEMPTS, make_attempt("counted"), {}, Decision.STORAGE_FULL),
        ([], make_attempt("counted"), {"is_blank": True}, Decision.BLANK),
        (["unreadable"], make_attempt("unreadable"), {}, Decision.ACCEPTED),
        (["counted"], make_attempt("unreadable"), {}, Decision.UNREADABLE),
        ([], make_attempt("unreadable", late_days=1), {"accepts_penalty": True}, Decision.UNREADABLE),
        ([], make_attempt("counted", late_days=1), {}, Decision.NEEDS_CONFIRMATION),
        ([], make_attempt("counted", late_days=2), {"accepts_penalty": True}, Decision.ACCEPTED),
        ([], make_attempt("counted", late_days=2.1), {"accepts_penalty": True}, Decision.CLOSED),
    ],
)
def test_attempt_decision_follows_history_and_schedule(earlier_outcomes, attempt, options, expected):
    history = AttemptHistory(SCHEDULE, [make_attempt(outcome, "old") for outcome in earlier_outcomes])
    assert (
        decide_attempt(history, attempt, **{"is_blank": False, "accepts_penalty": False} | options)
        is expected
    )


@pytest.mark.parametrize(
    ("outcomes", "expected_index"),
    [(["counted", "fault"], 1), (["counted", "unreadable"], 0), (["unreadable", "unreadable"], 1)],
)
def test_last_readable_attempt_is_effective(outcomes, expected_index):
    attempts = [make_attempt(outcome, str(index)) for index, outcome in enumerate(outcomes)]
    assert select_effective_attempt(attempts) == attempts[expected_index]


@pytest.mark.parametrize(
    ("attempt_problems", "draft_problem", "expected_answer"),
    [
        ([], "new", "draft"),
        ([], "old", "draft"),
        (["new"], "new", "attempt 0"),
        (["old"], "new", "draft"),
        (["old"], "old", "attempt 0"),
        (["old", "new"], "new", "attempt 1"),
        (["new", "old"], "old", "attempt 1"),
    ],
)
def test_graded_answer_prefers_current_problem_and_then_attempt(
    attempt_problems, draft_problem, expected_answer
):
    attempts = [
        make_attempt("counted", f"attempt {index}", problem_id=problem_id)
        for index, problem_id in enumerate(attempt_problems)
    ]
    draft = Draft("z1", "q1", DUE, draft_problem, "draft", "")
    assert select_graded_answer(attempts, draft, "new").answer == expected_answer
