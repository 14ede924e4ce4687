"""Whole classes and cold starts, with alternatives that are timed in the same run."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec

from tests.benchmarks.classes import (
    TUTORIAL_PATH,
    write_class,
    write_class_styles,
    write_generated_sheet,
    write_variant_answers,
)
from tests.benchmarks.timing import (
    GRADER_SCRIPT,
    PYTEST_ARGUMENTS,
    format_milliseconds,
    measure_peak_memory,
    measure_seconds,
    print_table,
    time_command,
    time_interleaved,
)

# The minimum that a gradescope-utils autograder does for a submission: one process, and a test per answer.
_UNITTEST_SCRIPT = """
import sys, unittest, yaml
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
answers = yaml.load(open(sys.argv[1], "rb"), Loader=yaml.CSafeLoader)
tests = {f"test_{name}": lambda self, name=name: self.assertTrue(answers[name]) for name in answers}
case = type("Sheet", (unittest.TestCase,), tests)
JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(case))
"""

_PAPER_OPTIONS = (
    "--versions 4 --solutions",
    "--versions 4 --solutions --pdf",
    "--roster roster.csv",
    "--roster roster.csv --versions 4 --pdf",
)


def benchmark_classes(scratch, rng, baseline):
    def measure_row(name, student_count, directory):
        command = _build_grade_command(TUTORIAL_PATH, directory, "--no-pages", "--jobs", 2)
        timers = [partial(time_command, *command)]
        if baseline:
            timers.append(partial(time_command, sys.executable, baseline, directory))
        rate, *baseline_rates = (student_count / seconds for seconds in time_interleaved(timers, 3))
        other_rates = [baseline_rates[0] if baseline else None, _measure_unittest_rate(directory)]
        ratios = [f"{other:,.0f} ({rate / other:,.2f}×)" if other else "not run" for other in other_rates]
        return name, f"{rate:,.0f}", *ratios

    headings = ["Students", "`grade --no-pages`", "One-sheet script", "gradescope-utils"]
    rows = (measure_row(*style) for style in write_class_styles(scratch, 10_000, rng))
    print_table("Submissions a second on the tutorial, 2 processes", headings, rows)


def benchmark_variants(scratch, rng, baseline):
    sheet, roster = write_generated_sheet(scratch, 400, rng.random())
    handout_seconds = time_command(GRADER_SCRIPT, "handout", sheet, "-o", scratch / "out", "--roster", roster)
    answers = write_variant_answers(scratch / "answers", sheet, rng)
    command = _build_grade_command(sheet, answers, "--roster", roster)
    [grade_seconds] = time_interleaved([partial(time_command, *command)], 3)
    rows = [
        ("`handout`, drawing the problems", f"{handout_seconds:.1f}"),
        ("`grade`, with the report and pages", f"{grade_seconds:.1f}"),
    ]
    print_table("400 students, six generated exercises", ["Command", "Seconds"], rows)


def benchmark_papers(scratch, rng, baseline):
    def time_handout(name, *options):
        sheet, _ = write_generated_sheet(scratch / name, 400, rng.random())
        arguments = ["handout", sheet, "-o", "out", "--paper", *options]
        return time_command(GRADER_SCRIPT, *arguments, cwd=sheet.parent)

    rows = [
        (f"`handout --paper {options}`", time_handout(str(index), *options.split()))
        for index, options in enumerate(_PAPER_OPTIONS)
    ]
    marks = "".join(f"s{number},{rng.choice('ABCD')},1,0,1,0.5,1,0\n" for number in range(400))
    (scratch / "0/generated.overrides.csv").write_text(f"student,version,q0,q1,q2,q3,q4,q5\n{marks}", "utf-8")
    grade_seconds = time_command(GRADER_SCRIPT, "grade", "generated.yaml", cwd=scratch / "0")
    rows.append(("`grade` of the marks, with pages", grade_seconds))
    cells = [(name, f"{seconds:.1f}") for name, seconds in rows]
    print_table("An exam for 400 students, six generated exercises", ["Command", "Seconds"], cells)


def benchmark_scale(scratch, rng, baseline):
    def measure_row(student_count):
        answers = write_class(scratch / str(student_count), student_count, rng)
        mebibytes, seconds = measure_peak_memory(*_build_grade_command(TUTORIAL_PATH, answers, "--no-pages"))
        return f"{student_count:,}", f"{seconds:.1f}", f"{mebibytes:.0f}"

    headings = ["Students", "Seconds", "MiB, largest process"]
    print_table("Large classes", headings, map(measure_row, (10_000, 100_000)))


def benchmark_cold_start(scratch, rng, baseline):
    (scratch / "test_one.py").write_text("def test_one(): assert True\n", encoding="utf-8")
    [answers] = write_class(scratch / "answers", 1, rng).iterdir()
    # Installed plugins would slow pytest down, and so improve the ratio.
    options = {"cwd": scratch, "env": os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}}
    timers = [
        partial(time_command, GRADER_SCRIPT, "check", TUTORIAL_PATH, answers),
        partial(time_command, sys.executable, *PYTEST_ARGUMENTS, "test_one.py", **options),
    ]
    times = time_interleaved(timers, 21)
    headings = ["`grader check`, ms", "pytest on a one-line test, ms", "Ratio"]
    row = (*map(format_milliseconds, times), f"{times[0] / times[1]:.2f}")
    print_table("One cold check of the tutorial", headings, [row])


def _build_grade_command(sheet, directory, *options):
    return GRADER_SCRIPT, "grade", sheet, directory, "-o", f"{directory}-results", *options


def _measure_unittest_rate(directory):
    if not find_spec("gradescope_utils"):
        return None
    paths = sorted(directory.iterdir())[:40]
    grade_file = partial(time_command, sys.executable, "-c", _UNITTEST_SCRIPT)
    with ThreadPoolExecutor(2) as pool:
        return len(paths) / measure_seconds(lambda: list(pool.map(grade_file, paths)))
