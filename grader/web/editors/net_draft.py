"""Reads the graph of a net that may be unfinished. Its numbers stay text, as they were typed."""

from collections import Counter
from typing import Any

from msgspec import Struct

from grader.api import ListOf, MapOf, NetEditor, Row, Shape, Text, Unreadable
from grader.api.shapes.base import ParseAbortedError, ParseContext
from grader.parsing.nodes import MappingNode, Node, SequenceNode, is_empty
from grader.sheets.sheet_shape import RawNodeShape

_UNIT_KEYS = frozendict(weighted={"weights", "bias", "threshold"}, mcp={"excite", "inhibit", "threshold"})


class DraftEdge(Struct, frozen=True):
    """An edge to the unit that holds it. `weight` is the number of copies in a McCulloch-Pitts net."""

    source: str
    weight: str
    inhibits: bool = False


class DraftUnit(Struct, frozen=True):
    """`constant` is the text of the field `constant_key`, which is `threshold` or `bias`."""

    name: str
    constant_key: str
    constant: str
    edges: list[DraftEdge]

    @property
    def sources(self) -> list[str]:
        return [edge.source for edge in self.edges if edge.weight != "0"]


class NetDraft(Struct, frozen=True):
    """`output` is empty if it was not typed."""

    units: list[DraftUnit] = []
    output: str = ""
    initially: list[str] = []


def read_net_draft(editor: NetEditor, node: Node) -> NetDraft | None:
    """Return None if a draft would omit part of a unit of `node`, since the editor rewrites the units."""
    try:
        fields = _read_entries(node)
        units = [_read_unit(editor, name, unit) for name, unit in _read_entries(fields.get("units")).items()]
        draft = NetDraft(units, _read_text(fields.get("output")), _read_names(fields.get("initially")))
    except Unreadable, ParseAbortedError:
        return None
    return None if any(unit.name in editor.inputs for unit in units) else draft


def _read_unit(editor: NetEditor, name: str, node: Node) -> DraftUnit:
    fields = {key: value for key, value in _read_entries(node).items() if not is_empty(value)}
    if fields.keys() - _UNIT_KEYS[editor.unit_type] or {"bias", "threshold"} <= fields.keys():
        raise ParseAbortedError
    sources = fields.get("weights") or fields.get("excite")
    if editor.unit_type == "weighted" and isinstance(sources, SequenceNode):
        weights = map(_read_text, _parse_node(Row(RawNodeShape(), editor.inputs), sources))
        edges = list(map(DraftEdge, editor.inputs, weights, strict=True))
    elif editor.unit_type == "weighted" or isinstance(sources, MappingNode):
        edges = [DraftEdge(source, _read_text(weight)) for source, weight in _read_entries(sources).items()]
    else:
        edges = [DraftEdge(source, str(count)) for source, count in Counter(_read_names(sources)).items()]
    inhibitors = dict.fromkeys(_read_names(fields.get("inhibit")))
    edges += [DraftEdge(source, "1", inhibits=True) for source in inhibitors]
    key = "bias" if "bias" in fields else "threshold"
    return DraftUnit(name, key, _read_text(fields.get(key)), edges)


def _read_entries(node: Node | None) -> dict[str, Node]:
    entries = dict(_parse_node(MapOf(RawNodeShape()), node))
    if "" in entries:
        raise ParseAbortedError
    return entries


def _read_names(node: Node | None) -> list[str]:
    return list(_parse_node(ListOf(Text()), node))


def _read_text(node: Node | None) -> str:
    return str(_parse_node(Text(), node))


def _parse_node(shape: Shape[Any], node: Node | None) -> Any:
    """Return "", which converts to an empty collection too, if `node` is absent or empty."""
    return "" if node is None or is_empty(node) else ParseContext().parse_value(shape, node)
