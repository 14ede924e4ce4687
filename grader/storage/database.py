"""The server's SQLite file: how it is opened, migrated and committed. Its stores hold the queries."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock, Timer
from typing import Any, Literal

from grader.storage.database_schema import APPLICATION_ID, MIGRATIONS, VERSION
from grader.storage.errors import InputFileError
from grader.storage.files import read_at_most
from grader.storage.sqlite import Connection, make_database_error

_CHECKPOINT_DELAY_SECONDS = 0.5


class Database:
    """A database of the current version, which threads may share. Every method may raise `InputFileError`.

    The `mode` "create" creates a missing file. "snapshot" works on a temporary copy, and so changes neither
    the file nor its version.
    """

    def __init__(self, path: Path, mode: Literal["open", "create", "snapshot"] = "open") -> None:
        self.path, self.commit_count = path, 0
        self._checkpoint_timer: Timer | None = None
        self._sync_lock, self._synced_count = Lock(), 0
        self._is_snapshot = mode == "snapshot"
        if mode == "create" and not path.exists():
            path.touch(0o600)
        self._writer = Connection(path)
        if self._is_snapshot:
            self._writer.switch_to_copy()
        # A second connection, so that no reader waits while a commit goes to the disk.
        self.reader = self._writer if self._is_snapshot else Connection(path)
        try:
            self.execute("PRAGMA synchronous = NORMAL")
            if self._read_version(may_be_empty=mode == "create") < VERSION:
                self._migrate()
        except InputFileError:
            self.close()
            raise

    def query(self, statement: str, *parameters: object) -> list[Any]:
        """Return the committed rows that `statement` selects."""
        return self.reader.execute(statement, *parameters)

    def execute(self, statement: str, *parameters: object) -> list[Any]:
        """Execute a statement of the current `transaction`."""
        return self._writer.execute(statement, *parameters)

    @contextmanager
    def transaction(self, *, waits_for_disk: bool = True) -> Iterator[None]:
        """Exclude the writers of all processes, and commit at the end.

        Without `waits_for_disk`, the commit survives a crash of the process at once, and a power failure
        after the next checkpoint.
        """
        with self._writer.acquire() as connection:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield
            self.commit_count = commit_count = self.commit_count + 1
            self._schedule_checkpoint()
        if waits_for_disk:
            self._sync_commits(commit_count)

    def close(self) -> None:
        """Close the connections. The last one to close moves the write-ahead log into the file."""
        if timer := self._checkpoint_timer:
            timer.cancel()
        self.reader.close()
        self._writer.close()

    def _read_version(self, *, may_be_empty: bool) -> int:
        is_new = may_be_empty and not self.query("SELECT 1 FROM sqlite_master")
        if not is_new and self.query("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise make_database_error(self.path, "This is not a database of `grader serve`.")
        version: int = self.query("PRAGMA user_version")[0][0]
        if version > VERSION:
            message = f"This database has version {version}, which needs a newer grader."
            raise make_database_error(self.path, message)
        return version

    def _migrate(self) -> None:
        self.execute("PRAGMA journal_mode = WAL")
        with self.transaction():
            # Another process may have migrated the file while this one waited for the lock.
            version = self._read_version(may_be_empty=True)
            for migration in MIGRATIONS[version:]:
                for statement in migration:
                    self.execute(statement)
            if version < 2 and not self._is_snapshot:
                self._import_version_1_drafts()
            self.execute(f"PRAGMA user_version = {VERSION}")

    def _import_version_1_drafts(self) -> None:
        """Copy the drafts from the separate file that version 1 had for them."""
        path = self.path.with_suffix(".drafts.sqlite")
        if path.exists():
            with closing(Connection(path)) as source:
                rows = source.execute("SELECT sheet, holder, holder, exercise, entry, tree FROM drafts")
            for row in rows:
                self.execute("INSERT INTO drafts VALUES (NULL, ?, ?, ?, ?, NULL, '', ?, ?)", *row)

    def _sync_commits(self, commit_count: int) -> None:
        """Make the first `commit_count` commits durable. Concurrent callers share one sync of the log."""
        with self._sync_lock:
            if self._synced_count < commit_count:
                with self._writer.acquire() as connection:
                    # SQLite syncs the log only when it commits a write, so this rewrites the header.
                    connection.executescript(
                        f"PRAGMA synchronous = FULL; PRAGMA application_id = {APPLICATION_ID};"
                        "PRAGMA synchronous = NORMAL"
                    )
                    self._synced_count = self.commit_count

    def _schedule_checkpoint(self) -> None:
        if not self._checkpoint_timer and not self._is_snapshot:
            self._checkpoint_timer = Timer(_CHECKPOINT_DELAY_SECONDS, self._checkpoint_wal)
            self._checkpoint_timer.start()

    def _checkpoint_wal(self) -> None:
        """Move the write-ahead log into the file, since people copy the file without its log."""
        # PASSIVE, since FULL would block every submission for as long as a backup is reading.
        with suppress(InputFileError), self._writer.acquire():
            self._checkpoint_timer = None
            [(is_busy, frame_count, moved_count)] = self.execute("PRAGMA wal_checkpoint(PASSIVE)")
            if is_busy or moved_count < frame_count:
                self._schedule_checkpoint()


def is_database(path: Path) -> bool:
    """Return True if `path` is an SQLite file."""
    return path.is_file() and read_at_most(path, 1 << 16).startswith(b"SQLite format 3\0")
