"""Parses and writes McCulloch-Pitts units and nets."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from copy import replace
from typing import Any

from msgspec.structs import asdict

from grader.api import (
    Chosen,
    FieldPath,
    Flag,
    ListOf,
    MapOf,
    Message,
    Notation,
    Record,
    Shape,
    Spellings,
    Text,
    Unreadable,
    Whole,
    join_sentences,
    quote_input,
    suggest_spelling,
)
from grader.toolkit.threshold.net import choose_output, make_net_fields, write_net
from grader_mcp.messages.automaton import DELAY_FIELD, INITIALLY_FIELD
from grader_mcp.messages.units import (
    COPIES_FIELD,
    EXCITE_FIELD,
    INHIBIT_FIELD,
    NO_INHIBIT_FIELD,
    THRESHOLD_FIELD,
)
from grader_mcp.solvers.feedforward import McpNet, build_net
from grader_mcp.solvers.recurrent import RecurrentNet
from grader_mcp.solvers.unit import McpUnit

INVERTED_INPUTS = Flag().optional(False, "Whether a line may carry an input's negation, written `not x1`.")
_MAX_DELAY = 10_000
_NEGATION = r"(?:(?i:not|nicht)\b|[¬!~-]|\\neg|\\lnot)\s*\(?(.+?)\)?|(.+)['’′]"


def _parse_unit(fields: Mapping[str, Any]) -> McpUnit:
    excite = fields["excite"] or Chosen("lines", ())
    copies = Counter(excite.value) if excite.name == "lines" else excite.value
    return McpUnit(copies, tuple(dict.fromkeys(fields["inhibit"] or ())), fields["threshold"])


def _write_unit(unit: McpUnit) -> dict[str, Any]:
    has_single_copies = all(copies == 1 for copies in unit.excite.values())
    excite = Chosen("lines", tuple(unit.excite)) if has_single_copies else Chosen("copies", unit.excite)
    return {"excite": excite, "inhibit": unit.inhibit or None, "threshold": unit.threshold}


def _resolve_lines(
    unit: McpUnit, inputs: Collection[str], units: Collection[str], path: FieldPath, *, inverted: bool
) -> McpUnit:
    """Check that each line of `unit` is in `inputs` or `units`, and spell each inverted input `not x1`."""

    def resolve_line(text: str, field: str) -> str:
        if text in inputs or text in units:
            return text
        negation = re.fullmatch(_NEGATION, text[:200])
        name = negation and (negation[1] or negation[2])
        if name and name in inputs and inverted:
            return f"not {name}"
        if name and (name in inputs or name in units):
            code, message = "inverted-line", _describe_forbidden_negation(text, inverted=inverted)
        else:
            code, message = "unknown-name", _describe_unknown_line(text, inputs, units)
        raise Unreadable(message, code=code, path=(*path, field, text))

    excite: dict[str, int] = {}
    for text, copies in unit.excite.items():
        line = resolve_line(text, "excite")
        excite[line] = excite.get(line, 0) + copies
    inhibitors = [
        text
        for text in unit.inhibit
        if text.lower() not in ("none", "keine") or text in inputs or text in units
    ]
    inhibit = dict.fromkeys([resolve_line(text, "inhibit") for text in inhibitors])
    return McpUnit(excite, tuple(inhibit), unit.threshold)


def _describe_forbidden_negation(text: str, *, inverted: bool) -> str:
    if inverted:
        return Message(
            "{line} is not allowed: only inputs may be inverted in this exercise.", line=quote_input(text)
        )
    return Message("{line} is not allowed: no line may be inverted in this exercise.", line=quote_input(text))


def _describe_unknown_line(text: str, inputs: Collection[str], units: Collection[str]) -> str:
    if units:
        message = Message("{name} is neither an input nor a unit.", name=quote_input(text))
    else:
        message = Message("{name} is not an input.", name=quote_input(text))
    return join_sentences(message, suggest_spelling(text, [*inputs, *units]))


def _resolve_units(
    units: Mapping[str, McpUnit], inputs: Sequence[str], *, inverted: bool
) -> dict[str, McpUnit]:
    input_names = dict.fromkeys(inputs)
    return {
        name: _resolve_lines(unit, input_names, units, ("units", name), inverted=inverted)
        for name, unit in units.items()
    }


def _parse_gate(unit: McpUnit, inputs: Sequence[str], *, inverted: bool, inhibitors: bool = True) -> McpUnit:
    unit = _resolve_lines(unit, inputs, (), (), inverted=inverted)
    if unit.inhibit and not inhibitors:
        message = Message("Inhibitory lines are not allowed in this exercise. Use only excitatory lines.")
        raise Unreadable(message, code="inhibitor", path=("inhibit",))
    return unit


def parse_net(fields: Mapping[str, Any], inputs: Sequence[str], *, inverted: bool) -> McpNet:
    """Return the acyclic net that has the values of `NET_FIELDS`."""
    return build_net(inputs, _resolve_units(fields["units"], inputs, inverted=inverted), fields["output"])


def _parse_recurrent_net(
    fields: Mapping[str, Any], alphabet: Sequence[str], *, inverted: bool
) -> RecurrentNet:
    negations = [f"not {symbol}" for symbol in alphabet] if inverted else []
    output = choose_output([*alphabet, *negations], fields["units"], fields["output"])
    units = _resolve_units(fields["units"], alphabet, inverted=inverted)
    initially = fields["initially"] or ()
    for index, name in enumerate(initially):
        if name not in units:
            message = join_sentences(
                Message("{name} is not a unit, so it cannot be on at tick 0.", name=quote_input(name)),
                suggest_spelling(name, units),
            )
            raise Unreadable(message, code="unknown-name", path=("initially", index))
    net, last_name = RecurrentNet(units, output, initially, fields["delay"] or 0), list(units)[-1]
    if fields["output"] is None and output != last_name:
        return replace(net, fallback=replace(net, output=last_name))
    return net


MCP_UNIT: Notation[dict[str, Any], McpUnit] = Notation("mcp-unit", _parse_unit, _write_unit)
MCP_GATE: Notation[McpUnit, McpUnit] = Notation("mcp-gate", _parse_gate, lambda unit, **_: unit)
MCP_NET: Notation[dict[str, Any], McpNet] = Notation("mcp-net", parse_net, write_net)
RECURRENT_NET: Notation[dict[str, Any], RecurrentNet] = Notation(
    "mcp-recurrent-net", _parse_recurrent_net, lambda net, **_: asdict(net)
)


def make_unit_shape(*, replaces_weights: bool = False) -> Shape[McpUnit]:
    """Return the shape of a unit. One that `replaces_weights` has many copies, and no inhibitors."""
    lines, copies = ListOf(Text()), MapOf(Whole(), key=Message("line"))
    label = Message("excitatory lines")
    if replaces_weights:
        inhibit_doc, inhibit_example = NO_INHIBIT_FIELD, ""
        excite = Spellings(copies=copies, lines=lines).optional(
            None, COPIES_FIELD, label=label, file_example="{a: 2, b: 1}"
        )
    else:
        inhibit_doc, inhibit_example = INHIBIT_FIELD, "[c]"
        excite = Spellings(lines=lines, copies=copies).optional(
            None, EXCITE_FIELD, label=label, file_example="[a, a, b]"
        )
    fields: Record[dict[str, Any]] = Record(
        dict,
        excite=excite,
        inhibit=lines.optional(
            None, inhibit_doc, label=Message("inhibitory lines"), file_example=inhibit_example
        ),
        threshold=Whole().about(THRESHOLD_FIELD, label=Message("threshold")),
    )
    return fields.refine(MCP_UNIT)


UNIT_SHAPE = make_unit_shape()
"""A unit with its lines as typed. The enclosing notation resolves them."""
NET_FIELDS: Record[dict[str, Any]] = Record(
    dict, **make_net_fields(UNIT_SHAPE, "h1: {excite: [a, b], inhibit: [c], threshold: 2}")
)


def make_recurrent_net_shape(alphabet: Sequence[str], *, inverted: bool) -> Shape[RecurrentNet]:
    """Return the shape of a net with cycles, whose input lines are the symbols of `alphabet`."""
    example = f"h1: {{excite: [{alphabet[0]}, h1, h2], inhibit: [h3], threshold: 3}}"
    fields: Record[dict[str, Any]] = Record(
        dict,
        **make_net_fields(UNIT_SHAPE, example),
        initially=ListOf(Text()).optional(
            None, INITIALLY_FIELD, label=Message("initially on"), file_example="[h2]"
        ),
        delay=Whole(0, _MAX_DELAY).optional(0, DELAY_FIELD, label=Message("delay")),
    )
    return fields.refine(RECURRENT_NET, alphabet=list(alphabet), inverted=inverted)
