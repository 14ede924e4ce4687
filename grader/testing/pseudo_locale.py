"""Finds text that bypasses the catalogs, by rendering it in a language that has no letters."""

import re
from collections.abc import Iterable, Iterator
from gettext import NullTranslations

from msgspec import Struct
from msgspec.structs import asdict

from grader.api import Code, Edge, Finding, Markdown, Math, Vertex
from grader.messages.languages import Language, use_language
from grader.messages.message import split_at_math, translate
from grader.messages.numbers import DECIMAL_POINT

_LETTER_OR_FIELD = r"(\{\{|\{[\w:,]+\}|%\(\w+\)s|</?[a-z]+>)|[A-Za-z]|" + DECIMAL_POINT
_WORD_OR_DECIMAL = r"\b[A-Za-z][a-z]{2,}\b|[0-9]+\.[0-9]+"
_NOTATION_WORDS = frozenset({"not", "and", "xor", "true", "false", "relu", "sigmoid", "softmax", "tanh"})


class _PseudoCatalog(NullTranslations):
    def gettext(self, message: str) -> str:
        return re.sub(_LETTER_OR_FIELD, lambda match: match[1] or "░", message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(msgid1 if n == 1 else msgid2)


PSEUDO_LANGUAGE = Language("de", _PseudoCatalog(), has_decimal_comma=True)


def find_untranslated_texts(value: object, names: Iterable[str] = ()) -> list[str]:
    """Return the texts in the blocks and findings of `value` that keep a decimal point or an English word.

    Code, an instructor's Markdown, words in `Math` and the `names` of the problem need no translation.
    """
    allowed = _NOTATION_WORDS | {name for name in names if not re.fullmatch(r"[0-9.]+", name)}
    with use_language(PSEUDO_LANGUAGE):
        return sorted({str(text) for text in _list_texts(value) if _find_remains(text) - allowed})


def _find_remains(text: str) -> set[str]:
    pieces = (
        re.sub("[A-Za-z]", "", piece) if isinstance(piece, Math) else piece
        for piece in split_at_math(translate(text))
    )
    return set(re.findall(_WORD_OR_DECIMAL, re.sub("`[^`]*`", "", "".join(pieces))))


def _list_texts(value: object) -> Iterator[str]:
    match value:
        case str():
            yield value
        case Code() | Markdown():
            pass
        case Finding():
            yield from _list_texts([value.message, value.blocks, value.spoiler])
        case Vertex():
            yield from (value.label, value.value)
        case Edge():
            yield value.label
        case Struct():
            yield from _list_texts([item for name, item in asdict(value).items() if name != "style"])
        case list() | tuple():
            for item in value:
                yield from _list_texts(item)
