"""The made-up answers to the mlp sheet get the feedback that they are there to show."""

from pathlib import Path

import pytest

import grader
from tests.plugins.mlp.answers import list_codes

EXERCISES = Path(__file__).parents[3] / "exercises"


@pytest.mark.parametrize(
    ("student", "codes"),
    [
        ("sample01", []),
        ("sample02", ["missing-activation", "wrong-value", "wrong-cell", "wrong-cell"]),
        ("sample03", ["missing-bias", "missing-derivative", "ascent", "sequential-update"]),
    ],
)
def test_sample_answers_get_expected_feedback(student, codes):
    sheet = grader.load_sheet(EXERCISES / "mlp.yaml")
    result = grader.check(sheet, EXERCISES / f"mlp-submissions/{student}.yaml", feedback="hint")
    imperfect = [exercise for exercise in result.exercises if exercise.status != "correct"]
    assert [code for exercise in imperfect for code in list_codes(exercise)] == codes
    # The second forward pass follows from the student's own updated weights.
    assert "q2b" not in [exercise.id for exercise in imperfect]
