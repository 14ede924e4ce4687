"""The queries of the table `drafts`. `sheet_names` are a sheet's current name and its former ones."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from grader.policy.drafts import Draft
from grader.storage.database import Database
from grader.storage.student_ids import normalize_student_id

_COLUMNS = "student, exercise, time, problem, answer, form_value"
_LAST_VERSIONS = """
    SELECT max(id) FROM drafts
    WHERE sheet IN (SELECT value FROM json_each(?)) AND holder = ?
        AND exercise NOT IN (SELECT value FROM json_each(?)) AND (? IS NULL OR time <= ?)
    GROUP BY exercise
"""


def add_draft(database: Database, sheet_name: str, draft: Draft) -> int:
    """Insert `draft` in the current transaction, and return its version."""
    rows = database.execute(
        f"INSERT INTO drafts (sheet, holder, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        sheet_name,
        normalize_student_id(draft.student),
        draft.student,
        draft.exercise_id,
        _format_time(draft.time),
        draft.problem_id,
        draft.answer,
        draft.form_value,
    )
    return int(rows[0][0])


def delete_draft(database: Database, version: int) -> None:
    """Delete a draft in the current transaction."""
    database.execute("DELETE FROM drafts WHERE id = ?", version)


def list_last_drafts(
    database: Database,
    sheet_names: Sequence[str],
    student: str,
    saved_by: datetime | None = None,
    excluded_ids: Sequence[str] = (),
) -> list[Draft]:
    """Return the last draft of `student` under each exercise id that is not in `excluded_ids`, oldest first.

    If `saved_by` is given, only drafts with a time up to it are considered.
    """
    rows = database.query(
        f"SELECT {_COLUMNS}, id FROM drafts WHERE id IN ({_LAST_VERSIONS}) ORDER BY id",
        json.dumps(sheet_names),
        normalize_student_id(student),
        json.dumps(excluded_ids),
        _format_time(saved_by),
        _format_time(saved_by),
    )
    return [_build_draft(*row) for row in rows]


def count_drafts(database: Database, sheet_name: str, student: str, exercise_id: str) -> int:
    """Return how many versions of one draft are stored."""
    statement = "SELECT count(*) FROM drafts WHERE sheet = ? AND holder = ? AND exercise = ?"
    return int(database.query(statement, sheet_name, normalize_student_id(student), exercise_id)[0][0])


def _format_time(time: datetime | None) -> str | None:
    """Return text of a fixed width, which SQL can compare."""
    return time.astimezone(UTC).isoformat(timespec="microseconds") if time else None


def _build_draft(student: str, exercise_id: str, time: str | None, *other_columns: Any) -> Draft:
    return Draft(student, exercise_id, datetime.fromisoformat(time) if time else None, *other_columns)
