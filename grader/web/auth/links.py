"""Writes personal links to private files beside the database, which keeps only the hashes of their tokens."""

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from grader.storage.access_tokens import INSTRUCTOR, create_token, delete_token, find_user_key, list_user_keys
from grader.storage.csv_files import escape_formula, format_csv_line
from grader.storage.database import Database
from grader.storage.staff import STAFF_KEY_PREFIX, StaffMember
from grader.storage.student_ids import normalize_student_id
from grader.storage.students import EnrolledStudent

type LinkHolders = Sequence[EnrolledStudent] | Sequence[StaffMember]


def issue_missing_links(database: Database, roster: Sequence[EnrolledStudent], url: str) -> Path | None:
    """Give a link to each student who has none. Return their file, or None if there is no such student."""
    with database.transaction():
        user_keys = list_user_keys(database)
        students = [student for student in roster if normalize_student_id(student.id) not in user_keys]
        return _issue_links(database, students, url) if students else None


def replace_links(database: Database, holders: LinkHolders, url: str) -> Path:
    """Revoke the links of `holders`, and return the file with their new ones."""
    with database.transaction():
        return _issue_links(database, holders, url)


def update_staff_links(database: Database, staff: Sequence[StaffMember], url: str) -> Path | None:
    """Revoke the links of former staff, and give one to each member who has none. Return their file."""
    with database.transaction():
        user_keys = {key for key in list_user_keys(database) if key.startswith(STAFF_KEY_PREFIX)}
        for key in user_keys - {member.user_key for member in staff}:
            delete_token(database, key)
        members = [member for member in staff if member.user_key not in user_keys]
        return _issue_links(database, members, url) if members else None


def renew_link(database: Database, user_id: str, url: str) -> str:
    """Revoke the link of a student or of a `StaffMember.user_key`, and return their new one."""
    with database.transaction():
        return _format_link(url, create_token(database, user_id))


def write_instructor_link(database: Database, url: str) -> Path:
    """Write the instructor's link to its own file, so that no mail merge sends it. Keep a valid token."""
    path = database.path.with_suffix(".instructor.txt")
    with database.transaction():
        token = path.read_text("utf-8", "replace").strip().rpartition("=")[2] if path.exists() else ""
        if find_user_key(database, token) != INSTRUCTOR:
            token = create_token(database, INSTRUCTOR)
        path.unlink(missing_ok=True)
        _create_private_file(path, f"{_format_link(url, token)}\n".encode())
    return path


def _issue_links(database: Database, holders: LinkHolders, url: str) -> Path:
    """Write a new file, so that it holds only those who must be sent a link."""
    stem, heading = ("staff-links", "id") if isinstance(holders[0], StaffMember) else ("links", "student")
    suffixes = (f".{stem}-{number}.csv" if number > 1 else f".{stem}.csv" for number in count(1))
    path = next(path for path in map(database.path.with_suffix, suffixes) if not path.exists())
    lines = [format_csv_line([heading, "name", "email", "link"])]
    for holder in holders:
        token = create_token(database, holder.user_key if isinstance(holder, StaffMember) else holder.id)
        cells = map(escape_formula, (holder.id, holder.name, holder.email))
        lines.append(format_csv_line([*cells, _format_link(url, token)]))
    # Without the byte order mark, Excel garbles accents.
    _create_private_file(path, "".join(lines).encode("utf-8-sig"))
    return path


def _format_link(url: str, token: str) -> str:
    return f"{url}#key={token}"


def _create_private_file(path: Path, data: bytes) -> None:
    path.touch(0o600, exist_ok=False)
    with open(path, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
