"""The feedback comments and feedback files that Moodle imports."""

import re
from collections.abc import Iterable
from html import escape

from grader.messages.message import Message, get_english
from grader.messages.numbers import NumericText
from grader.storage.archives import build_zip
from grader.storage.result_records import ExerciseRecord, StudentRecord
from grader.storage.roster import Student

_COMMENT_LABEL = Message("Autograded")


def format_comment(record: StudentRecord) -> str:
    """Return the scores and the marker's comments as HTML, between brackets that a later export can find."""
    parts = [f"{_format_score(record)}.", record.late_notice]
    if record.comment:
        parts.append(str(Message("The marker writes: {comment}", comment=record.comment)))
    for exercise in record.exercises:
        if record.graded and exercise.score is not None:
            suffix = f" – {exercise.comment}" if exercise.comment else "."
            parts.append(f"{exercise.id}: {_format_score(exercise)}{suffix}")
    text = escape(" ".join(filter(None, parts)), quote=False)
    comment = f"[{_COMMENT_LABEL}: {text}]"
    if _find_closing_bracket(comment) == len(comment) - 1:
        return comment
    # Moodle decodes entities, so unbalanced brackets as in `(0, 1]` are written in their full-width form.
    return f"[{_COMMENT_LABEL}: {text.translate(str.maketrans('[]', '［］'))}]"


def _format_score(record: StudentRecord | ExerciseRecord) -> str:
    score, max_score = NumericText(record.score), NumericText(record.max_score)
    return Message("{score} of {max_score}", score=score, max_score=max_score)


def merge_comment(existing: str, comment: str) -> str:
    """Return the teacher's own text in `existing`, followed by `comment` instead of an earlier export's."""
    # An earlier export is in the language of `comment`, or in English if the sheet has changed since.
    starts = [f"[{get_english(_COMMENT_LABEL)}:", comment[: comment.index(":") + 1]]
    while match := re.search("|".join(re.escape(f"{start} ") for start in starts), existing):
        start = match.start()
        end = _find_closing_bracket(existing[start:]) or existing[start:].find("]")
        if end < 0:
            break
        existing = existing[:start].removesuffix(" ") + existing[start + end + 1 :]
    return f"{existing} {comment}".lstrip()


def _find_closing_bracket(text: str) -> int | None:
    """Return the index of the bracket that closes the one at the start of `text`."""
    depth = 0
    for bracket in re.finditer(r"[\[\]]", text):
        depth += 1 if bracket[0] == "[" else -1
        if depth == 0:
            return bracket.start()
    return None


def build_feedback_zip(pages: Iterable[tuple[Student, bytes]]) -> bytes:
    """Return the zip for Moodle's bulk upload of feedback files."""
    return build_zip({_make_feedback_filename(student): page for student, page in pages})


def _make_feedback_filename(student: Student) -> str:
    # Moodle splits the name at underscores, and takes the second part as the participant number.
    name = " ".join(re.sub(r"[^\w'-]|_", " ", student.name).split())[:80] or "Participant"
    return f"{name}_{student.moodle_id}_assignsubmission_file_feedback.html"
