"""The pytest plugin, in pytest runs of its own."""

import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.integrations.samples import (
    CORRECT,
    ESSAY_SHEET,
    GENERATED_SHEET,
    INJECTION_STRINGS,
    MALFORMED,
    SHEET,
    WRONG,
    build_injection_answers,
    write_file,
)
from tests.support.course import invoke_cli

# Other plugins are slow to load. One test runs with all of them, and finds ours by its entry point.
WITHOUT_OTHER_PLUGINS = {
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "PYTEST_PLUGINS": "grader.integrations.pytest_plugin",
}


@pytest.fixture
def run_pytest(tmp_path):
    def run_pytest(*arguments, files, environment=WITHOUT_OTHER_PLUGINS):
        for name, text in files.items():
            write_file(tmp_path / name, text)
        return subprocess.run(
            [sys.executable, "-m", "pytest", "--junitxml=report.xml", "-ra", *arguments],
            cwd=tmp_path,
            env=os.environ | environment | {"PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
        )

    return run_pytest


@pytest.fixture
def read_outcomes(tmp_path):
    def read_outcomes():
        cases = ElementTree.parse(tmp_path / "report.xml").iter("testcase")
        return {
            f"{case.get('classname')} {case.get('name')}": next(
                (child.tag for child in case if child.tag != "properties"), "passed"
            )
            for case in cases
        }

    return read_outcomes


@pytest.mark.parametrize(
    ("options", "environment"), [([], WITHOUT_OTHER_PLUGINS), (["-n", "2"], {})], ids=["alone", "xdist"]
)
def test_each_exercise_is_a_test_and_the_marks_are_in_the_summary(
    run_pytest, read_outcomes, options, environment
):
    files = {"s.yaml": ESSAY_SHEET, "a.yaml": WRONG + "why: Because.\nextra: 1\n"}
    process = run_pytest("--sheet", "s.yaml", "a.yaml", *options, files=files, environment=environment)
    assert process.returncode == 1
    assert read_outcomes() == {"a.yaml unit": "failure", "a.yaml gate": "passed", "a.yaml why": "skipped"}
    assert re.search(r"wrong, 0 / 2\na.yaml:\d: .*The sum is", process.stdout)
    assert (
        "unit  wrong, 0 / 2\ngate  correct, 1 / 1\nwhy   pending, ? / 3, requires manual review\n"
        "a.yaml: So far: 1 of 6. 1 answer requires manual review.\na.yaml:8: `extra` is not an exercise"
    ) in process.stdout
    assert ".py" not in process.stdout.partition("FAILURES")[2]


def test_k_selects_exercises(run_pytest, read_outcomes):
    process = run_pytest(
        "--sheet", "s.yaml", "a.yaml", "-k", "gate", files={"s.yaml": SHEET, "a.yaml": WRONG}
    )
    assert (process.returncode, read_outcomes()) == (0, {"a.yaml gate": "passed"})


def test_at_the_level_format_a_readable_answer_passes(run_pytest, read_outcomes):
    files = {"s.yaml": "feedback: format\n" + SHEET, "a.yaml": WRONG, "b.yaml": MALFORMED}
    process = run_pytest("--sheet", "s.yaml", "a.yaml", "b.yaml", "--showlocals", "--full-trace", files=files)
    assert [name for name, outcome in read_outcomes().items() if outcome != "passed"] == ["b.yaml unit"]
    assert "a.yaml: 2 of 2 answers could be read" in process.stdout
    assert not re.search(r"wrong|correct|\d / \d", process.stdout)


def test_student_option_rejects_other_students_variant(run_pytest, tmp_path):
    answers = invoke_cli("solve", write_file(tmp_path / "s.yaml", GENERATED_SHEET), "--student", "s1").stdout
    options = ["--sheet-student", "s2", "--sheet-feedback", "score"]
    process = run_pytest("--sheet", "s.yaml", "a.yaml", *options, files={"a.yaml": answers})
    assert process.returncode == 1
    assert "Not graded" in process.stdout


def test_submitted_code_is_not_executed(run_pytest, read_outcomes, tmp_path):
    code = "open('ran', 'w')\n"
    files = {f"class/{name}.py": code for name in ("conftest", "__init__", "test_me")}
    files |= {"s.yaml": SHEET, "class/a.yaml": CORRECT, "b.txt": f"{CORRECT}>>> {code}"}
    run_pytest("--sheet", "s.yaml", "class", "b.txt", files=files)
    assert list(read_outcomes()) == ["class.a.yaml unit", "class.a.yaml gate", "b.txt unit", "b.txt gate"]
    assert not (tmp_path / "ran").exists()


def test_options_in_submitted_configuration_are_rejected(run_pytest):
    files = {"s.yaml": SHEET, "class/a.yaml": WRONG, "class/pytest.ini": "[pytest]\naddopts = -k gate\n"}
    assert run_pytest("--sheet=s.yaml", "class", files=files).returncode == pytest.ExitCode.USAGE_ERROR
    assert run_pytest("--sheet=s.yaml", "class", "-c", "class/pytest.ini", files=files).returncode == 0


def test_student_text_is_escaped_in_log_and_xml(run_pytest, read_outcomes):
    files = {
        f"class/{number}.yaml": build_injection_answers(text) for number, text in enumerate(INJECTION_STRINGS)
    } | {"s.yaml": ESSAY_SHEET}
    process = run_pytest(
        "--sheet", "s.yaml", "class", files=files, environment=WITHOUT_OTHER_PLUGINS | {"CI": "true"}
    )
    assert len(read_outcomes()) == 3 * len(INJECTION_STRINGS)
    assert not re.search(r"(?m)^\s*::|##\[|[\x00\x1b]", process.stdout)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["a.yaml"], "s.yaml:2: "), ([], "Name the answer file")],
    ids=["sheet", "call"],
)
def test_invalid_arguments_raise_usage_error(run_pytest, arguments, message):
    process = run_pytest(
        "--sheet", "s.yaml", *arguments, files={"s.yaml": "exercises:\n- {id: a}", "a.yaml": CORRECT}
    )
    assert process.returncode == pytest.ExitCode.USAGE_ERROR
    assert message in process.stderr


COURSE = {
    "course/good.yaml": SHEET
    + "    tests: [{name: a, answer: {}, status: blank}, {name: a, answer: , score: 0}]\n",
    "course/deep/untrue.yml": SHEET.replace("status: wrong", "status: correct"),
    "course/misspelt.yaml": SHEET.replace("exercises", "excercises"),
    "course/submissions/s1.yaml": CORRECT,
    "course/test_other.py": "def test_other(): pass\n",
}


@pytest.mark.parametrize("options", [[], ["-p", "xdist", "-n", "2"]], ids=["alone", "xdist"])
def test_sheets_are_validated_and_their_tests_run(run_pytest, read_outcomes, options):
    process = run_pytest("--sheets", "course", *options, files=COURSE)
    assert process.returncode == 1
    assert read_outcomes() == {
        "course.good.yaml valid": "passed",
        "course.good.yaml unit[secret]": "passed",
        "course.good.yaml unit[test 2]": "passed",
        "course.good.yaml gate[a]": "passed",
        "course.good.yaml gate[a, 2]": "passed",
        "course.deep.untrue.yml valid": "passed",
        "course.deep.untrue.yml unit[secret]": "passed",
        "course.deep.untrue.yml unit[test 2]": "failure",
        "course.misspelt.yaml valid": "failure",
    }
    assert "untrue.yml:12: unit[test 2] is wrong, not correct." in process.stdout
    assert "Did you mean `exercises`?" in process.stdout


def test_without_its_options_it_collects_nothing_and_imports_almost_nothing(run_pytest, read_outcomes):
    probe = (
        "import sys\n"
        "def test_modules():\n"
        "    ours = {name for name in sys.modules if name.startswith(('grader', 'yaml', 'click'))}\n"
        "    assert ours == {'grader', 'grader.integrations', 'grader.integrations.pytest_plugin'}\n"
    )
    run_pytest(files={"test_probe.py": probe, "s.yaml": SHEET, "a.yaml": CORRECT})
    assert read_outcomes() == {"test_probe test_modules": "passed"}
