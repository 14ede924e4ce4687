"""What a student reads about units and nets: goals, conventions, sums and diagrams."""

from collections.abc import Mapping

from grader.api import Block, Edge, Frame, Grid, Message, NetInputs, join_sentences, quote_input, show_number
from grader.toolkit.boolean.target import Example, TargetFunction, TargetSource
from grader.toolkit.linear.rational import Rational
from grader.toolkit.threshold.net import MAX_DRAWN_UNITS
from grader.toolkit.threshold.unit import ThresholdUnit, compute_activation
from grader.toolkit.threshold.weighted_net import ForwardPass, WeightedNet, run_forward_pass
lazy from grader.toolkit.boolean.messages import describe_expected_output, introduce_row

AT_ZERO_RULES = {
    "positive": Message("A sum of exactly 0 makes a unit fire."),
    "negative": Message("A sum of exactly 0 leaves a unit off."),
    "mistake": Message("A sum of exactly 0 is never allowed."),
}
UNIT_GOALS: Mapping[TargetSource, Message] = {
    "formula": Message("The unit must compute this formula."),
    "table": Message("The unit must compute this table."),
    "examples": Message("The unit must classify these examples."),
}
NET_GOALS: Mapping[TargetSource, Message] = {
    "formula": Message("The net must compute this formula."),
    "table": Message("The net must compute this table."),
    "examples": Message("The net must classify these examples."),
}


def describe_conventions(at_zero: str, values: tuple[int, int]) -> str:
    """Return the definition of a unit, for a question."""
    definition = Message(
        "A unit's sum is w·x + bias, which is w·x − threshold. Above 0 the unit fires and gives {on}; "
        "below 0 it stays off and gives {off}.",
        off=values[0],
        on=values[1],
    )
    return join_sentences(definition, AT_ZERO_RULES[at_zero])


def describe_activation(total: Rational, at_zero: str) -> Message:
    """Return the sentence that follows a sum of `total`."""
    fired = compute_activation(total, at_zero)
    if fired is None:
        return Message("A sum of exactly 0 is not allowed.")
    return Message("So the unit fires.") if fired else Message("So the unit stays off.")


def describe_mismatch(total: Rational, at_zero: str, expectation: str) -> str:
    """Return the sentences that follow a wrong sum. `expectation` is omitted if the sum is forbidden."""
    is_forbidden = compute_activation(total, at_zero) is None
    return join_sentences(describe_activation(total, at_zero), "" if is_forbidden else expectation)


def describe_wrong_sum(target: TargetFunction, row: Example, unit: ThresholdUnit, at_zero: str) -> str:
    """Name a `row` on which `unit` is wrong, and give the sum, the output and the expected output."""
    return join_sentences(
        introduce_row(target, row),
        Message("The sum is {arithmetic}.", arithmetic=unit.format_arithmetic(row.x)),
        describe_mismatch(unit.compute_sum(row.x), at_zero, describe_expected_output(target, row)),
    )


def describe_output(forward_pass: ForwardPass, expectation: str) -> str:
    """Give the last sum of a wrong `forward_pass`, then `describe_mismatch`."""
    name = forward_pass.last_unit
    parameters = {"name": quote_input(name), "arithmetic": forward_pass.format_arithmetic(name)}
    if name == forward_pass.net.output:
        message = Message("The output unit {name} has the sum {arithmetic}.", **parameters)
    else:
        message = Message("The unit {name} has the sum {arithmetic}.", **parameters)
    return join_sentences(
        message, describe_mismatch(forward_pass.sums[name], forward_pass.at_zero, expectation)
    )


def simulate_net(net: WeightedNet, inputs: NetInputs, at_zero: str, values: tuple[int, int]) -> list[Frame]:
    """Return the forward pass on `inputs` for the net editor, with its last sum as the caption."""
    forward_pass = run_forward_pass(net, [inputs[0][name] for name in net.inputs], at_zero, values)
    return [Frame(describe_output(forward_pass, ""), values=forward_pass.values)]


def build_forward_pass_blocks(forward_pass: ForwardPass) -> list[Block]:
    """Return a table of the sums and a diagram with the values, or [] for a large net."""
    if len(forward_pass.sums) > MAX_DRAWN_UNITS:
        return []
    values = {name: show_number(value) for name, value in forward_pass.values.items()}
    diagram = build_net_diagram(
        forward_pass.net, Message("Your net, with the value of each unit here."), forward_pass.values
    )
    if len(forward_pass.sums) == 1:
        return diagram
    forbidden = Message("not allowed")
    rows = [
        [name, forward_pass.format_arithmetic(name), values.get(name, forbidden)]
        for name in forward_pass.sums
    ]
    return [Grid([Message("unit"), Message("sum"), Message("output")], rows, [(len(rows) - 1, 2)]), *diagram]


def build_net_diagram(
    net: WeightedNet, caption: str, values: Mapping[str, Rational] = frozendict()
) -> list[Block]:
    """Return a diagram with weights on the edges and thresholds in the units, or [] for a large net."""
    if not net.is_drawable:
        return []
    labels = {name: show_number(-unit.bias) for name, unit in net.reachable_units.items()}
    edges = [
        Edge(source, name, show_number(weight))
        for name, unit in net.reachable_units.items()
        for source, weight in zip(unit.inputs, unit.weights, strict=True)
        if weight
    ]
    legend = Message("The number in a unit is its threshold, which is −bias.")
    return [net.build_diagram(join_sentences(caption, legend), labels, edges, values)]
