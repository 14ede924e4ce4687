"""Registers the pages and actions of the console as routes that only staff can call."""

from collections.abc import Callable, Mapping, Sequence

from flask import Blueprint, Response, request
from msgspec import DecodeError, Struct
from msgspec.json import decode
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import BadRequest

from grader.web.console.layout import render_page
from grader.web.course.staff_view import StaffView
from grader.web.routes.context import authorize_staff, make_json_response

blueprint = Blueprint("console", __name__, url_prefix="/api/console")


class File(Struct, frozen=True):
    """An upload or a download. JSON has `content` in Base64."""

    name: str
    content: bytes


class Form(MultiDict[str, str]):
    """The fields of a posted form. Reading a missing one with `[]` is a 400."""

    def __init__(self, fields: Sequence[tuple[str, str | File]]) -> None:
        super().__init__([(name, value) for name, value in fields if isinstance(value, str)])
        self.files = {name: value for name, value in fields if isinstance(value, File)}


class ActionResponse(Struct, frozen=True):
    """The browser shows `message`, saves `download`, and opens `url`, or else loads its page again."""

    message: str = ""
    url: str = ""
    download: File | None = None
    is_persistent: bool = False
    """Whether `message` stays until it is dismissed."""
    keeps_draft: bool = False
    """Whether what was typed in the form is still unsaved."""


class PageResponse(Struct, frozen=True):
    """The content of the document's body."""

    html: str


type PageFunction = Callable[[StaffView], Mapping[str, object]]
type ActionFunction = Callable[[StaffView, Form], ActionResponse]


def register_page(name: str) -> Callable[[PageFunction], PageFunction]:
    """Serve `?page=NAME` from the template `NAME.html`, with the variables that the function returns."""

    def register(get_variables: PageFunction) -> PageFunction:
        @blueprint.get(f"/{name}", endpoint=f"get-{name}")
        def get_page() -> Response:
            with authorize_staff() as staff:
                return make_json_response(PageResponse(render_page(name, staff, get_variables(staff))))

        return get_variables

    return register


def register_action(name: str) -> Callable[[ActionFunction], ActionFunction]:
    """Call the function with each form that is posted to `?page=NAME`."""

    def register(run_action: ActionFunction) -> ActionFunction:
        @blueprint.post(f"/{name}", endpoint=f"post-{name}")
        def post_form() -> Response:
            with authorize_staff() as staff:
                return make_json_response(run_action(staff, _read_form()))

        return run_action

    return register


def _read_form() -> Form:
    try:
        return Form(decode(request.get_data(), type=list[tuple[str, str | File]]))
    except (DecodeError, UnicodeError) as error:
        raise BadRequest(f"The body must be a JSON list of [name, value] pairs: {error}") from None
