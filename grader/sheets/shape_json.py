"""Converts shapes to and from JSON, for the web form and for `lint` without the sheet. Handouts store it."""

from collections.abc import Mapping
from typing import Any, assert_never

from msgspec.structs import asdict

from grader.api import (
    Choice,
    Column,
    Field,
    Flag,
    ListOf,
    MapOf,
    Notation,
    Number,
    OneOf,
    Part,
    Record,
    Row,
    Shape,
    Spellings,
    Table,
    Text,
    Whole,
)
from grader.api.shapes.any_shape import narrow_shape
from grader.api.shapes.base import REQUIRED, ParseContext, Refined
from grader.api.shapes.scalars import ScalarShape
from grader.messages.languages import ENGLISH, use_language
from grader.messages.message import get_english
from grader.parsing.nodes import text_tree_to_node

type ShapeJson = dict[str, Any]

_STORED_TABLE_LABELS = {
    "caption_labels": ("epoch", "pass", "round"),
    "initial_labels": ("start", "init", "begin"),
}
"""The labels that the stored JSON of a table implies if it lists none."""


def serialize_shape(shape: Shape[Any]) -> ShapeJson:
    """Return the JSON form of `shape`."""
    match shape := narrow_shape(shape):
        case Number() | Whole() | Choice() | Flag() | Text():
            return _serialize_scalar(shape)
        case Row():
            return {"shape": "row", "item": serialize_shape(shape.item), "names": list(shape.names)}
        case ListOf():
            data = {"shape": "list", "item": serialize_shape(shape.item), "least": shape.least}
            return data | {"split_at_periods": True} if shape.split_at_periods else data
        case MapOf():
            return {"shape": "map", "value": serialize_shape(shape.value), "key": shape.key}
        case Table():
            return {
                "shape": "table",
                "columns": [
                    _serialize_column(column, label)
                    for column, label in zip(shape.columns, shape.labels, strict=True)
                ],
                "caption_labels": list(shape.caption_labels),
                "initial_labels": list(shape.initial_labels),
            }
        case Record():
            fields = [_serialize_field(name, field) for name, field in shape.fields.items()]
            return {"shape": "record", "fields": fields}
        case OneOf():
            alternatives = [
                {"name": name, "label": field.label, "value": serialize_shape(field.shape)}
                for name, field in shape.fields.items()
            ]
            return {
                "shape": "one_of",
                "alternatives": alternatives,
                "spellings": isinstance(shape, Spellings),
            }
        case Part():
            return {"shape": "part", "inner": serialize_shape(shape.inner)}
        case Refined():
            notation = {"notation": shape.notation.name, "options": dict(shape.options)}
            return {"shape": "refined", "inner": serialize_shape(shape.inner), **notation}
        case _:
            assert_never(shape)


def _serialize_column(column: Column, label: str) -> ShapeJson:
    # A form stores its cells under `heading`, so that is the same in every language.
    data = asdict(column) | {"heading": get_english(column.heading), "cell": serialize_shape(column.cell)}
    return data if label == column.heading else data | {"label": label}


def _deserialize_column(data: ShapeJson) -> Column:
    fields: ShapeJson = data | {"cell": _deserialize_scalar(data["cell"])}
    if label := fields.pop("label", None):
        fields |= {"heading": label, "aliases": [data["heading"], *data["aliases"]]}
    return Column(**fields)


def _serialize_scalar(shape: Number | Whole | Choice | Flag | Text) -> ShapeJson:
    match shape:
        case Number():
            return {"shape": "number", "least": shape.least}
        case Whole():
            return {"shape": "whole", "least": shape.least, "most": shape.most}
        case Choice():
            data = {"shape": "choice", "options": list(shape.options), "aliases": shape.aliases}
            return data if shape.labels == data["options"] else data | {"labels": shape.labels}
        case Flag():
            return {"shape": "flag"}
        case Text():
            return {"shape": "text", "long": shape.long}
        case _:
            assert_never(shape)


def _serialize_field(name: str, field: Field) -> ShapeJson:
    is_required = field.default is REQUIRED
    texts = {"name": name, "label": field.label, "doc": field.doc}
    data = {**texts, "value": serialize_shape(field.shape), "required": is_required}
    if not is_required and field.default is not None:
        with use_language(ENGLISH):
            data["default"] = field.shape.write(field.default)
    return data


def deserialize_shape(data: ShapeJson, notations: Mapping[str, Notation[Any, Any]]) -> Shape[Any]:
    """Rebuild a shape. Its records return dicts, and a notation that is not in `notations` is omitted."""
    match data["shape"]:
        case "row":
            return Row(deserialize_shape(data["item"], notations), data["names"])
        case "list":
            item = deserialize_shape(data["item"], notations)
            return ListOf(item, data["least"], split_at_periods=data.get("split_at_periods", False))
        case "map":
            return MapOf(deserialize_shape(data["value"], notations), data["key"])
        case "table":
            columns = map(_deserialize_column, data["columns"])
            return Table(
                *columns, **{key: data.get(key, labels) for key, labels in _STORED_TABLE_LABELS.items()}
            )
        case "record":
            return Record(
                dict, **{field["name"]: _deserialize_field(field, notations) for field in data["fields"]}
            )
        case "one_of":
            shapes = {
                entry["name"]: deserialize_shape(entry["value"], notations) for entry in data["alternatives"]
            }
            return OneOf(**shapes)
        case "part":
            return Part(deserialize_shape(data["inner"], notations))
        case "refined":
            inner, notation = deserialize_shape(data["inner"], notations), notations.get(data["notation"])
            return inner.refine(notation, **data["options"]) if notation else inner
    return _deserialize_scalar(data)


def _deserialize_scalar(data: ShapeJson) -> ScalarShape[Any]:
    match data["shape"]:
        case "number":
            return Number(data["least"])
        case "whole":
            return Whole(data["least"], data["most"])
        case "choice":
            return Choice(*data["options"], aliases=data["aliases"])
        case "flag":
            return Flag()
        case "text":
            return Text(long=data["long"])
    raise ValueError(f"unknown shape {data['shape']!r}")


def _deserialize_field(data: ShapeJson, notations: Mapping[str, Notation[Any, Any]]) -> Field:
    shape = deserialize_shape(data["value"], notations)
    if data["required"]:
        return shape.about(data["doc"])
    default = shape.read(text_tree_to_node(data["default"], 0), ParseContext()) if "default" in data else None
    return shape.optional(default, data["doc"])
