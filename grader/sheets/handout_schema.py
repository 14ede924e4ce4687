"""Reads a handout's schema, which describes the format of the answers and contains no problem."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from grader.api import Finding, Message, Unreadable
from grader.grading.answer_field import AnswerField
from grader.grading.answer_format import AnswerFormat
from grader.parsing.yaml_text.normalization import decode_text
from grader.sheets.registry import Registry, get_topic
from grader.sheets.shape_json import deserialize_shape
from grader.storage.errors import InputFileError
from grader.storage.files import MAX_ANSWER_FILE_BYTES, read_at_most

FORMAT = 1
EXTENSION_KEY = "x-grader"
_MAX_SCHEMA_BYTES = 4 * MAX_ANSWER_FILE_BYTES


class ExerciseRecord(msgspec.Struct, frozen=True):
    """An exercise in a schema. `answer` is its serialized shape."""

    id: str
    kind: str
    answer: dict[str, Any]


class _Version(msgspec.Struct, frozen=True):
    format: int


class SchemaExtension(_Version, frozen=True, omit_defaults=True):
    """What `lint` needs in addition to JSON Schema. The field names are stored."""

    sheet: str
    student: str | None
    variants: list[str]
    exercises: list[ExerciseRecord]
    template: str = ""
    """The hash of the template that was written with this schema."""
    former_names: list[str] = []
    former_exercise_ids: dict[str, str | None] = {}
    changed_exercise_ids: dict[str, list[str]] = {}
    language: str = ""
    """Empty for English."""


class _Schema[E](msgspec.Struct, frozen=True):
    extension: E = msgspec.field(name=EXTENSION_KEY)


@dataclass(frozen=True)
class HandoutSchema:
    """`missing_topics` are the plugins that are not installed, whose notations are parsed as plain text."""

    path: Path
    answer_format: AnswerFormat[AnswerField]
    missing_topics: list[str]
    language: str


def read_schema_extension(path: Path) -> SchemaExtension:
    """Return the extension of the schema at `path`. Raise `InputFileError` if it is damaged or too new."""
    with suppress(Unreadable, ValueError, RecursionError):
        text = decode_text(read_at_most(path, _MAX_SCHEMA_BYTES))
        version = msgspec.json.decode(text, type=_Schema[_Version]).extension.format
        if version > FORMAT:
            message = Message(
                "This schema has format {version}, which needs a newer grader.", version=version
            )
            raise InputFileError(path, [Finding("schema", message)])
        return msgspec.json.decode(text, type=_Schema[SchemaExtension]).extension
    raise _make_damaged_error(path)


def load_handout_schema(path: Path, registry: Registry) -> HandoutSchema:
    """Return the answer format in the schema at `path`. Raise `InputFileError` if it has none."""
    extension = read_schema_extension(path)
    fields, missing_topics = [], set()
    for exercise in extension.exercises:
        topic = get_topic(exercise.kind)
        notations = registry.load_notations(topic)
        try:
            shape = deserialize_shape(exercise.answer, notations)
        except ValueError, LookupError, TypeError, AttributeError, AssertionError, RecursionError:
            raise _make_damaged_error(path) from None
        fields.append(AnswerField.from_shape(exercise.id, exercise.kind, shape))
        if not notations.keys() >= set(_find_notation_names(exercise.answer)):
            missing_topics.add(topic)
    answer_format = AnswerFormat(
        extension.sheet,
        extension.sheet,
        extension.student,
        fields,
        extension.variants,
        former_names=extension.former_names,
        former_exercise_ids=extension.former_exercise_ids,
        changed_exercise_ids=extension.changed_exercise_ids,
    )
    return HandoutSchema(path, answer_format, sorted(missing_topics), extension.language)


def _make_damaged_error(path: Path) -> InputFileError:
    message = Message("This is not the schema of a handout, or it is damaged. Download it again.")
    return InputFileError(path, [Finding("schema", message)])


def _find_notation_names(shape_json: object) -> Iterator[str]:
    if isinstance(shape_json, dict):
        if shape_json.get("shape") == "refined":
            yield shape_json["notation"]
        shape_json = list(shape_json.values())
    if isinstance(shape_json, list):
        for child in shape_json:
            yield from _find_notation_names(child)
