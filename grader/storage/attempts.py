"""The queries of the table `attempts`. `sheet_names` are a sheet's current name and its former ones."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from grader.policy.attempts import Attempt
from grader.storage.database import Database
from grader.storage.sqlite import Connection
from grader.storage.student_ids import normalize_student_id

_COLUMNS = "student, exercise, time, outcome, problem, variant, answer"
_OF_SHEET = "sheet IN (SELECT value FROM json_each(?))"


def add_attempt(database: Database, sheet_name: str, attempt: Attempt) -> None:
    """Insert `attempt` in the current transaction."""
    database.execute(
        f"INSERT INTO attempts (sheet, holder, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        sheet_name,
        normalize_student_id(attempt.student),
        attempt.student,
        attempt.exercise_id,
        attempt.time.isoformat(),
        attempt.outcome,
        attempt.problem_id,
        attempt.variant_id,
        attempt.answer,
    )


def list_attempts(
    database: Database, sheet_names: Sequence[str], student: str, excluded_ids: Sequence[str] = ()
) -> list[Attempt]:
    """Return the attempts of `student` in submission order, except at the exercises `excluded_ids`."""
    rows = database.query(
        f"SELECT {_COLUMNS} FROM attempts WHERE {_OF_SHEET} AND holder = ? "
        "AND exercise NOT IN (SELECT value FROM json_each(?)) ORDER BY id",
        json.dumps(sheet_names),
        normalize_student_id(student),
        json.dumps(excluded_ids),
    )
    return [_build_attempt(*row) for row in rows]


def list_attempts_without_problem(database: Database, sheet_names: Sequence[str]) -> dict[int, Attempt]:
    """Return the attempts of version 1 that have no problem id yet, by row id."""
    statement = f"SELECT id, {_COLUMNS} FROM attempts WHERE {_OF_SHEET} AND problem = ''"
    rows = database.query(statement, json.dumps(sheet_names))
    return {row_id: _build_attempt(*row) for row_id, *row in rows}


def find_last_attempt(connection: Connection, sheet_name: str) -> int | None:
    """Return the row id of the last attempt."""
    [(row_id,)] = connection.execute("SELECT max(id) FROM attempts WHERE sheet = ?", sheet_name)
    return int(row_id) if row_id else None


def set_problem_id(database: Database, row_id: int, problem_id: str) -> None:
    """Set the problem id of an attempt in the current transaction."""
    database.execute("UPDATE attempts SET problem = ? WHERE id = ?", problem_id, row_id)


def _build_attempt(student: str, exercise_id: str, time: str, *other_columns: Any) -> Attempt:
    return Attempt(student, exercise_id, datetime.fromisoformat(time), *other_columns)
