"""Builds McCulloch-Pitts units and nets for a target. `inverted` allows lines such as `not x1`."""

from collections import Counter
from collections.abc import Sequence
from copy import replace

from grader.api import Budget
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.boolean.threshold_gates import Literal, ThresholdGate, convert_to_gates, make_unique_name
from grader.toolkit.threshold.fitting import fit_incrementally, fit_weights
from grader.toolkit.threshold.gate_circuits import Gates
from grader_mcp.solvers.feedforward import McpNet, build_net, build_single_unit_net, compile_net
from grader_mcp.solvers.unit import McpUnit


def find_single_unit(target: TargetFunction, *, inverted: bool) -> McpUnit | None:
    """Return a unit that computes `target`, or None if there is none."""
    inputs = target.inputs
    if target.formula and (unit := _merge_gates(convert_to_gates(target.formula, inputs), inverted=inverted)):
        return unit
    return fit_incrementally(
        target,
        lambda rows, budget: _fit_unit(rows, inputs, budget, inverted=inverted),
        lambda unit: compile_net(build_single_unit_net(inputs, unit)).find_wrong_row(target),
        max_listed_inputs=6,  # Each inhibitory line halves the rows that need weights.
    )


def insert_inverters(gates: Gates, inputs: Sequence[str], *, inverted: bool) -> Gates:
    """Add a gate for each negated input that a unit cannot read directly."""
    prefix = make_unique_name("n", inputs)
    inverters: Gates = {}
    rewired = dict(gates)
    for name, gate in gates.items():
        if _needs_inverters(gate, inverted=inverted):
            negations = [literal for literal in gate.literals if literal.negated]
            names = {literal: f"{prefix}{inputs.index(literal.name) + 1}" for literal in negations}
            inverters |= {inverter: ThresholdGate(1, [literal]) for literal, inverter in names.items()}
            literals = [Literal(names.get(literal, literal.name)) for literal in gate.literals]
            rewired[name] = ThresholdGate(gate.threshold, literals)
    return inverters | rewired


def convert_circuit(gates: Gates, inputs: Sequence[str], *, inverted: bool) -> McpNet:
    """Return the net with a unit for each of `gates`, which need no more inverters."""
    units = {}
    for name, gate in gates.items():
        # Only inputs have inverted lines.
        negates_gate = any(literal.negated and literal.name in gates for literal in gate.literals)
        units[name] = _convert_gate(gate, inverted=inverted and not negates_gate)
    return build_net(inputs, units)


def _needs_inverters(gate: ThresholdGate, *, inverted: bool) -> bool:
    # Only an AND can read its negated literals through inhibitory lines.
    is_and = gate.threshold == len(gate.literals)
    return not inverted and not is_and and any(literal.negated for literal in gate.literals)


def _convert_gate(gate: ThresholdGate, *, inverted: bool) -> McpUnit:
    inhibit = [] if inverted else [literal.name for literal in gate.literals if literal.negated]
    excite = Counter(str(literal) for literal in gate.literals if inverted or not literal.negated)
    return McpUnit(excite, tuple(dict.fromkeys(inhibit)), gate.threshold - len(inhibit))


def _merge_gates(gates: Gates, *, inverted: bool) -> McpUnit | None:
    """Return the unit for one gate, or for the AND of one gate and negated inputs. Otherwise return None."""
    (inner_name, inner), *outer_gates = gates.items()
    if len(outer_gates) > 1 or _needs_inverters(inner, inverted=inverted):
        return None
    unit = _convert_gate(inner, inverted=inverted)
    if not outer_gates:
        return unit
    _, outer = outer_gates[0]
    others = [literal for literal in outer.literals if literal.name != inner_name]
    if outer.threshold < len(outer.literals) or not all(literal.negated for literal in others):
        return None
    return replace(unit, inhibit=tuple(dict.fromkeys([*unit.inhibit, *(literal.name for literal in others)])))


def _fit_unit(
    rows: Sequence[Example], inputs: Sequence[str], budget: Budget, *, inverted: bool
) -> McpUnit | None:
    """Return a unit that is correct on `rows`, or None.

    An input that is off in all positive rows can inhibit without loss of generality. Weights must separate
    the remaining rows. An inverted line is a negative weight, and a large weight can replace its inhibition.
    """
    positive_points = [row.x for row in rows if row.is_positive]
    if not positive_points:
        return McpUnit({}, (), 1)
    weighted = [index for index in range(len(inputs)) if any(x[index] for x in positive_points)]
    inhibitory = [index for index in range(len(inputs)) if index not in weighted]
    remaining_rows = [
        Example("", tuple([row.x[index] for index in weighted]), row.is_positive)
        for row in rows
        if not any(row.x[index] for index in inhibitory)
    ]
    fit = fit_weights(remaining_rows, len(weighted), budget, allow_zero_sum=True, is_nonnegative=not inverted)
    if not fit:
        return None
    weights, bias = fit
    excite = {str(Literal(inputs[i], w < 0)): abs(w) for i, w in zip(weighted, weights, strict=True) if w}
    threshold = max(0, -bias - sum(weight for weight in weights if weight < 0))
    return McpUnit(excite, tuple(inputs[index] for index in inhibitory), threshold)
