"""The graph of an acyclic net, for any type of unit."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol
lazy from graphlib import CycleError, TopologicalSorter

from msgspec.structs import replace

from grader.api import (
    Block,
    Diagram,
    Edge,
    Field,
    Finding,
    MapOf,
    Message,
    Shape,
    Text,
    Unreadable,
    Vertex,
    join_sentences,
    listing,
    quote_input,
    show_number,
    suggest_spelling,
)
from grader.toolkit.linear.rational import Rational

MAX_DRAWN_UNITS = 24
"""More units, or more inputs, than this make a picture or a table too large to read."""


class HasSources(Protocol):
    """A unit of any type."""

    @property
    def sources(self) -> Sequence[str]:
        """The inputs and units that have an edge to this unit."""


class Net[U: HasSources]:
    """`units` are all that were written. The output depends on `reachable_units`, in topological order.

    `layer` is the number of units on the longest path to each input and unit, so 0 for an input.
    `fallback` is the literal reading if it differs: the last unit is the output, and lists weigh the inputs.
    `reading_note` says how a list of weights was read. `grade_readings` uses both.
    """

    fallback: Net[U] | None = None
    reading_note: Finding | None = None

    def __init__(self, inputs: Sequence[str], units: Mapping[str, U], output: str | None = None) -> None:
        self.inputs, self.units = inputs, units
        self.output = choose_output(inputs, units, output)
        self.sources = {name: unit.sources for name, unit in units.items()}
        try:
            self.layer = self._compute_layers(units)
        except KeyError:
            self.layer = self._compute_layers(self._sort_topologically())
        needed, reachable = {self.output}, []
        for name in reversed(self.layer):
            if name in needed and name in units:
                needed.update(self.sources[name])
                reachable.append(name)
        self.reachable_units = {name: units[name] for name in reversed(reachable)}
        self.reachable_inputs = [name for name in inputs if name in needed]
        if output is None and self.output != (last_name := list(units)[-1]):
            self.fallback = Net(inputs, units, last_name)

    @property
    def is_drawable(self) -> bool:
        return max(len(self.reachable_units), len(self.reachable_inputs)) <= MAX_DRAWN_UNITS

    @property
    def unused_names(self) -> list[str]:
        return [name for name in self.units if name not in self.reachable_units]

    def _compute_layers(self, order: Iterable[str]) -> dict[str, int]:
        layer = dict.fromkeys(self.inputs, 0)
        for name in order:
            layer[name] = 1 + max([0, *map(layer.__getitem__, self.sources[name])])
        return layer

    def _sort_topologically(self) -> list[str]:
        try:
            return [name for name in TopologicalSorter(self.sources).static_order() if name in self.units]
        except CycleError as error:
            cycle = error.args[1]
            names = (
                " → ".join(map(quote_input, cycle))
                if len(cycle) < 10
                else listing(map(quote_input, cycle[1:]), max_count=6)
            )
            message = Message(
                "The net has a cycle: {names}. No unit may depend on its own output.", names=names
            )
            raise Unreadable(message, code="cycle", path=("units", cycle[0])) from None

    def build_diagram(
        self, caption: str, labels: Mapping[str, str], edges: Sequence[Edge], values: Mapping[str, Rational]
    ) -> Block:
        """Draw the reachable part of the net, with `labels` in the units and `values` beside them."""
        texts = {name: show_number(value) for name, value in values.items()}
        vertices = [Vertex(name, "input", "", texts.get(name, "")) for name in self.reachable_inputs]
        vertices += [
            Vertex(name, "output" if name == self.output else "unit", labels[name], texts.get(name, ""))
            for name in self.reachable_units
        ]
        inputs = {name: values[name] for name in self.inputs if name in values}
        return Diagram(caption, vertices, activate_edges(edges, values), [inputs] if inputs else None)


def activate_edges(edges: Sequence[Edge], values: Mapping[str, Rational]) -> list[Edge]:
    """Highlight each of `edges` whose source is on in `values`."""
    return [replace(edge, is_active=True) if values.get(edge.source, 0) > 0 else edge for edge in edges]


def choose_output(inputs: Sequence[str], units: Mapping[str, HasSources], output: str | None) -> str:
    """Validate the names of the units, and return the name of the output."""
    if not units:
        raise Unreadable(Message("A net needs at least one unit."), code="no-units", path=("units",))
    for name in inputs:
        if name in units:
            message: str = Message(
                "{name} is an input, so a unit needs another name.", name=quote_input(name)
            )
            raise Unreadable(message, code="repeated-name", path=("units", name))
    if output is not None and output not in units:
        message = join_sentences(
            Message("The output {name} is not a unit.", name=quote_input(output)),
            suggest_spelling(output, units),
        )
        raise Unreadable(message, code="unknown-name", path=("output",))
    return _choose_default_output(units) if output is None else output


def _choose_default_output(units: Mapping[str, HasSources]) -> str:
    """Return the only unit that feeds no other if there is one and the net is acyclic, else the last unit."""
    sources, last_name = {name: unit.sources for name, unit in units.items()}, list(units)[-1]
    sinks = units.keys() - set().union(*sources.values())
    if len(sinks) != 1 or last_name in sinks:
        return last_name
    try:
        TopologicalSorter(sources).prepare()
    except CycleError:
        return last_name
    return sinks.pop()


def make_net_fields(unit: Shape[Any], example: str) -> dict[str, Field]:
    """Return the answer fields of a net whose units have the shape `unit`."""
    return {
        "units": MapOf(unit, key=Message("unit")).about(
            Message("The units, in any order, each with a name that you choose."),
            label=Message("units"),
            file_example=example,
        ),
        "output": Text().optional(
            None,
            Message(
                "The name of the output unit. In a net without cycles, the default is the only unit that no "
                "other unit reads. Otherwise it is the last unit."
            ),
            label=Message("output"),
        ),
    }


def write_net(net: Net[Any], **_: object) -> dict[str, Any]:
    """Return the values of the fields of `make_net_fields`."""
    return {"units": net.units, "output": net.output}
