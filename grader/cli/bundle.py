"""The `grader bundle` command."""

from pathlib import Path
from zipfile import is_zipfile

import click

from grader.cli.console import CommandError, print_text, print_warning, sheet_argument
from grader.cli.sheet_loading import load_sheet_with_warnings
from grader.cli.students import collect_student_ids, roster_option, students_option
from grader.integrations.bundles.gradescope import build_gradescope_zip
from grader.integrations.bundles.repository import CI_PROVIDERS, write_repositories
from grader.integrations.essays import list_essays
from grader.render.scores import round_score
from grader.render.text import sanitize_text
from grader.services.validation import validate_problems, validate_test_cases
from grader.sheets.sheet import Sheet
from grader.storage.errors import InputFileError
from grader.storage.filenames import make_safe_filename
from grader.storage.files import replace_file


@click.command("bundle")
@click.argument("platform", metavar="PLATFORM", type=click.Choice(["gradescope", *CI_PROVIDERS]))
@sheet_argument
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), required=True, help="The zip, or the directory."
)
@click.option("--practice", is_flag=True, help="Put the sheet, and so the solutions, in the repository.")
@roster_option
@students_option
def command(
    platform: str,
    sheet_path: Path,
    output: Path,
    roster: Path | None,
    student: tuple[str, ...],
    *,
    practice: bool,
) -> None:
    """Write an autograder for `gradescope`, or a student's repository for `github` or `gitlab`."""
    sheet = load_sheet_with_warnings(sheet_path)
    students = collect_student_ids(sheet, roster, student)
    if errors := [*validate_problems(sheet, students), *validate_test_cases(sheet)]:
        raise InputFileError(sheet.path, errors)
    if platform == "gradescope":
        if practice and sheet.settings.release != "at_once":
            print_warning(
                "--practice changes nothing here. For feedback at once, put `release: at_once` in the sheet."
            )
        _write_zip(sheet, students, output)
    else:
        use_subdirectories = roster or len(students) > 1
        directories = {
            student_id: output / make_safe_filename(student_id) if use_subdirectories else output
            for student_id in students
        }
        _write_repositories(sheet, platform, directories or {"": output}, is_practice=practice)


def _write_zip(sheet: Sheet, students: list[str], output: Path) -> None:
    if output.is_dir() or (output.exists() and output.suffix.lower() != ".zip" and not is_zipfile(output)):
        raise CommandError(f"{output} exists and is not a zip, so it is left as it is. Choose another name.")
    sheet.issue_variants(students)
    if sheet.has_variants and not sheet.variant_store.students:
        if not sheet.settings.seed:
            raise CommandError(
                "No problems have been issued yet. Name the students with --roster or --student."
            )
        print_warning("No problems have been issued yet. Bundle again after `grader handout --roster`.")
    output.parent.mkdir(parents=True, exist_ok=True)
    replace_file(output, build_gradescope_zip(sheet))
    print_text(
        sanitize_text(f"Wrote {output}. Upload it under Configure Autograder, and keep it from students.")
    )
    print_text(sanitize_text(_describe_outline(sheet)))


def _describe_outline(sheet: Sheet) -> str:
    essays = list_essays(sheet)
    total_points = sheet.max_score
    autograder_points = total_points - sum(essay.points for essay in essays)
    lines = [f"Set the autograder's points to {round_score(autograder_points)}."]
    if essays:
        lines.append("Enable manual grading, and add these questions and points under Edit Outline:")
        lines += [f"  {essay.id}: {round_score(essay.points)}" for essay in essays]
    return "\n".join(lines)


def _write_repositories(
    sheet: Sheet, platform: str, directories: dict[str, Path], *, is_practice: bool
) -> None:
    if sheet.has_variants and "" in directories and not is_practice:
        raise CommandError(
            "Each student has their own problems. Name them with --roster, or one with --student."
        )
    write_repositories(sheet, CI_PROVIDERS[platform], directories, is_practice=is_practice)
    first, *others = directories.values()
    destination = (
        f"{len(directories)} repositories to {first.parent}" if others else f"a repository to {first}"
    )
    notice = (
        "Whoever has one can run `grader solve`."
        if is_practice
        else "CI runs `grader lint`, without the sheet."
    )
    print_text(sanitize_text(f"Wrote {destination}. {notice}"))
