import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest

from grader import load_sheet
from grader.services.workers.monitor import Task, WorkerError
from grader.services.workers.pools import WorkerPool, run_batches
from tests.support.course import CourseFixture, snapshot_directory
from tests.support.waiting import wait_until

START_METHODS = ["fork", "spawn"] if sys.platform == "linux" else ["spawn"]
SHEET = "id: week9\nexercises:\n" + "".join(f"- {{id: {name}, kind: failing/obey}}\n" for name in "abc")
LAUNCH = """
import multiprocessing, sys, grader.cli
multiprocessing.set_start_method(sys.argv.pop(1))
grader.cli.main()
"""
TASKS = """
from grader.services.check import grade_answer_file
def list_statuses(sheet, data, monitor):
    result = grade_answer_file(sheet, data, "z1", monitor.grade_answer)
    return [exercise.status for exercise in result.exercises]
def raise_key_error(sheet, job, monitor):
    raise KeyError(job)
calls = []
def log_stages(sheet, stage_count, monitor):
    for stage in range(stage_count):
        calls.append((stage_count, stage))
        yield
    return 6 // stage_count, list(calls)
def get_error_detail(sheet, job, error_detail):
    return error_detail
"""


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A course in which the failing plugin is installed."""
    course = CourseFixture(tmp_path, sheet=SHEET)
    metadata = {
        "METADATA": "Name: failing\nVersion: 1\n",
        "entry_points.txt": "[grader]\nfailing = failing_plugin\n",
    }
    site_directory = course.write_directory(metadata, "site/failing-1.dist-info").parent
    shutil.copy(Path(__file__).with_name("failing_plugin.py"), site_directory)
    course.write("site/worker_tasks.py", TASKS)
    monkeypatch.syspath_prepend(site_directory)
    monkeypatch.setenv("PYTHONPATH", str(site_directory), prepend=os.pathsep)
    return course


def start_grading(course, *options, start_method):
    arguments = [start_method, "grade", course.sheet, course.root / "in", "-o", course.results, *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([sys.executable, "-c", LAUNCH, *arguments], start_new_session=True, **pipes)


def list_statuses(record):
    return [exercise["status"] for exercise in record["exercises"]]


def load_task(name):
    return Task(getattr(import_module("worker_tasks"), name))


def test_plugin_failure_costs_one_answer_with_any_start_method(course):
    failures = ["raise", "interrupt", "exit", "kill", "spin"]
    files = {
        f"{failure}.yaml": f"a: fine\nb: {failure}\nc: print\n" for failure in [*failures, "sketch-kill"]
    }
    files |= {f"ok{index}.yaml": "a: fine\n" for index in range(20)}
    course.write_directory(files | {"twice.yaml": "a: exit\nb: fine\nc: kill\n"})
    snapshots = []
    for start_method, worker_count in [(START_METHODS[0], "1"), ("spawn", "2")]:
        process = start_grading(course, "--jobs", worker_count, "--timeout", "1.5", start_method=start_method)
        stdout, _ = process.communicate()
        assert process.returncode == 1 and "NOISE" not in stdout
        snapshots.append(snapshot_directory(course.results))
    assert snapshots[0] == snapshots[1]
    records = course.records
    assert all(list_statuses(records[failure]) == ["correct", "error", "correct"] for failure in failures)
    assert list_statuses(records["twice"]) == ["error", "correct", "error"]
    assert records["sketch-kill"]["score"] == 3 and "sketch-kill" in course.read("feedback/sketch-kill.html")
    assert [row["answer"] for row in course.to_mark] == [*sorted(failures), "exit", "kill"]


def test_jobs_of_a_batch_take_turns_and_keep_their_order(course):
    tasks = import_module("worker_tasks")
    task = Task(tasks.log_stages, tasks.get_error_detail)
    first, failed, last = run_batches(task, load_sheet(course.sheet), [[2, 0, 1]], worker_count=1)
    assert first == (3, [(2, 0), (1, 0), (2, 1)])
    assert failed.startswith("ZeroDivisionError")
    assert last[0] == 6


def test_crash_while_describing_question_costs_no_marks_and_no_page(course):
    course.write("week9.yaml", "id: week9\nexercises: [{id: a, kind: failing/obey, given: {describe: exit}}]")
    assert course.grade(course.write_directory({"z1.yaml": "a: fine\n"})).exit_code == 0
    assert "1 / 1" in course.read("feedback/z1.html")


@pytest.mark.usefixtures("posix")
@pytest.mark.parametrize("start_method", START_METHODS)
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
def test_signal_ends_workers_and_leaves_results_unchanged(course, signal_name, start_method):
    signal_number = signal.Signals[signal_name]
    # Only on Linux does a worker that holds the GIL notice that its parent was killed.
    hang = "spin" if sys.platform == "linux" else "sleep"
    good_files = {"z1.yaml": "a: fine\n", "z2.yaml": "a: fine\n"}
    course.grade(course.write_directory(good_files))
    snapshot, marker_path = snapshot_directory(course.results), course.root / "spinning"
    course.write_directory({"z1.yaml": "b: fine\n", "z2.yaml": f"a: {hang} {marker_path}\n"})
    process = start_grading(course, "--jobs", "2", start_method=start_method)
    wait_until(marker_path.exists, "the plugin hangs")
    process.send_signal(signal_number)
    # The pipes close only when the last worker has exited.
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == (130 if signal_number == signal.SIGINT else -signal_number)
    assert snapshot_directory(course.results).items() >= snapshot.items()
    course.grade(course.write_directory(good_files))
    assert snapshot_directory(course.results) == snapshot


def test_slow_job_does_not_block_other_threads(course):
    other_sheet = load_sheet(course.write("other.yaml", "exercises: [{id: a, kind: failing/obey}]"))
    sheet, marker_path, task = load_sheet(course.sheet), course.root / "waiting", load_task("list_statuses")
    with closing(WorkerPool([other_sheet, sheet], 1)) as pool, ThreadPoolExecutor(5) as threads:
        slow_job = threads.submit(pool.run, task, sheet, f"a: wait {marker_path}".encode())
        wait_until(marker_path.exists, "the plugin waits")
        outputs = threads.map(lambda data: pool.run(task, other_sheet, data), [b"a: fine", b"a: kill"])
        assert list(outputs) == [["correct"], ["error"]] and not slow_job.done()
        marker_path.unlink()
        assert slow_job.result() == ["correct", "blank", "blank"]


def test_failing_task_without_recovery_raises_worker_error(course):
    with pytest.raises(WorkerError, match="KeyError: 7"):
        list(run_batches(load_task("raise_key_error"), load_sheet(course.sheet), [[7]], 1))
