"""Parses YAML with local error recovery: invalid text is split into fragments that are parsed separately."""

import re
from itertools import islice

from grader.messages.formatting import quote_input
from grader.messages.message import Message
from grader.parsing.errors import make_missing_space_error
from grader.parsing.nodes import (
    AMBIGUOUS_INDENTATION,
    ErrorNode,
    MappingNode,
    Node,
    ScalarNode,
    SequenceNode,
    extract_source_text,
)
from grader.parsing.yaml_text.composer import Anchor, Composer, expand_merge_keys
from grader.parsing.yaml_text.fragments import (
    KEY,
    SourceFragment,
    find_first_content,
    split_brackets,
    split_fields,
    split_lines,
    strip_quotes,
)
from grader.parsing.yaml_text.syntax_errors import (
    MAX_DEPTH,
    MIXED_INDENTATION,
    AmbiguousCommaError,
    YamlSyntaxError,
)

_ITEM = r"(?P<key>-)(?!\S)"
_MAX_FRAGMENTS = 20_000


class RecoveringParser:
    """Parses the values of one document of `size` characters, which aliases may expand to `max_size`."""

    def __init__(self, max_size: int, size: int) -> None:
        self._composer = Composer(max_size, max_steps=50_000 + 2 * size)

    def parse_document(
        self, text: str, line: int = 1, depth: int = 0, *, reject_ambiguous_commas: bool = True
    ) -> Node:
        """Parse `text`, which starts on `line`. Each invalid part becomes an `ErrorNode`."""
        try:
            return self._composer.compose_text(
                text, line, depth, reject_ambiguous_commas=reject_ambiguous_commas
            )
        except YamlSyntaxError as error:
            syntax_error = error
        self._composer.remaining_steps -= 20 + len(text) // 16
        if self._composer.remaining_steps > 0 and depth < MAX_DEPTH:
            if node := self._recover_node(text, line, depth, syntax_error):
                return node
            if isinstance(syntax_error, AmbiguousCommaError):
                return self.parse_document(text, line, depth, reject_ambiguous_commas=False)
        return _make_error_node(text, line, syntax_error)

    def parse_fragment(self, fragment: SourceFragment, depth: int) -> Node:
        """Parse the value of one entry or item."""
        if fragment.lacks_space:
            first_line = fragment.text.strip().splitlines()[0]
            error = make_missing_space_error(f"{fragment.key}:{first_line}", fragment.line)
            return ErrorNode("", fragment.line, error.finding.message, fragment.line)
        self._composer.remaining_steps -= 5
        return self.parse_document(fragment.text, fragment.line, depth)

    def _recover_node(self, text: str, line: int, depth: int, error: YamlSyntaxError) -> Node | None:
        content = find_first_content(text)
        if not content:
            return None
        indentation, start = content[0], content.end()
        if anchor := re.compile(r"&([\w-]+)(?!\S)").match(text, start):
            node = self.parse_document(text.replace(anchor[0], " " * len(anchor[0]), 1), line, depth + 1)
            self._composer.anchors[anchor[1]] = Anchor(node, len(text), 1)
            return node
        is_inline = text[start] in "[{"
        is_sequence = text[start] == "[" or bool(re.compile(_ITEM).match(text, start))
        if is_inline:
            fragments = None if error.code == "limit" else split_brackets(text, line)
        else:
            fragments = _split_block(text, line, indentation, is_sequence=is_sequence)
        if not fragments or len(fragments) > _MAX_FRAGMENTS:
            return None
        start_line = line + text.count("\n", 0, start)
        if is_sequence:
            sequence = SequenceNode(text, start, start_line)
            sequence.items = [self.parse_fragment(fragment, depth + 1) for fragment in fragments]
            return sequence
        if not fragments[0].key:
            return ScalarNode(extract_source_text(text, start, len(text)), start_line)
        errors_by_line = {} if is_inline else _find_misindented_keys(text, line, indentation, fragments)
        mapping = MappingNode(text, start, start_line)
        mapping.entries = [
            (
                ScalarNode(strip_quotes(fragment.key), fragment.line),
                errors_by_line.get(fragment.line) or self.parse_fragment(fragment, depth + 1),
            )
            for fragment in fragments
        ]
        expand_merge_keys(mapping)
        return mapping


def _split_block(text: str, line: int, indentation: str, *, is_sequence: bool) -> list[SourceFragment] | None:
    """Split a block mapping, or a block sequence with no key left of its dashes. Otherwise return None."""
    width = len(indentation)
    if "\t" in indentation or width > 1000:
        return None
    shallower = rf" {{0,{width - 1}}}|" if width else ""
    if is_sequence and re.search(rf"(?m)^(?:{shallower} {{0,{width}}}\t[ \t]*){KEY}", text):
        return None
    parts = (
        split_lines(text, line, indentation, _ITEM) if is_sequence else split_fields(text, line, indentation)
    )
    preamble, *fragments = islice(parts, _MAX_FRAGMENTS + 2)
    return None if find_first_content(preamble.text) else fragments


def _find_misindented_keys(
    text: str, first_line: int, indentation: str, fragments: list[SourceFragment]
) -> dict[int, ErrorNode]:
    """Return an error node for the line of each key that does not have `indentation`."""
    lines, errors = text.split("\n"), {}
    for fragment in fragments:
        line = fragment.line
        key_indentation = lines[line - first_line].partition(fragment.key)[0]
        if "\t" in key_indentation:
            errors[line] = ErrorNode("", line, MIXED_INDENTATION, line, AMBIGUOUS_INDENTATION)
        elif key_indentation != indentation:
            message = Message(
                "This line is not indented like {key} above it. Give both the same indentation.",
                key=quote_input(fragments[0].key + ":"),
            )
            errors[line] = ErrorNode("", line, message, line)
    return errors


def _make_error_node(text: str, line: int, error: YamlSyntaxError) -> ErrorNode:
    content = find_first_content(text)
    start = content.end() if content else 0
    if block_header := re.compile(r"[|>][-+]?[ \t]*(?:#.*)?\n").match(text, start):
        start = block_header.end()
    # Text that contains a key has an indentation error, so it must not be parsed as a term or a table.
    contains_key = re.compile(r"\n[ \t]*\w+:(?!\S)").search(text, start)
    source = "" if contains_key else extract_source_text(text, start, len(text))
    return ErrorNode(source, line + text.count("\n", 0, start), error.message, error.line, error.code)
