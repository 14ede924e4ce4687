"""Identifies a problem by its `given`. Problem ids are stored, so their computation must never change."""

import re
from collections.abc import Iterable
from typing import Any
lazy from hashlib import sha256

from grader.api import Kind
from grader.parsing.nodes import MappingNode, Node, SequenceNode


def compute_problem_id(kind: Kind[Any, Any], given: Node) -> str:
    """Return a hash of `kind` and `given` that ignores key order, quoting, spacing and comments."""
    if isinstance(given, MappingNode):
        values = {key.text.strip().casefold(): _canonicalize(value) for key, value in given.entries}
        # Students see the id, and could otherwise find the answer key by hashing candidates.
        for name in kind.marking_keys:
            values.pop(name, None)
        text = _join_entries(sorted((key, value) for key, value in values.items() if value))
    else:
        text = _canonicalize(given)
    # The prefix keeps a spreadsheet from reading the id as a number.
    return "p" + sha256(f"{kind.name}\n{text}".encode(errors="backslashreplace")).hexdigest()[:12]


def combine_problem_ids(problem_ids: Iterable[str]) -> str:
    """Return an id that changes if any of `problem_ids` does."""
    return "p" + sha256(" ".join(problem_ids).encode()).hexdigest()[:12]


def _canonicalize(node: Node) -> str:
    """Return `node` in flow style, in which a term is the same whether or not YAML split it at its commas."""
    if isinstance(node, SequenceNode):
        return "[" + ",".join(map(_canonicalize, node.items)) + "]"
    if isinstance(node, MappingNode):
        entries = [(_canonicalize(key), _canonicalize(value)) for key, value in node.entries]
        # Entries without a value are the pieces of a clause such as `{p(a, b)}`, whose order matters.
        return _join_entries(sorted(entries) if all(value for _, value in entries) else entries)
    lines = (re.sub(r"(?<!\w) | (?!\w)", "", " ".join(line.split())) for line in node.text.splitlines())
    return "\n".join(filter(None, lines))


def _join_entries(entries: Iterable[tuple[str, str]]) -> str:
    return "{" + ",".join(f"{key}:{value}" if value else key for key, value in entries) + "}"
