"""Evaluates a net of weighted units at one point, with exact numbers."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from grader.api import Line
from grader.toolkit.linear.rational import Rational
from grader.toolkit.threshold.net import Net
from grader.toolkit.threshold.unit import ThresholdUnit, compute_activation, format_arithmetic

type WeightedNet = Net[ThresholdUnit]


class ForwardPass(Struct, frozen=True):
    """The sum of each reachable unit, and the value of each input and unit.

    The pass stops at a sum that `at_zero` forbids. `last_unit` is that unit, or else the output.
    """

    net: WeightedNet
    at_zero: str
    sums: Mapping[str, Rational]
    values: Mapping[str, Rational]
    last_unit: str

    @property
    def fired(self) -> bool | None:
        return compute_activation(self.sums[self.last_unit], self.at_zero)

    def format_arithmetic(self, name: str) -> str:
        """Format the computation of the sum of the unit `name`."""
        unit = self.net.units[name]
        pairs = [(w, self.values[source]) for source, w in zip(unit.inputs, unit.weights, strict=True) if w]
        return format_arithmetic(pairs, unit.bias, self.sums[name])


def run_forward_pass(
    net: WeightedNet, x: Sequence[Rational], at_zero: str, encoding: tuple[int, int]
) -> ForwardPass:
    """Evaluate `net` at `x`. `encoding` is the output of a unit that is off, and of one that fires."""
    values = dict(zip(net.inputs, x, strict=True))
    sums = {}
    for name, unit in net.reachable_units.items():
        sums[name] = unit.compute_sum([values.get(source, 0) for source in unit.inputs])
        fired = compute_activation(sums[name], at_zero)
        if fired is None:
            break
        values[name] = encoding[fired]
    return ForwardPass(net, at_zero, sums, values, name)


def list_first_layer_lines(net: WeightedNet) -> list[Line]:
    """Return the line of each unit in the first layer of a net with two inputs."""
    lines = []
    for name, unit in net.reachable_units.items():
        if net.layer[name] == 1 and net.sources[name]:
            weight_by_name = dict(zip(unit.inputs, unit.weights, strict=True))
            weights = tuple(weight_by_name.get(source, 0) for source in net.inputs)
            lines.append(ThresholdUnit(tuple(net.inputs), weights, unit.bias).to_line(name))
    return lines
