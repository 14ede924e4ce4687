"""Writes readable YAML: short values inline, tables as block scalars, numbers without quotes."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

import yaml

from grader.messages.numbers import serialize_number
from grader.parsing.nodes import TextTree

_MAX_INLINE_WIDTH = 72
# Plain scalars that other YAML parsers would convert to a different text or number.
_NEEDS_QUOTES = (
    r"(?i)|~|null|yes|no|on|off|true|false|<<|=|[-+]?0[0-9_box][0-9a-f_]*|[-+]?[0-9]+[_:][0-9_:.]*"
)


def write_yaml(value: TextTree, open_levels: int = 1) -> str:
    """Serialize `value`. The outer `open_levels` levels of mappings always have one line for each key.

    >>> print(write_yaml({"weights": ["2", "1/2"], "table": "0110", "lgg": "[X|Y]"}), end="")
    weights: [2, 1/2]
    table: '0110'
    lgg: '[X|Y]'
    """
    start = [yaml.StreamStartEvent(), yaml.DocumentStartEvent(explicit=False)]
    events = [*start, *_generate_events(value, open_levels), yaml.DocumentEndEvent(), yaml.StreamEndEvent()]
    text: str = yaml.emit(events, Dumper=yaml.CDumper, allow_unicode=True, width=2**30)
    return text[:-4] if text.endswith("\n...\n") else text


def _generate_events(value: TextTree, open_levels: int) -> Iterator[Any]:
    if isinstance(value, str):
        yield _make_scalar_event(value) if len(value) > _MAX_INLINE_WIDTH else _get_scalar_event(value)
    elif isinstance(value, list):
        yield yaml.SequenceStartEvent(
            None, None, True, flow_style=_estimate_width(value) <= _MAX_INLINE_WIDTH
        )
        for item in value:
            yield from _generate_events(item, 0)
        yield yaml.SequenceEndEvent()
    else:
        is_inline = open_levels <= 0 and _estimate_width(value) <= _MAX_INLINE_WIDTH
        yield yaml.MappingStartEvent(None, None, True, flow_style=is_inline)
        for key, item in value.items():
            yield from _generate_events(key, 0)
            # Units are easier to read with one on each line.
            min_open_levels = 1 if not is_inline and _is_mapping_of_mappings(item) else 0
            yield from _generate_events(item, max(open_levels - 1, min_open_levels))
        yield yaml.MappingEndEvent()


def _make_scalar_event(text: str) -> yaml.ScalarEvent:
    is_plain = not re.fullmatch(_NEEDS_QUOTES, text) and text.count("(") == text.count(")")
    return yaml.ScalarEvent(None, None, (is_plain, True), text, style="|" if "\n" in text else None)


_get_scalar_event = lru_cache(maxsize=1024)(_make_scalar_event)


def _is_mapping_of_mappings(value: TextTree) -> bool:
    return isinstance(value, dict) and bool(value) and all(isinstance(item, dict) for item in value.values())


def _estimate_width(value: TextTree) -> int:
    if isinstance(value, str):
        return _MAX_INLINE_WIDTH + 1 if "\n" in value else len(value)
    if isinstance(value, list):
        return sum(map(_estimate_width, value)) + 2 * len(value)
    return sum(map(len, value)) + sum(map(_estimate_width, value.values())) + 4 * len(value)


def to_text_tree(value: object) -> TextTree:
    """Convert Python values to the text that a sheet would contain."""
    if type(value) is str or type(value) is int:
        return str(value)
    if isinstance(value, Mapping):
        return {str(key): to_text_tree(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_text_tree(item) for item in value]
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Fraction):
        return serialize_number(value)
    return "" if value is None else str(value)
