"""Compares a sheet's file with the version that is served, and applies it once that was reviewed."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from difflib import unified_diff
from hashlib import sha256

from werkzeug.exceptions import Conflict, UnprocessableEntity

from grader.api import Finding, quote_input
from grader.parsing.yaml_text.normalization import read_text
from grader.services.attempts.renames import check_exercise_ids
from grader.services.markdown_validation import validate_markdown
from grader.services.workers.pools import WorkerPool
from grader.sheets.loading import MAX_SHEET_BYTES, load_sheet
from grader.sheets.sheet import Sheet
from grader.storage.errors import InputFileError, SheetError, format_diagnostic
from grader.storage.files import read_at_most
from grader.storage.students import EnrolledStudent
from grader.web.course.course import Course
from grader.web.course.results import StudentResult
from grader.web.course.served_sheet import ServedSheet


@dataclass(frozen=True)
class MovedMark:
    """One student's result under the running sheet, and under the edited one."""

    before: StudentResult
    after: StudentResult
    exercise_ids: Sequence[str]
    """The exercises whose score moves, under their new ids."""


@dataclass(frozen=True)
class SheetEdit:
    """What applying the file would do. `version` identifies the text and the variants that were compared."""

    version: str
    diff_lines: Sequence[str]
    warnings: Sequence[str]
    changed_problem_ids: Sequence[str]
    """The exercises whose problem changes for anybody, which gives their attempts back."""
    moved_marks: Sequence[MovedMark]


def is_edited(served: ServedSheet) -> bool:
    """Return True if the sheet's file does not have the text that is served."""
    try:
        return read_at_most(served.sheet.path, MAX_SHEET_BYTES) != served.sheet.source
    except OSError:
        return True


def preview_edit(course: Course, served: ServedSheet) -> SheetEdit | None:
    """Grade the class under the sheet's file, if that or its variants changed. Raise `InputFileError`."""
    sheet = _load_edited_sheet(course, served.sheet)
    if sheet.source == served.sheet.source and not _is_reissued(course, served, sheet):
        return None
    # A worker of its own, so that those of the students keep the running sheet and its variants.
    with closing(WorkerPool([sheet], 1)) as pool:
        return _compare_sheets(served, course.open_sheet(sheet, pool), course.list_students())


def _compare_sheets(
    served: ServedSheet, candidate: ServedSheet, students: Sequence[EnrolledStudent]
) -> SheetEdit:
    sheet = candidate.sheet
    changed_ids = {
        exercise_id
        for student in students
        for old_id, problem_id in served.store.get_problems(student.id).problem_ids.items()
        if (exercise_id := sheet.resolve_exercise_id(old_id))
        and candidate.store.get_problems(student.id).problem_ids.get(exercise_id, problem_id) != problem_id
    }
    # The running sheet is graded first, which binds the marks without a hash to its answers.
    pairs = zip(served.list_results(students), candidate.list_results(students), strict=True)
    old_lines, new_lines = (
        read_text(version.source, MAX_SHEET_BYTES).splitlines() for version in (served.sheet, sheet)
    )
    findings = [*sheet.find_ignored_edits(), *validate_markdown(sheet)]
    if sheet.settings.student_id != served.sheet.settings.student_id:
        findings.append(Finding("reload", "After this edit, review the roster's new ids under People."))
    return SheetEdit(
        _compute_version(sheet),
        list(unified_diff(old_lines, new_lines, lineterm=""))[2:],
        [format_diagnostic(sheet.path, finding) for finding in findings],
        sorted(changed_ids),
        [move for before, after in pairs if (move := _compare_results(sheet, before, after))],
    )


def apply_edit(course: Course, served: ServedSheet, version: str, author: str) -> None:
    """Serve the sheet's file if it is the `version` that was reviewed, or raise an `HTTPException`."""
    try:
        sheet = _load_edited_sheet(course, served.sheet)
        if _compute_version(sheet) != version:
            raise Conflict("Nothing was applied: the file has changed again. Reload this page to review it.")
        course.replace_sheet(sheet, author)
    except InputFileError as error:
        raise UnprocessableEntity(f"Nothing was applied. {error}") from None


def _load_edited_sheet(course: Course, running: Sheet) -> Sheet:
    sheet = load_sheet(running.path)
    if lost_names := [name for name in running.stored_names if name not in sheet.stored_names]:
        message = (
            f"The answers and marks are stored under {quote_input(lost_names[0])}. Add it to `former_ids`."
        )
        raise SheetError(sheet.path, [Finding("reload", message)])
    others = (served.sheet for name, served in course.sheets.items() if name != running.name)
    if {name.casefold() for other in others for name in other.stored_names} & {
        *map(str.casefold, sheet.stored_names)
    }:
        message = "`id` or `former_ids` names another sheet that is served."
        raise SheetError(sheet.path, [Finding("reload", message)])
    check_exercise_ids(course.database, sheet)
    return sheet


def _is_reissued(course: Course, served: ServedSheet, sheet: Sheet) -> bool:
    """Return True if `grader handout` has printed papers, or issued other problems than the server has."""
    if _list_papers(sheet) != _list_papers(served.sheet):
        return True
    return sheet.has_variants and any(
        (record.variant,) != served.store.get_problems(student.id).variant_ids[-1:]
        for student in course.list_students()
        for record in sheet.variant_store.get_history(served.store.get_owner(student.id))[-1:]
    )


def _list_papers(sheet: Sheet) -> dict[str, dict[str, str]]:
    return {owner: sheet.get_printed_problem_ids(owner) for owner in sheet.variant_store.paper_owners}


def _compute_version(sheet: Sheet) -> str:
    store = sheet.variant_store if sheet.has_variants else None
    # A student's first variant is left out, since an LMS may enroll one at any time.
    reissued = (
        [record.variant for student in store.students for record in store.get_history(student)[1:]]
        if store
        else []
    )
    return sha256(sheet.source + "".join(reissued).encode()).hexdigest()[:16]


def _compare_results(sheet: Sheet, before: StudentResult, after: StudentResult) -> MovedMark | None:
    old_scores = {
        sheet.resolve_exercise_id(exercise.id): exercise.score for exercise in before.result.exercises
    }
    exercise_ids = [
        exercise.id for exercise in after.result.exercises if old_scores.get(exercise.id, 0) != exercise.score
    ]
    old, new = (
        (graded.summary.status, graded.result.score, graded.result.score and graded.result.max_score)
        for graded in (before, after)
    )
    return MovedMark(before, after, exercise_ids) if exercise_ids or old != new else None
