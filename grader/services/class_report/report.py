"""Renders the class report."""

from collections.abc import Callable, Sequence
from functools import cache
from urllib.parse import quote

lazy from markupsafe import Markup

from grader.services.class_report.statistics import MAX_LISTED, ClassStatistics
from grader.services.overrides import UnmatchedInput, get_overrides_path
from grader.sheets.sheet import Sheet
from grader.storage.filenames import make_safe_filename
lazy from grader.render.html import get_environment
lazy from grader.render.markup import build_markup, escape_text


def render_class_report(
    sheet: Sheet,
    statistics: ClassStatistics,
    unmatched_inputs: Sequence[UnmatchedInput] = (),
    ignored_files: Sequence[str] = (),
    pages_directory: str | None = None,
    template: str = "report.html",
    build_console_link: Callable[..., str] | None = None,
) -> str:
    """Return the report as a page, or as a fragment if `template` is `report_body.html`.

    Student ids link to their feedback pages if the relative `pages_directory` is given. In the console they
    link to its pages, whose URLs `build_console_link(page, **query)` returns.
    """

    @cache
    def render_link(student: str) -> str:
        if build_console_link:
            return build_markup(t'<a href="{build_console_link("student", student=student)}">{student}</a>')
        if pages_directory is None:
            return escape_text(student)
        filename = quote(make_safe_filename(student))
        return f'<a href="{pages_directory}/{filename}.html">{escape_text(student)}</a>'

    return (
        get_environment(__package__)
        .get_template(template)
        .render(
            sheet=sheet,
            resources=sheet.resources,
            overrides_filename=get_overrides_path(sheet).name,
            statistics=statistics,
            distribution=statistics.compute_distribution(),
            unmatched_inputs=unmatched_inputs,
            ignored_files=ignored_files,
            render_links=lambda students: Markup(", ".join(map(render_link, students))),
            console_link=build_console_link,
            max_listed=MAX_LISTED,
        )
    )


def load_report_stylesheet() -> str:
    """Return the CSS that the report needs beyond that of every page."""
    return get_environment(__package__).get_template("report.css").render()
