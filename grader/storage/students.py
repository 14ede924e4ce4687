"""The queries of the table `students`."""

import json
from collections.abc import Iterable

from msgspec import Struct

from grader.storage.database import Database
from grader.storage.sqlite import Connection
from grader.storage.student_ids import normalize_student_id


class EnrolledStudent(Struct, frozen=True):
    """A student of a served course. One who `is_external` was enrolled by an LMS, not by the roster."""

    id: str
    name: str = ""
    email: str = ""
    groups: tuple[str, ...] = ()
    is_external: bool = False

    @property
    def display_name(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


def save_students(database: Database, students: Iterable[EnrolledStudent]) -> None:
    """Insert or replace `students` in the current transaction."""
    for student in students:
        row = (student.id, student.name, student.email, json.dumps(student.groups), student.is_external)
        database.execute(
            "REPLACE INTO students VALUES (?, ?, ?, ?, ?, ?)", normalize_student_id(student.id), *row
        )


def delete_student(database: Database, student: str) -> None:
    """Delete the row of `student` in the current transaction. Their answers and history stay."""
    database.execute("DELETE FROM students WHERE holder = ?", normalize_student_id(student))


def read_students(connection: Connection) -> dict[str, EnrolledStudent]:
    """Return everybody who was enrolled, by normalized id. That includes those of earlier rosters."""
    return {
        key: EnrolledStudent(student, name, email, tuple(json.loads(groups)), bool(is_external))
        for key, student, name, email, groups, is_external in connection.execute("SELECT * FROM students")
    }
