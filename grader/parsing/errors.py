"""The exceptions with which shapes and notations reject their input."""

from collections.abc import Sequence
from copy import replace

from grader.messages.blocks import Block, Code
from grader.messages.findings import FieldPath, Finding
from grader.messages.formatting import quote_input
from grader.messages.message import Message


class Unreadable(Exception):
    """A parse error. `path` is relative to the value that is being parsed.

    To wrap its text in another message, use `finding.message`: `str(error)` is not translatable.
    """

    def __init__(
        self,
        message: str,
        *,
        code: str = "unreadable",
        path: FieldPath = (),
        blocks: Sequence[Block] = (),
        line: int | None = None,
    ) -> None:
        super().__init__(message)
        self.finding = Finding(code, message, path, blocks=blocks, line=line)


class Ambiguous(Unreadable):
    """The text has two interpretations. A form asks for a correction, and a file requires manual review."""

    def __init__(self, message: str, *, code: str, path: FieldPath = (), line: int | None = None) -> None:
        super().__init__(message, code=code, path=path, line=line)
        self.finding = replace(self.finding, is_ambiguous=True)


class BadSyntax(Unreadable):
    """A syntax error at the index `position` of `text`, reported with its column and a caret."""

    def __init__(self, cause: str, text: str, position: int) -> None:
        self.line_offset = text.count("\n", 0, position)
        column = position - text.rfind("\n", 0, position) - 1
        start = max(0, column - 50)
        excerpt = text.split("\n")[self.line_offset][start : column + 25].replace("\t", " ")
        caret = Code(f"{excerpt}\n{' ' * (column - start)}^")
        message = Message("At column {column}: {cause}", column=column + 1, cause=cause)
        super().__init__(message, code="syntax", blocks=[caret])


def make_missing_space_error(text: str, line: int) -> Unreadable:
    """Return the error for `key:value`, which YAML parses as one word."""
    message = Message(
        "{text} needs a space after the colon: write {corrected}.",
        text=quote_input(text),
        corrected=quote_input(text.replace(":", ": ", 1)),
    )
    return Unreadable(message, code="yaml", line=line)
