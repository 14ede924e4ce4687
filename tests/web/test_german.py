"""A German sheet and an English one on one server, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.api_client import ApiClient
from tests.web.course import write_course
from tests.web.server_process import ServerProcess

EXERCISES = """
- {id: gatter, points: 1.5, kind: perceptron/weights, given: {formula: A and B}}
- id: lernen
  kind: perceptron/trace
  given:
    examples: [{x: [0], class: 0}, {x: [1], class: 1}]
    start: {w0: 0, w1: 0}
    update: error
    rate: 0.5
    stop: {epochs: 1}
- {id: netz, kind: perceptron/net, given: {formula: A xor B}}
- {id: ja, kind: lgg/subsumes, given: {general: p(a), specific: p(b)}}
"""
ENGLISH = r"(?i)\b(the|your|is|of|with|must|check|row|add|unit|answers?|points?|sum|output)\b"
LIST_TEXTS_SCRIPT = """() => [document.body.innerText, ...[...document.querySelectorAll("*")].flatMap(
    (element) => ["aria-label", "title", "placeholder"].map((name) => element.getAttribute(name) ?? ""))]"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    directory = tmp_path_factory.mktemp("german")
    write_course(directory, exercises=EXERCISES, woche="language: de", week="")
    with ServerProcess(directory, "woche.yaml", "week.yaml") as server:
        yield server


def test_page_grades_german_words_and_shows_no_english(server, open_page):
    page = open_page(f"{server.url}?sheet=woche")
    question = page.locator(".exercise").nth(1)
    rows = ["1 0 1 subtrahieren -0,5 0", "2 -0,5 0 addieren 0 0,5"]
    for number, row in enumerate(rows, 1):
        for heading, text in zip(
            ["Beispiel", "Summe", "Ausgabe", "Aktion", "w0", "w1"], row.split(), strict=True
        ):
            question.get_by_label(f"{heading}, Zeile {number}", exact=True).fill(text)
    question.get_by_role("button", name="Prüfen").click()
    expect(question.locator(".status.correct")).to_contain_text("Richtig")
    texts = page.evaluate(LIST_TEXTS_SCRIPT)
    assert "1,5 Punkte" in texts[0] and page.evaluate("document.documentElement.lang") == "de"
    assert [text for text in "\n".join(texts).splitlines() if re.search(ENGLISH, text)] == []


def test_english_page_of_the_same_server_has_no_catalog(server, open_page):
    page = open_page(f"{server.url}?sheet=week")
    expect(page.get_by_role("button", name="Check").first).to_be_visible()
    assert page.locator("#catalog").count() == 0


def test_error_is_in_the_language_of_the_sheet(server):
    errors = [ApiClient(server, name).submit("q9", "")["error"] for name in ("woche", "week")]
    assert "Laden Sie" in errors[0] and "Reload" in errors[1]


def test_uploaded_file_gives_equal_form_values_in_both_languages(server):
    data = b"lernen:\n  table: |\n    Beispiel Summe Ausgabe Aktion w0 w1\n    1 0 1 keine 0 0\n"
    data += b"ja: {subsumes: nein}"
    german, english = (ApiClient(server, name).request_json("upload", data) for name in ("woche", "week"))
    assert german["answers"] == english["answers"] and len(german["answers"]) == 2
