"""One step of backpropagation, as a formula for each value that a student writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from grader_mlp.solvers.activations import compute_derivative
from grader_mlp.solvers.network import ForwardPass, Network, Values

FIELDS = OUTPUTS, GRADIENTS, UPDATED = "outputs", "gradients", "updated"
LOSSES = ("half_squared", "squared", "cross_entropy")

# Irrational terms that cancel leave a remainder after their 50 digits.
_MAX_REMAINDER = Fraction(1, 10**50)


class Cell(NamedTuple):
    """One number of an answer. Without `source`, it belongs to the output or the bias of `unit`."""

    field: str
    unit: str
    source: str | None = None


class State(NamedTuple):
    """The values so far. The gradient of a unit's bias is also its delta, ∂E/∂z."""

    outputs: dict[str, Fraction]
    gradients: dict[tuple[str, str | None], Fraction]

    def store_value(self, cell: Cell, value: Fraction) -> None:
        """Make `value` available to the later cells."""
        if cell.field == OUTPUTS:
            self.outputs[cell.unit] = value
        elif cell.field == GRADIENTS:
            self.gradients[cell.unit, cell.source] = value


@dataclass(frozen=True)
class TrainingStep:
    """The inputs `x` and the `targets` of the output units. `rate` is 0 if the problem has none."""

    network: Network
    x: Values
    targets: Values
    loss: str
    rate: Fraction

    @cached_property
    def forward_pass(self) -> ForwardPass:
        return self.network.run_forward_pass(self.x)

    @cached_property
    def cells(self) -> Sequence[Cell]:
        """All cells, in the order of calculation."""
        units = self.network.units
        return [Cell(OUTPUTS, name) for name in units] + [
            Cell(field, name, source)
            for name in reversed(list(units))
            for source in (None, *units[name].weights)
            for field in (GRADIENTS, UPDATED)
        ]

    @cached_property
    def reference(self) -> Mapping[Cell, Fraction]:
        """The true value of each cell."""
        state, values = State(dict(self.x), {}), {}
        for cell in self.cells:
            value = self.compute_cell(cell, state)
            values[cell] = value if abs(value) > _MAX_REMAINDER else Fraction(0)
            state.store_value(cell, values[cell])
        return values

    def get_parameter(self, cell: Cell) -> Fraction:
        """Return the weight or the bias of `cell` before the update."""
        unit = self.network.units[cell.unit]
        return unit.bias if cell.source is None else unit.weights[cell.source]

    def compute_cell(self, cell: Cell, state: State) -> Fraction:
        """Return the value of `cell` that follows from `state`."""
        if cell.field == OUTPUTS:
            return self.network.compute_output(cell.unit, state.outputs).value
        if cell.field == UPDATED:
            return self.get_parameter(cell) - self.rate * state.gradients[cell.unit, cell.source]
        if cell.source is None:
            return self.compute_delta(cell.unit, state, self.sum_successor_deltas(cell.unit, state))
        return state.gradients[cell.unit, None] * state.outputs[cell.source]

    def sum_successor_deltas(self, name: str, state: State) -> Fraction:
        """Return Σ w·δ over the units that read the unit `name`."""
        units, successors = self.network.units, self.network.successors[name]
        return sum((units[k].weights[name] * state.gradients[k, None] for k in successors), Fraction(0))

    def compute_loss_derivative(self, name: str, state: State) -> Fraction:
        """Return ∂E/∂y of a squared loss, without the paths through later units."""
        if name not in self.targets:
            return Fraction(0)
        return (2 if self.loss == "squared" else 1) * (state.outputs[name] - self.targets[name])

    def compute_mean_loss_derivative(self, state: State) -> Fraction:
        """Return Σ y·∂E/∂y over the outputs, through which softmax couples their deltas."""
        return sum(
            (state.outputs[k] * self.compute_loss_derivative(k, state) for k in self.targets), Fraction(0)
        )

    def compute_delta(self, name: str, state: State, successor_sum: Fraction) -> Fraction:
        """Return ∂E/∂z of the unit `name`, given the result of `sum_successor_deltas`."""
        y = state.outputs[name]
        derivative = compute_derivative(self.network.units[name].activation, y)
        if name in self.targets and self.loss == "cross_entropy":
            return y - self.targets[name] + derivative * successor_sum
        if name in self.targets and self.network.has_softmax:
            return y * (self.compute_loss_derivative(name, state) - self.compute_mean_loss_derivative(state))
        return derivative * (self.compute_loss_derivative(name, state) + successor_sum)
