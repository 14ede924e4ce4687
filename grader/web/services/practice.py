"""A sheet that anybody may check answers to. Nothing is stored."""

from copy import replace
from datetime import datetime

from grader.services.attempts.overrides_watcher import OverridesWatcher
from grader.services.workers.pools import WorkerPool
from grader.sheets.sheet import Sheet
from grader.web import messages
from grader.web.editors.options import restrict_editors
from grader.web.responses import Feedback, PreviewResponse, SheetResponse
from grader.web.services.protocol import unwrap_output
from grader.web.tasks.answers import CHECK_ANSWER, PREVIEW_ANSWER, AnswerRequest, CheckRequest
from grader.web.tasks.questions import RENDER_QUESTIONS


class PracticeService:
    """A `SheetService` that follows the release rules, since the same sheet may be open for marks."""

    def __init__(self, sheet: Sheet, pool: WorkerPool) -> None:
        self.sheet, self._pool = sheet, pool
        self._overrides = OverridesWatcher(sheet, accepts_submissions=False)

    def load_page(self, student: str, now: datetime) -> SheetResponse:
        """Return the questions of a variant."""
        schedule, _ = self._overrides.get_student_terms(student)
        questions = unwrap_output(self._pool.run(RENDER_QUESTIONS, self.sheet, student))
        questions = restrict_editors(questions, allows_trials=schedule.allows_trials(now, is_practice=True))
        return SheetResponse(questions, messages.describe_practice_terms(schedule, now))

    def preview_answer(self, request: AnswerRequest, now: datetime, *, saves_draft: bool) -> PreviewResponse:
        """Parse an answer. The browser saves the draft."""
        schedule, _ = self._overrides.get_student_terms(request.student)
        request = replace(request, allows_trials=schedule.allows_trials(now, is_practice=True))
        return unwrap_output(self._pool.run(PREVIEW_ANSWER, self.sheet, request)).response

    def submit_answer(self, request: AnswerRequest, now: datetime, *, accepts_penalty: bool) -> Feedback:
        """Grade an answer."""
        schedule, _ = self._overrides.get_student_terms(request.student)
        check = CheckRequest(request, schedule.get_feedback_level(now), is_attempt=False)
        return unwrap_output(self._pool.run(CHECK_ANSWER, self.sheet, check)).response
