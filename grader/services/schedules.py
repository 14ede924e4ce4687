"""Applies the release policy where whoever holds the sheet asks for results: `check` and `grade`."""

from collections.abc import Iterable
from datetime import datetime

from grader.policy.schedule import FeedbackLevel, Schedule, compute_class_close_time, compute_schedule
from grader.sheets.sheet import Sheet
lazy from grader.services.overrides import load_overrides


def compute_class_schedule(sheet: Sheet, extensions: Iterable[datetime]) -> Schedule:
    """Return the schedule of a student without an extension, in a class with those `extensions`."""
    class_close_time = compute_class_close_time(sheet.settings, extensions, accepts_submissions=False)
    return compute_schedule(sheet.settings, class_close_time=class_close_time)


def load_class_schedule(sheet: Sheet) -> Schedule:
    """Return `compute_class_schedule` for the extensions in the overrides file."""
    # The overrides are read only if they matter, so that an error in them does not stop every `check`.
    depends_on_extensions = sheet.settings.feedback == "solution" and sheet.settings.due
    return compute_class_schedule(
        sheet, load_overrides(sheet).list_extensions() if depends_on_extensions else ()
    )


def get_default_feedback_level(sheet: Sheet, now: datetime) -> FeedbackLevel:
    """Return the sheet's level, lowered from `solution` to `hint` while anybody can still submit."""
    return load_class_schedule(sheet).get_feedback_level(now, scores_released=True)


def load_student_schedules(sheet: Sheet, students: Iterable[str]) -> dict[str, Schedule]:
    """Return the schedule of each of `students`, with their extension from the overrides file."""
    overrides = load_overrides(sheet)
    return {
        student: compute_schedule(sheet.settings, overrides.get_for_student(student).due)
        for student in students
    }
