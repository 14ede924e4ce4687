"""Reads an answer file as `check` does, with the handout's schema in place of the sheet."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import replace
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import override

from grader.api import Finding, Message, Shape, TextTree, Unreadable, join_sentences, listing, quote_input
from grader.api.shapes.base import MAX_ERRORS, ParseAbortedError, ParseContext
from grader.grading.answer_field import AnswerField
from grader.grading.answer_files import HEADER_KEYS, AnswerSource, parse_answer_file
from grader.grading.answer_format import (
    AnswerFormat,
    EvaluateFunction,
    evaluate_answer_file,
    make_ungraded_result,
)
from grader.grading.results import GradedExercise, Result, ReviewReason
from grader.grading.stages import run_stages
from grader.grading.student_view import build_student_result
from grader.messages.languages import ENGLISH
from grader.parsing.nodes import ErrorNode, MappingNode, Node, SequenceNode, node_to_text_tree
from grader.parsing.yaml_text.fragments import find_first_content, split_brackets, split_lines, strip_quotes
from grader.parsing.yaml_text.normalization import read_text
from grader.sheets.handout_schema import HandoutSchema, load_handout_schema
from grader.sheets.registry import Registry
from grader.sheets.schemas import build_shape_schema, find_schema_violations
from grader.storage.errors import InputFileError
from grader.storage.files import MAX_ANSWER_FILE_BYTES, read_at_most
lazy from grader.messages.catalogs import list_language_codes

_MAX_KEYS = 1000
_MAX_WARNINGS = 3


@dataclass(frozen=True)
class LintReport:
    """`result` has the level `format`. `schema_path` is None if only the YAML syntax was checked."""

    result: Result
    schema_path: Path | None = None
    missing_topics: Sequence[str] = ()
    outdated_ids: Sequence[str] = ()
    """The exercises whose answer is for a problem that was since reissued."""
    language: str = ENGLISH

    @property
    def is_readable(self) -> bool:
        """Whether every answer is blank, or is parseable and for the current problem."""
        statuses = {exercise.status for exercise in self.result.exercises}
        return not (self.result.findings or self.outdated_ids) and statuses <= {"submitted", "blank"}


def lint_answer_file(
    answer_path: Path, schema_path: Path | None = None, registry: Registry | None = None
) -> LintReport:
    """Parse an answer file. Raise `InputFileError` if its schema is damaged or ambiguous."""
    data, registry = read_at_most(answer_path, MAX_ANSWER_FILE_BYTES), registry or Registry()
    text = ""
    with suppress(Unreadable):  # `_parse_answers` reports it.
        text = read_text(data, MAX_ANSWER_FILE_BYTES)
    keys = _list_exercise_keys(text)
    name, variant_ids = _parse_headers(data, keys)
    if schema_path := schema_path or _find_declared_schema(answer_path, text):
        handout: HandoutSchema | None = load_handout_schema(schema_path, registry)
    else:
        handout = _find_adjacent_schema(answer_path, name, variant_ids, registry)
    if handout:
        report = _parse_answers(handout.answer_format, data, _parse_and_validate)
        return replace(
            report,
            schema_path=handout.path,
            missing_topics=handout.missing_topics,
            language=_choose_language(handout.language, text),
        )
    fields = [AnswerField.from_shape(key, "", _AnyYamlShape()) for key in keys]
    answer_format = AnswerFormat(
        name or answer_path.name, name or answer_path.name, None, fields, variant_ids
    )
    return replace(
        _parse_answers(answer_format, data, AnswerField.parse_answer), language=_choose_language("", text)
    )


def _choose_language(schema_code: str, text: str) -> str:
    """Return the language of the schema or of the template's comment, if it is installed here."""
    code = schema_code or next(iter(re.findall(r"(?m)^# language: (\w+)", text)), "")
    return code if code and code in list_language_codes() else ENGLISH


def _parse_answers(
    answer_format: AnswerFormat[AnswerField], data: bytes, parse: EvaluateFunction[AnswerField]
) -> LintReport:
    try:
        file = parse_answer_file(data, [field.id for field in answer_format.exercises])
    except Unreadable as error:
        result = make_ungraded_result(answer_format, answer_format.student, error.finding)
        return LintReport(build_student_result(result, "format"))
    answer_format = replace(answer_format, student=answer_format.student or file.find_student())
    result = run_stages(
        evaluate_answer_file(answer_format, answer_format.separate_answers(file, data), parse)
    )
    outdated_ids = [
        answer.id for answer in result.exercises if answer.review_reason is ReviewReason.PROBLEM_CHANGED
    ]
    return LintReport(
        build_student_result(result, "format", answer_format.exercises), outdated_ids=outdated_ids
    )


def _parse_and_validate(field: AnswerField, source: AnswerSource, line: int) -> GradedExercise:
    """Also report what an editor's JSON Schema check would flag, although the parser accepts it."""
    result = field.parse_answer(source, line)
    if result.status != "submitted" or result.warnings:
        return result
    violations = find_schema_violations(
        build_shape_schema(field.shape, require=False), field.parse_node(source)
    )
    warnings = [
        replace(warning, line=line + (warning.line or 0)) for warning in islice(violations, _MAX_WARNINGS)
    ]
    return replace(result, warnings=warnings)


def _list_exercise_keys(text: str) -> list[str]:
    """Return the top-level keys that are not headers."""
    first = find_first_content(text)
    fragments = [*split_lines(text, 1, "")][1:] or split_brackets(text, 1)
    fragments = fragments or [*split_lines(text, 1, first[0][:100] if first else "")]
    keys = {
        key.casefold(): key
        for fragment in fragments[:_MAX_KEYS]
        if (key := strip_quotes(fragment.key).strip())
    }
    return [key for folded, key in keys.items() if folded not in HEADER_KEYS] or ["q1"]


def _parse_headers(data: bytes, keys: Sequence[str]) -> tuple[str, list[str]]:
    """Return the sheet name and the variant ids in the file's headers."""
    try:
        file = parse_answer_file(data, keys)
    except Unreadable:
        return "", []
    name = next((name for name, _ in file.find_header_values("sheet")), "")
    return name, [variant_id.casefold() for variant_id, _ in file.find_header_values("variant")]


def _find_declared_schema(answer_path: Path, text: str) -> Path | None:
    """Return the local file that the `yaml-language-server` comment names. URLs are not fetched."""
    named = re.search(r"(?m)^# *yaml-language-server: *\$schema=(.{1,255})", text)
    if named and not re.match(r"[/\\]{2}", named[1]):
        with suppress(OSError, ValueError):
            if (path := answer_path.parent / named[1].strip()).is_file():
                return path
    return None


def _find_adjacent_schema(
    answer_path: Path, name: str, variant_ids: Sequence[str], registry: Registry
) -> HandoutSchema | None:
    schemas = []
    for path in sorted(answer_path.parent.glob("*schema*.json")):
        with suppress(InputFileError, OSError):  # Other programs keep schemas too.
            schemas.append(load_handout_schema(path, registry))
    schemas = [
        schema for schema in schemas if schema.answer_format.name.casefold() == name.casefold()
    ] or schemas
    schemas = [
        schema for schema in schemas if set(variant_ids) & set(schema.answer_format.variant_ids)
    ] or schemas
    if len(schemas) > 1:
        names = listing((schema.path.name for schema in schemas), "or")
        raise InputFileError(
            answer_path,
            [Finding("schema", Message("Its schema may be {names}. Name one with --schema.", names=names))],
        )
    return schemas[0] if schemas else None


class _AnyYamlShape(Shape[TextTree]):
    """Accepts any valid YAML. It replaces the answer shapes when there is no schema."""

    @override
    def read(self, node: Node, context: ParseContext) -> TextTree:
        context.errors += islice(self._find_errors(node), MAX_ERRORS)
        if context.errors:
            raise ParseAbortedError
        return node_to_text_tree(node)

    def _find_errors(self, node: Node) -> Iterator[Finding]:
        if isinstance(node, ErrorNode):
            hint = Message(
                "A term, formula or table may still be valid here. Checking that needs the schema."
            )
            message = join_sentences(node.message, hint) if node.text else node.message
            yield Finding(node.code, message, line=node.error_line)
        elif isinstance(node, SequenceNode):
            for item in node.items:
                yield from self._find_errors(item)
        elif isinstance(node, MappingNode):
            seen = set()
            for key, value in node.entries:
                if key.text in seen:
                    message = Message("{key} is given twice.", key=quote_input(key.text))
                    yield Finding("repeated-key", message, line=key.line)
                seen.add(key.text)
                yield from self._find_errors(value)

    @override
    def write(self, value: TextTree) -> TextTree:
        return value

    @override
    def is_blank(self, node: Node) -> bool:
        if isinstance(node, MappingNode):
            return all(self.is_blank(value) and ":" not in key.text for key, value in node.entries)
        return super().is_blank(node)
