"""What `run_autograder` runs: from Gradescope's directories and metadata to its `results.json`."""

import faulthandler
import sys
from collections.abc import Sequence
from copy import replace
from datetime import datetime
from pathlib import Path

import msgspec

from grader.api import Finding, Message
from grader.grading.results import GradedResult, Review, ReviewReason
from grader.integrations.gradescope.metadata import Assignment, Metadata
from grader.integrations.gradescope.previous import find_last_gradable, is_gradable, keep_previous_score
from grader.integrations.gradescope.results import (
    JsonObject,
    Visibility,
    build_results,
    build_review_test,
    encode_results,
    format_receipt,
    get_score_visibility,
)
from grader.messages.languages import use_language
from grader.policy.manual_marks import StudentOverrides
from grader.policy.schedule import NEVER, compute_due_time, compute_schedule
from grader.services.check import present_result
from grader.services.grade_submission import Submission, grade_submission
from grader.services.overrides import load_overrides
from grader.services.uploads import get_graded_filename, read_upload
from grader.sheets.loading import load_sheet
from grader.sheets.sheet import Sheet
from grader.storage.files import replace_file

_TIMEOUT_SECONDS = 540
"""Less than Gradescope's default of 10 minutes, after which it gives 0 whatever was written."""
_AUTHOR_UNKNOWN = Finding(
    "no-student", Message("The file does not say which group member's problems it answers.")
)


def run_autograder(root: Path) -> None:
    """Grade the submission under `root`, which is `/autograder` on Gradescope."""
    results_path = root / "results" / "results.json"
    results_path.parent.mkdir(exist_ok=True)
    results_path.unlink(missing_ok=True)
    metadata = msgspec.json.decode(
        (root / "submission_metadata.json").read_bytes(), type=Metadata, strict=False
    )
    # A crash must not lose an earlier score, even one before the language of the sheet is known.
    replace_file(results_path, encode_results(_build_failure_results(metadata)).encode())
    [sheet] = map(load_sheet, root.glob("source/sheet/*.yaml"))
    with use_language(sheet.language):
        replace_file(results_path, encode_results(_build_failure_results(metadata)).encode())
        replace_file(results_path, encode_results(_grade_upload(sheet, root, metadata)).encode())


def _build_failure_results(metadata: Metadata) -> JsonObject:
    notice = Message("The grader failed on this upload. Tell the course staff.")
    if previous := find_last_gradable(metadata):
        return keep_previous_score(previous, notice, "after_published")
    extra_data = {"complete": False, "gradable": False}
    return {"score": 0, "output": notice, "extra_data": extra_data, "tests": [build_review_test([notice])]}


def _grade_upload(sheet: Sheet, root: Path, metadata: Metadata) -> JsonObject:
    ids = [name for user in metadata.users or () for name in user.list_ids(sheet.settings.student_id)]
    submission, overrides = _read_submission(sheet, root, metadata, ids), _merge_overrides(sheet, ids)
    graded = grade_submission(sheet, submission, overrides)
    if _is_author_unknown(sheet, metadata, graded):
        review = Review(ReviewReason.OTHER_STUDENT, _AUTHOR_UNKNOWN)
        graded = grade_submission(sheet, replace(submission, reviews=[review]), overrides)
    extension = max(filter(None, [submission.extension, overrides.due]), default=None)
    visibility = _compute_visibility(sheet, metadata, extension)
    if not is_gradable(graded) and (previous := find_last_gradable(metadata)):
        parsed = present_result(sheet, graded, "format")
        return keep_previous_score(previous, format_receipt(parsed, get_graded_filename(graded)), visibility)
    results = build_results(sheet, graded, sheet.settings, visibility)
    results["extra_data"] |= {"gradable": is_gradable(graded), "mark_bindings": dict(graded.mark_bindings)}
    return results


def _is_author_unknown(sheet: Sheet, metadata: Metadata, graded: GradedResult) -> bool:
    return sheet.has_variants and len(metadata.users or ()) > 1 and graded.is_graded and not graded.author


def _read_submission(sheet: Sheet, root: Path, metadata: Metadata, ids: Sequence[str]) -> Submission:
    """Return the upload, which may answer the problems of any of `ids`, preferably issued ones."""
    owners = [name for name in ids if name in sheet.variant_store] or ids
    due_times = [assignment.due_date for assignment in metadata.list_own_assignments()]
    latest_data = next((previous.extra_data for previous in metadata.list_earlier_submissions()), {})
    return replace(
        read_upload(sheet, root / "submission", owners[0] if owners else None),
        submitted=metadata.created_at,
        extension=max(filter(None, due_times), default=None),
        aliases=[*ids, *(name.partition("@")[0] for name in ids)],
        group=owners,
        mark_bindings=latest_data.get("mark_bindings", {}),
    )


def _merge_overrides(sheet: Sheet, ids: Sequence[str]) -> StudentOverrides:
    """Combine the rows under all `ids` into one history, since a submission has one score."""
    overrides = load_overrides(sheet)
    rows = [overrides.get_for_student(name) for name in ids]
    mark_by_line = {mark.line: mark for row in rows for mark in row.marks}
    return StudentOverrides(
        marks=tuple(mark_by_line[line] for line in sorted(mark_by_line)),
        due=max((row.due for row in rows if row.due), default=None),
        submitted=min((row.submitted for row in rows if row.submitted), default=None),
    )


def _compute_visibility(sheet: Sheet, metadata: Metadata, extension: datetime | None) -> Visibility:
    # Staff may reopen Gradescope for a student whose due time in the sheet or the overrides is later.
    close_times = [assignment.close_time for assignment in metadata.list_own_assignments()]
    close_time = max(filter(None, [*close_times, compute_due_time(sheet.settings, extension)]), default=NEVER)
    schedule = compute_schedule(sheet.settings, extension, platform_close_time=close_time)
    return get_score_visibility(schedule, (metadata.assignment or Assignment()).close_time or NEVER)


if __name__ == "__main__":
    faulthandler.dump_traceback_later(_TIMEOUT_SECONDS, exit=True)
    run_autograder(Path(sys.argv[1]))
