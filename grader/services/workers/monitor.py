"""Records which plugin call a worker is in, so that a retry can omit the call that hung or crashed."""

from collections.abc import Callable, Mapping, MutableSequence
from contextlib import suppress
from copy import replace
from functools import cache
from typing import Never
from zlib import crc32

from msgspec import Struct

from grader.grading.answer_field import make_error_result
from grader.grading.answer_files import AnswerSource
from grader.grading.instance import ExerciseInstance
from grader.grading.results import GradedExercise, ParsedAnswer
from grader.grading.stages import Staged, run_next_stage
from grader.sheets.sheet import Sheet

JOB_INDEX, CALL_ID = range(2)
"""The slots of a worker's progress, which is in memory shared with its parent."""
IDLE = -1
"""The job index of a worker that has no job."""
UNMONITORED = -1
"""The call id of whatever a task does outside the monitor."""


class PluginCallMonitor:
    """`failures` maps the id of each call that failed in an earlier run of this job to the cause."""

    def __init__(self, progress: MutableSequence[int], failures: Mapping[int, str]) -> None:
        self._progress, self._failures = progress, failures

    def grade_answer(self, instance: ExerciseInstance, source: AnswerSource, line: int) -> GradedExercise:
        """Grade like `ExerciseInstance.grade_answer`, or return `error` if that hung or crashed before."""
        call_id = _get_call_id(f"grade {instance.id}")
        if error_detail := self._failures.get(call_id):
            return replace(
                make_error_result(instance, error_detail, ParsedAnswer(instance.parse_node(source))),
                line=line,
            )
        self._progress[CALL_ID] = call_id
        result = instance.grade_answer(source, line)
        self._progress[CALL_ID] = UNMONITORED
        return result

    def call_optional[T](self, name: str, call: Callable[[], T], fallback: Callable[[], T]) -> T:
        """Return `call()`, or `fallback()` if it raises, hangs or crashes. `name` is unique within a task."""
        call_id = _get_call_id(name)
        if call_id not in self._failures:
            self._progress[CALL_ID] = call_id
            with suppress(Exception):
                value = call()
                self._progress[CALL_ID] = UNMONITORED
                return value
        self._progress[CALL_ID] = UNMONITORED
        return fallback()

    def run_optional_stages[T](self, name: str, stages: Staged[T], fallback: Callable[[], T]) -> Staged[T]:
        """Like `call_optional`, for a computation with stages."""
        while not (end := self.call_optional(name, lambda: run_next_stage(stages), lambda: (fallback(),))):
            yield
        return end[0]


@cache
def _get_call_id(name: str) -> int:
    return crc32(name.encode()) >> 1


class WorkerError(OSError):
    """No worker can be started, or a task failed and could not recover."""


def raise_worker_error(sheet: Sheet, job: object, error_detail: str) -> Never:
    """Serve as the `recover` of a task that has none."""
    raise WorkerError(f"A task for the sheet {sheet.name!r} failed: {error_detail}")


class Task[Job, Output](Struct, frozen=True):
    """Work for a worker process. The functions, the job and the output must be picklable.

    `run` may be called more than once for a job. If it fails outside its monitor, `recover` is called with
    the cause instead, and must call no plugin. If `run` has stages, the jobs of a batch take turns.
    """

    run: Callable[[Sheet, Job, PluginCallMonitor], Output | Staged[Output]]
    recover: Callable[[Sheet, Job, str], Output] = raise_worker_error
