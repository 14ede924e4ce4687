"""Grades a class into a results directory."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from copy import replace
from datetime import UTC, datetime
from math import ceil
from pathlib import Path

from msgspec import Struct

from grader.api import Finding
from grader.batch.grade_student import StudentOutput, make_grading_task
from grader.batch.jobs import iter_job_batches
from grader.batch.overwrite_checks import find_overwrite_conflicts
from grader.batch.result_diff import PreviousResults
from grader.batch.sources.matching import SubmissionSet, match_submissions
from grader.policy.schedule import FeedbackLevel
from grader.services.class_report.report import render_class_report
from grader.services.class_report.spreadsheets import (
    TO_MARK_HEADER,
    format_grades_header,
    format_unmatched_row,
)
from grader.services.class_report.statistics import ClassStatistics
from grader.services.freshness import build_manifest, hash_inputs
from grader.services.overrides import (
    UnmatchedInput,
    get_default_database_path,
    list_override_problems,
    load_overrides,
)
from grader.services.schedules import compute_class_schedule
from grader.services.workers.pools import run_batches
from grader.services.workers.worker import DEFAULT_TIMEOUT_SECONDS
from grader.sheets.sheet import Sheet
from grader.storage.database import is_database
from grader.storage.errors import InputFileError
from grader.storage.filenames import make_safe_filename
from grader.storage.overrides import History, Overrides
from grader.storage.result_records import REVIEW_REQUIRED
from grader.storage.results_directory import (
    GRADES,
    MANIFEST,
    PAGES,
    RECORDS,
    REPORT,
    TO_MARK,
    Manifest,
    ResultsDirectory,
    StagingDirectory,
)
from grader.storage.roster import Student, read_roster
lazy from grader.services.attempts.history_file import check_orphaned_history, read_enrolled_students
lazy from grader.services.attempts.submissions import has_stored_answers

_BATCH_SIZE, _BATCH_SIZE_WITH_PAGES = 64, 32
_MIN_BATCHES_PER_WORKER = 4

type ProgressBar = Callable[[Iterable[StudentOutput], int], Iterable[StudentOutput]]
"""Wraps the outputs, given their number."""


class BatchOptions(Struct, frozen=True, kw_only=True):
    """The options of `grader grade`."""

    output_directory: Path
    roster_path: Path | None = None
    worker_count: int = 1
    with_pages: bool = True
    dry_run: bool = False
    force: bool = False
    timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS


class BatchSummary(Struct, frozen=True):
    """What a class run found."""

    statistics: ClassStatistics
    unmatched_inputs: Sequence[UnmatchedInput]
    changes: Sequence[str] | None
    """None if there were no previous results."""
    overwrite_conflicts: Sequence[str]
    """What a forced run has overwritten, or a dry run would."""
    page_level: FeedbackLevel | None
    """The feedback level of the pages, or None if there are none."""
    has_wide_overrides: bool
    history: History | None

    @property
    def requires_review(self) -> bool:
        return bool(self.unmatched_inputs or self.statistics.statuses[REVIEW_REQUIRED])


def grade_class(
    sheet: Sheet, sources: Sequence[Path], options: BatchOptions, progress_bar: ProgressBar | None = None
) -> BatchSummary:
    """Grade the submissions in `sources`. If this raises `InputFileError`, nothing has been written."""
    directory = ResultsDirectory(options.output_directory)
    # The inputs are read under the lock, so that the run that finishes last has the newest ones.
    with nullcontext() if options.dry_run else directory.lock():
        return _grade_into(ResultsDirectory(directory.path), sheet, sources, options, progress_bar)


def find_history_path(sheet: Sheet, sources: Sequence[Path]) -> Path:
    """Return the first database among `sources`, or else the one beside `sheet`, which need not exist."""
    return next(filter(is_database, sources), get_default_database_path(sheet))


def list_staff_paths(
    sheet: Sheet, overrides: Overrides, output_directory: Path, *other_paths: Path | None
) -> set[str]:
    """Return the real paths of the files that are not submissions, even if they are in a source."""
    paths = [sheet.path, overrides.path, sheet.get_sidecar_path("variants.jsonl"), *other_paths]
    paths += [output_directory / name for name in ("", RECORDS, GRADES, TO_MARK, REPORT, MANIFEST, PAGES)]
    return {os.path.realpath(path) for path in paths if path}


def _grade_into(
    directory: ResultsDirectory,
    sheet: Sheet,
    sources: Sequence[Path],
    options: BatchOptions,
    progress_bar: ProgressBar | None,
) -> BatchSummary:
    database_path = find_history_path(sheet, sources)
    if not sources and has_stored_answers(database_path, sheet):
        sources = [database_path]  # Markers may have typed in answers from scripts.
    input_hashes = hash_inputs(sheet, database_path, directory.path)
    overrides = load_overrides(sheet, database_path)
    submissions = _collect_submissions(sheet, sources, options, overrides)
    if not overrides.history and database_path.exists():
        check_orphaned_history(database_path, sheet)
    previous = PreviousResults(directory, sheet, ignore_damage=options.force)
    conflicts = list(find_overwrite_conflicts(sheet, directory, previous, submissions, overrides))
    if conflicts and not (options.force or options.dry_run):
        advice = "Nothing was changed. Choose another directory with `-o`, or pass `--force`."
        raise InputFileError(
            directory.path, [Finding("results", message) for message in (*conflicts, advice)]
        )
    changes: list[str] | None = None
    if previous.sheet in sheet.stored_names:
        changes = []
        for key in previous.mark_bindings.keys() & overrides.by_student.keys():
            overrides.by_student[key] = replace(
                overrides.by_student[key], bindings=previous.mark_bindings[key]
            )
    page_level = _get_page_level(sheet, options, [*overrides.list_extensions(), *submissions.extensions])
    outputs = _start_grading(sheet, submissions, overrides, options, page_level)
    statistics, manifest = ClassStatistics(sheet), _build_manifest(sheet, overrides, input_hashes)
    with directory.stage(manifest, dry_run=options.dry_run) as staging, closing(outputs):
        tracked_outputs = progress_bar(outputs, len(submissions.entries)) if progress_bar else outputs
        for output in _write_outputs(tracked_outputs, staging, sheet, submissions.unmatched_inputs):
            statistics.add(output.summary)
            if changes is not None and (
                change := previous.describe_change(output.summary.student, output.record)
            ):
                changes.append(change)
        if changes is not None:
            changes += previous.describe_removed_students(entry.student.id for entry in submissions.entries)
        if not options.dry_run:
            report = render_class_report(
                sheet,
                statistics,
                submissions.unmatched_inputs,
                submissions.ignored_files,
                page_level and PAGES,
            )
            staging.append(REPORT, report.encode(errors="replace"))
    return BatchSummary(
        statistics,
        submissions.unmatched_inputs,
        changes,
        conflicts,
        page_level,
        overrides.is_wide,
        overrides.history,
    )


def _get_page_level(
    sheet: Sheet, options: BatchOptions, extensions: Iterable[datetime]
) -> FeedbackLevel | None:
    if options.dry_run or not options.with_pages:
        return None
    return compute_class_schedule(sheet, extensions).get_feedback_level(
        datetime.now(UTC), scores_released=True
    )


def _start_grading(
    sheet: Sheet,
    submissions: SubmissionSet,
    overrides: Overrides,
    options: BatchOptions,
    page_level: FeedbackLevel | None,
) -> Generator[StudentOutput]:
    max_batch_size = _BATCH_SIZE_WITH_PAGES if page_level else _BATCH_SIZE
    # Each worker gets equally many batches, so that none is idle at the end.
    share = len(submissions.entries) / options.worker_count
    batch_size = ceil(share / max(_MIN_BATCHES_PER_WORKER, ceil(share / max_batch_size)))
    batches = iter_job_batches(submissions.entries, overrides, batch_size)
    return run_batches(
        make_grading_task(page_level), sheet, batches, options.worker_count, options.timeout_seconds
    )


def _build_manifest(sheet: Sheet, overrides: Overrides, input_hashes: Mapping[str, str]) -> Manifest:
    overrides_filename = overrides.path.name if overrides.by_student else ""
    return replace(build_manifest(sheet), overrides=overrides_filename, inputs=input_hashes)


def _read_class(sheet: Sheet, sources: Sequence[Path], roster_path: Path | None) -> list[Student] | None:
    """Return the roster, and those who came through LTI, whose names only the database has."""
    roster = read_roster(roster_path, sheet.settings.student_id) if roster_path else None
    enrolled = [student for path in sources if is_database(path) for student in read_enrolled_students(path)]
    if not any(student.is_external for student in enrolled):
        return roster
    added = (
        Student(student.id, student.name, student.email)
        for student in enrolled
        if student.is_external or roster is None
    )
    return list({student.id: student for student in (*(roster or ()), *added)}.values())


def _has_script_marks(sheet: Sheet, overrides: Overrides) -> bool:
    """Without papers, the console's marks are for answers in a source."""
    return bool(overrides.by_student or (overrides.history and sheet.variant_store.paper_owners))


def _collect_submissions(
    sheet: Sheet, sources: Sequence[Path], options: BatchOptions, overrides: Overrides
) -> SubmissionSet:
    roster = _read_class(sheet, sources, options.roster_path)
    excluded_paths = list_staff_paths(sheet, overrides, options.output_directory, options.roster_path)
    if not (sources or _has_script_marks(sheet, overrides)):
        message = (
            f"There is nothing to grade. Name a SOURCE, or put the marks of scripts in {overrides.path}."
        )
        raise InputFileError(sheet.path, [Finding("source", message)])
    submissions = match_submissions(sheet, sources, roster, overrides, excluded_paths)
    if sources and not (submissions.entries or submissions.unmatched_inputs):
        raise InputFileError(sources[0], [Finding("source", "There is no submission here.")])
    student_ids = (entry.student.id for entry in submissions.entries)
    submissions.unmatched_inputs.extend(list_override_problems(sheet, overrides, student_ids))
    return submissions


def _write_outputs(
    outputs: Iterable[StudentOutput],
    staging: StagingDirectory,
    sheet: Sheet,
    unmatched_inputs: Sequence[UnmatchedInput],
) -> Iterator[StudentOutput]:
    """Write each of `outputs` to the files in `staging`, and yield it."""
    to_mark_start = "".join([TO_MARK_HEADER, *map(format_unmatched_row, unmatched_inputs)])
    staging.append(RECORDS, b"")
    staging.append(GRADES, format_grades_header(sheet).encode())
    staging.append(TO_MARK, to_mark_start.encode(errors="replace"))
    for output in outputs:
        staging.append(RECORDS, output.record)
        staging.append(GRADES, output.grades_row)
        staging.append(TO_MARK, output.to_mark_rows)
        if output.page:
            staging.add_page(f"{make_safe_filename(output.summary.student)}.html", output.page)
        yield output
