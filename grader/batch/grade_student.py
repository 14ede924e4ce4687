"""A worker's task in a class run: from one student's files to their part of each output file."""

from functools import partial

from msgspec import Struct

from grader.batch.jobs import GradingJob
from grader.grading.results import GradedResult, Result
from grader.grading.stages import Staged
from grader.grading.student_view import build_student_result
from grader.policy.schedule import FeedbackLevel
from grader.services.check import present_result_in_stages
from grader.services.class_report.records import build_student_record
from grader.services.class_report.spreadsheets import format_grades_row, format_to_mark_rows
from grader.services.class_report.summary import ResultSummary, summarize_result
from grader.services.grade_submission import grade_submission_in_stages, record_failed_submission
from grader.services.workers.monitor import PluginCallMonitor, Task
from grader.sheets.sheet import Sheet
from grader.storage.result_records import (
    encode_record,
)
lazy from grader.render.html.pages import (
    load_feedback_templates,
    render_feedback_in_stages,
    render_plain_feedback,
)


class StudentOutput(Struct, frozen=True):
    """Encoded text, so that the parent process only writes it. `page` is empty if there is none."""

    summary: ResultSummary
    record: bytes
    grades_row: bytes
    to_mark_rows: bytes
    page: bytes


def make_grading_task(page_level: FeedbackLevel | None) -> Task[GradingJob, StudentOutput]:
    """Return the task that grades a student. It makes no feedback page if `page_level` is None."""
    if page_level:
        load_feedback_templates()
    return Task(partial(_grade_student, page_level), partial(_record_failure, page_level))


def _grade_student(
    page_level: FeedbackLevel | None, sheet: Sheet, job: GradingJob, monitor: PluginCallMonitor
) -> Staged[StudentOutput]:
    result = yield from grade_submission_in_stages(sheet, job.submission, job.overrides, monitor.grade_answer)
    summary = _summarize(job, result)
    page = ""
    if page_level and summary.status != "missing":
        page = yield from _render_page(sheet, result, page_level, job.name, monitor)
    yield
    return _build_output(job, result, summary, page)


def _record_failure(
    page_level: FeedbackLevel | None, sheet: Sheet, job: GradingJob, error_detail: str
) -> StudentOutput:
    result = record_failed_submission(sheet, job.submission, job.overrides, error_detail)
    page = render_plain_feedback(build_student_result(result, page_level)) if page_level else ""
    return _build_output(job, result, _summarize(job, result), page)


def _render_page(
    sheet: Sheet, result: GradedResult, level: FeedbackLevel, name: str, monitor: PluginCallMonitor
) -> Staged[str]:
    view: Result = yield from monitor.run_optional_stages(
        "present", present_result_in_stages(sheet, result, level), lambda: build_student_result(result, level)
    )
    yield
    if view.script and not view.has_known_problems:
        return render_plain_feedback(view)

    def render_page() -> Staged[str]:
        instance = sheet.get_instance(view.problem_owner)  # It may call a plugin, so it is monitored too.
        return (yield from render_feedback_in_stages(view, instance, name, sheet.resources))

    return (
        yield from monitor.run_optional_stages("render", render_page(), lambda: render_plain_feedback(view))
    )


def _list_unused_files(job: GradingJob, result: GradedResult) -> tuple[str, ...]:
    return tuple(name for name in job.submission.filenames if name not in result.filenames)


def _summarize(job: GradingJob, result: GradedResult) -> ResultSummary:
    file_notes = [f"`{name}` is replaced by another file." for name in job.earlier_filenames]
    file_notes += [f"`{name}` came with the answer file." for name in _list_unused_files(job, result)]
    # Canvas and Moodle say which files are late, and where they do not, the submission requires review.
    is_time_known = bool(
        result.is_missing
        or result.script
        or job.overrides.submitted
        or job.submission.submitted
        or job.canvas_id
        or job.moodle_id
    )
    return summarize_result(result, job.name, file_notes, is_time_known=is_time_known)


def _build_output(job: GradingJob, result: GradedResult, summary: ResultSummary, page: str) -> StudentOutput:
    submitted = job.overrides.submitted or job.submission.submitted
    record = build_student_record(
        result,
        summary,
        time=submitted.isoformat() if submitted else "",
        late=job.submission.is_marked_late,
        canvas=job.canvas_id,
        moodle=job.moodle_id,
        earlier=tuple(job.earlier_filenames),
        unused=_list_unused_files(job, result),
    )
    texts = (
        f"{encode_record(record)}\n",
        format_grades_row(summary, len(result.exercises)),
        format_to_mark_rows(summary, result),
        page,
    )
    return StudentOutput(summary, *(text.encode(errors="replace") for text in texts))
