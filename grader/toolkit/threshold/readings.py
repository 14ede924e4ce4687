"""Grades a net whose text has more than one reading."""

from collections.abc import Callable
from copy import replace

from grader.api import Ambiguous, Verdict
from grader.toolkit.threshold.net import HasSources, Net


def grade_with_fallback[N](grade: Callable[[N], Verdict], net: N, fallback: N | None) -> Verdict:
    """Grade `net`, or `fallback` if that meets the first criterion (the function) and earns more."""
    verdict = grade(net)
    if fallback is None or _is_correct(verdict):
        return verdict
    fallback_verdict = grade(fallback)
    scores = list(fallback_verdict.criteria.values())
    return fallback_verdict if scores[0] == 1 and sum(scores) > sum(verdict.criteria.values()) else verdict


def grade_readings[U: HasSources](grade: Callable[[Net[U]], Verdict], net: Net[U]) -> Verdict:
    """Grade `net`. Unless it is correct, add its `reading_note`, or raise `Ambiguous` with that note."""
    verdict = grade_with_fallback(grade, net, net.fallback)
    note = net.reading_note
    if note is None or _is_correct(verdict):
        return verdict
    if note.is_ambiguous:
        raise Ambiguous(note.message, code=note.code, path=note.path)
    return replace(verdict, findings=[*verdict.findings, note])


def _is_correct(verdict: Verdict) -> bool:
    return all(score == 1 for score in verdict.criteria.values())
