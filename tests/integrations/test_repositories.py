"""Students' repositories: what they hold, and their CI's own scripts run in a clean virtual environment."""

import io
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
import yaml

from grader import load_sheet
from tests.integrations.samples import (
    CORRECT,
    ESSAY_SHEET,
    GENERATED_SHEET,
    MALFORMED,
    SHEET,
    WRONG,
    write_file,
)
from tests.integrations.schemas import PRAIRIELEARN, parse_validated
from tests.support.course import invoke_cli

PROJECT = Path(__file__).parents[2]
CI_PROVIDERS = ["github", "gitlab"]


def read_all_files(directory):
    """Every file, and every file in a wheel."""
    files = {
        path.relative_to(directory).as_posix(): path.read_bytes()
        for path in directory.rglob("*")
        if path.is_file()
    }
    for name in [name for name in files if name.endswith(".whl")]:
        with ZipFile(io.BytesIO(files[name])) as wheel:
            files |= {f"{name}/{member}": wheel.read(member) for member in wheel.namelist()}
    return files


def read_ci_commands(repository):
    """The commands that the platform would run, read from its own file."""
    if (repository / ".gitlab-ci.yml").exists():
        return yaml.safe_load((repository / ".gitlab-ci.yml").read_bytes())["answers"]["script"]
    workflow = yaml.safe_load((repository / ".github/workflows/answers.yml").read_bytes())
    return [step["run"] for step in workflow["jobs"]["answers"]["steps"] if "run" in step]


def read_course_workflow():
    page = (PROJECT / "docs/platforms/course-workflow.md").read_text("utf-8")
    return re.search(r"(?s)```yaml\n(.*?)```", page)[1]


@pytest.fixture(scope="module")
def bundled_repositories(tmp_path_factory):
    directory = tmp_path_factory.mktemp("bundled_repositories")
    sheet = write_file(directory / "it's ${{ week 9 }}.yaml", SHEET)
    for provider in CI_PROVIDERS:
        assert invoke_cli("bundle", provider, sheet, "-o", directory / provider).exit_code == 0
        assert (
            invoke_cli(
                "bundle", provider, sheet, "-o", directory / f"{provider}-practice", "--practice"
            ).exit_code
            == 0
        )
    return directory


@pytest.fixture(scope="module")
def runner(posix, bundled_repositories, tmp_path_factory, clean_environment):
    """The variables of a machine that has run the step that installs, which all four have in common."""
    first = bundled_repositories / "github"
    for other in (path for path in bundled_repositories.iterdir() if path.is_dir()):
        assert read_ci_commands(other)[0] == read_ci_commands(first)[0]
        assert (other / ".grader/requirements.txt").read_bytes() == (
            first / ".grader/requirements.txt"
        ).read_bytes()
    venv = tmp_path_factory.mktemp("runner")
    subprocess.run([sys.executable, "-m", "venv", venv], env=clean_environment, check=True)
    environment = clean_environment | {"PATH": f"{venv / 'bin'}{os.pathsep}{os.defpath}"}
    subprocess.run(["bash", "-ec", read_ci_commands(first)[0]], cwd=first, env=environment, check=True)
    return environment


@pytest.fixture
def run_ci_job(bundled_repositories, runner, tmp_path):
    def run_ci_job(repository, files):
        clone = shutil.copytree(bundled_repositories / repository, tmp_path / "clone")
        for name, text in files.items():
            (clone / name).unlink() if text is None else write_file(clone / name, text)
        variables = {"GITHUB_WORKSPACE": str(clone), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
        command = ["bash", "-ec", "\n".join(read_ci_commands(clone)[1:])]
        run = subprocess.run(
            command, cwd=clone, env=runner | variables, capture_output=True, encoding="utf-8"
        )
        assert "Traceback" not in run.stderr
        return run

    return run_ci_job


PUSHES = {
    "right": {"answers.yaml": CORRECT},
    "wrong": {"answers.yaml": WRONG},
    "missing": {"answers.yaml": None},
    "renamed": {"answers.yaml": None, "mine.yml": CORRECT},
    "broken": {"answers.yaml": MALFORMED},
}
VERDICTS = [
    ("right", None, "Total: 3 / 3"),
    ("wrong", "failure", "Total: 1 / 3"),
    ("missing", "error", "Not graded"),
    ("renamed", None, "Total: 3 / 3"),
    ("broken", "failure", "Total: 1 / 3"),
]


@pytest.mark.parametrize(("case", "outcome", "total"), VERDICTS)
def test_github_grades_practice(run_ci_job, tmp_path, case, outcome, total):
    run = run_ci_job("github-practice", PUSHES[case])
    assert run.returncode == bool(outcome)
    locations = {None: [], "failure": ["file=answers.yaml,line=2,"], "error": [""]}
    assert re.findall(r"(?m)^::error (.*?)title=", run.stdout)[:1] == locations[outcome]
    assert total in (tmp_path / "summary.md").read_text("utf-8")


@pytest.mark.parametrize(("case", "outcome", "total"), VERDICTS)
def test_gitlab_grades_practice(run_ci_job, tmp_path, case, outcome, total):
    run = run_ci_job("gitlab-practice", PUSHES[case])
    assert run.returncode == bool(outcome)
    assert total in run.stdout
    artifacts = yaml.safe_load((tmp_path / "clone/.gitlab-ci.yml").read_bytes())["answers"]["artifacts"]
    assert artifacts["when"] == "always"
    unit = ElementTree.parse(tmp_path / "clone" / artifacts["reports"]["junit"]).find("testsuite/testcase")
    assert {"classname", "name", "file", "time"} <= unit.attrib.keys()
    assert (
        next((child.tag for child in unit if child.tag in ("failure", "error", "skipped")), None) == outcome
    )


@pytest.mark.parametrize("provider", CI_PROVIDERS)
@pytest.mark.parametrize(
    ("answers", "exit_code"),
    [(CORRECT + "why: Because.\n", 0), (WRONG + "why: Because.\n", 1), (CORRECT, 1)],
    ids=["answered", "wrong", "blank"],
)
def test_practice_job_passes_with_answered_essay(
    run_ci_job, bundled_repositories, provider, answers, exit_code
):
    [sheet] = (bundled_repositories / f"{provider}-practice/sheet").iterdir()
    files = {f"sheet/{sheet.name}": ESSAY_SHEET, "answers.yaml": answers}
    assert run_ci_job(f"{provider}-practice", files).returncode == exit_code


@pytest.mark.parametrize("provider", CI_PROVIDERS)
@pytest.mark.parametrize("case", PUSHES)
def test_default_repository_only_lints(run_ci_job, provider, case):
    run = run_ci_job(provider, PUSHES[case])
    assert (run.returncode == 0) == (case in ("right", "wrong"))
    assert "answers.yaml" in run.stdout + run.stderr
    assert "The sum is" not in run.stdout


@pytest.mark.parametrize(("case", "outcome", "total"), VERDICTS)
def test_documented_prairielearn_script_writes_results(runner, tmp_path, case, outcome, total):
    page = (PROJECT / "docs/platforms/prairielearn.md").read_text("utf-8")
    script = re.search(r"(?s)```sh\n(.*?)```", page)[1].replace("/grade/", "./")
    write_file(tmp_path / "tests/sheet.yaml", SHEET)
    (tmp_path / "student").mkdir()
    for name, text in PUSHES[case].items():
        if text:
            write_file(tmp_path / "student" / name, text)
    subprocess.run(["sh", "-c", script], cwd=tmp_path, env=runner, check=True)
    results = parse_validated((tmp_path / "results/results.json").read_bytes(), PRAIRIELEARN)
    assert results.get("score") == {None: 1, "failure": 1 / 3, "error": None}[outcome]
    assert total in str(results)


@pytest.mark.usefixtures("posix")
def test_documented_prairielearn_variant_is_shown_and_graded(tmp_path):
    page = (PROJECT / "docs/platforms/prairielearn.md").read_text("utf-8").replace("0 99", "0 2")
    blocks = dict(re.findall(r"(?s)```(\w+)\n(.*?)```", page.replace("% 100", "% 3")))
    sheet = write_file(tmp_path / "tests/sheet.yaml", GENERATED_SHEET)
    script = f'grader() {{ "{sys.executable}" -m grader "$@"; }}\n{blocks["bash"]}'
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, check=True)
    data = {"variant_seed": 3_000_000_002, "params": {}, "options": {"question_path": str(tmp_path)}}
    runpy.run_path(str(write_file(tmp_path / "server.py", blocks["python"])))["generate"](data)
    write_file(tmp_path / "data/data.json", json.dumps(data))
    solutions = invoke_cli("solve", sheet, "--student", "2").stdout
    for answers, score in [(data["params"]["template"], 0), (solutions, 1)]:
        write_file(tmp_path / "student/answers.yaml", answers)
        output = invoke_cli("check", sheet, tmp_path / "student", "--format", "prairielearn").stdout
        assert parse_validated(output, PRAIRIELEARN)["score"] == score


def test_the_documented_course_workflow_validates_sheets(runner, tmp_path):
    command = yaml.safe_load(read_course_workflow())["jobs"]["sheets"]["steps"][-1]["run"]
    for status, text in enumerate([SHEET, SHEET.replace("status: wrong", "status: correct")]):
        write_file(tmp_path / "week9/sheet.yaml", text)
        assert subprocess.run(["bash", "-ec", command], cwd=tmp_path, env=runner).returncode == status


@pytest.mark.parametrize("provider", CI_PROVIDERS)
def test_default_repository_omits_sheet_and_practice_omits_tests(bundled_repositories, provider):
    marked, practice = (
        read_all_files(bundled_repositories / provider),
        read_all_files(bundled_repositories / f"{provider}-practice"),
    )
    sheets = [name for name in marked if name.endswith((".yaml", ".yml", ".jsonl")) and name[0] != "."]
    assert sheets == ["answers.yaml"]
    assert not [name for name in marked if re.search(r"\.whl/.*\.yaml", name)]
    [sheet] = [data for name, data in practice.items() if name.startswith("sheet/")]
    assert b"tests" not in sheet
    for name, data in (marked | practice).items():
        assert b"41, 43" not in data, name
        assert not any(os.fsencode(path) in data for path in (PROJECT, bundled_repositories, sys.prefix)), (
            name
        )


def test_student_repository_contains_only_own_variant(tmp_path):
    sheet, roster = (
        write_file(tmp_path / "s.yaml", GENERATED_SHEET),
        write_file(tmp_path / "r.csv", "id\nmade-up-1\nmade-up-2\n"),
    )
    refused = invoke_cli("bundle", "github", sheet, "-o", tmp_path / "output")
    assert (refused.exit_code, (tmp_path / "output").exists()) == (2, False)
    assert (
        invoke_cli(
            "bundle", "github", sheet, "-o", tmp_path / "output", "--roster", roster, "--practice"
        ).exit_code
        == 0
    )
    own = tmp_path / "output" / "made-up-1"
    assert len((own / "sheet/s.variants.jsonl").read_bytes().splitlines()) == 1
    assert not [
        name for name, data in read_all_files(own).items() if b"made-up-2" in data or b"hush-hush" in data
    ]
    assert (
        (own / "answers.yaml")
        .read_text("utf-8")
        .endswith(invoke_cli("template", sheet, "--student", "made-up-1").stdout)
    )
    write_file(own / "answers.yaml", invoke_cli("solve", sheet, "--student", "made-up-1").stdout)
    assert invoke_cli("check", own / "sheet" / "s.yaml", own).exit_code == 0


@pytest.mark.parametrize(
    "options", [["--student", "s1"], ["--student", "s1", "--practice"], ["--practice"]], ids=" ".join
)
def test_repository_omits_variants_secret_and_matches_its_sheet(tmp_path, options):
    sheet = write_file(tmp_path / "s.yaml", GENERATED_SHEET.replace("seed: hush-hush\n", ""))
    load_sheet(sheet).issue_variants(["s1", "s2"])
    secret, output = load_sheet(sheet).variant_store.secret.encode(), tmp_path / "output"
    assert invoke_cli("bundle", "github", sheet, "-o", output, *options).exit_code == 0
    assert not [name for name, data in read_all_files(output).items() if secret in data]
    if "--practice" in options:
        assert "blank" in invoke_cli("check", output / "sheet/s.yaml", output).stdout


def test_shared_practice_repository_grades_any_student(tmp_path):
    sheet = write_file(tmp_path / "s.yaml", GENERATED_SHEET)
    assert invoke_cli("bundle", "gitlab", sheet, "-o", tmp_path / "output", "--practice").exit_code == 0
    assert "blank" in invoke_cli("check", tmp_path / "output/sheet/s.yaml", tmp_path / "output").stdout
    solution = invoke_cli("solve", tmp_path / "output/sheet/s.yaml", "--student", "anybody")
    write_file(tmp_path / "output/answers.yaml", solution.stdout)
    assert invoke_cli("check", tmp_path / "output/sheet/s.yaml", tmp_path / "output").exit_code == 0


@pytest.mark.parametrize("platform", ["gradescope", *CI_PROVIDERS])
def test_existing_output_or_invalid_sheet_is_rejected(tmp_path, platform):
    sheet = write_file(tmp_path / "s.yaml", SHEET)
    for target in (tmp_path, sheet):
        assert invoke_cli("bundle", platform, sheet, "-o", target).exit_code == 2
    assert read_all_files(tmp_path) == {"s.yaml": SHEET.encode()}
    write_file(sheet, SHEET.replace("status: wrong", "status: correct"))
    run = invoke_cli("bundle", platform, sheet, "-o", tmp_path / "output")
    assert (run.exit_code, (tmp_path / "output").exists()) == (2, False)
    assert "is wrong, not correct" in run.stderr


def test_rebundling_updates_repository_unless_files_conflict(tmp_path):
    sheet, output_directory = write_file(tmp_path / "s.yaml", SHEET), tmp_path / "output"
    assert invoke_cli("bundle", "github", sheet, "-o", output_directory, "--practice").exit_code == 0
    # What Finder, Explorer and Git on Windows do to a directory is no conflict.
    for name in (".DS_Store", "sheet/._s.yaml", "desktop.ini"):
        write_file(output_directory / name, "")
    readme_path = output_directory / "README.md"
    readme_path.write_bytes(readme_path.read_bytes().replace(b"\n", b"\r\n"))
    write_file(sheet, SHEET.replace("kind:", "prompt: Revised.\n    kind:", 1))
    assert invoke_cli("bundle", "github", sheet, "-o", output_directory, "--practice").exit_code == 0
    assert all(
        b"Revised." in (output_directory / name).read_bytes() for name in ("answers.yaml", "sheet/s.yaml")
    )
    assert invoke_cli("bundle", "github", sheet, "-o", output_directory).exit_code == 2
    for name in ("answers.yaml", "README.md"):
        before = (output_directory / name).read_bytes()
        write_file(output_directory / name, CORRECT)
        assert name in invoke_cli("bundle", "github", sheet, "-o", output_directory, "--practice").stderr
        assert (output_directory / name).read_text("utf-8") == CORRECT
        (output_directory / name).write_bytes(before)


def test_gradescope_zip_without_suffix_can_be_replaced(tmp_path):
    sheet = write_file(tmp_path / "s.yaml", SHEET)
    for options in ([], ["--practice"]):
        assert invoke_cli("bundle", "gradescope", sheet, "-o", tmp_path / "output", *options).exit_code == 0


def test_actionlint_accepts_every_workflow(bundled_repositories, run_actionlint):
    files = [*bundled_repositories.glob("*/.github/workflows/*"), *PROJECT.glob(".github/workflows/*")]
    workflows = [*(path.read_text("utf-8") for path in files), read_course_workflow()]
    assert [run_actionlint(workflow) for workflow in workflows] == [(0, "")] * 4
    assert run_actionlint(workflows[0].replace("runs-on", "runs_on"))[0] == 1
