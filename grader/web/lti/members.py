"""Keeps each course's roster equal to the platform's list of members."""

import logging
from datetime import datetime, timedelta
from threading import Lock

from grader.storage.errors import InputFileError
from grader.storage.lti import LtiCourse, list_courses
from grader.web.course.course import Course
from grader.web.lti.enrollment import apply_members
from grader.web.lti.protocol.errors import LtiError
from grader.web.lti.registry import PlatformRegistry
from grader.web.lti.retries import Failure, record_failure

SYNC_INTERVAL = timedelta(hours=6)
_logger = logging.getLogger(__name__)


class MemberSync:
    """`sync_times` and `failures` are keyed by course id."""

    def __init__(self, course: Course, registry: PlatformRegistry) -> None:
        self._course, self._registry, self._lock = course, registry, Lock()
        self.sync_times: dict[str, datetime] = {}
        self.failures: dict[str, Failure] = {}
        self._requested_ids: set[str] = set()

    def request_sync(self, course_id: str) -> None:
        """Make the next `sync_rosters` fetch the members of a course."""
        self._requested_ids.add(course_id)

    def sync_rosters(self) -> None:
        """Fetch the members of each course that is due."""
        with self._lock:
            for lti_course in list_courses(self._course.database).values():
                if lti_course.members_url and self._is_due(lti_course.id, self._course.clock()):
                    self._requested_ids.discard(lti_course.id)
                    self._sync_roster(lti_course)

    def _is_due(self, course_id: str, now: datetime) -> bool:
        if course_id in self._requested_ids:
            return True
        if failure := self.failures.get(course_id):
            return now >= failure.retry_time
        return course_id not in self.sync_times or now >= self.sync_times[course_id] + SYNC_INTERVAL

    def _sync_roster(self, lti_course: LtiCourse) -> None:
        try:
            client = self._registry.find_client(lti_course.issuer, lti_course.client_id)
            apply_members(self._course, lti_course, client.fetch_members(lti_course.members_url))
        except (LtiError, InputFileError, OSError) as error:
            if not (previous := self.failures.get(lti_course.id)):
                _logger.warning("The members of %s cannot be fetched. %r", lti_course.group_name, str(error))
            # The error of a file may name a student of another course.
            detail = str(error) if isinstance(error, LtiError) else "The server's log has the cause."
            self.failures[lti_course.id] = record_failure(previous, detail, self._course.clock())
            return
        self.sync_times[lti_course.id] = self._course.clock()
        self.failures.pop(lti_course.id, None)
