"""Totals the results directories of a term into one more."""

import re
from collections.abc import Sequence
from copy import replace
from pathlib import Path

from grader.api import Finding, quote_input
from grader.services.freshness import hash_results, require_current_results
from grader.services.term.outputs import (
    TERM_MANIFEST,
    build_term_record,
    format_term_grades,
    render_term_report,
)
from grader.services.term.table import TermSheet, TermTable, build_term_table, reduce_record
from grader.storage.errors import InputFileError
from grader.storage.result_records import StudentRecord, encode_record
from grader.storage.results_directory import GRADES, MANIFEST, RECORDS, REPORT, ResultsDirectory


def write_term(results_paths: Sequence[Path], output_path: Path, best_count: int | None) -> TermTable:
    """Write the term's files to `output_path`. If this raises `InputFileError`, nothing has been written."""
    output = ResultsDirectory(output_path)
    _check_replaceable(output)
    sheets: dict[str, TermSheet] = {}
    input_hashes: dict[str, str] = {}
    id_headings = set()
    for directory in _open_inputs(results_paths):
        with directory.lock():
            sheet = _read_sheet(directory)
            input_hashes |= hash_results(directory, output_path)
            id_headings.add(directory.read_manifest().student_id)
        if sheets.setdefault(sheet.name, sheet) is not sheet:
            raise _make_error(
                directory.path,
                f"Another directory also has results of the sheet {quote_input(sheet.name)}. "
                "Name only one of them, or give each sheet its own `id`.",
            )
    table = build_term_table(sheets.values(), best_count)
    if not table.rows:
        raise _make_error(results_paths[0], "There is no result of a sheet with points.")
    manifest = replace(TERM_MANIFEST, student_id=max(id_headings), inputs=input_hashes)
    records = "".join(f"{encode_record(build_term_record(row))}\n" for row in table.rows)
    texts = {RECORDS: records, GRADES: format_term_grades(table), REPORT: render_term_report(table)}
    with output.lock(), output.stage(manifest) as staging:
        for name, text in texts.items():
            staging.append(name, text.encode(errors="replace"))
    return table


def _open_inputs(paths: Sequence[Path]) -> list[ResultsDirectory]:
    """Skip the totals of a term, which a pattern such as `results/*` matches on the second run."""
    directories = map(ResultsDirectory, {path.resolve(): path for path in paths}.values())
    return [directory for directory in directories if not directory.read_manifest().is_term]


def _read_sheet(directory: ResultsDirectory) -> TermSheet:
    require_current_results(directory)
    manifest, results = directory.read_manifest(), []
    sheet_name = manifest.sheet
    for record in directory.iter_records():
        if _has_only_participant_number(record):
            raise _make_error(
                directory.path,
                f"The student {quote_input(record.student)} has only Moodle's participant number, which "
                "differs between assignments. Grade again with a `--roster` that has the students' ids.",
            )
        sheet_name = record.sheet
        results.append(reduce_record(record))
    return TermSheet(sheet_name, manifest.title or sheet_name, results)


def _has_only_participant_number(record: StudentRecord) -> bool:
    """With blind marking there is no name, and the id is the number after a word such as `Participant`."""
    number = record.submission.moodle if record.submission else ""
    student = record.student if record.name else re.sub(r"^\D+", "", record.student)
    return bool(number) and student == number


def _check_replaceable(output: ResultsDirectory) -> None:
    if not output.read_manifest().is_term:
        for name in (GRADES, REPORT, RECORDS, MANIFEST):
            if (output.path / name).exists():
                message = f"`grader term` did not write {name}. Choose another directory with `-o`."
                raise _make_error(output.path, message)


def _make_error(path: Path, message: str) -> InputFileError:
    return InputFileError(path, [Finding("results", message)])
