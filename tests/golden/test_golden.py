"""Marks and wording against the golden files. README.md says how to update them."""

import json
import re
from difflib import unified_diff
from pathlib import Path

import pytest

from tests.golden import reports
from tests.golden.grading import CASE_PATHS, grade_kinds
from tests.support.cli import run_cli

DIRECTORY = Path(__file__).parent
EXERCISES = DIRECTORY.parents[1] / "exercises"
each_kind = pytest.mark.parametrize("kind", CASE_PATHS)


@pytest.fixture(scope="module")
def all_problems(request, tmp_path_factory):
    """The graded problems of the kinds that this run has selected."""
    items = [item for item in request.session.items if item.path == Path(__file__)]
    kinds = {item.callspec.params["kind"] for item in items if "kind" in item.fixturenames}
    return grade_kinds(sorted(kinds), tmp_path_factory.mktemp("golden"))


@pytest.fixture
def problems(kind, all_problems):
    return [problem for problem in all_problems if problem.kind == kind]


@pytest.fixture(scope="module")
def class_records(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sample_class")
    arguments = ("tutorial.yaml", "submissions", "-o", directory, "--no-pages", "--jobs", "1")
    run_cli("grade", *arguments, cwd=EXERCISES, exit_codes=[0, 1])
    return [json.loads(line) for line in (directory / "results.jsonl").read_bytes().splitlines()]


@pytest.fixture
def compare_with_golden(request):
    def compare(name, actual):
        path = DIRECTORY / f"{name}.txt"
        if request.config.getoption("--update-golden"):
            path.write_text(actual, "utf-8", newline="\n")
        expected = path.read_text("utf-8")
        if actual != expected:
            lines = unified_diff(expected.split("\n"), actual.split("\n"), str(path), "actual", lineterm="")
            pytest.fail("\n".join(lines), pytrace=False)

    return compare


@each_kind
def test_marks_match_golden_file(kind, problems, compare_with_golden):
    # These hold even with `--update-golden`, so that a broken kind is never recorded.
    assert {problem.answers[0].result["status"] for problem in problems} <= {"correct", "pending"}
    answers = [answer for problem in problems for answer in problem.answers]
    assert [answer.text for answer in answers if answer.result["status"] == "error"] == []
    compare_with_golden(f"marks/{CASE_PATHS[kind].stem}", reports.format_marks(problems))


@each_kind
def test_wording_matches_golden_file(kind, problems, compare_with_golden):
    compare_with_golden(f"wording/{CASE_PATHS[kind].stem}", reports.format_wording(problems))


def test_sample_class_marks_match_golden_file(class_records, compare_with_golden):
    compare_with_golden("marks/sample-class", reports.format_class_marks(class_records))


def test_sample_class_wording_matches_golden_file(class_records, compare_with_golden):
    compare_with_golden("wording/sample-class", reports.format_class_wording(class_records))


def test_every_listed_kind_has_cases():
    assert set(re.findall(r"(?m)^\S+", run_cli("kinds", exit_codes=[0]).stdout)) == set(CASE_PATHS)
