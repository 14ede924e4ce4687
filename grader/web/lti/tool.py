"""The state of LTI in a running server."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from threading import Lock

from grader.storage.database import Database
from grader.storage.lti import create_invitation, delete_invitation, is_invitation_valid
from grader.web.course.course import Course
from grader.web.lti.members import MemberSync
from grader.web.lti.outbox import Outbox
from grader.web.lti.protocol.errors import LtiError
from grader.web.lti.protocol.logins import Logins
from grader.web.lti.registry import PlatformRegistry
from grader.web.polling import poll_in_background

INVITATION_LIFETIME = timedelta(days=7)
_POLL_INTERVAL_SECONDS = 2


class LtiTool:
    """Thread-safe. `course.url` is the tool's public address."""

    def __init__(self, course: Course, registry: PlatformRegistry) -> None:
        self.course, self.registry, self.logins = course, registry, Logins()
        self.outbox, self.members = Outbox(course, registry), MemberSync(course, registry)
        self.launch_url = f"{course.url}lti/launch"
        self._invitation_lock = Lock()

    @contextmanager
    def run_background_tasks(self) -> Iterator[None]:
        """Send scores and fetch members until the context is left."""
        with (
            poll_in_background(self.outbox.send_scores, _POLL_INTERVAL_SECONDS),
            poll_in_background(self.members.sync_rosters, _POLL_INTERVAL_SECONDS),
        ):
            yield

    @contextmanager
    def use_invitation(self, token: str) -> Iterator[None]:
        """Require the token of a registration URL, and use it up unless the context raises an exception."""
        database = self.course.database
        with self._invitation_lock:
            if not is_invitation_valid(database, token, self.course.clock()):
                detail = "This registration URL is used, expired or wrong. `--register` prints a new one."
                raise LtiError("invitation", detail)
            yield
            with database.transaction():
                delete_invitation(database, token)


def create_registration_url(database: Database, url: str, now: datetime) -> str:
    """Return a URL that allows one dynamic registration of the server at `url`."""
    with database.transaction():
        return f"{url}lti/register?invitation={create_invitation(database, now + INVITATION_LIFETIME)}"
