"""Papers as pages and as PDF files."""

import re
from pathlib import Path

import pytest
from pypdf import PdfReader

from grader.render.html.answer_space import render_answer_space
from grader.render.html.papers import Copy, render_copy
from grader.services.papers.chromium import BROWSER_VARIABLE, find_chromium
from grader.testing.factories import build_sheet, get_registry, pose
from tests.support.cli import invoke_cli

KINDS = get_registry().load_all_kinds()
TRACE = "examples: [{x: [1], class: 1}, {x: [2], class: -1}]\nupdate: sign\nstart: {w0: %d, w1: -2}"


def render_text(sheet, **options):
    html = render_copy(sheet, sheet.get_instance(), Copy("A"), **options).html
    return " ".join(re.sub("<[^>]*>", " ", html).split())


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_paper_has_space_and_needs_no_solution(kind, monkeypatch):
    sheet, larger = build_sheet(kind.name, kind.example), pose(kind.name, kind.example, space=3)
    assert "Marking criteria" in render_text(sheet, is_key=True)
    sheet = build_sheet(kind.name, kind.example)
    monkeypatch.setattr(kind, "solve", None, raising=False)
    space = render_answer_space(sheet.get_instance().exercises[0])
    assert re.search('class="(box|checkbox|lines|ruled|area)', space)
    assert render_answer_space(larger) != space
    assert not re.search(r"(?i)\b(files?|yaml|grader|lint|submit)\b", render_text(sheet))


@pytest.mark.parametrize(
    ("kind", "givens"),
    [
        ("perceptron/trace", [TRACE % 3, TRACE % -9]),
        ("perceptron/net", ["formula: A and B and C", "formula: A xor B xor C"]),
        ("perceptron/separable", ["formula: A and B", "formula: A xor B"]),
        ("lgg/unify", ["terms: ['f(X)', 'g(X)']", "terms: ['f(X, Y, Z)', 'f(a, b, c)']"]),
    ],
)
def test_space_is_the_same_for_a_short_and_a_long_solution(kind, givens):
    short, long = (pose(kind, given) for given in givens)
    assert len(short.solution_text) != len(long.solution_text)
    assert render_answer_space(short) == render_answer_space(long)


def test_key_divides_the_points_by_the_rubric():
    sheet = build_sheet("perceptron/line", "unit: {weights: [1, 2], bias: 1}", points=8, rubric={"side": 3})
    assert re.search(r"its side 6 .* requested input 2 ", render_text(sheet, is_key=True))


def test_table_that_is_too_short_is_reported_to_staff(exam_path):
    given = ", ".join((TRACE % -30).splitlines())
    exam_path.write_text(f"exercises:\n- {{id: q, kind: perceptron/trace, given: {{{given}}}}}\n")
    assert "`space`" in invoke_cli("handout", exam_path, "-o", "papers", "--paper").stderr


def test_keys_stay_out_of_the_papers(exam_path):
    invoke_cli("handout", exam_path, "-o", "papers", "--paper", "--versions", 2, "--solutions")
    assert sorted(path.as_posix() for path in Path().glob("*/*.html")) == [
        "papers-solutions/exam-A-key.html",
        "papers-solutions/exam-B-key.html",
        "papers/exam-A.html",
        "papers/exam-B.html",
    ]
    assert invoke_cli("handout", exam_path, "-o", "papers-solutions", "--paper").exit_code == 2


def test_named_copies_start_on_new_sheets_with_their_own_page_numbers(exam_path, browser):
    exam_path.write_text(exam_path.read_text() + "  - {id: q4, kind: manual, space: 12}\n")
    options = ["--paper", "--roster", "class.csv", "--versions", 2, "--pdf", "--page-size", "letter"]
    assert invoke_cli("handout", exam_path, "-o", "papers", *options).exit_code == 0
    pages = PdfReader("papers/exam.pdf").pages
    texts = [" ".join(page.extract_text().split()) for page in pages]
    footers = [re.match(r"(\d) / (\d) ?Version (\w).*?· (z\d)", text) for text in texts]
    assert [footer and footer.expand(r"\4\3\1\2") for footer in footers] == [
        *("z1A13", "z1A23", "z1A33", None),
        *("z2B13", "z2B23", "z2B33", None),
        *("z3A13", "z3A23", "z3A33"),
    ]
    assert 'A</style> "B"' in texts[1]
    assert (pages[0].mediabox.width, pages[0].mediabox.height) == (612, 792)


def test_missing_browser_is_reported_before_anything_is_issued(exam_path, monkeypatch):
    monkeypatch.setenv(BROWSER_VARIABLE, "no-such-browser")
    assert invoke_cli("handout", exam_path, "-o", "papers", "--paper", "--pdf").exit_code == 2
    assert not Path("exam.variants.jsonl").exists()


@pytest.mark.parametrize(
    "program",
    ["Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "Google/Chrome/Application/chrome.exe"],
)
def test_browser_is_found_where_it_is_installed(tmp_path, monkeypatch, program):
    path = tmp_path / program
    path.parent.mkdir(parents=True)
    path.touch(mode=0o755)
    for variable in ("PATH", "HOME", "PROGRAMFILES"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert find_chromium() == str(path)
