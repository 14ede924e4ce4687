"""Renders an answer as it was read, with the labels of its form and without the syntax of files."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from markupsafe import Markup

from grader.api import (
    Choice,
    Code,
    Column,
    Flag,
    Grid,
    ListOf,
    MapOf,
    Message,
    Number,
    OneOf,
    Part,
    Record,
    Row,
    Shape,
    Table,
    Text,
    Unreadable,
    show_number,
    typeset,
)
from grader.api.shapes.base import ParseAbortedError, ParseContext, Refined
from grader.api.shapes.records import find_record
from grader.grading.results import ParsedAnswer
from grader.messages.languages import has_decimal_comma
from grader.parsing.nodes import Node, find_child
from grader.render.html import render_blocks_html
from grader.render.html.mathml import render_math_html
from grader.render.markup import build_markup, escape_text, join_markup

_MAX_ANSWER_LENGTH = 50_000
_EMPTY = Markup()


def render_readout(shape: Shape[Any], answer: ParsedAnswer | None) -> Markup:
    """Render `answer`. Of one that is incomplete or unreadable, render the fields that can be read alone."""
    if answer is None or len(answer.node.text) > _MAX_ANSWER_LENGTH:
        return _EMPTY
    html, record = _EMPTY, find_record(shape)
    with suppress(Exception):  # A plugin's notation may fail, and the readout is only an aid.
        if answer.value is not None:
            html = _render_value(shape, answer.value)
        elif record:
            html = _render_value(record, _parse_fields(record, answer.node))
    return html and build_markup(t'<div class="readout">{html}</div>')


def _parse_fields(record: Record[Any], node: Node) -> Mapping[str, Any]:
    values = {}
    for name, field in record.fields.items():
        if (child := find_child(node, name)) and not field.shape.is_blank(child):
            with suppress(Unreadable, ParseAbortedError):
                values[name] = field.shape.read(child, ParseContext())
    return values


def _render_value(shape: Shape[Any], value: Any) -> Markup:
    if value is None:
        return _EMPTY
    match shape:
        case Part():
            return _render_value(shape.inner, value)
        case Refined():
            return _render_refined(shape, value)
        case OneOf():
            return _render_value(shape.alternatives[value.name], value.value)
        case Record():
            get_item = value.get if isinstance(value, Mapping) else lambda name: getattr(value, name)
            return _render_entries(
                (name, field.label, _render_value(field.shape, get_item(name)))
                for name, field in shape.fields.items()
            )
        case MapOf():
            return _render_entries(
                (name, "", _render_value(shape.value, item)) for name, item in value.items()
            )
        case Row() if shape.names[:1] != ("1",):
            pairs = zip(shape.names, value, strict=True)
            return _render_entries((name, "", _render_value(shape.item, item)) for name, item in pairs)
        case ListOf():
            items = [_render_value(shape.item, item) for item in value]
            is_inline = all(item.startswith("<span") for item in items) and not isinstance(shape.item, ListOf)
            comma = "; " if isinstance(shape.item, Number) and has_decimal_comma() else ", "
            return join_markup(
                items, comma if is_inline else "<br>" if isinstance(shape.item, ListOf) else ""
            )
        case Table():
            rows = [
                [
                    "" if cell is None else _format_scalar(cell)
                    for cell in map(Column.get_label, shape.columns, row, strict=True)
                ]
                for row in value
            ]
            return render_blocks_html([Grid([column.heading for column in shape.columns], rows)])
        case Text(long=True):
            return render_blocks_html([Code(value)])
    text = (
        (Message("Yes") if value else Message("No"))
        if isinstance(shape, Flag)
        else _format_scalar(shape.get_label(value) if isinstance(shape, Choice) else value)
    )
    return build_markup(t'<span class="value">{text}</span>')


def _render_refined(shape: Refined[Any, Any], value: Any) -> Markup:
    notation = shape.notation
    if notation.typeset:
        return render_blocks_html(notation.typeset(value, **shape.options))
    return _render_value(shape.inner, notation.write(value, **shape.options)) if notation.write else _EMPTY


def _format_scalar(value: object) -> str:
    return show_number(value) if isinstance(value, Fraction | int) else str(value)


def _render_entries(entries: Iterable[tuple[str, str, Markup]]) -> Markup:
    """Render each (name, label, value) that has a value."""
    items = join_markup(
        build_markup(t"<div>{_render_caption(name, label)}<dd>{html}</dd></div>")
        for name, label, html in entries
        if html
    )
    return items and build_markup(t"<dl>{items}</dl>")


def _render_caption(name: str, label: str) -> Markup:
    if label:
        return build_markup(t'<dt class="label">{label}</dt>')
    html = render_math_html(typeset(name)) if name.isalnum() else escape_text(name)
    return build_markup(t'<dt class="symbol">{html}</dt>')
