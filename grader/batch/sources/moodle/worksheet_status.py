"""Decides from a grading worksheet when each submission was made, and whether it is a draft.

The worksheet's times are in the downloading teacher's time zone, which it does not name. Its statuses give
lateness as a duration, which is independent of the zone. Each is checked against the other.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from grader.api import Finding, Message, quote_input
from grader.batch.sources.moodle.language import Duration, Language, detect_language, has_time
from grader.grading.results import Review, ReviewReason
from grader.policy.late_penalty import compute_late_penalty
from grader.policy.schedule import PolicySettings, compute_due_time
from grader.storage.roster import WorksheetEntry

_UNKNOWN_EXTENSION = datetime(9000, 1, 1, tzinfo=UTC)
_CLOCK_RESOLUTION = timedelta(seconds=59)
_DAYLIGHT_SAVING = timedelta(hours=1)
_UTC_OFFSETS = tuple(
    timedelta(minutes=minutes) for minutes in (*range(-720, 841, 60), -210, 210, 270, 330, 345, 390, 570, 630)
)


@dataclass(frozen=True)
class _ParsedEntry:
    """Times are read as if they were in the sheet's zone, and converted to UTC."""

    state: str
    has_submission: bool
    submitted: datetime | None
    is_late: bool
    lateness: Duration | None
    has_extension: bool
    extension: datetime | None
    due: datetime | None


class WorksheetStatus:
    """Interprets the `entries` of one worksheet for a sheet with those `settings`."""

    def __init__(self, entries: Sequence[WorksheetEntry], settings: PolicySettings) -> None:
        self._settings = settings
        self._zone = settings.due.tzinfo if settings.due else UTC
        # An extension's text has words besides the time, so it is used only if there is no other time.
        times = [text for entry in entries for text in (entry.submitted, entry.due) if has_time(text)]
        parts = (part for entry in entries for part in _split_status(entry.status))
        language = detect_language(times or filter(has_time, parts))
        self._parsed = {entry: self._parse_entry(entry, language) for entry in set(entries)}
        rows = [self._parsed[entry] for entry in entries]
        self._shift = self._infer_zone_shift(rows, settings.due) if settings.due else None
        self._state_counts = Counter(
            row.state for row in rows if row.has_submission and not _is_draft_state(row.state)
        )

    def get_extension(self, entry: WorksheetEntry) -> datetime | None:
        """Return the student's own due time, if Moodle gives a later one than the sheet's."""
        own_due, due = self._get_own_due(self._parsed[entry]), self._settings.due
        return own_due.astimezone(self._zone) if own_due and due and own_due > due else None

    def get_latest_possible_extension(self, entry: WorksheetEntry) -> datetime | None:
        """Return `get_extension` for the least favourable reading, so that no solution is released early."""
        row = self._parsed[entry]
        if row.has_extension and row.extension is None:
            return _UNKNOWN_EXTENSION
        own_due = self._get_own_due(row)
        if own_due and self._shift is None:
            return own_due.astimezone(self._zone).replace(tzinfo=UTC) - min(_UTC_OFFSETS)
        extension = self.get_extension(entry)
        return extension + _DAYLIGHT_SAVING if extension and self._shift else extension

    def describe_submission(
        self, entry: WorksheetEntry, granted_due: datetime | None
    ) -> tuple[datetime | None, tuple[Review, ...]]:
        """Return the time of submission and what is uncertain. `granted_due` is the overrides' `due`."""
        row = self._parsed[entry]
        reviews = []
        if self._is_draft(row):
            message = Message(
                "The status in Moodle is {status}, so this may be a draft. It requires manual review.",
                status=quote_input(row.state, 100),
            )
            reviews.append(Review(ReviewReason.DRAFT, Finding("draft", message)))
        times = self._list_possible_times(row)
        extension = max(filter(None, (granted_due, self.get_extension(entry))), default=None)
        due = compute_due_time(self._settings, extension)
        if times is not None and len({compute_late_penalty(None, due, time) for time in times}) <= 1:
            return times[0].astimezone(self._zone) if times else None, tuple(reviews)
        if self._settings.due and self._settings.late:
            message = Message(
                "Moodle's status {status} and time {time} do not show how late the submission is. "
                "No penalty is applied yet.",
                status=quote_input(entry.status.rstrip("- ") or "-", 150),
                time=quote_input(entry.submitted or "-", 100),
            )
            reviews.append(Review(ReviewReason.LATE_UNKNOWN, Finding("late-unknown", message)))
        return None, tuple(reviews)

    def _parse_entry(self, entry: WorksheetEntry, language: Language) -> _ParsedEntry:
        def parse_time(text: str) -> datetime | None:
            time = language.parse_time(text)
            return time and time.replace(tzinfo=self._zone).astimezone(UTC)

        state, *details = _split_status(entry.status)
        extension = next(filter(has_time, details), "")
        # Without a submission, the duration says how long it is overdue.
        has_submission = entry.submitted not in ("-", "–", "—")
        lateness = next((part for part in details if part != extension and re.search(r"\d", part)), "")
        return _ParsedEntry(
            state=state,
            has_submission=has_submission and bool(entry.submitted or state),
            submitted=parse_time(entry.submitted),
            is_late=has_submission and bool(lateness),
            lateness=language.parse_duration(lateness) if has_submission else None,
            has_extension=bool(extension) or (has_time(entry.due) and not parse_time(entry.due)),
            extension=parse_time(extension),
            due=parse_time(entry.due),
        )

    def _infer_zone_shift(self, rows: Sequence[_ParsedEntry], due: datetime) -> timedelta | None:
        """Return how far the teacher's clock is ahead of the sheet's, or None if nothing shows it."""
        utc_due = due.astimezone(UTC)
        # Each range bounds the shift: it is where one row puts the class's due time, less the sheet's.
        ranges = Counter(
            (
                row.submitted - row.lateness.maximum - utc_due,
                row.submitted + _CLOCK_RESOLUTION - row.lateness.minimum - utc_due,
            )
            for row in rows
            if row.submitted and row.lateness and not (row.has_extension or row.due)
        )
        if all(row.due for row in rows):
            ranges.update(
                (row.due - utc_due, row.due + _CLOCK_RESOLUTION - utc_due) for row in rows if row.due
            )
            if any(low <= timedelta() <= high for low, high in ranges):
                return timedelta()
        shifts = [offset - (due.utcoffset() or timedelta()) for offset in _UTC_OFFSETS]
        # A tie goes to the sheet's own zone, and then to the zones of whole hours.
        votes = {
            shift: sum(count for (low, high), count in ranges.items() if low <= shift <= high)
            for shift in (timedelta(), *shifts)
        }
        best_shift = max(votes, key=votes.__getitem__)
        return best_shift if 2 * votes[best_shift] > ranges.total() else None

    def _get_own_due(self, row: _ParsedEntry) -> datetime | None:
        own_due = row.extension if row.has_extension else row.due
        return own_due and own_due - (self._shift or timedelta())

    def _list_possible_times(self, row: _ParsedEntry) -> list[datetime] | None:
        """Return the extreme readings of the time, the best first. [] means on time, and None unknown."""
        clock = row.submitted and row.submitted - (self._shift or timedelta())
        if not row.has_submission:
            return None
        if self._settings.due is None or not row.state:
            return [clock] if clock else None
        due = self._get_own_due(row) or self._settings.due.astimezone(UTC)
        is_due_known = not row.has_extension or row.extension
        if not row.is_late:
            return [min(clock, due), clock] if clock and is_due_known else []
        if row.lateness is None or not is_due_known:
            return None
        earliest, latest = due + row.lateness.minimum, due + row.lateness.maximum
        if self._shift is None and due < self._settings.due:
            # The row's due time may be the sheet's, or even a later one, in another zone.
            return [earliest, self._settings.due + row.lateness.minimum]
        if clock is None:
            return [earliest, latest]
        if clock <= latest and earliest <= clock + _CLOCK_RESOLUTION:
            return [max(earliest, clock), min(latest, clock + _CLOCK_RESOLUTION)]
        return [earliest, latest, clock]

    def _is_draft(self, row: _ParsedEntry) -> bool:
        if not row.state or row.state.casefold().startswith("submitted"):
            return False
        if not row.has_submission or _is_draft_state(row.state):
            return True
        # In any language, a submitted file has the most frequent of the other states.
        count = self._state_counts[row.state]
        return any(other >= count for state, other in self._state_counts.items() if state != row.state)


def _split_status(status: str) -> list[str]:
    return [part.strip() for part in re.split(r"\s[-–—](?:\s(?!\d\d?:\d\d)|$)", status)]


def _is_draft_state(state: str) -> bool:
    # Translations of `Draft (not submitted)` keep the parentheses, and those of other states have none.
    return bool(re.search(r"(?i)[(（]|^(?:draft|reopened|no submission)", state))
