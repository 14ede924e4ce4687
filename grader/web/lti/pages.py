"""The HTML responses of the LTI routes."""

import logging
from collections.abc import Collection

from flask import Response, request

from grader.render.html import get_environment
from grader.render.scores import round_score
from grader.web.console.layout import format_local_time
from grader.web.lti import messages
from grader.web.lti.protocol.deep_linking import (
    build_activity,
    require_deep_linking,
    sign_deep_linking_response,
)
from grader.web.lti.protocol.errors import LtiError
from grader.web.lti.protocol.launch import Launch
from grader.web.lti.protocol.platform import Platform
from grader.web.lti.protocol.urls import get_origin
from grader.web.lti.tool import LtiTool
from grader.web.security import set_content_security_policy

_MAX_DETAIL_LENGTH = 500
_logger = logging.getLogger(__name__)


def render_page(
    template_name: str,
    frame_origins: Collection[str],
    form_targets: Collection[str] = (),
    **variables: object,
) -> Response:
    """Return a page that `frame_origins` may frame, and whose forms may go to `form_targets`."""
    response = Response(get_environment("grader.web.lti").get_template(template_name).render(variables))
    set_content_security_policy(response, frame_origins, form_targets)
    return response


def render_error_page(error: LtiError, frame_origins: Collection[str]) -> Response:
    """Log `error` too, since a browser shows nothing in the frame of an origin that is not registered."""
    detail = str(error)[:_MAX_DETAIL_LENGTH]
    _logger.warning("%s was refused: %r", request.path, detail)
    advice = messages.ADVICE_BY_CODE.get(error.code, messages.TRY_AGAIN)
    is_for_students = request.endpoint != "lti.register_platform"
    response = render_page(
        "error.html", frame_origins, code=error.code, detail=detail, advice=advice if is_for_students else ""
    )
    response.status_code = error.status
    return response


def render_sheet_choice(tool: LtiTool, platform: Platform, launch: Launch) -> Response:
    """Return a form for each sheet, which posts its signed deep linking response to the platform."""
    return_url, choices = require_deep_linking(launch).deep_link_return_url, []
    for served in tool.course.sheets.values():
        sheet, due = served.sheet, served.sheet.settings.due
        max_score = round_score(sheet.max_score)
        activity = build_activity(sheet.name, sheet.title, max_score, tool.launch_url)
        token = sign_deep_linking_response(tool.registry.tool_key, platform, launch, activity)
        choices.append(
            {
                "sheet": sheet,
                "max_score": max_score,
                "due": due and format_local_time(due, sheet),
                "token": token,
            }
        )
    origins = platform.trusted_origins | {get_origin(return_url)}
    return render_page("choose_sheet.html", origins, origins, choices=choices, return_url=return_url)
