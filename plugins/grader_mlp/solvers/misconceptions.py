"""The values that the usual mistakes produce, each with the code of its finding."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from grader_mlp.solvers.activations import SOFTMAX, apply_activation
from grader_mlp.solvers.backprop import GRADIENTS, OUTPUTS, UPDATED, Cell, State, TrainingStep
from grader_mlp.solvers.descent import Descent
from grader_mlp.solvers.network import Unit, Values

type Mistakes = Iterator[tuple[str, Fraction]]


def list_output_mistakes(unit: Unit, values: Values) -> Mistakes:
    """Yield wrong outputs of `unit`, from the `values` of its sources."""
    z = unit.compute_sum(values)
    if unit.activation == "step" and z == 0:
        yield "step-at-zero", Fraction(0)
    # Any wrong 0 or 1 would match one of the other mistakes by chance.
    if unit.activation == "step" and z in (0, 1):
        return
    yield "missing-activation", z
    if unit.activation not in (SOFTMAX, "step"):
        with suppress(ArithmeticError):
            yield "missing-bias", apply_activation(unit.activation, z - unit.bias).value
            yield "bias-subtracted", apply_activation(unit.activation, z - 2 * unit.bias).value


def list_backprop_mistakes(step: TrainingStep, cell: Cell, state: State, *, has_gradient: bool) -> Mistakes:
    """Yield wrong values of `cell`. `has_gradient` is True if the answer shows the gradient of `cell`."""
    if cell.field == OUTPUTS:
        yield from list_output_mistakes(step.network.units[cell.unit], state.outputs)
    elif cell.field != UPDATED:
        yield from _list_gradient_mistakes(step, cell, state)
    else:
        gradient_cell, parameter = cell._replace(field=GRADIENTS), step.get_parameter(cell)
        gradient = state.gradients[cell.unit, cell.source]
        if not has_gradient:
            gradient = step.compute_cell(gradient_cell, state)
        yield "ascent", parameter + step.rate * gradient
        yield "missing-rate", parameter - gradient
        if not has_gradient:
            for code, value in _list_gradient_mistakes(step, gradient_cell, state):
                yield code, parameter - step.rate * value


def _list_gradient_mistakes(step: TrainingStep, cell: Cell, state: State) -> Mistakes:
    name, gradient = cell.unit, step.compute_cell(cell, state)
    yield "wrong-sign", -gradient
    if cell.source is not None:
        yield "missing-input", state.gradients[name, None]
        return
    successor_sum = step.sum_successor_deltas(name, state)
    yield "missing-derivative", step.compute_loss_derivative(name, state) + successor_sum
    if name in step.targets and step.loss != "cross_entropy":
        yield "loss-factor", gradient / 2 if step.loss == "squared" else gradient * 2
    squares = sum(state.gradients[k, None] ** 2 for k in step.network.successors[name])
    # Each weight w is replaced by w − η·δ·y.
    updated_sum = successor_sum - step.rate * state.outputs[name] * squares
    yield "updated-weights-used", step.compute_delta(name, state, updated_sum)


def list_descent_mistakes(descent: Descent, name: str, previous: Values, row: Values) -> Mistakes:
    """Yield wrong values of the variable `name` after a step from `previous`. `row` has the new values."""
    x, earlier_names = previous[name], list(previous)[: list(previous).index(name)]
    yield "unchanged-value", x
    with suppress(ArithmeticError):
        change = descent.update_variable(name, previous).value - x
        yield "ascent", x - change
        yield "missing-rate", x + change / descent.rate
        yield "old-gradient", x + descent.points[1][name] - descent.start[name]
        mixed = {**previous, **{other: row[other] for other in earlier_names}}
        yield "sequential-update", descent.update_variable(name, mixed).value
        yield "function-value-used", x - descent.rate * descent.evaluate_function(previous)
