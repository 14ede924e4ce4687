"""The worked solutions of the forward pass and of backpropagation."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from grader.api import Block, Bullets, Grid, Math, Message, NumericText, show_number, typeset
from grader.toolkit.algebra.formatting import format_factor, format_sum
from grader.toolkit.algebra.rounding import round_to_decimals
from grader.toolkit.threshold.unit import format_arithmetic
from grader_mlp.messages.drawings import draw_network
from grader_mlp.messages.findings import name_parameter
from grader_mlp.solvers.activations import compute_derivative
from grader_mlp.solvers.backprop import GRADIENTS, OUTPUTS, UPDATED, Cell, State, TrainingStep
from grader_mlp.solvers.network import ForwardPass, Network, Values

ROUNDING_NOTE = Message("The numbers here are rounded, but each was computed from unrounded values.")

_MAX_EXPLAINED_POINTS = 4
_DERIVATIVES = {"sigmoid": "y·(1 − y)", "tanh": "1 − y^2", "linear": "1"}


def explain_forward(network: Network, passes: Mapping[str, ForwardPass], decimals: int | None) -> list[Block]:
    """Return the arithmetic for the first examples, and the drawing for the very first."""
    blocks: list[Block] = [ROUNDING_NOTE] if decimals else []
    for index, (name, forward) in enumerate(list(passes.items())[:_MAX_EXPLAINED_POINTS]):
        blocks.append(_tabulate_pass(network, forward, decimals, Message("Example {name}.", name=name)))
        if index == 0:
            caption = Message("The network with its values for example {name}.", name=name)
            blocks += draw_network(network, caption, _show_values(forward.values, decimals))
    return blocks


def explain_backprop(step: TrainingStep, fields: Sequence[str], decimals: int | None) -> list[Block]:
    """Return the forward pass, the deltas, the gradients and, if `fields` has them, the updates."""
    network, forward = step.network, step.forward_pass
    deltas = {name: step.reference[Cell(GRADIENTS, name)] for name in network.units}
    return [
        *([ROUNDING_NOTE] if decimals else []),
        _tabulate_pass(network, forward, decimals, Message("The forward pass.")),
        *draw_network(
            network, Message("The network with its values."), _show_values(forward.values, decimals)
        ),
        Message(
            "The delta of a unit is {delta}. Compute it for the output units first, and then go backwards.",
            delta=Math("δ = ∂E/∂z", r"\delta = \partial E / \partial z"),
        ),
        Bullets(_list_delta_rules(step)),
        _tabulate_deltas(step, deltas, decimals),
        *draw_network(
            network, Message("The network with its deltas."), _show_values(deltas, decimals), prefix="δ "
        ),
        _tabulate_gradients(step, decimals, has_updates=UPDATED in fields),
    ]


def _show_values(values: Values, decimals: int | None) -> dict[str, str]:
    return {name: show_number(round_to_decimals(value, decimals)) for name, value in values.items()}


def _tabulate_pass(network: Network, forward: ForwardPass, decimals: int | None, caption: str) -> Grid:
    values = {
        name: value if name in network.inputs else round_to_decimals(value, decimals)
        for name, value in forward.values.items()
    }
    rows = []
    for name, unit in network.units.items():
        pairs = [(weight, values[source]) for source, weight in unit.weights.items()]
        arithmetic = format_arithmetic(pairs, unit.bias, round_to_decimals(forward.sums[name], decimals))
        rows.append([typeset(name), arithmetic, unit.activation, show_number(values[name])])
    headings = [Message("unit"), Message("weighted sum z"), Message("activation"), Message("output")]
    return Grid(headings, rows, caption=caption)


def _list_delta_rules(step: TrainingStep) -> list[str]:
    error = "2·(y − t)" if step.loss == "squared" else "(y − t)"
    if step.loss == "cross_entropy":
        output_rule = Math("δ = y − t", r"\delta = y - t")
    elif step.network.has_softmax:
        output_rule = typeset(f"δ = y·({error} − Σ y_k·{error.replace('y', 'y_k').replace('t', 't_k')})")
    else:
        output_rule = typeset(f"δ = f′(z)·{error}")
    rules: list[str] = [
        Message("For an output unit, {rule}.", rule=output_rule),
        Message(
            "The units k that read a unit contribute {rule} to its delta. Here w is the weight of each edge.",
            rule=Math("f′(z)·Σ w·δ_k", r"f'(z) \sum_k w\, \delta_k"),
        ),
    ]
    for activation in dict.fromkeys(unit.activation for unit in step.network.units.values()):
        if activation in _DERIVATIVES:
            rule = typeset(f"f′(z) = {_DERIVATIVES[activation]}")
            rules.append(Message("For {activation}, {rule}.", activation=activation, rule=rule))
        elif activation == "relu":
            rules.append(Message("For relu, f′(z) is 1 if z > 0, and 0 otherwise."))
    return rules


def _tabulate_deltas(step: TrainingStep, deltas: Values, decimals: int | None) -> Grid:
    rows = [
        [typeset(name), _format_delta(step, name, deltas, decimals), text]
        for name, text in reversed(_show_values(deltas, decimals).items())
    ]
    return Grid([Message("unit"), Message("calculation"), typeset("δ")], rows, caption=Message("The deltas."))


def _format_delta(step: TrainingStep, name: str, deltas: Values, decimals: int | None) -> str:
    def format_value(value: Fraction) -> str:
        return format_factor(round_to_decimals(value, decimals))

    network, values = step.network, step.forward_pass.values
    y, summands = values[name], []
    derivative = format_value(compute_derivative(network.units[name].activation, y))
    if name in step.targets:
        error = f"({format_value(y)} − {format_factor(step.targets[name])})"
        scaled_error = f"2·{error}" if step.loss == "squared" else error
        if step.loss == "cross_entropy":
            summands.append(error)
        elif network.has_softmax:
            mean = step.compute_mean_loss_derivative(State(dict(values), {}))
            summands.append(f"{format_value(y)}·({scaled_error} − {format_value(mean)})")
        else:
            summands.append(f"{derivative}·{scaled_error}")
    if terms := [
        (network.units[k].weights[name], f"·{format_value(deltas[k])}") for k in network.successors[name]
    ]:
        summands.append(f"{derivative}·({format_sum(terms)})")
    return NumericText(" + ".join(summands) or "0")


def _tabulate_gradients(step: TrainingStep, decimals: int | None, *, has_updates: bool) -> Grid:
    def get_value(cell: Cell) -> Fraction:
        return round_to_decimals(step.reference[cell], decimals)

    rows = []
    for cell in step.cells:
        if cell.field != GRADIENTS:
            continue
        gradient = show_number(get_value(cell))
        if source := cell.source:
            value = step.x[source] if source in step.x else get_value(Cell(OUTPUTS, source))
            gradient = NumericText(
                f"{show_number(get_value(cell._replace(source=None)))}·{format_factor(value)} = {gradient}"
            )
        update = [step.get_parameter(cell), get_value(cell._replace(field=UPDATED))] if has_updates else []
        rows.append([name_parameter(cell), gradient, *map(show_number, update)])
    headings = [Message("parameter"), Message("gradient")]
    headings += [Message("old value"), Message("new value")] if has_updates else []
    caption = Message("A bias has the gradient δ. For a weight, multiply δ by the value of its source.")
    return Grid(headings, rows, caption=caption)
