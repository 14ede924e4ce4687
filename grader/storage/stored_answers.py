"""The queries over all answers that can earn a score: attempts, and drafts that have a time."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from grader.storage.database import Database

_COLUMNS = "sheet, holder, student, exercise, problem, answer"
_ANSWERS = f"(SELECT {_COLUMNS} FROM attempts UNION ALL SELECT {_COLUMNS} FROM drafts WHERE time IS NOT NULL)"


@dataclass(frozen=True)
class AnsweredProblem:
    """A problem for which an answer is stored. `problem_id` is empty if it is not known."""

    sheet_name: str
    exercise_id: str
    problem_id: str


def list_answered_problems(database: Database) -> list[AnsweredProblem]:
    """Return the problems of all sheets that were answered or marked, sorted."""
    statement = (
        f"SELECT sheet, exercise, problem FROM {_ANSWERS} WHERE answer != '' UNION "
        "SELECT sheet, json_extract(change, '$.exercise_id') AS exercise, '' FROM history "
        "WHERE exercise != '' ORDER BY 1, 2, 3"
    )
    return [AnsweredProblem(*row) for row in database.query(statement)]


def list_students(database: Database, sheet_names: Sequence[str]) -> list[str]:
    """Return one spelling of the id of each student with an attempt or a draft under `sheet_names`."""
    rows = database.query(
        f"SELECT max(student) FROM {_ANSWERS} "
        "WHERE sheet IN (SELECT value FROM json_each(?)) GROUP BY holder",
        json.dumps(sheet_names),
    )
    return [student for (student,) in rows]


@dataclass(frozen=True)
class AnswerCursor:
    """The ids of the last attempt and the last draft that a reader has seen."""

    attempt_id: int = 0
    draft_id: int = 0


def list_changed_students(
    database: Database, sheet_names: Sequence[str], cursor: AnswerCursor
) -> tuple[list[str], AnswerCursor]:
    """Return the normalized ids of those who stored an answer after `cursor`, and the next cursor."""
    [last_ids] = database.query(
        "SELECT (SELECT ifnull(max(id), 0) FROM attempts), (SELECT ifnull(max(id), 0) FROM drafts)"
    )
    # The `+` keeps SQLite from using the index of sheets, since few rows follow the cursor.
    condition = "id > ? AND +sheet IN (SELECT value FROM json_each(?))"
    rows = database.query(
        f"SELECT holder FROM attempts WHERE {condition} UNION SELECT holder FROM drafts WHERE {condition}",
        *(cursor.attempt_id, json.dumps(sheet_names), cursor.draft_id, json.dumps(sheet_names)),
    )
    return [key for (key,) in rows], AnswerCursor(*last_ids)
