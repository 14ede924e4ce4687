"""Parses a net of weighted units."""

from collections.abc import Mapping, Sequence
from typing import Any

from grader.api import (
    Message,
    Notation,
    Record,
    Shape,
    Unreadable,
    join_sentences,
    quote_input,
    suggest_spelling,
)
from grader.toolkit.threshold.net import Net, make_net_fields, write_net
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.unit_shape import UNIT, make_unit_record, parse_unit
from grader.toolkit.threshold.weight_lists import PositionalUnit, resolve_weight_lists
from grader.toolkit.threshold.weighted_net import WeightedNet


def _parse_net(fields: Mapping[str, Any], inputs: Sequence[str]) -> WeightedNet:
    units: Mapping[str, ThresholdUnit] = fields["units"]
    known = {*inputs, *units}
    for name, unit in units.items():
        if not known.issuperset(unit.inputs):
            unknown = next(source for source in unit.inputs if source not in known)
            message = join_sentences(
                Message("{name} is neither an input nor a unit.", name=quote_input(unknown)),
                suggest_spelling(unknown, [*inputs, *units]),
            )
            raise Unreadable(message, code="unknown-name", path=("units", name, "weights", unknown))
    return resolve_weight_lists(
        Net(inputs, units, fields["output"]), is_output_named=fields["output"] is not None
    )


def _parse_net_unit(fields: Mapping[str, Any], **options: Any) -> ThresholdUnit:
    unit = parse_unit(fields, **options)
    if fields["weights"].name == "list":
        return PositionalUnit(unit.inputs, unit.weights, unit.bias, unit.as_threshold)
    return unit


NET_UNIT: Notation[dict[str, Any], ThresholdUnit] = Notation(
    "net-unit", _parse_net_unit, UNIT.write, UNIT.normalize
)
NET: Notation[dict[str, Any], WeightedNet] = Notation("net", _parse_net, write_net)


def make_net_shape(inputs: Sequence[str]) -> Shape[WeightedNet]:
    """Return the shape of a net. A plugin that uses it registers the notations `NET` and `NET_UNIT`."""
    example = f"h1: {{weights: {{{inputs[0]}: 7}}, bias: -3}}"
    unit = make_unit_record(inputs, in_net=True).refine(NET_UNIT, inputs=list(inputs), in_net=True)
    fields: Record[dict[str, Any]] = Record(dict, **make_net_fields(unit, example))
    return fields.refine(NET, inputs=list(inputs))
