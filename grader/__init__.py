"""An exact autograder for the pen-and-paper exercises of AI courses: `check(load_sheet(SHEET), ANSWERS)`."""

# Every pytest run of whoever installs the grader imports this package, so it loads nothing eagerly.
lazy from grader.grading.results import ExerciseResult, Result
lazy from grader.messages.findings import Finding
lazy from grader.services.check import check
lazy from grader.sheets.loading import load_sheet
lazy from grader.sheets.sheet import Sheet
lazy from grader.storage.errors import SheetError

__all__ = ["ExerciseResult", "Finding", "Result", "Sheet", "SheetError", "check", "load_sheet"]
