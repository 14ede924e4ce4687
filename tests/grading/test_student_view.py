from pathlib import Path

import pytest

import grader
from grader.api import Undecided, Verdict
from grader.render.record import build_result_record
from grader.render.scores import format_total
from grader.testing.factories import build_sheet

EXERCISES = Path(__file__).parents[2] / "exercises"


@pytest.fixture(scope="module")
def tutorial():
    return grader.load_sheet(EXERCISES / "tutorial.yaml")


def check_sample(sheet, sample_number, level):
    return grader.check(sheet, EXERCISES / f"submissions/sample{sample_number:02}.yaml", feedback=level)


def test_format_level_hides_correctness(tutorial):
    for sample_number in (1, 4, 6, 7):
        result = check_sample(tutorial, sample_number, "format")
        assert result.passed
        assert result.score is None
        for exercise in result.exercises:
            assert (exercise.status, exercise.score, exercise.credit, exercise.findings) == (
                "submitted",
                None,
                None,
                [],
            )
            assert exercise.normalized_answer
            assert not exercise.criteria


def test_format_level_shows_parse_errors(tutorial):
    first = check_sample(tutorial, 11, "format").exercises[0]
    assert (first.status, first.score, first.findings[0].line) == ("invalid", None, 6)


def test_each_level_extends_previous_level(tutorial):
    score, hint, solution = (
        check_sample(tutorial, 5, level).exercises[1] for level in ("score", "hint", "solution")
    )
    assert score.score == hint.score == solution.score > 0
    assert not score.findings
    assert hint.findings[0].witness == {"row": 9, "column": "w1"}
    assert not hint.solution
    assert not any(finding.spoiler for finding in hint.findings)
    assert solution.findings[0].spoiler
    assert solution.solution


def raise_error(error):
    raise error


@pytest.mark.parametrize(
    ("grade", "status"),
    [
        (lambda *_: raise_error(KeyError("the secret answer")), "error"),
        (lambda *_: raise_error(SystemExit(0)), "error"),
        (lambda *_: None, "error"),
        (lambda *_: Verdict({"undeclared": 1}), "error"),
        (lambda *_: Verdict({"lgg": 2}), "error"),
        (lambda *_: Verdict({"lgg": 0.5}), "error"),
        (lambda *_: raise_error(Undecided("the search gave up")), "undecided"),
    ],
)
def test_plugin_failure_requires_review_and_has_no_score(monkeypatch, grade, status):
    sheet = build_sheet("lgg/terms", "terms: [a, b]")
    monkeypatch.setattr(type(sheet.exercises[0].kind), "grade", grade)
    result = grader.check(sheet, b"q: {lgg: X}")
    assert (result.exercises[0].status, result.exercises[0].score, result.score) == (status, None, None)
    assert not result.complete
    assert "secret" not in str(build_result_record(result))
    assert "manual review" in format_total(result)


def test_manual_answer_is_pending_and_keeps_its_text():
    sheet = build_sheet("manual")
    assert grader.check(sheet, b"q:").exercises[0].status == "blank"
    [prose] = grader.check(sheet, b"q: Because: it's [not] linear").exercises
    assert (prose.status, prose.score, prose.text.strip()) == ("pending", None, "Because: it's [not] linear")
