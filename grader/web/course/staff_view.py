"""What one member of staff may see and change. It is the only way from a staff route to the students."""

from collections.abc import Mapping
from datetime import datetime
from fractions import Fraction

from werkzeug.exceptions import Conflict, Forbidden, NotFound, UnprocessableEntity

from grader.api import quote_input
from grader.policy.history import (
    Change,
    Excusal,
    ExerciseRule,
    Extension,
    ExtraAttempts,
    HistoryEntry,
    RegradeReply,
    Release,
    ScriptVersion,
)
from grader.policy.manual_marks import WHOLE_SHEET, ScoringRule
from grader.services.overrides import UnmatchedInput
from grader.storage.history import add_entry
from grader.storage.students import EnrolledStudent
from grader.web import messages
from grader.web.auth.links import renew_link
from grader.web.auth.principal import Principal, Role
from grader.web.course.course import Course
from grader.web.course.marking import build_mark, check_version, store_marks
from grader.web.course.results import StudentResult
from grader.web.course.served_sheet import MAX_TEXT_LENGTH, ServedSheet
from grader.web.course.sheet_edits import is_edited

_MAX_EXTRA_ATTEMPTS = 100


class StaffView:
    """For one request, which arrived at `now`. Every refusal is an `HTTPException`."""

    def __init__(self, course: Course, principal: Principal, now: datetime) -> None:
        self._course, self.principal, self.now, self.pool = course, principal, now, course.pool

    @property
    def is_course_owner(self) -> bool:
        """Whether this is an instructor of all students."""
        return self.principal.role is Role.INSTRUCTOR and self.principal.groups is None

    def get_course(self) -> Course:
        """Return the whole course, which only its owner may."""
        if not self.is_course_owner:
            raise Forbidden(messages.WRONG_ROLE)
        return self._course

    def list_sheets(self) -> list[ServedSheet]:
        """Return the served sheets."""
        return list(self._course.sheets.values())

    def list_edited_sheets(self) -> list[ServedSheet]:
        """Return the sheets whose files have edits that the principal may apply."""
        return list(filter(is_edited, self.list_sheets())) if self.is_course_owner else []

    def get_sheet(self, name: str) -> ServedSheet:
        """Return the served sheet `name`."""
        return self._course.get_sheet(name)

    def list_students(self) -> list[EnrolledStudent]:
        """Return the students in the principal's groups."""
        return list(filter(self._may_see, self._course.list_students()))

    def get_student(self, student_id: str) -> EnrolledStudent:
        """Return a student. One of another group is not told from one who does not exist."""
        student = self._course.find_student(student_id)
        if not (student and self._may_see(student)):
            raise NotFound("There is no such student in your groups.")
        return student

    def list_groups(self) -> list[str]:
        """Return the principal's groups, or all that have a student."""
        if self.principal.groups is not None:
            return sorted(self.principal.groups)
        return sorted({group for student in self._course.list_students() for group in student.groups})

    def list_results(self, sheet: ServedSheet) -> list[StudentResult]:
        """Return the current results of `list_students`."""
        return sheet.list_results(self.list_students())

    def get_result(self, sheet: ServedSheet, student_id: str) -> StudentResult:
        """Return the current result of one student."""
        return sheet.list_results([self.get_student(student_id)])[0]

    def list_history(self, sheet: ServedSheet, student_id: str | None = None) -> list[HistoryEntry]:
        """Return the entries that apply to one student, or to any of the principal's, oldest first."""
        if student_id is not None:
            return sheet.list_history(self.get_student(student_id).id)
        return [entry for entry in sheet.list_history() if self._may_see_entry(entry)]

    def list_override_problems(self, sheet: ServedSheet) -> list[UnmatchedInput]:
        """Return the files and rows that have no effect. They may name any student."""
        return sheet.list_unmatched_inputs(self.list_students()) if self.principal.groups is None else []

    def record_marks(
        self,
        sheet: ServedSheet,
        exercise_id: str,
        versions: Mapping[str, str],
        *,
        score: Fraction | None = None,
        criteria: Mapping[str, Fraction] | None = None,
        comment: str = "",
    ) -> None:
        """Give one mark to all students in `versions`, or to none if a `StudentResult.get_version` differs.

        The mark has a `score` in points, or a credit for each of the rubric's `criteria`, or neither.
        """
        students = list(map(self.get_student, versions))
        _check_exercise(sheet, exercise_id, may_be_sheet=True)
        comment, is_stored = _clean_text(comment), False
        while not is_stored:
            marks = []
            for seen, version in zip(sheet.list_results(students), versions.values(), strict=True):
                check_version(seen, exercise_id, version)
                marks.append((seen, build_mark(seen, exercise_id, score, criteria or {}, comment)))
            is_stored = store_marks(sheet, marks, self.principal.display_name, self.now)

    def grant_extension(self, sheet: ServedSheet, student_id: str, due: datetime | None) -> None:
        """Give a student their own `due` time, or with None withdraw the one that staff gave here."""
        student, sheet_due = self.get_student(student_id), sheet.sheet.settings.due
        if due and not (due.tzinfo and due.year < 9000):
            raise UnprocessableEntity("The due time needs a time zone, and a year before 9000.")
        if due and sheet_due and due <= sheet_due:
            raise UnprocessableEntity("An extension must be later than the sheet's due time.")
        self._append_for_student(sheet, student, Extension(due))

    def grant_attempts(
        self, sheet: ServedSheet, student_id: str, count: int, exercise_id: str = WHOLE_SHEET
    ) -> None:
        """Add `count` attempts to one exercise, or to each. A negative count takes extra ones back."""
        student = self.get_student(student_id)
        _check_exercise(sheet, exercise_id, may_be_sheet=True)
        if sheet.sheet.settings.attempts is None:
            raise UnprocessableEntity("This sheet does not limit attempts.")
        if not 0 < abs(count) <= _MAX_EXTRA_ATTEMPTS:
            raise UnprocessableEntity(f"The number of attempts must be from 1 to {_MAX_EXTRA_ATTEMPTS}.")
        self._append_for_student(sheet, student, ExtraAttempts(exercise_id, count))

    def set_excused(self, sheet: ServedSheet, student_id: str, *, is_excused: bool) -> None:
        """Excuse a student from the sheet, or withdraw that."""
        student, rows = self.get_student(student_id), sheet.overrides.get_overrides()
        if not is_excused and rows.get_for_student(student.id).is_excused:
            raise Conflict(f"{rows.path.name} excuses this student. Remove the row there.")
        self._append_for_student(sheet, student, Excusal(is_excused))

    def reply_to_regrade(self, sheet: ServedSheet, student_id: str, exercise_id: str, text: str) -> None:
        """Close the open regrade request about an exercise."""
        student, reply = self.get_student(student_id), RegradeReply(exercise_id, _clean_text(text))
        if not reply.text:
            raise UnprocessableEntity("Write a reply.")
        with sheet.database.transaction():
            _, overrides = sheet.get_student_terms(student.id)
            regrades = [regrade for regrade in overrides.regrades if regrade.exercise_id == exercise_id]
            if not regrades:
                raise Conflict("There is no request about this exercise.")
            if regrades[-1].reply is not None:
                raise Conflict(f"Nothing was saved: {regrades[-1].replied_by} has already replied.")
            author = self.principal.display_name
            add_entry(sheet.database, sheet.sheet.name, reply, author, self.now, student=student.id)

    def enter_answer(
        self,
        sheet: ServedSheet,
        student_id: str,
        exercise_id: str,
        form_value: bytes,
        submitted: datetime | None = None,
    ) -> None:
        """Store an answer as the student's last attempt, past any limit. By default it is on time."""
        student = self.get_student(student_id)
        _check_exercise(sheet, exercise_id)
        sheet.list_results([student])  # Binds the marks without a hash to the earlier answer.
        sheet.enter_answer(
            student.id, exercise_id, form_value, submitted, author=self.principal.display_name, now=self.now
        )

    def set_script_version(self, sheet: ServedSheet, student_id: str, version: str | None) -> None:
        """Record the `StudentOverrides.version` of a student. The caller checks that it was printed."""
        self._append_for_student(sheet, self.get_student(student_id), ScriptVersion(version))

    def renew_link(self, student_id: str) -> str:
        """Revoke a student's link, and return the new one."""
        student = self.get_student(student_id)
        if student.is_external or self._course.source:
            raise Conflict("This student has no link, since they use the LMS.")
        return renew_link(self._course.database, student.id, self._course.url)

    def set_exercise_rule(self, sheet: ServedSheet, exercise_id: str, rule: ScoringRule) -> None:
        """Drop an exercise, give it full marks, or grade it again, for all of the principal's students."""
        self.require_instructor()
        _check_exercise(sheet, exercise_id)
        self._append_for_groups(sheet, ExerciseRule(exercise_id, rule))

    def release_solutions(
        self, sheet: ServedSheet, *, is_released: bool = True, group: str | None = None
    ) -> None:
        """Release the solutions to `group`, or to all of the principal's students, or withdraw that."""
        self.require_instructor()
        if group is not None and group not in self.list_groups():
            raise NotFound("There is no such group among yours.")
        self._append_for_groups(sheet, Release(is_released), group)

    def _may_see(self, student: EnrolledStudent) -> bool:
        return self.principal.groups is None or not self.principal.groups.isdisjoint(student.groups)

    def _may_see_entry(self, entry: HistoryEntry) -> bool:
        if self.principal.groups is None:
            return True
        if entry.student:
            student = self._course.find_student(entry.student)
            return bool(student and self._may_see(student))
        return not entry.group or entry.group in self.principal.groups

    def require_instructor(self) -> None:
        """Refuse a tutor."""
        if self.principal.role is not Role.INSTRUCTOR:
            raise Forbidden("This is only for instructors.")

    def _append_for_student(self, sheet: ServedSheet, student: EnrolledStudent, change: Change) -> None:
        sheet.append_history(change, self.principal.display_name, self.now, student=student.id)

    def _append_for_groups(self, sheet: ServedSheet, change: Change, group: str | None = None) -> None:
        own_groups = [""] if self.principal.groups is None else self.list_groups()
        for name in [group] if group else own_groups:
            sheet.append_history(change, self.principal.display_name, self.now, group=name)


def _check_exercise(sheet: ServedSheet, exercise_id: str, *, may_be_sheet: bool = False) -> None:
    if exercise_id not in sheet.sheet.exercise_ids and not (may_be_sheet and exercise_id == WHOLE_SHEET):
        raise NotFound(f"The sheet has no exercise {quote_input(exercise_id)}. Reload the page.")


def _clean_text(text: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise UnprocessableEntity(f"The text is past the limit of {MAX_TEXT_LENGTH:,} characters.")
    return text.strip()
