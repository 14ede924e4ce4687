"""Finds and parses `{from: PART}` and `{from: PART.FIELD}` in a `given`."""

from collections.abc import Iterator, Mapping

from grader.api import Unreadable, listing, quote_input
from grader.grading.exercise import Reference
from grader.messages.findings import FieldPath
from grader.parsing.nodes import MappingNode, Node, SequenceNode


def find_reference_nodes(node: Node, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Node]]:
    """Yield the path of each `{from: …}` below the `given` in `node`, with the value of its `from`."""
    if isinstance(node, SequenceNode):
        for index, item in enumerate(node.items):
            yield from find_reference_nodes(item, (*path, index))
    elif isinstance(node, MappingNode):
        names = [key.text.strip().casefold() for key, _ in node.entries]
        if path and names == ["from"]:
            yield path, node.entries[0][1]
            return
        for name, (key, value) in zip(names, node.entries, strict=True):
            yield from find_reference_nodes(value, (*path, key.text if path else name))


def parse_references(given: Node, earlier_ids: Mapping[str, str]) -> Iterator[Reference]:
    """Yield the references in `given`. `earlier_ids` has the full id for each name of an earlier part."""
    for path, target in find_reference_nodes(given):
        yield Reference(path, *resolve_part_name(target, earlier_ids), target.line)


def resolve_part_name(target: Node, earlier_ids: Mapping[str, str]) -> tuple[str, str]:
    """Return the full id and the field that `target` names. An id may itself contain a period."""
    segments = target.text.strip().casefold().split(".")
    for length in range(len(segments), 0, -1):
        if part_id := earlier_ids.get(".".join(segments[:length])):
            return part_id, ".".join(segments[length:])
    names = listing(map(quote_input, dict.fromkeys(earlier_ids.values())))
    message = (
        f"`from` names {quote_input(target.text)}, which is not an earlier part of this group. "
        f"The earlier parts: {names or 'none'}."
    )
    raise Unreadable(message, code="bad-reference", line=target.line)
