"""Finds the students to whom a source's id, number or group name refers."""

import html
from collections import defaultdict
from collections.abc import Sequence
from unicodedata import normalize

from grader.batch.sources.submitted_file import IdNamespace, SubmittedFile
from grader.storage.filenames import make_safe_filename
from grader.storage.roster import Student
from grader.storage.student_ids import normalize_student_id


def normalize_label(name: str) -> str:
    """Return `name` without the case, spacing and punctuation that an LMS changes in a filename."""
    text = normalize("NFKC", html.unescape(name)).casefold().replace("amp;", "")
    return "".join(filter(str.isalnum, text))


def is_own_label(student: Student, label: str) -> bool:
    """Return True if `label` is the name of `student`, in any word order and with or without accents."""

    def list_letters(name: str) -> list[list[str]]:
        characters = sorted(normalize_label(name))
        return [characters, [character for character in characters if character.isascii()]]

    name = student.id.rstrip("0123456789") if student.is_anonymous else student.name
    return sorted(normalize_label(label)) in list_letters(name)


class StudentIndex:
    """The `students` by each of their ids. If `is_open`, there is no roster, and any new id is a student."""

    def __init__(self, students: Sequence[Student], *, is_open: bool) -> None:
        self.is_open = is_open
        # A handout's directory is named by the safe form of the id.
        self._by_id = {
            normalize_student_id(safe_name): student
            for student in students
            if (safe_name := make_safe_filename(student.id)) != student.id
        }
        self._by_id |= {normalize_student_id(student.id): student for student in students}
        self._by_lms_id: dict[IdNamespace, dict[str, Student | None]] = {
            "canvas": {},
            "moodle": {},
            "blackboard": {},
        }
        self._groups: defaultdict[str, dict[str, list[Student]]] = defaultdict(dict)
        for student in students:
            lms_ids = student.canvas_id, student.moodle_id, student.blackboard_id
            for by_id, lms_id in zip(self._by_lms_id.values(), lms_ids, strict=True):
                if key := normalize_student_id(lms_id):
                    by_id[key] = None if key in by_id else student
            for name in set(student.group_names):
                self._groups[normalize_label(name)].setdefault(name, []).append(student)

    def is_enrolled(self, student_id: str) -> bool:
        """Return True if `student_id` is an id or a Blackboard username on the roster."""
        key = normalize_student_id(student_id)
        return key in self._by_id or key in self._by_lms_id["blackboard"]

    def has_lms_ids(self, namespace: IdNamespace) -> bool:
        """Return True if the roster gives ids in that `namespace`."""
        return bool(self._by_lms_id.get(namespace))

    def find_student(self, student_id: str, namespace: IdNamespace = "id") -> Student | None:
        """Return the only student who has `student_id` in that `namespace`."""
        key = normalize_student_id(student_id)
        if self.has_lms_ids(namespace):
            return self._by_lms_id[namespace].get(key)
        if not self.is_open:
            # Moodle numbers the students anew for each assignment, so its number is never a roster's id.
            return None if namespace == "moodle" else self._by_id.get(key)
        if key and key not in self._by_id:
            self._by_id[key] = Student(student_id)
        return self._by_id.get(key)

    def find_owners(self, file: SubmittedFile) -> list[Student]:
        """Return the student or the group's members whose work `file` is, or nobody if that is uncertain."""
        if file.namespace == "moodle":
            return self._find_moodle_owners(file)
        student = (
            self._find_quiz_student(file)
            if file.question_id
            else self.find_student(file.submitter_id, file.namespace)
        )
        if student is None:
            return []
        # Canvas names a group's file by the group, but numbers it by one member.
        members = self._find_members(file.label) if file.namespace == "canvas" else []
        return members if student in members else [student]

    def _find_members(self, label: str) -> list[Student]:
        groups = self._groups.get(normalize_label(label), {}) if self._groups else {}
        if len(groups) == 1:
            return next(iter(groups.values()))
        return groups.get(label, [])

    def _find_quiz_student(self, file: SubmittedFile) -> Student | None:
        # Canvas joins the name and the number without a separator, and a name may end in a digit.
        digits = file.submitter_id
        for start in range(1, 0 if self.is_open else len(digits)):
            student = self.find_student(digits[start:], "canvas")
            if student and is_own_label(student, file.label + digits[:start]):
                return student
        return self.find_student(digits, "canvas")

    def _find_moodle_owners(self, file: SubmittedFile) -> list[Student]:
        # A group's file has the group's number, which may equal that of an unrelated participant.
        student = self.find_student(file.submitter_id, "moodle")
        if student and is_own_label(student, file.label):
            return [student]
        if members := self._find_members(file.label):
            return members
        if student is None:
            return []
        if student.worksheet_entry is None:
            is_own_file = _may_be_own_label(student, file.label)
        else:
            is_own_file = not self._groups or _is_member_copy(student, file.label)
        return [student] if is_own_file else []


def _is_member_copy(student: Student, label: str) -> bool:
    """Return True if `label` is `Group-Member`, as older versions of Moodle name each member's copy."""
    label = normalize_label(label)
    return any(
        label.startswith(group) and is_own_label(student, label.removeprefix(group))
        for group in map(normalize_label, student.group_names)
    )


def _may_be_own_label(student: Student, label: str) -> bool:
    """Return False if the student's name shares no word with `label`, which may then be a group's."""
    words = {normalize_label(word) for word in label.split()}
    return not student.name or not words.isdisjoint(map(normalize_label, student.name.split()))
