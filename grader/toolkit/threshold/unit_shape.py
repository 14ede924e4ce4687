"""Parses and serializes a threshold unit."""

from collections.abc import Mapping, Sequence
from typing import Any

from grader.api import (
    Choice,
    Chosen,
    ListOf,
    MapOf,
    Message,
    Notation,
    Number,
    Record,
    Row,
    Shape,
    Spellings,
    Unreadable,
    join_sentences,
    quote_input,
    suggest_spelling,
)
from grader.toolkit.boolean.formula import sort_naturally
from grader.toolkit.boolean.target import make_input_names
from grader.toolkit.threshold.numbered_weights import normalize_unit
from grader.toolkit.threshold.unit import AT_ZERO_NAMES, ThresholdUnit

AT_ZERO = Choice(*AT_ZERO_NAMES).optional(
    "positive", "What a sum of exactly 0 does: the unit fires, it stays off, or it is never allowed."
)


def get_constant_key(fields: Mapping[str, Any]) -> str:
    """Return "bias" or "threshold", whichever is in `fields`. Raise `Unreadable` for both or neither."""
    if fields["bias"] is None and fields["threshold"] is None:
        raise Unreadable(Message("A unit needs a bias or a threshold."), code="missing-key")
    if fields["bias"] is not None and fields["threshold"] is not None:
        message = Message(
            "Give the bias or the threshold, not both. One determines the other: threshold = −bias."
        )
        raise Unreadable(message, code="bias-and-threshold", path=("threshold",))
    return "threshold" if fields["bias"] is None else "bias"


def parse_unit(
    fields: Mapping[str, Any], inputs: Sequence[str] | None = None, *, in_net: bool = False
) -> ThresholdUnit:
    """Build a unit. In a net, its weights may name other units. Without `inputs`, its weights define them."""
    key = get_constant_key(fields)
    weights = fields["weights"].value
    if fields["weights"].name == "list":
        names = make_input_names(len(weights)) if inputs is None else tuple(inputs)
    else:
        if in_net:
            names = tuple(weights)
        else:
            names = sort_naturally(weights) if inputs is None else tuple(inputs)
            _check_input_names(weights, names)
        weights = tuple([weights.get(name, 0) for name in names])
    return ThresholdUnit(names, weights, fields[key] if key == "bias" else -fields[key], key == "threshold")


def serialize_unit(
    unit: ThresholdUnit, inputs: Sequence[str] | None = None, *, in_net: bool = False
) -> dict[str, Any]:
    """Return the fields from which `parse_unit` builds `unit`."""
    weights = Chosen("list", unit.weights)
    if in_net:
        weights = Chosen("names", {name: w for name, w in zip(unit.inputs, unit.weights, strict=True) if w})
    return {"weights": weights} | ({"threshold": -unit.bias} if unit.as_threshold else {"bias": unit.bias})


UNIT: Notation[dict[str, Any], ThresholdUnit] = Notation("unit", parse_unit, serialize_unit, normalize_unit)


def make_unit_record(inputs: Sequence[str] | None, *, in_net: bool) -> Record[dict[str, Any]]:
    """Return the fields of a unit, for a notation to refine."""
    by_position = ListOf(Number(), least=1) if inputs is None else Row(Number(), inputs)
    label = Message("weights")
    if in_net:
        weights = Spellings(names=MapOf(Number(), key=Message("input or unit")), list=by_position).about(
            Message("The weight of each input or unit that it reads."),
            label=label,
            file_example="{a: 3, h1: -1/2}",
        )
    else:
        weights = Spellings(list=by_position, names=MapOf(Number(), key=Message("input"))).about(
            Message("The weight of each input."), label=label
        )
    return Record(
        dict,
        weights=weights,
        bias=Number().optional(
            None,
            Message("Added to the weighted sum, as w0 is. Give this or the threshold."),
            label=Message("bias"),
        ),
        threshold=Number().optional(
            None,
            Message("Subtracted from the weighted sum, so threshold = −bias."),
            label=Message("threshold"),
        ),
    )


def make_unit_shape(inputs: Sequence[str] | None = None) -> Shape[ThresholdUnit]:
    """Return the shape of a single unit. Omit `inputs` for a unit in `given`, which names its own."""
    record = make_unit_record(inputs, in_net=False)
    return record.refine(UNIT, inputs=None if inputs is None else list(inputs), in_net=False)


def _check_input_names(weights: Mapping[str, object], inputs: Sequence[str]) -> None:
    known = set(inputs)
    for name in weights:
        if name not in known:
            message = join_sentences(
                Message("{name} is not an input.", name=quote_input(name)), suggest_spelling(name, inputs)
            )
            raise Unreadable(message, code="unknown-name", path=("weights", name))
