from datetime import timedelta
from fractions import Fraction

import pytest

from grader.parsing.times import parse_time
from grader.policy.late_penalty import LatePolicy, compute_close_time, compute_late_penalty

DUE = parse_time("2027-06-03 17:00 Australia/Sydney")
TENTH = Fraction(1, 10)


@pytest.mark.parametrize(
    ("policy", "submitted", "expected"),
    [
        (LatePolicy(TENTH, 3), "2027-06-03 07:00 UTC", None),
        (LatePolicy(TENTH, 3), "2027-06-03 07:00:01 UTC", (1, TENTH)),
        (LatePolicy(TENTH, 3), "2027-06-04 07:00 UTC", (1, TENTH)),
        (LatePolicy(TENTH, 3), "2027-06-06 07:00 UTC", (3, 3 * TENTH)),
        (LatePolicy(TENTH, 3), "2027-06-06 07:01 UTC", (4, 1)),
        (LatePolicy(4 * TENTH), "2027-06-06 07:00 UTC", (3, 1)),
        (None, "2027-06-06 07:00 UTC", (3, 0)),
    ],
)
def test_each_started_day_deducts_its_fraction(policy, submitted, expected):
    penalty = compute_late_penalty(policy, DUE, parse_time(submitted))
    assert (penalty and (penalty.day_count, penalty.fraction)) == expected


@pytest.mark.parametrize(
    ("due", "day_end"),
    [
        ("2027-11-06 20:00 America/New_York", "2027-11-07 20:00 America/New_York"),
        ("2027-03-13 20:00 America/New_York", "2027-03-14 21:00 America/New_York"),
    ],
)
def test_late_day_ends_after_24_hours_or_at_same_local_time_whichever_is_later(due, day_end):
    policy, due, day_end = LatePolicy(TENTH, 1), parse_time(due), parse_time(day_end)
    times = day_end, day_end + timedelta(seconds=1)
    assert [compute_late_penalty(policy, due, time).day_count for time in times] == [1, 2]
    assert compute_close_time(policy, due) == day_end


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        (None, "2027-06-03 07:00 UTC"),
        (LatePolicy(TENTH, 3), "2027-06-06 07:00 UTC"),
        (LatePolicy(TENTH), "2027-06-12 07:00 UTC"),
        (LatePolicy(Fraction(1)), "2027-06-03 07:00 UTC"),
        (LatePolicy(Fraction(0), 2), "2027-06-05 07:00 UTC"),
        (LatePolicy(Fraction(0)), None),
    ],
)
def test_submissions_close_when_work_can_earn_nothing(policy, expected):
    assert compute_close_time(policy, DUE) == (expected and parse_time(expected))
