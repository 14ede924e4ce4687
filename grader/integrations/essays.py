"""Essays, which Gradescope and PrairieLearn grade in their own manual questions."""

from grader.grading.exercise import Exercise
from grader.sheets.sheet import Sheet


def list_essays(sheet: Sheet) -> list[Exercise]:
    """Return the exercises that only a marker can grade."""
    return [exercise for exercise in sheet.exercises if not exercise.kind.criteria]
