"""Launches and the outbox of a real server, against the mock platform on the loopback interface."""

import time
from contextlib import closing
from statistics import median

from tests.benchmarks.timing import format_milliseconds, measure_seconds, print_table
from tests.support.waiting import wait_until
from tests.web.course import CORRECT, write_course
from tests.web.lti.lti_fixture import write_platforms
from tests.web.lti.mock_platform import MockPlatform
from tests.web.lti.server_process import launch_student, start_lti_server

STUDENT_COUNTS = (10, 1000)
_EXERCISES = """
- {id: and, kind: perceptron/weights, given: {formula: A and B}}
- {id: own, kind: perceptron/weights, generate: {}}
"""


def benchmark_lti(scratch, rng, baseline=None):
    """Print the time of a launch, and of sending a class's scores after an outage and a restart."""
    rows = [(f"{count:,}", *_measure_course(scratch / str(count), count)) for count in STUDENT_COUNTS]
    headings = ["Students", "First launch, with its variant", "Later launch", "Drain the outbox"]
    print_table("LTI, ms, including the time of the mock platform", headings, rows)


def _measure_course(directory, student_count):
    directory.mkdir()
    platform, users = MockPlatform(), [f"u{number}" for number in range(student_count)]
    write_course(directory, exercises=_EXERCISES, week="")
    write_platforms(directory, platform.build_entry())
    platform.failures["scores"] = "", 503
    with closing(platform.server):
        with start_lti_server(directory, platform) as server:
            first, later = (
                median(
                    measure_seconds(lambda user=user: launch_student(server, platform, user))
                    for user in users
                )
                for _ in range(2)
            )
            for user in users:
                launch_student(server, platform, user).submit("and", CORRECT)
        with start_lti_server(directory, platform):
            arrival_times = []
            platform.failures["scores"] = lambda: arrival_times.append(time.perf_counter())
            wait_until(lambda: len(platform.grades) == student_count, "all scores arrive", 600)
            drain_seconds = time.perf_counter() - arrival_times[0]
    return map(format_milliseconds, (first, later, drain_seconds))
