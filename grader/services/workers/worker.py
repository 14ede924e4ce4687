"""One worker process as its parent sees it: monitored, and restarted if it hangs or crashes."""

import multiprocessing
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import Any

from grader.services.workers.monitor import CALL_ID, IDLE, JOB_INDEX, Task, WorkerError
from grader.services.workers.worker_process import SheetSnapshot, WorkRequest, run_worker_loop
from grader.sheets.sheet import Sheet

DEFAULT_TIMEOUT_SECONDS = 30.0
"""Timeout for grading one answer. Step limits end a search after about 5 seconds."""
STARTUP_TIMEOUT_SECONDS = 300.0
POLL_INTERVAL_SECONDS = 0.2
_MAX_STARTUP_FAILURES = 3
_CRASH_MESSAGE = "The worker process crashed."


class Worker:
    """Runs one batch of jobs at a time: call `submit`, then `poll` until that returns the outputs."""

    def __init__(self, sheets: Sequence[Sheet], timeout_seconds: float, *, may_fork: bool = False) -> None:
        self._sheets, self._timeout_seconds, self._may_fork = list(sheets), timeout_seconds, may_fork
        self._last_progress, self._last_poll_time = (IDLE, 0), 0.0
        self.seconds_on_call = 0.0
        self._start_process()

    @property
    def is_busy(self) -> bool:
        return bool(self._progress[JOB_INDEX] != IDLE)

    def submit(self, task: Task[Any, Any], sheet: Sheet, jobs: Sequence[object]) -> None:
        """Start `task` on each of `jobs`. If `sheet` is another version of a loaded one, it replaces that."""
        index = [loaded.path for loaded in self._sheets].index(sheet.path)
        snapshot = _take_snapshot(sheet)
        new_snapshot = None if snapshot == self._snapshots[index] else snapshot
        self._sheets[index], self._snapshots[index] = sheet, snapshot
        self._request = WorkRequest(task, index, jobs, {}, new_snapshot)
        self._startup_failure_count = 0
        self._send_request()

    def poll(self, timeout_seconds: float = 0) -> list[Any] | None:
        """Return the outputs, or None if they are not ready. Raises `WorkerError` or `InputFileError`."""
        try:
            response: list[Any] | Exception | None = (
                self.pipe.recv() if self.pipe.poll(timeout_seconds) else None
            )
        except EOFError, OSError:
            self._retry(_CRASH_MESSAGE)
            return None
        if isinstance(response, Exception):
            raise response
        if response is None and (error_detail := self._detect_failure()):
            self._retry(error_detail)
        return response

    def stop(self) -> None:
        """Kill the process."""
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def _start_process(self) -> None:
        # Forking saves importing and loading the sheets again, but is safe only on Linux without threads.
        can_fork = (
            self._may_fork
            and sys.platform == "linux"
            and threading.active_count() == 1
            and multiprocessing.get_start_method(allow_none=True) in (None, "fork")
        )
        context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
        self._snapshots: list[SheetSnapshot] = list(map(_take_snapshot, self._sheets))
        sheets = self._sheets if can_fork else self._snapshots
        self._progress = context.RawArray("i", [IDLE, 0])
        self.pipe, child_pipe = context.Pipe()
        self._process = context.Process(
            target=run_worker_loop, args=(child_pipe, self._progress, sheets), daemon=True
        )
        self._process.start()
        child_pipe.close()

    def _send_request(self) -> None:
        self._last_poll_time, self.seconds_on_call = monotonic(), 0.0
        with suppress(ConnectionError):  # `poll` detects that the process has died.
            self.pipe.send(self._request)

    def _detect_failure(self) -> str | None:
        if not self._process.is_alive():
            return _CRASH_MESSAGE
        progress, now = (self._progress[JOB_INDEX], self._progress[CALL_ID]), monotonic()
        if progress == self._last_progress:
            # Time in which this process did not run either, as after Ctrl-Z, does not count.
            self.seconds_on_call += min(now - self._last_poll_time, 5 * POLL_INTERVAL_SECONDS)
        else:
            self.seconds_on_call = 0.0
        self._last_progress, self._last_poll_time = progress, now
        timeout_seconds = self._timeout_seconds if self.is_busy else STARTUP_TIMEOUT_SECONDS
        if self.seconds_on_call > timeout_seconds:
            return f"The worker process timed out after {timeout_seconds:g} seconds."
        return None

    def _retry(self, error_detail: str) -> None:
        self.stop()
        job_index, call_id = self._progress
        self._start_process()
        if job_index == IDLE:
            self._startup_failure_count += 1
            is_exhausted = self._startup_failure_count > _MAX_STARTUP_FAILURES
        else:
            failures = self._request.failures.setdefault(job_index, {})
            is_exhausted = call_id in failures
            failures[call_id] = error_detail
        if is_exhausted:
            raise WorkerError(f"The worker processes keep failing. {error_detail}")
        self._send_request()


def _take_snapshot(sheet: Sheet) -> SheetSnapshot:
    return SheetSnapshot(sheet.source, sheet.path, sheet.variant_store)
