"""The net for a formula over inequalities: a unit for each half-plane, then gates for the formula."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import replace
from functools import lru_cache

from msgspec import Struct

from grader.api import Undecided
from grader.toolkit.boolean.formula import Formula, FormulaNode
from grader.toolkit.boolean.normal_forms import DNF
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.linear.inequalities import Inequality
from grader.toolkit.threshold.gate_circuits import Gates, generate_circuits, remove_shortcuts
from grader.toolkit.threshold.net import Net
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.weighted_net import WeightedNet
from grader_perceptron.solvers.arrangement import iter_single_cells
from grader_perceptron.solvers.formula_region import FormulaRegion, canonicalize_inequality
from grader_perceptron.solvers.region import RegionProblem
from grader_perceptron.solvers.region_checker import INPUTS
from grader_perceptron.solvers.separation import fit_unit


class FormulaNet(Struct, frozen=True):
    """A net, and the gates that its later layers implement. A fitted output unit has no gate."""

    net: WeightedNet
    gates: Gates


@lru_cache(maxsize=16)
def construct_formula_net(problem: RegionProblem, region: FormulaRegion) -> FormulaNet:
    """Return the circuit with the fewest units that meets the limits, or else a fitted net of two layers."""
    if net := _find_single_unit(problem, region):
        return FormulaNet(net, {})
    half_planes, formula = _assign_first_layer(problem, region)
    circuits = sorted(
        _generate_circuit_nets(problem, half_planes, formula),
        key=lambda circuit: (len(circuit.net.units), circuit.net.layer[circuit.net.output]),
    )
    if circuit := next((circuit for circuit in circuits if problem.limits.are_met_by(circuit.net)), None):
        return circuit
    with suppress(Undecided):
        if output := _fit_output_unit(problem, region, half_planes):
            return FormulaNet(_assemble_net(half_planes, {"y": output}), {})
    return circuits[0]


def _find_single_unit(problem: RegionProblem, region: FormulaRegion) -> WeightedNet | None:
    if len(region.boundary_lines) != 1:
        return None
    a, b, c = region.boundary_lines[0]
    nets = (Net(INPUTS, {"y": _build_unit(Inequality((sign * a, sign * b), sign * c))}) for sign in (1, -1))
    return next((net for net in nets if not any(problem.make_checker(net).iter_mismatches())), None)


def _assign_first_layer(
    problem: RegionProblem, region: FormulaRegion
) -> tuple[dict[str, Inequality], Formula]:
    """Return the half-plane of each unit of the first layer, and the region's formula over those units.

    `at_zero` makes the half-planes of all units closed, or all open. For an inequality of the other type,
    a unit detects the complement.
    """
    is_strict = problem.at_zero != "positive"
    names: dict[Inequality, str] = {}
    substitution: dict[str, list[FormulaNode]] = {}
    for variable, inequality in region.inequalities.items():
        if not problem.checks_boundary:
            inequality = replace(inequality, strict=is_strict)
        complement = replace(inequality.get_complement(), strict=is_strict)
        is_negated = inequality.strict != is_strict if problem.checks_boundary else complement in names
        name = names.setdefault(complement if is_negated else inequality, f"a{len(names) + 1}")
        substitution[variable] = [FormulaNode("variable", name=name)]
        if is_negated:
            substitution[variable].append(FormulaNode("not", 1))
    nodes = [new_node for node in region.formula.nodes for new_node in substitution.get(node.name, [node])]
    return {name: half_plane for half_plane, name in names.items()}, Formula("", tuple(nodes))


def _generate_circuit_nets(
    problem: RegionProblem, half_planes: Mapping[str, Inequality], formula: Formula
) -> Iterator[FormulaNet]:
    target = TargetFunction(tuple(half_planes), formula=formula)
    for circuit in generate_circuits(target, DNF):
        gates = circuit.gates if problem.limits.shortcuts else remove_shortcuts(circuit.gates, target.inputs)
        units = {name: problem.implement_gate(gate) for name, gate in gates.items()}
        yield FormulaNet(_assemble_net(half_planes, units), gates)


def _fit_output_unit(
    problem: RegionProblem, region: FormulaRegion, half_planes: Mapping[str, Inequality]
) -> ThresholdUnit | None:
    """Fit a unit to the outputs of the first layer that occur in the plane. The others are unconstrained."""
    sides = list(map(canonicalize_inequality, half_planes.values()))
    is_closed = problem.at_zero == "positive"
    labels: dict[tuple[int, ...], bool] = {}
    for cells, inside in region.arrangement:
        masks = [cells.select_side(line, is_reversed=sign, is_closed=is_closed) for line, sign in sides]
        for cell in iter_single_cells(cells.all if problem.checks_boundary else cells.faces):
            labels[tuple([problem.values[bool(mask & cell)] for mask in masks])] = bool(inside & cell)
    outcome = fit_unit(tuple(half_planes), [Example("", x, is_inside) for x, is_inside in labels.items()])
    return replace(outcome, as_threshold=True) if isinstance(outcome, ThresholdUnit) else None


def _assemble_net(
    half_planes: Mapping[str, Inequality], later_units: dict[str, ThresholdUnit]
) -> WeightedNet:
    used_names = {source for unit in later_units.values() for source in unit.inputs}
    first_layer = {
        name: _build_unit(half_plane) for name, half_plane in half_planes.items() if name in used_names
    }
    return Net(INPUTS, first_layer | later_units, "y")


def _build_unit(half_plane: Inequality) -> ThresholdUnit:
    return ThresholdUnit(INPUTS, tuple(half_plane.coefficients), half_plane.constant, as_threshold=True)
