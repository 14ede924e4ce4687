"""Parses the times and percentages of sheets and overrides. Only staff see these errors."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from fractions import Fraction
lazy from zoneinfo import ZoneInfo, available_timezones

from grader.messages.formatting import quote_input, suggest_spelling
from grader.parsing.errors import Unreadable
from grader.parsing.numbers import parse_number

_TIME = r"(\d{4})[-/](\d\d?)[-/](\d\d?)[ T]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? *(?i:([ap])m\b *)?(\S*)"
_DOTTED_DATE = r"^(\d\d?)\.(\d\d?)\.(\d{4}),?"
_SLASHED_DATE = r"\d\d?[-/]\d\d?[-/]\d\d"
_UTC_OFFSET = r"(?i)(?:UTC|GMT|Z)?(?:([-+−])(\d\d?):?(\d\d)?)?"
_TIME_HINT = "Write it like `2027-03-05 17:00 Australia/Sydney` or `2027-03-05 17:00 +11:00`."


def parse_time(text: str, default_zone: tzinfo | None = None) -> datetime:
    """Parse a date and time with a time zone or UTC offset, which is optional if there is a `default_zone`.

    >>> parse_time("2027-03-05 17:00 Australia/Sydney").isoformat()
    '2027-03-05T17:00:00+11:00'
    >>> parse_time("5.3.2027 5:00 PM", UTC).isoformat()
    '2027-03-05T17:00:00+00:00'
    """
    match = re.fullmatch(_TIME, re.sub(_DOTTED_DATE, r"\3-\2-\1", " ".join(text.split())))
    if not match or not (match[8] or default_zone):
        raise Unreadable(f"{quote_input(text)} {_describe_error(text, match)}", code="bad-time")
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    try:
        if match[7]:
            hour = _convert_to_24_hours(hour, is_pm=match[7] in "pP")
        zone = _parse_zone(match[8]) if match[8] else default_zone
        time = datetime(year, month, day, hour, minute, second, tzinfo=zone)
        time.astimezone(UTC)  # Raises OverflowError near the years 1 and 9999.
    except (ValueError, OverflowError) as error:
        raise Unreadable(f"{quote_input(text)} is not a real time: {error}.", code="bad-time") from None
    if time.utcoffset() != time.replace(fold=1).utcoffset():
        message = f"The clocks change at {quote_input(text)}, so it occurs twice or never. Give a UTC offset."
        raise Unreadable(message, code="bad-time")
    return time


def _describe_error(text: str, match: re.Match[str] | None) -> str:
    if re.match(_SLASHED_DATE, text.strip()):
        return (
            f"does not say which number is the day. {_TIME_HINT} "
            "A spreadsheet reformats a time in a CSV file unless it has a time zone."
        )
    return f"{'has no time zone' if match else 'is not a date, a time and a time zone'}. {_TIME_HINT}"


def _convert_to_24_hours(hour: int, *, is_pm: bool) -> int:
    if not 1 <= hour <= 12:
        raise ValueError("before AM or PM, hour must be in 1..12")
    return hour % 12 + 12 * is_pm


def _parse_zone(name: str) -> tzinfo:
    if match := re.fullmatch(_UTC_OFFSET, name):
        offset = timedelta(hours=int(match[2] or 0), minutes=int(match[3] or 0))
        return timezone(offset if match[1] == "+" else -offset)
    try:
        return ZoneInfo(name)
    except KeyError, ValueError, OSError:
        # Windows and macOS find a zone's file in any letter case, and the sheet must load on Linux too.
        names = {known.casefold(): known for known in sorted(available_timezones())}
        if known_name := names.get(name.casefold()):
            return ZoneInfo(known_name)
        suggestion = suggest_spelling(name, list(names.values()))
        message = f"The time zone {quote_input(name)} is not known. {suggestion}"
        raise Unreadable(message, code="bad-time") from None


def parse_percentage(text: str) -> Fraction:
    """Parse `10%` as 1/10. A bare 0.5 is rejected, since it could be marks, a fraction or a percentage."""
    if not text.endswith("%") or not 0 <= (fraction := parse_number(text[:-1]) / 100) <= 1:
        message = f"{quote_input(text)} is not a percentage from 0% to 100%, such as `10%`."
        raise Unreadable(message, code="out-of-range")
    return fraction
