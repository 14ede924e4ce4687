"""Selects the answer file among the files that a student submitted together."""

import io
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from grader.api import Finding, Message, Unreadable, join_sentences, listing, quote_input
from grader.grading.answer_files import parse_answer_file
from grader.grading.answer_format import make_ungraded_result
from grader.grading.results import GradedResult, ReviewReason
from grader.grading.stages import Staged, run_stages
from grader.sheets.sheet import Sheet
from grader.storage.source_files import ReadableFile, SourceFile, list_zip_files, may_hold_answers

MAX_CANDIDATES = 10
_MAX_FILES_IN_ZIP = 100
_HANDOUT_SUFFIXES = ("-questions.html", "-answers.schema.json")


class CandidateFile(Struct, frozen=True):
    """A file that may hold the answers. `content` is its bytes, or the reason why they cannot be read."""

    name: str
    content: bytes | Finding


def read_candidates(files: Sequence[ReadableFile]) -> tuple[list[CandidateFile], list[str]]:
    """Return those of `files` that may hold the answers, and the names of all."""
    likely_files = [file for file in files if may_hold_answers(file.name)]
    if not likely_files:
        files = [member for file in files for member in _expand_zip(file)]
        likely_files = [file for file in files if may_hold_answers(file.name)]
    if likely_files and len(files) > 1:
        files = [file for file in files if not file.name.endswith(_HANDOUT_SUFFIXES)]
    candidates = [_read_candidate(file) for file in (likely_files or files)[: MAX_CANDIDATES + 1]]
    return candidates, [file.name for file in files]


def hash_files(files: Sequence[CandidateFile]) -> str:
    """Identify the content of `files`. Overrides store this value."""
    contents = [file.content for file in files if isinstance(file.content, bytes)]
    return "f" + sha256(b"".join(contents)).hexdigest()[:11]


def select_answer_file(
    sheet: Sheet,
    student: str | None,
    candidates: Sequence[CandidateFile],
    filenames: Sequence[str],
    grade: Callable[[bytes], Staged[GradedResult]],
) -> Staged[GradedResult]:
    """Apply `grade` to the candidate that holds answers. If none or several do, require review."""
    if len(filenames) == 1:
        return (yield from _grade_candidate(sheet, student, candidates[0], grade))
    if len(candidates) > MAX_CANDIDATES:
        return _make_several_files_result(sheet, student, [file.name for file in candidates])
    distinct = {file.content if isinstance(file.content, bytes) else file.name: file for file in candidates}
    results = [run_stages(_grade_candidate(sheet, student, file, grade)) for file in distinct.values()]
    # A file that cannot be opened may be the intended one.
    answered = [
        result
        for file, result in zip(distinct.values(), results, strict=True)
        if _has_answers(result) or isinstance(file.content, Finding)
    ]
    if len(answered) == 1:
        return answered[0]
    if answered:
        return _make_several_files_result(sheet, student, [result.filenames[0] for result in answered])
    causes = dict.fromkeys(result.findings[0].message for result in results if not result.is_graded)
    message = join_sentences(
        Message("No answer was found in {files}.", files=_list_names(filenames, "or")), *causes
    )
    return replace(make_ungraded_result(sheet, student, Finding("no-answer", message)), filenames=filenames)


def _make_several_files_result(sheet: Sheet, student: str | None, filenames: Sequence[str]) -> GradedResult:
    message = Message(
        "Each of {files} may hold the answers, so a marker must choose.", files=_list_names(filenames, "and")
    )
    cause = Finding("several-files", message)
    result = make_ungraded_result(sheet, student, cause, reason=ReviewReason.SEVERAL_FILES)
    return replace(result, filenames=filenames)


def _grade_candidate(
    sheet: Sheet, student: str | None, file: CandidateFile, grade: Callable[[bytes], Staged[GradedResult]]
) -> Staged[GradedResult]:
    if isinstance(file.content, Finding):
        result = make_ungraded_result(sheet, student, file.content)
    else:
        result = yield from grade(file.content)
        if result.is_graded and (cause := _find_rejection(sheet, result, file.name, file.content)):
            result = make_ungraded_result(sheet, student, cause, *result.findings)
    return replace(result, filenames=[file.name])


def _find_rejection(sheet: Sheet, result: GradedResult, filename: str, data: bytes) -> Finding | None:
    """Return why a file that could be parsed is still not an answer file of this student, if it is not."""
    has_other_type = "." in filename and not may_hold_answers(filename)
    if (result.unmatched_count or has_other_type) and not _has_answers(result):
        return Finding("no-answer", Message("The file holds no answer under the id of any exercise."))
    student = result.problem_owner or ""
    # Without a seed, the problems may also have been issued with a variants file that is now missing.
    needs_record = sheet.has_variants and (sheet.variant_store.kinds or not sheet.settings.seed)
    was_omitted = needs_record and student not in sheet.variant_store
    if was_omitted and not any(parse_answer_file(data, sheet.exercise_ids).find_header_values("variant")):
        message = Message(
            "No problems were issued to {student}, so it is not known what this file answers.",
            student=quote_input(student),
        )
        return Finding("no-student", message)
    return None


def _has_answers(result: GradedResult) -> bool:
    return result.is_graded and any(exercise.status != "blank" for exercise in result.exercises)


def _list_names(filenames: Sequence[str], conjunction: str) -> str:
    return listing([quote_input(name, 150) for name in filenames], conjunction)


def _expand_zip(file: ReadableFile) -> Sequence[ReadableFile]:
    """Return the members of `file` if it is a zip, since students often zip their answer file."""
    if file.name.lower().endswith(".zip"):
        with suppress(Unreadable, OSError):
            members = list_zip_files(io.BytesIO(file.read()))
            if 0 < len(members) <= _MAX_FILES_IN_ZIP:
                return [SourceFile(f"{file.name}/{member.name}", member.read) for member in members]
    return [file]


def _read_candidate(file: ReadableFile) -> CandidateFile:
    try:
        return CandidateFile(file.name, file.read())
    except Unreadable as error:
        return CandidateFile(file.name, error.finding)
    except OSError as error:
        message = Message("The file cannot be opened: {cause}.", cause=error.strerror)
        return CandidateFile(file.name, Finding("no-file", message))
