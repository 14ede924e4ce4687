"""The current result of each student on one sheet."""

from collections.abc import Sequence
from copy import replace
from hashlib import sha256
from itertools import batched, count

from msgspec import Struct

from grader.grading.results import GradedResult
from grader.policy.manual_marks import (
    WHOLE_SHEET,
    ManualMark,
    StudentOverrides,
    bind_marks,
    select_manual_mark,
)
from grader.services.attempts.overrides_watcher import OverridesWatcher
from grader.services.attempts.store import AnswerStore
from grader.services.class_report.summary import ResultSummary
from grader.services.grade_submission import Submission
from grader.services.workers.pools import WorkerPool
from grader.storage.students import EnrolledStudent
from grader.web.course.submissions import Submissions
from grader.web.tasks.results import GRADE_STUDENT, GradingRequest

_BATCH_SIZE = 20
"""Small enough that a student's request does not wait long for a worker."""
_MAX_COLD_COUNT = 30
_sequence_numbers = count(1)


class StudentResult(Struct, frozen=True):
    """`result` has no parsed values or blocks. `sequence` increases each time that anybody is graded."""

    student: EnrolledStudent
    submission: Submission
    overrides: StudentOverrides
    result: GradedResult
    summary: ResultSummary
    sequence: int

    def get_answer_hash(self, exercise_id: str) -> str:
        """Return the hash that a mark for `exercise_id` or for `WHOLE_SHEET` is stored with."""
        hashes = (exercise.answer_hash for exercise in self.result.exercises if exercise.id == exercise_id)
        return self.result.file_hash if exercise_id == WHOLE_SHEET else next(hashes)

    def get_mark(self, exercise_id: str) -> ManualMark | None:
        """Return the manual mark of the current answer, if it has one."""
        overrides = replace(
            self.overrides,
            marks=tuple(self.overrides.list_marks(exercise_id)),
            bindings=self.result.mark_bindings,
        )
        answer_hash = self.get_answer_hash(exercise_id)
        return select_manual_mark(bind_marks(overrides, {exercise_id: answer_hash})[0].marks, answer_hash)

    def get_version(self, exercise_id: str) -> str:
        """Return a token that changes with the answer, its marks and its points."""
        is_total = exercise_id == WHOLE_SHEET
        marks = self.overrides.marks if is_total else self.overrides.list_marks(exercise_id)
        points = [
            (exercise.max_score, exercise.marking_scheme)
            for exercise in self.result.exercises
            if is_total or exercise.id == exercise_id
        ]
        state = self.get_answer_hash(exercise_id), [replace(mark, line=0) for mark in marks], points
        return sha256(ascii(state).encode()).hexdigest()[:16]


class ResultCache:
    """Thread-safe. Grades a student again only when their answers or their overrides have changed."""

    def __init__(
        self, store: AnswerStore, overrides: OverridesWatcher, pool: WorkerPool, submissions: Submissions
    ) -> None:
        self._store, self._overrides, self._pool, self._submissions = store, overrides, pool, submissions
        self._entries: dict[str, tuple[object, StudentResult]] = {}
        """Each student's result, with the revision of their answers that was read before it."""

    def list_results(self, students: Sequence[EnrolledStudent]) -> list[StudentResult]:
        """Return the result of each of `students`, with every change that was committed before the call."""
        self._submissions.read_changes()
        results: list[StudentResult] = []
        for batch in batched(students, _BATCH_SIZE, strict=False):
            results += self._update_results(batch)
        return results

    def is_warm(self, students: Sequence[EnrolledStudent]) -> bool:
        """Return False if many of `students` have yet to be graded for the first time, as after a start."""
        return sum(student.id not in self._entries for student in students) <= _MAX_COLD_COUNT

    def _update_results(self, students: Sequence[EnrolledStudent]) -> list[StudentResult]:
        """Hold no lock, so that a slow answer delays only those who need it."""
        terms = self._overrides.list_student_terms(student.id for student in students)
        results, pending = {}, []
        for student, (_, overrides) in zip(students, terms, strict=True):
            revision = self._submissions.get_revision(student.id)
            cached_revision, cached = self._entries.get(student.id, (None, None))
            if cached and (cached.student, cached.overrides) != (student, overrides):
                cached = None
            if cached and cached_revision == revision:
                results[student.id] = cached
                continue
            submission = self._submissions.read_submission(student.id)
            if cached and cached.submission == submission:
                self._entries[student.id], results[student.id] = (revision, cached), cached
            else:
                pending.append((student, revision, GradingRequest(submission, overrides, student.name)))
        requests = [request for _, _, request in pending]
        outputs = self._pool.run_batch(GRADE_STUDENT, self._store.sheet, requests) if requests else []
        for (student, revision, request), (result, summary) in zip(pending, outputs, strict=True):
            self._store.save_mark_bindings(student.id, result.mark_bindings)
            results[student.id] = StudentResult(
                student, request.submission, request.overrides, result, summary, next(_sequence_numbers)
            )
            self._entries[student.id] = revision, results[student.id]
        return [results[student.id] for student in students]
