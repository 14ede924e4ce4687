"""The results of the answers to one problem, since many students of a class give the same answer."""

from collections import OrderedDict
from threading import Lock

from grader.grading.answer_files import AnswerSource
from grader.grading.results import GradedExercise

MAX_CACHED_CHARACTERS = 150_000
"""The total size of the cached answers. Their results take about 50 times that."""
_LOCK = Lock()
"""Threads may check answers against one sheet."""


class ResultCache:
    """Evicts the least recently used results."""

    def __init__(self) -> None:
        self._results: OrderedDict[AnswerSource, GradedExercise] = OrderedDict()
        self._size = 0

    def get_result(self, source: AnswerSource) -> GradedExercise | None:
        """Return the result of `source`, or None if it is not cached."""
        with _LOCK:
            if result := self._results.get(source):
                self._results.move_to_end(source)
        return result

    def add_result(self, source: AnswerSource, result: GradedExercise) -> None:
        """Cache the result of a new `source`, unless its aliases make its size unknown."""
        if source.anchored or _measure_source(source) > MAX_CACHED_CHARACTERS:
            return
        with _LOCK:
            if self._results.setdefault(source, result) is result:
                self._size += _measure_source(source)
            while self._size > MAX_CACHED_CHARACTERS:
                self._size -= _measure_source(self._results.popitem(last=False)[0])


def _measure_source(source: AnswerSource) -> int:
    return len(source.fragment.text) + 20
