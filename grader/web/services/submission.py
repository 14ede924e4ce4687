"""A sheet whose attempts and drafts are stored for marks."""

from copy import replace
from datetime import datetime

from werkzeug.exceptions import Conflict

from grader.policy.attempts import Attempt, AttemptHistory, Decision
from grader.policy.drafts import Draft, is_unchanged
from grader.services.attempts.overrides_watcher import OverridesWatcher
from grader.services.attempts.store import AnswerStore
from grader.services.workers.pools import WorkerPool
from grader.web import messages
from grader.web.responses import ConfirmationResponse, DraftState, Feedback, PreviewResponse, SheetResponse
from grader.web.services.protocol import unwrap_output
from grader.web.services.student_page import StudentPage, add_remaining_attempts
from grader.web.tasks.answers import CHECK_ANSWER, PREVIEW_ANSWER, AnswerRequest, CheckedAnswer, CheckRequest
from grader.web.tasks.questions import RENDER_QUESTIONS

_REFUSALS = (Decision.BLANK, Decision.CLOSED, Decision.NO_ATTEMPTS_LEFT, Decision.STORAGE_FULL)


class SubmissionService:
    """A `SheetService` for the students on a roster."""

    def __init__(
        self, store: AnswerStore, overrides: OverridesWatcher, pool: WorkerPool, start_time: datetime
    ) -> None:
        self.sheet = store.sheet
        self._store, self._overrides, self._pool, self._start_time = store, overrides, pool, start_time

    def load_page(self, student: str, now: datetime) -> SheetResponse:
        """Return the questions of `student` with their drafts and results."""
        questions = unwrap_output(
            self._pool.run(RENDER_QUESTIONS, self.sheet, self._store.get_owner(student))
        )
        self._store.save_served_problems(student, {question.id: question.problem for question in questions})
        return self._open_page(student, now).build_response(questions)

    def view_page(self, student: str, now: datetime) -> SheetResponse:
        """Return the page of `student` for staff, which stores nothing."""
        questions = unwrap_output(
            self._pool.run(RENDER_QUESTIONS, self.sheet, self._store.get_owner(student))
        )
        return replace(self._open_page(student, now), is_read_only=True).build_response(questions)

    def preview_answer(self, request: AnswerRequest, now: datetime, *, saves_draft: bool) -> PreviewResponse:
        """Parse an answer, and save it as the draft."""
        schedule, _ = self._overrides.get_student_terms(request.student)
        request = replace(self._require_current_problem(request), allows_trials=schedule.allows_trials(now))
        job = replace(request, student=self._store.get_owner(request.student))
        checked = unwrap_output(self._pool.run(PREVIEW_ANSWER, self.sheet, job))
        # Without a due time the last draft counts, so none may follow the release of the solutions.
        is_final = schedule.due is None and schedule.is_closed(now)
        if not saves_draft or is_final or self._is_on_paper(request.student):
            return checked.response
        page = self._open_page(request.student, now)
        page.bind_marks()
        with self._store.database.transaction(waits_for_disk=False):
            return replace(checked.response, draft=self._save_draft(request, checked, page))

    def submit_answer(
        self, request: AnswerRequest, now: datetime, *, accepts_penalty: bool
    ) -> Feedback | ConfirmationResponse:
        """Store an answer as an attempt if the policy accepts it, and as the draft unless it is refused."""
        if self._is_on_paper(request.student):
            raise Conflict(messages.SAT_ON_PAPER)
        request, page = self._require_current_problem(request), self._open_page(request.student, now)
        history = self._store.read_history(request.student, request.exercise_id, page.schedule)
        checked = self._check_answer(request, history, now, accepts_penalty=accepts_penalty)
        problems = self._store.get_problems(request.student)
        attempt = Attempt(
            student=request.student,
            exercise_id=request.exercise_id,
            time=now,
            outcome=checked.outcome,
            problem_id=problems.problem_ids[request.exercise_id],
            variant_id=problems.variant_id,
            answer=checked.entry,
        )
        page.bind_marks()
        # The attempts are counted again under the lock, since another request may have used the last one.
        with self._store.database.transaction():
            decision, history = self._store.submit_attempt(
                attempt, page.schedule, is_blank=checked.is_blank, accepts_penalty=accepts_penalty
            )
            if decision in _REFUSALS:
                raise Conflict(messages.describe_rejection(decision, history, now))
            draft = self._save_draft(request, checked, page)
        if decision is Decision.NEEDS_CONFIRMATION and (penalty := history.compute_penalty(now)):
            return ConfirmationResponse(messages.describe_late_confirmation(penalty), draft)
        if decision in (Decision.ACCEPTED, Decision.REPEATED) and history.effective_attempt:
            # Only the pipeline applies manual marks and the answers to earlier parts.
            exercise = self.sheet.exercises[self.sheet.exercise_ids.index(request.exercise_id)]
            needs_pipeline = page.has_marks or exercise.references
            feedback = page.grade_exercise(request.exercise_id) if needs_pipeline else checked.response
            message = messages.describe_graded_answer(history.effective_attempt, page.schedule, now)
            feedback = replace(feedback, counts=True)
        else:
            feedback, message = checked.response, messages.describe_rejection(decision, history, now)
        return add_remaining_attempts(replace(feedback, message=message, draft=draft), history, now)

    def _is_on_paper(self, student: str) -> bool:
        if not self.sheet.variant_store.paper_owners:
            return False
        version = self._overrides.get_student_terms(student)[1].version
        return version is not None or bool(self.sheet.get_printed_problem_ids(student))

    def _open_page(self, student: str, now: datetime) -> StudentPage:
        return StudentPage(self._store, self._pool, student, *self._overrides.get_student_terms(student), now)

    def _require_current_problem(self, request: AnswerRequest) -> AnswerRequest:
        """Refuse a stale page. Without a problem id, the last one that the student loaded is assumed."""
        student, exercise_id = request.student, request.exercise_id
        current_id = self._store.get_problems(student).problem_ids[exercise_id]
        shown_id = request.problem_id or self._store.read_served_problems(student).get(
            exercise_id, current_id
        )
        if shown_id != current_id:
            raise Conflict(messages.STALE_PROBLEM)
        return replace(request, problem_id=current_id)

    def _check_answer(
        self, request: AnswerRequest, history: AttemptHistory, now: datetime, *, accepts_penalty: bool
    ) -> CheckedAnswer[Feedback]:
        is_suspended = history.is_grading_suspended(self._start_time)
        # An answer that will not be stored is not graded, since the time that it takes could tell its score.
        is_open = history.accepts_new_answer(now, accepts_penalty=accepts_penalty)
        check = CheckRequest(
            request,
            "format" if is_suspended else history.schedule.get_feedback_level(now),
            is_attempt=True,
            only_entry=None if is_open else history.repeatable_answer,
        )
        checked = unwrap_output(self._pool.run(CHECK_ANSWER, self.sheet, check))
        return replace(checked, outcome="fault") if is_suspended and checked.outcome == "counted" else checked

    def _save_draft[R](
        self, request: AnswerRequest, checked: CheckedAnswer[R], page: StudentPage
    ) -> DraftState:
        draft = Draft(
            student=request.student,
            exercise_id=request.exercise_id,
            time=page.now,
            problem_id=self._store.get_problems(request.student).problem_ids[request.exercise_id],
            answer="" if checked.is_blank else checked.entry,
            form_value=request.body.decode(errors="replace"),
        )
        last = self._store.save_draft(draft, page.schedule.due, request.draft_version)
        return (
            DraftState(last.version)
            if is_unchanged(last, draft)
            else DraftState(last.version, last.form_value)
        )
