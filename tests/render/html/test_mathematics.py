"""A kind's `Math`, and the LaTeX of an instructor's text."""

import pickle
from html import unescape
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.api import Grid, Markdown, Math, Message, join_sentences, listing, typeset
from grader.render.html import render_blocks_html, render_inline_html, render_markdown_html
from grader.render.html.mathml import convert_latex
from grader.render.math_spans import find_math_spans
from grader.render.text import render_text
from grader.sheets.resources import SheetResources
from grader.toolkit.boolean.formula import parse_formula
from grader.toolkit.boolean.typesetting import typeset_formula

X1 = "<math><msub><mi>x</mi><mn>1</mn></msub></math>"


def test_math_is_typeset_in_nested_messages_and_listings():
    names = listing(map(typeset, ["x1", "x2", "x3", "x4"]))
    message = join_sentences("<b>", Message("{count:,} of {names}.", count=1000, names=names))
    html = render_inline_html(pickle.loads(pickle.dumps(message)))
    assert message == "<b> 1,000 of x1, x2, x3 and x4."
    assert html.startswith(f"&lt;b&gt; 1,000 of {X1}, ")
    assert html.count("<math>") == 4


def test_equal_text_without_math_is_not_typeset():
    assert [render_inline_html(text) for text in ("x1", typeset("x1"), "x1")] == ["x1", X1, "x1"]


def test_math_between_backticks_is_code():
    assert render_inline_html(Message("`{name}`", name=typeset("x1"))) == "<code>x1</code>"


def test_math_block_is_displayed_and_cells_are_inline():
    html = render_blocks_html([typeset("x1"), Grid([typeset("x1")], [[typeset("x1")]])])
    assert (html.count('<math display="block">'), html.count(X1)) == (1, 2)


def test_math_with_invalid_latex_shows_its_text():
    assert render_inline_html(Math("a<b", r"\frac{")) == "a&lt;b"


def test_dollars_in_a_message_are_text():
    assert render_blocks_html([Message("{answer}", answer="$x_1$")]) == "<p>$x_1$</p>"


@given(st.text("x1w0ηΔ_^/.-−+·≥<=>() \\{}#$%&~", max_size=12).filter(lambda text: text.count("^") < 2))
def test_typeset_returns_valid_latex(text):
    assert convert_latex(typeset(text).latex).startswith("<math")


@pytest.mark.parametrize("text", ["A or B and not C", "not (A -> B) <-> C", "(A nand B) nor (C xor A xor B)"])
def test_typeset_formula_parses_to_the_same_operators(text):
    formulas = parse_formula(text), parse_formula(typeset_formula(parse_formula(text)).latex)
    expected, actual = ([(node.operator, node.name) for node in formula.nodes] for formula in formulas)
    assert actual == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$w^*$ and $b^*$", ["w^*", "b^*"]),
        ("$5 and $6, or $5-$6", []),
        ("5$ and 6$, or 5 $ and 6 $", []),
        ("It costs $5, and $x$ costs $6.", ["x"]),
        (r"\$a$ `$b$` ``$c`$`` https://example.org/$d$e [f]($g$)", []),
        ("```\n$a$\n```\n$b$", ["b"]),
        ("$a\n\nb$", []),
        (r"$ x^2 $, $\pm$1, $a\$b$", [" x^2 ", r"\pm", r"a\$b"]),
        ("$$a$$ and $$b$$.", ["a", "b"]),
        ("$a$$b$", ["a", "b"]),
        (r"$\text{if $x$}$", [r"\text{if $x$}"]),
    ],
)
def test_formulas_are_told_from_other_dollars(text, expected):
    assert [span.latex for span in find_math_spans(text)] == expected


@pytest.mark.parametrize("latex", ["P(a|b)", r"\|x\|", "a_1 * b_2 * c", r"\{a\} \\ [b](c)", "a\n- b\n=\nc"])
@pytest.mark.parametrize("layout", ["Let $@$.", "*$@$*", "- $@$", "| h |\n|-|\n| $@$ |", "Let\n$$@$$\nbe"])
def test_markdown_does_not_alter_a_formula(layout, latex):
    assert convert_latex(latex, is_display="$$" in layout) in render_markdown_html(layout.replace("@", latex))


def test_formula_in_code_or_an_attribute_keeps_its_source():
    html = render_markdown_html('    $a<b$\n\n![$x$](data:image/png;base64,AA "$y$")')
    assert "<code>$a&lt;b$\n</code>" in html
    assert 'alt="$x$" title="$y$"' in html


@given(st.lists(st.sampled_from([*'$`*[]()<>"&\n \\{}x', "$$", "![", r"\text{", "<script>", "\ue000"])))
def test_any_text_gives_well_formed_html_without_a_script(pieces):
    html = render_markdown_html("".join(pieces))
    root = ElementTree.fromstring(f"<div>{html}</div>".replace("<br>", "").replace("<hr>", ""))
    assert root.find(".//script") is None
    assert "\ue000" not in unescape(html)


def test_invalid_macro_does_not_affect_the_others():
    resources = SheetResources(macros={r"\R": r"\mathbb{R}", "a": r"\unknown", "b": r"\a", "c1": "x"})
    html = render_markdown_html(r"$\R$ $\b$", resources)
    assert "ℝ" in html
    assert r"$\b$</code>" in html


@pytest.mark.parametrize("latex", [r"\bar x", r"\overline{AB}", r"\underline{AB}", r"\vec x"])
def test_unreliable_accent_is_left_to_the_stylesheet(latex):
    assert 'class="' in convert_latex(latex)


def test_deeply_nested_formula_is_shown_as_source():
    assert "<math" not in render_markdown_html("$" + "{" * 50_000 + "$")


def test_plain_text_keeps_a_formula_on_one_line():
    formula = "$" + " + ".join("abcdefgh") + "$"
    lines = render_text([Markdown(f"Some words and {formula}", "a")], 24).split("\n")
    assert lines == ["a) Some words and", f"   {formula}"]
