"""Converts between the forms of a page and an answer file."""

from msgspec import Struct

from grader.api import Finding, Message, Unreadable, join_sentences
from grader.grading.answer_files import parse_answer_file
from grader.grading.instance import ExerciseInstance
from grader.grading.results import GradedExercise
from grader.parsing.yaml_text.writer import write_yaml
from grader.render.html.fragments import render_findings_html
from grader.render.template import build_header_keys
from grader.services.check import grade_answer_file
from grader.services.workers.monitor import PluginCallMonitor, Task
from grader.sheets.sheet import Sheet
from grader.storage.filenames import make_safe_filename
from grader.web.auth.anonymous import parse_practice_variant
from grader.web.auth.principal import Principal, Role
from grader.web.forms.form_import import build_form_value, is_complete_import
from grader.web.forms.form_values import MALFORMED_REQUEST, decode_form_value, serialize_form_value
from grader.web.responses import DownloadResponse, ErrorResponse, OtherVariantResponse, UploadResponse
from grader.web.tasks.presentation import build_failure_response


class FileRequest(Struct, frozen=True):
    """`body` is an answer file to upload, or the JSON of the forms to download."""

    principal: Principal
    body: bytes


def _export_answers(
    sheet: Sheet, request: FileRequest, monitor: PluginCallMonitor
) -> DownloadResponse | ErrorResponse:
    try:
        entries = _serialize_forms(sheet, request.body)
    except Unreadable as error:
        return ErrorResponse(error.finding.message)
    header_keys = build_header_keys(sheet, sheet.get_instance(_get_author(sheet, request.principal)))
    header = write_yaml(header_keys) if header_keys else ""
    return DownloadResponse(f"{make_safe_filename(sheet.name)}-answers.yaml", "".join([header, *entries]))


def _serialize_forms(sheet: Sheet, body: bytes) -> list[str]:
    match decode_form_value(body):
        case {"answers": dict(values)}:
            return [
                serialize_form_value(sheet, exercise_id, values[exercise_id])[0]
                for exercise_id in sheet.exercise_ids
                if values.get(exercise_id)
            ]
    raise Unreadable(MALFORMED_REQUEST)


def _import_answers(
    sheet: Sheet, request: FileRequest, monitor: PluginCallMonitor
) -> UploadResponse | OtherVariantResponse | ErrorResponse:
    principal, data = request.principal, request.body
    try:
        file = parse_answer_file(data, sheet.exercise_ids)
    except Unreadable as error:
        return _reject_upload(error.finding.message)
    named_student, _ = next(file.find_header_values("student"), ("", 0))
    variant = parse_practice_variant(named_student)
    if variant and named_student != principal.id and sheet.has_variants and principal.role is Role.PRACTICE:
        return OtherVariantResponse(variant)
    result = grade_answer_file(sheet, data, _get_author(sheet, principal), ExerciseInstance.parse_answer)
    if not result.is_graded:
        return _reject_upload(result.findings[0].message)
    sheet_instance = sheet.get_instance(principal.id)
    entries = sheet_instance.separate_answers(file, data).entries
    values, findings = {}, list(result.findings)
    for instance, parsed in zip(sheet_instance.exercises, result.exercises, strict=True):
        sources = entries.get(instance.id, {})
        if value := build_form_value(instance, sources):
            values[instance.id] = value
        if not is_complete_import(sheet, instance, sources, value):
            findings.append(_report_incomplete_import(parsed, is_empty=not value))
    return UploadResponse(values, render_findings_html(findings))


def _report_incomplete_import(parsed: GradedExercise, *, is_empty: bool) -> Finding:
    if is_empty:
        summary = Message("The answer to `{exercise}` was not taken.", exercise=parsed.id)
    else:
        summary = Message(
            "Only part of the answer to `{exercise}` was taken. Compare the form with your file.",
            exercise=parsed.id,
        )
    causes = [*parsed.read_errors, *parsed.warnings]
    if not causes:
        return Finding("incomplete-import", summary, line=parsed.line)
    return Finding("incomplete-import", join_sentences(summary, causes[0].message), line=causes[0].line)


def _reject_upload(cause: str) -> ErrorResponse:
    return ErrorResponse(join_sentences(Message("Nothing was uploaded."), cause))


def _get_author(sheet: Sheet, principal: Principal) -> str | None:
    """Return None where a practice file need not name a student, so that it can be submitted elsewhere."""
    return principal.id if sheet.has_variants or principal.role is not Role.PRACTICE else None


EXPORT_ANSWERS = Task(_export_answers, build_failure_response)
IMPORT_ANSWERS = Task(_import_answers, build_failure_response)
