"""Sentences that keep their template and parameters, so that they can be formatted in another language."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from fractions import Fraction
from typing import Any, Self, cast
lazy from string import Formatter

from msgspec import Struct
from msgspec.structs import asdict, replace
lazy from babel.dates import format_date

from grader.messages.languages import Language, get_language
from grader.messages.mathematics import Math
from grader.messages.numbers import DECIMAL_POINT, NumericText, show_number, use_decimal_commas

_MAX_PLAIN_INTEGER = 10**18


class Message(str):
    """Whole sentences with data parameters. It equals the English text.

    `translate`, `str` and `format` give the active language. A parameter is a number, a time, a name,
    notation or a `listing`, and never a clause.

    >>> message = Message("Example {name} has the sum {total}.", name="a", total=Fraction(-1, 2))
    >>> message, message.parameters["total"]
    ('Example a has the sum −0.5.', Fraction(-1, 2))
    """

    __slots__ = ("parameters", "template")
    template: str
    parameters: Mapping[str, Any]

    def __new__(cls, template: str, /, **parameters: object) -> Self:
        """Format `template`, which must be a literal so that it can be extracted."""
        message = str.__new__(
            cls, _format_template(template, parameters) if parameters else template.format()
        )
        message.template, message.parameters = template, parameters
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str, ...], dict[str, Any]]:
        return (self.template,), dict(self.parameters)

    def __str__(self) -> str:
        return str.__str__(translate(self))

    def __format__(self, format_spec: str) -> str:
        return format(str(self), format_spec)

    def replace_parameters(self, parameters: Mapping[str, object]) -> Message:
        """Return this message with other `parameters`."""
        return Message(self.template, **parameters)

    def _translate_template(self, language: Language) -> str:
        return language.catalog.gettext(self.template)


class PluralMessage(Message):
    """A message whose wording depends on the parameter `count`.

    >>> PluralMessage("{count} row is missing.", "{count} rows are missing.", count=2)
    '2 rows are missing.'
    """

    __slots__ = ("plural", "singular")
    singular: str
    plural: str

    def __new__(cls, singular: str, plural: str, /, *, count: int | Fraction, **parameters: object) -> Self:
        """Format the template that `count` selects."""
        message = super().__new__(cls, singular if count == 1 else plural, count=count, **parameters)
        message.singular, message.plural = singular, plural
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str, ...], dict[str, Any]]:
        return (self.singular, self.plural), dict(self.parameters)

    def replace_parameters(self, parameters: Mapping[str, Any]) -> Message:
        """Return this message with other `parameters`. A `count` that is not a number takes the plural."""
        return PluralMessage(self.singular, self.plural, **parameters)

    def _translate_template(self, language: Language) -> str:
        count = self.parameters["count"]
        # gettext accepts only integers. A fraction takes the plural.
        is_integer = isinstance(count, int | Fraction) and count.denominator == 1
        return language.catalog.ngettext(self.singular, self.plural, int(count) if is_integer else 2)


class _Concatenation(Message):
    """Texts and what separates them, without words of its own."""

    __slots__ = ()

    def _translate_template(self, language: Language) -> str:
        if language.has_decimal_comma and any(map(_contains_decimal, self.parameters.values())):
            return self.template.replace("}, {", "}; {")
        return self.template


class _Translation(Message):
    """A message whose template and parameters are translated already."""

    __slots__ = ()


def translate(text: str) -> str:
    """Return `text` in the active language. A plain `str`, such as a user's text, is never changed."""
    language = get_language()
    if language is None or type(text) in (str, _Translation):
        return text
    if isinstance(text, Message):
        return _translate_message(text, language)
    if language.has_decimal_comma and isinstance(text, Math):
        return text.use_decimal_commas()
    return use_decimal_commas(text) if language.has_decimal_comma and isinstance(text, NumericText) else text


def get_english(text: str) -> str:
    """Return `text` as a plain `str`, which is never translated."""
    return str.__str__(text)


def translate_all[T](value: T) -> T:
    """Return `value` with `translate` applied to each text in its structs, lists and tuples."""
    return value if get_language() is None else cast("T", _translate_nested(value))


def _translate_nested(value: object) -> object:
    match value:
        case str():
            return translate(value)
        case list() | tuple() if type(value) in (list, tuple):
            return type(value)(map(_translate_nested, value))
        case Struct():
            return replace(value, **{name: _translate_nested(item) for name, item in asdict(value).items()})
    return value


def _translate_message(message: Message, language: Language) -> Message:
    template, parameters = "", dict[str, str]()
    for literal, name, format_spec, _ in Formatter().parse(message._translate_template(language)):
        template += literal.replace("{", "{{").replace("}", "}}")
        if name is not None:
            value = message.parameters[name]
            # A code span shows what to type, where a comma separates the items of a list.
            is_verbatim = template.count("`") % 2 and not isinstance(value, Message)
            key = f"{name}{len(parameters)}"
            template += f"{{{key}}}"
            parameters[key] = (
                format(_format_parameter(value), format_spec or "")
                if is_verbatim
                else _translate_parameter(value, format_spec or "", language)
            )
    return _Translation(template, **parameters)


def _translate_parameter(value: object, format_spec: str, language: Language) -> str:
    if isinstance(value, str):
        return translate(value)
    if isinstance(value, datetime):
        return f"{format_date(value, 'full', language.code)}, {value:%H:%M %Z}"
    text = format(_format_parameter(value), format_spec)
    if language.has_decimal_comma and isinstance(value, int | float | Fraction):
        # Thousands get a space, since a point still marks decimals in answers.
        return text.replace(",", "\xa0").replace(".", ",")
    return text


def _contains_decimal(value: object) -> bool:
    if isinstance(value, Message):
        return any(map(_contains_decimal, value.parameters.values()))
    return isinstance(value, Math | NumericText | Fraction | float) and bool(
        re.search(DECIMAL_POINT, str(_format_parameter(value)))
    )


def join_texts(separator: str, texts: Iterable[str]) -> str:
    """Return `separator.join(texts)`, in which each text stays translatable and `Math` stays typeset."""
    parameters = {f"text{index}": text for index, text in enumerate(texts)}
    if all(type(text) is str for text in parameters.values()):
        return separator.join(parameters.values())
    return _Concatenation(separator.join(f"{{{name}}}" for name in parameters), **parameters)


def join_sentences(*sentences: str) -> str:
    """Join the non-empty `sentences` with spaces. Unlike `+`, this keeps each of them translatable."""
    present = [sentence for sentence in sentences if sentence]
    if len(present) < 2:
        return present[0] if present else ""
    return _Concatenation("{first} {rest}", first=present[0], rest=join_sentences(*present[1:]))


def contains_math(text: object) -> bool:
    """Return True if `text` is `Math`, or a message with `Math` among its nested parameters."""
    if isinstance(text, Message):
        return any(map(contains_math, text.parameters.values()))
    return isinstance(text, Math)


def split_at_math(text: str) -> Iterator[str]:
    """Yield the pieces of `text` in order, with each `Math` parameter as a piece of its own."""
    if not (isinstance(text, Message) and contains_math(text)):
        yield text
        return
    for literal, name, format_spec, _ in Formatter().parse(text.template):
        yield literal
        if name is not None:
            value = _format_parameter(text.parameters[name])
            yield from split_at_math(value if isinstance(value, str) else format(value, format_spec or ""))


def _format_template(template: str, parameters: Mapping[str, object]) -> str:
    return template.format_map(
        {
            name: str.__str__(value) if isinstance(value, str) else _format_parameter(value)
            for name, value in parameters.items()
        }
    )


def _format_parameter(value: object) -> object:
    if isinstance(value, datetime):
        return f"{value:%a} {value.day} {value:%b %Y, %H:%M %Z}"
    # A count stays an integer, so that a template can group its digits with `{count:,}`.
    if type(value) is Fraction or (type(value) is int and not 0 <= value < _MAX_PLAIN_INTEGER):
        return show_number(value)
    return value
