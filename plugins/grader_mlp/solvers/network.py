"""A feed-forward network, and its forward pass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from msgspec import Struct

from grader.toolkit.algebra.evaluation import Real
from grader.toolkit.algebra.rounding import is_within_decimals
from grader_mlp.solvers.activations import SOFTMAX, apply_activation, apply_softmax

type Values = Mapping[str, Fraction]
"""A number for each name."""


class Unit(Struct, frozen=True):
    """`weights` has one entry for each edge. An edge of weight 0 still has a gradient."""

    weights: Values
    bias: Fraction
    activation: str

    @property
    def sources(self) -> list[str]:
        return list(self.weights)

    def compute_sum(self, values: Values) -> Fraction:
        """Return the weighted sum of the `values` of the sources, plus the bias."""
        return sum((weight * values[source] for source, weight in self.weights.items()), self.bias)


class ForwardPass(Struct, frozen=True):
    """The sum of each unit, and the value of each input and unit."""

    sums: Values
    values: Values
    is_exact: bool


@dataclass(frozen=True)
class Network:
    """`units` are in topological order, with softmax units last."""

    inputs: Sequence[str]
    units: Mapping[str, Unit]
    outputs: Sequence[str]

    @property
    def has_softmax(self) -> bool:
        return self.units[self.outputs[0]].activation == SOFTMAX

    @cached_property
    def successors(self) -> Mapping[str, Sequence[str]]:
        """The units that read each input and unit."""
        successors: dict[str, list[str]] = {name: [] for name in (*self.inputs, *self.units)}
        for name, unit in self.units.items():
            for source in unit.weights:
                successors[source].append(name)
        return successors

    def compute_output(self, name: str, values: Values) -> Real:
        """Return the output of the unit `name` from the `values` of the inputs and the earlier units."""
        unit = self.units[name]
        if unit.activation != SOFTMAX:
            return apply_activation(unit.activation, unit.compute_sum(values))
        return self._compute_softmax(values)[name]

    def _compute_softmax(self, values: Values) -> dict[str, Real]:
        sums = tuple(self.units[name].compute_sum(values) for name in self.outputs)
        return dict(zip(self.outputs, apply_softmax(sums), strict=True))

    def follow_output(self, name: str, values: Values, decimals: int | None) -> Fraction:
        """Like `compute_output`, for a student's `values`, in which earlier softmax outputs may be wrong.

        Softmax outputs add up to 1, so the later ones share what the wrong ones leave.
        """
        if self.units[name].activation != SOFTMAX:
            return self.compute_output(name, values).value
        outputs = self._compute_softmax(values)
        output, earlier = outputs[name].value, {k: y.value for k, y in outputs.items() if k in values}
        if all(is_within_decimals(values[k], y, decimals) for k, y in earlier.items()):
            return output
        return output * (1 - sum(values[k] for k in earlier)) / (1 - sum(earlier.values()))

    def is_remainder(self, name: str) -> bool:
        """Return True if `name` is the last softmax unit, whose output is 1 less those of the others."""
        return self.has_softmax and name == list(self.units)[-1]

    def run_forward_pass(self, x: Values) -> ForwardPass:
        """Evaluate each unit at the inputs `x`."""
        sums, values, is_exact = {}, dict(x), True
        for name, unit in self.units.items():
            output = self.compute_output(name, values)
            sums[name], values[name] = unit.compute_sum(values), output.value
            is_exact &= output.is_exact
        return ForwardPass(sums, values, is_exact)
