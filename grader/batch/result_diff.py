"""Compares a run with the previous results: whose marks changed, and why."""

from collections.abc import Iterable, Iterator, Mapping
from copy import replace

from grader.api import Finding, listing
from grader.grading.results import ReviewReason
from grader.sheets.sheet import Sheet
from grader.storage.errors import InputFileError
from grader.storage.result_records import ExerciseRecord, StudentRecord, decode_student_record
from grader.storage.results_directory import RECORDS, ResultsDirectory
from grader.storage.student_ids import normalize_student_id

_CAUSE_BY_REVIEW_REASON: dict[str | None, str] = {
    ReviewReason.ANSWER_CHANGED: "the answer changed since it was marked by hand",
    ReviewReason.PROBLEM_CHANGED: "the problem changed after it was answered",
    ReviewReason.AMBIGUOUS_MARK: "the mark by hand has two readings",
    ReviewReason.PLUGIN_ERROR: "the plugin failed",
}


class PreviousResults:
    """Holds only the offset and hash of each record, so that a large class fits in memory."""

    def __init__(self, directory: ResultsDirectory, sheet: Sheet, *, ignore_damage: bool = False) -> None:
        self._directory, self._resolve_exercise_id = directory, sheet.resolve_exercise_id
        self._offset_and_hash: dict[str, tuple[int, int]] = {}
        self._submitters: list[str] = []
        self.sheet: str | None = None
        self.mark_bindings: dict[str, Mapping[str, str]] = {}
        """By normalized student id."""
        try:
            self._index_records()
        except FileNotFoundError:
            pass
        except InputFileError as error:
            if not ignore_damage:
                advice = Finding(
                    "results", "Choose another directory with `-o`, or replace it with `--force`."
                )
                raise InputFileError(error.path, [*error.findings, advice]) from None
            self.sheet, self._submitters = None, []

    def _index_records(self) -> None:
        for line_number, offset, line in self._directory.iter_lines():
            record = self._directory.parse_record(line, line_number)
            self.sheet = self.sheet or record.sheet
            self._offset_and_hash[record.student] = offset, hash(line)
            if record.mark_bindings:
                self.mark_bindings[normalize_student_id(record.student)] = record.mark_bindings
            if record.submission:
                self._submitters.append(record.student)

    def describe_change(self, student: str, line: bytes) -> str | None:
        """Return a sentence if the marks of `student` in the record `line` differ from the previous ones."""
        if student not in self._offset_and_hash:
            return f"{student}: new, {_format_total(decode_student_record(line))}" if self.sheet else None
        if hash(line) == self._offset_and_hash[student][1]:
            return None
        return describe_change(self.read_record(student), decode_student_record(line))

    def read_record(self, student: str) -> StudentRecord:
        """Return the previous record of `student`, under the current exercise ids."""
        with open(self._directory.path / RECORDS, "rb") as file:
            file.seek(self._offset_and_hash[student][0])
            record = self._directory.parse_record(file.readline())
        exercises = [
            replace(exercise, id=self._resolve_exercise_id(exercise.id) or exercise.id)
            for exercise in record.exercises
        ]
        return replace(record, exercises=exercises)

    def list_removed_students(self, students: Iterable[str]) -> list[str]:
        """Return those who had submitted a file and are not among `students`."""
        present = set(map(normalize_student_id, students)) if self._submitters else set()
        return [student for student in self._submitters if normalize_student_id(student) not in present]

    def describe_removed_students(self, students: Iterable[str]) -> Iterator[str]:
        """Yield a sentence for each of `list_removed_students(students)`."""
        for student in self.list_removed_students(students):
            yield f"{student}: {_format_total(self.read_record(student))} → no longer in the class"


def describe_change(old: StudentRecord, new: StudentRecord) -> str | None:
    """Return a sentence with the old and the new total and the causes, or None if no mark changed."""
    causes = list(_find_causes(old, new))
    if not causes and _format_total(old) == _format_total(new):
        return None
    cause = "; ".join(causes) or _describe_review_change(old, new)
    return f"{new.student}: {_format_total(old)} → {_format_total(new)} ({cause})"


def _describe_review_change(old: StudentRecord, new: StudentRecord) -> str:
    """Explain a total that appears or disappears although no score changes."""
    if reviews := [review for review in new.reviews if review.required and review not in old.reviews]:
        return reviews[0].message
    if old.submission and new.submission and old.submission.hash != new.submission.hash:
        return "another file"
    return "the review is resolved" if old.score is None else "the sheet changed"


def _format_total(record: StudentRecord) -> str:
    if record.score is not None:
        return f"{record.score} / {record.max_score}"
    if record.status == "excused":
        return record.status
    return "no total" if record.submission or record.reviews else "missing"


def _find_causes(old: StudentRecord, new: StudentRecord) -> Iterator[str]:
    is_new_file = (old.submission and old.submission.hash) != (new.submission and new.submission.hash)
    if (old.status == "excused") != (new.status == "excused"):
        yield "the overrides changed"
    elif (old.manual or new.manual) and (old.score, old.manual) != (new.score, new.manual):
        yield "total given by hand" if new.manual else "the total given by hand no longer applies"
    elif old.graded and new.graded:
        yield from _find_exercise_causes(old, new, is_new_file=is_new_file)
    elif bool(old.submission) != bool(new.submission):
        yield "submitted" if new.submission else "the file is gone"
    elif old.graded != new.graded:
        was_manual, is_manual = (
            any(exercise.manual for exercise in record.exercises) for record in (old, new)
        )
        if was_manual != is_manual and not is_new_file:
            yield "marked by hand" if is_manual else "the marks by hand no longer apply"
        else:
            yield _describe_review_change(old, new)
    if old.penalty != new.penalty:
        yield f"late penalty {old.penalty} → {new.penalty}"


def _find_exercise_causes(old: StudentRecord, new: StudentRecord, *, is_new_file: bool) -> Iterator[str]:
    old_by_id = {exercise.id: exercise for exercise in old.exercises}
    reason_by_id = {review.exercise: review.reason for review in new.reviews}
    changes_by_cause: dict[str, list[str]] = {}
    for after in new.exercises:
        before = old_by_id.pop(after.id, None)
        if before is None:
            changes_by_cause.setdefault("added to the sheet", []).append(after.id)
        elif cause := _find_exercise_cause(
            before, after, reason_by_id.get(after.id), is_new_file=is_new_file
        ):
            change = f"{after.id} {_format_score(before)} → {_format_score(after)}"
            changes_by_cause.setdefault(cause, []).append(change)
    if old_by_id:
        changes_by_cause["taken off the sheet"] = list(old_by_id)
    yield from (f"{listing(changes)}: {cause}" for cause, changes in changes_by_cause.items())


def _find_exercise_cause(
    before: ExerciseRecord, after: ExerciseRecord, review_reason: str | None, *, is_new_file: bool
) -> str:
    is_new_answer = is_new_file and before.answer_hash != after.answer_hash
    if is_new_answer and before.manual and after.manual:
        return "the answer changed, and a mark by hand applies to it"
    if (before.score, before.max_score) == (after.score, after.max_score):
        return ""
    if review_reason in _CAUSE_BY_REVIEW_REASON:
        return _CAUSE_BY_REVIEW_REASON[review_reason]
    if before.max_score != after.max_score:
        return f"now worth {after.max_score}, not {before.max_score}"
    if after.manual or before.manual:
        return "marked by hand" if after.manual else "the mark by hand was removed"
    if is_new_answer:
        return "the answer changed"
    if before.status == "error":
        return "the plugin no longer fails"
    return "the sheet or the grader changed"


def _format_score(exercise: ExerciseRecord) -> str:
    return str(exercise.status if exercise.score is None else exercise.score)
