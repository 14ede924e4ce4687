"""Matches an answer file to the exercises that one student was given, and evaluates each answer."""

from collections.abc import Callable, Mapping, Sequence
from copy import replace
from typing import Any, Protocol
from unicodedata import normalize

from msgspec import Struct

from grader.api import Finding, Message, Shape, Text, listing, quote_input
from grader.grading.answer_field import AnswerField, ExerciseHeader, make_result, require_problem_review
from grader.grading.answer_files import (
    MAX_REPEATS,
    AnswerFile,
    AnswerSource,
    parse_answer_file,
    separate_nested_answers,
)
from grader.grading.results import ZERO, GradedExercise, GradedResult, ParsedAnswer, Review, ReviewReason
from grader.grading.stages import Staged
from grader.parsing.nodes import ScalarNode

NO_VARIANT = ""

type EvaluateFunction[F] = Callable[[F, AnswerSource, int], GradedExercise]
"""Parses or grades the answer to an exercise, given its source and the line of its key."""


class SheetHeader(Protocol):
    """What identifies a sheet in a result."""

    @property
    def name(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def exercises(self) -> Sequence[ExerciseHeader]: ...


class AnswerFormat[F: AnswerField](Struct, frozen=True):
    """What one student's answer file for the sheet `name` must hold."""

    name: str
    title: str
    student: str | None
    exercises: Sequence[F]
    variant_ids: Sequence[str] = ()
    """The ids under which this student's problems were issued, the current one last. Empty if none vary."""
    aliases: Sequence[str] = ()
    """Other ids under which the file may name its student."""
    former_names: Sequence[str] = ()
    """Other names under which the file may name its sheet."""
    former_exercise_ids: Mapping[str, str | None] = frozendict()
    """The current id of each renamed exercise, or None for a withdrawn one, by its old id."""
    changed_exercise_ids: Mapping[str, Sequence[str]] = frozendict()
    """The exercises that have another problem now, by the id of an earlier variant or `NO_VARIANT`."""

    def get_shape(self, exercise_id: str) -> Shape[Any]:
        """Return the shape of the answer to that exercise, which may be named by a former id."""
        current_id = self.former_exercise_ids.get(exercise_id, exercise_id)
        return next((field.shape for field in self.exercises if field.id == current_id), None) or Text()

    def separate_answers(self, file: AnswerFile, data: bytes) -> AnswerFile:
        """Return `file`, parsed from `data`, with the answers that were indented like fields separated."""
        exercise_ids = [field.id for field in self.exercises]
        if not self.former_exercise_ids:
            return separate_nested_answers(file, data, exercise_ids, self.get_shape)
        stored_ids = [*exercise_ids, *self.former_exercise_ids]
        file = separate_nested_answers(parse_answer_file(data, stored_ids), data, stored_ids, self.get_shape)
        for old_id, current_id in self.former_exercise_ids.items():
            if (answers := file.entries.pop(old_id, None)) and current_id:
                file.entries.setdefault(current_id, {}).update(answers)
        return file

    def find_outdated_answers(self, file: AnswerFile) -> set[str]:
        """Return the ids of the exercises whose current problem is in no variant that `file` names."""
        variant_ids = [_normalize_header(value) for value, _ in file.find_header_values("variant")]
        changed_ids = [set(self.changed_exercise_ids.get(key, ())) for key in variant_ids or [NO_VARIANT]]
        return set.intersection(*changed_ids)


def evaluate_answer_file[F: AnswerField](
    answer_format: AnswerFormat[F], file: AnswerFile, evaluate: EvaluateFunction[F]
) -> Staged[GradedResult]:
    """Apply `evaluate` to each answer in `file`, unless the file is for another sheet or variant."""
    student = answer_format.student
    reviews = _find_other_students(student, answer_format.aliases, file)
    findings = [*file.findings, *(review.finding for review in reviews)]
    if mismatch := _find_mismatch(answer_format, file, reviews):
        return make_ungraded_result(answer_format, student, mismatch, *findings)
    yield
    for field in answer_format.exercises:
        for source in file.entries.get(field.id, ()):
            field.prepare_answer(source)
    results: dict[str, GradedExercise] = {}
    for field in answer_format.exercises:
        yield
        answers = file.entries.get(field.id, {})
        results[field.id] = _evaluate_answers(field.bind_results(results), answers, evaluate)
    yield
    exercises = list(results.values())
    if answer_format.changed_exercise_ids:
        outdated_ids = answer_format.find_outdated_answers(file)
        exercises = [
            require_problem_review(result) if result.id in outdated_ids else result for result in exercises
        ]
    unmatched_count = 0
    if file.unmatched:
        unmatched_count = min(len(file.unmatched), sum(exercise.status == "blank" for exercise in exercises))
    if unmatched_count:
        first_finding = next(iter(file.unmatched.values()))
        reviews.append(Review(ReviewReason.UNMATCHED_TEXT, first_finding, "\n".join(file.unmatched)))
    return GradedResult(
        answer_format.name,
        answer_format.title,
        student,
        exercises,
        findings,
        unmatched_count=unmatched_count,
        reviews=reviews,
    )


def make_ungraded_result(
    sheet: SheetHeader,
    student: str | None,
    cause: Finding,
    *other_findings: Finding,
    reason: ReviewReason = ReviewReason.NOT_GRADED,
) -> GradedResult:
    """Return the result of a file that cannot be graded because of `cause`."""
    exercises = [make_result(exercise, "invalid", ZERO, read_errors=[cause]) for exercise in sheet.exercises]
    return GradedResult(
        sheet.name,
        sheet.title,
        student,
        exercises,
        [cause, *other_findings],
        is_graded=False,
        reviews=[Review(reason, cause)],
    )


def _normalize_header(value: str) -> str:
    return normalize("NFKC", value).casefold().rstrip(".")


def _find_other_students(student: str | None, aliases: Sequence[str], file: AnswerFile) -> list[Review]:
    reviews = []
    for named, line in file.find_header_values("student"):
        if student and _normalize_header(named) not in map(_normalize_header, (student, *aliases)):
            message = Message(
                "The file names the student {named}, but {student} submitted it.",
                named=quote_input(named),
                student=quote_input(student),
            )
            finding = Finding("other-student", message, witness={"student": named}, line=line)
            reviews.append(Review(ReviewReason.OTHER_STUDENT, finding))
    return reviews


def _find_mismatch[F: AnswerField](
    answer_format: AnswerFormat[F], file: AnswerFile, other_students: Sequence[Review]
) -> Finding | None:
    """Return a finding if `file` does not answer these problems, or may not."""
    for named, line in file.find_header_values("sheet"):
        if _normalize_header(named) not in map(
            _normalize_header, (answer_format.name, *answer_format.former_names)
        ):
            message = Message(
                "This file answers the sheet {named}, not {sheet}.",
                named=quote_input(named),
                sheet=quote_input(answer_format.name),
            )
            return Finding("other-sheet", message, line=line)
    variants = list(file.find_header_values("variant"))
    for variant_id, line in variants:
        if _normalize_header(variant_id) not in answer_format.variant_ids:
            message = Message(
                "This file answers the variant {variant}, which is not that of {owner}. "
                "It was written for another student's problems, or for outdated ones.",
                variant=quote_input(variant_id),
                owner=quote_input(answer_format.student or answer_format.name),
            )
            return Finding("other-variant", message, line=line)
    if variants or not answer_format.variant_ids:
        return None
    if not answer_format.student:
        message = Message("Each student has their own problems, and the file names no `student`.")
        return Finding("no-student", message)
    if other_students:
        message = Message("This file may answer another student's problems.")
        return replace(other_students[0].finding, code="other-variant", message=message)
    return None


def _evaluate_answers[F: AnswerField](
    field: F, line_by_source: Mapping[AnswerSource, int], evaluate: EvaluateFunction[F]
) -> GradedExercise:
    """Return the result of the one answer that is not blank. Different answers require manual review."""
    results: list[GradedExercise] = []
    for source, line in line_by_source.items():
        result = evaluate(field, source, line)
        if len(line_by_source) == 1:
            return result
        if result.status != "blank" and not (results and _are_equal(field, results[0], result)):
            results.append(result)
        if len(results) > 1:
            return _make_answered_twice_result(field, results, [result.line or 0 for result in results])
    if len(line_by_source) > MAX_REPEATS:
        return _make_answered_twice_result(field, results, list(line_by_source.values()))
    return results[0] if results else make_result(field, "blank", ZERO)


def _make_answered_twice_result(
    field: AnswerField, results: Sequence[GradedExercise], lines: Sequence[int]
) -> GradedExercise:
    message = Message(
        "There are different answers on lines {lines}. Keep one, or this exercise requires manual review.",
        lines=listing(map(str, lines)),
    )
    text = "\n--- and ---\n".join(result.answer_text for result in results)
    return make_result(
        field,
        "undecided",
        None,
        read_errors=[Finding("answered-twice", message, line=lines[1])],
        line=lines[0],
        answer=ParsedAnswer(ScalarNode(text, lines[0])),
        review_reason=ReviewReason.ANSWERED_TWICE,
    )


def _are_equal(field: AnswerField, first: GradedExercise, second: GradedExercise) -> bool:
    values = [result.answer and result.answer.value for result in (first, second)]
    if any(value is None for value in values):
        return first.answer_hash == second.answer_hash
    return first.status == second.status and field.shape.write(values[0]) == field.shape.write(values[1])
