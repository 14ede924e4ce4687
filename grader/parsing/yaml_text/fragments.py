"""Splits YAML into entries by layout alone, so that an error in one entry does not affect the others."""

import re
from collections.abc import Iterator
from copy import replace

from msgspec import Struct

from grader.parsing.nodes import split_at_commas, strip_comments

# A key ends at a colon and a space. Without the space it is still a key, unless it is the head of a clause.
KEY = (
    r"""(?P<key>"[^"\n]{0,200}"|'[^\n]{0,200}?'(?= *:)|[\w.-]{1,200}(?=:(?![-–] ))"""
    r"""|(?!- )[^\s"'\[\]{}#|>:,&*!][^\n:#]{0,200}?(?= *:(?!\S))) *:"""
)
# A word before `=` is also meant as a key, as in `subst = X/a`.
_FIELD = r"(?P<key>\w+(?=:)|[a-z_]{4,}(?= *=)) *[:=](?!\S)"
_CONTENT = re.compile(r"(?m)^[ \t]*(?=[^ \t\n#])")


class SourceFragment(Struct, frozen=True):
    """The source of an entry or an item. Spaces replace the key in `text`, which preserves the columns."""

    key: str
    text: str
    line: int
    lacks_space: bool = False
    """Whether the space after the colon is missing."""


def find_first_content(text: str) -> re.Match[str] | None:
    """Match the indentation of the first line that is neither empty nor a comment."""
    return _CONTENT.search(text)


def split_lines(text: str, line: int, indentation: str, marker: str = KEY) -> Iterator[SourceFragment]:
    """Split `text` at each line that matches the patterns `indentation` and `marker`.

    The first fragment has an empty key, and holds the text before the first such line.
    """
    text = "\n" + text
    key, start, column, lacks_space = "", 1, 0, False
    for match in re.finditer(rf"\n{indentation}(?! ){marker}", text):
        yield SourceFragment(key, " " * column + text[start : match.start() + 1], line, lacks_space)
        line += text.count("\n", start, match.start() + 1)
        key, start, column = match["key"], match.end(), len(match[0]) - 1
        lacks_space = key[0] not in "\"'" and bool(text[start : start + 1].strip())
    yield SourceFragment(key, " " * column + text[start:], line, lacks_space)


def split_fields(text: str, line: int, indentation: str) -> Iterator[SourceFragment]:
    """Split like `split_lines`, and also at each misindented key, so that it invalidates no other entry."""
    width = len(indentation)
    for fragment in split_lines(text, line, rf"(?: {{0,{width}}}\t[ \t]*| {{0,{width}}})"):
        first_line, _, other_lines = fragment.text.partition("\n")
        if fragment.key and other_lines.strip() and _is_complete_value(first_line):
            value, *overindented = split_lines(fragment.text, fragment.line, r"[ \t]+", _FIELD)
            yield replace(fragment, text=value.text)
            yield from overindented
        else:
            yield fragment


def _is_complete_value(first_line: str) -> bool:
    """Return True if no key can be nested in a value that starts with `first_line`."""
    value = strip_comments(first_line).strip()
    may_continue = not value or value[0] in "|>&'\"" or re.match(KEY, value)
    return not may_continue and split_at_commas(value) is not None


def split_brackets(text: str, line: int) -> list[SourceFragment] | None:
    """Split a `[…]` or `{…}` at its commas. Unlike in YAML, a comma in parentheses is no separator."""
    text = strip_comments(text)
    body = text.strip()
    if body[:1] + body[-1:] not in ("[]", "{}"):
        return None
    # An unclosed parenthesis in one term must not invalidate the others.
    parts = split_at_commas(body[1:-1]) or split_at_commas(body[1:-1], match_parentheses=False)
    if parts is None:
        return None
    if not parts[-1].strip():
        parts.pop()
    is_mapping = body[0] == "{"
    line += text.count("\n", 0, text.index(body[0]))
    groups: list[tuple[SourceFragment, list[str]]] = []
    for part in parts:
        if is_mapping and (match := re.match(rf"\s*{KEY}", part)):
            value = part[match.end() :]
            lacks_space = match["key"][0] not in "\"'" and bool(value[:1].strip(" \t\n[{"))
            fragment = SourceFragment(match["key"], "", line + match[0].count("\n"), lacks_space)
            groups.append((fragment, [value.lstrip("\t")]))
        elif is_mapping and groups:  # A part without a key continues the previous value.
            groups[-1][1].append(part)
        else:
            groups.append((SourceFragment("", "", line), [part]))
        line += part.count("\n")
    return [replace(fragment, text=",".join(value_parts)) for fragment, value_parts in groups]


def strip_quotes(key: str) -> str:
    """Return `key` without its enclosing quotes."""
    if key[:1] == "'":
        return key[1:-1].replace("''", "'")
    return key[1:-1] if key[:1] == '"' else key
