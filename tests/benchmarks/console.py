"""The staff's console in a large course, over the loopback interface."""

import time
from contextlib import closing
from datetime import UTC, datetime
from statistics import median

from grader.grading.answer_files import parse_answer_file
from grader.parsing.yaml_text.writer import write_yaml
from grader.policy.attempts import Attempt
from grader.sheets.loading import load_sheet
from grader.storage.attempts import add_attempt
from grader.storage.database import Database
from grader.web.forms.form_import import build_form_value
from grader.web.forms.form_values import serialize_form_value
from tests.benchmarks.classes import write_class
from tests.benchmarks.timing import (
    EXERCISES_DIRECTORY,
    MeasurementError,
    format_milliseconds,
    measure_seconds,
    print_table,
)
from tests.web.console.client import ConsoleClient
from tests.web.console.forms import start_queue
from tests.web.course import read_instructor_token
from tests.web.server_process import ServerProcess

STUDENT_COUNT, SHEET_COUNT, ROUND_COUNT = 1000, 10, 15
_ESSAY = "  - {id: essay, kind: manual, points: 4, prompt: Why does the rule converge}\n"
_PAGES = ("overview", "marking", "students", "report", "term", "sheet-settings", "people")


def benchmark_console(scratch, rng, baseline=None):
    """Print the time of each page, and of saving a mark and opening the next answer."""
    names = write_large_course(scratch, rng)
    start = time.perf_counter()
    with ServerProcess(scratch, *(f"{name}.yaml" for name in names), "--roster", "roster.csv") as server:
        console = ConsoleClient(server, read_instructor_token(scratch))
        samples = {"start of the server": [time.perf_counter() - start]}
        samples["first overview, right after the start"] = [
            measure_seconds(lambda: console.get_page("overview"))
        ]
        while "Grading…" in console.get_page("overview"):
            time.sleep(1)
        samples["from the start until all sheets are graded"] = [time.perf_counter() - start]
        samples["save a mark, and open the next answer"] = _time_marking(console)
        queries = [(page, {}) for page in _PAGES]
        queries += [("student", {"student": "s000007"}), ("answers", {"exercise": "essay"})]
        for page, query in queries:
            samples[f"page `{page}`"] = [
                measure_seconds(lambda page=page, query=query: console.get_page(page, **query))
                for _ in range(ROUND_COUNT)
            ]
        path = scratch / "week.yaml"
        path.write_text(path.read_text("utf-8").replace(_ESSAY, _ESSAY.replace("4", "5")), "utf-8")
        samples["preview of an edited sheet"] = [measure_seconds(lambda: console.get_page("sheet-settings"))]
    print_table(
        f"The console with {STUDENT_COUNT:,} students and {SHEET_COUNT} sheets, ms",
        ["Request", "Median", "Slowest"],
        [(name, *map(format_milliseconds, (median(times), max(times)))) for name, times in samples.items()],
    )


def write_large_course(directory, rng):
    """Store everybody's attempts at copies of the tutorial with an essay. Return the names of the sheets."""
    names = ["week", *(f"week{number}" for number in range(2, SHEET_COUNT + 1))]
    lines = (EXERCISES_DIRECTORY / "tutorial.yaml").read_text("utf-8").splitlines(keepends=True)
    for name in names:
        text = "".join(line for line in lines if not line.startswith("id:"))
        (directory / f"{name}.yaml").write_text(text + _ESSAY, "utf-8")
    sheet, now = load_sheet(directory / "week.yaml"), datetime.now(UTC)
    paths = sorted(write_class(directory / "answers", STUDENT_COUNT, rng).iterdir())
    (directory / "roster.csv").write_text("\n".join(["id", *(path.stem for path in paths)]), "utf-8")
    with closing(Database(directory / "attempts.sqlite", "create")) as database, database.transaction():
        for path in paths:
            data = path.read_bytes() + write_yaml({"essay": f"Reason {rng.random()}. " * 20}).encode()
            entries = parse_answer_file(data, sheet.exercise_ids).entries
            for instance in filter(lambda instance: instance.id in entries, sheet.get_instance().exercises):
                value = build_form_value(instance, entries[instance.id])
                entry, _ = serialize_form_value(sheet, instance.id, value)
                for name in names:
                    attempt = Attempt(path.stem, instance.id, now, "counted", instance.problem_id, "", entry)
                    add_attempt(database, name, attempt)
    return names


def _time_marking(console):
    page, times = start_queue(console, "essay"), []
    for _ in range(4 * ROUND_COUNT):
        start = time.perf_counter()
        response = page.post(score="3", comment="Almost.")
        if not response.get("message", "").startswith("Saved"):
            raise MeasurementError(response)
        page = page.follow(response)
        times.append(time.perf_counter() - start)
    return times
