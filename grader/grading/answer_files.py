"""Splits an answer file into the sources of its answers, which are then parsed separately."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from copy import replace
from functools import cached_property
from math import inf
from typing import Any

from msgspec import Struct

from grader.api.shapes.base import Refined, Shape
from grader.api.shapes.records import OneOf, find_record
from grader.api.shapes.scalars import Text
from grader.messages.findings import Finding
from grader.messages.formatting import quote_input, suggest_spelling
from grader.messages.message import Message, join_sentences
from grader.parsing.errors import Unreadable
from grader.parsing.nodes import ErrorNode, MappingNode, Node, is_empty, strip_comments
from grader.parsing.yaml_text.fragments import (
    KEY,
    SourceFragment,
    find_first_content,
    split_brackets,
    split_lines,
    strip_quotes,
)
from grader.parsing.yaml_text.normalization import read_text
from grader.parsing.yaml_text.parser import RecoveringParser
from grader.storage.files import MAX_ANSWER_FILE_BYTES
lazy from grader.parsing.yaml_text.essay import read_essay

HEADER_KEYS = ("sheet", "student", "variant")
MAX_REPEATS = 20
_MAX_UNMATCHED_ENTRIES = 20
_MAX_SEARCHED_ENTRIES = 1000
"""The limit on the entries that are searched for anchors and for nested answers."""
_NON_COMMENT_LINE = re.compile(r"\n(?:[^#\n]|#\S)")
_LINE_WITH_QUOTE = re.compile(r"""(?m)^(?! *#).*["']""")

type ShapeLookup = Callable[[str], Shape[Any]]
"""Returns the answer shape of an exercise id."""


class AnswerSource(Struct, frozen=True, dict=True):
    """The source of one answer. Lines are relative to its key, so it can be a cache key across files."""

    fragment: SourceFragment
    anchored: tuple[SourceFragment, ...] = ()
    """Earlier entries whose anchors it may use."""

    @cached_property
    def _cached_node(self) -> Node:
        return self._parse_yaml()

    def _parse_yaml(self) -> Node:
        parser = RecoveringParser(MAX_ANSWER_FILE_BYTES, len(self.fragment.text))
        for fragment in self.anchored:
            parser.parse_fragment(fragment, 1)
        return parser.parse_fragment(self.fragment, 1)

    def parse_node(self, shape: Shape[Any] | None = None) -> Node:
        """Parse the answer as YAML, or as an essay if `shape` is long text."""
        # A node with aliases is not kept, because each repeat of the answer has its own copy of the anchors.
        node = self._parse_yaml() if self.anchored else self._cached_node
        if isinstance(shape, Text) and shape.long:
            return read_essay(self.fragment.text, self.fragment.line, node)
        return node


class AnswerFile(Struct, frozen=True):
    """The top-level entries of an answer file."""

    entries: dict[str, dict[AnswerSource, int]]
    """For each exercise id or header key in the file, its distinct values and the lines of their keys."""
    findings: list[Finding]
    unmatched: dict[str, Finding]
    """Each text that belongs to no exercise and is not blank, with the finding that reports it."""

    def find_student(self) -> str | None:
        """Return the first student that the file names."""
        return next((student for student, _ in self.find_header_values("student")), None)

    def find_header_values(self, name: str) -> Iterator[tuple[str, int]]:
        """Yield the values of the header key `name`, with their lines."""
        for source, line in self.entries.get(name, {}).items():
            if not is_empty(node := source.parse_node()):
                # A syntax error in or below the header must not assign the file to another student or sheet.
                text = node.text or strip_comments(source.fragment.text)
                yield text.strip().partition("\n")[0].strip(" \t\"',;")[:200], line


def parse_answer_file(data: bytes, ids: Collection[str]) -> AnswerFile:
    """Split `data` by the exercise `ids`. Raise `Unreadable` if it is not an answer file."""
    return split_answers(read_text(data, MAX_ANSWER_FILE_BYTES), ids)


def separate_nested_answers(
    file: AnswerFile, data: bytes, ids: Collection[str], get_shape: ShapeLookup
) -> AnswerFile:
    """Split `data` again with the shapes, which distinguish an indented id such as `second:` from a field.

    It is a second pass because the shapes depend on the `student` header.
    """
    if all(name in file.entries or not _is_word(name) for name in ids):
        return file
    return split_answers(read_text(data, MAX_ANSWER_FILE_BYTES), ids, get_shape)


def split_answers(text: str, ids: Collection[str], get_shape: ShapeLookup | None = None) -> AnswerFile:
    """Split `text`, which is already decoded and normalized, like `parse_answer_file`."""
    names = {name.casefold(): name for name in (*ids, *HEADER_KEYS)}
    entries: dict[str, dict[AnswerSource, int]] = {}
    unmatched: list[SourceFragment] = []
    anchored: list[SourceFragment] = []
    for fragment in _recover_nested_answers(_split_top_level(text, names), names, get_shape):
        name = names.get(fragment.key) or names.get(_normalize_key(fragment.key))
        answer_text = _strip_next_question(fragment.text)
        if name and len(sources := entries.setdefault(name, {})) <= MAX_REPEATS:
            anchors: tuple[SourceFragment, ...] = ()
            if anchored and "*" in answer_text:
                anchors = tuple(replace(earlier, line=earlier.line - fragment.line) for earlier in anchored)
            source = AnswerSource(SourceFragment(fragment.key, answer_text, 0, fragment.lacks_space), anchors)
            sources.setdefault(source, fragment.line)
        elif (
            not name
            and len(unmatched) < _MAX_UNMATCHED_ENTRIES
            and (fragment.key or find_first_content(fragment.text))
        ):
            unmatched.append(fragment)
        if "&" in answer_text and len(anchored) < _MAX_SEARCHED_ENTRIES:
            anchored.append(fragment)
    return _report_unmatched_entries(entries, unmatched, ids) if unmatched else AnswerFile(entries, [], {})


def _normalize_key(key: str) -> str:
    return strip_quotes(key).strip().casefold()


def _strip_next_question(text: str) -> str:
    """Remove the trailing comments, in which a template has the next question."""
    answer, _, comments = text.partition("\n#")
    if comments and (_NON_COMMENT_LINE.search(text, len(answer)) or _LINE_WITH_QUOTE.search(answer)):
        return text  # The answer continues below, or may do so in a quoted scalar.
    return answer.rstrip("\n") + "\n"


def _split_top_level(text: str, names: Collection[str]) -> list[SourceFragment]:
    content = find_first_content(text)
    if not content:
        return []
    if text[content.end()] == "{":
        return split_brackets(text, 1) or [
            SourceFragment("", text.replace("{", " ", 1).rstrip().removesuffix("}"), 1)
        ]
    indentation = "" if not content[0] or re.search(rf"(?m)^{KEY}", text) else content[0][:1000]
    return list(_join_open_braces(split_lines(text, 1, indentation), names))


def _join_open_braces(
    fragments: Iterator[SourceFragment], names: Collection[str]
) -> Iterator[SourceFragment]:
    """Join each fragment with an unknown key to the previous one if that has an unclosed `{`."""
    previous = next(fragments)
    for fragment in fragments:
        key = fragment.key
        is_known = key in names or _normalize_key(key) in names
        if (
            not is_known
            and len(previous.text) < 10_000
            and previous.text.count("{") > previous.text.count("}")
        ):
            previous = replace(previous, text=f"{previous.text}{key}:{fragment.text[len(key) + 1 :]}")
        else:
            yield previous
            previous = fragment
    yield previous


def _recover_nested_answers(
    fragments: list[SourceFragment], names: Mapping[str, str], get_shape: ShapeLookup | None
) -> list[SourceFragment]:
    """Extract the answers that wrong indentation, a missing colon or invalid JSON has nested in another."""
    if len(fragments) >= _MAX_SEARCHED_ENTRIES:
        return fragments
    missing_ids = set(names).difference(HEADER_KEYS, (_normalize_key(fragment.key) for fragment in fragments))
    if not missing_ids:
        return fragments

    def find_shape(key: str) -> Shape[Any] | None:
        name = names.get(_normalize_key(key))
        return get_shape(name) if get_shape and name and name not in HEADER_KEYS else None

    return [part for fragment in fragments for part in _split_at_ids(fragment, missing_ids, find_shape)]


def _split_at_ids(
    fragment: SourceFragment, ids: set[str], find_shape: Callable[[str], Shape[Any] | None]
) -> list[SourceFragment]:
    folded_text = fragment.text.casefold()
    if not any(name in folded_text for name in ids):
        return [fragment]
    alternatives = "|".join(map(re.escape, sorted(ids.union(HEADER_KEYS))))
    key = rf"""(?i:(?P<key>["']?(?:{alternatives})["']?))"""
    key_without_colon = rf"(?m)^{key}[ ;.=]*$(?=\n(?: *#.*\n){{0,50}} +\w+:)"
    text, added_colon_count = re.subn(key_without_colon, r"\1:", fragment.text)
    first, *nested = split_lines(text, fragment.line, r"[ \t]*", f"{key} *:")
    if nested and (
        added_colon_count
        or not fragment.key
        or _is_separate_answer(nested[0], AnswerSource(fragment).parse_node(), find_shape(fragment.key))
    ):
        parts = [replace(fragment, text=first.text), *nested]
        return [replace(part, text=part.text.rstrip().removesuffix(",")) for part in parts]
    return [fragment]


def _is_separate_answer(nested: SourceFragment, parent: Node, shape: Shape[Any] | None) -> bool:
    """Return True if `nested` is another answer, and not a field of `parent` named like an exercise."""
    if isinstance(parent, MappingNode) and any(key.text == nested.key for key, _ in parent.entries):
        # Field names are words, and most exercise ids are not, such as `q2`.
        if not _is_word(nested.key) or (shape and _follows_all_fields(parent, nested.key, shape)):
            return True
        if find_first_content(nested.text.partition("\n")[0]):
            return False
    return _has_syntax_error(parent)


def _is_word(name: str) -> bool:
    return name.replace("_", "").isalpha()


def _follows_all_fields(node: MappingNode, name: str, shape: Shape[Any]) -> bool:
    """Return True if the key `name` is not a field of `shape`, and no field is first given after it."""
    while isinstance(shape, Refined):
        shape = shape.inner
    records = list(map(find_record, shape.alternatives.values() if isinstance(shape, OneOf) else [shape]))
    if not all(records):
        return False
    keys = [key for key, _ in node.entries]
    index = [key.text for key in keys].index(name)
    fields = [{record.find_field_name(key) for record in records if record} - {None} for key in keys]
    return not fields[index] and set().union(*fields[index:]) <= set().union(*fields[:index])


def _has_syntax_error(node: Node) -> bool:
    if isinstance(node, MappingNode):
        return any(_has_syntax_error(value) for _, value in node.entries)
    return isinstance(node, ErrorNode)


def _report_unmatched_entries(
    entries: dict[str, dict[AnswerSource, int]], fragments: list[SourceFragment], ids: Collection[str]
) -> AnswerFile:
    first_answer_line = min((min(entries[name].values()) for name in ids if name in entries), default=inf)
    findings = [
        _report_unknown_key(fragment, ids, first_answer_line)
        if fragment.key
        else _report_stray_text(fragment)
        for fragment in fragments
    ]
    if not fragments[0].key and entries.keys().isdisjoint(ids):
        message = Message(
            "This is not an answer file: no line starts with an exercise's id, such as `{id}:`.",
            id=next(iter(ids)),
        )
        raise Unreadable(message, code="not-an-answer-file", line=findings[0].line)
    unmatched = {
        _format_fragment(fragment): finding
        for fragment, finding in zip(fragments, findings, strict=True)
        if find_first_content(fragment.text)
    }
    return AnswerFile(entries, findings, unmatched)


def _format_fragment(fragment: SourceFragment) -> str:
    text = _strip_next_question(fragment.text).strip()
    return f"{fragment.key}: {text}" if fragment.key else text


def _report_unknown_key(fragment: SourceFragment, ids: Collection[str], first_answer_line: float) -> Finding:
    key = strip_quotes(fragment.key)
    message = join_sentences(
        Message("{key} is not an exercise of this sheet, so it was not graded.", key=quote_input(key)),
        suggest_spelling(key, ids),
        Message("If it is part of the answer above, indent it.") if fragment.line > first_answer_line else "",
    )
    return Finding("unknown-key", message, witness={"key": key}, line=fragment.line)


def _report_stray_text(fragment: SourceFragment) -> Finding:
    content = find_first_content(fragment.text)
    start = content.end() if content else 0
    message = Message(
        "{text} belongs to no exercise, so it was not graded.", text=quote_input(fragment.text[start:])
    )
    return Finding("stray-text", message, line=fragment.line + fragment.text.count("\n", 0, start))
