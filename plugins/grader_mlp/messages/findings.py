"""Words the mistakes. A finding's message never has a right value."""

from collections.abc import Sequence
from fractions import Fraction

from grader.api import (
    Finding,
    Math,
    Message,
    PluralMessage,
    join_sentences,
    listing,
    quote_input,
    show_number,
    typeset,
)
from grader_mlp.solvers.backprop import GRADIENTS, OUTPUTS, UPDATED, Cell, TrainingStep

OUTPUT_CODES = {
    "missing-activation": "an output is the weighted sum, without the activation",
    "missing-bias": "a sum lacks the bias",
    "bias-subtracted": "the bias is subtracted from a sum",
}
_UPDATE_CODES = {
    "unchanged-value": "a value is not updated, although its gradient is not 0",
    "ascent": "an update adds the gradient",
    "missing-rate": "an update lacks the learning rate",
}
BACKPROP_CODES = _UPDATE_CODES | {
    "wrong-value": "a number follows neither from the question nor from the student's earlier numbers",
    "zero-gradient": "a gradient is 0, and the true one is not",
    "wrong-sign": "a gradient has the opposite sign",
    "missing-derivative": "a delta lacks the derivative of the activation",
    "updated-weights-used": "a hidden delta is computed from weights that are already updated",
    "loss-factor": "a delta is that of the squared loss with the other constant factor",
    "missing-input": "the gradient of a weight lacks the value of its source",
    "unsupported-values": "numbers that are easy to guess earn less, since much of the field is wrong",
}
DESCENT_CODES = _UPDATE_CODES | {
    "old-gradient": "a later step uses the gradient at the start",
    "sequential-update": "a partial derivative uses a variable that is already updated",
    "function-value-used": "a step uses the function's value in place of its derivative",
    "stopped-early": "the table has too few rows",
}

_EXPLANATIONS = {
    "missing-activation": Message("This is the weighted sum. Apply the activation function to it."),
    "missing-bias": Message("Your sum leaves out the bias."),
    "bias-subtracted": Message("Your sum subtracts the bias. Add it, with its sign."),
    "step-at-zero": Message("Check the rule for a sum of exactly 0."),
    "unchanged-value": Message("This is the value before the update, but its gradient is not 0."),
    "ascent": Message("You moved in the direction of the gradient. Gradient descent subtracts it."),
    "missing-rate": Message("Multiply the gradient by the learning rate before you subtract it."),
    "wrong-value": Message("It does not follow from the question and your earlier values."),
    "zero-gradient": Message("This gradient is not 0."),
    "wrong-sign": Message("Check the sign of the gradient. It points in the direction in which E increases."),
    "missing-derivative": Message("The derivative of the activation function is missing from the delta."),
    "updated-weights-used": Message(
        "You used weights that were already updated. Compute all gradients with the old weights."
    ),
    "loss-factor": Message("Check whether the loss in the question has the factor ½."),
    "missing-input": Message("Multiply the unit's delta by the value that enters through this weight."),
    "old-gradient": Message("You used the gradient at the start. Compute it again at each new point."),
    "sequential-update": Message(
        "You used a variable that was already updated. Compute all partial derivatives at the previous point."
    ),
    "function-value-used": Message("You used the value of the function. Use its derivative."),
}


def describe_mistake(code: str, name: str, written: Fraction) -> str:
    """Say that the value `written` for `name` is wrong, with the explanation of `code`."""
    verdict = Message("{name} = {value} is wrong.", name=name, value=written)
    return join_sentences(verdict, _EXPLANATIONS[code])


def name_parameter(cell: Cell) -> Math:
    """Return the symbol of the weight or the bias of `cell`."""
    unit = typeset(cell.unit).latex
    if cell.source is None:
        return Math(f"b({cell.unit})", f"b({unit})")
    return Math(f"w({cell.source}→{cell.unit})", rf"w({typeset(cell.source).latex} \to {unit})")


def name_cell(cell: Cell) -> Math:
    """Return the symbol of `cell`."""
    if cell.field == OUTPUTS:
        return typeset(cell.unit)
    parameter = name_parameter(cell)
    if cell.field == UPDATED:
        return parameter
    return Math(f"∂E/∂{parameter}", rf"\partial E / \partial {parameter.latex}")


def describe_wrong_cells(code: str, cells: Sequence[Cell], written: Fraction) -> str:
    """Explain the mistake `code` in the first of `cells`, whose value is `written`, and list the others."""
    first, *others = cells
    message = describe_mistake(code, name_cell(first), written)
    if not others:
        return message
    addition = PluralMessage(
        "The same holds for {names}.",
        "The same holds for each of {names}.",
        count=len(others),
        names=listing(map(name_cell, others), max_count=6),
    )
    return join_sentences(message, addition)


def describe_formula(step: TrainingStep, cell: Cell) -> str:
    """Say how `cell` follows from the earlier values."""
    name, unit = name_cell(cell), typeset(cell.unit)
    if cell.field == OUTPUTS:
        return Message("To get {unit}, apply its activation function to its weighted sum.", unit=unit)
    if cell.field == UPDATED:
        gradient = name_cell(cell._replace(field=GRADIENTS))
        return Message("To update {name}, subtract η times {gradient}.", name=name, gradient=gradient)
    if cell.source is not None:
        return Message(
            "{name} is the delta of {unit} times the value of {source}.",
            name=name,
            unit=unit,
            source=typeset(cell.source),
        )
    if cell.unit in step.targets:
        return Message(
            "{name} is the delta of {unit}: the derivative of E by its weighted sum.", name=name, unit=unit
        )
    return Message(
        "{name} is the delta of {unit}. Multiply the delta of each unit that reads {unit} by the weight of "
        "that edge, add the products, and multiply by the derivative of the activation function.",
        name=name,
        unit=unit,
    )


def reveal_value(cell: Cell, value: Fraction) -> str:
    """Return the spoiler with the `value` that was due in `cell`."""
    return Message("Here {name} should be {value}.", name=name_cell(cell), value=show_number(value))


def describe_weight_count(sources: Sequence[str]) -> str:
    """Return the error for a list of weights with the wrong length."""
    return Message("Give one weight for each of {names}.", names=listing(map(quote_input, sources)))


def report_unsupported_values(field: str) -> Finding:
    """Return the finding for a `field` whose guessable numbers earn less."""
    message = Message(
        "Some of your valid numbers in `{field}` are easy to guess. Your errors reduce their marks too.",
        field=field,
    )
    return Finding("unsupported-values", message, (field,))


def report_constant_table() -> Finding:
    """Return the finding for a wrong table that repeats the same numbers."""
    message = Message("Your table only repeats the same numbers, so it earns no marks.")
    return Finding("constant-table", message, ("table",))
