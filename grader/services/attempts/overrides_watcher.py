"""Follows the overrides file and the history, so that a running server applies a change at once."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from copy import replace
from datetime import datetime
from threading import Lock

from grader.policy.history import Extension, HistoryEntry
from grader.policy.manual_marks import StudentOverrides
from grader.policy.schedule import (
    ALWAYS,
    NEVER,
    Schedule,
    compute_class_close_time,
    compute_released_schedule,
    compute_schedule,
)
from grader.services.attempts.history_file import open_history
from grader.services.attempts.sheet_history import SheetHistory
from grader.services.overrides import get_default_database_path, list_overrides_paths, load_overrides_file
from grader.sheets.sheet import Sheet
from grader.storage.errors import InputFileError
from grader.storage.files import compute_signature
from grader.storage.overrides import Overrides
from grader.storage.sqlite import Connection
from grader.storage.student_ids import normalize_student_id
from grader.storage.students import EnrolledStudent

type StudentTerms = tuple[Schedule, StudentOverrides]

_logger = logging.getLogger(__name__)


class OverridesWatcher:
    """Thread-safe. While the file has an error, no extension is withdrawn and no solution is released."""

    def __init__(
        self, sheet: Sheet, connection: Connection | None = None, *, accepts_submissions: bool
    ) -> None:
        self._sheet, self._connection, self._accepts_submissions = sheet, connection, accepts_submissions
        self._lock = Lock()
        self.history = SheetHistory(sheet)
        self._file_close_time = self._history_close_time = ALWAYS
        self._extensions: dict[str, datetime] = {}
        self._terms: dict[str, StudentTerms] = {}
        self._default_database_path = get_default_database_path(sheet)
        self._paths = list_overrides_paths(sheet.path, sheet.stored_names)
        self._signature = compute_signature(self._paths)
        self.load_error = ""
        """Why the file as a whole cannot be read. The overrides that were last read then stay in force."""
        # Strict at the start, since a row for a renamed exercise must stop the server.
        self._set_overrides(load_overrides_file(sheet))

    def set_students(self, students: Mapping[str, EnrolledStudent]) -> None:
        """Use the groups of `students`, which are keyed by normalized id."""
        with self._lock:
            self.history.students, self._terms = students, {}

    def get_overrides(self) -> Overrides:
        """Return the rows of the file."""
        with self._lock:
            self._read_changes()
            return self._overrides

    def get_merged_overrides(self) -> Overrides:
        """Return the rows of the file together with the history."""
        return replace(self.get_overrides(), history=self.history)

    def get_served_source(self) -> bytes | None:
        """Return the text of the sheet that a server applied last."""
        with self._lock:
            self._read_changes()
            return self.history.served_source

    def list_history(self, student: str | None = None) -> list[HistoryEntry]:
        """Return all entries, or those that apply to `student`."""
        with self._lock:
            self._read_changes()
            return list(self.history.entries) if student is None else self.history.list_entries(student)

    def get_student_terms(self, student: str) -> StudentTerms:
        """Return the schedule and the overrides of `student`."""
        return self.list_student_terms([student])[0]

    def list_student_terms(self, students: Iterable[str]) -> list[StudentTerms]:
        """Return the schedule and the overrides of each of `students`."""
        with self._lock:
            self._read_changes()
            return [self._get_terms(normalize_student_id(student)) for student in students]

    def _get_terms(self, key: str) -> StudentTerms:
        if terms := self._terms.get(key):
            return terms
        rows = replace(self._overrides.get_for_student(key), due=self._extensions.get(key))
        overrides, student = self.history.merge_overrides(key, rows), self.history.students.get(key)
        schedule = self._compute_schedule(overrides, is_external=bool(student and student.is_external))
        if self._sheet.settings.due and (self.load_error or self._overrides.errors):
            schedule = replace(schedule, solutions_released_at=NEVER)
        terms = replace(schedule, extra_attempts=overrides.extra_attempts), overrides
        if student:  # Practice users are unlimited in number.
            self._terms[key] = terms
        return terms

    def _compute_schedule(self, overrides: StudentOverrides, *, is_external: bool) -> Schedule:
        settings = self._sheet.settings
        if overrides.solutions_released_at and self._accepts_submissions and settings.feedback == "solution":
            return compute_released_schedule(settings, overrides.due, overrides.solutions_released_at)
        # An LMS reports an extension only when its student opens the sheet.
        class_close_time = NEVER if is_external else max(self._file_close_time, self._history_close_time)
        return compute_schedule(settings, overrides.due, class_close_time)

    def _read_changes(self) -> None:
        self._reload_file()
        # A practice server has no database, but one for marks may run beside it.
        path = self._default_database_path
        with nullcontext(self._connection) if self._connection else open_history(path) as connection:
            entries = self.history.read_new_entries(connection) if connection else []
        for entry in entries:
            self._terms.pop(normalize_student_id(entry.student), None)
        if any(isinstance(entry.change, Extension) or not entry.student for entry in entries):
            self._history_close_time = self._compute_close_time(self.history.list_extensions())
            self._terms = {}

    def _reload_file(self) -> None:
        signature = compute_signature(self._paths)
        if signature == self._signature:
            return
        self._signature, self._terms = signature, {}
        try:
            self._set_overrides(load_overrides_file(self._sheet, strict=False))
        except (InputFileError, OSError) as error:
            self.load_error = str(error)
            _logger.warning("%s\nThe earlier overrides stay in force.", error)

    def _set_overrides(self, overrides: Overrides) -> None:
        self._overrides, self.load_error = overrides, ""
        extensions = {key: student.due for key, student in overrides.by_student.items() if student.due}
        if overrides.errors:
            _logger.warning("%s\nThe other rows apply.", InputFileError(overrides.path, overrides.errors))
            extensions = self._extensions | extensions
        self._extensions = extensions
        # It never moves back, since an editor may leave the file empty for a moment while it saves.
        self._file_close_time = max(self._file_close_time, self._compute_close_time(extensions.values()))

    def _compute_close_time(self, extensions: Iterable[datetime]) -> datetime:
        return compute_class_close_time(
            self._sheet.settings, extensions, accepts_submissions=self._accepts_submissions
        )
