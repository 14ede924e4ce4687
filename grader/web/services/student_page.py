"""What one student sees of their stored answers at one moment."""

from collections.abc import Collection, Mapping, Sequence
from copy import replace
from dataclasses import dataclass
from datetime import datetime

from msgspec import UNSET, UnsetType

from grader.policy.attempts import Attempt, AttemptHistory, may_show_score
from grader.policy.drafts import Draft
from grader.policy.manual_marks import StudentOverrides
from grader.policy.schedule import FeedbackLevel, Schedule
from grader.services.attempts.store import AnswerStore
from grader.services.attempts.submissions import assemble_submission
from grader.services.workers.pools import WorkerPool
from grader.web import messages
from grader.web.editors.options import restrict_editors
from grader.web.responses import (
    BLANK_FORM_JSON,
    NO_FORM_JSON,
    Deadline,
    Feedback,
    QuestionResponse,
    SheetResponse,
)
from grader.web.services.regrades import build_regrades_response
from grader.web.tasks.progress import GRADE_PROGRESS, Progress, ProgressRequest


@dataclass(frozen=True)
class StudentPage:
    """Grades through the pipeline, so that the page agrees with the class report and `grade`."""

    store: AnswerStore
    pool: WorkerPool
    student: str
    schedule: Schedule
    overrides: StudentOverrides
    now: datetime
    is_read_only: bool = False

    @property
    def level(self) -> FeedbackLevel:
        return self.schedule.get_feedback_level(self.now)

    @property
    def has_marks(self) -> bool:
        return bool(self.overrides.marks or self.overrides.exercise_rules)

    def bind_marks(self) -> None:
        """Record the answers that marks without a hash apply to. Call this before an answer changes."""
        if any(not mark.answer_hash for mark in self.overrides.marks):
            self._grade_answers(self._select_answers(), "format")

    def grade_exercise(self, exercise_id: str) -> Feedback:
        """Return the feedback on the answer that counts."""
        return self._grade_answers(self._select_answers(), self.level).feedback[exercise_id]

    def build_response(self, questions: Sequence[QuestionResponse]) -> SheetResponse:
        """Add the drafts, the results and the remaining attempts to `questions`."""
        answers, drafts = self._select_answers(), self.store.list_drafts(self.student)
        quoted_ids = {
            exercise_id
            for exercise_id, answer in answers.items()
            if exercise_id not in drafts
            or drafts[exercise_id].answer != answer.answer
            or self._is_outdated(answer)
        }
        progress = self._grade_answers(answers, self.level, quoted_ids)
        responses = []
        for question in restrict_editors(questions, allows_trials=self.schedule.allows_trials(self.now)):
            answer, draft = answers.get(question.id), drafts.get(question.id)
            form_json = draft.form_value if draft else BLANK_FORM_JSON
            about = NO_FORM_JSON if question.id in quoted_ids else form_json
            standing = self._select_feedback(question.id, answer, progress, about)
            if self.level != "format":
                has_score = standing.score is not UNSET
                regrades = build_regrades_response(self.overrides.regrades, question.id, has_score=has_score)
                standing = replace(standing, regrades=regrades)
            history = self.store.read_history(self.student, question.id, self.schedule)
            responses.append(
                replace(
                    question,
                    draft=form_json,
                    draft_version=draft.version if draft else 0,
                    standing=add_remaining_attempts(standing, history, self.now),
                    notice=self._build_notice(answer, draft),
                )
            )
        terms = messages.describe_submission_terms(self.schedule, self.now)
        return SheetResponse(responses, [*terms, *progress.notes], progress.total, self._find_deadline())

    def _find_deadline(self) -> Deadline | UnsetType:
        for time, is_late in ((self.schedule.due, False), (self.schedule.closes, True)):
            if time and self.now <= time:
                return Deadline((time - self.now).total_seconds(), is_late)
        return UNSET

    def _select_answers(self) -> dict[str, Attempt | Draft]:
        return self.store.select_answers(self.student, self.schedule.due)

    def _is_outdated(self, answer: Attempt | Draft) -> bool:
        return answer.problem_id != self.store.get_problems(self.student).problem_ids[answer.exercise_id]

    def _is_withheld(self, answer: Attempt | Draft) -> bool:
        return self._is_outdated(answer) or not may_show_score(answer, self.schedule, self.now)

    def _grade_answers(
        self, answers: Mapping[str, Attempt | Draft], level: FeedbackLevel, quoted_ids: Collection[str] = ()
    ) -> Progress:
        request = ProgressRequest(
            # The page has its own message for each draft that counts.
            submission=replace(assemble_submission(self.store, self.student, answers), draft_exercise_ids=()),
            overrides=self.overrides,
            level=level,
            attempted_ids={answer.exercise_id for answer in answers.values() if isinstance(answer, Attempt)},
            withheld_ids={answer.exercise_id for answer in answers.values() if self._is_withheld(answer)},
            quoted_ids=quoted_ids,
        )
        progress = self.pool.run(GRADE_PROGRESS, self.store.sheet, request)
        if not self.is_read_only:
            self.store.save_mark_bindings(self.student, progress.mark_bindings)
        return progress

    def _select_feedback(
        self, exercise_id: str, answer: Attempt | Draft | None, progress: Progress, about: str
    ) -> Feedback:
        """Return empty feedback if the student has yet to submit, and no marker has commented."""
        feedback = progress.feedback[exercise_id]
        is_final = self.schedule.is_closed(self.now) or exercise_id in progress.marked_ids
        if answer is None:
            return replace(feedback, about=BLANK_FORM_JSON) if is_final else Feedback()
        if self._is_outdated(answer):
            return replace(feedback, about=about) if is_final or self.level != "format" else Feedback()
        if isinstance(answer, Draft) and not is_final and not self._is_past_due():
            return Feedback()
        message = messages.describe_graded_answer(answer, self.schedule, self.now)
        return replace(feedback, message=message, about=about, counts=True)

    def _is_past_due(self) -> bool:
        return self.schedule.due is not None and self.now > self.schedule.due

    def _build_notice(self, answer: Attempt | Draft | None, draft: Draft | None) -> str:
        if self.schedule.is_closed(self.now):
            return ""
        if answer:
            return messages.PROBLEM_CHANGED if self._is_outdated(answer) else ""
        return messages.UNGRADED_DRAFT if draft and draft.answer else ""


def add_remaining_attempts(feedback: Feedback, history: AttemptHistory, now: datetime) -> Feedback:
    """Add to `feedback` how many attempts remain, and whether the exercise is closed."""
    attempts = messages.describe_remaining_attempts(history, now)
    return replace(feedback, attempts=attempts, closed=history.find_rejection(now) is not None)
