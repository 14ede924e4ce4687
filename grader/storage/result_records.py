"""A result as the JSON object of `check --format json` and of each line of `results.jsonl`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import msgspec

from grader.policy.manual_marks import format_mark_key

FORMAT = 1
_REASON_BY_CODE = {
    "other-student": "other-student",
    "late-unknown": "late-unknown",
    "answer-changed": "file-changed",
}

type JsonNumber = int | float
type SubmissionStatus = Literal["graded", "missing", "excused", "needs a person"]
REVIEW_REQUIRED: SubmissionStatus = "needs a person"


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    """A JSON object. Its field names are stored keys, and fields with their default value are omitted."""


class FindingRecord(Record, frozen=True):
    """A finding. `detail` is the text of its code blocks."""

    code: str
    message: str
    line: int | None
    path: Sequence[str | int] = ()
    witness: Mapping[str, Any] | None = None
    detail: str = ""
    spoiler: str = ""


class ExerciseRecord(Record, frozen=True):
    """`trouble` is the error detail, `read` the normalized answer, and `manual` marks a marker's score."""

    id: str
    kind: str
    status: str
    score: JsonNumber | None
    max_score: JsonNumber
    findings: Sequence[FindingRecord]
    answer: str = ""
    answer_hash: str = ""
    comment: str = ""
    trouble: str = ""
    read: str = ""
    solution: str = ""
    manual: bool = False


class ExactScores(Record, frozen=True):
    """Fractions as text. Gradebooks are scaled from these, so that nothing is rounded twice."""

    score: str
    max_score: str


class ResultRecord(Record, frozen=True, kw_only=True):
    """The output of `check --format json`."""

    format: int
    sheet: str
    student: str | None
    score: JsonNumber | None
    max_score: JsonNumber
    complete: bool
    exact: ExactScores | None = None
    graded: bool = True
    penalty: JsonNumber = 0
    findings: Sequence[FindingRecord]
    exercises: Sequence[ExerciseRecord]


class SubmissionRecord(Record, frozen=True):
    """Where a student's file came from."""

    file: str
    hash: str
    time: str = ""
    late: bool = False
    canvas: str = ""
    moodle: str = ""
    earlier: Sequence[str] = ()
    unused: Sequence[str] = ()
    score_before_penalty: str = ""
    """A fraction. It is set for late work whose total is final apart from the late penalty."""


class ReviewRecord(Record, frozen=True):
    """A row of `to-mark.csv`. `exercise` is empty for the whole submission."""

    exercise: str
    reason: str
    message: str
    required: bool = True


class StudentRecord(ResultRecord, frozen=True, kw_only=True):
    """A line of `results.jsonl`. `submission` is None if the student submitted no file."""

    student: str
    name: str = ""
    submission: SubmissionRecord | None
    status: SubmissionStatus
    reviews: Sequence[ReviewRecord] = ()
    manual: bool = False
    comment: str = ""
    late_notice: str = ""
    mark_bindings: Mapping[str, str] | None = None
    """For each manual mark without a hash, the hash of the answer that it was first applied to."""
    version: str = ""
    """The version of the exam that the student sat on paper."""


class NewerFormatError(ValueError):
    """The record was written by a later version of the grader."""


def encode_record(record: Record) -> str:
    """Return `record` as ASCII JSON on one line. A witness's fractions become text such as "1/2"."""
    return json.dumps(msgspec.to_builtins(record, enc_hook=_encode_other), check_circular=False)


def _encode_other(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else str(value)


def decode_student_record(line: bytes) -> StudentRecord:
    """Parse a line of `results.jsonl`. Raise `ValueError` if it is not one."""
    try:
        fields = json.loads(line)
        if fields["format"] > FORMAT:
            raise NewerFormatError(f"This result has format {fields['format']}, which needs a newer grader.")
        return msgspec.convert(fields if "status" in fields else _add_typed_state(fields), StudentRecord)
    except (KeyError, TypeError, AttributeError, RecursionError, msgspec.ValidationError) as error:
        raise ValueError(str(error)) from None


def _add_typed_state(fields: dict[str, Any]) -> dict[str, Any]:
    """Migrate a record of version 0.1.0, which stored reviews and manual marks only as finding codes."""
    messages = _index_messages(fields)
    is_missing = fields["submission"] is None and not fields["complete"]
    if not (fields.get("graded", True) or fields["complete"] or is_missing):
        review_codes = list(messages)[:1]
    elif {"marked-by-hand", "comment"} & messages.keys():
        review_codes = []
    else:
        review_codes = [code for code in messages if code in _REASON_BY_CODE]
    reviews = [
        {"exercise": "", "reason": _REASON_BY_CODE.get(code, "not-graded"), "message": messages[code]}
        for code in review_codes
    ]
    for exercise in fields["exercises"]:
        exercise["manual"] = "marked-by-hand" in _index_messages(exercise)
    if fields.get("graded", True):
        reviews += _find_exercise_reviews(fields)
    return fields | {
        "status": REVIEW_REQUIRED if reviews else "missing" if is_missing else "graded",
        "reviews": reviews,
        "manual": "marked-by-hand" in messages,
        "comment": messages.get("comment", "").removeprefix("The marker writes: "),
        "late_notice": messages.get("late", ""),
        "mark_bindings": {
            format_mark_key(exercise["id"], exercise["score"], 1): exercise["answer_hash"]
            for exercise in fields["exercises"]
            if exercise["manual"]
        },
    }


def _find_exercise_reviews(fields: dict[str, Any]) -> Iterator[dict[str, str]]:
    for exercise in fields["exercises"]:
        messages = _index_messages(exercise)
        if "answer-changed" in messages:
            yield {
                "exercise": exercise["id"],
                "reason": "answer-changed",
                "message": messages["answer-changed"],
            }
        elif exercise["score"] is None and not fields["complete"]:
            reason, message = next(iter(messages.items()), ("pending", "Requires manual review."))
            yield {"exercise": exercise["id"], "reason": reason, "message": message}


def _index_messages(fields: dict[str, Any]) -> dict[str, str]:
    return {finding["code"]: finding["message"] for finding in fields["findings"]}
