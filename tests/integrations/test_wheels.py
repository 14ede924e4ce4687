"""A third party's plugin is vendored with its dependencies, however it was installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.integrations.samples import write_file

PROJECT = Path(__file__).parents[2]
PLUGIN = '''\
from importlib.resources import files

from echo_sibling import SAYS
from grader.api import Kind, Record, Text, Verdict, hookimpl
from private_words import WORD


class Echo(Kind):
    """Repeat a word."""

    name, given, example = "echo/word", Record(dict), ""

    def describe(self, problem):
        return [files(__name__).joinpath("question.txt").read_text()]

    def answer_shape(self, problem):
        return Text()

    def solve(self, problem):
        return SAYS + WORD

    def grade(self, problem, answer):
        return Verdict({"answer": int(answer == SAYS + WORD)})


@hookimpl
def grader_kinds():
    return [Echo()]
'''
SHEET = "exercises: [{id: a, kind: echo/word}]\n"
BUILD = '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n'
# PyYAML is the grader's requirement too. execnet, which pytest-xdist brings, stands for one from an index.
PROJECTS = {
    "echo/pyproject.toml": BUILD
    + '[project]\nname = "Grader.Echo"\nversion = "1.0+local"\n'
    + 'dependencies = ["exact-grader", "PyYAML", "execnet", "course-tools @ TOOLS",'
    + " \"absent; python_version < '3'\"]\n"
    + '[project.entry-points.grader]\necho = "grader_echo"\n'
    + "[tool.hatch.metadata]\nallow-direct-references = true\n"
    + '[tool.hatch.build.targets.wheel]\ninclude = ["grader_echo", "echo_sibling.py"]\n',
    "echo/grader_echo/__init__.py": PLUGIN,
    "echo/grader_echo/question.txt": "Say hello.",
    "echo/grader_echo/sheet.yaml": SHEET,
    "echo/grader_echo/sheet.variants.jsonl": "\n",
    "echo/grader_echo/sheet.overrides.csv": "student,due\n",
    "echo/echo_sibling.py": "SAYS = 'hel'\n",
    "echo/exam_solutions.py": "",
    "tools/pyproject.toml": BUILD
    + '[project]\nname = "course-tools"\nversion = "2"\n'
    + '[tool.hatch.build.targets.wheel]\npackages = ["src/private_words"]\n',
    "tools/src/private_words/__init__.py": "WORD = 'lo'\n",
}


def run_command(*command, **options):
    run = subprocess.run(command, capture_output=True, text=True, **options)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def install_packages(prefix, *requirements):
    options = ["--no-deps", "--no-build-isolation", "--no-compile", "--ignore-installed"]
    run_command(sys.executable, "-m", "pip", "install", *options, "--prefix", prefix, *requirements)
    [site] = prefix.glob("**/site-packages")
    return site


def run_grader_with_site(site, *arguments):
    """Run `grader`, with that directory's distributions before this environment's."""
    script = f"import site; site.addsitedir({str(site)!r}); from grader.cli import main; main()"
    environment = os.environ | {"PYTHONPATH": str(site)}
    return run_command(sys.executable, "-c", script, *arguments, cwd=site, env=environment)


@pytest.mark.parametrize("install_method", ["editable", "git"])
def test_bundle_vendors_plugin_and_its_dependencies(tmp_path, install_method):
    home = tmp_path / "home"
    for name, text in PROJECTS.items():
        write_file(home / name, text.replace("TOOLS", (home / "tools").as_uri()))
    if install_method == "git":
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        for command in (["init"], ["add", "."], [*author, "commit", "-m", "Start"]):
            run_command("git", *command, cwd=home / "echo")
        site = install_packages(home / "prefix", f"git+{(home / 'echo').as_uri()}", home / "tools", PROJECT)
    else:
        site = install_packages(home / "prefix", "-e", home / "echo", "-e", home / "tools")
    sheet, repository = write_file(tmp_path / "sheet.yaml", SHEET), tmp_path / "repository"
    run_grader_with_site(site, "bundle", "gitlab", sheet, "-o", repository)
    shutil.rmtree(home)

    wheels = sorted(repository.glob(".grader/*.whl"))
    assert [wheel.name.partition("-")[0] for wheel in wheels] == [
        "course_tools",
        "exact_grader",
        "execnet",
        "grader_echo",
    ]
    for archive in map(ZipFile, wheels):
        assert not [
            name
            for name in archive.namelist()
            if name.endswith((".yaml", ".jsonl", ".csv", "exam_solutions.py"))
        ]
        assert not [name for name in archive.namelist() if os.fsencode(tmp_path) in archive.read(name)]
    site = install_packages(tmp_path / "elsewhere", *wheels)
    assert "Total: 1 / 1" in run_grader_with_site(
        site, "check", sheet, write_file(tmp_path / "a.yaml", "a: hello\n")
    )

    # The grader itself is now installed from its bundled wheel, and bundles the same.
    run_grader_with_site(site, "bundle", "gitlab", sheet, "-o", tmp_path / "again")
    for wheel in wheels:
        again = ZipFile(tmp_path / "again" / ".grader" / wheel.name)
        assert again.namelist() == ZipFile(wheel).namelist()
