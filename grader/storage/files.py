"""Bounded reads, atomic writes and locks."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path

lazy from filelock import FileLock

MAX_ANSWER_FILE_BYTES = 4 * 1024 * 1024
_FIRST_READ_BYTES = 1 << 16
_MOVE_RETRY_SECONDS = (0.01, 0.05, 0.2, 0.5, 1.0) if sys.platform == "win32" else ()


def read_at_most(path: str | PathLike[str], limit: int) -> bytes:
    """Return the file's bytes, or its first `limit + 1` bytes, which is enough to reject it."""
    with open(path, "rb") as file:
        # Requesting the whole limit at once would allocate it for every small file.
        data = file.read(_FIRST_READ_BYTES)
        return data if len(data) < _FIRST_READ_BYTES else data + file.read(limit + 1 - len(data))


def replace_file(path: Path, data: bytes, mode: int = 0o666, *, is_durable: bool = True) -> None:
    """Write all of `data` or none of it, with the permissions `mode` less the umask."""
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with name_os_errors(path):
            with open(temporary_path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.write(data)
                if is_durable:
                    file.flush()
                    os.fsync(file.fileno())
            move_path(temporary_path, path)
    finally:
        temporary_path.unlink(missing_ok=True)


def move_path(source: Path, target: Path) -> Path:
    """Rename `source` over `target`. Windows refuses while a reader or a virus scanner has either open."""
    for delay_seconds in _MOVE_RETRY_SECONDS:
        with suppress(PermissionError):
            return source.replace(target)
        time.sleep(delay_seconds)
    try:
        return source.replace(target)
    except PermissionError as error:
        cause = f"{error.strerror}. Close it if another program has it open"
        raise PermissionError(error.errno, cause, str(target)) from None


def get_relative_path(path: Path, start: Path) -> Path:
    """Return `path` relative to `start`, or unchanged if it is on another Windows drive."""
    try:
        return Path(os.path.relpath(path, start))
    except ValueError:
        return path


@contextmanager
def name_os_errors(path: Path) -> Iterator[None]:
    """Make an `OSError` name `path`. A failed write names no file, and a failed rename the temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


@contextmanager
def lock_path(path: Path) -> Iterator[None]:
    """Wait until no other process holds the lock on `path`, and hold it. The lock is reentrant."""
    lock_file = path.resolve().with_name(f".{path.name}.lock")
    with FileLock(lock_file, is_singleton=True) as lock:
        try:
            yield
        finally:
            if lock.lock_counter == 1:
                # A waiting process detects that its file was deleted, and retries. Windows refuses this.
                with suppress(OSError):
                    lock_file.unlink()


def compute_signature(paths: Iterable[Path]) -> str:
    """Return a text that changes when one of the files is saved, replaced, created or removed."""
    return "".join(f"{_format_status(path)};" for path in paths)


def _format_status(path: Path) -> str:
    try:
        status = path.stat()
    except OSError, ValueError:
        return "missing"
    return f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"
