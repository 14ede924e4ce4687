"""Decides whether a list of weights in a net belongs to the inputs or to the hidden units."""

import re
from collections.abc import Sequence
from copy import replace

from grader.api import Finding, Message, listing, quote_input
from grader.toolkit.boolean.formula import sort_naturally
from grader.toolkit.threshold.net import Net
from grader.toolkit.threshold.unit import ThresholdUnit

_OUTPUT_NAME = re.compile(r"[oyz]_?\d*|out.*", re.IGNORECASE)


class PositionalUnit(ThresholdUnit, frozen=True):
    """A unit whose weights were written without names: as a list, or as `w1`, `w2`, …"""


def resolve_weight_lists(net: Net[ThresholdUnit], *, is_output_named: bool) -> Net[ThresholdUnit]:
    """Return the sensible reading of `net`, in which every list was applied to the inputs."""
    names, unused = list(net.units), net.unused_names
    if not unused:
        return net
    positional = [name for name in names if isinstance(net.units[name], PositionalUnit) and net.sources[name]]
    used_sources = {source for sources in net.sources.values() for source in sources}
    is_unconnected = used_sources.isdisjoint(names)
    # Without an edge between units, only its name shows that the first unit may be meant as the output.
    if is_unconnected and not is_output_named and names[0] in positional and _OUTPUT_NAME.fullmatch(names[0]):
        return _mark_ambiguous(net, names[0])
    if net.output in positional and net.output not in used_sources:
        if is_unconnected and len(unused) == len(net.inputs) and _has_one_order(unused):
            return _connect_output(net, unused)
        return _mark_ambiguous(net, net.output)
    # A deeper net: the first layer is unused, so a later list may be meant for it.
    first_layer = names[: len(net.inputs)]
    if len(first_layer) > 1 and first_layer == unused[: len(first_layer)]:
        for name in positional:
            if name in net.reachable_units:
                return _mark_ambiguous(net, name)
    return net


def _has_one_order(names: Sequence[str]) -> bool:
    """
    >>> _has_one_order(["h1", "h2"]), _has_one_order(["h2", "h1"]), _has_one_order(["or", "and"])
    (True, False, True)
    """
    numbered = tuple(name for name in names if name[-1:].isdigit())
    return numbered == sort_naturally(numbered)


def _connect_output(net: Net[ThresholdUnit], hidden: Sequence[str]) -> Net[ThresholdUnit]:
    output_unit = replace(net.units[net.output], inputs=tuple(hidden))
    connected = Net(net.inputs, {**net.units, net.output: output_unit}, net.output)
    message = Message(
        "The weights of {name} have no names. They were read as the weights of {sources}, in this order.",
        name=quote_input(net.output),
        sources=listing(map(quote_input, hidden)),
    )
    connected.fallback = net
    connected.reading_note = Finding("weights-for-hidden-units", message, ("units", net.output))
    return connected


def _mark_ambiguous(net: Net[ThresholdUnit], name: str) -> Net[ThresholdUnit]:
    other_name = next(other for other in net.units if other != name)
    example = f"weights: {{{net.inputs[0]}: 7, {other_name}: -3}}"
    message = Message(
        "The weights of {name} have no names, so it is not clear whether they belong to the inputs "
        "or to other units. Write each weight with its name, as in {example}.",
        name=quote_input(name),
        example=quote_input(example),
    )
    net.reading_note = Finding("ambiguous-weights", message, ("units", name), is_ambiguous=True)
    return net
