"""Decodes a file and normalizes its text, without changing its line numbers."""

import re
from contextlib import suppress
lazy import json

lazy from ftfy import guess_bytes

from grader.messages.message import Message
from grader.parsing.errors import Unreadable
lazy from grader.parsing.yaml_text.indentation import expand_indentation

MIB = 1024 * 1024

_IMAGE = Message("The file is an image, not YAML. Type your answers and save them as plain text.")
_MESSAGES_BY_SIGNATURE = {
    b"%PDF": Message("The file is a PDF, not YAML. Save it as plain text."),
    b"PK\x03\x04": Message(
        "The file is a Word document or another zip archive, not YAML. Save it as plain text."
    ),
    b"\xd0\xcf\x11\xe0": Message("The file is a Word or Excel document, not YAML. Save it as plain text."),
    b"{\\rtf": Message("The file is a rich text (RTF) document, not YAML. Save it as plain text."),
    b"\x89PNG": _IMAGE,
    b"\xff\xd8\xff": _IMAGE,
}
_INVISIBLE = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\xad"
_SPACES = "\xa0\u202f\u205f\u3000\x85\u2028\u2029" + "".join(map(chr, range(0x2000, 0x200B)))
_SPACE_REPLACEMENTS = dict.fromkeys(_INVISIBLE, "") | dict.fromkeys(_SPACES, " ")
_SEPARATOR_LINE = r"\n(?:[-=_*]{3,} *$|(?:---|\.\.\.|```\w*|%YAML.*)(?: |$))"
_SEPARATING_TABS = r"(?m)^(?:[ \t]+(?=#)| *[\w.-]+:[ \t]+)"
_SURROGATES = r"(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}"
_DASH_BULLET = r"(?m)^( *)[–—•](?= )"
_CURLY_QUOTED = r"(?m)(?:^|(?<=[:,\[{-]))( *)(“[^“”\"\\\n]*”|‘[^‘’'\n]*’)(?= *(?:[]},:#]|$))"


def decode_text(data: bytes) -> str:
    """Decode UTF-8, UTF-16 with a byte order mark, or Windows-1252, or raise `Unreadable`."""
    with suppress(UnicodeDecodeError):  # Importing ftfy takes a sixth of a cold `check`.
        return data.decode().removeprefix("\ufeff")
    try:
        text: str = guess_bytes(data)[0]
    except UnicodeDecodeError:
        message = Message(
            "The file is damaged: it is not valid UTF-16. Save it again with the encoding UTF-8."
        )
        raise Unreadable(message, code="encoding") from None
    return text.removeprefix("\ufeff")


def read_text(data: bytes, limit: int) -> str:
    """Decode and normalize a YAML file of at most `limit` bytes, or raise `Unreadable`."""
    if len(data) > limit:
        message = Message("The file exceeds the limit of {limit} MiB.", limit=limit // MIB)
        raise Unreadable(message, code="limit")
    for signature, message in _MESSAGES_BY_SIGNATURE.items():
        if data.startswith(signature):
            raise Unreadable(message, code="not-text")
    text = decode_text(data)
    if "\0" in text[:2]:
        message = Message(
            "The file is not plain text, or it is UTF-16 without a byte order mark. Save it as UTF-8."
        )
        raise Unreadable(message, code="not-text")
    return normalize_text(expand_indentation(text) if "\t" in text else text)


def normalize_text(text: str) -> str:
    """Undo the substitutions of word processors, and remove document markers, rules and code fences.

    >>> normalize_text("a:\\xa0[“b, c”]\\r\\n– d")
    'a: ["b, c"]\\n- d'
    """
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = re.sub(_SEPARATOR_LINE, "\n", "\n" + text, flags=re.MULTILINE)[1:]
    if "\t" in text:
        text = re.sub(_SEPARATING_TABS, lambda match: match[0].replace("\t", " "), text)
    if "\\" in text:  # JSON writes an emoji as two escapes, which YAML refuses.
        text = re.sub(_SURROGATES, lambda match: json.loads(f'"{match[0]}"'), text)
    if text.isascii():
        return text
    for character, replacement in _SPACE_REPLACEMENTS.items():  # Ten times faster than `translate`.
        if character in text:
            text = text.replace(character, replacement)
    if "– " in text or "— " in text or "• " in text:
        text = re.sub(_DASH_BULLET, r"\1-", text)
    if "“" in text or "‘" in text:
        text = re.sub(_CURLY_QUOTED, _replace_curly_quotes, text)
    return text


def _replace_curly_quotes(match: re.Match[str]) -> str:
    start = max(match.start() - 500, 0)
    before = match.string[start : match.start()].rpartition("\n")[2]
    quote = '"' if match[2][0] == "“" else "'"
    # Inside straight quotes, curly quotes are content.
    return match[0] if before.count(quote) % 2 else f"{match[1]}{quote}{match[2][1:-1]}{quote}"
