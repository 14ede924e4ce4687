"""Parses one exercise of a sheet, whose `kind` determines the shapes of `given`, `generate` and `rubric`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import replace
from fractions import Fraction
from typing import Any, override

from msgspec import Struct

from grader.api import Kind, Shape, TextTree, Unreadable, quote_input, suggest_spelling
from grader.api.shapes.base import ParseAbortedError, ParseContext, make_shape_error
from grader.api.shapes.records import find_record
from grader.grading.exercise import Exercise, Reference, SheetTestCase
from grader.grading.instance import parse_problem
from grader.parsing.nodes import (
    ErrorNode,
    MappingNode,
    Node,
    ScalarNode,
    find_child,
    is_empty,
    node_to_text_tree,
    text_tree_to_node,
)
from grader.sheets.registry import Registry
from grader.sheets.sheet_shape import EXERCISE, MAX_ID_LENGTH, build_rubric_shape
lazy from grader.sheets.reference_parsing import find_reference_nodes, resolve_part_name

_COMMON_KEYS = ("id", "title", "points", "prompt", "space", "tests")


class PartContext(Struct, frozen=True):
    """What a part needs to know of the earlier parts of its group."""

    references: Sequence[Reference] = ()
    varies: bool = False
    """Whether it takes data from a generated part."""
    earlier_ids: Mapping[str, str] = frozendict()
    resolve_problem: Callable[[Exercise], Any] | None = None
    """Returns the problem of a fixed part with `references`. It is None outside a group."""


class ExerciseShape(Shape[Exercise]):
    """The exercises of one sheet. It records their ids to detect duplicates."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._line_by_id: dict[str, int] = {}

    @override
    def write(self, value: Exercise) -> TextTree:
        raise TypeError("An Exercise cannot be serialized")

    @override
    def read(self, node: Node, context: ParseContext) -> Exercise:
        return self.parse_exercise(node, context, PartContext())

    def parse_exercise(self, node: Node, context: ParseContext, part: PartContext) -> Exercise:
        """Return the exercise in `node`, or add all errors to `context` and raise `ParseAbortedError`."""
        id_node, first_error_index = find_child(node, "id"), len(context.errors)
        # Each step runs even if another fails, so that one error does not hide the others.
        with record_errors(node, context):
            common_fields = context.parse_value(EXERCISE, node)
        if id_node:
            with record_errors(id_node, context):
                self._check_unique_id(id_node)
        with record_errors(node, context):
            kind_fields = self._parse_kind_fields(node, context, part)
        if len(context.errors) == first_error_index:
            with record_errors(node, context):
                fields = {key: common_fields[key] for key in _COMMON_KEYS} | kind_fields
                prompt_line = context.find_line(node, ("prompt",))
                exercise = _link_exercise(Exercise(**fields, line=node.line, prompt_line=prompt_line), part)
        if errors := context.errors[first_error_index:]:
            if isinstance(id_node, ScalarNode) and 0 < len(id_node.text) <= MAX_ID_LENGTH:
                context.errors[first_error_index:] = [
                    replace(error, message=f"{id_node.text}: {error.message}") for error in errors
                ]
            raise ParseAbortedError
        return exercise

    def has_known_kind(self, node: Node) -> bool:
        """Return True if `find_kind` succeeds."""
        with suppress(Unreadable, ParseAbortedError):
            return bool(self.find_kind(node))
        return False

    def _check_unique_id(self, id_node: Node) -> None:
        key = id_node.text.strip().casefold()
        if key in self._line_by_id:
            raise Unreadable(f"This id is already used on line {self._line_by_id[key]}.", code="repeated-id")
        self._line_by_id[key] = id_node.line

    def _parse_kind_fields(self, node: Node, context: ParseContext, part: PartContext) -> dict[str, Any]:
        kind, given = self.find_kind(node), get_mapping(node, "given")
        fields = {"kind": kind, "given": given, "rubric": _parse_rubric(kind, node, context)}
        has_generate = find_child(node, "generate") is not None
        if not (has_generate or part.varies):
            return fields | {
                "problem": None if part.references else _parse_fixed_problem(kind, given, context)
            }
        if (tests := find_child(node, "tests")) and not is_empty(tests):
            message = "`tests` need a fixed problem, so they cannot be combined with `generate`."
            raise Unreadable(message, line=tests.line)
        settings = _parse_settings(kind, get_mapping(node, "generate"), context) if has_generate else None
        fixed = _parse_fixed_keys(kind, given)
        for reference in part.references:
            fixed.pop(reference.key, None)
        return fields | {"problem": None, "settings": settings, "fixed": fixed}

    def find_kind(self, node: Node) -> Kind[Any, Any]:
        """Return the kind that the exercise in `node` names."""
        name_node = find_child(node, "kind")
        if name_node is None or is_empty(name_node):
            raise ParseAbortedError  # `EXERCISE` has reported it.
        try:
            return self._registry.get_kind(name_node.text)
        except Unreadable as error:
            raise Unreadable(str(error), code=error.finding.code, line=name_node.line) from None


def _parse_fixed_problem(kind: Kind[Any, Any], given: Node, context: ParseContext) -> Any:
    error_count = len(context.errors)
    try:
        return parse_problem(kind, given, context)
    except ParseAbortedError:
        for _, target in find_reference_nodes(given):
            del context.errors[error_count:]
            message = "`from` names an earlier part, so this exercise must be among the `parts` of a group."
            raise Unreadable(message, code="bad-reference", line=target.line) from None
        raise


def _parse_settings(kind: Kind[Any, Any], generate: Node, context: ParseContext) -> Any:
    if kind.generator is None:
        raise Unreadable(f"`{kind.name}` cannot be generated.", code="no-generator", line=generate.line)
    return context.parse_value(kind.generator.settings, generate)


def _link_exercise(exercise: Exercise, part: PartContext) -> Exercise:
    """Add the references to earlier parts and, if it is fixed, the problem that results from them."""
    if not (part.references or any(test.earlier_answers for test in exercise.tests)):
        return exercise
    tests = [_link_test(test, part) for test in exercise.tests]
    exercise = replace(exercise, references=part.references, tests=tests)
    if part.varies or exercise.settings is not None or not part.resolve_problem:
        return exercise
    return replace(exercise, problem=part.resolve_problem(exercise))


def _link_test(test: SheetTestCase, part: PartContext) -> SheetTestCase:
    answers = {}
    for name, answer in test.earlier_answers.items():
        part_id, field = resolve_part_name(ScalarNode(name, answer.line), part.earlier_ids)
        if field or all(reference.part_id != part_id for reference in part.references):
            message = f"The test answers {quote_input(name)}, which is not a part that `given` refers to."
            raise Unreadable(message, code="bad-reference", line=answer.line)
        answers[part_id] = answer
    return replace(test, earlier_answers=answers)


@contextmanager
def record_errors(node: Node, context: ParseContext) -> Iterator[None]:
    """Suppress any exception, and make sure that `context` has an error for it."""
    try:
        with suppress(ParseAbortedError):
            yield
    except Unreadable as error:
        context.errors.append(context.locate_error(error, node))
    except Exception as error:
        plugin_error = Unreadable(f"The plugin failed on this exercise: {error!r}", code="plugin")
        context.errors.append(context.locate_error(plugin_error, node))


def _parse_rubric(kind: Kind[Any, Any], exercise_node: Node, context: ParseContext) -> dict[str, Fraction]:
    weights: dict[str, Fraction] = {}
    if find_child(exercise_node, "rubric"):
        node = get_mapping(exercise_node, "rubric")
        if isinstance(node, MappingNode):  # The criteria of an essay are the instructor's text.
            context.markdown_nodes += [key for key, _ in node.entries]
        with record_errors(node, context):
            weights = context.parse_value(build_rubric_shape(kind), node)
            if isinstance(node, MappingNode) and not kind.criteria:
                context.markdown_nodes += [key for key, _ in node.entries]
            if weights and not any(weights.values()):
                raise Unreadable("The rubric's weights are all 0.")
    return weights


def _parse_fixed_keys(kind: Kind[Any, Any], given: Node) -> dict[str, TextTree]:
    """Return the `given` of a generated exercise. Its values are parsed after a generator completes it."""
    if not isinstance(given, MappingNode):
        raise make_shape_error(given, "the keys of `given` that are the same for everyone")
    record = find_record(kind.given)
    fixed: dict[str, TextTree] = {}
    for key, value in given.entries:
        name = key.text.strip().casefold()
        if isinstance(value, ErrorNode) and not value.text:
            raise make_shape_error(value, "")
        if name in fixed:
            raise Unreadable(f"{quote_input(name)} is given twice.", code="repeated-key", line=key.line)
        if record and not record.find_field_name(key):
            message = (
                f"The key {quote_input(name)} is not known here. {suggest_spelling(name, record.fields)}"
            )
            raise Unreadable(message, code="unknown-key", line=key.line)
        fixed[name] = node_to_text_tree(value)
    return fixed


def get_mapping(node: Node, key: str) -> Node:
    """Return the value of `key`, or an empty mapping if it is missing or empty."""
    child = find_child(node, key)
    return child if child and not is_empty(child) else text_tree_to_node({}, (child or node).line)
