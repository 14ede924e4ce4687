"""Sends each released total to the gradebook.

The outbox is the difference between the current totals and the confirmed deliveries. Both follow from the
database, so no change of a mark has to be queued, and none can be lost or overtaken by an older one.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import replace
from datetime import timedelta
from threading import Lock

from msgspec import Struct

from grader.policy.schedule import compute_schedule
from grader.storage import lti as tables
from grader.storage.lti import Activity, Delivery
from grader.storage.students import EnrolledStudent
from grader.web.course.course import Course
from grader.web.course.served_sheet import ServedSheet
from grader.web.lti.protocol.errors import LtiError, PlatformError
from grader.web.lti.registry import PlatformRegistry
from grader.web.lti.release import Hold, Score, select_score
from grader.web.lti.retries import Failure, record_failure

_MIN_TIMESTAMP_STEP = timedelta(seconds=1)
"""Moodle compares whole seconds."""
_BATCH_SIZE = 200
"""The totals are read again after this many requests, so that a slow platform gets no outdated ones."""
_OUTAGE_STATUSES = (None, 401, 429, 502, 503, 504)
"""These failures are not about one student."""
_logger = logging.getLogger(__name__)


class OutboxEntry(Struct, frozen=True):
    """One student's total for one activity, and what was last sent."""

    activity: Activity
    student: EnrolledStudent
    total: Score | Hold
    delivery: Delivery | None

    @property
    def key(self) -> tuple[int, str]:
        return self.activity.id, self.student.id

    @property
    def is_delivered(self) -> bool:
        sent = self.delivery
        return bool(sent and sent.is_confirmed and self.total == Score(sent.score, sent.max_score))


class Outbox:
    """Thread-safe. Failures are in memory only, so a restart repeats every unsent score at once."""

    def __init__(self, course: Course, registry: PlatformRegistry) -> None:
        self._course, self._registry, self._sending_lock = course, registry, Lock()
        self._deliveries = tables.list_deliveries(course.database)
        self._failures: dict[tuple[int, str], Failure] = {}
        self._outages: dict[int, Failure] = {}
        """By activity id, not by platform, so that one broken course delays no other."""

    def list_entries(
        self, activity: Activity, served: ServedSheet, students: Sequence[EnrolledStudent]
    ) -> list[OutboxEntry]:
        """Return the entry of each of `students`."""
        now = self._course.clock()
        terms = served.overrides.list_student_terms(student.id for student in students)
        results = served.list_results(students)
        # A row with an error may be a manual mark or an extension, without which a total would be too low.
        has_errors = served.overrides.get_overrides().errors or served.overrides.load_error
        return [
            OutboxEntry(
                activity,
                current.student,
                Hold.OVERRIDES_ERROR if has_errors else select_score(current, schedule, now),
                self._deliveries.get((activity.id, current.student.id)),
            )
            for current, (schedule, _) in zip(results, terms, strict=True)
        ]

    def find_failure(self, entry: OutboxEntry) -> Failure | None:
        """Return the failure that delays `entry`."""
        failures = self._failures.get(entry.key), self._outages.get(entry.activity.id)
        return max(filter(None, failures), key=lambda failure: failure.retry_time, default=None)

    def send_scores(self) -> None:
        """Send every score that is due, once."""
        with self._sending_lock:
            attempted_keys: set[tuple[int, str]] = set()
            while entries := [entry for entry in self._find_due_entries() if entry.key not in attempted_keys]:
                # One that always times out goes last, where it blocks no other.
                for entry in sorted(entries, key=self._count_failures)[:_BATCH_SIZE]:
                    attempted_keys.add(entry.key)
                    if isinstance(entry.total, Score) and self._is_due(entry):
                        self._send_score(entry, entry.total)

    def resend_scores(self, activity: Activity, students: Sequence[EnrolledStudent]) -> None:
        """Make the next `send_scores` send the totals of `students`, whatever was sent or has failed."""
        with self._course.database.transaction():
            for key in ((activity.id, student.id) for student in students):
                self._failures.pop(key, None)
                if delivery := self._deliveries.get(key):
                    self._save_delivery(key, replace(delivery, is_confirmed=False))
        self._outages.pop(activity.id, None)

    def _find_due_entries(self) -> Iterator[OutboxEntry]:
        database, students_by_group = self._course.database, defaultdict(list)
        activities, lti_courses = tables.list_activities(database), tables.list_courses(database)
        for student in self._course.list_students():
            if student.is_external:
                students_by_group[student.groups[0]].append(student)
        for activity in activities:
            served = self._course.find_sheet(activity.sheet_name)
            if activity.line_item_url and served and self._may_have_released(served):
                students = students_by_group[lti_courses[activity.course_id].group_name]
                yield from filter(self._is_due, self.list_entries(activity, served, students))

    def _may_have_released(self, served: ServedSheet) -> bool:
        """No student's release precedes the sheet's."""
        return compute_schedule(served.sheet.settings).get_feedback_level(self._course.clock()) != "format"

    def _count_failures(self, entry: OutboxEntry) -> int:
        failure = self._failures.get(entry.key)
        return failure.count if failure else 0

    def _is_due(self, entry: OutboxEntry) -> bool:
        if isinstance(entry.total, Hold) or entry.is_delivered:
            return False
        failure = self.find_failure(entry)
        return not failure or self._course.clock() >= failure.retry_time

    def _send_score(self, entry: OutboxEntry, total: Score) -> None:
        database, timestamp = self._course.database, self._course.clock()
        if entry.delivery:
            # It always increases, so that the platform refuses an earlier request that arrives late.
            timestamp = max(timestamp, entry.delivery.time + _MIN_TIMESTAMP_STEP)
        delivery = Delivery(timestamp, total.score, total.max_score, is_confirmed=False)
        # Before the request, since the platform may apply it although no response arrives.
        with database.transaction(waits_for_disk=False):
            self._save_delivery(entry.key, delivery)
        issuer, client_id, user_id = tables.get_recipient(database, entry.student.id)
        try:
            client = self._registry.find_client(issuer, client_id)
            client.post_score(entry.activity.line_item_url, user_id, total.score, total.max_score, timestamp)
        except LtiError as error:
            self._record_error(entry, error)
            return
        with database.transaction(waits_for_disk=False):
            self._save_delivery(entry.key, replace(delivery, is_confirmed=True))
        self._failures.pop(entry.key, None)
        self._outages.pop(entry.activity.id, None)

    def _save_delivery(self, key: tuple[int, str], delivery: Delivery) -> None:
        tables.save_delivery(self._course.database, *key, delivery)
        self._deliveries[key] = delivery

    def _record_error(self, entry: OutboxEntry, error: LtiError) -> None:
        now, detail, activity_id = self._course.clock(), str(error), entry.activity.id
        if not self.find_failure(entry):
            _logger.warning("The score of %s was not sent, and is repeated. %r", entry.student.id, detail)
        self._failures[entry.key] = record_failure(self._failures.get(entry.key), detail, now)
        if not isinstance(error, PlatformError) or error.response_status in _OUTAGE_STATUSES:
            self._outages[activity_id] = record_failure(self._outages.get(activity_id), detail, now)
        else:
            self._outages.pop(activity_id, None)
