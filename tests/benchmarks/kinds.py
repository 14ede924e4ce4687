"""Each kind, with small and large inputs, through each interface."""

import sys
from importlib import import_module
from pathlib import Path

from grader.parsing.yaml_text.writer import to_text_tree, write_yaml
from grader.testing.factories import build_sheet, get_registry
from tests.benchmarks.api_worker import time_api
from tests.benchmarks.timing import (
    GRADER_SCRIPT,
    PYTEST_ARGUMENTS,
    format_milliseconds,
    print_table,
    time_command,
)
from tests.benchmarks.workload import Workload
lazy from tests.benchmarks.server import measure_one_check


def write_workloads(scratch, rng):
    """Yield each workload with the paths of its sheet and of its answer file."""
    for index, workload in enumerate(_generate_workloads(rng)):
        sheet = build_sheet(workload.kind, workload.given)
        if workload.answer is None:
            answer = sheet.get_instance().exercises[0].solution
        else:
            answer = to_text_tree(workload.answer)
        sheet_path, answers_path = scratch / f"{index}/sheet.yaml", scratch / f"{index}/class/s1.yaml"
        answers_path.parent.mkdir(parents=True)
        sheet_path.write_bytes(sheet.source)
        answers_path.write_text(write_yaml({"q": answer}), encoding="utf-8")
        yield workload, sheet_path, answers_path


def benchmark_api(scratch, rng, baseline):
    def measure_row(workload, sheet, answers):
        *times, status = time_api(sheet, answers)
        assert status == workload.status, (workload.name, status)
        target = format_milliseconds(workload.target_seconds) if workload.target_seconds else ""
        return workload.kind, workload.name, *map(format_milliseconds, times), target

    rows = (measure_row(*inputs) for inputs in write_workloads(scratch, rng))
    print_table("The API, ms", ["Kind", "Input", "Load the sheet", "First check", "Goal"], rows)


def benchmark_interfaces(scratch, rng, baseline):
    (scratch / "test_one.py").write_text("def test_one(): assert True\n", encoding="utf-8")

    def measure_row(workload, sheet, answers):
        pytest_seconds = time_command(sys.executable, *PYTEST_ARGUMENTS, "test_one.py", cwd=scratch)
        commands = [
            (GRADER_SCRIPT, "check", sheet, answers),
            (GRADER_SCRIPT, "grade", sheet, answers.parent, "-o", "results"),
            (sys.executable, *PYTEST_ARGUMENTS, "--sheet", sheet, answers),
            (GRADER_SCRIPT, "handout", sheet, "-o", "handout"),
        ]
        times = [time_command(*command, cwd=sheet.parent) for command in commands]
        times.append(measure_one_check(sheet, answers))
        cells = [f"{format_milliseconds(seconds)} ({seconds / pytest_seconds:.2f}×)" for seconds in times]
        return workload.kind, workload.name, *cells

    headings = ["Kind", "Input", "`check`", "`grade`", "pytest", "`handout`", "Server"]
    rows = (measure_row(*inputs) for inputs in write_workloads(scratch, rng))
    print_table("Each interface, ms (and the ratio to pytest on a one-line test)", headings, rows)


def _generate_workloads(rng):
    for kind in get_registry().load_all_kinds():
        if not kind.criteria:
            continue
        given = kind.example
        if kind.generator and not kind.marking_keys:
            given = build_sheet(kind.name, generate={}).get_variant(str(rng.random())).problems["q"].given
        yield Workload("usual size", kind.name, given, None, "correct")
    for path in sorted(Path(__file__).with_name("workloads").glob("*.py")):
        for build_workload in import_module(f"tests.benchmarks.workloads.{path.stem}").WORKLOADS:
            yield build_workload(rng)
