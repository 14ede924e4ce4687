"""Shapes with named fields or named alternatives."""

import re
from collections.abc import Callable, Container, Mapping
from copy import replace
from functools import reduce
from itertools import starmap
from typing import Any, NamedTuple, override

from grader.api.shapes.base import (
    MAX_ERRORS,
    REQUIRED,
    Field,
    ParseAbortedError,
    ParseContext,
    Refined,
    Shape,
    make_shape_error,
)
from grader.messages.findings import Finding
from grader.messages.formatting import listing, quote_input, suggest_spelling
from grader.messages.message import Message, join_sentences
from grader.parsing.errors import Unreadable, make_missing_space_error
from grader.parsing.nodes import ErrorNode, MappingEntry, MappingNode, Node, ScalarNode, TextTree, is_empty


class Part[T](Shape[T | None]):
    """A field that is graded separately. It is None if blank or unreadable, which the core reports."""

    def __init__(self, inner: Shape[T]) -> None:
        self.inner = inner

    @override
    def read(self, node: Node, context: ParseContext) -> T | None:
        try:
            return context.parse_value(self.inner, node)
        except ParseAbortedError:
            return None

    @override
    def write(self, value: T | None) -> TextTree:
        return "" if value is None else self.inner.write(value)

    @override
    def is_blank(self, node: Node) -> bool:
        return self.inner.is_blank(node)


class Record[T](Shape[T]):
    """Named fields, in any order and letter case, passed as keywords to `make`, which may raise `Unreadable`.

    `write` takes each field from the attribute or key of its name, and omits those that are None.
    """

    def __init__(self, make: Callable[..., T], /, **fields: Shape[Any] | Field) -> None:
        self.make = make
        self.fields = _wrap_fields(fields)
        self.parts = [name for name, field in self.fields.items() if isinstance(field.shape, Part)]
        self._names_by_casefold = {name.casefold(): name for name in fields}
        self._required_names = {name for name, field in self.fields.items() if field.default is REQUIRED}
        self._defaults = dict.fromkeys(self.parts) | {
            name: field.default for name, field in self.fields.items() if field.default is not REQUIRED
        }

    def find_field_name(self, key: Node) -> str | None:
        """Return the name of the field that `key` matches in any letter case, or None."""
        text = key.text
        return text if text in self.fields else self._names_by_casefold.get(text.strip().casefold())

    @override
    def read(self, node: Node, context: ParseContext) -> T:
        if not isinstance(node, MappingNode):
            raise self._make_non_mapping_error(node)
        children: dict[str, tuple[str, Shape[Any], Node]] = {}
        extra_entries: list[MappingEntry] = []
        for key, value in node.entries:
            name = self.find_field_name(key)
            if name is None:
                extra_entries.append((key, value))
            elif not (shape := self.fields[name].shape).is_blank(value):
                if name in children:
                    extra_entries.append((key, value))
                children[name] = (name, shape, value)
        is_usable = True
        if extra_entries or not children.keys() >= self._required_names:
            self._report_key_errors(node, children, extra_entries, context)
            # Neither value of a repeated field is used.
            for key, _ in extra_entries[:MAX_ERRORS]:
                children.pop(self.find_field_name(key) or "", None)
            is_complete = all(name in children or name in self._defaults for name in self.fields)
            is_usable = is_complete and (bool(self.parts) or not extra_entries)
        values = dict(zip(children, context.parse_children(children.values()), strict=True))
        if not is_usable:
            raise ParseAbortedError
        return self.make(**self._defaults | values)

    def _report_key_errors(
        self,
        node: Node,
        given_names: Container[str],
        extra_entries: list[MappingEntry],
        context: ParseContext,
    ) -> None:
        """Report the keys that are unknown, repeated or missing."""
        missing_names = [
            name for name in self.fields if name in self._required_names and name not in given_names
        ]
        for key, value in extra_entries[:MAX_ERRORS]:
            is_warning = self.parts and not missing_names and not self.find_field_name(key)
            findings = context.warnings if is_warning else context.errors
            findings.append(context.locate_error(self._make_key_error(key, value), node))
        for name in missing_names:
            # Beside a form, the label replaces the key.
            names = {"key": name, "label": self.fields[name].label or name}
            if name in self.parts:
                message = Message("`{key}` is not answered.", **names)
                line = context.find_line(node, (name,))
                context.warnings.append(Finding("missing-part", message, (*context.path, name), line=line))
            elif not extra_entries:
                error = Unreadable(Message("`{key}` is missing.", **names), code="missing-key", path=(name,))
                context.errors.append(context.locate_error(error, node))

    def _make_key_error(self, key: Node, value: Node) -> Unreadable:
        if name := self.find_field_name(key):
            message = Message("{key} is given twice.", key=quote_input(name))
            return Unreadable(message, code="repeated-key", path=(name,), line=key.line)
        if isinstance(value, ErrorNode) and not value.text:
            return make_shape_error(value, self.describe_form())
        if ":" in key.text:
            return make_missing_space_error(key.text, key.line)
        message = Message("The key {key} is not known here.", key=quote_input(key.text))
        suggestion = suggest_spelling(key.text, self.fields)
        return Unreadable(join_sentences(message, suggestion), code="unknown-key", line=key.line)

    def _make_non_mapping_error(self, node: Node) -> Unreadable:
        if isinstance(node, ScalarNode):
            for line, text in enumerate(node.text.split("\n", 100), node.line):
                match = re.match(r"[\s{]*((\w+):\S.*)", text)
                if match and match[2].casefold() in self._names_by_casefold:
                    return make_missing_space_error(match[1], line)
        return make_shape_error(node, self.describe_form())

    @override
    def write(self, value: T) -> TextTree:
        tree = {}
        for name, field in self.fields.items():
            item = value.get(name) if isinstance(value, Mapping) else getattr(value, name)
            if item is not None:
                tree[name] = field.shape.write(item)
        return tree

    @override
    def describe_form(self) -> str:
        return listing(f"`{name}:`" for name in self.fields) or Message("nothing")

    @override
    def is_blank(self, node: Node) -> bool:
        if not isinstance(node, MappingNode):
            return is_empty(node)
        return all(starmap(self.is_blank_field, node.entries))

    def is_blank_field(self, key: Node, value: Node) -> bool:
        """Return True if `key` is a field and `value` is blank."""
        name = self.find_field_name(key)
        return name is not None and self.fields[name].shape.is_blank(value)

    @override
    def score_match(self, node: Node) -> int:
        if not isinstance(node, MappingNode):
            return 0
        return 3 + sum(
            self.find_field_name(key) is not None and not is_empty(value) for key, value in node.entries
        )


class Chosen(NamedTuple):
    """The value of a `OneOf`: the name of the alternative, and its value."""

    name: str
    value: Any


class OneOf(Shape[Chosen]):
    """The alternative that matches best, or the first on a tie. A form offers each by its label or name."""

    def __init__(self, **alternatives: Shape[Any] | Field) -> None:
        self.fields = _wrap_fields(alternatives)
        self.alternatives = {name: field.shape for name, field in self.fields.items()}
        self.records = [record for shape in self.alternatives.values() if (record := find_record(shape))]

    @override
    def read(self, node: Node, context: ParseContext) -> Chosen:
        best_name, best_score = "", -1
        for name, shape in self.alternatives.items():
            if (score := shape.score_match(node)) > best_score:
                best_name, best_score = name, score
        if len(self.records) > 1 and isinstance(node, MappingNode):
            node = self._remove_blank_fields(node)
            self._reject_mixed_alternatives(node)
        shape, error_index = self.alternatives[best_name], len(context.errors)
        try:
            return Chosen(best_name, context.parse_value(shape, node))
        except ParseAbortedError:
            if len(context.errors) > error_index and not _is_intended(shape, node):
                context.errors[error_index] = self._add_accepted_forms(
                    context.errors[error_index], shape, node
                )
            raise

    def _add_accepted_forms(self, error: Finding, shape: Shape[Any], node: Node) -> Finding:
        """Extend the `error` of one alternative, which the student may not have meant, with all forms."""
        forms = self.describe_form()
        if error.code == "wrong-shape" and not shape.score_match(node):
            message = Message(
                "{text} does not have an accepted form. Write one of these: {forms}.",
                text=quote_input(node.text),
                forms=forms,
            )
            return replace(error, message=message)
        hint = Message("These forms are accepted: {forms}.", forms=forms)
        return replace(error, message=join_sentences(error.message, hint))

    def _reject_mixed_alternatives(self, node: MappingNode) -> None:
        keys = [key for key, _ in node.entries if any(record.find_field_name(key) for record in self.records)]
        if not any(all(map(record.find_field_name, keys)) for record in self.records):
            message = Message(
                "{keys} belong to different ways to answer. Fill in one, and leave the rest empty.",
                keys=listing(dict.fromkeys(quote_input(key.text) for key in keys)),
            )
            raise Unreadable(message, code="several-alternatives", line=keys[-1].line)

    def _remove_blank_fields(self, node: MappingNode) -> MappingNode:
        """Copy `node` without its blank fields, since a template has the fields of all alternatives."""
        filled = MappingNode(node.source, node.start, node.line)
        filled.end = node.end
        filled.entries = [
            (key, value)
            for key, value in node.entries
            if not any(record.is_blank_field(key, value) for record in self.records)
        ]
        return filled

    @override
    def write(self, value: Chosen) -> TextTree:
        return self.alternatives[value.name].write(value.value)

    @override
    def describe_form(self) -> str:
        forms = dict.fromkeys(shape.describe_form() for shape in self.alternatives.values())
        return reduce(lambda first, last: Message("{first}; or {last}", first=first, last=last), forms)

    @override
    def is_blank(self, node: Node) -> bool:
        if type(node) is MappingNode and self.records:
            return not self._remove_blank_fields(node).entries
        return is_empty(node)

    @override
    def score_match(self, node: Node) -> int:
        return max(shape.score_match(node) for shape in self.alternatives.values())


class Spellings(OneOf):
    """Ways to write the same value. The first must be able to express every value: forms offer no other."""


def _wrap_fields(fields: Mapping[str, Shape[Any] | Field]) -> dict[str, Field]:
    return {name: Field(field) if isinstance(field, Shape) else field for name, field in fields.items()}


def _is_intended(shape: Shape[Any], node: Node) -> bool:
    """Return True if a known key or the structure of `node` shows that the student meant `shape`."""
    if isinstance(node, MappingNode) and (record := find_record(shape)):
        return any(record.find_field_name(key) for key, _ in node.entries)
    return isinstance(node, ErrorNode) or shape.score_match(node) > 1


def find_record(shape: Shape[Any]) -> Record[Any] | None:
    """Return `shape` without its notations if that is a `Record`, and else None."""
    while isinstance(shape, Refined):
        shape = shape.inner
    return shape if isinstance(shape, Record) else None
