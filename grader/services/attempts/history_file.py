"""Reads a server's database from outside the server, without changing it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from grader.services.attempts.renames import check_served_sources, check_stored_ids
from grader.services.attempts.sheet_history import SheetHistory
from grader.sheets.sheet import Sheet
from grader.storage.database import is_database
from grader.storage.database_schema import APPLICATION_ID, VERSION
from grader.storage.history import find_last_scoring_entry, list_served_sources
from grader.storage.sqlite import Connection, make_database_error
from grader.storage.student_state import MARK_BINDINGS
from grader.storage.students import EnrolledStudent, read_students


@contextmanager
def open_history(path: Path) -> Iterator[Connection | None]:
    """Connect to the file at `path` without changing it, if that is a database with a history."""
    if not is_database(path):
        yield None
        return
    with closing(Connection(path)) as connection:
        [header] = connection.execute("SELECT * FROM pragma_application_id, pragma_user_version")
        if header[0] == APPLICATION_ID and header[1] > VERSION:
            raise make_database_error(
                path, f"This database has version {header[1]}, which needs a newer grader."
            )
        yield connection if header == (APPLICATION_ID, VERSION) else None


def read_enrolled_students(path: Path) -> list[EnrolledStudent]:
    """Return the students in the database at `path`, if there is one."""
    with open_history(path) as connection:
        return list(read_students(connection).values()) if connection else []


def read_history(path: Path, sheet: Sheet) -> SheetHistory | None:
    """Return the history of `sheet` in the database at `path`, if there is one. Raise `InputFileError`."""
    with open_history(path) as connection:
        if connection is None:
            return None
        history = SheetHistory(sheet, read_students(connection))
        history.read_new_entries(connection)
        history.bindings = MARK_BINDINGS.read_all(connection, sheet.stored_names)
    check_stored_ids(path, sheet, history.unknown_exercise_ids)
    return history if history.entries else None


def check_orphaned_history(path: Path, sheet: Sheet) -> None:
    """Raise `InputFileError` if the database at `path` has a history under an earlier id of `sheet`."""
    with open_history(path) as connection:
        if connection:
            sources = list_served_sources(connection).items()
            marked = {name: source for name, source in sources if find_last_scoring_entry(connection, name)}
            check_served_sources(path, sheet, marked)
