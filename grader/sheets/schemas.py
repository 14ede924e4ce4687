"""JSON Schemas of sheets and answer files, for editors.

An editor's YAML parser infers types (`010` is 8, `no` is false, `[X|Y]` is a list), and schemas allow those.
"""

from collections.abc import Callable, Iterator
from typing import Any, cast

import msgspec
lazy from jsonschema import Draft7Validator

from grader.api import (
    Choice,
    Finding,
    Flag,
    Kind,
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
    Whole,
)
from grader.api.shapes.base import REQUIRED, Refined
from grader.messages.languages import ENGLISH
from grader.parsing.nodes import Node, node_to_text_tree, resolve_path
from grader.sheets.handout_schema import EXTENSION_KEY, FORMAT, ExerciseRecord, SchemaExtension
from grader.sheets.shape_json import serialize_shape
from grader.sheets.sheet import Sheet, SheetInstance, use_sheet_language
from grader.sheets.sheet_shape import EXERCISE, GROUP, RawNodeShape, build_rubric_shape, build_sheet_shape

type Schema = dict[str, Any]

_DRAFT = "http://json-schema.org/draft-07/schema#"
_EMPTY: Schema = {"enum": [None, ""]}
_REFERENCE: Schema = {"type": "object", "required": ["from"], "maxProperties": 1}


def build_shape_schema(shape: Shape[Any], *, require: bool) -> Schema:
    """Return the schema of `shape`. Without `require`, fields may be missing or empty, as in a template."""
    match shape:
        case Number() | Whole():
            return {"type": ["number", "string"], "pattern": "[0-9¼-¾⅐-⅞]"}
        case Choice():
            typed = (
                [{"type": ["number", "boolean"]}] if any(map(_may_parse_as_non_string, shape.options)) else []
            )
            return {"anyOf": [{"enum": [*shape.options, *shape.aliases]}, *typed]}
        case Flag():
            return {"enum": [True, False, *shape.words.options, *shape.words.aliases]}
        case Text() | RawNodeShape():
            return {}
        case ListOf():
            return _build_list_schema(shape, require=require)
        case MapOf():
            return {
                "type": "object",
                "additionalProperties": build_shape_schema(shape.value, require=require),
            }
        case Table():
            return {"type": ["string", "array"], "items": {"type": "object"}}
        case Record():
            return _build_record_schema(shape, require=require)
        case OneOf():
            return _build_union_schema(shape, require=require)
        case Part() | Refined():
            return build_shape_schema(shape.inner, require=require)
    raise TypeError(f"{type(shape).__name__} is not one of the shapes of grader.api")


def _build_list_schema(shape: ListOf[Any], *, require: bool) -> Schema:
    schema: Schema = {
        "type": ["array", "string", "number"],
        "items": build_shape_schema(shape.item, require=require),
    }
    if isinstance(shape, Row):
        schema["minItems"] = schema["maxItems"] = len(shape.names)
    return schema


def _build_union_schema(shape: OneOf, *, require: bool) -> Schema:
    schemas = [build_shape_schema(option, require=require) for option in shape.alternatives.values()]
    # A template has the fields of all alternatives.
    empty_fields = {name: _EMPTY for schema in schemas for name in schema.get("properties", {})}
    for schema in schemas:
        if "properties" in schema:
            schema["properties"] = empty_fields | schema["properties"]
    return {"anyOf": schemas}


def _may_parse_as_non_string(word: str) -> bool:
    return word.lstrip("+-")[:1].isdigit() or word.casefold() in ("yes", "no", "on", "off", "true", "false")


def _build_record_schema(shape: Record[Any], *, require: bool) -> Schema:
    required = [name for name, field in shape.fields.items() if require and field.default is REQUIRED]
    properties = {}
    for name, field in shape.fields.items():
        schema = build_shape_schema(field.shape, require=require)
        properties[name] = (schema if name in required else _allow_empty(schema)) | (
            {"description": field.file_doc} if field.file_doc else {}
        )
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _allow_empty(schema: Schema) -> Schema:
    return {"if": _EMPTY, "else": schema} if schema else {}


@use_sheet_language
def build_answer_schema(sheet: Sheet, instance: SheetInstance, template_hash: str = "") -> Schema:
    """Return the schema of the answer file for `instance`. It depends on the shapes, not on the problems."""
    properties: Schema = {
        "sheet": {"description": Message("the sheet that this file answers")},
        "student": {"description": Message("your id")},
        "variant": {"description": Message("identifies your problems; do not change it")},
    }
    for exercise in instance.exercises:
        properties[exercise.id] = _allow_empty(build_shape_schema(exercise.shape, require=False))
    extension = SchemaExtension(
        format=FORMAT,
        sheet=sheet.name,
        student=instance.student,
        variants=list(instance.variant_ids),
        exercises=[
            ExerciseRecord(exercise.id, exercise.kind.name, serialize_shape(exercise.shape))
            for exercise in instance.exercises
        ],
        template=template_hash,
        language="" if sheet.language == ENGLISH else sheet.language,
        former_names=list(instance.former_names),
        former_exercise_ids=dict(instance.former_exercise_ids),
        changed_exercise_ids={key: list(ids) for key, ids in instance.changed_exercise_ids.items()},
    )
    schema = {
        "$schema": _DRAFT,
        "title": Message("Answers to {title}", title=sheet.title),
        "type": "object",
        "properties": properties,
        "additionalProperties": False,
        EXTENSION_KEY: extension,
    }
    return cast("Schema", msgspec.to_builtins(schema, enc_hook=str))


def build_sheet_schema(kinds: list[Kind[Any, Any]]) -> Schema:
    """Return the schema of a sheet whose exercises are of those `kinds`."""
    part = _build_exercise_schema(kinds, _build_part_schema)
    part["properties"]["full_id"] = {
        "description": "its id in answer files; default: the group's and its own"
    }
    group = _build_record_schema(GROUP, require=True)
    group["properties"]["parts"] = {"type": "array", "minItems": 1, "items": part}
    item = {
        "if": {"required": ["parts"]},
        "then": group,
        "else": _build_exercise_schema(kinds, _build_kind_schema),
    }
    sheet = _build_record_schema(build_sheet_shape(RawNodeShape()), require=True)
    sheet["properties"]["exercises"] = {"type": "array", "minItems": 1, "items": item}
    return {"$schema": _DRAFT, "title": "An exercise sheet", **sheet}


def _build_exercise_schema(
    kinds: list[Kind[Any, Any]], build_kind_schema: Callable[[Kind[Any, Any]], Schema]
) -> Schema:
    exercise = _build_record_schema(EXERCISE, require=True)
    exercise["properties"]["kind"]["enum"] = [kind.name for kind in kinds]
    exercise["allOf"] = [
        {
            "if": {"properties": {"kind": {"const": kind.name}}, "required": ["kind"]},
            "then": build_kind_schema(kind),
        }
        for kind in kinds
    ]
    return exercise


def _build_part_schema(kind: Kind[Any, Any]) -> Schema:
    """In a part, the group may supply any key of `given`, and any value may be a reference."""
    given = _allow_references(build_shape_schema(kind.given, require=False))
    return {"properties": _build_kind_schema(kind)["properties"] | {"given": _allow_empty(given)}}


def _allow_references(schema: Schema) -> Schema:
    """Return a copy of `schema` in which each nested value may also be `{from: …}`."""

    def allow_reference(child: Schema) -> Schema:
        return child and {"if": _REFERENCE, "else": _allow_references(child)}

    schema = dict(schema)
    if "properties" in schema:
        schema["properties"] = {
            name: allow_reference(child) | {"description": child.get("description", "")}
            for name, child in schema["properties"].items()
        }
    for keyword in ("items", "additionalProperties"):
        if schema.get(keyword):
            schema[keyword] = allow_reference(schema[keyword])
    if "else" in schema:
        schema["else"] = _allow_references(schema["else"])
    if "anyOf" in schema:
        schema["anyOf"] = list(map(_allow_references, schema["anyOf"]))
    return schema


def _build_kind_schema(kind: Kind[Any, Any]) -> Schema:
    settings = (
        _allow_empty(build_shape_schema(kind.generator.settings, require=True)) if kind.generator else False
    )
    return {
        "properties": {
            "generate": settings,
            "rubric": _allow_empty(build_shape_schema(build_rubric_shape(kind), require=True)),
        },
        "if": {"required": ["generate"]},
        "then": {"properties": {"given": _allow_empty(build_shape_schema(kind.given, require=False))}},
        "else": {"properties": {"given": _allow_empty(build_shape_schema(kind.given, require=True))}},
    }


def find_schema_violations(schema: Schema, node: Node) -> Iterator[Finding]:
    """Yield the violations of `schema` in `node`. It is stricter than the shapes, as about letter case."""
    for error in Draft7Validator(schema).iter_errors(node_to_text_tree(node)):
        path = tuple(error.absolute_path)
        message = Message(
            "An editor that checks the schema will report this: {error}.", error=error.message[-200:]
        )
        yield Finding("schema", message, path, line=resolve_path(node, path)[0].line)
