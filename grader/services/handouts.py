"""Writes what students get (the questions, a template and its schema) and, separately, the answer key."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from itertools import product
from pathlib import Path
from typing import Any

from grader.api import Finding, Unreadable
from grader.parsing.yaml_text.normalization import decode_text
from grader.policy.schedule import Schedule
from grader.render.html import render_key, render_questions
from grader.render.template import render_solutions, render_template
from grader.services.schedules import load_student_schedules
from grader.sheets.handout_schema import read_schema_extension
from grader.sheets.schemas import build_answer_schema
from grader.sheets.sheet import Sheet, SheetInstance
from grader.storage.errors import InputFileError
from grader.storage.filenames import make_safe_filename
from grader.storage.files import replace_file
lazy from grader.services.workers.pools import map_jobs

type TrackProgress = Callable[[str, Iterable[Any], int], Iterable[Any]]
"""Wraps the items of a step, given its label and their number."""


@dataclass(frozen=True)
class HandoutFilenames:
    """The names start with the sheet's, because a student may keep several handouts in one directory."""

    questions: str
    template: str
    schema: str
    key: str
    solutions: str


@dataclass(frozen=True)
class Handout:
    """The handout of one `student`, or of the whole class if that is None."""

    student: str | None = None
    schedule: Schedule | None = None

    @property
    def subdirectory(self) -> str:
        return make_safe_filename(self.student) if self.student else ""


def get_file_stem(sheet: Sheet) -> str:
    """Return the start of the name of each file that is handed out for `sheet`."""
    return make_safe_filename(sheet.name.replace(" ", "-"))


def get_handout_filenames(sheet: Sheet) -> HandoutFilenames:
    """Return the names of the handout files and the key files of `sheet`."""
    stem = get_file_stem(sheet)
    return HandoutFilenames(
        questions=f"{stem}-questions.html",
        template=f"{stem}-answers.yaml",
        schema=f"{stem}-answers.schema.json",
        key=f"{stem}-key.html",
        solutions=f"{stem}-solutions.yaml",
    )


def build_handout_files(
    sheet: Sheet, instance: SheetInstance, template_name: str = "", schedule: Schedule | None = None
) -> dict[str, str]:
    """Return the files of one student by name. No solver is called, so they cannot contain a solution."""
    names = get_handout_filenames(sheet)
    template_name = template_name or names.template
    template = render_template(sheet, instance, names.schema, schedule)
    schema = build_answer_schema(sheet, instance, _hash_template(template))
    return {
        names.questions: render_questions(sheet, instance, template_name, schedule),
        template_name: template,
        names.schema: json.dumps(schema, ensure_ascii=False) + "\n",
    }


def plan_handouts(sheet: Sheet, output_directory: Path, students: Sequence[str] = ()) -> list[Handout]:
    """Return the distinct handouts for `students`. Raise `InputFileError` if writing them is unsafe."""
    if sheet.has_variants and not students:
        message = "Each student has their own problems, so name them with --roster or --student."
        raise InputFileError(sheet.path, [Finding("handout", message)])
    check_output_directory(sheet, output_directory)
    schedules = load_student_schedules(sheet, students) if students else {}
    handouts = [Handout(student, schedule) for student, schedule in schedules.items()]
    if sheet.has_variants:
        return handouts
    # An existing directory is rewritten, because it may show an extension that was since removed.
    return [Handout()] + [
        handout
        for handout in handouts
        if (handout.schedule and handout.schedule.due != sheet.settings.due)
        or (output_directory / handout.subdirectory).is_dir()
    ]


def issue_problems(
    sheet: Sheet, students: Sequence[str], reissued_ids: Collection[str], track: TrackProgress
) -> None:
    """Call `Sheet.issue_variants`, and draw in worker processes."""

    def run_draws(draw: Callable[[Sheet, str], Any], ids: Sequence[str]) -> Iterable[Any]:
        # A spawned worker loads the sheet, which fails until an exercise with a new kind is reissued.
        records = (draw(sheet, student) for student in ids) if reissued_ids else map_jobs(draw, sheet, ids)
        return track("Drawing", records, len(ids))

    sheet.issue_variants(students, reissued_ids, run_draws)


def write_handouts(
    sheet: Sheet,
    output_directory: Path,
    handouts: Sequence[Handout],
    track: TrackProgress,
    *,
    with_keys: bool,
) -> list[Path]:
    """Write `handouts`, whose problems must be issued. Return the modified templates, which are kept."""
    outputs = map_jobs(partial(_write_handout, output_directory, with_key=with_keys), sheet, handouts)
    return list(filter(None, track("Writing", outputs, len(handouts))))


def get_key_directory(handout_directory: Path) -> Path:
    """Return the sibling of `handout_directory` that holds the keys, which students do not get."""
    if handout_directory.name in ("", ".."):
        handout_directory = handout_directory.resolve()
    return handout_directory.with_name(f"{handout_directory.name}-solutions")


def _write_handout(output_directory: Path, sheet: Sheet, handout: Handout, *, with_key: bool) -> Path | None:
    """Return the path of the template if it was modified, and so kept."""
    names, instance = get_handout_filenames(sheet), sheet.get_instance(handout.student)
    directory, kept_path = output_directory / handout.subdirectory, None
    files = build_handout_files(sheet, instance, schedule=handout.schedule)
    if is_template_modified(directory / names.template, files[names.template], directory / names.schema):
        kept_path = directory / names.template
        del files[names.template]
    write_files(directory, files)
    if with_key:
        key, solutions = render_key(sheet, instance, handout.schedule), render_solutions(sheet, instance)
        key_directory = get_key_directory(output_directory) / handout.subdirectory
        write_files(key_directory, {names.key: key, names.solutions: solutions})
    return kept_path


def is_template_modified(answer_path: Path, new_template: str, schema_path: Path) -> bool:
    """Return True if `answer_path` matches neither `new_template` nor the template hash in `schema_path`."""
    if not answer_path.exists():
        return False
    unmodified_hashes = [_hash_template(new_template)]
    with suppress(OSError, InputFileError):
        unmodified_hashes.append(read_schema_extension(schema_path).template)
    try:
        return _hash_template(decode_text(answer_path.read_bytes())) not in unmodified_hashes
    except Unreadable:
        return True


def check_output_directory(sheet: Sheet, directory: Path) -> None:
    """Raise `InputFileError` if students would find solutions in `directory`."""
    stem = get_file_stem(sheet)
    patterns = product(("", "*/", "*/*/"), (f"{stem}-key.html", f"{stem}-*-key.html"))
    key_paths = (path for prefix, name in patterns for path in directory.glob(prefix + name))
    if sheet.path.resolve().is_relative_to(directory.resolve()):
        message = f"The directory {directory} contains the sheet, which reveals every answer. Choose another."
    elif key_path := next(key_paths, None):
        message = f"The directory {directory} contains the key {key_path}. Choose another."
    else:
        return
    raise InputFileError(sheet.path, [Finding("handout", message)])


def _hash_template(template: str) -> str:
    return sha256(template.replace("\r\n", "\n").encode()).hexdigest()[:16]


def write_files(directory: Path, files: Mapping[str, str]) -> None:
    """Write those of `files` that differ from what `directory` has."""
    directory.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        path, data = directory / name, text.encode()
        if not path.exists() or path.read_bytes() != data:
            replace_file(path, data, is_durable=False)  # Another run writes them again.
