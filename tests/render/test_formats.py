"""Properties that all output formats share."""

import re
from fractions import Fraction

import pytest

from grader.api import Finding
from grader.grading.results import ExerciseResult, Result, ReviewReason
from grader.render.html import render_feedback
from grader.render.html.pages import render_plain_feedback
from grader.render.markdown import render_markdown
from grader.render.terminal import render_terminal
from grader.testing.factories import build_sheet


def render_feedback_page(result):
    return render_feedback(result, build_sheet("manual", "{}").get_instance())


def render_terminal_text(result):
    return render_terminal(result, "answers.yaml")


def build_result(status, score, **fields):
    exercise = ExerciseResult("q", "manual", status, score, Fraction(2), **fields)
    return Result("sheet", "Title", "s1", [exercise], level="hint")


def find_scores(text):
    return set(re.findall(r"([\d.?]+) / 2\b", text))


RENDERERS = [render_feedback_page, render_markdown, render_terminal_text]


@pytest.mark.parametrize("render", [*RENDERERS, render_plain_feedback])
@pytest.mark.parametrize(
    ("result", "expected_score"),
    [
        (build_result("undecided", None), "?"),
        (build_result("error", None), "?"),
        (build_result("pending", None), "?"),
        (build_result("invalid", Fraction(0), review_reason=ReviewReason.AMBIGUOUS), "?"),
        (build_result("partial", Fraction(1), review_reason=ReviewReason.AMBIGUOUS), "?"),
        (build_result("invalid", Fraction(0), review_reason=ReviewReason.UNREADABLE), "0"),
    ],
)
def test_score_is_a_number_only_if_final(render, result, expected_score):
    assert find_scores(render(result)) == {expected_score}


@pytest.mark.parametrize("render", RENDERERS)
def test_invalid_block_raises_type_error_that_names_it(render):
    result = build_result(
        "wrong", Fraction(0), grading_findings=[Finding("code", "Text.", blocks=[{"x": 7}])]
    )
    with pytest.raises(TypeError, match=r"\{'x': 7\} is not a block"):
        render(result)
