"""What the routes share: the application's dependencies, and the authentication of a request."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from flask import Response, current_app, request
from msgspec import Struct
from werkzeug.exceptions import Forbidden, NotFound, Unauthorized

from grader.services.workers.pools import WorkerPool
from grader.web import messages
from grader.web.auth.principal import STAFF_ROLES, Authenticator, Principal, Role
from grader.web.course.course import Clock, Course
from grader.web.course.staff_view import StaffView
from grader.web.rate_limits import RateLimiter
from grader.web.responses import encode_response
from grader.web.services.protocol import SheetService
lazy from grader.web.lti.tool import LtiTool  # It needs the extra `lti`.

EXTENSION_NAME = "grader"
_BYTES_PER_TOKEN = 128 * 1024


@dataclass(frozen=True, kw_only=True)
class AppContext:
    """The dependencies of the routes: either a `course`, or `practice_services` by sheet name."""

    authenticator: Authenticator
    course: Course | None = None
    lti: LtiTool | None = None
    practice_services: Mapping[str, SheetService] = frozendict()
    pool: WorkerPool
    clock: Clock
    user_limiter: RateLimiter = field(
        default_factory=lambda: RateLimiter(rate=10, burst=100, max_running=1, max_waiting=3)
    )
    # A whole lecture hall may share one address.
    address_limiter: RateLimiter = field(
        default_factory=lambda: RateLimiter(rate=200, burst=1000, max_running=4, max_waiting=28)
    )
    # A console page sends several requests at once, and loads the next answer in advance.
    staff_limiter: RateLimiter = field(
        default_factory=lambda: RateLimiter(rate=50, burst=500, max_running=3, max_waiting=8)
    )

    @property
    def sheet_services(self) -> Mapping[str, SheetService]:
        if self.course is None:
            return self.practice_services
        return {name: sheet.service for name, sheet in self.course.sheets.items()}


class RequestContext(Struct, frozen=True):
    """`now` is when the request arrived, before any wait for the rate limiter."""

    app: AppContext
    principal: Principal
    now: datetime

    def get_sheet_service(self) -> SheetService:
        """Return the service of the sheet that the query names."""
        name = request.args.get("sheet", "")
        if self.app.course:
            return self.app.course.get_sheet(name).service
        if name not in self.app.practice_services:
            raise NotFound(messages.UNKNOWN_SHEET)
        return self.app.practice_services[name]

    def get_staff_view(self) -> StaffView:
        """Return the students of the principal, who must be a member of staff."""
        assert self.app.course and self.principal.role in STAFF_ROLES
        return StaffView(self.app.course, self.principal, self.now)


def get_app_context() -> AppContext:
    """Return the dependencies of the application that handles the current request."""
    app: AppContext = current_app.extensions[EXTENSION_NAME]
    return app


@contextmanager
def authorize_request(*roles: Role) -> Iterator[RequestContext]:
    """Authenticate the current request, require one of `roles`, and hold its rate limit."""
    app = get_app_context()
    now = app.clock()
    try:
        principal = app.authenticator.authenticate(request)
    except Unauthorized:
        with _acquire_rate_limit(app, None):
            raise
    with _acquire_rate_limit(app, principal):
        if principal.role not in roles:
            raise Forbidden(messages.WRONG_ROLE)
        if not all(map(principal.may_open_sheet, request.args.getlist("sheet"))):
            raise NotFound(messages.UNKNOWN_SHEET)
        yield RequestContext(app, principal, now)


@contextmanager
def authorize_staff() -> Iterator[StaffView]:
    """Like `authorize_request` for a member of staff, who gets only the students of their groups."""
    with authorize_request(*STAFF_ROLES) as context:
        yield context.get_staff_view()


def make_json_response(body: Struct, status: int = 200) -> Response:
    """Encode a struct of `grader.web.responses`."""
    return Response(encode_response(body), status, mimetype="application/json")


def _acquire_rate_limit(app: AppContext, principal: Principal | None) -> AbstractContextManager[None]:
    cost = 1 + (request.content_length or 0) // _BYTES_PER_TOKEN
    if principal is None or principal.role is Role.PRACTICE:
        return app.address_limiter.acquire(request.remote_addr or "", cost)
    limiter = app.staff_limiter if principal.role in STAFF_ROLES else app.user_limiter
    return limiter.acquire(principal.id, cost)
