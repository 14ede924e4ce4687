"""`SHEET.variants.jsonl`: the issued problems, with one line for each variant of each student."""

import stat
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import replace
from pathlib import Path
from typing import Any
lazy import json

import msgspec

from grader.api import Finding
from grader.storage.errors import SheetError
from grader.storage.files import replace_file
lazy from grader.storage.student_ids import normalize_student_id

FORMAT = 2
"""In format 1, a student's later line only added problems, and no line had `fixed` or `secret`."""
SUFFIX = "variants.jsonl"
_OWNER_ONLY = 0o600
_VERSION_PREFIX = "\tversion "
"""The start of the `student` of an exam's version. No student's id starts with whitespace."""


class IssuedProblem(msgspec.Struct, frozen=True):
    """A generated problem, as the `kind` and `given` of an exercise."""

    kind: str
    given: dict[str, Any]


class _Version(msgspec.Struct, frozen=True):
    format: int


class VariantRecord(_Version, frozen=True, omit_defaults=True):
    """One line of the file. The field names are stored."""

    sheet: str
    student: str
    variant: str
    problems: dict[str, IssuedProblem]
    """All generated problems of the student by exercise id, including those that did not change."""
    fixed: tuple[str, ...] = ()
    """The ids of the exercises that were not generated at that time."""
    secret: str | None = None
    """Replaces the `seed` of a sheet that has none. It is on the first line that needed it."""
    printed: dict[str, str] | None = None
    """If the variant was printed as an exam paper, the problem id of each exercise, the fixed ones too."""


_decode_record = msgspec.json.Decoder(VariantRecord).decode


def get_version_owner(version: str) -> str:
    """Return the id under which the problems of an exam's `version` are stored, like a student's."""
    return _VERSION_PREFIX + version


def get_owner_version(owner: str | None) -> str:
    """Return the version for a result of `get_version_owner`, and "" for a student."""
    return owner.removeprefix(_VERSION_PREFIX) if owner and owner.startswith(_VERSION_PREFIX) else ""


def describe_owner(owner: str) -> str:
    """Name a version or a student for staff, as in `version B`."""
    return owner.strip()


class VariantStore:
    """The variants file of the sheet whose current and former ids are `sheet_names`. It is append-only."""

    def __init__(self, path: Path, sheet_names: Sequence[str]) -> None:
        self.path = path
        self.secret: str | None = None
        # Lines stay encoded, because a large class would otherwise fill the memory of every worker.
        self._lines: dict[str, list[bytes]] = {}
        self._spellings: dict[str, str] = {}
        self._paper_owners: dict[str, str] = {}
        self._current_kinds: dict[str, frozenset[tuple[str, str]]] = {}
        self._distinct_kinds: dict[frozenset[tuple[str, str]], frozenset[tuple[str, str]]] = {}
        self._size = path.stat().st_size if path.exists() else 0
        for line_number, line, record in _read_lines(path):
            if record.sheet not in sheet_names:
                message = (
                    f"These problems were issued for the sheet `{record.sheet}`, not `{sheet_names[0]}`. "
                    f"If the sheet was renamed, add `former_ids: [{record.sheet}]` to it. "
                    "Otherwise move this file to another directory."
                )
                raise _make_error(path, line_number, message)
            self._index_line(line, record)

    @classmethod
    def find(cls, path: Path, sheet_names: Sequence[str]) -> VariantStore:
        """Open `path`, or if that is missing a sibling for the same sheet, whose file was renamed."""
        if not path.exists():
            siblings = list_variants_files(path.parent)
            path = next((sibling for sibling, record in siblings if record.sheet in sheet_names), path)
        return cls(path, sheet_names)

    @property
    def students(self) -> list[str]:
        """The students who have problems, spelled as at their first issue."""
        return [owner for owner in self._spellings.values() if not get_owner_version(owner)]

    @property
    def paper_owners(self) -> list[str]:
        """The owners of versions, and the students, whose problems were printed as exam papers."""
        return list(self._paper_owners.values())

    @property
    def versions(self) -> list[str]:
        """The printed versions of the exam, such as A and B."""
        return sorted(filter(None, map(get_owner_version, self._paper_owners.values())))

    @property
    def kinds(self) -> set[tuple[str, str]]:
        """The exercise id and the kind of every problem in a student's current variant."""
        return set[tuple[str, str]]().union(*set(self._current_kinds.values()))

    def __contains__(self, student: str) -> bool:
        return normalize_student_id(student) in self._lines

    def read_new_students(self) -> None:
        """Add the students whom another process has appended. Those who are known keep their problems."""
        if self.path.exists() and (size := self.path.stat().st_size) != self._size:
            self._size, known_keys = size, set(self._lines)
            for _, line, record in _read_lines(self.path):
                if normalize_student_id(record.student) not in known_keys and not get_owner_version(
                    record.student
                ):
                    self._index_line(line, record)

    def get_history(self, student: str) -> list[VariantRecord]:
        """Return the variants of `student`, the current one last."""
        return list(map(_decode_record, self._lines.get(normalize_student_id(student), ())))

    def export_student(self, student: str) -> bytes:
        """Return a variants file that `student` may read: it has only their problems, and no secret."""
        return b"".join(_encode_record(replace(record, secret=None)) for record in self.get_history(student))

    def append_records(self, records: Sequence[VariantRecord], secret: str | None) -> None:
        """Append `records`, and `secret` if it is new. The caller holds a lock since opening the store."""
        if not records:
            return
        existing, mode = b"", _OWNER_ONLY
        with suppress(FileNotFoundError):
            existing, mode = self.path.read_bytes(), stat.S_IMODE(self.path.stat().st_mode)
        if secret != self.secret:
            records, mode = [replace(records[0], secret=secret), *records[1:]], _OWNER_ONLY
        lines = list(map(_encode_record, records))
        data = b"".join([*(line + b"\n" for line in existing.splitlines()), *lines])
        replace_file(self.path.resolve(), data, mode)
        for line, record in zip(lines, records, strict=True):
            self._index_line(line, record)

    def _index_line(self, line: bytes, record: VariantRecord) -> None:
        key = normalize_student_id(record.student)
        self._lines.setdefault(key, []).append(line)
        self._spellings.setdefault(key, record.student)
        if record.printed is not None:
            self._paper_owners[key] = self._spellings[key]
        kinds = frozenset((exercise_id, problem.kind) for exercise_id, problem in record.problems.items())
        self._current_kinds[key] = self._distinct_kinds.setdefault(kinds, kinds)  # Students share one set.
        if self.secret is None:
            self.secret = record.secret


def list_variants_files(directory: Path) -> Iterator[tuple[Path, VariantRecord]]:
    """Yield each non-empty variants file in `directory` with its first record."""
    for path in sorted(directory.glob(f"[!.]*.{SUFFIX}")):
        for _, _, record in _read_lines(path):
            yield path, record
            break


def _encode_record(record: VariantRecord) -> bytes:
    return json.dumps(msgspec.to_builtins(record), ensure_ascii=False).encode() + b"\n"


def _read_lines(path: Path) -> Iterator[tuple[int, bytes, VariantRecord]]:
    if not path.exists():
        return
    with open(path, "rb") as file:
        for line_number, raw_line in enumerate(file, 1):
            if line := raw_line.removeprefix(BOM_UTF8).strip():
                yield line_number, line, _parse_line(path, line_number, line)


def _parse_line(path: Path, line_number: int, line: bytes) -> VariantRecord:
    message = "This record of issued problems is damaged. Restore the file from a backup."
    with suppress(ValueError, RecursionError):
        version = msgspec.json.decode(line, type=_Version).format
        if version <= FORMAT:
            return _decode_record(line)
        message = f"This is format {version}, which needs a newer grader."
    raise _make_error(path, line_number, message)


def _make_error(path: Path, line_number: int, message: str) -> SheetError:
    return SheetError(path, [Finding("variants", message, line=line_number)])
