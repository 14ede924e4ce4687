"""The students and the staff, as their files list them."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from grader.api import Finding
from grader.sheets.sheet import Sheet
from grader.storage.errors import InputFileError
from grader.storage.roster import Student, read_roster
from grader.storage.staff import StaffMember, read_groups, read_staff
from grader.storage.student_ids import normalize_student_id
from grader.storage.students import EnrolledStudent


@dataclass(frozen=True)
class People:
    """`roster` has the rows of `students`, with what an LMS's downloads are matched by."""

    roster: Sequence[Student] = ()
    students: Sequence[EnrolledStudent] = ()
    staff: Sequence[StaffMember] = ()
    warnings: Sequence[str] = ()

    @property
    def version(self) -> str:
        return sha256(ascii((self.roster, self.students, self.staff)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class PeopleFiles:
    """The options `--roster`, `--staff` and `--group-column`."""

    roster_path: Path
    staff_path: Path | None = None
    group_heading: str | None = None

    def read_people(self, sheets: Sequence[Sheet]) -> People:
        """Read both files. Raise `InputFileError`."""
        id_headings = list(dict.fromkeys(sheet.settings.student_id for sheet in sheets))
        roster, *others = (read_roster(self.roster_path, heading) for heading in id_headings)
        if any(other != roster for other in others):
            message = "A student has one link for all sheets, so the sheets need the same `student_id`."
            raise InputFileError(self.roster_path, [Finding("roster", message)])
        groups = read_groups(self.roster_path, id_headings[0], self.group_heading)
        students = [
            EnrolledStudent(row.id, row.name, row.email, groups.get(normalize_student_id(row.id), ()))
            for row in roster
        ]
        if not self.staff_path:
            return People(roster, students)
        known_groups = sorted({group for student in students for group in student.groups})
        return People(roster, students, *read_staff(self.staff_path, known_groups, self.group_heading))
