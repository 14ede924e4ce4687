"""Finds the comments that a marker may want to use again."""

from collections import Counter
from collections.abc import Iterable

from grader.policy.history import HistoryEntry, Mark

MAX_COMMENTS = 60
MAX_FREQUENT_COMMENTS = 5


def list_reusable_comments(history: Iterable[HistoryEntry], exercise_id: str) -> list[str]:
    """Return the distinct lines of the comments in force, the commonest first and then the latest.

    The first `MAX_FREQUENT_COMMENTS` are in the order of their first use, so that their keys rarely change.
    """
    comment_by_student = {
        entry.student: entry.change.comment
        for entry in history
        if isinstance(entry.change, Mark) and entry.change.exercise_id == exercise_id
    }
    counts = Counter(
        line
        for comment in comment_by_student.values()
        for line in map(str.strip, comment.splitlines())
        if line
    )
    ranked = sorted(counts, key=counts.__getitem__)[::-1][:MAX_COMMENTS]
    frequent = ranked[:MAX_FREQUENT_COMMENTS]
    return [line for line in counts if line in frequent] + ranked[MAX_FREQUENT_COMMENTS:]
