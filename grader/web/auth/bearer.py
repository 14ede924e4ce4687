"""Students and staff, identified by the token of their personal link."""

from flask import Request
from werkzeug.exceptions import Unauthorized

from grader.storage.access_tokens import INSTRUCTOR, find_user_key
from grader.web import messages
from grader.web.auth.principal import Principal, Role
from grader.web.course.course import Course


class BearerAuthenticator:
    """Looks up every token in the database, so that a revocation applies at once."""

    def __init__(self, course: Course) -> None:
        self._course = course

    def authenticate(self, request: Request) -> Principal:
        """Return the user whose token is in the Authorization header, if they are in the course."""
        token = request.headers.get("Authorization", "").partition(" ")[2]
        if not token:
            raise Unauthorized(messages.LINK_MISSING)
        user_key = find_user_key(self._course.database, token)
        if user_key == INSTRUCTOR:
            return Principal(Role.INSTRUCTOR, INSTRUCTOR, messages.INSTRUCTOR)
        if user_key and (member := self._course.find_staff_member(user_key)):
            role = Role.INSTRUCTOR if member.is_instructor else Role.TUTOR
            return Principal(role, user_key, member.display_name, member.groups)
        # With a source, answers that a student stored would not be graded.
        if user_key and not self._course.source and (student := self._course.find_student(user_key)):
            return Principal(Role.STUDENT, student.id, student.display_name)
        raise Unauthorized(messages.LINK_INVALID)
