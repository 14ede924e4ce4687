"""The authenticated user, and what authenticates one."""

from enum import StrEnum
from typing import Protocol

from flask import Request
from msgspec import Struct


class Role(StrEnum):
    """Decides which routes a user may call."""

    PRACTICE = "practice"
    STUDENT = "student"
    TUTOR = "tutor"
    INSTRUCTOR = "instructor"


STAFF_ROLES = (Role.TUTOR, Role.INSTRUCTOR)


class Principal(Struct, frozen=True):
    """`id` is a student's id on the roster, or the name that seeds a practice variant."""

    role: Role
    id: str
    display_name: str
    groups: frozenset[str] | None = None
    """The groups whose students a member of staff may see. None means all students."""
    sheet_name: str | None = None
    """The only sheet that a student may open, since their LMS decides which are available. None means all."""

    def may_open_sheet(self, name: str) -> bool:
        """Return False if the user is limited to another sheet."""
        return self.sheet_name in (None, name)


class Authenticator(Protocol):
    """One way of identifying users."""

    def authenticate(self, request: Request) -> Principal:
        """Return the user who sent `request`, or raise an `HTTPException`."""
