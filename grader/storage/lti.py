"""The queries of the tables of LTI: courses, users, activities, sent scores, sessions and invitations."""

import secrets
from collections.abc import Iterable
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import astuple

from grader.storage.access_tokens import hash_token
from grader.storage.database import Database


class LtiCourse(Struct, frozen=True):
    """A platform's course. Its students are the group `group_name`."""

    id: str
    group_name: str
    title: str
    issuer: str
    client_id: str
    members_url: str


class LtiUser(Struct, frozen=True):
    """The platform's `user_id` of a student."""

    student: str
    course_id: str
    user_id: str
    has_launched: bool


class Activity(Struct, frozen=True):
    """A course's link to a sheet, with its column in the gradebook."""

    id: int
    course_id: str
    sheet_name: str
    line_item_url: str


class Delivery(Struct, frozen=True):
    """The last score that was sent. Unless it `is_confirmed`, the platform may or may not have it."""

    time: datetime
    score: float
    max_score: float
    is_confirmed: bool


def list_courses(database: Database) -> dict[str, LtiCourse]:
    """Return the courses by id."""
    return {row[0]: LtiCourse(*row) for row in database.query("SELECT * FROM lti_courses ORDER BY rowid")}


def save_course(database: Database, course: LtiCourse) -> None:
    """Add or replace `course` in the current transaction."""
    database.execute("REPLACE INTO lti_courses VALUES (?, ?, ?, ?, ?, ?)", *astuple(course))


def list_users(database: Database, course_id: str) -> list[LtiUser]:
    """Return the students of a course, also those who have left it."""
    return [LtiUser(*row) for row in database.query("SELECT * FROM lti_users WHERE course = ?", course_id)]


def get_recipient(database: Database, student: str) -> tuple[str, str, str]:
    """Return the issuer and the client id of an enrolled student's platform, and their user id there."""
    [(issuer, client_id, user_id)] = database.query(
        "SELECT issuer, client_id, user_id FROM lti_users JOIN lti_courses ON id = course WHERE student = ?",
        student,
    )
    return issuer, client_id, user_id


def save_users(database: Database, users: Iterable[LtiUser]) -> None:
    """Add `users` in the current transaction. `has_launched` is never reset."""
    for user in users:
        database.execute(
            "INSERT INTO lti_users VALUES (?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET has_launched = has_launched OR excluded.has_launched",
            *astuple(user),
        )


def list_activities(database: Database) -> list[Activity]:
    """Return the activities of all courses."""
    return [Activity(*row) for row in database.query("SELECT * FROM lti_activities ORDER BY id")]


def save_activity(database: Database, course_id: str, sheet_name: str, line_item_url: str) -> None:
    """Add an activity in the current transaction. A column gets the scores of the sheet last linked to it."""
    if line_item_url:
        database.execute(
            "DELETE FROM lti_activities WHERE course = ? "
            "AND (sheet != ? AND line_item_url = ? OR sheet = ? AND line_item_url = '')",
            *(course_id, sheet_name, line_item_url, sheet_name),
        )
    elif database.execute(
        "SELECT 1 FROM lti_activities WHERE course = ? AND sheet = ?", course_id, sheet_name
    ):
        return
    database.execute(
        "INSERT OR IGNORE INTO lti_activities VALUES (NULL, ?, ?, ?)", course_id, sheet_name, line_item_url
    )


def delete_activity(database: Database, activity_id: int) -> None:
    """Remove an activity in the current transaction."""
    database.execute("DELETE FROM lti_activities WHERE id = ?", activity_id)
    database.execute("DELETE FROM lti_deliveries WHERE activity = ?", activity_id)


def list_deliveries(database: Database) -> dict[tuple[int, str], Delivery]:
    """Return the deliveries by activity id and student id."""
    rows = database.query("SELECT * FROM lti_deliveries")
    return {
        (activity_id, student): Delivery(datetime.fromisoformat(time), score, max_score, bool(is_confirmed))
        for activity_id, student, time, score, max_score, is_confirmed in rows
    }


def save_delivery(database: Database, activity_id: int, student: str, delivery: Delivery) -> None:
    """Add or replace a delivery in the current transaction."""
    database.execute(
        "REPLACE INTO lti_deliveries VALUES (?, ?, ?, ?, ?, ?)",
        *(activity_id, student, delivery.time.isoformat(), *astuple(delivery)[1:]),
    )


def add_session(database: Database, token: str, principal: bytes, now: datetime, expires: datetime) -> None:
    """Add a session in the current transaction, and delete those that have expired."""
    database.execute("DELETE FROM lti_sessions WHERE expires <= ?", _format_time(now))
    database.execute(
        "INSERT INTO lti_sessions VALUES (?, ?, ?)", hash_token(token), _format_time(expires), principal
    )


def find_session(database: Database, token: str, now: datetime) -> bytes | None:
    """Return the principal of `token`, or None if it is unknown or has expired."""
    statement = "SELECT principal FROM lti_sessions WHERE hash = ? AND expires > ?"
    rows = database.query(statement, hash_token(token), _format_time(now))
    return rows[0][0] if rows else None


def create_invitation(database: Database, expires: datetime) -> str:
    """Return a token that allows one dynamic registration, once the current transaction commits."""
    token = secrets.token_hex(24)
    database.execute("INSERT INTO lti_invitations VALUES (?, ?)", hash_token(token), _format_time(expires))
    return token


def is_invitation_valid(database: Database, token: str, now: datetime) -> bool:
    """Return True if `token` is neither used nor expired."""
    statement = "SELECT 1 FROM lti_invitations WHERE hash = ? AND expires > ?"
    return bool(database.query(statement, hash_token(token), _format_time(now)))


def delete_invitation(database: Database, token: str) -> None:
    """Use up `token` in the current transaction."""
    database.execute("DELETE FROM lti_invitations WHERE hash = ?", hash_token(token))


def _format_time(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="seconds")
