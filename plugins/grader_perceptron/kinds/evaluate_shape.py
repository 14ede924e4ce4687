"""How the problem of perceptron/evaluate is written in a sheet. The errors are for staff."""

from collections.abc import Mapping, Sequence
from copy import replace
from typing import Any

from grader.api import Choice, ListOf, Text, Unreadable, listing
from grader.toolkit.algebra.expression import Expression, parse_expression
from grader.toolkit.boolean.target import make_input_names
from grader.toolkit.boolean.target_shape import INPUTS, VALUES
from grader.toolkit.tables.points import POINTS
from grader.toolkit.tables.tolerance import DECIMALS
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.unit_shape import AT_ZERO, make_unit_shape
lazy from grader_perceptron.solvers.evaluate import Classifier

FIELDS = {
    "unit": make_unit_shape().optional(
        None, "The unit, such as {weights: [2, 1], bias: -5}. Give this or `g`."
    ),
    "g": Text().optional(None, "A polynomial in the inputs, such as `x1^2 + 2 x1 x2 - 3`."),
    "points": POINTS,
    "inputs": INPUTS.optional(None, "The inputs' names in order: those of the unit, or x1, x2, …"),
    "values": replace(VALUES, default=(0, 1), doc="The outputs for off and on: [0, 1] or [-1, 1]."),
    "at_zero": AT_ZERO,
    "columns": ListOf(Choice("example", "sum", "output"), least=1).optional(
        ("example", "sum", "output"), "The columns to fill in. `example` is always included."
    ),
    "decimals": DECIMALS,
}


def make_classifier(given: Mapping[str, Any]) -> Classifier:
    """Build the classifier from the values of `FIELDS`, or raise `Unreadable`."""
    unit = given["unit"]
    if (unit is None) == (given["g"] is None):
        raise Unreadable("Give exactly one of `unit` and `g`.", code="no-target")
    inputs = given["inputs"] or (unit.inputs if unit else make_input_names(len(given["points"][0]["x"])))
    function = _order_weights(unit, inputs) if unit else _parse_polynomial(given["g"], inputs)
    return Classifier(function, inputs, given["at_zero"], given["values"])


def _order_weights(unit: ThresholdUnit, inputs: tuple[str, ...]) -> ThresholdUnit:
    if set(unit.inputs) == set(inputs):
        weights = dict(zip(unit.inputs, unit.weights, strict=True))
        return replace(unit, inputs=inputs, weights=tuple(weights[name] for name in inputs))
    if unit.inputs == make_input_names(len(inputs)):
        return replace(unit, inputs=inputs)
    message = f"The unit has weights for {listing(unit.inputs)}, but the inputs are {listing(inputs)}."
    raise Unreadable(message, code="unknown-name", path=("unit", "weights"))


def _parse_polynomial(text: str, inputs: Sequence[str]) -> Expression:
    try:
        return parse_expression(text, inputs, "polynomial")
    except Unreadable as error:
        raise Unreadable(error.finding.message, code=error.finding.code, path=("g",)) from None
