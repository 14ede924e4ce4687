"""The queries of the table `links`, which holds the hash of each user's access token."""

import secrets
from hashlib import sha256

from grader.storage.database import Database
from grader.storage.student_ids import normalize_student_id

INSTRUCTOR = ""
"""The user key of the instructor. A student's is their normalized id."""


def create_token(database: Database, user_id: str) -> str:
    """Return a new token for `user_id`. It replaces their old one when the current transaction commits."""
    # Hexadecimal, since mail programs leave a final `-` or `_` out of a link.
    token = secrets.token_hex(24)
    database.execute("REPLACE INTO links VALUES (?, ?)", hash_token(token), normalize_student_id(user_id))
    return token


def delete_token(database: Database, user_key: str) -> None:
    """Revoke a token in the current transaction."""
    database.execute("DELETE FROM links WHERE holder = ?", user_key)


def find_user_key(database: Database, token: str) -> str | None:
    """Return the user whom `token` identifies, or None if it is not valid."""
    rows = database.query("SELECT holder FROM links WHERE hash = ?", hash_token(token))
    return rows[0][0] if rows else None


def list_user_keys(database: Database) -> set[str]:
    """Return the users who have a token."""
    return {user_key for (user_key,) in database.query("SELECT holder FROM links")}


def hash_token(token: str) -> str:
    """Return what is stored of `token`."""
    # A token has 192 random bits, so it needs neither a salt nor a slow hash.
    return sha256(token.encode(errors="replace")).hexdigest()
