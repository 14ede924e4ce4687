"""The base class of shapes, the state of a parse, and notations."""

import sys
from abc import ABCMeta, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import replace
from typing import Any, override

from msgspec import Struct

from grader.messages.findings import FieldPath, Finding
from grader.messages.formatting import quote_input
from grader.messages.message import Message, join_sentences
from grader.parsing.errors import Ambiguous, BadSyntax, Unreadable
from grader.parsing.nodes import (
    AMBIGUOUS_INDENTATION,
    ErrorNode,
    Node,
    ScalarNode,
    TextTree,
    is_empty,
    resolve_path,
)

MAX_ERRORS = 100
REQUIRED = sentinel("REQUIRED")
"""The `default` of a field that has none."""


class ParseAbortedError(Exception):
    """A value could not be parsed, and its errors are already in the `ParseContext`."""


class ParseContext:
    """The state of parsing one document. It collects all errors, not only the first."""

    __slots__ = ("errors", "markdown_nodes", "path", "row_lines", "warnings")

    def __init__(self) -> None:
        self.path: list[str | int] = []
        self.errors: list[Finding] = []
        """Findings about text that could not be parsed."""
        self.warnings: list[Finding] = []
        """Findings that involve no loss of graded text."""
        self.row_lines: dict[Node, list[int]] = {}
        """The line of each row or item, for the nodes whose text was parsed as a table or a list."""
        self.markdown_nodes: list[Node] = []
        """The nodes that were parsed as `MarkdownText`."""

    def parse_value[T](self, shape: Shape[T], node: Node) -> T:
        """Return the value of `node`, or record its errors and raise `ParseAbortedError`."""
        try:
            return shape.read(node, self)
        except Unreadable as error:
            self.errors.append(self.locate_error(error, node))
            raise ParseAbortedError from None

    def parse_children(self, children: Iterable[tuple[str | int, Shape[Any], Node]]) -> list[Any]:
        """Parse each (path step, shape, node). Raise `ParseAbortedError` at the end if any of them failed."""
        values, has_failed, path = [], False, self.path
        for step, shape, node in children:
            path.append(step)
            try:
                values.append(shape.read(node, self))
            except Unreadable as error:
                self.errors.append(self.locate_error(error, node))
                has_failed = True
            except ParseAbortedError:
                has_failed = True
            path.pop()
            if has_failed and len(self.errors) >= MAX_ERRORS:
                break
        if has_failed:
            raise ParseAbortedError
        return values

    def locate_error(self, error: Unreadable, node: Node) -> Finding:
        """Return the finding of an `error` in the current `node`, with its absolute path and its line."""
        finding = error.finding
        line = finding.line or self.find_line(node, finding.path)
        if isinstance(error, BadSyntax):
            line += error.line_offset
        return replace(finding, path=(*self.path, *finding.path), line=line)

    def find_line(self, node: Node, path: FieldPath) -> int:
        """Return the line of the value at `path` in `node`, or of its nearest ancestor."""
        node, remaining_path = resolve_path(node, path)
        lines = self.row_lines.get(node)
        if lines and remaining_path and isinstance(remaining_path[0], int):
            return lines[min(remaining_path[0], len(lines) - 1)]
        return node.line


class _ShapeMeta(ABCMeta):
    """Shapes have no virtual subclasses, and searching for them would make every `match` on a shape slow."""

    __instancecheck__ = type.__instancecheck__


class Shape[T](metaclass=_ShapeMeta):
    """The written form of values of type T."""

    @abstractmethod
    def read(self, node: Node, context: ParseContext) -> T:
        """Return the value of `node`, or raise `Unreadable` or `ParseAbortedError`."""

    @abstractmethod
    def write(self, value: T) -> TextTree:
        """Serialize `value` so that `read` returns it."""

    def describe_form(self) -> str:
        """Return the expected form as a noun phrase, for error messages."""
        return Message("text")

    def is_blank(self, node: Node) -> bool:
        """Return True if `node` has no more content than the template."""
        return is_empty(node)

    def score_match(self, node: Node) -> int:
        """Rate how well the structure of `node` matches; 0 is no match. `OneOf` selects the maximum."""
        return int(isinstance(node, ScalarNode))

    def about(self, doc: str, *, label: str = "", file_example: str = "") -> Field:
        """Return a required field of a record. Templates, forms and the reference show `doc`."""
        return Field(self, doc, REQUIRED, label, file_example)

    def optional(
        self, default: object = None, doc: str = "", *, label: str = "", file_example: str = ""
    ) -> Field:
        """Return a field of a record that has the value `default` if it is omitted."""
        return Field(self, doc, default, label, file_example)

    def refine[U](self, notation: Notation[T, U], **options: object) -> Refined[T, U]:
        """Return this shape followed by `notation`. `options` are public and must be JSON values."""
        return Refined(self, notation, options)


class Field(Struct, frozen=True):
    """A field of a `Record`."""

    shape: Shape[Any]
    doc: str = ""
    default: object = REQUIRED
    label: str = ""
    """What a form shows instead of the key."""
    file_example: str = ""
    """A value in the syntax of answer files, which a form does not show."""

    @property
    def file_doc(self) -> str:
        """`doc` and `file_example`, for somebody who writes a file."""
        if not self.file_example:
            return self.doc
        return join_sentences(self.doc, Message("Write it like `{example}`.", example=self.file_example))


class Notation[T, U]:
    """A named conversion from the value T of a shape to a domain value U, such as a term, and back.

    All functions take the options of `refine` as keywords, and `read` may raise `Unreadable`.
    A notation that only occurs in sheets needs no `write`.
    `normalize` rewrites the node first, to accept a layout that templates and forms do not offer.
    `typeset` returns a value as lines of `Math`, for the preview beside a form.
    If a value can contain a comma, `may_be_one_item` tests whether two adjacent texts of a list could be one.
    """

    def __init__(
        self,
        name: str,
        read: Callable[..., U],
        write: Callable[..., T] | None = None,
        normalize: Callable[..., Node] = lambda node, **_: node,
        *,
        may_be_one_item: Callable[[str, str], bool] | None = None,
        typeset: Callable[..., Sequence[str]] | None = None,
    ) -> None:
        self.name, self.read, self.write, self.normalize = name, read, write, normalize
        self.may_be_one_item, self.typeset = may_be_one_item, typeset


class Refined[T, U](Shape[U]):
    """The shape `inner`, with its value converted by `notation`."""

    def __init__(self, inner: Shape[T], notation: Notation[T, U], options: Mapping[str, object]) -> None:
        self.inner, self.notation, self.options = inner, notation, options

    @override
    def read(self, node: Node, context: ParseContext) -> U:
        node = self.notation.normalize(node, **self.options)
        return self.notation.read(self.inner.read(node, context), **self.options)

    @override
    def write(self, value: U) -> TextTree:
        if not self.notation.write:
            raise TypeError(f"Notation {self.notation.name!r} has no write function")
        return self.inner.write(self.notation.write(value, **self.options))

    @override
    def describe_form(self) -> str:
        return self.inner.describe_form()

    @override
    def is_blank(self, node: Node) -> bool:
        return self.inner.is_blank(node)

    @override
    def score_match(self, node: Node) -> int:
        try:
            return self.inner.score_match(self.notation.normalize(node, **self.options))
        except Unreadable:
            # The notation recognized its layout, so `OneOf` must select it and report this error.
            return sys.maxsize


def make_shape_error(node: Node, expected: str) -> Unreadable:
    """Return the error for a `node` that does not have the form `expected`, or else its own YAML error."""
    if isinstance(node, ErrorNode):
        error_type = Ambiguous if node.code == AMBIGUOUS_INDENTATION else Unreadable
        return error_type(node.message, code=node.code, line=node.error_line)
    if node.text:
        message = Message("Expected {form}, but found {text}.", form=expected, text=quote_input(node.text))
    else:
        message = Message("Expected {form}, but found nothing.", form=expected)
    return Unreadable(message, code="wrong-shape")
