"""The keys of `given` that describe a network, and the checks that several kinds share."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from grader.api import (
    Choice,
    Field,
    FieldPath,
    Finding,
    Flag,
    ListOf,
    MapOf,
    Notation,
    Record,
    Shape,
    Text,
    Unreadable,
    join_sentences,
    quote_input,
    suggest_spelling,
)
from grader.toolkit.boolean.target_shape import INPUTS
from grader.toolkit.threshold.net import Net
from grader.toolkit.threshold.net_shape import NET, NET_UNIT
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.unit_shape import make_unit_record
from grader_mlp.solvers.activations import ACTIVATIONS, SOFTMAX
from grader_mlp.solvers.network import Network, Unit, Values

MAX_PARAMETERS = 2000
MAX_MAGNITUDE = 10**30
"""Beyond this, 50 digits do not determine the decimal places of a value."""

# The weights are resolved later, since `inputs` is beside `net`.
_UNIT: Shape[dict[str, Any]] = Record(
    dict,
    **make_unit_record(None, in_net=True).fields,
    activation=Choice(*ACTIVATIONS).optional(None, "Overrides the problem's `activation`."),
).refine(Notation("mlp/unit", lambda fields, **_: fields, normalize=NET_UNIT.normalize), in_net=True)
NETWORK_FIELDS: Mapping[str, Field] = {
    "inputs": INPUTS.about("The names of the inputs, in order."),
    "net": Record(
        dict,
        units=MapOf(_UNIT, key="unit").about("The units, in any order. A weight of 0 is still an edge."),
        output=Text().optional(None, "The only output unit; `outputs` overrides it."),
    ).about("The net, as in an answer to `perceptron/net`."),
    "activation": Choice(*ACTIVATIONS).optional("step", "`step` is 1 for a sum of 0 or more, and else 0."),
    "outputs": ListOf(Text(), least=1).optional(
        None, "The output units; by default those that feed no other."
    ),
    "softmax": Flag().optional(False, "Whether softmax of their sums replaces the outputs' activation."),
}


def parse_network(fields: Mapping[str, Any]) -> Network:
    """Build the network from the values of `NETWORK_FIELDS`, or raise `Unreadable`."""
    inputs, net = fields["inputs"], fields["net"]
    outputs = fields["outputs"] or ([net["output"]] if net["output"] else [])
    check_unit_names(outputs, list(net["units"]), "outputs")
    try:
        units = _parse_units(inputs, net, outputs, fields["activation"])
        layers = Net(inputs, units).layer
    except Unreadable as error:
        raise prefix_path(error, "net") from None
    if sum(len(unit.weights) + 1 for unit in units.values()) > MAX_PARAMETERS:
        message = f"A net may have at most {MAX_PARAMETERS:,} weights and biases."
        raise Unreadable(message, code="limit", path=("net",))
    sources = {source for unit in units.values() for source in unit.weights}
    outputs = outputs or [name for name in units if name not in sources]
    if fields["softmax"]:
        activations = {net["units"][name]["activation"] for name in outputs}
        if len(outputs) < 2 or not sources.isdisjoint(outputs) or activations - {None, "linear"}:
            message = (
                "`softmax` needs two or more output units that feed no other unit, "
                "and whose own `activation`, if any, is `linear`."
            )
            raise Unreadable(message, code="invalid-softmax", path=("softmax",))
        units |= {name: Unit(units[name].weights, units[name].bias, SOFTMAX) for name in outputs}
    order = sorted(units, key=lambda name: (units[name].activation == SOFTMAX, layers[name]))
    return Network(inputs, {name: units[name] for name in order}, outputs)


def _parse_units(
    inputs: Sequence[str], net: Mapping[str, Any], outputs: Sequence[str], activation: str
) -> dict[str, Unit]:
    units = {name: _parse_unit(inputs, name, fields) for name, fields in net["units"].items()}
    resolved = NET.read({"units": units, "output": outputs[-1] if outputs else None}, inputs=inputs)
    sources = {source for unit in units.values() for source in unit.inputs}
    # If every unit is read or is a listed output, then lists of weights can only belong to the inputs.
    if not units.keys() <= {*sources, *outputs}:
        if (note := resolved.reading_note) and note.is_ambiguous:
            raise Unreadable(note.message, code=note.code, path=note.path)
        units = dict(resolved.units)
    positions = {name: index for index, name in enumerate((*inputs, *units))}
    return {
        name: Unit(
            {
                source: Fraction(weight)
                for source, weight in sorted(
                    zip(unit.inputs, unit.weights, strict=True), key=lambda edge: positions[edge[0]]
                )
            },
            Fraction(unit.bias),
            net["units"][name]["activation"] or activation,
        )
        for name, unit in units.items()
    }


def _parse_unit(inputs: Sequence[str], name: str, fields: Mapping[str, Any]) -> ThresholdUnit:
    form, weights = fields["weights"]
    if not weights or (form == "list" and len(weights) != len(inputs)):
        message = "Give one weight for each input, or the weights by name, as in `{h1: 1, h2: -1}`."
        raise Unreadable(message, code="wrong-length", path=("units", name, "weights"))
    try:
        return NET_UNIT.read(fields, inputs=inputs, in_net=True)
    except Unreadable as error:
        raise prefix_path(error, "units", name) from None


def prefix_path(error: Unreadable, *prefix: str) -> Unreadable:
    """Return `error` with its path below the keys `prefix`."""
    return Unreadable(error.finding.message, code=error.finding.code, path=(*prefix, *error.finding.path))


def check_unit_names(names: Sequence[str], unit_names: Sequence[str], key: str) -> None:
    """Raise `Unreadable` unless the `names` under `key` are distinct units."""
    for index, name in enumerate(names):
        if name not in unit_names:
            message = join_sentences(
                f"{quote_input(name)} is not a unit.", suggest_spelling(name, unit_names)
            )
            raise Unreadable(message, code="unknown-name", path=(key, index))
        if name in names[:index]:
            raise Unreadable(f"{quote_input(name)} is listed twice.", code="repeated-name", path=(key, index))


def name_values(names: Sequence[str], values: Sequence[Fraction], path: FieldPath) -> Values:
    """Pair `names` with the list `values` at `path`, or raise `Unreadable` if their lengths differ."""
    if len(values) != len(names):
        message = f"Give one number for each of {quote_input(', '.join(names))}, not {len(values)} in all."
        raise Unreadable(message, code="wrong-length", path=path)
    return dict(zip(names, values, strict=True))


def check_rate(rate: Fraction | None) -> None:
    """Raise `Unreadable` unless `rate` is positive or omitted."""
    if rate is not None and rate <= 0:
        raise Unreadable("`rate` must be greater than 0.", code="out-of-range", path=("rate",))


def verify_precision(
    decimals: int | None, values: Sequence[Fraction], margins: Mapping[str, Fraction], *, is_exact: bool
) -> Iterator[Finding]:
    """Check that `decimals` suits the `values`, and tells each nonzero one of the named `margins` from 0."""
    if any(abs(value) > MAX_MAGNITUDE for value in values):
        yield Finding("out-of-range", f"A value of the solution exceeds {MAX_MAGNITUDE:.0e}.")
    elif decimals is None:
        if not is_exact:
            yield Finding("decimals-needed", "A value is irrational or too long to write. Give `decimals`.")
    elif sizes := {name: abs(value) for name, value in margins.items() if value}:
        name = min(sizes, key=sizes.__getitem__)
        if sizes[name] * 10**decimals <= 1:
            needed = next((count for count in range(13) if sizes[name] * 10**count > 1), None)
            advice = f"Set `decimals` to {needed} or more, or change" if needed else "Change"
            message = f"{name} is not 0, but within 10^-{decimals} of it. {advice} the numbers."
            yield Finding("below-tolerance", message, ("decimals",))
