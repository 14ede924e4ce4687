"""Where the submissions of a served sheet come from: the database, or the files of `--source`."""

import logging
from collections.abc import Callable, Mapping, Sequence
from copy import replace
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Protocol

from grader.services.attempts.overrides_watcher import OverridesWatcher
from grader.services.attempts.store import AnswerStore
from grader.services.attempts.submissions import assemble_submission
from grader.services.grade_submission import Submission
from grader.services.overrides import UnmatchedInput
from grader.sheets.sheet import Sheet
from grader.storage.errors import InputFileError
from grader.storage.files import compute_signature
from grader.storage.overrides import Overrides
from grader.storage.roster import Student
from grader.storage.stored_answers import AnswerCursor, list_changed_students
from grader.storage.student_ids import normalize_student_id

type Downloads = tuple[Mapping[str, Submission], Sequence[UnmatchedInput]]
"""The submissions by normalized student id, and the files that belong to nobody."""

_logger = logging.getLogger(__name__)


class Submissions(Protocol):
    """Thread-safe."""

    def read_changes(self) -> None:
        """Make `get_revision` reflect all that has changed so far."""

    def get_revision(self, student: str) -> object:
        """Return a value that changes whenever the answers of `student` may have."""

    def read_submission(self, student: str) -> Submission:
        """Return what the pipeline grades for `student`."""

    def list_unmatched_inputs(self) -> Sequence[UnmatchedInput]:
        """Return the files that belong to no student."""


class StoredSubmissions:
    """The attempts and drafts, including those that another process stores."""

    def __init__(self, store: AnswerStore, overrides: OverridesWatcher) -> None:
        self._store, self._overrides = store, overrides
        self._lock, self._cursor = Lock(), AnswerCursor()
        self._revisions: dict[str, AnswerCursor] = {}

    def read_changes(self) -> None:
        """Find the students who have stored an answer since the last call."""
        database, sheet_names = self._store.database, self._store.sheet.stored_names
        with self._lock:
            keys, self._cursor = list_changed_students(database, sheet_names, self._cursor)
            self._revisions.update(dict.fromkeys(keys, self._cursor))

    def get_revision(self, student: str) -> object:
        """Return the cursor at which an answer of `student` was last found."""
        return self._revisions.get(normalize_student_id(student))

    def read_submission(self, student: str) -> Submission:
        """Assemble the answers that count."""
        schedule, _ = self._overrides.get_student_terms(student)
        return assemble_submission(self._store, student, self._store.select_answers(student, schedule.due))

    def list_unmatched_inputs(self) -> Sequence[UnmatchedInput]:
        """Return nothing, since the server stores each answer under its student."""
        return ()


@dataclass(frozen=True)
class Source:
    """`paths` are watched. The command supplies `read`, since the server may not import `batch`."""

    paths: Sequence[Path]
    read: Callable[[Sheet, Sequence[Student], Overrides], Downloads]

    def get_signature(self) -> str:
        """Return a value that changes when a file is saved, added or removed."""
        return compute_signature(sorted(path for root in self.paths for path in (root, *root.rglob("*"))))


class DownloadedSubmissions:
    """The files of a source. They are matched again when they, or the overrides that assign them, change."""

    def __init__(
        self, store: AnswerStore, overrides: OverridesWatcher, source: Source, roster: Sequence[Student]
    ) -> None:
        self._store, self._overrides, self._source, self._roster = store, overrides, source, roster
        self._lock, self._revision = Lock(), 0
        self._errors: list[UnmatchedInput] = []
        self._signature = self._get_signature()
        self._downloads = self._read_downloads()

    def read_changes(self) -> None:
        """Keep the earlier files while the source cannot be read, as when it is being copied."""
        with self._lock:
            if (signature := self._get_signature()) == self._signature:
                return
            self._signature, self._errors = signature, []
            try:
                self._downloads = self._read_downloads()
            except (InputFileError, OSError) as error:
                reason = f"{error} The files that were read before stay in force."
                self._errors = [UnmatchedInput("--source", reason, is_file=False)]
                _logger.warning("%s", reason)
            self._revision += 1

    def get_revision(self, student: str) -> object:
        """Return how often the source was read again."""
        return self._revision

    def read_submission(self, student: str) -> Submission:
        """Return the files of `student`, which may be none."""
        submission = self._downloads[0].get(normalize_student_id(student), Submission(student))
        bindings = {**submission.mark_bindings, **self._store.read_mark_bindings(student)}
        return replace(submission, mark_bindings=bindings)

    def list_unmatched_inputs(self) -> Sequence[UnmatchedInput]:
        """Return the files that belong to no student, after the error of the last read if it failed."""
        self.read_changes()
        return [*self._errors, *self._downloads[1]]

    def _get_signature(self) -> object:
        overrides = self._overrides.get_merged_overrides()
        return self._source.get_signature(), overrides.students_by_filename, overrides.list_extensions()

    def _read_downloads(self) -> Downloads:
        return self._source.read(self._store.sheet, self._roster, self._overrides.get_merged_overrides())
