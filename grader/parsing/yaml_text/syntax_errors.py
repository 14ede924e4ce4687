"""YAML syntax errors, and their translation from libyaml's terms into messages for students."""

import re

from yaml import MarkedYAMLError

from grader.messages.formatting import quote_input
from grader.messages.message import Message
from grader.parsing.nodes import AMBIGUOUS_INDENTATION

MAX_DEPTH = 100

MIXED_INDENTATION = Message(
    "Tabs and spaces are mixed here, so it is not clear which key this line belongs to. Use only spaces."
)
_MISSING_KEY = Message("Expected `key: value` on this line, with a space after the colon.")
_MESSAGES_BY_LIBYAML_TEXT = {
    "flow node": Message("A bracket is not closed, or a value is missing between commas."),
    "mapping values are not allowed": Message(
        "A `key:` is not allowed here. Put each key on its own line, "
        "indented like the other keys, with a space after the colon."
    ),
    "expected ',' or ']'": Message("A `[` is not closed by a `]`, or a comma is missing."),
    "expected ',' or '}'": Message("A `{{` is not closed by a `}}`, or a comma is missing."),
    "while scanning a quoted scalar found unexpected end": Message("A quotation mark is not closed."),
    "could not find expected ':'": _MISSING_KEY,
}


class YamlSyntaxError(Exception):
    """The text is not valid YAML, or exceeds a limit."""

    def __init__(self, message: Message, line: int, code: str = "yaml") -> None:
        self.message, self.line, self.code = message, line, code


class AmbiguousCommaError(YamlSyntaxError):
    """The text is valid YAML, but a comma may have split a term or a number."""


def make_depth_error(line: int) -> YamlSyntaxError:
    """Return the error for nesting deeper than `MAX_DEPTH`."""
    message = Message("The nesting here exceeds the limit of {limit} levels.", limit=MAX_DEPTH)
    return YamlSyntaxError(message, line, "limit")


def convert_libyaml_error(error: MarkedYAMLError, text: str, first_line: int) -> YamlSyntaxError:
    """Return the cause and line of `error` in `text`, which starts on `first_line` of its file."""
    description = f"{error.context or ''} {error.problem}"
    if "maximum" in description and "depth" in description:
        return make_depth_error(first_line)
    is_unclosed = any(word in description for word in ("flow", "quoted", "simple key"))
    mark = (is_unclosed and error.context_mark) or error.problem_mark
    lines = text.rstrip().split("\n")
    line_index = min(mark.line if mark else 0, len(lines) - 1)
    line = first_line + line_index
    if re.match(r" *\t", lines[line_index]) and not is_unclosed:
        return YamlSyntaxError(MIXED_INDENTATION, line, AMBIGUOUS_INDENTATION)
    if "while parsing a block" in description or "expected <document start>" in description:
        return YamlSyntaxError(_describe_trailing_text(lines[line_index], mark.column if mark else 0), line)
    for libyaml_text, message in _MESSAGES_BY_LIBYAML_TEXT.items():
        if libyaml_text in description:
            return YamlSyntaxError(message, line)
    message = Message("This is not valid YAML ({detail}). Put it in single quotes.", detail=error.problem)
    return YamlSyntaxError(message, line)


def _describe_trailing_text(line: str, column: int) -> Message:
    """Describe the text at `column`, which follows a complete value."""
    if line[:column].strip():
        return Message(
            "{text} cannot follow the closing bracket or quote. "
            "Remove it, or add the comma or line break that is missing before it.",
            text=quote_input(line[column:]),
        )
    if ":" in line or line.lstrip().startswith("- "):
        return Message("This line is not indented like the lines around it.")
    return _MISSING_KEY
