"""One sheet's history in memory, under its current exercise ids."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from copy import replace
from datetime import datetime
from operator import attrgetter

from msgspec import structs

from grader.policy.history import Extension, HistoryEntry, SheetRevision
from grader.policy.manual_marks import WHOLE_SHEET, StudentOverrides
from grader.policy.merging import Scoring, list_extensions, merge_history
from grader.sheets.sheet import Sheet
from grader.storage.history import list_entries
from grader.storage.sqlite import Connection
from grader.storage.student_ids import normalize_student_id
from grader.storage.students import EnrolledStudent


class SheetHistory:
    """Not thread-safe. `students` are keyed by normalized id. Entries for withdrawn exercises are omitted."""

    def __init__(self, sheet: Sheet, students: Mapping[str, EnrolledStudent] = frozendict()) -> None:
        self._sheet, self.students = sheet, students
        self._scorings = {
            exercise.id: Scoring(exercise.points, exercise.marking_scheme) for exercise in sheet.exercises
        }
        self._entries_by_scope: defaultdict[tuple[str, str], list[HistoryEntry]] = defaultdict(list)
        self._extensions: list[HistoryEntry] = []
        self._last_id = 0
        self.entries: list[HistoryEntry] = []
        self.unknown_exercise_ids: set[str] = set()
        self.served_source: bytes | None = None
        """The text of the sheet that a server used last."""
        self.bindings: Mapping[str, Mapping[str, str]] = {}
        """By normalized student id. Only `read_history` sets them: a server's submissions have their own."""

    def read_new_entries(self, connection: Connection) -> list[HistoryEntry]:
        """Add and return the entries that were committed since the last call."""
        entries = list_entries(connection, self._sheet.stored_names, self._last_id)
        for stored in entries:
            self._last_id = stored.id
            if entry := self._resolve_exercise(stored):
                self._add_entry(entry)
        return entries

    def list_entries(self, student: str) -> list[HistoryEntry]:
        """Return the entries for `student`, their groups and the class, in order."""
        key = normalize_student_id(student)
        groups = enrolled.groups if (enrolled := self.students.get(key)) else ()
        scopes = {(key, ""), ("", ""), *(("", group) for group in groups)}
        entries = (entry for scope in scopes for entry in self._entries_by_scope.get(scope, ()))
        return sorted(entries, key=attrgetter("id"))

    def list_students(self) -> Iterable[str]:
        """Return the students who have an entry of their own."""
        return (entries[-1].student for (key, _), entries in self._entries_by_scope.items() if key)

    def list_extensions(self) -> list[datetime]:
        """Return the due times of all extensions that are in force."""
        return list_extensions(self._extensions)

    def merge_overrides(self, student: str, overrides: StudentOverrides) -> StudentOverrides:
        """Return the file's `overrides` of `student` together with their history."""
        if bindings := self.bindings.get(normalize_student_id(student)):
            overrides = replace(overrides, bindings={**overrides.bindings, **bindings})
        entries = self.list_entries(student)
        return merge_history(overrides, entries, self._scorings) if entries else overrides

    def _add_entry(self, entry: HistoryEntry) -> None:
        self.entries.append(entry)
        if isinstance(entry.change, SheetRevision):
            self.served_source = entry.change.source
            return
        self._entries_by_scope[normalize_student_id(entry.student), entry.group].append(entry)
        if isinstance(entry.change, Extension):
            self._extensions.append(entry)

    def _resolve_exercise(self, entry: HistoryEntry) -> HistoryEntry | None:
        # A roster may spell an id in another letter case than the one before it.
        if enrolled := self.students.get(normalize_student_id(entry.student)):
            entry = replace(entry, student=enrolled.id)
        stored_id = getattr(entry.change, "exercise_id", WHOLE_SHEET)
        if stored_id == WHOLE_SHEET or stored_id in self._scorings:
            return entry
        exercise_id = self._sheet.resolve_exercise_id(stored_id)
        if exercise_id in self._scorings:
            return replace(entry, change=structs.replace(entry.change, exercise_id=exercise_id))
        if exercise_id is not None:
            self.unknown_exercise_ids.add(stored_id)
        return None
