"""The bearer tokens that launches give out. A user may have several, and each expires."""

import secrets
from datetime import timedelta

import msgspec
from flask import Request
from werkzeug.exceptions import Unauthorized

from grader.storage.lti import add_session, find_session
from grader.web.auth.bearer import BearerAuthenticator
from grader.web.auth.principal import Principal, Role
from grader.web.course.course import Course
from grader.web.lti import messages

SESSION_LIFETIME = timedelta(hours=24)
_TOKEN_PREFIX = "lti"
"""No token of a personal link, which is hexadecimal, starts with it."""


def create_session(course: Course, principal: Principal) -> str:
    """Return a new token for `principal`."""
    token, now = _TOKEN_PREFIX + secrets.token_hex(24), course.clock()
    with course.database.transaction(waits_for_disk=False):
        add_session(course.database, token, msgspec.json.encode(principal), now, now + SESSION_LIFETIME)
    return token


class SessionAuthenticator:
    """Accepts the token of a launch, and that of a personal link."""

    def __init__(self, course: Course) -> None:
        self._course, self._link_authenticator = course, BearerAuthenticator(course)

    def authenticate(self, request: Request) -> Principal:
        """Return the user whose token is in the Authorization header."""
        token = request.headers.get("Authorization", "").partition(" ")[2]
        if token and not token.startswith(_TOKEN_PREFIX):
            return self._link_authenticator.authenticate(request)
        if stored := find_session(self._course.database, token, self._course.clock()):
            principal = msgspec.json.decode(stored, type=Principal)
            if principal.role is not Role.STUDENT or self._course.find_student(principal.id):
                return principal
        raise Unauthorized(messages.SESSION_EXPIRED if token else messages.TOKEN_MISSING)
