"""Lists the files in a directory or a zip, to be read on demand. A zip is never extracted."""

import os
import zlib
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NoReturn, Protocol
lazy from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from msgspec import Struct

from grader.api import Message, Unreadable
from grader.parsing.yaml_text.normalization import MIB
from grader.storage.files import MAX_ANSWER_FILE_BYTES, read_at_most

_ANSWER_SUFFIXES = (".yaml", ".yml", ".json", ".txt")
_SYSTEM_NAMES = (".ds_store", "__macosx", "thumbs.db", "desktop.ini", "__pycache__", "icon\r")
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800


class ReadableFile(Protocol):
    """A file that is read on demand."""

    @property
    def name(self) -> str:
        """The path within the source, with forward slashes."""

    @property
    def read(self) -> Callable[[], bytes]:
        """A function that returns the content, or raises `Unreadable` or `OSError`."""


class SourceFile(Struct, frozen=True):
    """A `ReadableFile` in a directory or a zip."""

    name: str
    read: Callable[[], bytes]


def may_hold_answers(name: str) -> bool:
    """Return True if `name` is that of a file type in which answers are written."""
    if name.lower().endswith(_ANSWER_SUFFIXES):
        return not name.lower().endswith("schema.json")
    return is_online_text(name)


def is_online_text(name: str) -> bool:
    """Return True if `name` is that of the text that a student typed into Moodle."""
    return name.endswith("onlinetext.html") and "_assignsubmission_onlinetext" in name


def open_source_file(path: Path) -> SourceFile:
    """Return the single file at `path`."""
    return SourceFile(path.name, partial(_read_file, path))


def list_directory_files(directory: Path, excluded_paths: Collection[str] = ()) -> Iterator[SourceFile]:
    """Yield the files below `directory`, except those whose real path is in or below `excluded_paths`."""
    pending_directories = [(os.path.realpath(directory), "")]
    while pending_directories:
        path, prefix = pending_directories.pop()
        try:
            entries = list(os.scandir(path))
        except OSError as error:
            if not prefix:
                raise
            message = Message("The directory cannot be opened: {cause}.", cause=error.strerror)
            yield SourceFile(f"{prefix}?", partial(_raise_unreadable, message))
            continue
        for entry in entries:
            if _is_ignored_file(entry.name) or entry.path in excluded_paths:
                continue
            # A name that is not valid Unicode could not be written to any result.
            name = prefix + entry.name.encode(errors="backslashreplace").decode()
            if entry.is_file(follow_symlinks=False):
                yield SourceFile(name, partial(_read_file, entry.path))
            elif entry.is_dir(follow_symlinks=False):
                pending_directories.append((entry.path, f"{name}/"))
            else:
                # A link could bring the solutions, or another student's work, into a feedback page.
                message = Message("This is a link or a device, not a file, so it is not read.")
                yield SourceFile(name, partial(_raise_unreadable, message))


def list_zip_files(source: Path | IO[bytes]) -> list[SourceFile]:
    """Return the files in the zip `source`. Raise `Unreadable` if it is not a complete zip."""
    try:
        archive = ZipFile(source)
    except BadZipFile, ValueError, NotImplementedError:
        message = Message("This is not a zip, or it is damaged or incomplete.")
        raise Unreadable(message, code="bad-zip") from None
    files = []
    for member in archive.infolist():
        name = _decode_member_name(member).replace("\\", "/")
        parts = [part for part in name.split("/") if part.strip(".")]
        if parts and not name.endswith("/") and not any(map(_is_ignored_file, parts)):
            files.append(SourceFile("/".join(parts), partial(_read_member, archive, member)))
    return files


def is_system_file(name: str) -> bool:
    """Return True for a file that Finder, Explorer or Python adds to a directory."""
    return name.lower() in _SYSTEM_NAMES or name.startswith("._")


def _is_ignored_file(name: str) -> bool:
    """Return True for the metadata of operating systems, editors and version control."""
    is_hidden = name.startswith(".") and not may_hold_answers(name)
    return is_hidden or is_system_file(name) or name.startswith("~$") or name.endswith("~")


def _read_file(path: Path | str) -> bytes:
    return read_at_most(path, MAX_ANSWER_FILE_BYTES)


def _decode_member_name(member: ZipInfo) -> str:
    # macOS writes names in UTF-8 without the flag, so `zipfile` decodes them as code page 437.
    try:
        return member.filename if member.flag_bits & _UTF8_FLAG else member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.file_size > MAX_ANSWER_FILE_BYTES:
        message = Message(
            "The extracted file is larger than the limit of {size} MiB.", size=MAX_ANSWER_FILE_BYTES // MIB
        )
        raise Unreadable(message, code="limit")
    if member.flag_bits & _ENCRYPTED_FLAG:
        _raise_unreadable(Message("The file is protected by a password."))
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        # Only these methods are decompressed incrementally, whatever size the zip declares.
        _raise_unreadable(
            Message("The file is compressed by an unusual method. Make the zip again with deflate.")
        )
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except BadZipFile, EOFError, ValueError, NotImplementedError, zlib.error:
        _raise_unreadable(Message("This file is damaged in the zip."))


def _raise_unreadable(message: str) -> NoReturn:
    raise Unreadable(message, code="no-file")
