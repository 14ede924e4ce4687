"""How `grader serve` starts a course, and replaces its links."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from grader.api import listing, quote_input, suggest_spelling
from grader.cli.console import CommandError, print_text, print_warning
from grader.policy.history import SheetRevision
from grader.render.text import sanitize_text
from grader.services.attempts.renames import check_exercise_ids, check_sheet_name
from grader.sheets.sheet import Sheet
from grader.storage.database import Database
from grader.storage.student_ids import normalize_student_id
from grader.web.auth.links import LinkHolders, replace_links, write_instructor_link
from grader.web.course.course import Course
from grader.web.course.people import People
from grader.web.server import ServerAddress


def check_sheets(database: Database, sheets: Sequence[Sheet], *, is_new_sheet: bool) -> None:
    """Stop before any variant is issued if a sheet or an exercise was renamed."""
    for sheet in sheets:
        if not is_new_sheet and (warning := check_sheet_name(database, sheet, sheets)):
            print_warning(warning)
        check_exercise_ids(database, sheet)


def start_course(course: Course, people: People) -> None:
    """Enroll `people`. Print only the paths of their links, since a server's output is logged."""
    stored = "Marks are" if course.source else "Attempts, drafts and marks are"
    lines = [f"{stored} stored in {course.database.path}.", *course.set_people(people)]
    lines.append(
        f"Your own link, to the console, is in {write_instructor_link(course.database, course.url)}."
    )
    print_text(sanitize_text("\n".join(lines)))
    for warning in people.warnings:
        print_warning(warning)
    for served in course.sheets.values():
        if (earlier_source := served.overrides.get_served_source()) != served.sheet.source:
            served.append_history(SheetRevision(served.sheet.source), "grader serve", course.clock())
            if earlier_source is not None:
                print_warning(
                    f"{served.sheet.path}: The sheet was edited since it last ran. The edits now apply."
                )


def find_link_holders(user_ids: Sequence[str], people: People) -> list[LinkHolders]:
    """Return the students and the staff with `user_ids`, who get separate files."""
    known_ids = [*(student.id for student in people.students), *(member.id for member in people.staff)]
    for user_id in user_ids:
        if normalize_student_id(user_id) not in map(normalize_student_id, known_ids):
            location = "on the roster or the staff" if people.staff else "on the roster"
            raise CommandError(
                f"{quote_input(user_id)} is not {location}. {suggest_spelling(user_id, known_ids)}"
            )
    keys = set(map(normalize_student_id, user_ids))
    return [
        [student for student in people.students if normalize_student_id(student.id) in keys],
        [member for member in people.staff if normalize_student_id(member.id) in keys],
    ]


def revoke_links(database_path: Path, holder_lists: Sequence[LinkHolders], address: ServerAddress) -> None:
    """Replace the links of the people in `holder_lists`."""
    with closing(Database(database_path)) as database:
        paths = [replace_links(database, holders, address.public_url) for holders in holder_lists if holders]
    print_text(
        sanitize_text(f"The old links no longer work. The new ones are in {listing(map(str, paths))}.")
    )
