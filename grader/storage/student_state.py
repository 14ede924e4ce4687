"""The tables that hold one JSON object for each sheet and student."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.storage.database import Database
from grader.storage.sqlite import Connection
from grader.storage.student_ids import normalize_student_id


@dataclass(frozen=True)
class StudentStateTable:
    """`column` of the table `name` holds the object."""

    name: str
    column: str

    def read(self, database: Database, sheet_names: Sequence[str], student: str) -> dict[str, str]:
        """Return the object that was last written under any of `sheet_names`, or an empty one."""
        rows = database.query(
            f"SELECT {self.column} FROM {self.name} "
            "WHERE sheet IN (SELECT value FROM json_each(?)) AND holder = ? ORDER BY rowid",
            json.dumps(sheet_names),
            normalize_student_id(student),
        )
        return json.loads(rows[-1][0]) if rows else {}

    def read_all(self, connection: Connection, sheet_names: Sequence[str]) -> dict[str, dict[str, str]]:
        """Return the object of each student, by normalized id."""
        rows = connection.execute(
            f"SELECT holder, {self.column} FROM {self.name} "
            "WHERE sheet IN (SELECT value FROM json_each(?)) ORDER BY rowid",
            json.dumps(sheet_names),
        )
        return {key: json.loads(state) for key, state in rows}

    def write(self, database: Database, sheet_name: str, student: str, state: Mapping[str, str]) -> None:
        """Replace the object in the current transaction."""
        row = (sheet_name, normalize_student_id(student), json.dumps(dict(state)))
        database.execute(f"REPLACE INTO {self.name} VALUES (?, ?, ?)", *row)


SERVED_PROBLEMS = StudentStateTable("served_problems", "problems")
MARK_BINDINGS = StudentStateTable("mark_bindings", "bindings")
