"""Several workers: for the batches of a class run, or for the single jobs of many threads."""

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from itertools import batched
from math import inf
from multiprocessing.connection import wait
from queue import Empty, LifoQueue
from threading import Lock

from grader.services.workers.monitor import PluginCallMonitor, Task
from grader.services.workers.worker import DEFAULT_TIMEOUT_SECONDS, POLL_INTERVAL_SECONDS, Worker
from grader.sheets.sheet import Sheet

_MAX_BUFFERED_BATCHES = 100
"""Finished batches that may wait in memory for a slow one before them."""
_MIN_JOBS_PER_WORKER, _MAPPED_BATCH_SIZE = 16, 8
_MAX_WORKERS = 60
"""Windows cannot wait for many more pipes than this."""


def run_batches[Job, Output](
    task: Task[Job, Output],
    sheet: Sheet,
    batches: Iterable[Sequence[Job]],
    worker_count: int,
    timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS,
) -> Generator[Output]:
    """Yield the output of each job in order, from at most `worker_count` workers."""
    worker_count, pending = min(worker_count, _MAX_WORKERS), iter(batches)
    idle_workers: list[Worker] = []
    batch_index_by_worker: dict[Worker, int] = {}
    finished: dict[int, list[Output]] = {}
    sent_count = yielded_count = 0
    try:
        while True:
            while (
                len(batch_index_by_worker) < worker_count
                and len(finished) < _MAX_BUFFERED_BATCHES
                and (batch := next(pending, None))
            ):
                worker = (
                    idle_workers.pop() if idle_workers else Worker([sheet], timeout_seconds, may_fork=True)
                )
                batch_index_by_worker[worker] = sent_count
                sent_count += 1
                worker.submit(task, sheet, batch)
            if yielded_count in finished:
                yield from finished.pop(yielded_count)
                yielded_count += 1
            elif not batch_index_by_worker:
                return
            else:
                wait([worker.pipe for worker in batch_index_by_worker], POLL_INTERVAL_SECONDS)
            for worker in list(batch_index_by_worker):
                if (outputs := worker.poll()) is not None:
                    finished[batch_index_by_worker.pop(worker)] = outputs
                    idle_workers.append(worker)
    finally:
        for worker in (*idle_workers, *batch_index_by_worker):
            worker.stop()


def map_jobs[Job, Output](
    function: Callable[[Sheet, Job], Output], sheet: Sheet, jobs: Sequence[Job]
) -> Generator[Output]:
    """Yield `function(sheet, job)` for each of `jobs` in order, on all cores if they are many."""
    worker_count = min(os.process_cpu_count() or 1, len(jobs) // _MIN_JOBS_PER_WORKER)
    if worker_count < 2:
        return (function(sheet, job) for job in jobs)
    batches = batched(jobs, _MAPPED_BATCH_SIZE, strict=False)
    # Whoever runs the command can interrupt it, so a slow generator needs no timeout.
    return run_batches(Task(partial(_call_unmonitored, function)), sheet, batches, worker_count, inf)


def _call_unmonitored[Job, Output](
    function: Callable[[Sheet, Job], Output], sheet: Sheet, job: Job, monitor: PluginCallMonitor
) -> Output:
    return function(sheet, job)


class WorkerPool:
    """Workers that threads share. While slow jobs occupy all of them, up to `max_overflow` more start."""

    def __init__(
        self,
        sheets: Sequence[Sheet],
        worker_count: int,
        max_overflow: int = 6,
        timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS,
    ) -> None:
        self._sheets, self._timeout_seconds = sheets, timeout_seconds
        self._max_workers = worker_count + max_overflow
        self._workers: list[Worker] = []
        self._idle_workers: LifoQueue[Worker] = LifoQueue()
        self._growth_lock = Lock()
        for _ in range(worker_count):
            self._add_worker()

    def run[Job, Output](self, task: Task[Job, Output], sheet: Sheet, job: Job) -> Output:
        """Block until `task` has run on `job`. Raises `WorkerError` or `InputFileError`."""
        return self.run_batch(task, sheet, [job])[0]

    def run_batch[Job, Output](
        self, task: Task[Job, Output], sheet: Sheet, jobs: Sequence[Job]
    ) -> list[Output]:
        """Like `run`, for several `jobs` on one worker."""
        worker = self._acquire_worker()
        try:
            worker.submit(task, sheet, jobs)
            while (outputs := worker.poll(POLL_INTERVAL_SECONDS / 4)) is None:
                pass
            return outputs
        finally:
            self._idle_workers.put(worker)

    def close(self) -> None:
        """Stop all workers."""
        for worker in self._workers:
            worker.stop()

    def _acquire_worker(self) -> Worker:
        while True:
            try:
                return self._idle_workers.get(timeout=POLL_INTERVAL_SECONDS / 4)
            except Empty:
                with self._growth_lock:
                    are_all_slow = all(
                        worker.is_busy and worker.seconds_on_call > POLL_INTERVAL_SECONDS / 2
                        for worker in self._workers
                    )
                    if are_all_slow and len(self._workers) < self._max_workers:
                        self._add_worker()

    def _add_worker(self) -> None:
        self._workers.append(Worker(self._sheets, self._timeout_seconds))
        self._idle_workers.put(self._workers[-1])
