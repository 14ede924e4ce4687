"""Shapes of collections whose values all have one shape."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, pairwise, repeat
from typing import override

from grader.api.shapes.base import ParseContext, Refined, Shape, make_shape_error
from grader.api.shapes.scalars import Number
from grader.messages.formatting import listing, quote_input
from grader.messages.message import Message, PluralMessage
from grader.parsing.errors import Ambiguous, Unreadable, make_missing_space_error
from grader.parsing.nodes import (
    ErrorNode,
    MappingNode,
    Node,
    ScalarNode,
    SequenceNode,
    TextTree,
    is_empty,
    split_at_commas,
)


class ListOf[T](Shape[tuple[T, ...]]):
    """At least `least` items: a YAML list, or text with items on separate lines or between commas.

    With `split_at_periods`, a text that ends in a period is split at periods instead.
    """

    def __init__(self, item: Shape[T], least: int = 0, *, split_at_periods: bool = False) -> None:
        self.item, self.least, self.split_at_periods = item, least, split_at_periods

    @override
    def read(self, node: Node, context: ParseContext) -> tuple[T, ...]:
        items = self.split_items(node, context)
        if len(items) < self.least:
            message = PluralMessage(
                "Expected at least {count} item, but found {found}.",
                "Expected at least {count} items, but found {found}.",
                count=self.least,
                found=len(items),
            )
            raise Unreadable(message, code="wrong-length")
        return tuple(context.parse_children(zip(count(), repeat(self.item), items)))

    def split_items(self, node: Node, context: ParseContext) -> Sequence[Node]:
        """Return the node of each item, or raise `Unreadable`."""
        if isinstance(node, SequenceNode):
            if node.inline:
                self._reject_ambiguous_commas(node.items, is_text=False)
            return node.items
        if not isinstance(node, ScalarNode):
            raise make_shape_error(node, self.describe_form())
        if self.split_at_periods and node.text.rstrip().endswith("."):
            items = list(_split_sentences(node))
        else:
            items = [
                ScalarNode(part.strip(), line)
                for line, text in enumerate(_strip_brackets(node.text).split("\n"), node.line)
                for part in split_at_commas(text) or [text]
                if part.strip()
            ]
        self._reject_ambiguous_commas(items, is_text=True)
        context.row_lines[node] = [item.line for item in items]
        return items

    def _reject_ambiguous_commas(self, items: Sequence[Node], *, is_text: bool) -> None:
        may_be_one_item = isinstance(self.item, Refined) and self.item.notation.may_be_one_item
        if not may_be_one_item:
            return
        for first, second in pairwise(items):
            is_quoted = any(isinstance(item, ScalarNode) and item.quoted for item in (first, second))
            if not is_quoted and may_be_one_item(first.text, second.text):
                texts = {"first": quote_input(first.text), "second": quote_input(second.text)}
                message = Message(
                    "{first} and {second} may be one item or two. "
                    "Put each item on its own line after `- `, or in quotes.",
                    **texts,
                )
                if self.split_at_periods and is_text:
                    # This advice also holds in a form.
                    message = Message(
                        "{first} and {second} may be one item or two. End each item with a period.", **texts
                    )
                raise Ambiguous(message, code="ambiguous-list", line=first.line)

    @override
    def write(self, value: tuple[T, ...]) -> TextTree:
        return [self.item.write(item) for item in value]

    @override
    def describe_form(self) -> str:
        return Message("a list, such as [a, b]")

    @override
    def score_match(self, node: Node) -> int:
        return 3 if isinstance(node, SequenceNode) else int(isinstance(node, ScalarNode))


class Row[T](ListOf[T]):
    """A list of fixed length: one item for each of `names`, or that number of items."""

    def __init__(self, item: Shape[T], names: Sequence[str] | int) -> None:
        super().__init__(item)
        self.names = tuple(map(str, range(1, names + 1)) if isinstance(names, int) else names)

    @override
    def split_items(self, node: Node, context: ParseContext) -> Sequence[Node]:
        items = super().split_items(node, context)
        length = len(self.names)
        if len(items) == length and ";" not in "".join([item.text for item in items]):
            return items
        # The length is known, so `2 4`, `[0,5; 1,5]` and `[0,5, 1,5]` are unambiguous.
        text = _strip_brackets(node.text).strip()
        parts = text.split(";") if ";" in text else re.split(r",?\s+", text)
        if len(parts) == length and all(parts) and (length > 1 or len(items) == 2):
            return [ScalarNode(part.strip(), node.line) for part in parts]
        # Each number can contain one decimal comma.
        max_decimal_commas = min(len(re.findall(r"(?<=[0-9]),(?=[0-9])", text)), length)
        if isinstance(self.item, Number) and 0 < len(items) - length <= max_decimal_commas:
            message = Message(
                "Expected a list of length {length}, but {text} has length {found:,}, "
                "or some of its commas are decimal commas. Write decimals with a point, such as 1.5.",
                length=length,
                text=quote_input(node.text),
                found=len(items),
            )
            raise Ambiguous(message, code="wrong-length")
        raise Unreadable(self._describe_wrong_length(quote_input(node.text), len(items)), code="wrong-length")

    def _describe_wrong_length(self, text: str, item_count: int) -> Message:
        if self.names[:1] == ("1",):
            return Message(
                "Expected a list of length {length}, but {text} has length {found:,}.",
                length=len(self.names),
                text=text,
                found=item_count,
            )
        return Message(
            "Expected a list of length {length} (for {names}), but {text} has length {found:,}.",
            length=len(self.names),
            names=listing(self.names),
            text=text,
            found=item_count,
        )


class MapOf[T](Shape[Mapping[str, T]]):
    """A mapping with arbitrary keys, in source order. `key` is the word for a key in hints."""

    def __init__(self, value: Shape[T], key: str = "name") -> None:
        self.value, self.key = value, key

    @override
    def read(self, node: Node, context: ParseContext) -> Mapping[str, T]:
        if not isinstance(node, MappingNode):
            raise make_shape_error(node, self.describe_form())
        nodes: dict[str, Node] = {}
        for key, value in node.entries:
            name = key.text.strip()
            if name in nodes:
                message = Message("{key} is given twice.", key=quote_input(name))
                raise Unreadable(message, code="repeated-key", line=key.line)
            if ":" in name and is_empty(value):
                raise make_missing_space_error(name, key.line)
            nodes[name] = value
        values = context.parse_children(zip(nodes, repeat(self.value), nodes.values()))
        return dict(zip(nodes, values, strict=True))

    @override
    def write(self, value: Mapping[str, T]) -> TextTree:
        return {name: self.value.write(item) for name, item in value.items()}

    @override
    def describe_form(self) -> str:
        return Message("`{key}: value` pairs", key=self.key)

    @override
    def score_match(self, node: Node) -> int:
        if not isinstance(node, MappingNode):
            return 0
        # YAML also parses `{X:=a}` as a mapping. If a value is invalid, a text alternative matches equally.
        for _, value in node.entries:
            if not self.value.score_match(value) or (type(value) is ErrorNode and not value.text):
                return 1
        return 3


def _split_sentences(node: ScalarNode) -> Iterator[ScalarNode]:
    line = node.line
    for text in re.split(r"(?<=[^.]\.)(?=\s)", node.text.rstrip()):
        yield ScalarNode(text.strip(), line + text[: -len(text.lstrip())].count("\n"))
        line += text.count("\n")


def _strip_brackets(text: str) -> str:
    """Remove a pair of brackets around all of `text`, and keep its line breaks."""
    body = text.strip()
    is_enclosed = body[:1] + body[-1:] in ("[]", "()", "{}") and split_at_commas(body[1:-1]) is not None
    return text.replace(body, body[1:-1]) if is_enclosed else text
