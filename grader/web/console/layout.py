"""What all pages of the console share: the navigation, links, and the choice of a sheet."""

from collections.abc import Mapping
from datetime import UTC, datetime
from urllib.parse import urlencode

from flask import request
from msgspec import Struct

from grader.render.html import get_environment
from grader.sheets.sheet import Sheet
from grader.web.course.served_sheet import ServedSheet
from grader.web.course.staff_view import StaffView
from grader.web.routes.context import get_app_context


class NavigationEntry(Struct, frozen=True):
    """A link in the top bar. It only hides a page from tutors: the page itself must refuse them."""

    page: str
    label: str
    is_for_tutors: bool = True
    is_for_owner_only: bool = False


NAVIGATION = (
    NavigationEntry("overview", "Overview"),
    NavigationEntry("marking", "Marking"),
    NavigationEntry("scripts", "Scripts"),
    NavigationEntry("students", "Students"),
    NavigationEntry("report", "Report"),
    NavigationEntry("term", "Marks"),
    NavigationEntry("outbox", "Gradebook"),
    NavigationEntry("sheet-settings", "Settings", is_for_tutors=False),
    NavigationEntry("people", "People", is_for_owner_only=True),
)


def build_link(page: str, **query: object) -> str:
    """Return the relative URL of a page or an action, without the parameters that are None."""
    return "?" + urlencode(
        {"page": page} | {name: value for name, value in query.items() if value is not None}
    )


def get_requested_sheet(staff: StaffView) -> ServedSheet:
    """Return the sheet that the query names, or else the first."""
    name = request.args.get("sheet")
    return staff.get_sheet(name) if name else staff.list_sheets()[0]


def format_local_time(time: datetime, sheet: Sheet) -> str:
    """Format `time` in the time zone of the due time of `sheet`."""
    local_time = time.astimezone(sheet.settings.due.tzinfo if sheet.settings.due else UTC)
    return f"{local_time.day} {local_time:%b %Y, %H:%M %Z}"


def render_page(name: str, staff: StaffView, variables: Mapping[str, object]) -> str:
    """Render the template `NAME.html`."""
    has_papers = any(served.sheet.variant_store.paper_owners for served in staff.list_sheets())
    hidden_pages = {"scripts": not has_papers, "outbox": not get_app_context().lti}
    shared = {
        "page": name,
        "staff": staff,
        "query": request.args,
        "navigation": [entry for entry in NAVIGATION if not hidden_pages.get(entry.page)],
        "link": build_link,
        "format_time": format_local_time,
    }
    if isinstance(served := variables.get("served"), ServedSheet):
        shared["resources"] = served.sheet.resources
    environment = get_environment(
        "grader.web.console", "grader.services.class_report", "grader.services.term"
    )
    return environment.get_template(f"{name}.html").render(shared, **variables)
