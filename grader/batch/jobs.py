"""Reads each student's files, and groups them into batches of jobs for the workers."""

from collections.abc import Iterable, Iterator, Sequence
from copy import replace

from msgspec import Struct

from grader.batch.sources.attempts import StudentSubmission
from grader.parsing.yaml_text.normalization import MIB
from grader.policy.manual_marks import StudentOverrides
from grader.services.file_selection import read_candidates
from grader.services.grade_submission import Submission
from grader.storage.overrides import Overrides

_MAX_BATCH_BYTES = MIB


class GradingJob(Struct, frozen=True):
    """One student's input to a worker. `canvas_id` or `moodle_id` is set if the file came from that LMS."""

    submission: Submission
    name: str
    overrides: StudentOverrides
    earlier_filenames: Sequence[str] = ()
    canvas_id: str = ""
    moodle_id: str = ""


def iter_job_batches(
    entries: Iterable[StudentSubmission], overrides: Overrides, max_batch_size: int
) -> Iterator[list[GradingJob]]:
    """Yield a job for each of `entries`, in batches that are limited by count and by bytes."""
    batch, byte_count = [], 0
    for entry in entries:
        job = build_job(entry, overrides.get_for_student(entry.student.id))
        batch.append(job)
        byte_count += sum(
            len(file.content) for file in job.submission.candidates if isinstance(file.content, bytes)
        )
        if len(batch) >= max_batch_size or byte_count > _MAX_BATCH_BYTES:
            yield batch
            batch, byte_count = [], 0
    if batch:
        yield batch


def build_job(entry: StudentSubmission, overrides: StudentOverrides) -> GradingJob:
    """Read the files of `entry`."""
    student = entry.student
    if not entry.files:
        return GradingJob(Submission(student.id), student.name, overrides)
    last_file = entry.files[-1]
    if last_file.stored:
        stored = replace(last_file.stored, student=student.id)
        return GradingJob(stored, student.name, overrides, entry.earlier_filenames)
    candidates, filenames = read_candidates(entry.files)
    submission = Submission(
        student.id,
        candidates,
        filenames,
        last_file.submitted,
        last_file.is_marked_late,
        extension=entry.extension,
        aliases=(*student.aliases, *entry.aliases),
        group=last_file.group,
        reviews=(*last_file.reviews, *entry.reviews),
    )
    # The number in a shared file's name is not this student's. Without a roster, the number is the id.
    own_number = student.id if last_file.submitter_id == student.id else ""
    return GradingJob(
        submission,
        student.name,
        overrides,
        entry.earlier_filenames,
        canvas_id=(student.canvas_id or own_number) if last_file.namespace == "canvas" else "",
        moodle_id=(student.moodle_id or own_number) if last_file.namespace == "moodle" else "",
    )
