"""Converts between a mark and the fields in which a marker types it."""

from collections.abc import Mapping
from fractions import Fraction

from msgspec import Struct
from werkzeug.exceptions import UnprocessableEntity

from grader.api import Unreadable, quote_input
from grader.messages.numbers import serialize_number
from grader.policy.manual_marks import ManualMark
from grader.storage.override_scores import parse_score


class ScoreField(Struct, frozen=True):
    """The points for a criterion of the rubric, or for the whole answer if `criterion` is empty."""

    criterion: str
    max_score: Fraction
    score: Fraction | None

    @property
    def name(self) -> str:
        return f"score {self.criterion}".strip()

    @property
    def text(self) -> str:
        return "" if self.score is None else serialize_number(self.score)

    @property
    def max_text(self) -> str:
        return serialize_number(self.max_score)

    def parse_text(self, text: str) -> Fraction | None:
        """Return None for an empty field. Raise a 422 for text that is not clearly a score in range."""
        label = quote_input(self.criterion) if self.criterion else "Score"
        if not (text := text.strip()):
            return None
        # The page writes these two as exact fractions, which a marker could also mean as "out of".
        if text in (self.text, self.max_text):
            return Fraction(text)
        try:
            score, ambiguity = parse_score(text, self.max_score)
        except Unreadable as error:
            raise UnprocessableEntity(f"{label}: {error.finding.message}") from None
        if ambiguity:
            raise UnprocessableEntity(f"{label}: {ambiguity}")
        if not 0 <= score <= self.max_score:
            raise UnprocessableEntity(f"{label}: {quote_input(text)} is not from 0 to {self.max_text}.")
        return score


def list_score_fields(
    max_score: Fraction, marking_scheme: Mapping[str, Fraction], mark: ManualMark | None
) -> list[ScoreField]:
    """Return a field for each criterion, or else one for the score, with the values of `mark`."""
    if not marking_scheme:
        return [ScoreField("", max_score, mark.score if mark else None)]
    credits = mark.criteria if mark else {}
    return [
        ScoreField(criterion, points, credits[criterion] * points if criterion in credits else None)
        for criterion, points in marking_scheme.items()
    ]


def parse_score_fields(
    fields: list[ScoreField], form: Mapping[str, str]
) -> tuple[Fraction | None, dict[str, Fraction] | None]:
    """Return the score, or the credit for each criterion, or neither if all fields are empty."""
    scores = [field.parse_text(form.get(field.name, "")) for field in fields]
    if not fields[0].criterion or all(score is None for score in scores):
        return scores[0], None
    return None, {
        field.criterion: score / field.max_score if score else Fraction(0)
        for field, score in zip(fields, scores, strict=True)
    }
