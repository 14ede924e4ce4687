"""Builds nodes from libyaml's events. PyYAML's loaders would lose lines, repeated keys and spelling."""

import re
from textwrap import dedent
from typing import Any

from msgspec import Struct
from yaml import (
    AliasEvent,
    MappingEndEvent,
    MarkedYAMLError,
    SequenceEndEvent,
    SequenceStartEvent,
    StreamEndEvent,
)
from yaml._yaml import CParser
from yaml.reader import ReaderError

from grader.messages.message import Message
from grader.parsing.nodes import MappingNode, Node, ScalarNode, SequenceNode, extract_source_text
from grader.parsing.yaml_text.normalization import MIB
from grader.parsing.yaml_text.syntax_errors import (
    MAX_DEPTH,
    AmbiguousCommaError,
    YamlSyntaxError,
    convert_libyaml_error,
    make_depth_error,
)

MAX_VALUES = 1_000_000

# Any other `!!x` is a double negation.
_TYPE_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "seq", "map")}
_WORD = re.compile(r" *+[A-Za-z0-9][A-Za-z0-9._-]*+\n*+")
_END_EVENTS = {MappingEndEvent, SequenceEndEvent}
_UNCLOSED_PARENTHESIS = Message("A `(` is not closed. Inside `[ ]` or `{{ }}`, put a term in quotes.")
_MISSING_VALUE = Message("Expected `key: value` between these commas.")


class Anchor(Struct, frozen=True):
    """An anchored node, with its size in characters and its height after alias expansion."""

    node: Node
    size: int
    height: int


class Composer:
    """Composes the fragments of one document, which share its anchors and its limits."""

    def __init__(self, max_size: int, max_steps: int) -> None:
        self.anchors: dict[str, Anchor] = {}
        self.max_size = max_size
        self.remaining_steps = min(max_steps, MAX_VALUES)
        """The number of values that may still be composed, over all attempts."""
        self._expanded_size = self._max_depth_seen = 0

    def compose_text(self, text: str, line: int, depth: int, *, reject_ambiguous_commas: bool) -> Node:
        """Return the one value in `text`, which starts on `line` of its file, or raise `YamlSyntaxError`."""
        if _WORD.fullmatch(text):  # Such as a header's value. Starting libyaml would cost far more.
            self.remaining_steps -= 1
            return ScalarNode(text.strip(), line)
        self._text, self._first_line, self._expanded_size = text, line, 0
        self._reject_ambiguous_commas = reject_ambiguous_commas
        self._has_merge_keys = "<<" in text
        self._read_event: Any = CParser(text).get_event
        try:
            self._read_event()
            if type(self._read_event()) is StreamEndEvent:
                return ScalarNode("", line)
            node = self._compose_node(self._read_event(), depth, check_commas=False)
            self._read_event()
            if type(self._read_event()) is not StreamEndEvent:
                raise YamlSyntaxError(Message("This contains a second document. Remove the `---`."), line)
        except MarkedYAMLError as error:
            raise convert_libyaml_error(error, text, line) from None
        except ReaderError as error:
            line += text.encode()[: error.position].count(b"\n")
            raise YamlSyntaxError(Message("This line has a control character. Delete it."), line) from None
        return node

    def _compose_node(self, event: Any, depth: int, *, check_commas: bool) -> Node:
        self.remaining_steps -= 1
        line = self._first_line + event.start_mark.line
        if name := event.anchor:
            if type(event) is AliasEvent:
                return self._resolve_alias(name, line, depth)
            return self._compose_anchored_node(event, depth, check_commas=check_commas)
        if not hasattr(event, "value"):
            node = self._compose_collection(event, line, depth + 1)
            if event.tag and event.tag not in _TYPE_TAGS:  # The `!` of `! [A and B]`.
                return ScalarNode(extract_source_text(self._text, event.start_mark.index, node.end), line)
            return node
        text = event.value
        if event.style or event.tag or self._first_line + event.end_mark.line != line:
            return self._compose_styled_scalar(event, line)
        if check_commas and "(" in text and text.count("(") > text.count(")"):
            raise AmbiguousCommaError(_UNCLOSED_PARENTHESIS, line)
        return ScalarNode(text, line)

    def _compose_styled_scalar(self, event: Any, line: int) -> ScalarNode:
        start, end = event.start_mark.index, event.end_mark.index
        if event.style == ">":
            return ScalarNode(dedent(self._text[start:end].partition("\n")[2]), line + 1, quoted=True)
        if event.tag in _TYPE_TAGS or (event.style and not event.tag):
            return ScalarNode(event.value, line + 1 if event.style == "|" else line, quoted=True)
        # YAML would drop a leading `!`, and fold the lines into one.
        if anchor := re.compile(r"&\S+\s+").match(self._text, start):
            start = anchor.end()
        return ScalarNode(extract_source_text(self._text, start, end), line)

    def _compose_collection(self, event: Any, line: int, depth: int) -> SequenceNode | MappingNode:
        self._check_depth(depth, line)
        check_commas = event.flow_style and self._reject_ambiguous_commas
        children = []
        while type(child := self._read_event()) not in _END_EVENTS:
            children.append(self._compose_node(child, depth, check_commas=check_commas))
            if self.remaining_steps < 0:
                message = Message("This exceeds the limit of {limit:,} values.", limit=MAX_VALUES)
                raise YamlSyntaxError(message, line, "limit")
        # The node starts after any anchor, at the bracket or dash that the start event consumed.
        start = event.end_mark.index
        if start > event.start_mark.index and self._text[start - 1] in "[{-":
            start -= 1
        node: SequenceNode | MappingNode
        if type(event) is SequenceStartEvent:
            node = SequenceNode(self._text, start, line)
            node.items = children
        else:
            node = MappingNode(self._text, start, line)
            node.entries = list(zip(children[::2], children[1::2], strict=True))
            if check_commas:
                _reject_keys_without_values(node)
            if self._has_merge_keys:
                expand_merge_keys(node)
        node.end = child.end_mark.index
        return node

    def _resolve_alias(self, name: str, line: int, depth: int) -> Node:
        if name not in self.anchors:
            message = Message("In YAML, `*{name}` is an alias, but no anchor has that name.", name=name[:40])
            raise YamlSyntaxError(message, line)
        anchor = self.anchors[name]
        self._check_depth(depth + anchor.height, line)
        self._expanded_size += anchor.size
        if self._expanded_size > self.max_size:
            message = Message(
                "With its aliases expanded, this exceeds the limit of {limit} MiB.",
                limit=self.max_size // MIB,
            )
            raise YamlSyntaxError(message, line, "limit")
        return anchor.node

    def _compose_anchored_node(self, event: Any, depth: int, *, check_commas: bool) -> Node:
        name, event.anchor = event.anchor, None
        size_before, max_depth_before = self._expanded_size, self._max_depth_seen
        self._max_depth_seen = depth
        node = self._compose_node(event, depth, check_commas=check_commas)
        own_size = node.end - node.start if isinstance(node, SequenceNode | MappingNode) else len(node.text)
        size = 1 + own_size + self._expanded_size - size_before
        self.anchors[name] = Anchor(node, size, self._max_depth_seen - depth)
        self._max_depth_seen = max(self._max_depth_seen, max_depth_before)
        return node

    def _check_depth(self, depth: int, line: int) -> None:
        if depth > self._max_depth_seen:
            if depth > MAX_DEPTH:
                raise make_depth_error(line)
            self._max_depth_seen = depth


def _reject_keys_without_values(node: MappingNode) -> None:
    """Reject `{lgg: p :- q, r}`, where the key `r` is probably the rest of the previous value."""
    for key, value in node.entries:
        if type(value) is ScalarNode and not value.text and not value.quoted:
            raise AmbiguousCommaError(_MISSING_VALUE, key.line)


def expand_merge_keys(node: MappingNode) -> None:
    """Replace each `<<` entry with the entries of its mappings whose keys `node` lacks."""
    entries, sources = [], []
    for key, value in node.entries:
        values = value.items if isinstance(value, SequenceNode) else [value]
        mappings = [item for item in values if isinstance(item, MappingNode)]
        if type(key) is ScalarNode and key.text == "<<" and len(mappings) == len(values):
            sources += mappings
        else:
            entries.append((key, value))
    present_keys = {key.text for key, _ in entries} if sources else set()
    for source in sources:
        entries += [(key, value) for key, value in source.entries if key.text not in present_keys]
        present_keys.update(key.text for key, _ in source.entries)
    node.entries = entries
