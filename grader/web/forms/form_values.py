"""Converts a form value to the entry of an answer file.

A form value is one of these, where every leaf is text as it was typed. Drafts store this JSON.

    "text"                              one value, or "" for nothing
    [value, ...]                        a list
    {"pairs": [[name, value], ...]}     a mapping; an object would reorder names and lose repeated ones
    {"choice": name, "value": value}    one alternative of a `OneOf`; "others" may hold pairs, never graded
    {"yaml": text}                      a whole answer as text, which only version 0.1.0 created
"""

import json
import re
from typing import Any

from grader.api import Message, TextTree, Unreadable
from grader.grading.answer_files import AnswerSource, parse_answer_file
from grader.parsing.yaml_text.normalization import normalize_text
from grader.parsing.yaml_text.writer import write_yaml
from grader.services.attempts.store import format_entry_key
from grader.sheets.sheet import Sheet
from grader.storage.files import MAX_ANSWER_FILE_BYTES

type FormValue = Any

MALFORMED_REQUEST = Message("The server cannot read this request. Reload the page.")
_MAX_DEPTH = 40
_MAX_CHOICE_LENGTH = 100
_MAX_OTHERS_LENGTH = 50_000


def decode_form_value(body: bytes) -> FormValue:
    """Decode the JSON in `body`. Raises `Unreadable`."""
    try:
        # Unlike msgspec, this accepts the unpaired surrogates that a browser can send.
        return json.loads(body)
    except ValueError, RecursionError:
        raise Unreadable(MALFORMED_REQUEST) from None


def is_source_text(value: FormValue) -> bool:
    """Return True if `value` is YAML text instead of the fields of a form."""
    return isinstance(value, dict) and value.keys() == {"yaml"} and isinstance(value["yaml"], str)


def serialize_form_value(sheet: Sheet, exercise_id: str, value: FormValue) -> tuple[str, AnswerSource]:
    """Return an entry that answers this exercise and no other, and the answer that is parsed from it.

    Raises `Unreadable`.
    """
    if is_source_text(value):
        indented = normalize_typed_text(value["yaml"]).rstrip().replace("\n", "\n  ")
        entry = f"{format_entry_key(exercise_id)}:\n  {indented}\n"
    else:
        entry = write_yaml({exercise_id: _to_text_tree(value, 0)}, open_levels=2)
    # All of a student's answers must fit into one file.
    data, max_bytes = entry.encode(), MAX_ANSWER_FILE_BYTES // (len(sheet.exercise_ids) + 1)
    if len(data) > max_bytes:
        raise Unreadable(
            Message(
                "The answer to `{exercise}` is larger than the limit of {limit:,} KiB.",
                exercise=exercise_id,
                limit=max_bytes // 1024,
            )
        )
    entries = parse_answer_file(data, sheet.exercise_ids).entries
    if entries.keys() != {exercise_id} or len(entries[exercise_id]) > 1:
        raise Unreadable(
            Message(
                "The text for `{exercise}` also contains another answer. Move that answer to its own form.",
                exercise=exercise_id,
            )
        )
    return entry, next(iter(entries[exercise_id]))


def _to_text_tree(value: FormValue, depth: int) -> TextTree:
    if depth >= _MAX_DEPTH:
        raise Unreadable(MALFORMED_REQUEST)
    match value:
        case str():
            return normalize_typed_text(value).strip()
        case list():
            return [_to_text_tree(item, depth + 1) for item in value]
        case {"choice": str(name), "value": chosen, **rest} if _is_valid_choice(name, rest):
            return _to_text_tree(chosen, depth + 1)
        case {"pairs": list(pairs)} if len(value) == 1 and all(map(_is_pair, pairs)):
            return _to_mapping(pairs, depth)
    raise Unreadable(MALFORMED_REQUEST)


def _to_mapping(pairs: list[Any], depth: int) -> TextTree:
    mapping: dict[str, TextTree] = {}
    for typed_name, value in pairs:
        name = " ".join(normalize_typed_text(typed_name).split())
        if name in mapping:
            # Shapes strip names, so they report this one as a duplicate.
            name += " "
        mapping[name] = _to_text_tree(value, depth + 1)
    return mapping


def _is_valid_choice(name: str, rest: dict[Any, Any]) -> bool:
    # A draft stores `others`, and the size limit of an entry does not cover them.
    is_small = len(name) <= _MAX_CHOICE_LENGTH and len(repr(rest)) <= _MAX_OTHERS_LENGTH
    return is_small and rest.keys() <= {"others"}


def _is_pair(pair: object) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str)


def normalize_typed_text(text: str) -> str:
    """Return `text` as it would be after saving it in an answer file."""
    if text.isascii() and text.isprintable():
        return text
    # JSON can hold half of a surrogate pair, which no file can.
    lines = re.split(r"\r\n?|\n", text.encode(errors="surrogatepass").decode(errors="replace"))
    # Indented, as in a file: at the margin `...` and `---` would be dropped as YAML's markers.
    return normalize_text(" " + "\n ".join(lines))[1:].replace("\n ", "\n")
