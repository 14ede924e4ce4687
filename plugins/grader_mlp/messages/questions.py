"""The questions, with the conventions that they are graded by."""

from collections.abc import Mapping, Sequence

from grader.api import Block, Bullets, Grid, Math, Message, join_sentences, listing, show_number, typeset
from grader.toolkit.algebra.formatting import format_sum
from grader.toolkit.algebra.terms import Term, list_subterms
from grader.toolkit.algebra.typesetting import typeset_term
from grader.toolkit.tables.tolerance import Tolerance
from grader_mlp.messages.drawings import draw_network
from grader_mlp.solvers.backprop import GRADIENTS, OUTPUTS, UPDATED, TrainingStep
from grader_mlp.solvers.descent import Descent
from grader_mlp.solvers.network import Network, Values

FORWARD_TABLE = Message("One row for each example, with the output of each unit.")
DESCENT_TABLE = Message("One row for each step, from step 1, with each variable after that step.")
BACKPROP_FIELDS = {
    OUTPUTS: Message("The output of each unit in the forward pass, hidden units included."),
    GRADIENTS: Message("For each unit, the derivative of E by each of its weights and by its bias."),
    UPDATED: Message("For each unit, its weights and its bias after the update."),
}
BACKPROP_LABELS = {
    OUTPUTS: Message("outputs"),
    GRADIENTS: Message("gradients"),
    UPDATED: Message("updated weights"),
}

_DEFINITIONS: Mapping[str, str] = {
    "step": Message("step(z) is 1 if z ≥ 0, and 0 otherwise."),
    "linear": Math("linear(z) = z", r"\operatorname{linear}(z) = z"),
    "relu": Math("relu(z) = max(0, z)", r"\operatorname{relu}(z) = \max(0, z)"),
    "sigmoid": Math("sigmoid(z) = 1/(1 + e^−z)", r"\operatorname{sigmoid}(z) = 1/(1 + e^{-z})"),
    "tanh": Math("tanh(z) = (e^z − e^−z)/(e^z + e^−z)", r"\tanh(z) = (e^z - e^{-z})/(e^z + e^{-z})"),
    "softmax": Message(
        "softmax(z) is {formula}, where k runs over the output units.",
        formula=Math("e^z / Σ e^z_k", r"e^{z} / \sum_k e^{z_k}"),
    ),
}
_LOSSES = {
    "half_squared": Math("E = ½·Σ (y − t)²", r"E = \tfrac{1}{2} \sum (y - t)^2"),
    "squared": Math("E = Σ (y − t)²", r"E = \sum (y - t)^2"),
    "cross_entropy": Math("E = −Σ (t·ln y + (1 − t)·ln(1 − y))", r"E = -\sum (t \ln y + (1 - t) \ln(1 - y))"),
}
_SOFTMAX_CROSS_ENTROPY = Math("E = −Σ t·ln y", r"E = -\sum t \ln y")
_UNWRITTEN_VALUES = Message("Do not round the values that you use but do not write in your answer.")


def list_assignments(values: Values) -> str:
    """Return a list such as `x1 = 1 and x2 = 0.5`."""
    items = [typeset(f"{name} = {show_number(value)}") for name, value in values.items()]
    return listing(items, max_count=len(items))


def typeset_equation(name: Math, term: Term) -> Math:
    """Return `name = term`."""
    value = typeset_term(term)
    return Math(f"{name} = {value}", f"{name.latex} = {value.latex}")


def describe_forward(
    network: Network, points: Mapping[str, Values], columns: Sequence[str], tolerance: Tolerance
) -> list[Block]:
    """Return the question of mlp/forward."""
    task = Message(
        "For each example, compute the output of {units} in this network.",
        units=listing(map(typeset, columns), max_count=len(columns)),
    )
    rows = [[name, *map(show_number, x.values())] for name, x in points.items()]
    rounding = _describe_rounding(tolerance, is_all_written=len(columns) == len(network.units))
    return [
        task,
        *_describe_network(network),
        Grid([Message("example"), *map(typeset, network.inputs)], rows),
        Bullets([*_list_definitions(network), rounding]),
    ]


def describe_backprop(step: TrainingStep, fields: Sequence[str], tolerance: Tolerance) -> list[Block]:
    """Return the question of mlp/backprop."""
    network = step.network
    task = Message(
        "Apply backpropagation to this network. The input is {inputs}. The target t is {targets}.",
        inputs=list_assignments(step.x),
        targets=listing(
            [Message("{value} for {unit}", value=t, unit=typeset(name)) for name, t in step.targets.items()],
            max_count=len(step.targets),
        ),
    )
    is_softmax_loss = network.has_softmax and step.loss == "cross_entropy"
    loss = _SOFTMAX_CROSS_ENTROPY if is_softmax_loss else _LOSSES[step.loss]
    rules = [
        *_list_definitions(network),
        Message("The loss is {loss}, summed over the output units. Here y is a unit's output.", loss=loss),
    ]
    if any(unit.activation == "relu" for unit in network.units.values()):
        rules.append(Message("The derivative of relu at 0 is 0."))
    if OUTPUTS in fields:
        rules.append(Message("Give the output of every unit."))
    if GRADIENTS in fields:
        gradient = Math("∂E/∂w", r"\partial E / \partial w")
        rules.append(Message("Give the gradient {gradient} for every weight and bias w.", gradient=gradient))
    if UPDATED in fields:
        rules.append(
            Message(
                "Give every weight and bias after one update {rule}, with {rate}. "
                "Compute all gradients before you change any weight.",
                rule=Math("w ← w − η·∂E/∂w", r"w \gets w - \eta\, \partial E / \partial w"),
                rate=list_assignments({"η": step.rate}),
            )
        )
    is_all_written = OUTPUTS in fields and (GRADIENTS in fields or UPDATED not in fields)
    rules.append(_describe_rounding(tolerance, is_all_written=is_all_written))
    return [task, *_describe_network(network), Bullets(rules)]


def describe_descent(descent: Descent, tolerance: Tolerance) -> list[Block]:
    """Return the question of mlp/descent."""
    name = next(iter(descent.start))
    symbol = typeset(name).latex
    rule = Math(
        f"{name} ← {name} − η·∂f/∂{name}", rf"{symbol} \gets {symbol} - \eta\, \partial f / \partial {symbol}"
    )
    rules: list[str] = [
        Message(
            "Each step is {rule}, with {rate}. The number of steps is {count}.",
            rule=rule,
            rate=list_assignments({"η": descent.rate}),
            count=descent.step_count,
        )
    ]
    if len(descent.start) > 1:
        rules.append(Message("Update all variables in this way, with the derivatives at the previous point."))
    operators = {term.operator for term in list_subterms(descent.f)}
    if operators & {"abs", "relu", "sign"}:
        rules.append(Message("At 0, the derivatives of abs, relu and sign are 0."))
    if operators & {"min", "max"}:
        rules.append(Message("If the arguments of min or max are equal, use the derivative of the second."))
    return [
        Message(
            "Apply gradient descent to this function. Start at {start}.",
            start=list_assignments(descent.start),
        ),
        typeset_equation(typeset("f"), descent.f),
        Bullets([*rules, tolerance.describe()]),
    ]


def _describe_network(network: Network) -> list[Block]:
    rows = []
    for name, unit in network.units.items():
        terms = [(weight, f"·{source}") for source, weight in unit.weights.items()]
        rows.append([typeset(name), typeset(format_sum([*terms, (unit.bias, "")])), unit.activation])
    caption = Message("The network. Each edge shows its weight, and each unit its bias.")
    headings = [Message("unit"), Message("weighted sum z, with the bias"), Message("activation")]
    return [*draw_network(network, caption), Grid(headings, rows)]


def _list_definitions(network: Network) -> list[str]:
    activations = dict.fromkeys(unit.activation for unit in network.units.values())
    return [_DEFINITIONS[activation] for activation in activations]


def _describe_rounding(tolerance: Tolerance, *, is_all_written: bool) -> str:
    if is_all_written or tolerance.decimals is None:
        return tolerance.describe()
    return join_sentences(tolerance.describe(), _UNWRITTEN_VALUES)
