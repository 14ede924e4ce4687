"""The commands, called as users call them."""

import json
import os
import subprocess
import sys

import jsonschema
import pytest
import yaml

from grader.cli import COMMANDS
from grader.testing.factories import get_registry
from tests.support.cli import invoke_cli


def run_for_bytes(*arguments, **environment):
    command_line = [sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command_line, capture_output=True, env=os.environ | environment, check=False)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course")
    assert invoke_cli("init", directory).exit_code == 0
    return directory


@pytest.fixture(params=["tutorial", "lecture", "conventions", "ilp", "logic", "training", "mlp"])
def sheet(course, request):
    return course / f"{request.param}.yaml"


def test_help_lists_every_command():
    assert all(name in invoke_cli("--help").stdout for name in COMMANDS)


def test_starter_sheet_is_valid_and_matches_schema(sheet):
    process = invoke_cli("validate", sheet)
    assert (process.exit_code, process.stderr) == (0, ""), process.output
    jsonschema.validate(yaml.safe_load(sheet.read_bytes()), json.loads(invoke_cli("schema").stdout))


@pytest.mark.parametrize(
    ("command", "statuses"), [("solve", {"correct", "pending"}), ("template", {"blank"})]
)
def test_solution_is_correct_and_template_is_blank(sheet, tmp_path, command, statuses):
    answers = tmp_path / "answers.yaml"
    answers.write_bytes(invoke_cli(command, sheet).stdout_bytes)
    result = json.loads(invoke_cli("check", sheet, answers, "--format", "json").stdout)
    assert {exercise["status"] for exercise in result["exercises"]} <= statuses
    jsonschema.validate(yaml.safe_load(answers.read_bytes()), json.loads(invoke_cli("schema", sheet).stdout))


# Pinned, so that no upgrade changes a mark unnoticed.
SAMPLE_SCORES = [20, 20, 20, 16, 17.75, 15, 15.3333, 11.9167, 15, 14.75, 18, 11]


def test_sample_class_gets_expected_scores(course, tmp_path):
    assert (
        invoke_cli("grade", course / "tutorial.yaml", course / "submissions", "-o", tmp_path).exit_code == 0
    )
    results = [json.loads(line) for line in (tmp_path / "results.jsonl").read_bytes().splitlines()]
    assert [result["score"] for result in results] == SAMPLE_SCORES


def test_check_prints_line_witness_and_parsed_answer(course):
    process = invoke_cli("check", course / "tutorial.yaml", course / "submissions/sample04.yaml")
    output = " ".join(process.stdout.split())
    assert process.exit_code == 1
    for expected in ("sample04.yaml:6:", "2·2 + 3·0 − 4 = 0", "Read as: weights: [2, 3]", "Total: 16 / 20"):
        assert expected in output
    assert "\x1b" not in output


def test_exit_code_distinguishes_result_from_unusable_input(course, tmp_path):
    tutorial, broken = course / "tutorial.yaml", tmp_path / "broken.yaml"
    broken.write_text("exercises: [{id: q, kind: nonsense}]", encoding="utf-8")
    correct, wrong = (course / f"submissions/sample0{number}.yaml" for number in (1, 4))
    assert invoke_cli("check", tutorial, correct).exit_code == 0
    assert invoke_cli("check", tutorial, wrong, "--feedback", "format").exit_code == 0
    assert invoke_cli("validate", tutorial, broken).exit_code == 1
    for command_line in (
        ["check", broken, correct],
        ["check", tutorial, tmp_path / "none.yaml"],
        ["kinds", "lgg/term"],
    ):
        process = invoke_cli(*command_line)
        assert (process.exit_code, process.stdout) == (2, "")
        assert process.stderr


def test_existing_file_is_not_overwritten(course, tmp_path):
    existing = tmp_path / "tutorial.yaml"
    existing.write_text("my work", encoding="utf-8")
    assert invoke_cli("template", course / "tutorial.yaml", "-o", existing).exit_code == 2
    assert invoke_cli("init", tmp_path).exit_code == 2
    assert [(path, path.read_text(encoding="utf-8")) for path in tmp_path.iterdir()] == [
        (existing, "my work")
    ]


def test_non_utf8_console_gets_ascii_and_files_stay_utf8(course):
    tutorial = course / "tutorial.yaml"
    process = run_for_bytes("check", tutorial, course / "submissions/sample04.yaml", PYTHONIOENCODING="ascii")
    assert "2*2 + 3*0 - 4 = 0" in " ".join(process.stdout.decode("ascii").split())
    assert (
        run_for_bytes("template", tutorial, PYTHONIOENCODING="cp1252").stdout
        == invoke_cli("template", tutorial).stdout_bytes
    )


@pytest.mark.parametrize(("environment", "has_color"), [({"NO_COLOR": ""}, True), ({"NO_COLOR": "1"}, False)])
def test_terminal_gets_color_unless_no_color_is_set(course, environment, has_color):
    pty = pytest.importorskip("pty")
    controller, terminal = pty.openpty()
    command_line = [
        sys.executable,
        "-m",
        "grader",
        "check",
        course / "tutorial.yaml",
        course / "submissions/sample01.yaml",
    ]
    subprocess.run(
        command_line, stdout=terminal, env=os.environ | environment | {"TERM": "xterm"}, check=True
    )
    assert (b"\x1b[" in os.read(controller, 10_000)) == has_color


def test_check_imports_only_required_modules(tmp_path):
    sheet = tmp_path / "sheet.yaml"
    sheet.write_text("exercises: [{id: q, kind: lgg/terms, given: {terms: [a, b]}}]", encoding="utf-8")
    (tmp_path / "answers.yaml").write_text("q: {lgg: X}", encoding="utf-8")
    script = "import sys, atexit, grader.cli; atexit.register(lambda: print(*sys.modules)); grader.cli.main()"
    modules = subprocess.check_output(
        [sys.executable, "-c", script, "check", sheet, tmp_path / "answers.yaml"]
    ).split()
    assert b"grader_lgg" in modules
    assert not {
        b"grader_mcp",
        b"grader_perceptron",
        b"grader_cnf",
        b"jsonschema",
        b"jinja2",
        b"flask",
        b"pysat",
    } & set(modules)


def test_kind_reference_is_valid_sheet(tmp_path):
    names = [line.split()[0] for line in invoke_cli("kinds").stdout.splitlines()]
    assert names == [kind.name for kind in get_registry().load_all_kinds()]
    for name in names:
        (tmp_path / "sheet.yaml").write_bytes(invoke_cli("kinds", name).stdout_bytes)
        process = invoke_cli("validate", tmp_path / "sheet.yaml")
        assert (process.exit_code, process.stderr) == (0, ""), process.output


def test_plugin_exception_outside_grading_is_reported_without_traceback(course, monkeypatch):
    monkeypatch.setattr(type(get_registry().get_kind("cnf/recipe")), "describe", lambda *_: 1 / 0)
    process = invoke_cli("template", course / "tutorial.yaml")
    assert (process.exit_code, process.stdout) == (2, "")
    assert "test_commands.py:" in process.stderr
    assert "ZeroDivisionError" in process.stderr
