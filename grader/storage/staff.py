"""Reads the staff file, and the roster's column of the groups that it refers to."""

from collections.abc import Collection, Iterator
from copy import replace
from pathlib import Path

from msgspec import Struct

from grader.api import Finding, quote_input, suggest_spelling
from grader.storage.csv_files import CsvFile, CsvRow, normalize_heading, read_csv_file
from grader.storage.errors import InputFileError, format_diagnostic
from grader.storage.roster import GROUP_HEADINGS, find_id_column, iter_student_rows, read_class_table
from grader.storage.student_ids import normalize_student_id

STAFF_KEY_PREFIX = "staff\t"
"""No student's key starts with it, since a roster's ids are printable."""
_ID_HEADINGS = ("id", "username", "email", "email address", "e-mail", "name", "tutor")
_ALL_GROUPS = ("*", "all")
_MAX_ERRORS = 20


class StaffMember(Struct, frozen=True):
    """One person in the staff file. `groups` is None for all students."""

    id: str
    name: str
    email: str
    groups: frozenset[str] | None
    is_instructor: bool = False

    @property
    def display_name(self) -> str:
        return f"{self.name} ({self.id})" if self.name not in ("", self.id) else self.id

    @property
    def user_key(self) -> str:
        """The holder of their link."""
        return STAFF_KEY_PREFIX + normalize_student_id(self.id)


def read_groups(
    roster_path: Path, id_heading: str | None, group_heading: str | None
) -> dict[str, tuple[str, ...]]:
    """Return the groups of each student by normalized id, each group in its first spelling."""
    table = read_class_table(roster_path, id_heading)
    headings = [normalize_heading(group_heading)] if group_heading else GROUP_HEADINGS
    heading = next((heading for heading in headings if heading in table.headings), None)
    columns = [column for column, other in enumerate(table.headings) if other == heading]
    if group_heading and not columns:
        suggestion = suggest_spelling(group_heading, table.header.cells)
        raise table.make_error(
            table.header.line, f"There is no column {quote_input(group_heading)}. {suggestion}"
        )
    spellings: dict[str, str] = {}
    groups: dict[str, tuple[str, ...]] = {}
    for student, row in iter_student_rows(table, find_id_column(table, id_heading)):
        key = normalize_student_id(student.id)
        cell = ";".join(map(row.get_cell, columns))
        names = [spellings.setdefault(normalize_heading(name), name) for name in _split_names(cell)]
        groups[key] = tuple(dict.fromkeys([*groups.get(key, ()), *names]))
    return groups


def read_staff(
    path: Path, known_groups: Collection[str], group_heading: str | None = None
) -> tuple[list[StaffMember], list[str]]:
    """Return the staff, and a warning for each group that has no student. Raise `InputFileError`."""
    table = read_csv_file(
        path,
        lambda headings, _: not set(headings).isdisjoint(_ID_HEADINGS),
        "a column `id`, `email` or `name`",
    )
    group_column = table.find_column(*filter(None, [group_heading]), "groups", *GROUP_HEADINGS)
    if group_column is None:
        raise table.make_error(table.header.line, "There is no column `groups`.")
    spellings = {normalize_heading(group): group for group in known_groups}
    members: dict[str, StaffMember] = {}
    errors, warnings = [], []
    for row in table.iter_rows():
        if row.cells == table.header.cells:
            continue
        groups = list(_resolve_groups(row.get_cell(group_column), spellings))
        member = _build_member(table, row, groups, spellings)
        first = members.setdefault(member.user_key, member)
        if message := _validate_row(table, row, member, first):
            errors.append(Finding("staff", message, line=row.line))
        all_groups = first.groups | member.groups if first.groups and member.groups else None
        members[member.user_key] = replace(first, groups=all_groups)
        for group in sorted(set(member.groups or ()) - set(known_groups)):
            advice = suggest_spelling(group, known_groups) or "`--group-column` names the roster's column."
            finding = Finding("staff", f"No student is in {quote_input(group)}. {advice}", line=row.line)
            warnings.append(format_diagnostic(path, finding))
    if errors:
        raise InputFileError(path, errors[:_MAX_ERRORS])
    return list(members.values()), warnings


def _build_member(table: CsvFile, row: CsvRow, groups: list[str], spellings: Collection[str]) -> StaffMember:
    # A group that is called "All" means that group.
    sees_all = any(group.casefold() in _ALL_GROUPS and group.casefold() not in spellings for group in groups)
    return StaffMember(
        id=row.get_cell(table.find_column(*_ID_HEADINGS)),
        name=row.get_cell(table.find_column("name", "full name")),
        email=row.get_cell(table.find_column("email", "email address", "e-mail")),
        groups=None if sees_all else frozenset(groups),
        is_instructor=row.get_cell(table.find_column("role")).casefold() == "instructor",
    )


def _validate_row(table: CsvFile, row: CsvRow, member: StaffMember, first: StaffMember) -> str:
    """Return an error message or "". `first` is the first member with the same id."""
    role = row.get_cell(table.find_column("role"))
    if "".join(row.cells[len(table.headings) :]).strip():
        return "This row has more cells than the header. Put several groups in one cell, with `;` between."
    if not member.id or not member.id.isprintable():
        return "This row has no id, or one with a line break or a non-printing character."
    if role.casefold() not in ("", "tutor", "ta", "instructor"):
        return f"The role {quote_input(role)} is neither `tutor` nor `instructor`."
    if member.groups is not None and not member.groups:
        return f"{quote_input(member.id)} has no group. Write `all` for all students."
    if (member.name, member.email, member.is_instructor) != (first.name, first.email, first.is_instructor):
        return f"{quote_input(member.id)} is also on an earlier line, with other details."
    return ""


def _resolve_groups(cell: str, spellings: dict[str, str]) -> Iterator[str]:
    """Split at a comma too, unless it is part of a group's name."""
    for text in _split_names(cell):
        for name in [text] if normalize_heading(text) in spellings else _split_names(text, ","):
            yield spellings.get(normalize_heading(name), name)


def _split_names(cell: str, separator: str = ";") -> list[str]:
    return [name for part in cell.replace("\n", separator).split(separator) if (name := part.strip())]
