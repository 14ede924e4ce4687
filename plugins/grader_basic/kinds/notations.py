"""The notations of answers."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from grader.api import Field, Notation, Record, Shape, Unreadable
from grader.parsing.nodes import MappingNode, Node, ScalarNode, SequenceNode
from grader.toolkit.algebra.term_syntax import parse_term
from grader.toolkit.algebra.terms import Term, find_variables, list_subterms
from grader_basic.messages.expression import describe_forbidden_name
lazy from grader.toolkit.algebra.typesetting import typeset_term


class WrittenTerm(Struct, frozen=True):
    """An expression as typed and as a tree."""

    text: str
    term: Term


def make_answer_shape(name: str, field: Field, entries: Sequence[str] = ()) -> Shape[Any]:
    """Return a record of one field, whose key may be omitted. `entries` are the keys inside its value."""
    return Record(dict, **{name: field}).refine(SINGLE_FIELD, name=name, entries=list(entries))


def _add_omitted_key(node: Node, name: str, entries: Sequence[str]) -> Node:
    if isinstance(node, MappingNode):
        values = {key.text.strip().casefold(): value for key, value in node.entries}
        # An entry may have the same name as the field.
        if isinstance(values.get(name), MappingNode) or values.keys().isdisjoint(map(str.casefold, entries)):
            return node
    record = MappingNode(node.text, 0, node.line)
    record.entries = [(ScalarNode(name, node.line), node)]
    return record


def _split_labels(node: Node, *, multiple: bool) -> Node:
    """Accept `b)`, `(b)` and `[b]` for a label, and `a c`, `a and c` and `ac` for a list."""
    if not isinstance(node, ScalarNode | SequenceNode) or ":" in node.text:
        return node
    texts = [item.text for item in node.items] if isinstance(node, SequenceNode) else [node.text]
    labels = [
        word
        for word in re.findall(r"[^\s,;&+.()\[\]]+", " ".join(texts).lower())
        if word not in ("and", "und")
    ]
    if not multiple:
        return ScalarNode(labels[0], node.line) if len(labels) == 1 else node
    if len(labels) == 1 and list(labels[0]) == sorted(set(labels[0])):
        labels = list(labels[0])
    return ScalarNode(", ".join(labels), node.line) if labels else node


def _parse_answer(text: str, names: Sequence[str], forbidden: Sequence[str]) -> WrittenTerm:
    term = parse_term(text, names)
    operators = [subterm.operator for subterm in list_subterms(term) if subterm.operator not in names]
    for name in (*find_variables(term), *operators):
        if name in forbidden:
            raise Unreadable(describe_forbidden_name(name), code="forbidden-name")
    return WrittenTerm(text, term)


def _keep_value[T](value: T, **_: object) -> T:
    return value


SINGLE_FIELD: Notation[Any, Any] = Notation(
    "basic/single-field",
    lambda record, name, **_: record[name],
    lambda value, name, **_: {name: value},
    _add_omitted_key,
)
LABELS: Notation[Any, Any] = Notation("basic/labels", _keep_value, _keep_value, _split_labels)
TERM: Notation[str, WrittenTerm] = Notation(
    "basic/term",
    _parse_answer,
    lambda written, **_: written.text,
    typeset=lambda written, **_: [typeset_term(written.term)],
)
NOTATIONS: list[Notation[Any, Any]] = [SINGLE_FIELD, LABELS, TERM]
