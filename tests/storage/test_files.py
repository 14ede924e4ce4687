import os
from contextlib import closing

import pytest

from grader.storage import files
from grader.storage.database import Database


@pytest.fixture
def deny_moves(monkeypatch):
    """Make the next `count` renames fail, as Windows does while another program has the file open."""

    def deny_moves(count):
        outcomes, replace = iter([False] * count), os.replace

        def replace_unless_open(source, target):
            if not next(outcomes, True):
                raise PermissionError(13, "Access is denied")
            replace(source, target)

        monkeypatch.setattr(os, "replace", replace_unless_open)
        monkeypatch.setattr(files, "_MOVE_RETRY_SECONDS", (0, 0))

    return deny_moves


def test_file_that_is_open_briefly_is_replaced(tmp_path, deny_moves):
    deny_moves(2)
    files.replace_file(tmp_path / "a.csv", b"new")
    assert (tmp_path / "a.csv").read_bytes() == b"new"


def test_file_that_stays_open_is_named_and_unchanged(tmp_path, deny_moves):
    (path := tmp_path / "a.csv").write_bytes(b"old")
    deny_moves(3)
    with pytest.raises(PermissionError, match="another program") as error:
        files.replace_file(path, b"new")
    assert (error.value.filename, path.read_bytes(), list(tmp_path.iterdir())) == (str(path), b"old", [path])


def test_database_opens_at_a_path_with_the_syntax_of_a_uri(tmp_path):
    (directory := tmp_path / "Übung #1 %41 & more").mkdir()
    with closing(Database(directory / "attempts.sqlite", "create")) as database:
        assert database.query("PRAGMA user_version") != [(0,)]
    assert (directory / "attempts.sqlite").stat().st_size
