"""Shapes of a single value."""

from abc import abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from typing import ClassVar, override

from grader.api.shapes.base import ParseContext, Shape, make_shape_error
from grader.messages.formatting import listing, quote_input, suggest_spelling
from grader.messages.message import Message, get_english, join_sentences
from grader.messages.numbers import serialize_number
from grader.parsing.errors import Ambiguous, Unreadable
from grader.parsing.nodes import ErrorNode, Node, ScalarNode, SequenceNode
from grader.parsing.numbers import DASHES, parse_number

_DASHES_TO_HYPHENS = str.maketrans(dict.fromkeys(DASHES, "-"))


def _normalize_word(text: str) -> str:
    return text.strip().casefold().translate(_DASHES_TO_HYPHENS)


class ScalarShape[T](Shape[T]):
    """A value that is parsed from text alone, and so can be a cell of a table."""

    accepts_calculation: ClassVar[bool] = False
    """Whether a cell may show how the value was calculated, as in `1 + 2 = 3`."""

    @abstractmethod
    def parse(self, text: str) -> T:
        """Return the value of `text`, or raise `Unreadable`."""

    @override
    def read(self, node: Node, context: ParseContext) -> T:
        if type(node) is ScalarNode and node.text:
            return self.parse(node.text)
        if type(node) is SequenceNode and _is_single_block_item(node):  # YAML parses `- 5` as a list.
            if _starts_own_line(node):
                raise _make_ambiguous_dash_error(node)
            return self.parse(node.text)
        raise make_shape_error(node, self.describe_form())

    @override
    def write(self, value: T) -> str:
        return str(value)

    @override
    def describe_form(self) -> str:
        return Message("one value")


class Number(ScalarShape[Fraction]):
    """An exact rational number, with the optional minimum `least`."""

    accepts_calculation = True

    def __init__(self, least: int | None = None) -> None:
        self.least = least

    @override
    def parse(self, text: str) -> Fraction:
        return _parse_at_least(text, self.least)

    @override
    def write(self, value: Fraction) -> str:
        return serialize_number(value)

    @override
    def describe_form(self) -> str:
        return Message("a number")


class Whole(ScalarShape[int]):
    """An integer from `least` to `most`. None is no bound."""

    def __init__(self, least: int | None = 0, most: int | None = None) -> None:
        self.least, self.most = least, most

    @override
    def parse(self, text: str) -> int:
        value = _parse_at_least(text, self.least)
        if value.denominator != 1:
            raise Unreadable(
                Message("{text} is not a whole number.", text=quote_input(text)), code="not-whole"
            )
        if self.most is not None and value > self.most:
            message = Message(
                "{text} is too large: the maximum is {maximum}.",
                text=quote_input(text),
                maximum=f"{self.most:,}",
            )
            raise Unreadable(message, code="out-of-range")
        return value.numerator

    @override
    def describe_form(self) -> str:
        return Message("a whole number")


class Choice(ScalarShape[str]):
    """One of `options`, in any letter case. `aliases` maps hidden alternative spellings to options.

    An option that is a `Message` is shown in the active language, if an alias accepts that spelling.
    """

    def __init__(self, *options: str, aliases: Mapping[str, str] | None = None) -> None:
        self._label_by_option = {get_english(option): option for option in options}
        self.options, self.aliases = tuple(self._label_by_option), dict(aliases or {})
        exact = self.aliases | {option: option for option in self.options}
        normalized: dict[str, set[str]] = {}
        for spelling, option in exact.items():
            normalized.setdefault(_normalize_word(spelling), set()).add(option)
        unique = {spelling: min(matches) for spelling, matches in normalized.items() if len(matches) == 1}
        self._options_by_spelling = unique | exact

    @override
    def parse(self, text: str) -> str:
        find_option = self._options_by_spelling.get
        option = find_option(text) or find_option(text.strip()) or find_option(_normalize_word(text))
        if option is None:
            message = Message("{text} is not known here.", text=quote_input(text))
            raise Unreadable(
                join_sentences(message, suggest_spelling(text, self.labels)), code="unknown-word"
            )
        return option

    @override
    def describe_form(self) -> str:
        return listing(map(quote_input, self.labels), "or")

    @override
    def write(self, value: str) -> str:
        label = str(self.get_label(value))
        return label if self._options_by_spelling.get(label) == value else value

    def get_label(self, option: str) -> str:
        """Return `option` as it was declared, which may be a `Message`."""
        return self._label_by_option.get(option, option)

    @property
    def labels(self) -> list[str]:
        """The options as they are shown."""
        return list(map(self.write, self.options))


class Flag(ScalarShape[bool]):
    """Yes or no."""

    words = Choice(
        Message("yes"),
        Message("no"),
        aliases=dict.fromkeys(["true", "y", "ja", "wahr"], "yes")
        | dict.fromkeys(["false", "n", "nein", "falsch"], "no"),
    )

    @override
    def parse(self, text: str) -> bool:
        return self.words.parse(text.rstrip(".")) == "yes"

    @override
    def write(self, value: bool) -> str:
        return self.words.write("yes" if value else "no")

    @override
    def describe_form(self) -> str:
        return self.words.describe_form()


class Text(ScalarShape[str]):
    """Text as it was typed, even if YAML parses it as something else. `long` text has several lines."""

    def __init__(self, long: bool = False) -> None:  # noqa: FBT001, FBT002 - the signature is public.
        self.long = long

    @override
    def read(self, node: Node, context: ParseContext) -> str:
        if type(node) is SequenceNode and _is_single_block_item(node) and _starts_own_line(node):
            if not self.long:
                raise _make_ambiguous_dash_error(node)
            node = node.items[0]
        text = node.text.strip()
        if not text:
            raise make_shape_error(node, Message("some text"))
        return text

    @override
    def parse(self, text: str) -> str:
        return text.strip()

    @override
    def score_match(self, node: Node) -> int:
        return 2 if isinstance(node, ErrorNode) else 1


class MarkdownText(Text):
    """An instructor's Markdown, for a `Markdown` block. `validate` checks its LaTeX and its pictures."""

    def __init__(self, *, long: bool = True) -> None:
        super().__init__(long=long)

    @override
    def read(self, node: Node, context: ParseContext) -> str:
        context.markdown_nodes.append(node)
        return super().read(node, context)


def _parse_at_least(text: str, minimum: int | None) -> Fraction:
    value = parse_number(text)
    if minimum is not None and value < minimum:
        message = Message(
            "{text} is too small: the minimum is {minimum}.", text=quote_input(text), minimum=minimum
        )
        raise Unreadable(message, code="out-of-range")
    return value


def _is_single_block_item(node: SequenceNode) -> bool:
    return len(node.items) == 1 and not node.inline


def _starts_own_line(node: SequenceNode) -> bool:
    # In a fragment, spaces replace the key, so only a preceding line break shows a new line.
    newline_index = node.source.rfind("\n", 0, node.start)
    return newline_index >= 0 and not node.source[newline_index : node.start].strip()


def _make_ambiguous_dash_error(node: Node) -> Ambiguous:
    message = Message(
        "The dash of {text} may be a minus sign or start a list. Write the value on the line of its key.",
        text=quote_input(node.text),
    )
    return Ambiguous(message, code="ambiguous-dash")
