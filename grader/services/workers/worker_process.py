"""The main loop of a worker process."""

import os
import signal
import sys
from collections.abc import Generator, Mapping, MutableSequence, Sequence
from contextlib import suppress
from multiprocessing import parent_process
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Thread
from typing import Any
lazy import fcntl

from msgspec import Struct

from grader.grading.answer_field import describe_exception
from grader.grading.stages import Staged, run_next_stage
from grader.messages.languages import use_language
from grader.services.workers.monitor import (
    CALL_ID,
    IDLE,
    JOB_INDEX,
    UNMONITORED,
    PluginCallMonitor,
    Task,
    WorkerError,
    raise_worker_error,
)
from grader.sheets.loading import parse_sheet
from grader.sheets.sheet import Sheet
from grader.storage.errors import InputFileError
from grader.storage.variant_store import VariantStore


class SheetSnapshot(Struct, frozen=True):
    """A sheet as the parent has loaded it. Its files may have changed since."""

    source: bytes
    path: Path
    variant_store: VariantStore

    def parse_sheet(self) -> Sheet:
        """Return a sheet with the parent's problems."""
        return parse_sheet(self.source, self.path, variant_store=self.variant_store)


class WorkRequest(Struct, frozen=True):
    """A batch of jobs. `failures` maps a job's index to the calls that failed in its earlier runs."""

    task: Task[Any, Any]
    sheet_index: int
    jobs: Sequence[object]
    failures: dict[int, dict[int, str]]
    new_snapshot: SheetSnapshot | None = None
    """What to load instead of the sheet at `sheet_index`."""


def run_worker_loop(
    pipe: Connection, progress: MutableSequence[int], sheets: Sequence[Sheet | SheetSnapshot]
) -> None:
    """Answer each `WorkRequest` with the list of its outputs, or with an exception."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _exit_with_parent()
    with suppress(OSError):
        os.dup2(2, 1)  # What a plugin prints is no part of a command's output.
    sys.stdout = sys.stderr
    loaded_sheets = [sheet if isinstance(sheet, Sheet) else sheet.parse_sheet() for sheet in sheets]
    with suppress(EOFError, ConnectionError):
        while True:
            request: WorkRequest = pipe.recv()
            sheet = loaded_sheets[request.sheet_index]
            if request.new_snapshot:
                sheet = loaded_sheets[request.sheet_index] = request.new_snapshot.parse_sheet()
            with use_language(sheet.language):
                response = _process_request(request, sheet, progress)
            progress[JOB_INDEX] = IDLE
            pipe.send(response)


def _process_request(
    request: WorkRequest, sheet: Sheet, progress: MutableSequence[int]
) -> list[Any] | Exception:
    outputs = [None] * len(request.jobs)
    unfinished = {
        job_index: _run_job(request.task, sheet, job, progress, request.failures.get(job_index, {}))
        for job_index, job in enumerate(request.jobs)
    }
    try:
        while unfinished:
            for job_index, stages in list(unfinished.items()):
                progress[JOB_INDEX], progress[CALL_ID] = job_index, UNMONITORED
                if end := run_next_stage(stages):
                    outputs[job_index] = end[0]
                    del unfinished[job_index]
    except (InputFileError, WorkerError) as error:
        return error
    except Exception as error:
        return WorkerError(f"A task failed to recover: {describe_exception(error)}")
    return outputs


def _run_job[Job, Output](
    task: Task[Job, Output],
    sheet: Sheet,
    job: Job,
    progress: MutableSequence[int],
    failures: Mapping[int, str],
) -> Staged[Output]:
    if UNMONITORED in failures:
        return task.recover(sheet, job, failures[UNMONITORED])
    try:
        output = task.run(sheet, job, PluginCallMonitor(progress, failures))
        return (yield from output) if isinstance(output, Generator) else output
    except Exception as error:
        if isinstance(error, InputFileError) and task.recover is raise_worker_error:
            raise  # It keeps its file and line.
        return task.recover(sheet, job, describe_exception(error))


def _exit_with_parent() -> None:
    parent = parent_process()
    assert parent

    def wait_and_exit() -> None:
        parent.join()
        os._exit(1)

    Thread(target=wait_and_exit, daemon=True).start()
    if sys.platform == "linux":
        # A plugin that is stuck in C never lets that thread run, but it cannot block SIGIO.
        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)
