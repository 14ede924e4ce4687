"""Blocks, prompts and results as HTML."""

from fractions import Fraction
from html.parser import HTMLParser

import pytest

from grader.api import Bullets, Code, Diagram, Edge, Finding, Grid, Line, Plot, PlotPoint, PlotPolygon, Vertex
from grader.grading.results import ExerciseResult
from grader.render.html import render_blocks_html, render_feedback, render_markdown_html, render_result_html
from grader.render.scores import format_total
from grader.services.check import check
from grader.testing.factories import build_sheet

MARKUP = "\"'><i id=x>"
ONE = Fraction(1)


class ParsedHtml(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attribute_names, self.text = [], set(), ""
        self.feed(str(html))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attribute_names |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def grade_and_render(answer, level="hint"):
    sheet = build_sheet("perceptron/weights", "formula: A and B")
    result = check(sheet, answer.encode(), "s1", level)
    return result, render_feedback(result, sheet.get_instance("s1"))


@pytest.mark.parametrize(
    "block",
    [
        MARKUP,
        f"`{MARKUP}`",
        Code(MARKUP),
        Bullets([MARKUP]),
        Grid([MARKUP], [[MARKUP]], [(0, 0)], MARKUP),
        Plot(MARKUP, [PlotPoint((ONE, ONE), MARKUP)], [Line(ONE, ONE, ONE, MARKUP)], axes=(MARKUP, MARKUP)),
        Plot(
            "", [], [Line(ONE, ONE, ONE, MARKUP * 3)], [PlotPolygon([(ONE, ONE)], MARKUP * n) for n in (1, 3)]
        ),
        Diagram(MARKUP, [Vertex(MARKUP, "unit", MARKUP, MARKUP)], [Edge(MARKUP, MARKUP, MARKUP)]),
    ],
)
def test_markup_in_any_block_is_escaped(block):
    page = ParsedHtml(render_blocks_html([block]))
    assert MARKUP in page.text
    assert "i" not in page.tags
    assert not page.attribute_names & {"id", "style"}


def test_marked_table_cell_is_highlighted():
    html = render_blocks_html([Grid(["a", "b"], [["1", "2"], ["3", "4"]], [(1, 0)])])
    assert html.count("<mark>") == 1
    assert "<mark>3</mark>" in html


def test_markdown_prompt_has_no_script_or_external_image():
    html = render_markdown_html(
        "*Why* <script>x</script> [a](javascript:x) ![fig](https://example.invalid/f.png)"
    )
    assert ParsedHtml(html).tags == ["p", "em", "a"]
    assert "img" in ParsedHtml(render_markdown_html("![fig](data:image/png;base64,AAAA)")).tags


def test_ungraded_file_shows_its_cause_once_and_no_score():
    result, html = grade_and_render("sheet: other\nq: {weights: [1, 1], bias: -2}")
    text = ParsedHtml(html.partition("<main>")[2]).text
    [finding] = result.findings
    assert not result.is_graded
    assert text.count(finding.message.replace("`", "")) == 1
    assert format_total(result) in text
    assert "0 /" not in text


def test_result_shows_all_of_its_fields():
    result = ExerciseResult(
        id="q",
        kind="k",
        status="partial",
        score=ONE / 3,
        max_score=ONE,
        grading_findings=[Finding("sign", "Wrong sign.", blocks=["Row 2."], spoiler=["It is 7."], line=4)],
        comment="Nearly <b>",
        normalized_answer="w: 1",
        solution=["Add them."],
    )
    html = render_result_html(result)
    text = ParsedHtml(html).text
    assert 'class="status partial"' in html
    for expected in ("0.33 / 1", "4 Wrong sign.", "Row 2.", "It is 7.", "Nearly <b>", "w: 1"):
        assert expected in text
    assert text.endswith("Add them.")


@pytest.mark.parametrize(("bias", "level"), [(-2, "hint"), (-1, "hint"), (-1, "score")])
def test_answer_is_plotted_once(bias, level):
    _, html = grade_and_render(f"q: {{weights: [1, 1], bias: {bias}}}", level)
    assert html.partition('class="result"')[2].count("<figure") == 1


def test_level_format_does_not_reveal_correctness():
    correct, wrong = (
        ParsedHtml(grade_and_render(f"q: {{weights: [1, 1], bias: {bias}}}", "format")[1]).text
        for bias in (-1.5, -0.5)
    )
    assert correct == wrong.replace("bias: -0.5", "bias: -1.5")


def test_unreadable_part_is_shown_as_typed():
    sheet = build_sheet("lgg/terms", '{terms: ["f(a)", "f(b)"], ask: [lgg, substitution]}')
    [result] = check(sheet, b"q:\n  lgg: f(X)\n  substitution: X/{a, b", None, "score").exercises
    assert "substitution: X/{a, b" in ParsedHtml(render_result_html(result)).text


def test_huge_answer_is_truncated():
    _, html = grade_and_render("q: " + "x" * 1_000_000)
    assert len(html) < 50_000
