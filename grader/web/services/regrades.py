"""What a student sees of their regrade requests."""

from collections.abc import Sequence

from grader.policy.manual_marks import Regrade
from grader.web.responses import RegradeEntry, RegradesResponse

MAX_REGRADE_REQUESTS = 10
"""For one student and exercise."""


def build_regrades_response(
    regrades: Sequence[Regrade], exercise_id: str, *, has_score: bool
) -> RegradesResponse:
    """List the requests about one exercise, without the names of those who replied."""
    entries = [
        RegradeEntry(regrade.text, regrade.reply)
        for regrade in regrades
        if regrade.exercise_id == exercise_id
    ]
    is_open = any(entry.reply is None for entry in entries)
    return RegradesResponse(entries, has_score and not is_open and len(entries) < MAX_REGRADE_REQUESTS)
