"""Describes shapes, for the answer template and the reference of kinds."""

import re
from collections.abc import Mapping
from typing import Any

from grader.api import (
    Choice,
    Field,
    Flag,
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
    Whole,
    listing,
)
from grader.api.shapes.base import Refined

_MAX_EXAMPLE_ROW_LENGTH = 12
_COLLECTION_EXAMPLE = re.compile(r"`[\[{]")


def unwrap_shape(shape: Shape[Any]) -> Shape[Any]:
    """Return `shape` without its refinements, which do not change its layout."""
    while isinstance(shape, Refined | Part):
        shape = shape.inner
    if not isinstance(shape, Shape):
        raise TypeError(f"{shape!r} is not a shape. Expected an instance of Shape, such as Number().")
    return shape


def get_fields(shape: Shape[Any]) -> Mapping[str, Field]:
    """Return the fields of a record, or of all alternatives if each is a record."""
    shape = unwrap_shape(shape)
    if isinstance(shape, OneOf) and len(shape.records) == len(shape.alternatives):
        return {name: field for record in shape.records for name, field in record.fields.items()}
    return shape.fields if isinstance(shape, Record) else {}


def get_item_shape(shape: Shape[Any]) -> Shape[Any] | None:
    """Return the shape of a list's items or a mapping's values, or None for any other shape."""
    shape = unwrap_shape(shape)
    if isinstance(shape, MapOf):
        return shape.value
    return shape.item if isinstance(shape, ListOf) else None


def get_item_fields(shape: Shape[Any]) -> Mapping[str, Field]:
    """Return the fields of each record in a list or mapping, such as the units of a net."""
    item_shape = get_item_shape(shape)
    return get_fields(item_shape) if item_shape else {}


def describe_shape(shape: Shape[Any], *, plural: bool = False) -> str:
    """Describe `shape` in a noun phrase, for staff.

    >>> describe_shape(OneOf(listed=Row(Number(), 2), named=MapOf(Number())))
    'a list of 2 numbers, or a mapping from name to a number'
    """

    def inflect_noun(noun: str) -> str:
        return f"{noun}s" if plural else f"a {noun}"

    match shape := unwrap_shape(shape):
        case Number() | Whole():
            return inflect_noun("number" if isinstance(shape, Number) else "whole number")
        case Flag() | Choice():
            return listing(_list_options(shape), "or")
        case Row():
            return f"{inflect_noun('list')} of {len(shape.names)} {describe_shape(shape.item, plural=True)}"
        case ListOf():
            return f"{inflect_noun('list')} of {describe_shape(shape.item, plural=True)}"
        case MapOf():
            return f"{inflect_noun('mapping')} from {shape.key} to {describe_shape(shape.value)}"
        case Table():
            return "a table"
        case Record():
            return "`{" + ", ".join(shape.fields) + "}`"
        case OneOf():
            phrases = (describe_shape(option, plural=plural) for option in shape.alternatives.values())
            return ", or ".join(dict.fromkeys(phrases))
        case Shape():  # `Text`, or a plugin's own subclass.
            return "texts" if plural else "text"


def get_input_hint(shape: Shape[Any], doc: str) -> str:
    """Tell a student how to type a field, unless its `doc` shows the notation in a code span.

    >>> get_input_hint(Row(Number(), ["x1", "x2"]), "The weights.")
    'Write it like `[?, ?]`, for x1 and x2.'
    >>> get_input_hint(ListOf(Number()), "`[1, 2]`"), get_input_hint(Flag(), "`yes`, `no`")
    ('', '')
    """
    if get_fields(shape) or get_item_fields(shape):
        return ""
    match shape := unwrap_shape(shape):
        case Table():
            return Message("Give each line the same indentation as the headings.")
        case OneOf():
            return get_input_hint(next(iter(shape.alternatives.values())), doc)
        case Number():
            return Message("Write a number.")
        case Whole():
            return Message("Write a whole number.")
        case Flag() | Choice():
            options = _list_options(shape)
            is_documented = all(option in str(doc) for option in options)
            return "" if is_documented else Message("Write {options}.", options=listing(options, "or"))
        case ListOf() | MapOf():
            return "" if _COLLECTION_EXAMPLE.search(doc) else _get_collection_hint(shape)
        case Shape():  # `Text`, or a plugin's own subclass.
            return ""


def _get_collection_hint(shape: ListOf[Any] | MapOf[Any]) -> Message:
    example = "[?, ?, …]"
    if isinstance(shape, MapOf):
        example = f"{{{shape.key}: ?, …}}"
    elif isinstance(shape, Row) and len(shape.names) <= _MAX_EXAMPLE_ROW_LENGTH:
        example = f"[{', '.join('?' for _ in shape.names)}]"
        if shape.names[:1] != ("1",):
            return Message(
                "Write it like `{example}`, for {names}.", example=example, names=listing(shape.names)
            )
    return Message("Write it like `{example}`.", example=example)


def _list_options(shape: Flag | Choice) -> list[str]:
    options = (shape if isinstance(shape, Choice) else shape.words).labels
    return [f"`{option}`" for option in options]
