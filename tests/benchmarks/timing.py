"""Wall-clock times of calls and commands, and tables of them."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

PROJECT_DIRECTORY = Path(__file__).parents[2]
EXERCISES_DIRECTORY = PROJECT_DIRECTORY / "exercises"
GRADER_SCRIPT = Path(sys.executable).with_name("grader")
PYTEST_ARGUMENTS = ("-m", "pytest", "-q", "-p", "no:cacheprovider")

_MEMORY_SCRIPT = """
import resource, subprocess, sys, time
start = time.perf_counter()
assert subprocess.run(sys.argv[1:], capture_output=True).returncode in (0, 1)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024, time.perf_counter() - start)
"""


class MeasurementError(Exception):
    """The measured code failed, so its time means nothing."""


def measure_seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def time_command(*arguments, **options):
    """Return the seconds that a command takes. The exit status 1 means only that an answer is wrong."""
    start = time.perf_counter()
    process = subprocess.run(list(map(str, arguments)), capture_output=True, check=False, **options)
    seconds = time.perf_counter() - start
    if process.returncode not in (0, 1) or b"Traceback" in process.stderr:
        raise MeasurementError(f"{arguments}: {(process.stderr or process.stdout).decode()[-2000:]}")
    return seconds


def time_interleaved(timers, min_round_count, min_seconds=0):
    """Return the median of the seconds that each of `timers` returns.

    They alternate, in reverse order in every second round, so that a change of load affects all equally.
    """
    samples = [(timer, []) for timer in timers]
    end_time, round_count = time.perf_counter() + min_seconds, 0
    while round_count < min_round_count or time.perf_counter() < end_time:
        ordered_samples = samples[::-1] if round_count % 2 else samples
        for timer, times in ordered_samples:
            times.append(timer())
        round_count += 1
    return [median(times) for _, times in samples]


def measure_peak_memory(*arguments):
    """Return the peak MiB of the largest process of a command, and the command's seconds."""
    output = subprocess.check_output([sys.executable, "-c", _MEMORY_SCRIPT, *map(str, arguments)])
    return tuple(map(float, output.split()))


def print_table(title, headings, rows):
    print(f"\n## {title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def format_milliseconds(seconds):
    return f"{1000 * seconds:,.0f}" if seconds >= 0.01 else f"{1000 * seconds:.2g}"
