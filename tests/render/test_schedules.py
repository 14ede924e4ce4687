"""The deadline in words."""

from datetime import datetime, timedelta
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest

from grader.policy.late_penalty import LatePolicy
from grader.policy.schedule import PolicySettings, compute_schedule
from grader.render.html import render_key, render_questions
from grader.render.schedules import describe_schedule
from grader.render.template import render_template
from grader.testing.factories import build_sheet

DUE = datetime(2027, 4, 2, 17, tzinfo=ZoneInfo("Australia/Sydney"))
DUE_PARAMETERS = {"time": "Fri 2 Apr 2027, 17:00 AEDT"}


def list_parameters(settings, now=None):
    return [message.parameters for message in describe_schedule(compute_schedule(settings), now)]


def test_sheet_without_deadline_has_no_sentences():
    assert list_parameters(PolicySettings()) == []


@pytest.mark.parametrize(
    ("late_policy", "expected"),
    [
        (None, []),
        (LatePolicy(Fraction(1, 10), 0), []),
        (LatePolicy(Fraction(1, 10), 1), [{"time": "Sat 3 Apr 2027, 17:00 AEDT"}, {"percent": 10}]),
        (LatePolicy(Fraction(0)), [{}]),
    ],
)
def test_late_period_is_described_only_if_there_is_one(late_policy, expected):
    assert list_parameters(PolicySettings(due=DUE, late=late_policy)) == [DUE_PARAMETERS, *expected]


def test_closed_sheet_states_only_its_close_time():
    settings = PolicySettings(due=DUE, late=LatePolicy(Fraction(1, 10), 1))
    assert list_parameters(settings, DUE + timedelta(days=9)) == [{"time": "Sat 3 Apr 2027, 17:00 AEDT"}]


def test_handout_files_state_the_extension_and_not_the_class_deadline():
    sheet = build_sheet("manual", "{}")
    instance, schedule = (
        sheet.get_instance(),
        compute_schedule(PolicySettings(due=DUE), DUE + timedelta(days=7)),
    )
    for text in (
        render_questions(sheet, instance, "answers.yaml", schedule),
        render_key(sheet, instance, schedule),
        render_template(sheet, instance, schedule=schedule),
    ):
        assert "Fri 9 Apr 2027, 17:00 AEST" in text
        assert "2 Apr" not in text
