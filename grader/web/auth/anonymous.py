"""Practice users, who differ only in the variant that they choose."""

import re

from flask import Request
from werkzeug.exceptions import BadRequest

from grader.web import messages
from grader.web.auth.principal import Principal, Role

_ID_PREFIX = "practice "
"""Keeps a variant number from giving a real student's problems. Downloaded answer files store it."""


class AnonymousAuthenticator:
    """Accepts everybody."""

    def authenticate(self, request: Request) -> Principal:
        """Return the practice user of the variant in the query."""
        user_id = _ID_PREFIX + request.args.get("variant", "1")
        if parse_practice_variant(user_id) is None:
            raise BadRequest(messages.INVALID_VARIANT)
        return Principal(Role.PRACTICE, user_id, messages.PRACTICE)


def parse_practice_variant(user_id: str) -> str | None:
    """Return the variant number in `user_id`, or None if it is not the id of a practice user."""
    match = re.fullmatch(f"{_ID_PREFIX}([0-9]{{1,9}})", user_id)
    return match[1] if match else None
