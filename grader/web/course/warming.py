"""Grades in the background, so that a console page finds the results in the cache."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from itertools import batched

from grader.storage.database import Database
from grader.web.course.course import Course
from grader.web.polling import poll_in_background

_INTERVAL_SECONDS = 5
_BATCH_SIZE = 100
_SAMPLE_SECONDS, _BUSY_COMMIT_COUNT = 0.1, 10


def keep_results_current(course: Course) -> AbstractContextManager[None]:
    """Run one thread, which occupies at most one worker."""
    return poll_in_background(lambda: _grade_batches(course), _INTERVAL_SECONDS)


def _grade_batches(course: Course) -> Iterator[object]:
    # In reverse, so that a request that needs the same results shares the work instead of repeating it.
    for name in reversed(list(course.sheets)):
        for students in batched(reversed(course.list_students()), _BATCH_SIZE, strict=False):
            # Before a deadline students need the CPU, and their results are soon outdated.
            while _is_busy(course.database):
                yield None
            yield course.get_sheet(name).list_results(students)


def _is_busy(database: Database) -> bool:
    commit_count = database.commit_count
    time.sleep(_SAMPLE_SECONDS)
    return database.commit_count - commit_count >= _BUSY_COMMIT_COUNT
