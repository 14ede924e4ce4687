"""The application factory."""

import logging
from collections.abc import Collection, Sequence
from copy import replace

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, NotFound

from grader.services.workers.pools import WorkerPool
from grader.sheets.sheet import Sheet
from grader.storage.errors import InputFileError
from grader.storage.files import MAX_ANSWER_FILE_BYTES
from grader.web import messages
from grader.web.auth.anonymous import AnonymousAuthenticator
from grader.web.auth.bearer import BearerAuthenticator
from grader.web.console.pages import blueprint as console_blueprint
from grader.web.course.course import Clock, Course, get_current_time
from grader.web.languages import install_languages
from grader.web.responses import ErrorResponse
from grader.web.routes import shell, student
from grader.web.routes.context import EXTENSION_NAME, AppContext, make_json_response
from grader.web.routes.static_files import get_static_file
from grader.web.security import add_security_headers, validate_request_host, validate_request_origin
from grader.web.services.practice import PracticeService

# These need the extra `lti`.
lazy from grader.web.lti.routes import blueprint as lti_blueprint
lazy from grader.web.lti.sessions import SessionAuthenticator
lazy from grader.web.lti.tool import LtiTool

_logger = logging.getLogger(__name__)


def build_practice_context(
    sheets: Sequence[Sheet], pool: WorkerPool, clock: Clock = get_current_time
) -> AppContext:
    """Return the dependencies of a server without a roster."""
    return AppContext(
        authenticator=AnonymousAuthenticator(),
        practice_services={sheet.name: PracticeService(sheet, pool) for sheet in sheets},
        pool=pool,
        clock=clock,
    )


def build_submission_context(course: Course) -> AppContext:
    """Return the dependencies of a server that stores marks."""
    return AppContext(
        authenticator=BearerAuthenticator(course), course=course, pool=course.pool, clock=course.clock
    )


def build_lti_context(tool: LtiTool) -> AppContext:
    """Return the dependencies of a server that also takes launches."""
    return replace(
        build_submission_context(tool.course), authenticator=SessionAuthenticator(tool.course), lti=tool
    )


def create_base_app(allowed_hosts: Collection[str]) -> Flask:
    """Return an application with the static files. It answers only if the Host is in `allowed_hosts`."""
    app = Flask("grader.web", static_folder=None)
    app.add_url_rule("/static/<path:filename>", "static", get_static_file)
    app.config["MAX_CONTENT_LENGTH"] = MAX_ANSWER_FILE_BYTES
    app.before_request(lambda: validate_request_host(request, allowed_hosts))
    app.before_request(lambda: validate_request_origin(request))
    app.after_request(add_security_headers)
    return app


def create_app(context: AppContext, allowed_hosts: Collection[str]) -> Flask:
    """Return the WSGI application for students."""
    app = create_base_app(allowed_hosts)
    app.extensions[EXTENSION_NAME] = context
    install_languages(app, lambda: (service.sheet for service in context.sheet_services.values()))
    for error_type in (HTTPException, InputFileError, OSError):
        app.register_error_handler(error_type, _handle_error)
    for blueprint in (shell.blueprint, student.blueprint, console_blueprint):
        app.register_blueprint(blueprint)
    if context.lti:
        app.register_blueprint(lti_blueprint)
    return app


def _handle_error(error: Exception) -> Response:
    if isinstance(error, NotFound) and request.routing_exception and not request.path.startswith("/api/"):
        return shell.render_not_found_page()
    if isinstance(error, HTTPException):
        return make_json_response(ErrorResponse(error.description or error.name), error.code or 500)
    # An error of a file may quote a sheet or name another student, so only the log gets it.
    _logger.error("%s", error)
    return make_json_response(ErrorResponse(messages.SERVER_ERROR), 503)
