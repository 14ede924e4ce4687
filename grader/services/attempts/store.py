"""One sheet's attempts and drafts, under its current exercise ids."""

from collections.abc import Callable, Iterable, Mapping
from copy import replace
from datetime import datetime
from functools import cache

from msgspec import Struct

from grader.parsing.yaml_text.writer import write_yaml
from grader.policy.attempts import (
    Attempt,
    AttemptHistory,
    Decision,
    decide_attempt,
    list_attempts_since_change,
    select_graded_answer,
)
from grader.policy.drafts import Draft, is_conflict, is_unchanged, must_keep
from grader.policy.manual_marks import StudentOverrides
from grader.policy.schedule import NEVER, Schedule
from grader.sheets.sheet import Sheet
from grader.storage.attempts import add_attempt, list_attempts, list_attempts_without_problem, set_problem_id
from grader.storage.database import Database
from grader.storage.drafts import add_draft, count_drafts, delete_draft, list_last_drafts
from grader.storage.student_state import MARK_BINDINGS, SERVED_PROBLEMS
from grader.storage.variant_store import get_version_owner


class StudentProblems(Struct, frozen=True):
    """The current problem id of each exercise, and the ids under which the student's variant was issued."""

    problem_ids: Mapping[str, str]
    variant_ids: tuple[str, ...]

    @property
    def variant_id(self) -> str:
        """The id of the current variant, which is empty if the sheet has no variants."""
        return self.variant_ids[-1] if self.variant_ids else ""


class AnswerStore:
    """Reads and writes the answers to `sheet`. The answers to withdrawn exercises are omitted."""

    def __init__(
        self, sheet: Sheet, database: Database, get_overrides: Callable[[str], StudentOverrides]
    ) -> None:
        self.sheet, self.database, self._get_overrides = sheet, database, get_overrides
        self._get_cached_problems = cache(self._load_problems)
        self._has_versions = bool(sheet.variant_store.versions)
        self._migrate_problem_ids()

    def get_owner(self, student: str) -> str:
        """Return the id of the problems of `student`: their own, or that of the version that they sat."""
        version = self._has_versions and self._get_overrides(student).version
        return get_version_owner(version) if version else student

    def get_problems(self, student: str) -> StudentProblems:
        """Return the ids of the problems that `student` answers."""
        return self._get_cached_problems(self.get_owner(student))

    def list_attempts(self, student: str) -> dict[str, list[Attempt]]:
        """Return the attempts at each exercise in submission order, also those at earlier problems."""
        attempts_by_id: dict[str, list[Attempt]] = {
            exercise_id: [] for exercise_id in self.sheet.exercise_ids
        }
        for stored in list_attempts(self.database, self.sheet.stored_names, student):
            if attempt := self._resolve_exercise(stored):
                attempts_by_id[attempt.exercise_id].append(attempt)
        return attempts_by_id

    def read_history(self, student: str, exercise_id: str, schedule: Schedule) -> AttemptHistory:
        """Return the attempts that count toward the limit of one exercise."""
        stored_attempts = list_attempts(
            self.database, self.sheet.stored_names, student, self._list_other_ids(exercise_id)
        )
        attempts = self._filter_exercise(stored_attempts, exercise_id)
        problem_id = self.get_problems(student).problem_ids[exercise_id]
        return AttemptHistory(
            schedule.add_extra_attempts(exercise_id), list_attempts_since_change(attempts, problem_id)
        )

    def list_drafts(self, student: str, saved_by: datetime | None = None) -> dict[str, Draft]:
        """Return the last draft of each exercise, or the last one whose time is at most `saved_by`."""
        stored_drafts = list_last_drafts(self.database, self.sheet.stored_names, student, saved_by)
        return {draft.exercise_id: draft for draft in map(self._resolve_exercise, stored_drafts) if draft}

    def select_answers(self, student: str, due: datetime | None) -> dict[str, Attempt | Draft]:
        """Return the answer to grade for each exercise that has one. `due` is the student's own."""
        problem_ids, drafts = self.get_problems(student).problem_ids, self.list_drafts(student, due or NEVER)
        answers = {
            exercise_id: answer
            for exercise_id, attempts in self.list_attempts(student).items()
            if (answer := select_graded_answer(attempts, drafts.get(exercise_id), problem_ids[exercise_id]))
        }
        if self.get_owner(student) == student:
            return answers
        # The student could submit until their script was recorded, which is after the exam.
        return {key: answers[key] for key in answers if key in self._get_overrides(student).entered_ids}

    def submit_attempt(
        self, attempt: Attempt, schedule: Schedule, *, is_blank: bool, accepts_penalty: bool
    ) -> tuple[Decision, AttemptHistory]:
        """Store `attempt` in the current transaction if the policy accepts it. Return the new history."""
        history = self.read_history(attempt.student, attempt.exercise_id, schedule)
        decision = decide_attempt(history, attempt, is_blank=is_blank, accepts_penalty=accepts_penalty)
        if decision is Decision.ACCEPTED:
            add_attempt(self.database, self.sheet.name, attempt)
            history = AttemptHistory(history.schedule, [*history.attempts, attempt])
        return decision, history

    def save_draft(self, draft: Draft, due: datetime | None, base_version: int | None) -> Draft:
        """Save `draft` in the current transaction, unless a draft after `base_version` exists.

        Return the draft that is then the last one.
        """
        other_ids = self._list_other_ids(draft.exercise_id)
        stored_drafts = list_last_drafts(
            self.database, self.sheet.stored_names, draft.student, None, other_ids
        )
        if drafts := self._filter_exercise(stored_drafts, draft.exercise_id):
            previous = drafts[-1]
            if is_unchanged(previous, draft) or is_conflict(previous, base_version):
                return previous
            stored_count = count_drafts(self.database, self.sheet.name, draft.student, draft.exercise_id)
            if not must_keep(previous, draft, due, stored_count):
                delete_draft(self.database, previous.version)
        return replace(draft, version=add_draft(self.database, self.sheet.name, draft))

    def read_mark_bindings(self, student: str) -> dict[str, str]:
        """Return the `GradedResult.mark_bindings` that were saved for `student`."""
        return MARK_BINDINGS.read(self.database, self.sheet.stored_names, student)

    def save_mark_bindings(self, student: str, bindings: Mapping[str, str]) -> None:
        """Add `bindings` in a transaction of its own. None is removed, since a row may be absent briefly."""
        if bindings and not bindings.keys() <= self.read_mark_bindings(student).keys():
            with self.database.transaction():
                merged = {**bindings, **self.read_mark_bindings(student)}
                MARK_BINDINGS.write(self.database, self.sheet.name, student, merged)

    def read_served_problems(self, student: str) -> dict[str, str]:
        """Return the problem ids that `student` was last shown, which is empty if that is not known."""
        return SERVED_PROBLEMS.read(self.database, self.sheet.stored_names, student)

    def save_served_problems(self, student: str, problem_ids: Mapping[str, str]) -> None:
        """Record the problems that `student` is shown, in a transaction of its own."""
        if problem_ids != self.read_served_problems(student):
            with self.database.transaction(waits_for_disk=False):
                SERVED_PROBLEMS.write(self.database, self.sheet.name, student, problem_ids)

    def _load_problems(self, student: str) -> StudentProblems:
        instance = self.sheet.get_instance(student)
        problem_ids = {exercise.id: exercise.problem_id for exercise in instance.exercises}
        return StudentProblems(problem_ids, tuple(instance.variant_ids))

    def _list_other_ids(self, exercise_id: str) -> list[str]:
        """Return the ids that a query for `exercise_id` can skip. Any other may be a former id of it."""
        return [other_id for other_id in self.sheet.exercise_ids if other_id != exercise_id]

    def _filter_exercise[T: (Attempt, Draft)](self, stored: Iterable[T], exercise_id: str) -> list[T]:
        resolved = (self._resolve_exercise(answer) for answer in stored)
        return [answer for answer in resolved if answer and answer.exercise_id == exercise_id]

    def _resolve_exercise[T: (Attempt, Draft)](self, stored: T) -> T | None:
        exercise_id = self.sheet.resolve_exercise_id(stored.exercise_id)
        if exercise_id is None or exercise_id not in self.sheet.exercise_ids:
            return None
        if exercise_id == stored.exercise_id:
            return stored
        return replace(stored, exercise_id=exercise_id, answer=rename_entry(stored, exercise_id))

    def _migrate_problem_ids(self) -> None:
        """Give each attempt of version 1 its problem id. One whose problem is not known requires review."""
        problem_ids = {
            row_id: problem_id
            for row_id, stored in list_attempts_without_problem(
                self.database, self.sheet.stored_names
            ).items()
            if (attempt := self._resolve_exercise(stored)) and (problem_id := self._find_problem_id(attempt))
        }
        if problem_ids:
            with self.database.transaction():
                for row_id, problem_id in problem_ids.items():
                    set_problem_id(self.database, row_id, problem_id)

    def _find_problem_id(self, attempt: Attempt) -> str | None:
        issued_ids = self.sheet.get_problem_ids(attempt.student, attempt.variant_id)
        if attempt.exercise_id in issued_ids:
            return issued_ids[attempt.exercise_id]
        current = self.get_problems(attempt.student)
        # Without the variants file, the problems are drawn again, and the variant id shows if they are equal.
        is_same_variant = not issued_ids and attempt.variant_id in current.variant_ids[-1:]
        if attempt.exercise_id in self.sheet.fixed_instances or is_same_variant:
            return current.problem_ids[attempt.exercise_id]
        return None


def rename_entry(answer: Attempt | Draft, exercise_id: str) -> str:
    """Return the entry of `answer` with the key `exercise_id`."""
    if exercise_id == answer.exercise_id:
        return answer.answer
    return answer.answer.replace(format_entry_key(answer.exercise_id), format_entry_key(exercise_id), 1)


def format_entry_key(exercise_id: str) -> str:
    """Return `exercise_id` as the key of its entry in an answer file, with quotes if YAML needs them."""
    return write_yaml({exercise_id: "x"}).rpartition(":")[0]
