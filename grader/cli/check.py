"""The `grader check` command."""

from copy import replace
from datetime import UTC, datetime
from pathlib import Path

import click

from grader.cli.console import (
    get_text_width,
    print_text,
    set_command_language,
    sheet_argument,
    student_option,
    write_stdout_bytes,
)
from grader.cli.sheet_loading import load_sheet_with_warnings
from grader.grading.results import Result
from grader.messages.message import translate_all
from grader.policy.schedule import FEEDBACK_LEVELS, FeedbackLevel
from grader.services.check import grade_answer_file, present_result
from grader.services.schedules import get_default_feedback_level
from grader.sheets.sheet import Sheet
from grader.storage.files import MAX_ANSWER_FILE_BYTES, read_at_most
lazy from grader.integrations.github import append_step_summary, render_annotations
lazy from grader.integrations.gradescope.results import render_gradescope
lazy from grader.integrations.junit import render_junit
lazy from grader.integrations.prairielearn import (
    get_prairielearn_level,
    read_variant_student,
    render_prairielearn,
)
lazy from grader.render.html import render_feedback
lazy from grader.render.markdown import render_markdown
lazy from grader.render.record import build_result_record
lazy from grader.render.terminal import render_terminal
lazy from grader.services.grade_submission import grade_submission
lazy from grader.services.uploads import get_graded_filename, read_upload
lazy from grader.storage.result_records import encode_record

_CI_FORMATS = ("junit", "github")
_PLATFORM_FORMATS = ("gradescope", "prairielearn")
FORMATS = ("text", "json", "markdown", "html", *_CI_FORMATS, *_PLATFORM_FORMATS)


@click.command("check")
@sheet_argument
@click.argument("answers_path", metavar="ANSWERS", type=click.Path(path_type=Path))
@student_option
@click.option(
    "--feedback", type=click.Choice(FEEDBACK_LEVELS), help="The feedback level, instead of the sheet's."
)
@click.option("--format", "output_format", type=click.Choice(FORMATS), default="text", show_default=True)
def command(
    sheet_path: Path,
    answers_path: Path,
    student: str | None,
    feedback: FeedbackLevel | None,
    output_format: str,
) -> None:
    """Grade one answer file, or the one in a directory. Exits with 0 if all is correct, and 1 if not."""
    sheet = load_sheet_with_warnings(sheet_path)
    set_command_language(sheet.language)
    if output_format in _PLATFORM_FORMATS:
        # These platforms take a nonzero exit status for a failure of the grader.
        write_stdout_bytes(_render_platform_results(output_format, sheet, answers_path, student, feedback))
        return
    if answers_path.is_dir():
        graded = grade_submission(sheet, read_upload(sheet, answers_path, student))
        answers_path /= get_graded_filename(graded)
    else:
        graded = grade_answer_file(sheet, read_at_most(answers_path, MAX_ANSWER_FILE_BYTES), student)
    level = feedback or get_default_feedback_level(sheet, datetime.now(UTC))
    result = present_result(sheet, graded, level, with_sketches=output_format == "html")
    _print_result(translate_all(result), output_format, sheet, answers_path)
    raise SystemExit(0 if _is_success(result, output_format) else 1)


def _is_success(result: Result, output_format: str) -> bool:
    if output_format in _CI_FORMATS:
        # No marker sees a CI job, so an answered essay must not fail it.
        return all(exercise.passed or exercise.status == "pending" for exercise in result.exercises)
    return result.passed


def _render_platform_results(
    platform: str, sheet: Sheet, answers_path: Path, student: str | None, feedback: FeedbackLevel | None
) -> str:
    if platform == "prairielearn" and sheet.has_variants:
        student = student or read_variant_student(answers_path)
    graded = grade_submission(sheet, read_upload(sheet, answers_path, student))
    if platform == "gradescope":
        settings = replace(sheet.settings, feedback=feedback or sheet.settings.feedback)
        return render_gradescope(sheet, graded, settings)
    level = feedback or get_prairielearn_level(sheet.settings, datetime.now(UTC))
    return render_prairielearn(sheet, graded, level)


def _print_result(result: Result, output_format: str, sheet: Sheet, answers_path: Path) -> None:
    match output_format:
        case "text":
            print_text(render_terminal(result, str(answers_path), get_text_width()))
        case "json":
            write_stdout_bytes(encode_record(build_result_record(result)))
        case "markdown":
            write_stdout_bytes(render_markdown(result))
        case "html":
            instance = sheet.get_instance(result.student)
            write_stdout_bytes(render_feedback(result, instance, resources=sheet.resources))
        case "junit":
            write_stdout_bytes(render_junit(result, answers_path.as_posix()))
        case "github":
            report = click.unstyle(render_terminal(result, str(answers_path)))
            write_stdout_bytes(render_annotations(result, answers_path) + report)
            append_step_summary(result)
