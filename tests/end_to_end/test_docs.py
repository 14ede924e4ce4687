"""The docs' examples print what the pages show, their links resolve, and the reference is complete."""

import inspect
import json
import os
import pkgutil
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from grader import api, testing, toolkit
from grader.cli import COMMANDS
from grader.render.reference import render_kinds
from grader.testing.factories import get_registry
from tests.support.cli import GRADER_COMMAND, invoke_cli

ROOT = Path(__file__).parents[2]
MANUAL_PAGES = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL_PAGES]
PROGRAMS = {"grader": GRADER_COMMAND, "pytest": [sys.executable, "-m", "pytest"], "python": [sys.executable]}

# An example exits with 1 if its shown output has one of these texts, or its command matches a pattern.
EXIT_CODE_1_TEXTS = ("✗", "Requires manual review:")
EXIT_CODE_1_PATTERNS = [
    r"grader check \S+ (answers|fuzzy-answers|submissions/sample05)\.yaml( --format (github|junit))?",
    r"grader check plane\.yaml plane-answers\.yaml( --format html)?",
    r"pytest --sheet tutorial\.yaml submissions.*",
]


def list_code_blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"))


def read_prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def get_page_id(page):
    return page.relative_to(ROOT).as_posix()


def matches_output(shown, actual):
    """Return True if `shown` is consecutive whole lines of `actual`, where a line `...` stands for any."""
    excerpts = re.split(r"(?m)^ *(?:\.\.\.|…)$", shown)
    patterns = (r"\s+".join(map(re.escape, excerpt.split())) for excerpt in excerpts if excerpt.strip())
    return bool(re.search("(?ms)" + ".*?".join(rf"^ *{pattern} *$" for pattern in patterns), actual))


def run_example(command, shown_output, directory):
    program, _, arguments = command.partition(" ")
    process = subprocess.run(
        f"{shlex.join(PROGRAMS.get(program, [program]))} {arguments}",
        shell=True,
        cwd=directory,
        env=os.environ | {"PYTHONPATH": str(directory / "site"), "PYTHONIOENCODING": "utf-8"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    transcript = f"$ {command}\n{process.stdout}"
    expects_failure = any(re.fullmatch(pattern, command) for pattern in EXIT_CODE_1_PATTERNS)
    expects_failure |= any(text in shown_output for text in EXIT_CODE_1_TEXTS)
    assert process.returncode == int(expects_failure), transcript
    assert "Traceback" not in process.stdout, transcript
    assert matches_output(shown_output, process.stdout), f"{transcript}\nThe page shows:\n{shown_output}"
    return process.stdout


def run_doc_examples(page, directory):
    """Write each block that starts with a file name, run each `$` line, and return the outputs by command.

    A package whose `pyproject.toml` the page shows is installed before the next command.
    """
    assert invoke_cli("init", directory).exit_code == 0
    outputs, packages = {}, []
    for language, text in list_code_blocks(page):
        if header := re.match(r"# ([\w./-]+\.\w+)\n", text):
            (directory / header[1]).parent.mkdir(parents=True, exist_ok=True)
            (directory / header[1]).write_text(text[header.end() :], encoding="utf-8")
            if header[1].endswith("/pyproject.toml"):
                packages.append((directory / header[1]).parent)
        if language != "console":
            continue
        while packages:
            install_command = [
                sys.executable,
                "-m",
                "pip",
                "install",
                "-q",
                "--target",
                "site",
                packages.pop(),
            ]
            subprocess.run(install_command, cwd=directory, check=True)
        for command, shown_output in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text):
            outputs[command] = run_example(command, shown_output, directory)
    return outputs


@pytest.mark.parametrize(
    ("shown", "expected"),
    [("b  1\n", True), ("a\n...\nc\n", True), ("a\nc\n", False), ("b\n", False), ("c\n...\na\n", False)],
)
def test_shown_output_matches_only_whole_consecutive_lines(shown, expected):
    assert matches_output(shown, "a\nb 1\nc\n") == expected


RUNNABLE = [page for page in PAGES if "console" in dict(list_code_blocks(page)) and page.name != "plugins.md"]


@pytest.mark.parametrize("page", RUNNABLE, ids=get_page_id)
@pytest.mark.usefixtures("posix")
def test_examples_have_shown_output_and_exit_code(page, tmp_path):
    assert run_doc_examples(page, tmp_path)


@pytest.mark.usefixtures("posix")
def test_plugins_of_guide_install_and_grade(tmp_path):
    printed = run_doc_examples(ROOT / "docs/plugins.md", tmp_path)
    assert len((tmp_path / "grader-fuzzy/grader_fuzzy.py").read_text(encoding="utf-8").splitlines()) <= 40
    assert "the degree of the conjunction" in printed["grader template fuzzy.yaml"]
    assert "fuzzy-answers.yaml:1: 0.8 is truer" in printed["grader check fuzzy.yaml fuzzy-answers.yaml"]
    assert "2 passed" in printed["pytest test_fuzzy.py"]
    assert (
        "plane-answers.yaml:2: From A to your point, y"
        in printed["grader check plane.yaml plane-answers.yaml"]
    )
    assert "<svg" in printed["grader check plane.yaml plane-answers.yaml --format html"]
    assert "3 passed" in printed["pytest test_plane.py"]


def list_plugin_names():
    """Return the exported names, the members that a plugin uses, and the packages of the toolkit."""
    names = [*api.__all__, *testing.__all__]
    for cls in (api.Kind, api.Generator, api.SeededRandom, api.Budget):
        names += [name for name in (*vars(cls), *cls.__annotations__) if not name.startswith("_")]
    for name in api.__all__:
        if isinstance(cls := getattr(api, name), type) and not issubclass(cls, (Exception, str)):
            names += inspect.signature(cls).parameters
    return {*names, *(f"grader.toolkit.{module.name}" for module in pkgutil.iter_modules(toolkit.__path__))}


def test_guide_mentions_every_name_for_plugins():
    prose = read_prose(ROOT / "docs/plugins.md")
    mentioned = set(re.findall(r"[\w.]+", " ".join(re.findall(r"`([^`]+)`", prose))))
    # `Record` and `OneOf` take arbitrary keywords.
    assert list_plugin_names() - mentioned - {"fields", "alternatives"} == set()


def list_links(page):
    """Return the path and the anchor of each relative link and image."""
    prose = re.sub(r"`.*?`", "", read_prose(page))
    links = re.findall(r'(?:\]\(|src=")(?!\w+:)([^)"#]*)#?([^)"]*)', prose)
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in links]


def list_anchors(page):
    """Return the anchors that GitHub gives the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", read_prose(page))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=get_page_id)
def test_relative_links_and_anchors_resolve(page):
    for path, anchor in list_links(page):
        assert path.exists()
        assert not anchor or anchor in list_anchors(path), f"{path.name}#{anchor}"


def test_index_links_to_every_page():
    index = ROOT / "docs/README.md"
    assert set(MANUAL_PAGES) - {path for path, _ in list_links(index)} - {index} == set()


def test_manual_mentions_every_command_and_long_option():
    manual = "".join(page.read_text(encoding="utf-8") for page in MANUAL_PAGES)
    options = {
        option
        for command in COMMANDS
        for option in re.findall(r"(?m)^  (--[\w-]+)", invoke_cli(command, "--help").output)
    }
    assert "--roster" in options
    assert options - set(re.findall(r"--[\w-]+", manual)) == set()
    assert set(
        re.findall(r"(?m)^\| `([a-z]+) .*` \|.*\|.*\|$", read_prose(ROOT / "docs/commands.md"))
    ) == set(COMMANDS)


def test_reference_lists_every_key_of_a_sheet():
    keys = json.loads(invoke_cli("schema").output)["properties"]
    assert set(keys) - set(re.findall(r"`(\w+)`", read_prose(ROOT / "docs/sheets.md"))) == set()


def test_changelog_starts_with_the_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    assert re.findall(r"(?m)^## (.*)", read_prose(ROOT / "CHANGELOG.md"))[0] == version


def test_reference_of_kinds_is_current():
    current = (ROOT / "docs/kinds.md").read_text(encoding="utf-8")
    assert current == render_kinds(get_registry()), "run `grader kinds --all > docs/kinds.md`"
