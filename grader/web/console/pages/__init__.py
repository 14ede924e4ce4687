"""A module for each page, with its actions. Importing it registers them."""

from grader.web.console.pages import (  # noqa: F401
    answer,
    enter_answer,
    marking,
    outbox,
    overview,
    people,
    report,
    scripts,
    sheet_settings,
    student_actions,
    students,
    term,
)
from grader.web.console.routing import blueprint

__all__ = ["blueprint"]
