"""Arranges the answers to one exercise as items, each of which a marker decides at once."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from typing import Literal

from msgspec import Struct

from grader.grading.results import GradedExercise, ReviewReason
from grader.policy.manual_marks import WHOLE_SHEET, Regrade
from grader.services.class_report.reviews import ReviewItem
from grader.sheets.sheet import Sheet
from grader.web.course.results import StudentResult
from grader.web.course.served_sheet import ServedSheet

type State = Literal["regrade", "required", "optional", "marked", "automatic"]

STATES_BY_QUEUE: Mapping[str, Collection[State]] = {
    "open": ("regrade", "required"),
    "optional": ("optional",),
    "marked": ("marked",),
}
_SHARED_REASONS = (
    ReviewReason.MANUAL_KIND,
    ReviewReason.STEP_LIMIT,
    ReviewReason.PLUGIN_ERROR,
    ReviewReason.AMBIGUOUS,
    ReviewReason.EARLIER_PART,
    ReviewReason.UNREADABLE,
)
"""The reasons that follow from the problem and the answer alone. Any other concerns one student."""


class QueueItem(Struct, frozen=True):
    """The students who gave one answer to one problem, by pseudonym and in the order of those."""

    state: State
    results: dict[str, StudentResult]

    @property
    def id(self) -> str:
        return next(iter(self.results))

    @property
    def first_result(self) -> StudentResult:
        return self.results[self.id]


@lru_cache(maxsize=2**16)
def make_pseudonym(sheet_name: str, exercise_id: str, student_id: str) -> str:
    """Identify an answer without its student. Each exercise has other pseudonyms, and so another order."""
    return sha256(f"{sheet_name}\0{exercise_id}\0{student_id}".encode()).hexdigest()[:16]


def find_exercise_result(result: StudentResult, exercise_id: str) -> GradedExercise | None:
    """Return None for `WHOLE_SHEET`."""
    return next((exercise for exercise in result.result.exercises if exercise.id == exercise_id), None)


def find_review(result: StudentResult, exercise_id: str) -> ReviewItem | None:
    """Return why the answer is to be reviewed, if it is."""
    return next((item for item in result.summary.review_items if item.exercise_id == exercise_id), None)


def list_regrades(result: StudentResult, exercise_id: str) -> list[Regrade]:
    """Return the requests about one exercise, oldest first. Only the last can be open."""
    return [regrade for regrade in result.overrides.regrades if regrade.exercise_id == exercise_id]


def get_state(result: StudentResult, exercise_id: str) -> State:
    """Return what an answer needs of a marker."""
    if result.overrides.regrades and any(
        regrade.reply is None for regrade in list_regrades(result, exercise_id)
    ):
        return "regrade"
    if review := find_review(result, exercise_id):
        return "required" if review.reason.is_required else "optional"
    if exercise := find_exercise_result(result, exercise_id):
        return "marked" if exercise.has_manual_mark or exercise.comment else "automatic"
    return "marked" if result.result.manual_total is not None or result.result.comment else "automatic"


def count_open_answers(results: Iterable[StudentResult]) -> int:
    """Return the number of answers and submissions that require review or have an open regrade request."""
    return sum(
        len(
            {item.exercise_id for item in result.summary.review_items if item.reason.is_required}
            | {regrade.exercise_id for regrade in result.overrides.regrades if regrade.reply is None}
        )
        for result in results
    )


def list_parts(sheet: Sheet, exercise_id: str) -> list[str]:
    """Return the ids of all parts of the question that `exercise_id` belongs to, in order."""
    group = sheet.exercises[sheet.exercise_ids.index(exercise_id)].group
    return (
        [exercise.id for exercise in sheet.exercises if exercise.group == group] if group else [exercise_id]
    )


def list_items(served: ServedSheet, results: Sequence[StudentResult], exercise_id: str) -> list[QueueItem]:
    """Return the items in the order of their ids, without the answers that were graded automatically."""
    part_ids = [] if exercise_id == WHOLE_SHEET else list_parts(served.sheet, exercise_id)
    entries = [
        (make_pseudonym(served.sheet.name, exercise_id, result.student.id), state, result)
        for result in results
        if (state := get_state(result, exercise_id)) != "automatic"
    ]
    members: defaultdict[tuple[State, Hashable], dict[str, StudentResult]] = defaultdict(dict)
    for pseudonym, state, result in sorted(entries, key=lambda entry: entry[0]):
        key = _build_answer_key(served, result, exercise_id, part_ids) or pseudonym
        members[state, key][pseudonym] = result
    return [QueueItem(state, results) for (state, _), results in members.items()]


def _build_answer_key(
    served: ServedSheet, result: StudentResult, exercise_id: str, part_ids: Sequence[str]
) -> Hashable | None:
    """Return a key that is equal only for answers that deserve one mark, or None for an answer on its own.

    An essay may refer to the data of any part of its question, and to the answers to earlier parts.
    """
    exercise = find_exercise_result(result, exercise_id)
    if not (exercise and exercise.answer_text) or list_regrades(result, exercise_id):
        return None
    if exercise.review_reason not in (None, *_SHARED_REASONS):
        return None
    problem_ids = served.store.get_problems(result.result.problem_owner or result.student.id).problem_ids
    answered_ids = part_ids[: part_ids.index(exercise_id) + 1]
    marks = result.overrides.list_marks(exercise_id)
    return (
        tuple(problem_ids[part_id] for part_id in part_ids),
        tuple(
            (part.answer_text, part.answer_hash)
            for part in result.result.exercises
            if part.id in answered_ids
        ),
        tuple((mark.score, mark.comment, mark.author, *mark.criteria.items()) for mark in marks),
    )
