"""Recovers the text that a student typed into Moodle's editor from its HTML."""

import re
from html.parser import HTMLParser
from typing import override

from grader.api import Message, Unreadable

_BLOCK_TAGS = {
    "p",
    "div",
    "pre",
    "li",
    "tr",
    "blockquote",
    "ul",
    "ol",
    "table",
    *(f"h{level}" for level in "123456"),
}
_HIDDEN_TAGS = {"head", "script", "style"}
_NON_TEXT_TAGS = {"img", "svg", "math", "audio", "video", "iframe", "object", "s", "del", "strike"}
_PIXELS_PER_SPACE = 15
_INDENT_STYLE = re.compile(r"(?:padding|margin)-left: *(\d{1,4})px")


def convert_online_text(html: bytes) -> bytes:
    """Return `html` as lines with their indentation. Raise `Unreadable` if text cannot represent it.

    >>> convert_online_text(b"<p>q1:<br>&nbsp; bias: -1</p><p>q2: a &lt; b</p>")
    b'q1:\\n  bias: -1\\nq2: a < b\\n'
    """
    parser = _TextExtractor()
    parser.feed(html.decode("utf-8-sig", errors="replace"))
    parser.close()
    parser.end_block()
    return "".join(f"{line.rstrip()}\n" for line in parser.lines).replace("\xa0", " ").encode()


class _TextExtractor(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._line = self._indent = ""
        self._is_hidden = self._is_preformatted = False
        self._superscript_start = 0

    def end_block(self) -> None:
        """End the current line, unless it is empty."""
        if self._line.strip(" \t"):
            self._end_line()
        self._line = self._indent = ""

    def _end_line(self) -> None:
        self.lines.append(self._indent + self._line)
        self._line = ""

    @override
    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _NON_TEXT_TAGS:
            message = Message(
                "The online text contains media or crossed-out text, so it requires manual review."
            )
            raise Unreadable(message, code="not-text")
        self._is_hidden = tag in _HIDDEN_TAGS or (self._is_hidden and tag != "body")
        self._is_preformatted |= tag == "pre"
        if tag == "br":
            self._end_line()
        elif tag == "sup":
            self._superscript_start = len(self._line)
        elif tag in _BLOCK_TAGS and self._line != "- ":
            self.end_block()
            if style := _INDENT_STYLE.search(dict(attrs).get("style") or ""):
                self._indent = " " * (int(style[1]) // _PIXELS_PER_SPACE)
            self._line = "- " if tag == "li" else ""

    @override
    def handle_endtag(self, tag: str) -> None:
        self._is_hidden &= tag not in _HIDDEN_TAGS
        self._is_preformatted &= tag != "pre"
        if tag in ("td", "th"):
            self._line += "  "
        elif tag == "sup":
            base, exponent = self._line[: self._superscript_start], self._line[self._superscript_start :]
            self._line = f"{base}^{exponent}" if exponent.isalnum() else f"{base}^({exponent})"
        elif tag in _BLOCK_TAGS:
            self.end_block()

    @override
    def handle_data(self, data: str) -> None:
        if self._is_hidden:
            return
        first, *others = re.split(r"\r?\n", data)
        self._line += first
        for text in others:
            if self._is_preformatted:
                self._end_line()
            elif self._line:
                self._line += " "
            self._line += text
