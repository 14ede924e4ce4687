from datetime import UTC

import pytest

from grader.api import Unreadable
from grader.parsing.times import parse_time


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("08.03.2027 17:00", "2027-03-08T17:00:00+00:00"),
        ("8.3.2027, 17:00:30 Europe/Berlin", "2027-03-08T17:00:30+01:00"),
        ("2027/03/08 17:00", "2027-03-08T17:00:00+00:00"),
        ("2027-03-08\xa05:00\u202fPM", "2027-03-08T17:00:00+00:00"),
        ("2027-03-08 12:30am America/Chicago", "2027-03-08T00:30:00-06:00"),
        ("2027-03-08 12:30 pm +11:00", "2027-03-08T12:30:00+11:00"),
        ("2027-03-08 17:00 america/new_york", "2027-03-08T17:00:00-05:00"),
    ],
)
def test_time_is_read_as_spreadsheets_and_people_write_it(text, expected):
    assert parse_time(text, UTC).isoformat() == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("08/03/2027 17:00", "which number is the day"),
        ("3/8/27 5:00 PM", "which number is the day"),
        ("2027-03-08 17:00 AM", "1..12"),
        ("03.13.2027 17:00", "month"),
        ("46454.708", "not a date"),
    ],
)
def test_ambiguous_or_impossible_time_is_rejected_with_its_cause(text, cause):
    with pytest.raises(Unreadable, match=cause):
        parse_time(text, UTC)
