"""Parses a group of parts into ordinary exercises."""

from collections.abc import Iterator, Mapping, Sequence
from copy import replace
from typing import Any, override

from grader.api import Shape, TextTree, Unreadable, quote_input, suggest_spelling
from grader.api.shapes.base import ParseAbortedError, ParseContext, make_shape_error
from grader.api.shapes.records import find_record
from grader.grading.exercise import Exercise, Group, Reference
from grader.grading.instance import ExerciseInstance, NoSolutionError
from grader.parsing.nodes import (
    MappingNode,
    Node,
    ScalarNode,
    find_child,
    is_empty,
    make_mapping,
    merge_mappings,
)
from grader.sheets.exercise_shape import ExerciseShape, PartContext, get_mapping, record_errors
from grader.sheets.sheet_shape import GROUP
lazy from grader.grading.dependent_instance import DependentInstance
lazy from grader.sheets.reference_parsing import parse_references


class SheetItemShape(Shape[list[Exercise]]):
    """An item of `exercises`: one exercise, or a group with `parts`."""

    def __init__(self, exercise_shape: ExerciseShape) -> None:
        self._exercise_shape = exercise_shape

    @override
    def write(self, value: list[Exercise]) -> TextTree:
        raise TypeError("An Exercise cannot be serialized")

    @override
    def read(self, node: Node, context: ParseContext) -> list[Exercise]:
        if find_child(node, "parts") is None:
            return [self._exercise_shape.read(node, context)]
        return _GroupParser(self._exercise_shape, node, context).parse_parts()


class _GroupParser:
    def __init__(self, exercise_shape: ExerciseShape, node: Node, context: ParseContext) -> None:
        self._exercise_shape, self._node, self._context = exercise_shape, node, context
        fields = context.parse_value(GROUP, node)
        self._group = Group(
            fields["id"], fields["title"], fields["prompt"], node.line, context.find_line(node, ("prompt",))
        )
        self._part_nodes: Sequence[Node] = fields["parts"]
        self._shared_keys = [key.casefold() for key in fields["shared"]]
        self._given = _require_mapping(get_mapping(node, "given"), "the keys that the parts have in common")
        self._known_keys: set[str] = set()
        self._id_by_name: dict[str, str] = {}
        self._drawing_id_by_key: dict[str, str] = {}
        self._parts: dict[str, Exercise] = {}
        self._fixed_instances: dict[str, ExerciseInstance] = {}

    def parse_parts(self) -> list[Exercise]:
        """Return the parts, or add all errors to the context and raise `ParseAbortedError`."""
        error_count = len(self._context.errors)
        for node in self._part_nodes:
            with record_errors(node, self._context):
                part = self._parse_part(_require_mapping(node, "a part with an `id` and a `kind`"))
                self._parts[part.id] = part
        if all(map(self._exercise_shape.has_known_kind, self._part_nodes)):
            self._context.errors += [error.finding for error in self._find_unused_keys()]
        if len(self._context.errors) > error_count:
            raise ParseAbortedError
        return list(self._parts.values())

    def _parse_part(self, node: MappingNode) -> Exercise:
        keys = self._list_given_keys(node)
        self._known_keys.update(keys)
        own_given = _require_mapping(get_mapping(node, "given"), "the keys of `given`")
        inherited = [(key, value) for key, value in self._given.entries if _normalize_key(key) in keys]
        given = merge_mappings(make_mapping(inherited, own_given.line), own_given)
        earlier_ids = dict(self._id_by_name)
        part_id = self._register_id(node)
        shared_from = self._assign_shared_keys(
            node, part_id, [k for k in keys if not find_child(own_given, k)]
        )
        references = list(parse_references(given, earlier_ids))
        source_ids = [*shared_from.values(), *(reference.part_id for reference in references)]
        if not self._parts.keys() >= set(source_ids):
            raise ParseAbortedError  # The error of the earlier part is reported.
        self._check_sources(references)
        varies = any(self._parts[source_id].problem is None for source_id in source_ids)
        entries = [(key, value) for key, value in node.entries if _normalize_key(key) != "full_id"]
        overrides: list[tuple[str, Node]] = [("id", ScalarNode(part_id, node.line)), ("given", given)]
        flat_node = merge_mappings(
            make_mapping(entries, node.line),
            make_mapping([(ScalarNode(key, node.line), value) for key, value in overrides], node.line),
        )
        part = replace(
            self._exercise_shape.parse_exercise(
                flat_node, self._context, PartContext(references, varies, earlier_ids, self._resolve_problem)
            ),
            group=self._group,
            shared_from=shared_from,
            has_group_data=len(given.entries) > len(own_given.entries)
            or part_id in self._drawing_id_by_key.values()
            or bool(shared_from),
        )
        if part.problem is not None and not references:
            self._fixed_instances[part.id] = ExerciseInstance(part, part.problem, part.given)
        return part

    def _list_given_keys(self, node: Node) -> list[str]:
        if not self._exercise_shape.has_known_kind(node):
            return []
        record = find_record(self._exercise_shape.find_kind(node).given)
        return list(record.fields) if record else []

    def _register_id(self, node: Node) -> str:
        """Return the full id of the part, and let later parts refer to it by either of its ids."""
        name, full_id = (find_child(node, key) for key in ("id", "full_id"))
        if name is None or is_empty(name):
            raise Unreadable("`id` is missing.", code="missing-key")
        part_id = (
            full_id.text.strip() if full_id and not is_empty(full_id) else self._group.id + name.text.strip()
        )
        if _normalize_key(name) in self._id_by_name:
            message = f"The id {quote_input(name.text)} is already used in this group."
            raise Unreadable(message, code="repeated-id", line=name.line)
        self._id_by_name[_normalize_key(name)] = part_id
        self._id_by_name.setdefault(part_id.casefold(), part_id)
        return part_id

    def _assign_shared_keys(self, node: Node, part_id: str, open_keys: Sequence[str]) -> dict[str, str]:
        """Return, for each shared key that the part takes, the id of the earlier part that draws it."""
        shared_from = {}
        for key in self._shared_keys:
            if key not in open_keys:
                continue
            if key in self._drawing_id_by_key:
                shared_from[key] = self._drawing_id_by_key[key]
            elif find_child(node, "generate"):
                self._drawing_id_by_key[key] = part_id
        return shared_from

    def _check_sources(self, references: Sequence[Reference]) -> None:
        for reference in references:
            if not self._parts[reference.part_id].kind.criteria:
                message = f"The answer to `{reference.part_id}` is an essay, which no other part can use."
                raise Unreadable(message, code="bad-reference", line=reference.line)

    def _resolve_problem(self, part: Exercise) -> Any:
        """Return the problem of a fixed `part`, with the solutions of the parts that it refers to."""
        errors = self._context.errors
        error_count = len(errors)
        try:
            instance = DependentInstance(part, part.given, self._fixed_instances, self._context)
        except NoSolutionError as error:
            raise Unreadable(str(error), code="bad-reference", line=part.references[0].line) from None
        except ParseAbortedError:
            prefix = part.describe_references()
            errors[error_count:] = [replace(e, message=f"{prefix} {e.message}") for e in errors[error_count:]]
            raise
        self._fixed_instances[part.id] = instance
        return instance.problem

    def _find_unused_keys(self) -> Iterator[Unreadable]:
        shared_line = (find_child(self._node, "shared") or self._node).line
        line_by_key: Mapping[str, int] = dict.fromkeys(self._shared_keys, shared_line) | {
            _normalize_key(key): key.line for key, _ in self._given.entries
        }
        for key, line in line_by_key.items():
            prefix = f"{self._group.id}: "
            if key not in self._known_keys:
                suggestion = suggest_spelling(key, sorted(self._known_keys))
                message = f"{prefix}No part has the key {quote_input(key)}. {suggestion}"
                yield Unreadable(message, code="unknown-key", line=line)
            elif key in self._shared_keys and key not in self._drawing_id_by_key:
                message = (
                    f"{prefix}{quote_input(key)} is `shared`, but no part with `generate` draws it. "
                    "Put a fixed value in the group's `given` instead."
                )
                yield Unreadable(message, code="bad-shared-key", line=shared_line)


def _require_mapping(node: Node, expected: str) -> MappingNode:
    if not isinstance(node, MappingNode):
        raise make_shape_error(node, expected)
    return node


def _normalize_key(key: Node) -> str:
    return key.text.strip().casefold()
