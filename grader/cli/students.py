"""The options that name the students whom a command issues problems to."""

from collections.abc import Sequence
from pathlib import Path

import click

from grader.cli.console import FILE
from grader.sheets.sheet import Sheet
from grader.storage.student_ids import normalize_student_id
lazy from grader.storage.roster import read_roster

roster_option = click.option(
    "--roster", metavar="CSV", type=FILE, help="The class, if students have their own problems or deadlines."
)
students_option = click.option(
    "--student", metavar="ID", multiple=True, help="A student, in addition to any roster. Repeatable."
)


def collect_student_ids(sheet: Sheet, roster_path: Path | None, extra_ids: Sequence[str]) -> list[str]:
    """Return the ids of `collect_students`."""
    return list(collect_students(sheet, roster_path, extra_ids))


def collect_students(sheet: Sheet, roster_path: Path | None, extra_ids: Sequence[str]) -> dict[str, str]:
    """Return the distinct ids of the roster and `extra_ids`, each with the student's name if it is known.

    An id is spelled as in the variants file, so that a student keeps their output directory.
    """
    if not all(student.strip() and student.isprintable() for student in extra_ids):
        raise click.BadParameter("an id must be one line of text.", param_hint="--student")
    roster = read_roster(roster_path, sheet.settings.student_id) if roster_path else []
    named = _index_ids([*(student.id for student in roster), *map(str.strip, extra_ids)])
    issued = _index_ids(sheet.variant_store.students if sheet.has_variants else [])
    names = {normalize_student_id(student.id): student.name for student in roster}
    return {issued.get(key, student): names.get(key, "") for key, student in named.items()}


def _index_ids(students: Sequence[str]) -> dict[str, str]:
    return {normalize_student_id(student): student for student in students}
