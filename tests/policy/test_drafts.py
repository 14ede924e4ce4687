from datetime import UTC, datetime, timedelta
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from grader.policy.drafts import MAX_STORED_VERSIONS, Draft, must_keep

START = datetime(2027, 6, 3, tzinfo=UTC)
save_seconds = st.lists(st.integers(0, 300), min_size=1).map(sorted)


def get_time(seconds):
    return START + timedelta(seconds=seconds)


def replay_saves(seconds, due, stored_count=1):
    """Return all drafts, and those that stay stored."""
    drafts = [
        Draft("z1", "q1", get_time(second), "p1", "a", "a", index) for index, second in enumerate(seconds)
    ]
    kept = [draft for draft, later in pairwise(drafts) if must_keep(draft, later, due, stored_count)]
    return drafts, [*kept, drafts[-1]]


def find_last_on_time(drafts, due):
    return [draft for draft in drafts if draft.time <= due][-1:]


@given(save_seconds, st.integers(0, 300), st.sampled_from([1, MAX_STORED_VERSIONS]))
def test_last_draft_before_the_deadline_is_kept(seconds, due_seconds, stored_count):
    due = get_time(due_seconds)
    drafts, kept = replay_saves(seconds, due, stored_count)
    assert find_last_on_time(kept, due) == find_last_on_time(drafts, due)


@given(save_seconds, st.integers(0, 5))
def test_one_draft_per_minute_serves_any_later_deadline_on_a_whole_minute(seconds, due_minutes):
    drafts, kept = replay_saves(seconds, None)
    due = get_time(60 * due_minutes)
    assert find_last_on_time(kept, due) == find_last_on_time(drafts, due)
    assert len(kept) <= 6


def test_drafts_past_the_storage_limit_replace_each_other():
    assert len(replay_saves([0, 100, 200], None, MAX_STORED_VERSIONS)[1]) == 1
