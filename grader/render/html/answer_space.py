"""Renders the space for an answer on paper, from the answer's shape and never from its solution."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from grader.api import (
    Block,
    Bullets,
    Choice,
    Field,
    Flag,
    ListOf,
    MapOf,
    Message,
    NetEditor,
    Number,
    OneOf,
    Record,
    Row,
    Shape,
    Spellings,
    Table,
    Text,
    Whole,
)
from grader.grading.instance import ExerciseInstance
from grader.render.html.text import render_inline_html
from grader.render.markup import build_markup, join_markup
from grader.render.shapes import get_item_fields, unwrap_shape

_DEFAULT_ROW_COUNT, _MAX_ROWS_WITH_WORKING = 20, 8
_DRAWING_LINES, _WORKING_LINES, _LIST_LINES, _LONG_TEXT_LINES = 10, 3, 6, 2
_MIN_ESSAY_LINES, _ESSAY_LINES_PER_POINT, _MAX_ESSAY_LINES = 4, 2, 24
_MAX_UNBROKEN_LINES = 26
"""A longer space continues on the next page."""
_EMPTY = Markup()
_DRAWING_INSTRUCTIONS = frozendict(
    weighted=Message(
        "Draw the net. Write each weight on its arrow, and `bias = …` or `threshold = …` at each unit."
    ),
    mcp=Message(
        "Draw the net. Write each threshold in its unit, and end an inhibitory line in a small circle."
    ),
)


def count_table_rows(instance: ExerciseInstance) -> int:
    """Return the number of rows that a table in the answer to `instance` has on paper."""
    return (instance.kind.get_row_count(instance.problem) or _DEFAULT_ROW_COUNT) + instance.exercise.space


def render_answer_space(instance: ExerciseInstance) -> Markup:
    """Render the boxes, lines and tables for the answer to `instance`, after any room for working."""
    renderer = _SpaceRenderer(instance)
    html = renderer.render_shape(instance.shape)
    line_count = renderer.working_lines + renderer.extra_lines
    return _render_area("working", line_count, Message("Working")) + html if line_count else html


class _SpaceRenderer:
    """A table, a drawing or an essay takes the exercise's `extra_lines`. Otherwise they are for working."""

    def __init__(self, instance: ExerciseInstance) -> None:
        self._instance = instance
        self._question = " ".join(_list_sentences(instance.description))
        self.working_lines, self.extra_lines = _WORKING_LINES, instance.exercise.space

    def render_shape(self, shape: Shape[Any]) -> Markup:
        """Render the space for a value of `shape`."""
        match shape := _simplify_shape(shape):
            case Record():
                return self._render_fields(shape.fields)
            case OneOf():
                separator = build_markup(t'<p class="or">{render_inline_html(Message("or"))}</p>')
                return join_markup(map(self.render_shape, shape.alternatives.values()), separator)
            case Table():
                return self._render_table(shape)
            case Number() | Whole():
                return Markup('<span class="box"></span>')
            case Flag():
                return _render_checkboxes([Message("yes"), Message("no")])
            case Choice():
                self.working_lines = 0
                return _render_checkboxes(shape.labels)
            case Row():
                return self._render_fields({name: Field(shape.item) for name in shape.names})
            case ListOf() if isinstance(item := unwrap_shape(shape.item), Choice):
                return self.render_shape(item)
            case MapOf() if get_item_fields(shape):
                return self._render_drawing()
            case Text() if not self._instance.kind.criteria:
                line_count = _MIN_ESSAY_LINES + int(_ESSAY_LINES_PER_POINT * self._instance.points)
                return _render_lines(min(line_count, _MAX_ESSAY_LINES) + self._take_extra_lines())
            case Shape():
                return _render_lines(self._count_lines(shape))

    def _count_lines(self, shape: Shape[Any]) -> int:
        if isinstance(shape, ListOf | MapOf) and self._is_only_field(shape):
            return _LIST_LINES
        return _LONG_TEXT_LINES if isinstance(shape, Text) and shape.long else 1

    def _take_extra_lines(self) -> int:
        self.working_lines = self.extra_lines = 0
        return self._instance.exercise.space

    def _is_only_field(self, shape: Shape[Any]) -> bool:
        answer = _simplify_shape(self._instance.shape)
        fields = answer.fields.values() if isinstance(answer, Record) else [Field(answer)]
        return [_simplify_shape(field.shape) for field in fields] == [shape]

    def _render_fields(self, fields: Mapping[str, Field]) -> Markup:
        items = []
        for name, field in fields.items():
            shape = _simplify_shape(field.shape)
            space = self.render_shape(shape)
            label = _render_label(field.label or name)
            is_drawing = isinstance(shape, MapOf) and bool(get_item_fields(shape))
            hint = _EMPTY
            if field.doc and not is_drawing and field.doc not in self._question:
                hint = build_markup(t'<p class="hint">{render_inline_html(field.doc)}</p>')
            if is_drawing or isinstance(shape, Table):
                items.append(build_markup(t'<div class="full">{hint}{space}</div>'))
            else:
                # Boxes that need no explanation share a line.
                css_class = "cell" if isinstance(shape, Number | Whole) and not hint else "field"
                items.append(
                    build_markup(
                        t'<div class="{css_class}">{label}<div class="entry">{space}{hint}</div></div>'
                    )
                )
        return build_markup(t'<div class="fields">{join_markup(items)}</div>')

    def _render_table(self, table: Table) -> Markup:
        row_count = count_table_rows(self._instance)
        self._take_extra_lines()
        if row_count <= _MAX_ROWS_WITH_WORKING:
            self.working_lines = _WORKING_LINES
        head = join_markup(
            build_markup(t"<th>{_render_label(column.heading)}</th>") for column in table.columns
        )
        row = build_markup(t"<tr>{Markup('<td></td>') * len(table.columns)}</tr>")
        css_class = "long" if row_count > _MAX_UNBROKEN_LINES else "unbroken"
        return build_markup(
            t'<table class="ruled {css_class}" style="--columns: {len(table.columns)}">'
            t"<thead><tr>{head}</tr></thead><tbody>{row * row_count}</tbody></table>"
        )

    def _render_drawing(self) -> Markup:
        editor = self._instance.kind.get_editor(self._instance.problem)
        caption = _DRAWING_INSTRUCTIONS[editor.unit_type] if isinstance(editor, NetEditor) else ""
        return _render_area("drawing", _DRAWING_LINES + self._take_extra_lines(), caption)


def _simplify_shape(shape: Shape[Any]) -> Shape[Any]:
    """Return `shape` without what does not show on paper, such as the spellings of one value."""
    shape = unwrap_shape(shape)
    is_one_value = isinstance(shape, Spellings) or (isinstance(shape, OneOf) and not shape.records)
    if isinstance(shape, OneOf) and is_one_value:
        return _simplify_shape(next(iter(shape.alternatives.values())))
    return shape


def _list_sentences(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        yield from block.items if isinstance(block, Bullets) else [block] if isinstance(block, str) else ()


def _render_label(text: str) -> Markup:
    return build_markup(t'<span class="label">{render_inline_html(text)}</span>')


def _render_checkboxes(options: Iterable[str]) -> Markup:
    boxes = (build_markup(t'<span class="checkbox">{render_inline_html(text)}</span>') for text in options)
    return join_markup(boxes, " ")


def _render_lines(line_count: int) -> Markup:
    css_class = "long" if line_count > _MAX_UNBROKEN_LINES else "unbroken"
    return build_markup(t'<div class="lines {css_class}">{Markup("<div></div>") * line_count}</div>')


def _render_area(css_class: str, line_count: int, caption: str) -> Markup:
    css_class += " long" if line_count > _MAX_UNBROKEN_LINES else " unbroken"
    return build_markup(
        t'<div class="area {css_class}" style="--lines: {line_count}">'
        t'<p class="hint">{render_inline_html(caption)}</p></div>'
    )
