from datetime import UTC, datetime, timedelta
from fractions import Fraction

import pytest

from grader.policy.late_penalty import LatePolicy
from grader.policy.schedule import PolicySettings, compute_class_close_time, compute_schedule

DUE = datetime(2027, 6, 3, tzinfo=UTC)
DAY = timedelta(days=1)
TWO_LATE_DAYS = LatePolicy(Fraction(1, 10), 2)
UNLIMITED_LATE_DAYS = LatePolicy(Fraction(0))


def list_levels(settings, extension=None, classmate_extension=None, accepts_submissions=True, **options):
    """Return the first letter of the level half a day before `DUE`, and on each of the next five days."""
    extensions = [DUE + days * DAY for days in (extension, classmate_extension) if days]
    class_close_time = compute_class_close_time(settings, extensions, accepts_submissions=accepts_submissions)
    schedule = compute_schedule(settings, extension and DUE + extension * DAY, class_close_time)
    times = (DUE + (days - 0.5) * DAY for days in range(6))
    return "".join(schedule.get_feedback_level(time, **options)[0] for time in times)


@pytest.mark.parametrize(
    ("keys", "situation", "expected"),
    [
        ({"due": DUE}, {}, "fsssss"),
        ({"due": DUE}, {"extension": 2}, "fffsss"),
        ({"due": DUE}, {"extension": -2}, "fsssss"),
        ({"due": DUE}, {"classmate_extension": 2}, "fhhsss"),
        ({"due": DUE, "late": TWO_LATE_DAYS}, {}, "fffsss"),
        ({"due": DUE, "late": TWO_LATE_DAYS}, {"classmate_extension": 1}, "fffhss"),
        ({"due": DUE, "late": UNLIMITED_LATE_DAYS}, {}, "fhhhhh"),
        ({"due": DUE, "release": "at_once"}, {}, "hsssss"),
        ({"due": DUE, "release": "at_once"}, {"classmate_extension": 3}, "hhhhss"),
        ({"due": DUE}, {"scores_released": True, "accepts_submissions": False}, "hsssss"),
        ({}, {}, "hhhhhh"),
        ({}, {"accepts_submissions": False}, "ssssss"),
    ],
)
def test_solutions_wait_until_nobody_can_submit(keys, situation, expected):
    assert list_levels(PolicySettings(feedback="solution", **keys), **situation) == expected


@pytest.mark.parametrize(("feedback", "expected"), [("format", "ffffff"), ("hint", "fhhhhh")])
def test_level_never_exceeds_the_sheets(feedback, expected):
    assert list_levels(PolicySettings(feedback=feedback, due=DUE)) == expected


def test_platform_close_time_replaces_the_computed_one():
    schedule = compute_schedule(PolicySettings(due=DUE, late=TWO_LATE_DAYS), platform_close_time=DUE + DAY)
    assert (schedule.due, schedule.closes, schedule.scores_released_at) == (DUE, DUE + DAY, DUE + DAY)
