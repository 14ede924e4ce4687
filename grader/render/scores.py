"""Formats scores. They are exact until here, where they are rounded once."""

from fractions import Fraction

from grader.api import Message, NumericText, PluralMessage, join_sentences
from grader.grading.results import ExerciseResult, Result
from grader.messages.message import translate


def round_score(score: Fraction, decimal_places: int = 4) -> int | float:
    """Round `score` half up.

    >>> round_score(Fraction(2, 3)), round_score(Fraction(1, 8), 2), round_score(Fraction(4, 2))
    (0.6667, 0.13, 2)
    """
    numerator, denominator = score.as_integer_ratio()
    if denominator == 1:
        return numerator
    scale: int = 10**decimal_places
    scaled_score = (2 * numerator * scale + denominator) // (2 * denominator)
    return scaled_score / scale if scaled_score % scale else scaled_score // scale


def format_points(points: Fraction) -> Message:
    """Format an exercise's or a sheet's maximum, as in `2 points`."""
    return PluralMessage("{points} point", "{points} points", count=points, points=round_score(points, 2))


def format_score(result: Result | ExerciseResult) -> str:
    """Format a score as in `1.5 / 2`, or as in `? / 2` if it is not final."""
    score = result.score
    if isinstance(result, ExerciseResult) and not result.is_final:
        score = None
    text = f"{'?' if score is None else round_score(score, 2)} / {round_score(result.max_score, 2)}"
    return translate(NumericText(text))


def format_total(result: Result) -> str:
    """State the total in a sentence. A score that is not final never looks like a zero."""
    if result.is_excused:
        return Message("You are excused from this sheet, so it does not count.")
    if not result.is_graded and result.manual_total is None:
        return Message("Not graded: this file requires manual review.")
    if result.level == "format":
        return Message(
            "{readable_count} of {count} answers could be read. No marks are shown.",
            readable_count=sum(exercise.passed for exercise in result.exercises),
            count=len(result.exercises),
        )
    if result.complete:
        return Message("Total: {score}", score=format_score(result))
    return join_sentences(
        Message(
            "So far: {score} of {max_score}.",
            score=round_score(result.provisional_score, 2),
            max_score=round_score(result.max_score, 2),
        ),
        PluralMessage(
            "{count} answer requires manual review.",
            "{count} answers require manual review.",
            count=result.unmatched_count + sum(not exercise.is_final for exercise in result.exercises),
        ),
    )
