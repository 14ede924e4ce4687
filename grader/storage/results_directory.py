"""The results directory. A run writes to a staging directory, which replaces the old results or nothing.

One rename marks the staged files as ready. If a run is killed after that, the next command finishes the move.
"""

import json
import os
import shutil
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from copy import replace
from pathlib import Path
from typing import IO

import msgspec

from grader.api import Finding
from grader.storage.errors import InputFileError
from grader.storage.files import lock_path, move_path
from grader.storage.result_records import FORMAT, NewerFormatError, StudentRecord, decode_student_record

RECORDS, GRADES, TO_MARK, REPORT = "results.jsonl", "grades.csv", "to-mark.csv", "report.html"
MANIFEST = "manifest.json"
PAGES = "feedback"
_OUTPUT_FILENAMES = (RECORDS, GRADES, TO_MARK, REPORT)
_STAGING_PREFIX, _READY = ".grader-draft-", ".grader-ready"


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    """What the results are of. The field names are stored keys. `sheet` is empty if there is no manifest."""

    format: int = FORMAT
    sheet: str = ""
    title: str = ""
    feedback: str = "format"
    student_id: str = ""
    overrides: str = ""
    inputs: Mapping[str, str] = {}
    """The hashes of the sheet and of its overrides, by relative path."""
    pages: Sequence[str] = ()
    """The feedback pages that `grade` wrote, which are the only ones that it deletes."""
    is_term: bool = False
    language: str = "en"


class StagingDirectory:
    """Collects the new files in `path`, or discards them if that is None."""

    def __init__(self, path: Path | None, open_files: ExitStack) -> None:
        self._path, self._open_files = path, open_files
        self._file_by_name: dict[str, IO[bytes]] = {}
        self.pages: list[str] = []
        self.last_filename = ""
        """The file that was written last, which is the one to name if a write fails."""

    def append(self, name: str, data: bytes) -> None:
        """Append `data` to the file `name`."""
        if self._path:
            self.last_filename = name
            if name not in self._file_by_name:
                file = open(self._path / name, "wb", buffering=1 << 18)  # noqa: SIM115
                self._file_by_name[name] = self._open_files.enter_context(file)
            self._file_by_name[name].write(data)

    def add_page(self, name: str, page: bytes) -> None:
        """Write the feedback page `name`."""
        if self._path:
            self.last_filename = f"{PAGES}/{name}"
            if not self.pages:
                (self._path / PAGES).mkdir()
            (self._path / PAGES / name).write_bytes(page)
        self.pages.append(name)

    def sync_files(self) -> None:
        """Put the appended files on the disk."""
        for name, file in self._file_by_name.items():
            self.last_filename = name
            file.flush()
            os.fsync(file.fileno())


class ResultsDirectory:
    """The results at `path`, which need not exist."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if (path / _READY).is_dir():
            with self.lock():
                self._publish_files()

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Wait until no other command writes to the directory, and exclude all others."""
        new_directories = [path for path in (self.path, *self.path.parents) if not path.exists()]
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with lock_path(self.path / "grader"):
                yield
        finally:
            with suppress(OSError):  # They are empty only if the run was refused.
                for path in new_directories:
                    path.rmdir()

    def read_manifest(self) -> Manifest:
        """Return the manifest, which is empty if the file is missing or is not ours."""
        return _read_manifest(self.path / MANIFEST)

    def iter_lines(self) -> Iterator[tuple[int, int, bytes]]:
        """Yield each record's line number, offset and text."""
        offset = 0
        with open(self.path / RECORDS, "rb") as file:
            for line_number, line in enumerate(file, 1):
                if not line.isspace():
                    yield line_number, offset, line
                offset += len(line)

    def iter_records(self) -> Iterator[StudentRecord]:
        """Yield each student's record."""
        return (self.parse_record(line, line_number) for line_number, _, line in self.iter_lines())

    def parse_record(self, line: bytes, line_number: int | None = None) -> StudentRecord:
        """Parse a line of `results.jsonl`, or raise `InputFileError`."""
        try:
            return decode_student_record(line)
        except NewerFormatError as error:
            message = str(error)
        except ValueError:
            message = "This is not a result as `grader grade` writes it."
        raise InputFileError(self.path / RECORDS, [Finding("results", message, line=line_number)])

    @contextmanager
    def stage(self, manifest: Manifest, *, dry_run: bool = False) -> Iterator[StagingDirectory]:
        """Yield a staging directory, whose files replace the results on success. Hold `lock` meanwhile."""
        if dry_run:
            yield StagingDirectory(None, ExitStack())
            return
        self._check_replaceable()
        for abandoned in self.path.glob(f"{_STAGING_PREFIX}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        staging_path, open_files = self.path / f"{_STAGING_PREFIX}{os.getpid()}", ExitStack()
        staging = StagingDirectory(staging_path, open_files)
        try:
            try:
                with open_files:
                    staging_path.mkdir()
                    yield staging
                    fields = msgspec.to_builtins(replace(manifest, pages=staging.pages))
                    staging.append(MANIFEST, json.dumps(fields, indent=1).encode() + b"\n")
                    staging.sync_files()
                if staging.pages:
                    staging.last_filename = PAGES
                    (self.path / PAGES).mkdir(exist_ok=True)
            except OSError as error:
                raise self._make_write_error(staging.last_filename if error.errno else "", error) from None
            self._check_replaceable()
            with _block_signals():
                move_path(staging_path, self.path / _READY)
                self._publish_files()
        finally:
            shutil.rmtree(staging_path, ignore_errors=True)

    def _check_replaceable(self) -> None:
        """Raise if a file cannot be replaced, as on Windows while a spreadsheet has it open."""
        for name in (*_OUTPUT_FILENAMES, MANIFEST):
            try:
                with suppress(FileNotFoundError), open(self.path / name, "r+b"):
                    pass
            except OSError as error:
                raise self._make_write_error(name, error, "Close it if a spreadsheet has it open. ") from None

    def _make_write_error(self, filename: str, error: OSError, advice: str = "") -> InputFileError:
        cause = str(error.strerror or error).rstrip(".")
        message = f"{cause}. {advice}Any earlier results are unchanged."
        return InputFileError(self.path / filename, [Finding("results", message)])

    def _publish_files(self) -> None:
        """Move the ready files. Each step is idempotent. The manifest, which lists old pages, is last."""
        ready_path = self.path / _READY
        if (ready_path / MANIFEST).exists():
            new_pages = _read_manifest(ready_path / MANIFEST).pages
            for name in set(self.read_manifest().pages).difference(new_pages):
                (self.path / PAGES / Path(name).name).unlink(missing_ok=True)
            for name in (*_OUTPUT_FILENAMES, *(f"{PAGES}/{page}" for page in new_pages), MANIFEST):
                with suppress(FileNotFoundError):
                    move_path(ready_path / name, self.path / name)
            with suppress(OSError):
                (self.path / PAGES).rmdir()
        with suppress(FileNotFoundError):
            shutil.rmtree(ready_path)


def _read_manifest(path: Path) -> Manifest:
    with suppress(OSError, ValueError):
        manifest = msgspec.convert(json.loads(path.read_bytes()), Manifest)
        if manifest.sheet and all(page.endswith(".html") for page in manifest.pages):
            return manifest
    return Manifest()


@contextmanager
def _block_signals() -> Iterator[None]:
    """Defer Ctrl-C, SIGTERM and SIGHUP, on systems that can."""
    if sys.platform == "win32":
        yield
        return
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)
