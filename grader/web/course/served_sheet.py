"""One version of a sheet while it is served."""

from collections.abc import Mapping, Sequence
from copy import copy, replace
from datetime import datetime

from werkzeug.exceptions import Conflict, NotFound, UnprocessableEntity

from grader.policy.attempts import Attempt
from grader.policy.history import Change, EnteredAnswer, HistoryEntry, RegradeRequest, ScriptVersion
from grader.services.attempts.overrides_watcher import OverridesWatcher, StudentTerms
from grader.services.attempts.store import AnswerStore
from grader.services.overrides import UnmatchedInput, list_override_problems
from grader.services.scripts import find_script
from grader.services.workers.pools import WorkerPool
from grader.sheets.sheet import Sheet
from grader.storage.attempts import add_attempt
from grader.storage.database import Database
from grader.storage.history import add_entry
from grader.storage.roster import Student
from grader.storage.students import EnrolledStudent
from grader.web import messages
from grader.web.course.results import ResultCache, StudentResult
from grader.web.course.submissions import DownloadedSubmissions, Source, StoredSubmissions, Submissions
from grader.web.services.protocol import unwrap_output
from grader.web.services.regrades import MAX_REGRADE_REQUESTS
from grader.web.services.submission import SubmissionService
from grader.web.tasks.answers import CHECK_ANSWER, AnswerRequest, CheckRequest

MAX_TEXT_LENGTH = 10_000
"""For a comment, a regrade request or a reply."""


class ServedSheet:
    """Thread-safe, and not limited to any group: staff routes use it through a `StaffView`."""

    def __init__(
        self,
        sheet: Sheet,
        database: Database,
        pool: WorkerPool,
        start_time: datetime,
        students: Mapping[str, EnrolledStudent],
        source: Source | None = None,
        roster: Sequence[Student] = (),
    ) -> None:
        """Raise `InputFileError` if the overrides or `source` are unusable."""
        self.sheet, self.database, self._pool, self.has_source = sheet, database, pool, source is not None
        self.overrides = OverridesWatcher(sheet, database.reader, accepts_submissions=True)
        self.overrides.set_students(students)
        self.store = AnswerStore(sheet, database, lambda student: self.get_student_terms(student)[1])
        self.service = SubmissionService(self.store, self.overrides, pool, start_time)
        self._submissions: Submissions = (
            DownloadedSubmissions(self.store, self.overrides, source, roster)
            if source
            else StoredSubmissions(self.store, self.overrides)
        )
        self._results = ResultCache(self.store, self.overrides, pool, self._submissions)

    def prepare_students(self, students: Sequence[EnrolledStudent]) -> None:
        """Issue the variants of `students`, unless they have already answered those of their handouts."""
        if not self.has_source:
            ids, variants = [student.id for student in students], self.sheet.variant_store
            self.sheet.issue_variants([student for student in ids if student in variants])
            # Issuing reads the file again, which may hold a reissue that the instructor has yet to apply.
            copy(self.sheet).issue_variants([student for student in ids if student not in variants])
        # The store caches the problem ids, so that no request thread has to call a plugin.
        for student in students:
            self.store.get_problems(student.id)

    def get_student_terms(self, student: str) -> StudentTerms:
        """Return the schedule and the overrides of `student`."""
        return self.overrides.get_student_terms(student)

    def list_results(self, students: Sequence[EnrolledStudent]) -> list[StudentResult]:
        """Return the current result of each of `students`."""
        return self._results.list_results(students)

    def is_warm(self, students: Sequence[EnrolledStudent]) -> bool:
        """Return False if `list_results` would have to grade many of `students` for the first time."""
        return self._results.is_warm(students)

    def list_history(self, student: str | None = None) -> list[HistoryEntry]:
        """Return all entries, or those that apply to `student`, oldest first."""
        return self.overrides.list_history(student)

    def append_history(
        self, change: Change, author: str, now: datetime, *, student: str = "", group: str = ""
    ) -> None:
        """Append `change` in a transaction of its own."""
        with self.database.transaction():
            add_entry(self.database, self.sheet.name, change, author, now, student=student, group=group)

    def request_regrade(self, student: str, exercise_id: str, text: str, now: datetime) -> None:
        """Store a student's question about a released mark, or raise an `HTTPException`."""
        if exercise_id not in self.sheet.exercise_ids:
            raise NotFound(messages.UNKNOWN_EXERCISE)
        if not 0 < len(text.strip()) <= MAX_TEXT_LENGTH:
            raise UnprocessableEntity(messages.describe_regrade_length(MAX_TEXT_LENGTH))
        with self.database.transaction():
            schedule, overrides = self.get_student_terms(student)
            earlier = [regrade for regrade in overrides.regrades if regrade.exercise_id == exercise_id]
            if schedule.get_feedback_level(now) == "format":
                raise Conflict(messages.REGRADE_TOO_EARLY)
            if any(regrade.reply is None for regrade in earlier):
                raise Conflict(messages.REGRADE_OPEN)
            if len(earlier) >= MAX_REGRADE_REQUESTS:
                raise Conflict(messages.REGRADE_LIMIT)
            change = RegradeRequest(exercise_id, text.strip())
            add_entry(self.database, self.sheet.name, change, student, now, student=student)

    def enter_answer(
        self,
        student: str,
        exercise_id: str,
        form_value: bytes,
        submitted: datetime | None,
        *,
        author: str,
        now: datetime,
    ) -> None:
        """Store an answer that `author` entered as the last attempt of `student`."""
        if self.has_source:
            raise Conflict("The answers come from `--source`. Add the student's file there, or give a mark.")
        self._require_version(student, author, now)
        problems, due = self.store.get_problems(student), self.get_student_terms(student)[0].due
        problem_id = problems.problem_ids[exercise_id]
        request = AnswerRequest(
            student=self.store.get_owner(student),
            exercise_id=exercise_id,
            body=form_value,
            problem_id=problem_id,
            draft_version=None,
        )
        checked = unwrap_output(
            self._pool.run(CHECK_ANSWER, self.sheet, CheckRequest(request, "format", True))
        )
        if checked.is_blank or checked.outcome == "unreadable":
            raise UnprocessableEntity("Nothing was saved: the answer is blank, or a part cannot be read.")
        # The sheet's own due time, so that the answer stays on time if an extension is withdrawn.
        time = submitted or min(now, self.sheet.settings.due or due or now)
        attempt = Attempt(
            student, exercise_id, time, "counted", problem_id, problems.variant_id, checked.entry
        )
        with self.database.transaction():
            add_attempt(self.database, self.sheet.name, attempt)
            change = EnteredAnswer(exercise_id, checked.entry, time)
            add_entry(self.database, self.sheet.name, change, author, now, student=student)

    def list_unmatched_inputs(self, students: Sequence[EnrolledStudent]) -> list[UnmatchedInput]:
        """Return the submitted files and the overrides that have no effect on `students`."""
        overrides = self.overrides.get_overrides()
        problems = list_override_problems(self.sheet, overrides, [student.id for student in students])
        if error := self.overrides.load_error:
            reason = f"{error} The overrides that were read before stay in force."
            problems.insert(0, UnmatchedInput(overrides.path.name, reason, is_file=False))
        return [*problems, *self._submissions.list_unmatched_inputs()]

    def _require_version(self, student: str, author: str, now: datetime) -> None:
        """Make sure that an answer from a script is graded against the paper that `student` sat."""
        overrides = self.get_student_terms(student)[1]
        is_online = any(self.store.list_attempts(student).values())
        if overrides.version is not None or is_online or not self.sheet.variant_store.paper_owners:
            return
        script = find_script(self.sheet, student, replace(overrides, version=""), has_file=False)
        if not script or script.owner != student:
            raise Conflict("Nothing was saved: enter the version of this script first, under Scripts.")
        self.append_history(ScriptVersion(""), author, now, student=student)
