"""Matches each file of the sources to its students, and collects each student's submission."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from copy import replace
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from grader.api import Finding, Message, quote_input
from grader.batch.sources.attempts import StudentSubmission, select_last_attempt, select_later_submission
from grader.batch.sources.canvas import ANONYMOUS_LABEL
from grader.batch.sources.named_students import accept_named_students
from grader.batch.sources.readers import read_source
from grader.batch.sources.student_index import StudentIndex
from grader.batch.sources.submitted_file import SubmittedFile
from grader.grading.results import Review, ReviewReason
from grader.services.overrides import UnmatchedInput
from grader.sheets.sheet import Sheet
from grader.storage.database import is_database
from grader.storage.errors import InputFileError
from grader.storage.overrides import Overrides
from grader.storage.roster import Student
lazy from grader.batch.sources.moodle.worksheet_status import WorksheetStatus

_ROSTER_ADVICE = frozendict(
    canvas="Pass the gradebook that Canvas exports as `--roster`.",
    moodle="Pass this assignment's grading worksheet as `--roster`.",
)
_NO_WORKSHEET = Message(
    "Without Moodle's grading worksheet as the roster, it is not known whether the submission is late."
)
_QUIZ_UPLOAD = Message(
    "Canvas does not say whether an upload to a quiz is late, so no penalty is applied yet."
)


@dataclass
class SubmissionSet:
    """Every student and every file of a class run."""

    entries: list[StudentSubmission] = field(default_factory=list)
    unmatched_inputs: list[UnmatchedInput] = field(default_factory=list)
    ignored_files: list[str] = field(default_factory=list)
    """The files that the overrides assign to nobody."""
    extensions: list[datetime] = field(default_factory=list)
    """The LMS's due times for single students, also for those who have not submitted yet."""


def match_submissions(
    sheet: Sheet,
    sources: Iterable[Path],
    roster: Sequence[Student] | None,
    overrides: Overrides,
    excluded_paths: Collection[str] = (),
) -> SubmissionSet:
    """Match the files in `sources` to students. Raise `InputFileError` if a source cannot be used."""
    matcher = _Matcher(sheet, roster, overrides)
    for path in sources:
        matcher.add_source(path, excluded_paths)
    return matcher.build_submission_set()


class _Matcher:
    def __init__(self, sheet: Sheet, roster: Sequence[Student] | None, overrides: Overrides) -> None:
        self._sheet, self._overrides = sheet, overrides
        issued_ids = sheet.variant_store.students if roster is None and sheet.has_variants else ()
        self._index = StudentIndex(roster or list(map(Student, issued_ids)), is_open=roster is None)
        self._entries = {student.id: StudentSubmission(student) for student in roster or ()}
        self._result, self._has_file_sources = SubmissionSet(), False
        rows = [student.worksheet_entry for student in roster or () if student.worksheet_entry]
        self._worksheet = WorksheetStatus(rows, sheet.settings) if rows else None

    def add_source(self, path: Path, excluded_paths: Collection[str]) -> None:
        """Add the submissions in the source at `path`."""
        self._has_file_sources |= not is_database(path)
        files = read_source(path, self._sheet, self._index.is_enrolled, excluded_paths)
        numbers_by_label = defaultdict(set)
        for file in files:
            if file.namespace in _ROSTER_ADVICE and self._index.is_open and self._sheet.has_variants:
                message = "Each student has their own problems, and this download has only numbers."
                raise InputFileError(path, [Finding("source", f"{message} {_ROSTER_ADVICE[file.namespace]}")])
            if file.namespace == "moodle":
                numbers_by_label[file.label].add(file.submitter_id)
        files_by_student: dict[Student, list[SubmittedFile]] = {}
        for file in files:
            owners = self._index.find_owners(file)
            if len(owners) > 1 and len(numbers_by_label.get(file.label, ())) > 1:
                owners = []  # Two groups have this name, and the worksheet does not tell them apart.
            students = self._apply_assignment(file, owners)
            shared_file = (
                replace(file, group=tuple(member.id for member in students)) if len(students) > 1 else file
            )
            for student in students:
                submitter = owners[0] if owners and student not in owners else student
                files_by_student.setdefault(student, []).append(
                    self._add_timing(shared_file, submitter, student)
                )
        for student, student_files in files_by_student.items():
            entry = select_last_attempt(student, student_files, self._overrides.students_by_filename)
            if (previous := self._entries.get(student.id)) and previous.files:
                entry = select_later_submission(previous, entry, self._overrides.students_by_filename)
            self._entries[student.id] = entry

    def build_submission_set(self) -> SubmissionSet:
        """Return the result, with the entries sorted by student id."""
        if self._index.is_open:
            self._add_paper_students()
        entries = [
            self._add_group_aliases(self._add_extension(self._entries[key])) for key in sorted(self._entries)
        ]
        return replace(self._result, entries=accept_named_students(entries, self._sheet))

    def _add_paper_students(self) -> None:
        """Without a roster, the marks of a script or of the console are all that tells of their student."""
        has_scripts = self._overrides.is_wide or self._sheet.variant_store.paper_owners
        for student_id in (
            self._overrides.list_students() if has_scripts or not self._has_file_sources else ()
        ):
            overrides = self._overrides.get_for_student(student_id)
            has_result = overrides.marks or overrides.is_excused or overrides.version is not None
            if has_result and (student := self._index.find_student(student_id)):
                self._entries.setdefault(student.id, StudentSubmission(student))

    def _apply_assignment(self, file: SubmittedFile, owners: list[Student]) -> list[Student]:
        """Return the overrides' students for `file`, or else `owners`. Record a file that has none."""
        assigned_ids = self._overrides.students_by_filename.get(file.name)
        if assigned_ids is None:
            if not owners:
                self._result.unmatched_inputs.append(UnmatchedInput(file.name, self._explain_unmatched(file)))
            return owners
        if not assigned_ids:
            self._result.ignored_files.append(file.name)
        students = {student_id: self._index.find_student(student_id) for student_id in assigned_ids}
        for student_id, student in students.items():
            if student is None:
                reason = f"The overrides name {quote_input(student_id)}, who is not on the roster."
                self._result.unmatched_inputs.append(UnmatchedInput(file.name, reason))
        return list(dict.fromkeys(filter(None, students.values())))

    def _explain_unmatched(self, file: SubmittedFile) -> str:
        if file.namespace == "canvas" and file.label == ANONYMOUS_LABEL and not file.submitter_id:
            return (
                "This is an anonymous Canvas download, whose ids are in no gradebook. "
                "Turn off anonymous grading or post the grades, and download again."
            )
        if file.namespace == "moodle" and self._index.has_lms_ids("moodle"):
            number = f" with Moodle's number {file.submitter_id}" if file.submitter_id else ""
            return f"The roster has no single participant or group {quote_input(file.label)}{number}."
        if not file.submitter_id:
            return (
                f"The filename does not identify a student. {_ROSTER_ADVICE.get(file.namespace, '')}".strip()
            )
        if file.namespace not in _ROSTER_ADVICE:
            return f"{quote_input(file.submitter_id)} is not on the roster."
        advice = "" if self._index.has_lms_ids(file.namespace) else f" {_ROSTER_ADVICE[file.namespace]}"
        lms = file.namespace.title()
        return f"No single student on the roster has {lms}'s number {file.submitter_id}.{advice}"

    def _add_timing(self, file: SubmittedFile, submitter: Student, student: Student) -> SubmittedFile:
        """Return `file` with an aware time, or with a review if its lateness is uncertain."""
        settings = self._sheet.settings
        if file.submitted and not file.submitted.tzinfo:
            return replace(
                file, submitted=file.submitted.replace(tzinfo=settings.due.tzinfo if settings.due else UTC)
            )
        if file.namespace != "moodle" and not file.question_id:
            return file
        if file.namespace == "moodle" and self._worksheet and submitter.worksheet_entry:
            granted_due = self._overrides.get_for_student(student.id).due
            submitted, reviews = self._worksheet.describe_submission(submitter.worksheet_entry, granted_due)
            return replace(file, submitted=submitted, reviews=reviews)
        if not (settings.due and settings.late):
            return file
        finding = Finding("late-unknown", _QUIZ_UPLOAD if file.question_id else _NO_WORKSHEET)
        return replace(file, reviews=(Review(ReviewReason.LATE_UNKNOWN, finding),))

    def _add_extension(self, entry: StudentSubmission) -> StudentSubmission:
        row = entry.student.worksheet_entry
        if self._worksheet is None or row is None:
            return entry
        # A due time in the overrides settles one that the worksheet leaves uncertain.
        extension = self._worksheet.get_extension(row)
        has_override = self._overrides.get_for_student(entry.student.id).due
        if latest := extension if has_override else self._worksheet.get_latest_possible_extension(row):
            self._result.extensions.append(latest)
        return replace(entry, extension=extension)

    def _add_group_aliases(self, entry: StudentSubmission) -> StudentSubmission:
        if not (entry.files and entry.files[-1].group):
            return entry
        members = (self._entries[member_id].student for member_id in entry.files[-1].group)
        return replace(entry, aliases=[alias for member in members for alias in member.aliases])
