"""Whatever a message or a block holds, a Markdown parser gives back the same text and no markup."""

import html
import re
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from grader.api import Bullets, Code, Finding, Grid
from grader.grading.results import ExerciseResult, Result
from grader.render.markdown import render_markdown

TOKENS = [*"`*_\\|#-+=>~![]()<&;:1. \n", "```", "<b>", "&lt;", "x", "---", "    "]
texts = st.lists(st.sampled_from(TOKENS), min_size=1, max_size=10).map("".join).filter(str.strip)
parser = MarkdownIt("commonmark", {"html": True}).enable(["table", "strikethrough"])


def render_page(text):
    blocks = [text, Code(text), Bullets([text]), Grid([text, "b"], [[text, "d"]], caption=text)]
    finding = Finding("code", text, blocks=blocks)
    exercise = ExerciseResult(
        "q", "kind", "wrong", Fraction(0), Fraction(1), read_errors=[finding], normalized_answer=text
    )
    return parser.render(render_markdown(Result("sheet", "Title", None, [exercise], level="hint")))


def list_tags(rendered):
    return [tag for tag in re.findall(r"<(/?\w+)", rendered) if tag.lstrip("/") != "code"]


def strip_whitespace(text):
    return re.sub(r"[\s`]", "", text)


@given(texts)
def test_markdown_preserves_text_and_adds_no_markup(text):
    plain, rendered = render_page("MARK"), render_page(text)
    assert list_tags(rendered) == list_tags(plain)
    words = [html.unescape(re.sub(r"<[^>]*>", "", page)) for page in (rendered, plain)]
    assert strip_whitespace(words[0]) == strip_whitespace(words[1].replace("MARK", text))
