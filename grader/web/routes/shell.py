"""The one HTML page, which holds nobody's data, its stylesheets, and the list of sheets."""

from flask import Blueprint, Response, request

from grader.render.html import get_environment, load_stylesheet, render_markdown_html
from grader.services.class_report.report import load_report_stylesheet
from grader.sheets.sheet import Sheet
from grader.web.auth.principal import Role
from grader.web.responses import HomeResponse, SheetSummary
from grader.web.routes.context import authorize_request, make_json_response

blueprint = Blueprint("shell", __name__)


@blueprint.get("/")
def get_page() -> str:
    """Return the page that loads the browser code."""
    return get_environment("grader.web").get_template("app.html").render()


def render_not_found_page() -> Response:
    """Return the page for a mistyped address. Its URLs are relative, since a proxy may add a path prefix."""
    root_url = "../" * (request.path.count("/") - 1) or "./"
    template = get_environment("grader.web").get_template("not_found.html")
    return Response(template.render(root_url=root_url), 404)


@blueprint.get("/style.css")
def get_stylesheet() -> Response:
    """Return the CSS that the page shares with handouts."""
    return Response(load_stylesheet(), mimetype="text/css")


@blueprint.get("/report.css")
def get_report_stylesheet() -> Response:
    """Return the CSS of the class report."""
    return Response(load_report_stylesheet(), mimetype="text/css")


@blueprint.get("/api/home")
def get_home() -> Response:
    """Return the user and the sheets."""
    with authorize_request(*Role) as context:
        sheets = [service.sheet for service in context.app.sheet_services.values()]
        summaries = [
            _summarize_sheet(sheet) for sheet in sheets if context.principal.may_open_sheet(sheet.name)
        ]
        return make_json_response(
            HomeResponse(context.principal.role, context.principal.display_name, summaries)
        )


def _summarize_sheet(sheet: Sheet) -> SheetSummary:
    title_html = render_markdown_html(sheet.title, sheet.resources, is_inline=True)
    return SheetSummary(sheet.name, sheet.title, title_html, sheet.has_variants)
