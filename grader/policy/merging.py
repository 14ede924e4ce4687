"""Merges a student's history with their rows of the overrides file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import replace
from datetime import datetime
from fractions import Fraction

from msgspec import Struct

from grader.policy.history import (
    EnteredAnswer,
    Excusal,
    ExerciseRule,
    Extension,
    ExtraAttempts,
    HistoryEntry,
    Mark,
    RegradeReply,
    RegradeRequest,
    Release,
    ScriptVersion,
)
from grader.policy.manual_marks import WHOLE_SHEET, ManualMark, Regrade, ScoringRule, StudentOverrides


class Scoring(Struct, frozen=True):
    """An exercise's current points, and those of each criterion that a marker applies."""

    points: Fraction
    marking_scheme: Mapping[str, Fraction] = frozendict()


def merge_history(
    overrides: StudentOverrides, entries: Sequence[HistoryEntry], scorings: Mapping[str, Scoring]
) -> StudentOverrides:
    """Add to the file's `overrides` the `entries` for that student, their groups and the class, in order."""
    is_excused, release_time, entered_ids = False, None, set()
    extra_attempts: Counter[str] = Counter()
    rules: dict[str, ScoringRule] = {}
    for entry in entries:
        match change := entry.change:
            case Excusal():
                is_excused = change.is_excused
            case Release():
                release_time = (release_time or entry.time) if change.is_released else None
            case EnteredAnswer():
                entered_ids.add(change.exercise_id)
            case ExerciseRule():
                rules[change.exercise_id] = change.rule
            case ExtraAttempts():
                exercise_ids = scorings if change.exercise_id == WHOLE_SHEET else [change.exercise_id]
                extra_attempts.update(dict.fromkeys(exercise_ids, change.count))
    versions = [entry.change.version for entry in entries if isinstance(entry.change, ScriptVersion)]
    points = sum((scorings[key].points for key in scorings if rules.get(key) != "dropped"), Fraction(0))
    return replace(
        overrides,
        marks=_merge_marks(overrides.marks, entries, {**scorings, WHOLE_SHEET: Scoring(points)}),
        due=max(filter(None, (overrides.due, *list_extensions(entries))), default=None),
        is_excused=overrides.is_excused or is_excused,
        version=overrides.version if not versions or versions[-1] is None else versions[-1],
        extra_attempts=frozendict(+extra_attempts),
        exercise_rules=frozendict((key, rule) for key, rule in rules.items() if rule != "graded"),
        solutions_released_at=release_time,
        entered_ids=frozenset(entered_ids),
        regrades=_list_regrades(entries),
    )


def list_extensions(entries: Iterable[HistoryEntry]) -> list[datetime]:
    """Return the due times of the extensions that were neither replaced nor withdrawn."""
    due_times = {
        (entry.student, entry.group, entry.change.is_external): entry.change.due
        for entry in entries
        if isinstance(entry.change, Extension)
    }
    return list(filter(None, due_times.values()))


def _merge_marks(
    rows: Sequence[ManualMark], entries: Sequence[HistoryEntry], scorings: Mapping[str, Scoring]
) -> tuple[ManualMark, ...]:
    """Put the history's marks after the `rows` that their markers saw, and before the other rows."""
    last_marks: dict[tuple[str, str], ManualMark] = {}
    seen_rows: dict[str, Counter[str]] = {}
    for entry in entries:
        if isinstance(mark := entry.change, Mark):
            last_marks[mark.exercise_id, mark.answer_hash] = _scale_mark(
                mark, entry.author, scorings[mark.exercise_id]
            )
            seen_rows[mark.exercise_id] = Counter(mark.seen_rows)
    earlier_rows, later_rows = [], []
    for row in rows:
        remaining = seen_rows.get(row.exercise_id)
        if remaining is None:
            earlier_rows.append(row)
        elif remaining[row.row_hash] > 0:
            remaining[row.row_hash] -= 1
            earlier_rows.append(row)
        else:
            later_rows.append(row)
    marks = [mark for mark in last_marks.values() if mark.score is not None or mark.comment]
    return (*earlier_rows, *marks, *later_rows)


def _scale_mark(mark: Mark, author: str, scoring: Scoring) -> ManualMark:
    score = None if mark.credit is None else mark.credit * scoring.points
    scheme = scoring.marking_scheme if mark.criteria else {}
    criteria = {name: mark.criteria[name] for name in scheme if name in mark.criteria}
    if scheme:
        score = sum((scheme[name] * credit for name, credit in criteria.items()), Fraction(0))
    return ManualMark(
        mark.exercise_id,
        score,
        mark.comment,
        mark.answer_hash,
        line=0,
        author=author,
        criteria=criteria,
        predates_points=mark.had_no_points and bool(score) and not scheme,
        unmarked_criteria=tuple(name for name in scheme if scheme[name] and name not in criteria),
    )


def _list_regrades(entries: Sequence[HistoryEntry]) -> tuple[Regrade, ...]:
    regrades: list[Regrade] = []
    for entry in entries:
        match change := entry.change:
            case RegradeRequest():
                regrades.append(Regrade(change.exercise_id, change.text, entry.time))
            case RegradeReply():
                regrades = list(_add_reply(regrades, change, entry.author))
    return tuple(regrades)


def _add_reply(regrades: Sequence[Regrade], reply: RegradeReply, author: str) -> Iterator[Regrade]:
    for regrade in regrades:
        is_answered = regrade.exercise_id == reply.exercise_id and regrade.reply is None
        yield replace(regrade, reply=reply.text, replied_by=author) if is_answered else regrade
