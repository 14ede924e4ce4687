"""Grading results with exact scores.

Staff get `GradedResult` and students get `Result`. Renderers for students accept only the second, so
passing unfiltered data to one is a type error.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any, Literal
lazy from hashlib import sha256

from msgspec import Struct

from grader.api import Block, Finding, Message, PluralMessage
from grader.parsing.nodes import Node, get_unformatted_text
from grader.policy.schedule import FeedbackLevel

type Status = Literal[
    "correct", "partial", "wrong", "invalid", "blank", "undecided", "pending", "error", "submitted"
]
MANUAL_REVIEW_STATUSES: tuple[Status, ...] = ("undecided", "pending", "error")
"""The statuses of an answer that has no score until a marker gives one."""
ZERO, ONE = Fraction(0), Fraction(1)
FROM_OWN_ANSWER, FROM_SOLUTION = "from-own-answer", "from-solution"
"""The codes of the findings that say with which answer to an earlier part a later one was graded."""


class ReviewReason(StrEnum):
    """Why a marker should look at an answer or a submission. The values are stored in `results.jsonl`."""

    MANUAL_KIND = "pending"
    STEP_LIMIT = "work-limit"
    PLUGIN_ERROR = "plugin-error"
    ANSWERED_TWICE = "answered-twice"
    AMBIGUOUS = "ambiguous"
    EARLIER_PART = "earlier-part"
    UNREADABLE = "unreadable"
    ANSWER_CHANGED = "answer-changed"
    PROBLEM_CHANGED = "problem-changed"
    AMBIGUOUS_MARK = "ambiguous-mark"
    NOT_GRADED = "not-graded"
    SEVERAL_FILES = "several-files"
    UNMATCHED_TEXT = "unmatched-text"
    OTHER_STUDENT = "other-student"
    LATE_UNKNOWN = "late-unknown"
    FILE_CHANGED = "file-changed"
    DRAFT = "draft"
    UNMARKED = "unmarked"
    UNCERTAIN_SOURCE = "uncertain-source"

    @property
    def is_required(self) -> bool:
        """False if the score stands unless a marker changes it."""
        return self is not ReviewReason.UNREADABLE


class ParsedAnswer:
    """An answer's source, and its value or None if it could not be parsed."""

    def __init__(self, node: Node, value: Any = None, hash_salt: str = "") -> None:
        self.node, self.value, self.hash_salt = node, value, hash_salt
        self.normalized_text: str | None = None
        self.sketch: Sequence[Block] | None = None
        """Like `normalized_text`, it is made from `value` on demand, and shared by equal answers."""

    @cached_property
    def text(self) -> str:
        return "\n".join(line.rstrip() for line in self.node.text.split("\n") if line.strip())

    @cached_property
    def hash(self) -> str:
        return hash_answer(self.hash_salt + get_unformatted_text(self.node))


def hash_answer(text: str) -> str:
    """Identify an answer's `text` apart from its whitespace. Overrides store this value."""
    return "h" + sha256("".join(text.split()).encode()).hexdigest()[:11]


def _sum_scores(scores: Iterable[Fraction | None]) -> Fraction:
    """Add the known `scores` over a common denominator, which is several times faster than `sum`."""
    ratios = [score.as_integer_ratio() for score in scores if score is not None]
    common = lcm(*[denominator for _, denominator in ratios])
    return Fraction(sum([numerator * (common // denominator) for numerator, denominator in ratios]), common)


class ExerciseOutcome(Struct, frozen=True):
    """The fields that the staff's and the student's result of one exercise share."""

    id: str
    kind: str
    status: Status
    score: Fraction | None
    """None until a marker gives it, and at the level `format`."""
    max_score: Fraction
    credit: Fraction | None = None
    """From 0 to 1. Unlike `score`, it is informative for an exercise of 0 points."""
    criteria: Mapping[str, Fraction | int] = frozendict()
    read_errors: Sequence[Finding] = ()
    """What could not be parsed. Like `warnings`, they do not depend on whether the answer is correct."""
    warnings: Sequence[Finding] = ()
    grading_findings: Sequence[Finding] = ()
    line: int | None = None
    comment: str = ""
    """A marker's comment."""
    error_detail: str = ""
    """Why a plugin failed, or why a manual mark could not be applied."""
    review_reason: ReviewReason | None = None

    @property
    def findings(self) -> list[Finding]:
        return [*self.read_errors, *self.grading_findings, *self.warnings]

    @property
    def passed(self) -> bool:
        """Whether the answer is correct or, at the level `format`, readable."""
        return self.status in ("correct", "submitted")

    @property
    def is_final(self) -> bool:
        """Whether the score can go into a total."""
        return self.status not in MANUAL_REVIEW_STATUSES and self.review_reason is not ReviewReason.AMBIGUOUS

    @property
    def answer_text(self) -> str:
        """The answer as typed."""
        raise NotImplementedError

    @property
    def answer_hash(self) -> str:
        return hash_answer(self.answer_text)


class GradedExercise(ExerciseOutcome, frozen=True):
    """The staff's result of one exercise."""

    answer: ParsedAnswer | None = None
    has_manual_mark: bool = False
    marking_scheme: Mapping[str, Fraction] = frozendict()
    """The points for each criterion that a marker applies."""

    @property
    def answer_text(self) -> str:
        return self.answer.text if self.answer else ""

    @property
    def answer_hash(self) -> str:
        return self.answer.hash if self.answer else hash_answer("")

    def describe_marking_scheme(self) -> list[str]:
        """Return each criterion of `marking_scheme` with its points."""
        return [
            PluralMessage(
                "{criterion} ({count} point)",
                "{criterion} ({count} points)",
                count=points,
                criterion=criterion,
            )
            for criterion, points in self.marking_scheme.items()
        ]


class ExerciseResult(ExerciseOutcome, frozen=True):
    """What a student may see of one exercise."""

    text: str = ""
    normalized_answer: str = ""
    """The answer as it was parsed, in YAML."""
    sketch: Sequence[Block] = ()
    solution: Sequence[Block] = ()

    @property
    def answer_text(self) -> str:
        return self.text


class Review(Struct, frozen=True):
    """A reason to review a whole submission. `finding` explains it, and `text` is what the marker reads."""

    reason: ReviewReason
    finding: Finding
    text: str = ""


class Script(Struct, frozen=True):
    """An exam that was sat on paper. `version` is empty for a student's own problems, or if unknown."""

    version: str
    owner: str | None
    """The id under which the paper's problems are stored, or None if they are not known."""


class SubmissionOutcome[E: ExerciseOutcome](Struct, frozen=True, dict=True):
    """The fields that the staff's and the student's result of one submission share."""

    sheet: str
    title: str
    student: str | None
    exercises: Sequence[E]
    file_findings: Sequence[Finding] = ()
    is_graded: bool = True
    """False if there is no file, or it cannot be parsed at all, or it answers another sheet or variant."""
    unmatched_count: int = 0
    """The number of texts under unknown keys that may be the answers to blank exercises."""
    late_notice: Finding | None = None
    penalty: Fraction = ZERO
    """The points deducted for lateness."""
    manual_total: Fraction | None = None
    """A marker's score for the whole submission. It replaces the sum and the penalty."""
    comment: str = ""
    """A marker's comment on the whole submission."""
    author: str | None = None
    """The member of the student's group whose problems the file answers, if that is another student."""
    is_excused: bool = False
    """An excused student has no total, and nothing of theirs requires review."""
    script: Script | None = None

    @property
    def problem_owner(self) -> str | None:
        return self.script.owner if self.script else self.author or self.student

    @property
    def has_known_problems(self) -> bool:
        return self.is_graded and not (self.script and self.script.owner is None)

    @property
    def findings(self) -> list[Finding]:
        """The findings about the submission as a whole."""
        findings = [*self.file_findings]
        if self.late_notice:
            findings.append(self.late_notice)
        if self.manual_total is not None:
            findings.append(Finding("marked-by-hand", Message("A marker gave the total.")))
        if self.comment:
            findings.append(Finding("comment", Message("The marker writes: {comment}", comment=self.comment)))
        return findings

    @cached_property
    def complete(self) -> bool:
        """Whether there is a total."""
        if self.is_excused:
            return False
        if self.manual_total is not None:
            return True
        return (
            self.is_graded
            and not self.unmatched_count
            and all(exercise.is_final for exercise in self.exercises)
        )

    @property
    def passed(self) -> bool:
        return all(exercise.passed for exercise in self.exercises)

    @cached_property
    def provisional_score(self) -> Fraction:
        """The sum of the scores that are known, less the penalty."""
        if self.manual_total is not None:
            return self.manual_total
        total = _sum_scores(exercise.score for exercise in self.exercises)
        return max(total - self.penalty, ZERO)

    @property
    def score(self) -> Fraction | None:
        return self.provisional_score if self.complete else None

    @cached_property
    def max_score(self) -> Fraction:
        return _sum_scores(exercise.max_score for exercise in self.exercises)


class GradedResult(SubmissionOutcome[GradedExercise], frozen=True):
    """The staff's result of one submission."""

    reviews: Sequence[Review] = ()
    """About the submission as a whole. Each exercise has its own `review_reason`."""
    is_missing: bool = False
    filenames: Sequence[str] = ()
    """The file that was graded, or the files among which a marker must choose."""
    file_hash: str = ""
    mark_bindings: Mapping[str, str] = frozendict()
    """To be stored, and passed to the next grading. See `bind_marks`."""


class Result(SubmissionOutcome[ExerciseResult], frozen=True):
    """What a student may see of one submission at the feedback `level`."""

    level: FeedbackLevel = "format"

    @property
    def score(self) -> Fraction | None:
        return self.provisional_score if self.complete and self.level != "format" else None
