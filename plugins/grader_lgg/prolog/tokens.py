"""Splits Prolog text into tokens, and normalises each to the spelling by which symbols are compared."""

import re
from decimal import Decimal
from enum import Enum, auto
from functools import cache, lru_cache
from typing import Any

from grader.api import DASHES, MAX_DIGITS, Message, Unreadable, quote_input
from grader_lgg.prolog.operators import PREFIX
from grader_lgg.prolog.variables import VariableConvention

SIGNS = "-+*/\\^<>=~:.?@#&$"
UNCLOSED_COMMENT = Message("This comment is not closed. Add `*/`.")
PLAIN_DASHES = str.maketrans(dict.fromkeys(DASHES, "-"))

# Possessive, because layout is tried before every token and backtracking into it never helps.
_LAYOUT_WITH_COMMENTS = r"\s*+(?:(?:%[^\n]*(?![^\n])|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/)\s*+)*+"
_ESCAPE = r"\\(?:x[0-9a-fA-F]+\\?|[0-7]+\\?|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)"
_ESCAPED = dict(zip("abfnrtves0\\'\"`\n", [*"\a\b\f\n\r\t\v\x1b \0\\'\"`", ""], strict=True))
_CLOSING_QUOTES = {"'": "'", '"': '"', "‘": "‘’", "’": "‘’", "“": "“”", "”": "“”"}


def get_token_pattern(text: str) -> re.Pattern[str]:
    """Return the pattern whose group 1 is the next token of `text`. Skipping comments doubles its cost."""
    return _compile_token_pattern(_LAYOUT_WITH_COMMENTS if "%" in text or "/*" in text else r"\s*+")


@cache
def _compile_token_pattern(layout: str) -> re.Pattern[str]:
    # Whatever opens a quote or a comment matches even if it is not closed, so that no text is scanned twice.
    return re.compile(
        rf"""{layout}([,)\]}}|(]|[^\W\d]\w*+\(?+|\[{layout}\]\(?|\{{{layout}\}}\(?|[\[{{]
        |[-{DASHES}]?(?:0'(?:{_ESCAPE}|''?|.)|0[xob][0-9a-fA-F]+|[0-9]{{1,2}}'[0-9a-zA-Z]+
            |[0-9]+(?:_[0-9]+)*(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)
        |/\*.*|[{re.escape(SIGNS)}{DASHES}]+\(?|[!;]\(?
        |'(?:[^'\\\n]+|''|{_ESCAPE})*(?:'\(?)?|"(?:[^"\\\n]+|""|{_ESCAPE})*"?
        |[‘’][^‘’\n]*(?:[‘’]\(?)?|[“”][^“”\n]*[“”]?
        |\S|\Z)""",
        re.VERBOSE | re.DOTALL,
    )


class TokenType(Enum):
    """The role of a token at the start of a term."""

    ATOMIC = auto()
    """A constant or a named variable."""
    FUNCTOR = auto()
    """A name together with its opening bracket."""
    BRACKET = auto()
    PREFIX_OPERATOR = auto()
    UNDERSCORE = auto()
    OTHER = auto()


class TokenError(Exception):
    """A malformed token. The parser adds its position."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class TokenTable(dict[str, tuple[TokenType, Any]]):
    """A cache from each token to its type and symbol."""

    def __init__(self, convention: VariableConvention) -> None:
        self.convention = convention

    def __missing__(self, token: str) -> tuple[TokenType, Any]:
        entry = self._classify_token(token)
        if len(token) < 100:
            if len(self) > 10_000:
                self.clear()
            self[token] = entry
        return entry

    def _classify_token(self, token: str) -> tuple[TokenType, Any]:
        if token in ("(", "[", "{"):
            return TokenType.BRACKET, token
        if token == "_":
            return TokenType.UNDERSCORE, token
        if token[:1] not in _CLOSING_QUOTES and token[:1] in DASHES + SIGNS:
            token = token[:1].translate(PLAIN_DASHES) + token[1:]
        if token.removeprefix("-")[:1] in tuple("0123456789"):
            return TokenType.ATOMIC, (_normalise_number(token), 0)
        is_functor = token.endswith("(")
        name = self._normalise_name(token.removesuffix("("), is_functor=is_functor)
        if name is None:
            return TokenType.OTHER, token
        if is_functor:
            return TokenType.FUNCTOR, name
        if name == token and _is_word(name) and self.convention.is_variable(name):
            return TokenType.ATOMIC, name
        is_prefix = token == "~" or token.translate(PLAIN_DASHES) in PREFIX
        return TokenType.PREFIX_OPERATOR if is_prefix else TokenType.ATOMIC, (name, 0)

    def _normalise_name(self, text: str, *, is_functor: bool) -> str | None:
        first = text[:1]
        if first in _CLOSING_QUOTES:
            content = unquote_token(text)
            return (
                _quote_text(content, '"')
                if first in '"“”'
                else self._normalise_atom(content, is_functor=is_functor)
            )
        if _is_word(text):
            if is_functor and self.convention.is_prolog and self.convention.is_variable(text):
                raise TokenError(
                    Message(
                        "{name} is a variable, so it cannot have arguments. "
                        "Start the name of a function or predicate "
                        "with a lowercase letter.",
                        name=quote_input(text),
                    )
                )
            return text
        if text.startswith("/*"):
            raise TokenError(UNCLOSED_COMMENT)
        if first in ("[", "{"):
            return first + text[-1]
        text = text.translate(PLAIN_DASHES)
        return text if text in ("!", ";") or (_is_symbolic(text) and text != ".") else None

    def _normalise_atom(self, content: str, *, is_functor: bool) -> str:
        """Return the atom with quotes only if it requires them."""
        if _is_word(content):
            is_bare = (is_functor and not self.convention.is_prolog) or not self.convention.is_variable(
                content
            )
        else:
            is_bare = content in ("[]", "{}", "!", ";") or (_is_symbolic(content) and content != ".")
        return content if is_bare else _quote_text("." if content == "[|]" else content, "'")


get_token_table = lru_cache(maxsize=64)(TokenTable)


def _is_word(text: str) -> bool:
    return (text[:1].isalpha() or text[:1] == "_") and text.replace("_", "a").isalnum()


def _is_symbolic(text: str) -> bool:
    return bool(text) and not text.strip(SIGNS) and not text.startswith("/*")


def unquote_token(token: str) -> str:
    """Return the content of a quoted token, with its escape sequences decoded."""
    quote = token[0]
    content = token[1:-1]
    is_closed = len(token) > 1 and token[-1] in _CLOSING_QUOTES[quote]
    if "\\" in token or quote in content:
        escapes = re.compile(f"{_ESCAPE}|{quote}{quote}", re.DOTALL)
        is_closed = is_closed and escapes.sub("", token[1:]).endswith(token[-1])
        content = escapes.sub(lambda escape: _decode_escape(escape[0]), content)
    if not is_closed:
        raise TokenError(
            Message("This quotation is not closed. Add `{quote}`.", quote=_CLOSING_QUOTES[quote][-1])
        )
    return content


def _decode_escape(escape: str) -> str:
    if escape[0] != "\\":
        return escape[0]
    if escape[1:] in _ESCAPED:
        return _ESCAPED[escape[1:]]
    digits = escape.strip("\\")
    try:
        return chr(int(digits[1:], 16) if digits[:1] in "xuU" else int(digits, 8)).encode().decode()
    except ValueError, OverflowError:
        raise TokenError(
            Message(
                "{escape} is not a valid escape sequence. Write a backslash as `\\\\`.",
                escape=quote_input(escape),
            )
        ) from None


def _quote_text(content: str, quote: str) -> str:
    content = content.replace("\\", "\\\\").replace(quote, "\\" + quote)
    return (
        quote
        + "".join(
            character if character.isprintable() else f"\\x{ord(character):x}\\" for character in content
        )
        + quote
    )


def _normalise_number(token: str) -> str:
    """Return the canonical spelling of a number token.

    >>> [_normalise_number(token) for token in ("007", "0'a", "-0x1F", "16'ff", "1.50", "1e3", "2.5e-30")]
    ['7', '97', '-31', '255', '1.5', '1000.0', '2.5e-30']
    """
    sign, text = "-" if token.startswith("-") else "", token.removeprefix("-")
    if text.startswith("0'"):
        return _format_integer(sign, ord((_decode_escape(text[2:]) if text[2] == "\\" else text[2]) or "\n"))
    text = text.replace("_", "").lower()
    radix, quote_mark, digits = text.rpartition("'")
    if len(digits) > MAX_DIGITS + 10:
        raise _make_digit_limit_error(token)
    if quote_mark or text[:2] in ("0x", "0o", "0b"):
        try:
            return _format_integer(sign, int(digits, int(radix or 0)))
        except ValueError:
            raise TokenError(
                Message("{number} is not a valid number in its base.", number=quote_input(token))
            ) from None
    if text.isdigit():
        return _format_integer(sign, int(text))
    mantissa, _, exponent = text.partition("e")
    if len(mantissa.replace(".", "")) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise _make_digit_limit_error(token)
    value = Decimal(text)
    format_spec = "f" if not value or abs(value.adjusted()) < 16 else "e"
    mantissa, e, exponent = format(value, format_spec).partition("e")
    integer_part, _, fraction = mantissa.partition(".")
    return f"{sign}{integer_part}.{fraction.rstrip('0') or 0}{e}{exponent}"


def _format_integer(sign: str, value: int) -> str:
    if len(digits := str(value)) > MAX_DIGITS:
        raise _make_digit_limit_error(digits)
    return sign + digits if value else digits


def _make_digit_limit_error(token: str) -> Unreadable:
    return Unreadable(
        Message(
            "{number} exceeds the limit of {limit:,} digits for a number.",
            number=quote_input(token, 20),
            limit=MAX_DIGITS,
        ),
        code="limit",
    )
