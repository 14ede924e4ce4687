"""Configures Jinja, with automatic escaping and translatable text."""

from collections.abc import Callable
from functools import cache, partial
from gettext import NullTranslations
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from grader.messages.catalogs import Catalog
from grader.messages.languages import get_language, get_language_code
from grader.render.html.blocks import render_blocks_html
from grader.render.html.fragments import (
    render_findings_html,
    render_heading_html,
    render_question_html,
    render_result_html,
    render_status_html,
    render_stem_html,
)
from grader.render.html.markdown import render_markdown_html
from grader.render.html.text import render_inline_html
from grader.render.markup import escape_text
from grader.render.scores import format_points, format_score, format_total, round_score
from grader.sheets.resources import NO_RESOURCES


@cache
def get_environment(*packages: str) -> Environment:
    """Return an environment that also loads from `templates/` in each of `packages`."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(name) for name in (*packages, "grader.render.html")]),
        autoescape=True,
        extensions=["jinja2.ext.i18n"],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.install_gettext_callables(  # type: ignore[attr-defined]
        lambda text: _get_catalog().gettext(text),
        lambda singular, plural, count: _get_catalog().ngettext(singular, plural, count),
        newstyle=True,
    )
    environment.policies["ext.i18n.trimmed"] = True
    environment.filters |= {
        "text": escape_text,
        "inline": render_inline_html,
        "markdown": _pass_resources(render_markdown_html),
        "inline_markdown": _pass_resources(partial(render_markdown_html, is_inline=True)),
        "blocks": _pass_resources(render_blocks_html),
        "question": _pass_resources(render_question_html),
        "stem": _pass_resources(render_stem_html),
        "heading": _pass_resources(render_heading_html),
        "findings": _pass_resources(render_findings_html),
        "status": render_status_html,
        "result": _pass_resources(render_result_html),
        "rounded": round_score,
        "points": format_points,
        "marks": format_score,
        "summary": format_total,
    }
    environment.globals["stylesheet"] = load_stylesheet
    environment.globals["language_code"] = get_language_code
    environment.globals["browser_catalog"] = _export_browser_catalog
    return environment


def _get_catalog() -> NullTranslations:
    language = get_language()
    return language.catalog if language else NullTranslations()


def _export_browser_catalog() -> dict[str, object] | None:
    catalog = _get_catalog()
    return catalog.export_browser_text() if isinstance(catalog, Catalog) else None


def _pass_resources(render: Callable[..., Markup]) -> Callable[..., Markup]:
    """Return a filter that calls `render` with the template's variable `resources`."""

    @pass_context
    def apply_filter(context: Context, value: object, **options: object) -> Markup:
        return render(value, context.get("resources", NO_RESOURCES), **options)

    return apply_filter


@cache
def load_stylesheet() -> Markup:
    """Return the CSS that all pages share."""
    return Markup(files("grader.render.html").joinpath("templates/style.css").read_text("utf-8"))
