"""Acyclic nets of McCulloch-Pitts units."""

from collections.abc import Mapping, Sequence

from grader.api import Budget, Message
from grader.toolkit.boolean.backend import ONE_ROW
from grader.toolkit.boolean.threshold_gates import make_unique_name
from grader.toolkit.threshold.integer_net import IntegerNet, IntegerUnit
from grader.toolkit.threshold.net import Net
from grader_mcp.solvers.unit import McpUnit, add_inverted_lines

type McpNet = Net[McpUnit]

_MAX_FORMULA_LENGTH = 1_000_000


def build_net(inputs: Sequence[str], units: Mapping[str, McpUnit], output: str | None = None) -> McpNet:
    """Return a net in which the negation of an input is another input, unless a unit has that name."""
    negations = [line for name in inputs if (line := f"not {name}") not in units]
    return Net([*inputs, *negations], units, output)


def build_single_unit_net(inputs: Sequence[str], unit: McpUnit) -> McpNet:
    """Return the net whose output is `unit`."""
    return build_net(inputs, {make_unique_name("y", inputs): unit})


def compile_net(net: McpNet, *, is_inhibition_absolute: bool = True) -> IntegerNet:
    """Convert `net` to weights. An inhibitory line outweighs all excitatory lines, or else counts as −1."""
    units = []
    for name, unit in net.reachable_units.items():
        weights, bias = dict(unit.excite), -unit.threshold
        inhibition_weight = sum(weights.values()) + 1 if is_inhibition_absolute else 1
        for line in unit.inhibit:
            weights[line] = weights.get(line, 0) - inhibition_weight
        for line in [line for line in weights if line.startswith("not ") and line not in net.units]:
            # w·(not x) = w − w·x
            weight, input_name = weights.pop(line), line.removeprefix("not ")
            weights[input_name] = weights.get(input_name, 0) - weight
            bias += weight
        sources = [line for line, weight in weights.items() if weight]
        units.append(IntegerUnit(name, sources, [weights[line] for line in sources], bias))
    return IntegerNet(units)


def evaluate_lines(net: McpNet, inputs: Mapping[str, int]) -> dict[str, int]:
    """Return the value, 0 or 1, of each line of `net` on `inputs`."""
    lines = add_inverted_lines(inputs)
    for name, unit in net.reachable_units.items():
        lines[name] = unit.build_function(ONE_ROW, lines)
    return lines


def format_as_formula(net: McpNet) -> str:
    """Return the formula of `net`, with each unit's formula substituted wherever the unit is read."""
    budget = Budget(_MAX_FORMULA_LENGTH, Message("Writing the net as a formula"))
    formulas = {line: line for line in net.inputs}
    for name, unit in net.reachable_units.items():
        inhibitors = [formulas[line] for line in unit.inhibit]
        budget.spend(sum(map(len, inhibitors)))
        budget.spend(sum(len(formulas[line]) * copies for line, copies in unit.excite.items() if copies))
        operands = [formulas[line] for line, copies in unit.excite.items() for _ in range(copies)]
        if 0 < unit.threshold <= len(operands):
            excitation = f"atleast({unit.threshold}, {', '.join(operands)})"
        else:
            excitation = "0" if unit.threshold else "1"
        formulas[name] = f"({' and not '.join([excitation, *inhibitors])})"
    return formulas[net.output][1:-1]
