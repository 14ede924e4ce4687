"""Self-contained HTML pages, and the fragments that they are made of."""

from grader.render.html.blocks import render_blocks_html
from grader.render.html.fragments import render_question_html, render_result_html
from grader.render.html.markdown import render_markdown_html
from grader.render.html.text import render_inline_html
lazy from grader.render.html.environment import get_environment, load_stylesheet
lazy from grader.render.html.pages import render_feedback, render_key, render_questions

__all__ = [
    "get_environment",
    "load_stylesheet",
    "render_blocks_html",
    "render_feedback",
    "render_inline_html",
    "render_key",
    "render_markdown_html",
    "render_question_html",
    "render_questions",
    "render_result_html",
]
