"""Assembles a student's stored answers into the submission that the pipeline grades."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from grader.api import listing, quote_input
from grader.parsing.yaml_text.writer import write_yaml
from grader.policy.attempts import Attempt
from grader.policy.drafts import Draft
from grader.policy.schedule import compute_due_time
from grader.services.attempts.renames import check_exercise_ids, describe_former_names
from grader.services.attempts.store import AnswerStore, rename_entry
from grader.services.file_selection import CandidateFile
from grader.services.grade_submission import Submission
from grader.services.overrides import load_overrides
from grader.sheets.sheet import Sheet
from grader.storage.database import Database, is_database
from grader.storage.sqlite import make_database_error
from grader.storage.stored_answers import list_answered_problems, list_students


def assemble_submission(
    store: AnswerStore, student: str, answers: Mapping[str, Attempt | Draft]
) -> Submission:
    """Return `answers` as one answer file, submitted when the last of them was."""
    bindings = store.read_mark_bindings(student)
    if not answers:
        return Submission(student, mark_bindings=bindings)
    problems = store.get_problems(student)
    # A manual total stores the hash of this file, so its layout must not change.
    variant_ids = {_get_variant_id(answer, problems.variant_ids) for answer in answers.values()}
    headers = [write_yaml({"variant": variant_id}) for variant_id in sorted(variant_ids) if variant_id]
    entries = _list_entries(store.sheet, answers)
    file = CandidateFile(format_submission_filename(student), "".join([*headers, *entries]).encode())
    return Submission(
        student,
        [file],
        [file.name],
        max(answer.time for answer in answers.values() if answer.time),
        changed_exercise_ids=frozenset(
            exercise_id
            for exercise_id, answer in answers.items()
            if answer.problem_id != problems.problem_ids[exercise_id]
        ),
        draft_exercise_ids=tuple(
            exercise_id for exercise_id, answer in answers.items() if isinstance(answer, Draft)
        ),
        mark_bindings=bindings,
        answer_hash_salts=_compute_hash_salts(store, student, answers),
        uncounted_answers=tuple(
            answer for answer in answers.values() if isinstance(answer, Draft) or answer.outcome != "counted"
        ),
    )


def _list_entries(sheet: Sheet, answers: Mapping[str, Attempt | Draft]) -> list[str]:
    """Return the entries under each exercise's earliest id, so that a rename does not change the file."""
    former_ids = {sheet.resolve_exercise_id(old_id): old_id for old_id in reversed([*sheet.settings.renamed])}
    answer_by_id = {former_ids.get(key, key): answer for key, answer in answers.items()}
    return [rename_entry(answer_by_id[key], key) for key in sorted(answer_by_id)]


def _get_variant_id(answer: Attempt | Draft, variant_ids: Sequence[str]) -> str:
    """Return one of `variant_ids`, so that the file is accepted. Problem ids decide which answers count."""
    if isinstance(answer, Attempt) and answer.variant_id in ("", *variant_ids):
        return answer.variant_id
    return variant_ids[-1] if variant_ids else ""


def _compute_hash_salts(
    store: AnswerStore, student: str, answers: Mapping[str, Attempt | Draft]
) -> dict[str, str]:
    """Salt the answers to exercises whose problem has changed, so that no earlier manual mark applies."""
    problem_ids, attempts = store.get_problems(student).problem_ids, store.list_attempts(student)
    return {
        exercise_id: f"{answer.problem_id} {problem_ids[exercise_id]}"
        for exercise_id, answer in answers.items()
        if {answer.problem_id, *(attempt.problem_id for attempt in attempts[exercise_id])}
        != {problem_ids[exercise_id]}
    }


def format_submission_filename(student: str) -> str:
    """Return the name under which results list the stored answers of `student`."""
    return f"answers of {student}.yaml"


def has_stored_answers(path: Path, sheet: Sheet) -> bool:
    """Return True if `path` is a database with an attempt or a draft for `sheet`."""
    if not is_database(path):
        return False
    with closing(Database(path, "snapshot")) as database:
        return bool(list_students(database, sheet.stored_names))


def read_submissions(path: Path, sheet: Sheet) -> list[Submission]:
    """Return the submission of each student who has an answer in the database at `path`.

    The file is not changed, and the server may be running. Raises `InputFileError`.
    """
    overrides = load_overrides(sheet, path)
    with closing(Database(path, "snapshot")) as database:
        check_exercise_ids(database, sheet)
        students = list_students(database, sheet.stored_names)
        if not (students or overrides.history):
            _check_no_other_sheets(database, sheet)
        store = AnswerStore(sheet, database, overrides.get_for_student)
        submissions = []
        for student in students:
            due = compute_due_time(sheet.settings, overrides.get_for_student(student).due)
            submission = assemble_submission(store, student, store.select_answers(student, due))
            # Without an answer, the bindings still show that a marked draft was emptied.
            if submission.candidates or submission.mark_bindings:
                submissions.append(submission)
        return submissions


def _check_no_other_sheets(database: Database, sheet: Sheet) -> None:
    if names := sorted({problem.sheet_name for problem in list_answered_problems(database)}):
        message = (
            f"There are no attempts at the sheet {quote_input(sheet.name)}, "
            f"only at {listing(map(quote_input, names))}."
        )
        raise make_database_error(database.path, f"{message} {describe_former_names(sheet, names)}")
