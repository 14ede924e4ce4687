"""Times a git revision and the working tree alternately, through documented commands and functions."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tests.benchmarks.classes import (
    write_class,
    write_class_styles,
    write_generated_sheet,
    write_variant_answers,
)
from tests.benchmarks.installation import install_revision
from tests.benchmarks.kinds import write_workloads
from tests.benchmarks.server import time_burst
from tests.benchmarks.timing import (
    PYTEST_ARGUMENTS,
    MeasurementError,
    format_milliseconds,
    print_table,
    time_command,
    time_interleaved,
)

MAX_RATIO = 1.1


@dataclass(frozen=True, kw_only=True)
class ComparisonSize:
    """A row is repeated `round_count` times, and further until it has run for its minimum seconds."""

    large_student_count: int
    variant_student_count: int
    round_count: int
    command_seconds: float
    api_seconds: float


FULL_SIZE = ComparisonSize(
    large_student_count=10_000, variant_student_count=400, round_count=5, command_seconds=20, api_seconds=4
)
QUICK_SIZE = ComparisonSize(
    large_student_count=2000, variant_student_count=100, round_count=3, command_seconds=6, api_seconds=0.7
)


def compare_with_revision(revision, scratch, rng, size):
    # It would make both installations import the same code.
    os.environ.pop("PYTHONPATH", None)
    # The working tree is installed too, since an editable install with test plugins starts more slowly.
    with ThreadPoolExecutor() as pool:
        installations = list(pool.map(install_revision, [scratch / "old", scratch / "new"], [revision, None]))
    headings = [f"{revision}, ms", "Working tree, ms", "Ratio"]
    commands = _list_commands(installations[0], scratch, rng, size)
    rows = (
        (name, *_compare_timers([partial(timer, each) for each in installations], size, size.command_seconds))
        for name, timer in commands
    )
    print_table(f"Commands (a ratio above {MAX_RATIO} is bold)", ["Command", *headings], rows)
    rows = _compare_api(installations, scratch / "workloads", rng, size)
    print_table("`load_sheet` and the first `check`", ["Kind", "Input", *headings], rows)


def _list_commands(old_installation, scratch, rng, size):
    """Yield each row's name, and a function that times it for an installation."""
    # The working tree's tutorial may use keys that the revision does not know.
    tutorial = scratch / "old/source/exercises/tutorial.yaml"
    [answers] = write_class(scratch / "one", 1, rng).iterdir()
    yield "`check`, the tutorial", partial(_time_grader, ["check", tutorial, answers])
    yield "`pytest --sheet`, the tutorial", partial(_time_pytest, tutorial, answers)
    yield "`validate`, the tutorial", partial(_time_grader, ["validate", tutorial])
    yield "`handout`, the tutorial", partial(_time_grader, ["handout", tutorial, "-o", "out"])
    yield "`grade`, 1 student", partial(_time_grader, ["grade", tutorial, answers.parent, "-o", "out"])
    for name, _, directory in write_class_styles(scratch, size.large_student_count, rng):
        arguments = ["grade", tutorial, directory, "-o", "out", "--no-pages", "--jobs", 2]
        yield f"`grade --no-pages`, {name}", partial(_time_grader, arguments)

    count, seed = size.variant_student_count, rng.random()
    posts = write_class(scratch / "posts", count, rng)
    yield (
        f"`serve`, {count} students post nine answers",
        lambda each: time_burst(each.grader, tutorial, posts),
    )
    yield f"`handout`, {count} variants", partial(_time_variant_handout, count, seed)
    # The revision issues the problems, because only later versions can read an earlier variants file.
    sheet, roster = write_generated_sheet(scratch / "generated", count, seed)
    _time_grader(["handout", sheet, "-o", "out", "--roster", roster], old_installation)
    directory = write_variant_answers(scratch / "generated/answers", sheet, rng)
    arguments = ["grade", sheet, directory, "-o", "out", "--roster", roster]
    yield f"`grade` with pages, {count} variants", partial(_time_grader, arguments)


def _time_grader(arguments, installation):
    """Each run has a new working directory, so that it finds no earlier output."""
    with tempfile.TemporaryDirectory() as directory:
        return time_command(installation.grader, *arguments, cwd=directory)


def _time_pytest(tutorial, answers, installation):
    # As a separate argument, the path would make pytest load this project's configuration and code.
    arguments = [*PYTEST_ARGUMENTS, f"--sheet={tutorial}", answers.name]
    return time_command(installation.python, *arguments, cwd=answers.parent)


def _time_variant_handout(student_count, seed, installation):
    with tempfile.TemporaryDirectory() as directory:
        sheet, roster = write_generated_sheet(Path(directory), student_count, seed)
        return _time_grader(["handout", sheet, "-o", "out", "--roster", roster], installation)


def _compare_api(installations, scratch, rng, size):
    old, new = installations
    with old.start_api_worker() as time_old_api, new.start_api_worker() as time_new_api:
        for workload, *paths in write_workloads(scratch, rng):
            timers = [partial(_time_workload, api, workload, paths) for api in (time_old_api, time_new_api)]
            # The revision rejects the sheets of later kinds and settings.
            if any(time_old_api(*paths)[:2]):
                yield workload.kind, workload.name, *_compare_timers(timers, size, size.api_seconds)
            else:
                [seconds] = time_interleaved(timers[1:], size.round_count)
                yield workload.kind, workload.name, "", format_milliseconds(seconds), "new"


def _time_workload(time_api, workload, paths):
    load_seconds, check_seconds, status = time_api(*paths)
    if status != workload.status:
        raise MeasurementError(f"expected {workload.status}, got {status}")
    return load_seconds + check_seconds


def _compare_timers(timers, size, min_seconds):
    """Return the table cells of the revision's time, the working tree's time and their ratio."""
    try:
        old_seconds, new_seconds = time_interleaved(timers, size.round_count, min_seconds)
    except MeasurementError as error:
        return "", "", f"**failed**: {' '.join(str(error).split())[-300:]}"
    ratio = new_seconds / old_seconds
    ratio_text = f"**{ratio:.2f}**" if ratio > MAX_RATIO else f"{ratio:.2f}"
    return format_milliseconds(old_seconds), format_milliseconds(new_seconds), ratio_text
