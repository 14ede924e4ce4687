"""Pages printed to A4 by Chromium, checked by extracting the text of the PDF."""

from fractions import Fraction
from io import BytesIO

import pytest
from pypdf import PdfReader

from grader.api import Finding
from grader.grading.results import GradedExercise, GradedResult, ParsedAnswer, ReviewReason
from grader.parsing.nodes import ScalarNode
from grader.render.html import render_feedback
from grader.services.check import check
from grader.services.class_report.report import render_class_report
from grader.services.class_report.statistics import ClassStatistics
from grader.services.class_report.summary import summarize_result
from grader.sheets.loading import load_sheet
from grader.testing.factories import build_sheet

A4_CONTENT_WIDTH = 657
STUDENTS = [f"student{index:02}@students.university.example" for index in range(10)]
LONG_ANSWER = "\n".join(f"row{index:02}" for index in range(15))


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": A4_CONTENT_WIDTH, "height": 1000})
    page.emulate_media(media="print")
    yield page
    page.close()


def print_to_text(page, html):
    """Return the text of the printed pages without whitespace, which depends on line breaks."""
    page.set_content(html)
    assert page.evaluate("document.documentElement.scrollWidth") == A4_CONTENT_WIDTH
    pdf = PdfReader(BytesIO(page.pdf(format="A4")))
    return "".join("".join(pdf_page.extract_text() for pdf_page in pdf.pages).split())


def build_report(directory, exercises):
    path = directory / "sheet.yaml"
    entries = [f"- {{id: {exercise.id}, kind: manual, points: 100}}" for exercise in exercises]
    path.write_text("\n".join(["exercises:", *entries]), encoding="utf-8")
    sheet = load_sheet(path)
    statistics = ClassStatistics(sheet)
    for student in STUDENTS:
        statistics.add(summarize_result(GradedResult("sheet", "Title", student, exercises), "Made-up Name"))
    return render_class_report(sheet, statistics)


def build_exercise(exercise_id, score, status="partial", **fields):
    return GradedExercise(exercise_id, "manual", status, score, Fraction(100), **fields)


@pytest.mark.parametrize("exercise_count", [12, 20, 30])
def test_report_prints_every_column_for_every_student(page, tmp_path, exercise_count):
    scores = [f"{10 + index}.25" for index in range(exercise_count)]
    exercises = [
        build_exercise(f"perceptron_learning_with_a_long_id_{index:02}", Fraction(score))
        for index, score in enumerate(scores)
    ]
    text = print_to_text(page, build_report(tmp_path, exercises))
    table = text.partition("StudentTotal")[2]
    assert all(exercise.id in table for exercise in exercises)
    assert all(student in table for student in STUDENTS)
    assert all(table.count(score) >= len(STUDENTS) for score in scores)


def test_report_prints_collapsed_names_and_long_answers(page, tmp_path):
    exercise = build_exercise(
        "q",
        Fraction(1),
        grading_findings=[Finding("sign", "Wrong sign.")],
        answer=ParsedAnswer(ScalarNode(LONG_ANSWER, 1)),
    )
    text = print_to_text(page, build_report(tmp_path, [exercise]))
    assert page.locator("details:not([open])").count() == 2
    diagnoses = text.partition("StudentTotal")[0]
    assert [diagnoses.count(student) for student in STUDENTS] == [2] * len(STUDENTS)
    assert "".join(LONG_ANSWER.split()) in diagnoses


def test_report_shows_no_score_for_an_ambiguous_answer(page, tmp_path):
    exercise = build_exercise(
        "q", Fraction(0), "invalid", read_errors=[Finding("x", "Text.")], review_reason=ReviewReason.AMBIGUOUS
    )
    page.set_content(build_report(tmp_path, [exercise]))
    assert set(page.locator(".marks-table td.number").all_inner_texts()) == {"?"}


def test_feedback_prints_its_collapsed_question(page):
    sheet = build_sheet("perceptron/weights", "formula: A and B", prompt="Prompt of the question.")
    result = check(sheet, b"q: {weights: [1, 1], bias: -2}")
    assert "Promptofthequestion." in print_to_text(page, render_feedback(result, sheet.get_instance()))
    assert page.locator("details:not([open])").count() == 1
