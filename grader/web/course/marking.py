"""Records a manual mark, unless its marker has not seen the answer's current state."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from fractions import Fraction

from werkzeug.exceptions import Conflict, UnprocessableEntity

from grader.api import listing, quote_input, show_number
from grader.grading.results import ONE, ZERO
from grader.policy.history import Mark
from grader.storage.history import add_entry
from grader.web.course.results import StudentResult
from grader.web.course.served_sheet import ServedSheet


def build_mark(
    seen: StudentResult,
    exercise_id: str,
    score: Fraction | None,
    criteria: Mapping[str, Fraction],
    comment: str,
) -> Mark:
    """Return the mark with that `score` in points, or with those credits, for the answer in `seen`."""
    if rule := seen.overrides.exercise_rules.get(exercise_id):
        state = "is dropped" if rule == "dropped" else "has full marks for all"
        raise UnprocessableEntity(f"{quote_input(exercise_id)} {state}, so it takes no mark.")
    exercise = next((exercise for exercise in seen.result.exercises if exercise.id == exercise_id), None)
    max_score = exercise.max_score if exercise else seen.result.max_score
    if criteria:
        score = _compute_score(criteria, exercise.marking_scheme if exercise else {})
    if score is not None and not 0 <= score <= max_score:
        raise UnprocessableEntity(f"The score must be from 0 to {show_number(max_score)}.")
    return Mark(
        exercise_id,
        seen.get_answer_hash(exercise_id),
        credit=None if score is None else Fraction(score) / max_score if max_score else ONE,
        criteria={name: Fraction(credit) for name, credit in criteria.items()},
        comment=comment,
        had_no_points=not max_score,
        seen_rows=tuple(mark.row_hash for mark in seen.overrides.list_marks(exercise_id) if not mark.author),
    )


def _compute_score(criteria: Mapping[str, Fraction], scheme: Mapping[str, Fraction]) -> Fraction:
    if criteria.keys() != scheme.keys() or not all(0 <= credit <= 1 for credit in criteria.values()):
        names = listing(map(quote_input, scheme)) if scheme else "none"
        raise UnprocessableEntity(f"Each criterion needs a credit from 0 to 1. The criteria are: {names}.")
    return sum((scheme[name] * credit for name, credit in criteria.items()), ZERO)


def check_version(current: StudentResult, exercise_id: str, version: str) -> None:
    """Raise `Conflict` unless `version` is that of `current`."""
    if current.get_version(exercise_id) == version:
        return
    if mark := current.get_mark(exercise_id):
        score = "a comment" if mark.score is None else f"the score {show_number(mark.score)}"
        change = f"now has {score} from {mark.author or 'the overrides file'}"
    else:
        change = "or its points have changed"
    raise Conflict(f"Nothing was saved: since you opened it, an answer {change}. Look at it again.")


def store_marks(
    sheet: ServedSheet, marks: Sequence[tuple[StudentResult, Mark]], author: str, now: datetime
) -> bool:
    """Store all `marks`, or return False if another mark was stored after one of the results was read.

    A newer answer needs no check, since a mark applies only to the answer with its hash.
    """
    with sheet.database.transaction():
        terms = sheet.overrides.list_student_terms(seen.student.id for seen, _ in marks)
        if [overrides.marks for _, overrides in terms] != [seen.overrides.marks for seen, _ in marks]:
            return False
        for seen, mark in marks:
            add_entry(sheet.database, sheet.sheet.name, mark, author, now, student=seen.student.id)
    return True
