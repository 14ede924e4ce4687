"""A student's repository, whose CI checks each push. Its owner can read all of it."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from grader.api import Finding, Message, quote_input
from grader.integrations import github, gitlab
from grader.integrations.bundles.distributions import PYTHON_VERSION
from grader.integrations.bundles.redaction import redact_sheet
from grader.integrations.bundles.wheels import build_wheels
from grader.services.handouts import build_handout_files, get_handout_filenames, is_template_modified
from grader.services.markdown_validation import load_picture_files
from grader.services.schedules import load_student_schedules
from grader.sheets.loading import parse_sheet
from grader.sheets.sheet import Sheet, use_sheet_language
from grader.storage.errors import SheetError
from grader.storage.files import replace_file
from grader.storage.source_files import is_system_file

ANSWER_FILE_NAME = "answers.yaml"


class RenderConfig(Protocol):
    """The function that renders a CI service's configuration file."""

    def __call__(self, command: str, python_version: str, *, is_practice: bool) -> str:
        """Return the configuration of a job that runs `command`."""


@dataclass(frozen=True)
class CiProvider:
    """A CI service and its configuration file."""

    config_path: str
    render_config: RenderConfig


CI_PROVIDERS = frozendict(
    github=CiProvider(github.WORKFLOW_PATH, github.render_workflow),
    gitlab=CiProvider(gitlab.PIPELINE_PATH, gitlab.render_pipeline),
)


def write_repositories(
    sheet: Sheet, provider: CiProvider, directories: Mapping[str, Path], *, is_practice: bool
) -> None:
    """Write a repository for each student id in `directories`.

    Raises `SheetError` and writes none if any directory has a conflicting file.
    """
    sheet.issue_variants([student for student in directories if student])
    contents = _build_repositories(sheet, provider, list(directories), is_practice=is_practice)
    repositories = list(zip(directories.values(), contents, strict=True))
    for directory, files in repositories:
        if name := next(_find_conflicting_files(sheet, directory, files), None):
            message = f"{quote_input(name)} conflicts with this bundle, so no repository was written."
            raise SheetError(directory, [Finding("bundle", f"{message} Choose a new directory.")])
    for directory, files in repositories:
        for name, data in files.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            replace_file(directory / name, data)


def _find_conflicting_files(sheet: Sheet, directory: Path, files: Mapping[str, bytes]) -> Iterator[str]:
    """Yield edited files and files not in `files`, such as the sheet of an earlier `--practice`."""
    names = get_handout_filenames(sheet)
    # The practice copy of the sheet and the wheels are replaced only in a generated repository.
    replaceable = (
        (names.questions, names.schema, ".grader/", "sheet/") if (directory / ".grader").is_dir() else ()
    )
    for path in directory.rglob("*"):
        name = path.relative_to(directory).as_posix()
        if path.is_dir() or name.partition("/")[0] == ".git" or is_system_file(path.name):
            continue
        if name not in files:
            yield name
        elif name == ANSWER_FILE_NAME:
            if is_template_modified(path, files[name].decode(), directory / names.schema):
                yield name
        # Git on Windows checks text out with CRLF.
        elif not name.startswith(replaceable) and path.read_bytes().splitlines() != files[name].splitlines():
            yield name


def _build_repositories(
    sheet: Sheet, provider: CiProvider, students: Sequence[str], *, is_practice: bool
) -> Iterator[dict[str, bytes]]:
    """Yield the files of each student's repository. The id "" stands for a shared repository."""
    wheels = {f".grader/{name}": wheel for name, wheel in build_wheels(sheet).items()}
    stem = f"sheet/{sheet.path.stem}"
    # The sheet's name stays out of the CI's file, where it would need quoting for YAML and for a shell.
    command = "grader check sheet/*.yaml ." if is_practice else f"grader lint {ANSWER_FILE_NAME}"
    local_command = (
        shlex.join(["grader", "check", f"{stem}.yaml", ANSWER_FILE_NAME]) if is_practice else command
    )
    texts = {
        "README.md": _render_readme(sheet, local_command, is_practice=is_practice),
        ".grader/requirements.txt": "".join(f"./{name}\n" for name in wheels),
        ".gitignore": ".venv/\nvenv/\n",
        provider.config_path: provider.render_config(command, PYTHON_VERSION, is_practice=is_practice),
    }
    shared_files = wheels | {name: text.encode() for name, text in texts.items()}
    if is_practice:
        # The seed would reveal the problems of every student. A sample is therefore drawn without it.
        shared_files[f"{stem}.yaml"] = redact_sheet(sheet, ["seed"])
        sheet = parse_sheet(shared_files[f"{stem}.yaml"], sheet.path)
        shared_files |= {f"sheet/{name}": data for name, data in load_picture_files(sheet).items()}
    schedules = load_student_schedules(sheet, filter(None, students))
    for student in students:
        instance = sheet.get_instance(student or None)
        handout = build_handout_files(sheet, instance, ANSWER_FILE_NAME, schedules.get(student))
        files = {name: text.encode() for name, text in handout.items()}
        if is_practice and sheet.has_variants and student:
            files[f"{stem}.variants.jsonl"] = sheet.variant_store.export_student(student)
        yield shared_files | files


@use_sheet_language
def _render_readme(sheet: Sheet, command: str, *, is_practice: bool) -> str:
    instructions = Message(
        "Open `{questions}` in a browser, and write your answers in `{answers}`. Then commit and push.",
        questions=get_handout_filenames(sheet).questions,
        answers=ANSWER_FILE_NAME,
    )
    if is_practice:
        purpose = Message("Each push grades your answers. This is practice, so the sheet is included.")
    else:
        purpose = Message("Each push checks that your answers can be read, but not whether they are correct.")
    local_use = Message(
        "To do the same on your own computer, with Python {version} or later:", version=PYTHON_VERSION
    )
    commands = f"    python -m pip install -r .grader/requirements.txt\n    {command}\n"
    heading = Message("Your answers")
    return f"# {heading}\n\n{instructions}\n\n{purpose} {local_use}\n\n{commands}"
