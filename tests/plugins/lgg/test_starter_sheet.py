"""The made-up answers to the logic sheet get the feedback that they are there to show."""

from pathlib import Path

import pytest

import grader
from tests.plugins.lgg.problems import list_codes

EXERCISES = Path(__file__).parents[3] / "exercises"


@pytest.mark.parametrize(
    ("student", "score", "codes"),
    [
        ("sample01", 12, []),
        ("sample02", 6, ["too-specific", "occurs-check", "equivalent-clauses", "tautology"]),
        ("sample03", 4, ["unifiable", "not-a-unifier", "same-sign", "wrong-resolvent"]),
    ],
)
def test_sample_answers_get_expected_feedback(student, score, codes):
    sheet = grader.load_sheet(EXERCISES / "logic.yaml")
    result = grader.check(sheet, EXERCISES / f"logic-submissions/{student}.yaml", feedback="hint")
    assert result.score == score
    assert [code for exercise in result.exercises for code in list_codes(exercise)] == codes
