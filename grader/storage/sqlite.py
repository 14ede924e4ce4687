"""A thread-safe connection to an SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any
from urllib.parse import quote

from grader.api import Finding
from grader.storage.errors import InputFileError

_BUSY_TIMEOUT_SECONDS = 30


class Connection:
    """Every SQLite error is raised as an `InputFileError` that names `path`, which must exist."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, RLock()
        with self._translate_errors():
            # `as_uri` would make the server of a Windows network drive the authority, which SQLite rejects.
            self._connection = _open_connection(f"file:{quote(bytes(path.resolve()))}?mode=rw")
        self.execute("PRAGMA fullfsync = ON")

    def execute(self, statement: str, *parameters: object) -> list[Any]:
        """Execute `statement` and return all rows."""
        with self.acquire() as connection:
            return connection.execute(statement, parameters).fetchall()

    def switch_to_copy(self) -> None:
        """Continue on a temporary copy of the database, so that no statement changes the file."""
        with self.acquire() as original, closing(original):
            self._connection = _open_connection("")
            original.backup(self._connection)

    def close(self) -> None:
        """Close the connection, after the statement that another thread is executing."""
        with self.acquire() as connection:
            connection.close()

    @contextmanager
    def acquire(self) -> Iterator[sqlite3.Connection]:
        """Lock the connection for this thread."""
        with self._lock, self._translate_errors():
            yield self._connection

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise make_database_error(self._path, f"The database cannot be used: {error}.") from None


def make_database_error(path: Path, *messages: str) -> InputFileError:
    """Return the error that reports `messages` for the database at `path`."""
    return InputFileError(path, [Finding("database", message) for message in messages])


def _open_connection(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(
        uri, timeout=_BUSY_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
