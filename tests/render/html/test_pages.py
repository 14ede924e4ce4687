"""The pages of the shipped sheets, in Chromium."""

from pathlib import Path

import pytest

from grader.render.html import render_feedback, render_key
from grader.services.check import check
from grader.sheets.loading import load_sheet

EXERCISES_DIRECTORY = Path(__file__).parents[3] / "exercises"

# Finds the labels that overlap another, are clipped by their figure, or are too small to read.
FIND_ILLEGIBLE_LABELS = """() => [...document.querySelectorAll("svg[role=img]")].flatMap(svg => {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")];
  const labels = texts.map(text => [text.textContent, text.getBoundingClientRect()]);
  const overlap = (a, b) =>
    Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > 2;
  const isClipped = a => Math.max(frame.left - a.left, a.right - frame.right, frame.top - a.top) > 1;
  return labels
    .filter(([, a]) => isClipped(a) || a.height < 8 || labels.some(([, b]) => a !== b && overlap(a, b)))
    .map(([text]) => `${text} in ${svg.ariaLabel}`);
})"""


@pytest.fixture
def phone_page(browser):
    page = browser.new_page(viewport={"width": 360, "height": 740})
    page.route("**/*", lambda route: pytest.fail(f"the page fetched {route.request.url}"))
    yield page
    page.close()


def assert_fits_phone(phone_page, html):
    phone_page.set_content(html)
    phone_page.evaluate("document.querySelectorAll('details').forEach(element => element.open = true)")
    assert phone_page.evaluate("document.documentElement.scrollWidth") == 360
    assert phone_page.evaluate(FIND_ILLEGIBLE_LABELS) == []


@pytest.mark.parametrize("path", sorted(EXERCISES_DIRECTORY.glob("*.yaml")), ids=lambda path: path.stem)
def test_questions_and_keys_fit_a_phone_and_a_printed_page(phone_page, path):
    sheet = load_sheet(path)
    assert_fits_phone(phone_page, render_key(sheet, sheet.get_instance("s1")))
    phone_page.emulate_media(media="print")
    phone_page.set_viewport_size({"width": 658, "height": 1000})  # A4 within its margins
    assert phone_page.evaluate("document.documentElement.scrollWidth") == 658


def test_sample_class_feedback_fits_a_phone(phone_page):
    sheet = load_sheet(EXERCISES_DIRECTORY / "tutorial.yaml")
    for path in sorted((EXERCISES_DIRECTORY / "submissions").glob("*.yaml")):
        assert_fits_phone(phone_page, render_feedback(check(sheet, path, path.stem), sheet.get_instance()))
        assert phone_page.locator(".exercise").count() == len(sheet.exercises)


def test_student_markup_is_escaped_and_fits_a_phone(phone_page):
    sheet = load_sheet(EXERCISES_DIRECTORY / "tutorial.yaml")
    markup = "<img src=x onerror=document.title=1>" + "W" * 200
    result = check(sheet, f"q1a: {markup}\nq3a: {{lgg: \"'{markup}'\"}}".encode(), markup)
    assert_fits_phone(phone_page, render_feedback(result, sheet.get_instance(), name=markup))
    assert phone_page.locator("img").count() == 0
    assert markup in phone_page.inner_text("main")
