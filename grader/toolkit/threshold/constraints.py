"""Constraints on the size and structure of a net."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from grader.api import (
    Field,
    Finding,
    Flag,
    Message,
    PluralMessage,
    Whole,
    join_sentences,
    listing,
    quote_input,
)
from grader.toolkit.threshold.net import Net

LIMIT_FIELDS: Mapping[str, Field] = {
    "layers": Whole(1).optional(None, "The maximum number of units on a path. The inputs are not a layer."),
    "units": Whole(1).optional(None, "The maximum number of units, including the output."),
    "shortcuts": Flag().optional(True, "Whether an edge may skip a layer."),
}
NET_CRITERIA = {
    "function": Message("the net computes the target"),
    "limits": Message("it does so within the limits"),
}
LIMIT_CODES = {
    "too-many-layers": "the net has more layers than allowed",
    "too-many-units": "the net has more units than allowed",
    "shortcut": "an edge skips a layer",
}


class NetConstraints(Struct, frozen=True):
    """The maximum numbers of layers and of units, and whether an edge may skip a layer."""

    layers: int | None = None
    units: int | None = None
    shortcuts: bool = True

    def describe_limits(self) -> list[str]:
        """Return a paragraph for the question, or [] if there is no constraint."""
        sentences: list[str] = []
        if self.layers:
            sentences.append(
                PluralMessage(
                    "Use at most {count:,} layer. The inputs are not a layer.",
                    "Use at most {count:,} layers. The inputs are not a layer.",
                    count=self.layers,
                )
            )
        if self.units:
            sentences.append(
                PluralMessage(
                    "Use at most {count:,} unit, including the output.",
                    "Use at most {count:,} units, including the output.",
                    count=self.units,
                )
            )
        if not self.shortcuts:
            sentences.append(Message("No edge may skip a layer."))
        return [join_sentences(*sentences)] if sentences else []

    def are_met_by(self, net: Net[Any]) -> bool:
        """Return True if `net` violates no constraint."""
        return not any(self.find_violations(net))

    def find_violations(self, net: Net[Any]) -> Iterator[Finding]:
        """Yield one finding for each constraint that `net` violates."""
        if self.layers and net.layer[net.output] > self.layers:
            yield _report_too_many_layers(net, self.layers)
        if self.units and len(net.reachable_units) > self.units:
            yield _report_too_many_units(net, self.units)
        if not self.shortcuts and (edge := _find_shortcut(net)):
            yield _report_shortcut(net, *edge)


def _find_shortcut(net: Net[Any]) -> tuple[str, str] | None:
    """Return the first edge that skips a layer. A unit without sources may be in any layer."""
    for name in net.reachable_units:
        for source in net.sources[name]:
            if net.layer[name] - net.layer[source] > 1 and net.sources.get(source) != []:
                return source, name
    return None


def _report_too_many_layers(net: Net[Any], limit: int) -> Finding:
    path = [net.output]
    while net.layer[path[-1]] > 1:
        path.append(max(net.sources[path[-1]], key=net.layer.__getitem__))
    path.reverse()
    message = Message(
        "The net has {count:,} layers, along {names}, but the limit is {limit}.",
        count=len(path),
        names=listing(map(quote_input, path)),
        limit=limit,
    )
    return Finding("too-many-layers", message, ("units", net.output), {"path": path})


def _report_too_many_units(net: Net[Any], limit: int) -> Finding:
    message = Message(
        "The net uses {count:,} units, including the output ({names}), but the limit is {limit}.",
        count=len(net.reachable_units),
        names=listing(map(quote_input, net.reachable_units)),
        limit=limit,
    )
    return Finding("too-many-units", message, ("units",), {"units": len(net.reachable_units)})


def _report_shortcut(net: Net[Any], source: str, name: str) -> Finding:
    parameters = {"source": quote_input(source), "name": quote_input(name), "layer": net.layer[name]}
    if net.layer[source]:
        message = Message(
            "The edge from {source} (layer {source_layer}) to {name} (layer {layer}) skips a layer, "
            "which is not allowed.",
            source_layer=net.layer[source],
            **parameters,
        )
    else:
        message = Message(
            "The edge from {source} (an input) to {name} (layer {layer}) skips a layer, "
            "which is not allowed.",
            **parameters,
        )
    return Finding("shortcut", message, ("units", name), {"edge": [source, name]})
