"""Converts the answers in an uploaded file to form values. Every text stays as it was typed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from grader.api import Choice, Flag, ListOf, MapOf, OneOf, Part, Record, Row, Shape, Table, Text, Unreadable
from grader.api.shapes.base import ParseAbortedError, ParseContext, Refined
from grader.grading.answer_files import AnswerSource
from grader.grading.instance import ExerciseInstance
from grader.messages.message import get_english
from grader.parsing.nodes import ErrorNode, MappingNode, Node, ScalarNode, SequenceNode
from grader.render.shapes import unwrap_shape
from grader.sheets.sheet import Sheet
from grader.sheets.sheet_shape import RawNodeShape
from grader.web.forms.form_values import FormValue, serialize_form_value
from grader.web.forms.grid_rows import split_grid_rows


def build_form_value(instance: ExerciseInstance, sources: Iterable[AnswerSource]) -> FormValue:
    """Return as much of the answer as has fields. Of several answers, neither is taken."""
    answers = _list_answers(instance, sources)
    return _convert_node(instance.shape, instance.parse_node(answers[0])) if len(answers) == 1 else ""


def is_complete_import(
    sheet: Sheet, instance: ExerciseInstance, sources: Iterable[AnswerSource], value: FormValue
) -> bool:
    """Return True if the form's `value` is parsed exactly as the file's `sources` are."""
    with suppress(Unreadable):
        converted = _summarize_parse(instance, serialize_form_value(sheet, instance.id, value)[1])
        return all(
            _summarize_parse(instance, source) == converted for source in _list_answers(instance, sources)
        )
    return False


def _list_answers(instance: ExerciseInstance, sources: Iterable[AnswerSource]) -> list[AnswerSource]:
    return [source for source in sources if instance.parse_answer(source, 1).status != "blank"]


def _summarize_parse(instance: ExerciseInstance, source: AnswerSource) -> object:
    result = instance.parse_answer(source, 1)
    value = result.answer and result.answer.value
    findings = [(finding.code, finding.path) for finding in result.findings]
    return result.status, findings, value is None or instance.shape.write(value)


def _convert_node(shape: Shape[Any], node: Node) -> FormValue:
    """Return "" for a `node` that does not have the structure of `shape`."""
    with suppress(Unreadable, ParseAbortedError):
        if not shape.is_blank(node):
            return _convert_filled_node(shape, node)
    return ""


def _convert_filled_node(shape: Shape[Any], node: Node) -> FormValue:
    if isinstance(node, ScalarNode) and _is_text_list(shape):
        # Splitting and joining it could take a decimal comma for a separator.
        return node.text.strip()
    match shape:
        case Part():
            return _convert_node(shape.inner, node)
        case Refined():
            with suppress(Unreadable):
                node = shape.notation.normalize(node, **shape.options)
            return _convert_node(shape.inner, node)
        case Choice():
            return shape.read(node, ParseContext())
        case Flag():
            return "yes" if shape.read(node, ParseContext()) else "no"
        case Row():
            items = Row(RawNodeShape(), shape.names).read(node, ParseContext())
            return [_convert_node(shape.item, item) for item in items]
        case ListOf():
            return _convert_list(shape, node)
        case Table():
            headings = [get_english(column.heading) for column in shape.columns]
            rows, _ = split_grid_rows(shape, node)
            return [{"pairs": list(map(list, zip(headings, row, strict=True)))} for row in rows] or ""
        case MapOf() | Record():
            return _convert_mapping(shape, node) if isinstance(node, MappingNode) else ""
        case OneOf():
            name = max(shape.alternatives, key=lambda name: shape.alternatives[name].score_match(node))
            value = _convert_node(shape.alternatives[name], node)
            return value and {"choice": name, "value": value}
        case _:
            return Text().read(node, ParseContext())


def _is_text_list(shape: Shape[Any]) -> bool:
    """Return True if the form has one text field for the whole list."""
    shape = unwrap_shape(shape)
    return type(shape) is ListOf and isinstance(unwrap_shape(shape.item), Text)


def _convert_list(shape: ListOf[Any], node: Node) -> FormValue:
    if _is_text_list(shape) and _may_have_decimal_comma(node):
        return node.text.strip().removeprefix("[").removesuffix("]").strip()
    items = [_convert_node(shape.item, item) for item in shape.split_items(node, ParseContext())]
    if not _is_text_list(shape):
        return [item for item in items if item] or ""
    return ("\n" if any(" " in item for item in items) else ", ").join(items)


def _may_have_decimal_comma(node: Node) -> bool:
    is_inline = isinstance(node, ErrorNode) or (isinstance(node, SequenceNode) and node.inline)
    return is_inline and bool(re.search(r"\d,\d", node.text)) and not re.search("[\"']", node.text)


def _convert_mapping(shape: MapOf[Any] | Record[Any], node: MappingNode) -> FormValue:
    if isinstance(shape, MapOf):
        pairs = [[key.text.strip(), _convert_node(shape.value, value)] for key, value in node.entries]
    else:
        pairs = []
        for name, field in shape.fields.items():
            nodes = [
                value
                for key, value in node.entries
                if shape.find_field_name(key) == name and not field.shape.is_blank(value)
            ]
            # Neither value of a repeated field is taken.
            if len(nodes) == 1 and (value := _convert_node(field.shape, nodes[0])):
                pairs.append([name, value])
    return {"pairs": pairs} if pairs else ""
