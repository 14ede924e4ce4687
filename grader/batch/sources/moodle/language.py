"""Parses the times and durations in a worksheet, with the month and unit names of the Unicode CLDR."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from unicodedata import normalize

from babel import Locale, localedata
from babel.units import format_unit

_UNITS = frozendict(
    year=timedelta(days=365),
    day=timedelta(days=1),
    hour=timedelta(hours=1),
    minute=timedelta(minutes=1),
    second=timedelta(seconds=1),
)
_COMMON_LOCALES = ("en", "de", "es", "fr", "pt", "it", "nl", "ru", "pl", "ja", "zh", "zh_Hant", "sr_Latn")
_CLOCK = re.compile(r"(?<!\d)(\d\d?) ?(?::|[.h時时시] ?)(\d\d)(?:[:.]\d\d)?(?![\d./-])")
_MAX_TIME_LENGTH = 200
_YEARS = range(1990, 2200)
"""Excludes the years of the Persian, Islamic and Buddhist calendars."""


@dataclass(frozen=True)
class Duration:
    """Moodle writes only the two largest units, so the true duration is from `minimum` to `maximum`."""

    minimum: timedelta
    maximum: timedelta


def has_time(text: str) -> bool:
    """Return True if `text` contains a date and a time, in any language."""
    return bool(_CLOCK.search(text)) and len(re.findall(r"\d+", text)) > 3


def _normalize_text(text: str) -> str:
    return " ".join(normalize("NFKC", text).casefold().replace(".", "").split())


class Language:
    """A parser for the texts of one locale."""

    def __init__(self, identifier: str) -> None:
        self._locale = Locale.parse(identifier)

    def parse_time(self, text: str) -> datetime | None:
        """Return the naive time in `text`, or None if it is unreadable or its day and month are ambiguous.

        >>> print(Language("de").parse_time("Montag, 8. März 2027, 10:00"))
        2027-03-08 10:00:00
        """
        if len(text) > _MAX_TIME_LENGTH:
            return None
        text = normalize("NFKC", text)
        clocks = list(_CLOCK.finditer(text))
        if not clocks:
            return None
        clock = clocks[-1]
        date = self._parse_date(f"{text[: clock.start()]} {text[clock.end() :]}")
        hour = self._convert_hour(int(clock[1]), _normalize_text(text))
        with suppress(ValueError):
            if date and date[0] in _YEARS:
                return datetime(*date, hour, int(clock[2]))
        return None

    def has_weekday(self, text: str, time: datetime) -> bool:
        """Return True if `text` names the weekday of `time`."""
        names = (self._locale.days[context]["wide"][time.weekday()] for context in ("format", "stand-alone"))
        return any(_normalize_text(name) in _normalize_text(text) for name in names)

    def parse_duration(self, text: str) -> Duration | None:
        """Return the duration in `text`, or None if a unit is unknown.

        >>> print(Language("de").parse_duration("2 Tage 17 Stunden zu spät").minimum)
        2 days, 17:00:00
        """
        terms = [
            (int(count), self._find_unit(word)) for count, word in re.findall(r"(\d{1,3}) ?([^\d\s]*)", text)
        ]
        sizes = [*_UNITS.values(), _UNITS["second"]]
        if not 1 <= len(terms) <= 2 or (first_unit := terms[0][1]) is None:
            return None
        second_unit = sizes[sizes.index(first_unit) + 1]
        minimum = terms[0][0] * first_unit
        for count, unit in terms[1:]:
            if unit not in (second_unit, None):
                return None
            minimum += count * second_unit
        return Duration(minimum, minimum + second_unit - _UNITS["second"])

    def _parse_date(self, text: str) -> tuple[int, int, int] | None:
        numbers = [int(number) for number in re.findall(r"\d{1,4}", text)]
        if len(numbers) == 3 and numbers[0] in _YEARS:
            return numbers[0], numbers[1], numbers[2]
        text = _normalize_text(text.replace(".", " "))
        for pattern, month in self._month_patterns:
            remainder, count = pattern.subn(" ", text, 1)
            if count:
                numbers = sorted(map(int, re.findall(r"\d{1,4}", remainder)))
                return (numbers[1], month, numbers[0]) if len(numbers) == 2 else None
        return None

    @cached_property
    def _month_patterns(self) -> list[tuple[re.Pattern[str], int]]:
        """Full names come first, since an abbreviation may also be a weekday's."""
        return [
            (re.compile(rf"(?<!\w){re.escape(_normalize_text(name))}(?!\w)"), month)
            for width in ("wide", "abbreviated")
            for context in ("format", "stand-alone")
            for month, name in self._locale.months[context][width].items()
        ]

    def _convert_hour(self, hour: int, text: str) -> int:
        periods = self._locale.day_periods["format"]["abbreviated"]
        for period, base in (("pm", 12), ("am", 0)):
            name = re.escape(_normalize_text(periods.get(period, period)))
            if 1 <= hour <= 12 and re.search(rf"\d ?{period}\b|(?<![a-z]){name}(?: ?\d\d?:|$)", text):
                return base + hour % 12
        return hour

    @cached_property
    def _unit_names(self) -> dict[str, timedelta]:
        return {
            _normalize_text(
                re.sub(r"\d", "", format_unit(count, f"duration-{unit}", length, locale=self._locale))
            ): size
            for unit, size in _UNITS.items()
            for length in ("short", "long")
            for count in (1, 2, 5, 21)
        }

    def _find_unit(self, word: str) -> timedelta | None:
        word = _normalize_text(word)
        if word in self._unit_names:
            return self._unit_names[word]
        # Moodle abbreviates and inflects in its own way, and some scripts have no spaces between words.
        sizes = {
            size
            for name, size in self._unit_names.items()
            if (word and name.startswith(word))
            or (word.startswith(name) and (len(name) > 2 or not name.isascii()))
        }
        return sizes.pop() if len(sizes) == 1 else None


def detect_language(times: Iterable[str]) -> Language:
    """Return a language that parses all `times`, preferably with their weekdays, or else English."""
    samples = {re.sub(r"\d", "", text): text for text in times if re.search(r"[^\W\d]", text)}.values()
    fallback = None
    for language in _iter_languages():
        parsed = [(text, time) for text in samples if (time := language.parse_time(text))]
        if len(parsed) == len(samples):
            if all(language.has_weekday(text, time) for text, time in parsed):
                return language
            fallback = fallback or language
    return fallback or Language("en")


def _iter_languages() -> Iterator[Language]:
    yield from map(Language, _COMMON_LOCALES)
    yield from (Language(code) for code in sorted(localedata.locale_identifiers()) if len(code) == 2)
