"""The language in which text is being rendered. Grading never reads it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, wraps
from typing import Any
lazy from gettext import NullTranslations

from msgspec import Struct
lazy from babel.numbers import get_decimal_symbol

lazy from grader.messages.catalogs import load_catalog

ENGLISH = "en"


class Language(Struct, frozen=True):
    """A language other than English, with the translations of all installed packages."""

    code: str
    catalog: NullTranslations
    has_decimal_comma: bool


_active_language: ContextVar[Language | None] = ContextVar("language", default=None)
get_language: Callable[[], Language | None] = _active_language.get
"""Return the active language, or None for English."""


def get_language_code() -> str:
    """Return the code of the active language, such as `en`."""
    language = get_language()
    return language.code if language else ENGLISH


def has_decimal_comma() -> bool:
    """Return True if the active language writes one half as `0,5`."""
    language = get_language()
    return bool(language and language.has_decimal_comma)


@contextmanager
def use_language(language: str | Language) -> Iterator[None]:
    """Render text in `language`, which is usually a code, within this thread and block."""
    with _active_language.set(_load_language(language) if isinstance(language, str) else language):
        yield


@cache
def _load_language(code: str) -> Language | None:
    return None if code == ENGLISH else Language(code, load_catalog(code), get_decimal_symbol(code) == ",")


def cache_by_language[**P, T](maxsize: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Return `lru_cache(maxsize)` for a function whose result has translated text."""

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @lru_cache(maxsize)
        def call_cached(_: Language | None, /, *args: Any, **kwargs: Any) -> T:
            return function(*args, **kwargs)

        @wraps(function)
        def call(*args: Any, **kwargs: Any) -> T:
            return call_cached(get_language(), *args, **kwargs)

        return call

    return decorate
