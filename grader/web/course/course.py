"""The state of a server that stores marks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from threading import RLock

from werkzeug.exceptions import NotFound

from grader.policy.history import SheetRevision
from grader.services.workers.pools import WorkerPool
from grader.sheets.sheet import Sheet
from grader.storage.database import Database
from grader.storage.staff import StaffMember
from grader.storage.student_ids import normalize_student_id
from grader.storage.students import EnrolledStudent, delete_student, read_students, save_students
from grader.web import messages
from grader.web.auth.links import issue_missing_links, update_staff_links
from grader.web.course.people import People, PeopleFiles
from grader.web.course.served_sheet import ServedSheet
from grader.web.course.submissions import Source

type Clock = Callable[[], datetime]


def get_current_time() -> datetime:
    """Return the system's time in UTC."""
    return datetime.now(UTC)


class Course:
    """Thread-safe, and not limited to any group: staff routes use it through a `StaffView`.

    `url` is the server's public address. Readers take no lock, so a mapping is replaced rather than changed.
    """

    def __init__(
        self,
        database: Database,
        pool: WorkerPool,
        sheets: Sequence[Sheet],
        clock: Clock = get_current_time,
        url: str = "",
        *,
        files: PeopleFiles | None = None,
        source: Source | None = None,
    ) -> None:
        self.database, self.pool, self.clock, self.url = database, pool, clock, url
        self.files, self.source = files, source
        self._lock = RLock()
        self._students: Mapping[str, EnrolledStudent] = {}
        self.people = People()
        self.sheets: Mapping[str, ServedSheet] = {sheet.name: self.open_sheet(sheet) for sheet in sheets}
        self.enroll_students(
            [student for student in read_students(database.reader).values() if student.is_external]
        )

    def open_sheet(self, sheet: Sheet, pool: WorkerPool | None = None) -> ServedSheet:
        """Return `sheet` as it would be served, by `pool` or by the course's. Raise `InputFileError`."""
        return ServedSheet(
            sheet,
            self.database,
            pool or self.pool,
            self.clock(),
            self._students,
            self.source,
            self.people.roster,
        )

    def replace_sheet(self, sheet: Sheet, author: str) -> None:
        """Serve another version of a sheet. If this raises `InputFileError`, the running one stays."""
        with self._lock:
            served = self.open_sheet(sheet)
            served.prepare_students(self.list_students())
            served.append_history(SheetRevision(sheet.source), author, self.clock())
            sheets = (served if other.sheet.path == sheet.path else other for other in self.sheets.values())
            self.sheets = {other.sheet.name: other for other in sheets}

    def find_sheet(self, name: str | None) -> ServedSheet | None:
        """Return the sheet that has or had the id `name`, which an open page or an LMS may still use."""
        return next((served for served in self.sheets.values() if name in served.sheet.stored_names), None)

    def get_sheet(self, name: str) -> ServedSheet:
        """Like `find_sheet`, but raise `NotFound`."""
        if not (served := self.find_sheet(name)):
            raise NotFound(messages.UNKNOWN_SHEET)
        return served

    def list_students(self) -> list[EnrolledStudent]:
        """Return all enrolled students."""
        return list(self._students.values())

    def find_student(self, student_id: str) -> EnrolledStudent | None:
        """Return the enrolled student with that id, in any letter case."""
        return self._students.get(normalize_student_id(student_id))

    def enroll_students(self, students: Sequence[EnrolledStudent]) -> None:
        """Add or update `students`, and issue their variants."""
        if any(student != self.find_student(student.id) for student in students):
            with self._lock:
                self._set_students([*self.list_students(), *students])

    def unenroll_students(self, student_ids: Iterable[str]) -> None:
        """Remove students. Their answers and their history stay stored."""
        keys = set(map(normalize_student_id, student_ids))
        with self._lock:
            with self.database.transaction():
                for key in keys:
                    delete_student(self.database, key)
            self._set_students([student for key, student in self._students.items() if key not in keys])

    def set_roster(self, students: Sequence[EnrolledStudent]) -> None:
        """Replace all students who are not external."""
        with self._lock:
            self._set_students([*students, *filter(lambda other: other.is_external, self.list_students())])

    def set_people(self, people: People) -> list[str]:
        """Replace the roster and the staff, and issue links to those who have none. Say where those are."""
        with self._lock:
            self.set_roster(people.students)
            self.people = people
            if self.source:  # Its files are matched by the roster.
                self.sheets = {name: self.open_sheet(served.sheet) for name, served in self.sheets.items()}
            lines = []
            if not self.source and (path := issue_missing_links(self.database, people.students, self.url)):
                lines.append(f"Links to send to students are in {path}.")
            if (
                self.files
                and self.files.staff_path
                and (path := update_staff_links(self.database, people.staff, self.url))
            ):
                lines.append(f"Links to send to staff are in {path}.")
            return lines

    def find_staff_member(self, user_key: str) -> StaffMember | None:
        """Return the member of staff who holds the link with `user_key`."""
        return next((member for member in self.people.staff if member.user_key == user_key), None)

    def _set_students(self, students: Sequence[EnrolledStudent]) -> None:
        student_by_key = {normalize_student_id(student.id): student for student in students}
        changed = [student for key, student in student_by_key.items() if student != self._students.get(key)]
        for sheet in self.sheets.values():
            sheet.prepare_students(changed)
        with self.database.transaction():
            save_students(self.database, changed)
        for sheet in self.sheets.values():
            sheet.overrides.set_students(student_by_key)
        self._students = student_by_key
