import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grader.policy.attempts import Attempt
from grader.storage.access_tokens import create_token, list_user_keys
from grader.storage.attempts import add_attempt, list_attempts
from grader.storage.database import Database
from grader.storage.database_schema import VERSION
from grader.storage.drafts import list_last_drafts
from grader.storage.errors import InputFileError
from tests.support.waiting import wait_until

VERSION_1_DIRECTORY = Path(__file__).parents[1] / "stored" / "format-1" / "every-kind"


def make_attempt(student, answer):
    return Attempt(student, "q", datetime(2027, 3, 1, tzinfo=UTC), "counted", "p1", "v1", answer)


def query_file(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def version_1_path(tmp_path):
    for suffix in (".sqlite", ".drafts.sqlite"):
        shutil.copy(VERSION_1_DIRECTORY / f"attempts{suffix}", tmp_path / f"a b?#{suffix}")
    return tmp_path / "a b?#.sqlite"


def test_attempts_are_listed_in_order_across_sheet_names_and_id_spellings(tmp_path):
    rows = [("old", "z1"), ("week", "z2"), ("other", "z1"), ("week", "Z1")]
    attempts = [make_attempt(student, str(index)) for index, (_, student) in enumerate(rows)]
    with closing(Database(tmp_path / "db", "create")) as database:
        with database.transaction():
            for (sheet_name, _), attempt in zip(rows, attempts, strict=True):
                add_attempt(database, sheet_name, attempt)
        assert list_attempts(database, ["week", "old"], "z1") == [attempts[0], attempts[3]]


@pytest.mark.parametrize("waits_for_disk", [True, False])
def test_file_without_its_log_soon_has_every_commit(tmp_path, waits_for_disk):
    def read_copy():
        with suppress(sqlite3.Error):
            return query_file(shutil.copy(tmp_path / "db", tmp_path / "copy"), "SELECT answer FROM attempts")

    with closing(Database(tmp_path / "db", "create")) as database:
        with database.transaction(waits_for_disk=waits_for_disk):
            add_attempt(database, "week", make_attempt("z1", "text"))
        assert wait_until(read_copy, "the log is checkpointed") == [("text",)]


def test_each_concurrent_transaction_ends_after_a_synced_write(tmp_path):
    statements = []

    def commit_and_list_later_statements(index):
        with database.transaction():
            add_attempt(database, "week", make_attempt("z1", str(index)))
            start = len(statements)
        return " ".join(statements[start:])

    with closing(Database(tmp_path / "db", "create")) as database, ThreadPoolExecutor(8) as executor:
        with database._writer.acquire() as connection:
            connection.set_trace_callback(statements.append)
        for text in executor.map(commit_and_list_later_statements, range(40)):
            assert re.search(r"COMMIT.*synchronous = FULL;\s*PRAGMA application_id = .*NORMAL", text)


def test_failed_transaction_is_rolled_back(tmp_path):
    with closing(Database(tmp_path / "db", "create")) as database:
        with pytest.raises(KeyError), database.transaction():
            create_token(database, "z1")
            raise KeyError
        assert list_user_keys(database) == set()


def test_migration_of_version_1_keeps_every_row_once(version_1_path):
    columns = "id, sheet, holder, student, exercise, time, outcome, variant, answer"
    attempts = query_file(version_1_path, f"SELECT {columns} FROM attempts")
    drafts = query_file(
        version_1_path.with_suffix(".drafts.sqlite"), "SELECT holder, entry, tree FROM drafts"
    )
    for _ in range(2):
        with closing(Database(version_1_path)) as database:
            assert database.query(f"SELECT {columns} FROM attempts") == attempts
            assert database.query("SELECT holder, answer, form_value FROM drafts") == drafts
            assert database.query("PRAGMA user_version") == [(VERSION,)]
            assert list_last_drafts(database, ["kinds"], "s2")
            assert not list_last_drafts(database, ["kinds"], "s2", saved_by=datetime(2100, 1, 1, tzinfo=UTC))


def test_snapshot_of_version_1_leaves_the_file_unchanged(version_1_path):
    before = version_1_path.read_bytes()
    with closing(Database(version_1_path, "snapshot")) as database:
        assert len(list_attempts(database, ["kinds"], "s3")) == 2
    assert version_1_path.read_bytes() == before


@pytest.mark.parametrize("mode", ["create", "snapshot"])
@pytest.mark.parametrize(
    ("statement", "expected_message"),
    [
        (f"PRAGMA user_version = {VERSION + 1}", "needs a newer grader"),
        ("PRAGMA application_id = 7", "not a database of `grader serve`"),
        ("DROP TABLE attempts", "cannot be used: no such table"),
    ],
    ids=["newer", "foreign", "damaged"],
)
def test_unusable_database_is_refused_and_unchanged(version_1_path, mode, statement, expected_message):
    query_file(version_1_path, statement)
    before = version_1_path.read_bytes()
    with pytest.raises(InputFileError, match=expected_message):
        Database(version_1_path, mode)
    assert version_1_path.read_bytes() == before
