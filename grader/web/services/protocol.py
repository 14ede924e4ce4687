"""What the routes need of a sheet, whether it is served for practice or for marks."""

from datetime import datetime
from typing import Protocol

from werkzeug.exceptions import Conflict, UnprocessableEntity

from grader.sheets.sheet import Sheet
from grader.web import messages
from grader.web.responses import ConfirmationResponse, ErrorResponse, Feedback, PreviewResponse, SheetResponse
from grader.web.tasks.answers import AnswerRequest, StaleProblem


class SheetService(Protocol):
    """`now` is when the request arrived. A method that refuses a request raises an `HTTPException`."""

    sheet: Sheet

    def load_page(self, student: str, now: datetime) -> SheetResponse:
        """Return the questions of `student`, with their drafts and results if those are stored."""

    def preview_answer(self, request: AnswerRequest, now: datetime, *, saves_draft: bool) -> PreviewResponse:
        """Parse an answer without grading it."""

    def submit_answer(
        self, request: AnswerRequest, now: datetime, *, accepts_penalty: bool
    ) -> Feedback | ConfirmationResponse:
        """Check an answer. `accepts_penalty` is the student's consent to a late penalty."""


def unwrap_output[T](output: T | StaleProblem | ErrorResponse) -> T:
    """Return the output of a task, or raise the `HTTPException` for its refusal."""
    if isinstance(output, StaleProblem):
        raise Conflict(messages.STALE_PROBLEM)
    if isinstance(output, ErrorResponse):
        raise UnprocessableEntity(output.error)
    return output
