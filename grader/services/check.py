"""Grades one answer file. `grade_submission` adds file selection, the deadline and manual marks."""

from collections.abc import Sequence
from datetime import UTC, datetime
from os import PathLike

from msgspec.structs import replace

from grader.api import Unreadable
from grader.grading.answer_files import AnswerFile, parse_answer_file
from grader.grading.answer_format import EvaluateFunction, evaluate_answer_file, make_ungraded_result
from grader.grading.instance import ExerciseInstance
from grader.grading.results import GradedResult, Result
from grader.grading.stages import Staged, join_stages
from grader.grading.student_view import build_student_result_in_stages
from grader.messages.languages import use_language
from grader.messages.message import translate_all
from grader.policy.schedule import FeedbackLevel
from grader.services.schedules import get_default_feedback_level
from grader.sheets.sheet import Sheet
from grader.storage.files import MAX_ANSWER_FILE_BYTES, read_at_most
lazy from grader.storage.student_ids import normalize_student_id

type GradeFunction = EvaluateFunction[ExerciseInstance]


def check(
    sheet: Sheet,
    answers: str | PathLike[str] | bytes,
    student: str | None = None,
    feedback: FeedbackLevel | None = None,
) -> Result:
    """Grade an answer file, given as a path or as its bytes, and return what `feedback` allows.

    The default is the sheet's level, without solutions while anybody can still submit.
    """
    data = answers if isinstance(answers, bytes) else read_at_most(answers, MAX_ANSWER_FILE_BYTES)
    level = feedback or get_default_feedback_level(sheet, datetime.now(UTC))
    with use_language(sheet.language):
        return translate_all(present_result(sheet, grade_answer_file(sheet, data, student), level))


def grade_answer_file_in_stages(
    sheet: Sheet,
    data: bytes,
    student: str | None,
    grade: GradeFunction = ExerciseInstance.grade_answer,
    aliases: Sequence[str] = (),
    group: Sequence[str] = (),
) -> Staged[GradedResult]:
    """Apply `grade` to each answer in `data`. The file's `student` is used only if `student` is None.

    The file may also name one of `aliases`, or answer the problems of any member of `group`.
    """
    try:
        file = parse_answer_file(
            data, [*sheet.exercise_ids, *sheet.settings.renamed, *sheet.settings.withdrawn]
        )
    except Unreadable as error:
        return make_ungraded_result(sheet, student, error.finding)
    author = _find_author(sheet, file, group) if group else None
    instance = sheet.get_instance(author or student or file.find_student())
    if aliases or group:
        instance = replace(instance, aliases=[*aliases, *group])
    result = yield from evaluate_answer_file(instance, instance.separate_answers(file, data), grade)
    return replace(result, student=student, author=author) if author and student else result


grade_answer_file = join_stages(grade_answer_file_in_stages)


def _find_author(sheet: Sheet, file: AnswerFile, group: Sequence[str]) -> str | None:
    """Return the member of `group` whose variant `file` names, or else whose id it names."""
    variant_ids = {variant_id.casefold() for variant_id, _ in file.find_header_values("variant")}
    for member in group:
        if variant_ids.intersection(sheet.get_instance(member).variant_ids):
            return member
    named = normalize_student_id(file.find_student() or "")
    return next((member for member in group if normalize_student_id(member) == named), None)


def present_result_in_stages(
    sheet: Sheet, result: GradedResult, level: FeedbackLevel, *, with_sketches: bool = True
) -> Staged[Result]:
    """Return the student's view of `result`, with the pictures and solutions that `level` allows."""
    instances = sheet.get_instance(result.problem_owner).exercises if result.has_known_problems else ()
    return (yield from build_student_result_in_stages(result, level, instances, with_sketches=with_sketches))


present_result = join_stages(present_result_in_stages)
