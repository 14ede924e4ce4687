"""The staff's decisions about one student, and which of them apply."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import replace
from datetime import datetime
from fractions import Fraction
from typing import Literal
from zlib import crc32

from msgspec import Struct

WHOLE_SHEET = ""
"""The `exercise_id` of a mark for the whole submission."""

type ScoringRule = Literal["graded", "dropped", "full-marks"]
SCORING_RULES: tuple[ScoringRule, ...] = ("graded", "dropped", "full-marks")


class ManualMark(Struct, frozen=True):
    """A marker's score or comment. `answer_hash` identifies the answer or file that they saw, if given."""

    exercise_id: str
    score: Fraction | None
    comment: str
    answer_hash: str
    line: int
    ambiguity: str = ""
    """Set if the score as written has two readings."""
    author: str = ""
    """Who gave it in the console. Empty for a row of the overrides file."""
    criteria: Mapping[str, Fraction] = frozendict()
    """The credit for each criterion of the rubric, if the marker used it."""
    unmarked_criteria: tuple[str, ...] = ()
    """The criteria that were added to the rubric after the mark."""
    predates_points: bool = False
    """True if it was given while the exercise was worth no points, and now it is worth some."""
    conflicting_row: ManualMark | None = None
    """A row with another score, which the file got after `author` gave this mark."""

    @property
    def row_hash(self) -> str:
        """Identifies a row of the file, whatever its line. It is stored."""
        return f"{self.score} {crc32(self.comment.encode(errors='replace')):08x}"


class Regrade(Struct, frozen=True):
    """A student's request about one exercise. It is open while `reply` is None."""

    exercise_id: str
    text: str
    time: datetime
    reply: str | None = None
    replied_by: str = ""


class StudentOverrides(Struct, frozen=True):
    """All overrides of one student. `line` is their first row in the overrides file."""

    student: str = ""
    line: int = 0
    marks: tuple[ManualMark, ...] = ()
    due: datetime | None = None
    submitted: datetime | None = None
    bindings: Mapping[str, str] = frozendict()
    """The result of an earlier `bind_marks`."""
    is_excused: bool = False
    version: str | None = None
    """The version that the student sat on paper. It is "" for a paper with their own problems."""
    has_wide_row: bool = False
    """Such a row has a cell for each exercise, so without a file an empty cell is yet to be marked."""
    extra_attempts: Mapping[str, int] = frozendict()
    """By exercise id, like `exercise_rules`. These and the following fields come only from the history."""
    exercise_rules: Mapping[str, ScoringRule] = frozendict()
    solutions_released_at: datetime | None = None
    entered_ids: frozenset[str] = frozenset()
    """The exercises for which staff have entered an answer."""
    regrades: tuple[Regrade, ...] = ()

    def list_marks(self, exercise_id: str) -> list[ManualMark]:
        """Return the marks for `exercise_id` in file order."""
        return [mark for mark in self.marks if mark.exercise_id == exercise_id]


NO_OVERRIDES = StudentOverrides()


def format_mark_key(exercise_id: str, score: Fraction | float | None, occurrence: int) -> str:
    """Identify a row without a hash, whatever its line. The key is stored."""
    return f"{exercise_id} {'comment' if score is None else format(float(score), '.4f')} {occurrence}"


def rename_bindings(
    bindings: Mapping[str, str], resolve_exercise_id: Callable[[str], str | None]
) -> dict[str, str]:
    """Return stored `bindings` under the current exercise ids."""
    renamed = {}
    for key, answer_hash in bindings.items():
        stored_id, *other_parts = key.rsplit(" ", 2)
        renamed[" ".join([resolve_exercise_id(stored_id) or stored_id, *other_parts])] = answer_hash
    return renamed


def bind_marks(
    overrides: StudentOverrides, answer_hashes: Mapping[str, str]
) -> tuple[StudentOverrides, dict[str, str]]:
    """Give each mark without a hash that of the answer to which it was first applied.

    `answer_hashes` are the current ones, by exercise id. Return the overrides and the bindings to store.
    """
    marks, bindings = [], {}
    occurrences: Counter[tuple[str, Fraction | None]] = Counter()
    for mark in overrides.marks:
        if not mark.answer_hash:
            occurrences[mark.exercise_id, mark.score] += 1
            key = format_mark_key(mark.exercise_id, mark.score, occurrences[mark.exercise_id, mark.score])
            bindings[key] = overrides.bindings.get(key) or answer_hashes[mark.exercise_id]
            mark = replace(mark, answer_hash=bindings[key])
        marks.append(mark)
    return replace(overrides, marks=tuple(marks)), bindings


def select_manual_mark(marks: Sequence[ManualMark], answer_hash: str) -> ManualMark | None:
    """Return the last score and the last comment among the `marks` that have `answer_hash`.

    A new score also replaces the comment on an earlier one, but a row never replaces a mark of the console.
    Return None if all scores, or all marks, are for other answers.
    """
    selected = None
    for mark in marks:
        if mark.answer_hash != answer_hash:
            continue
        if selected is None:
            selected = mark
        elif selected.author and not mark.author:
            selected = _add_later_row(selected, mark)
        elif mark.score is None:
            selected = replace(selected, comment=mark.comment)
        else:
            selected = (
                replace(mark, comment=mark.comment or selected.comment) if selected.score is None else mark
            )
    has_stale_score = selected and selected.score is None and any(mark.score is not None for mark in marks)
    return None if has_stale_score else selected


def _add_later_row(mark: ManualMark, row: ManualMark) -> ManualMark:
    """Keep both comments and both scores, since neither author has seen the other's."""
    comment = mark.comment if row.comment in mark.comment else f"{mark.comment}\n\n{row.comment}".strip()
    if row.score is None:
        return replace(mark, comment=comment)
    if mark.score is None:
        return replace(row, comment=comment)
    return replace(mark, comment=comment, conflicting_row=None if row.score == mark.score else row)
