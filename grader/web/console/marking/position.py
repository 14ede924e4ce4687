"""Where a marker is in the queue, as the URL states it, and where they go next."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from flask import current_app, request
from werkzeug.exceptions import NotFound

from grader.grading.exercise import Exercise
from grader.policy.manual_marks import WHOLE_SHEET
from grader.web import messages
from grader.web.console.layout import build_link, get_requested_sheet
from grader.web.console.marking.claims import Claim, Claims
from grader.web.console.marking.queue import STATES_BY_QUEUE, QueueItem, get_state, list_items, make_pseudonym
from grader.web.course.results import StudentResult
from grader.web.course.served_sheet import ServedSheet
from grader.web.course.staff_view import StaffView


@dataclass(frozen=True)
class QueuePosition:
    """An answer is named by its `pseudonym` in a queue, or by its `student_id` outside one."""

    staff: StaffView
    served: ServedSheet
    exercise_id: str
    queue: str
    pseudonym: str | None
    student_id: str | None
    shows_names: bool
    browser: Hashable

    @property
    def exercise(self) -> Exercise | None:
        return next((other for other in self.served.sheet.exercises if other.id == self.exercise_id), None)

    @property
    def claims(self) -> Claims:
        claims: Claims = current_app.extensions.setdefault("claims", Claims())
        return claims

    @cached_property
    def results(self) -> dict[str, StudentResult]:
        """The students whom this marker may see, by pseudonym."""
        results = (
            self.staff.list_results(self.served)
            if self.student_id is None
            else [self.staff.get_result(self.served, self.student_id)]
        )
        name = self.served.sheet.name
        return {make_pseudonym(name, self.exercise_id, result.student.id): result for result in results}

    @cached_property
    def items(self) -> list[QueueItem]:
        return list_items(self.served, list(self.results.values()), self.exercise_id)

    def get_result(self, pseudonym: str) -> StudentResult:
        """Raise a 404 for a student outside the marker's groups."""
        if pseudonym not in self.results:
            raise NotFound("There is no such answer among those of your students.")
        return self.results[pseudonym]

    def get_named_pseudonym(self) -> str:
        """Return the pseudonym of the answer that the query names in either way."""
        return next(iter(self.results)) if self.student_id is not None else self.pseudonym or ""

    def get_item(self) -> QueueItem:
        """Return the item that has the named answer, with that answer first."""
        pseudonym = self.get_named_pseudonym()
        result = self.get_result(pseudonym)
        equal_results = next((item.results for item in self.items if pseudonym in item.results), {})
        return QueueItem(get_state(result, self.exercise_id), {pseudonym: result} | equal_results)

    def list_following_items(self) -> list[QueueItem]:
        """Return the queue's other items, from this position on. Those that are not marked wrap around."""
        items = [item for item in self.items if item.state in STATES_BY_QUEUE[self.queue]]
        if not self.pseudonym:
            # A marker who starts again returns to the answer that they had open.
            own_pseudonyms = () if self.queue == "marked" else self.claims.get_own_pseudonyms(self.browser)
            return sorted(items, key=lambda item: item.results.keys().isdisjoint(own_pseudonyms))
        items = [item for item in items if self.pseudonym not in item.results]
        earlier_items = [] if self.queue == "marked" else [item for item in items if item.id < self.pseudonym]
        return [item for item in items if item.id > self.pseudonym] + earlier_items

    def list_other_markers(self, items: Sequence[QueueItem]) -> list[str]:
        """Return the names of those who have one of `items` open."""
        markers = self.claims.get_other_markers(self.browser, self.staff.now)
        return sorted({markers[pseudonym] for item in items for pseudonym in markers.keys() & item.results})

    def claim_item(self, item: QueueItem) -> None:
        """Steer the other markers away from `item`."""
        claim = Claim(self.staff.principal.display_name, frozenset(item.results), self.staff.now)
        self.claims.set_claim(self.browser, claim)

    def claim_first_free_item(self, items: Sequence[QueueItem]) -> QueueItem | None:
        """Return the first of `items` that nobody else has open, if there is one."""
        with self.claims.lock:
            item = next((item for item in items if not self.list_other_markers([item])), None)
            if item:
                self.claim_item(item)
            return item

    def build_link(self, page: str, **changes: object) -> str:
        """Return the URL of `page` for this position, with `changes` to its query."""
        query = {
            "sheet": self.served.sheet.name,
            "exercise": self.exercise_id,
            "queue": None if self.queue == "open" else self.queue,
            "answer": self.pseudonym,
            "student": self.student_id,
            "names": 1 if self.shows_names else None,
        }
        return build_link(page, **query | changes)


def read_position(staff: StaffView) -> QueuePosition:
    """Return the position that the query names. Names are hidden unless it has `names` or `student`."""
    query, served = request.args, get_requested_sheet(staff)
    exercise_id, queue = query.get("exercise", WHOLE_SHEET), query.get("queue", "open")
    if exercise_id not in (WHOLE_SHEET, *served.sheet.exercise_ids):
        raise NotFound(messages.UNKNOWN_EXERCISE)
    if queue not in STATES_BY_QUEUE:
        raise NotFound(f"`queue` must be one of {', '.join(STATES_BY_QUEUE)}.")
    return QueuePosition(
        staff,
        served,
        exercise_id,
        queue,
        pseudonym=query.get("answer"),
        student_id=query.get("student"),
        # The review of a whole submission is about its files and their owner.
        shows_names="names" in query or "student" in query or exercise_id == WHOLE_SHEET,
        # Several people may share one link.
        browser=(staff.principal.id, query.get("browser", "")[:40]),
    )
