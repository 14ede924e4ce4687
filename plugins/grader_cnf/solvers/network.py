"""Relates the units of a net to the clauses of its target."""

from collections.abc import Mapping, Sequence
from copy import replace
from functools import cached_property
from typing import Any

from grader.api import Budget, Message
from grader.toolkit.boolean.backend import BooleanBackend
from grader.toolkit.boolean.equivalence import find_wrong_row
from grader.toolkit.boolean.normal_forms import CNF, Group, extract_groups
from grader.toolkit.boolean.target import TargetFunction
from grader.toolkit.threshold.diagnoses import match_groups
from grader.toolkit.threshold.integer_net import IntegerNet, IntegerUnit
from grader.toolkit.threshold.net_kind import NetProblem
from grader.toolkit.threshold.unit import compute_activation
lazy from grader.toolkit.boolean.threshold_gates import Literal

_MAX_MATCHING_STEPS = 2_000_000


class NetworkProblem(NetProblem):
    """A target for a net that is built from its conjunctive normal form."""

    form = CNF

    def __init__(self, *, one_unit_per_clause: bool, **fields: Any) -> None:
        super().__init__(**fields)
        self.one_unit_per_clause = one_unit_per_clause

    @cached_property
    def clauses(self) -> list[Group]:
        """The clauses that are not constant, or [] if the target is not a formula in CNF."""
        return [clause for clause in extract_groups(self.target.formula, CNF) or () if clause]

    @cached_property
    def written_clause_count(self) -> int:
        """The number of clauses, including the constant ones."""
        nodes = self.target.formula.nodes if self.target.formula else ()
        return 1 + sum(node.operand_count - 1 for node in nodes if node.operator == "and")


def find_non_clause_unit(target: TargetFunction, net: IntegerNet) -> str | None:
    """Return a unit that prevents the correct `net` from being the net of some CNF of `target`, or None."""
    *hidden, output = net.units
    size, budget = net.size, Budget(_MAX_MATCHING_STEPS, Message("Matching the hidden units with clauses"))
    for unit in hidden:
        budget.spend(size)
        if not _is_implied_clause(target, net, unit):
            return unit.name
    if set(target.inputs).isdisjoint(output.sources):
        return None
    # The output may read inputs only if it is the only unit, and so the only clause.
    budget.spend(size)
    return output.name if hidden or not _is_implied_clause(target, net, output) else None


def _is_implied_clause(target: TargetFunction, net: IntegerNet, unit: IntegerUnit) -> bool:
    """Return True if `unit` computes or negates a clause that `target` implies. `net` computes `target`."""
    if not set(unit.sources) <= set(target.inputs):
        return False
    literals = tuple(Literal(name, w < 0) for name, w in zip(unit.sources, unit.weights, strict=True))
    candidates = [literals, tuple(map(Literal.get_complement, literals))]
    # `match_groups` ignores the last unit, which is the output.
    missing = match_groups(replace(net, units=[unit, unit]), target.inputs, CNF, candidates).missing_groups

    def is_implied(clause: Group) -> bool:
        def build_conjunction(backend: BooleanBackend, inputs: Mapping[str, int]) -> tuple[int, int]:
            operands = [net.evaluate_output(backend, inputs), CNF.evaluate_group(backend, clause, inputs)]
            return backend.build_and(operands), 0

        return not find_wrong_row(target, build_conjunction, net.size)

    return any(is_implied(clause) for clause in candidates if clause not in missing)


def select_clause_attempts(net: IntegerNet, inputs: Sequence[str]) -> set[str]:
    """Return the hidden units that read literals. Inverters and units that combine clauses are excluded."""
    literals, attempts, output_sources = set(inputs), set(), set(net.units[-1].sources)
    for unit in net.units[:-1]:
        if len(unit.sources) == 1 and unit.sources[0] in literals and unit.name not in output_sources:
            literals.add(unit.name)
        elif not literals.isdisjoint(unit.sources):
            attempts.add(unit.name)
    return attempts


def has_uniform_hidden_units(net: IntegerNet) -> bool:
    """Return True if all hidden units have the same bias and, up to sign, the same weights."""
    return len({(unit.bias, abs(weight)) for unit in net.units[:-1] for weight in unit.weights}) == 1


class OutputRange:
    """The extreme weighted sums of a net's output unit. `step` is the least change that a source makes."""

    def __init__(self, net: IntegerNet) -> None:
        output, (off, on) = net.units[-1], net.values
        self.bias, self.at_zero = output.bias, net.at_zero
        self.min_sum = sum([min(weight * off, weight * on) for weight in output.weights])
        self.max_sum = sum([max(weight * off, weight * on) for weight in output.weights])
        self.step = min(map(abs, output.weights)) * (on - off)

    def is_constant(self) -> bool:
        """Return True if the unit fires for all values of its sources, or for none."""
        fires_at_min = bool(compute_activation(self.min_sum + self.bias, self.at_zero))
        return fires_at_min == bool(compute_activation(self.max_sum + self.bias, self.at_zero))

    def is_and(self, bias: int) -> bool:
        """Return True if with `bias` the unit fires only at its maximum sum, as an AND or a NOR does."""
        return (
            compute_activation(self.max_sum + bias, self.at_zero) is True
            and compute_activation(self.max_sum - self.step + bias, self.at_zero) is False
        )

    def is_nearly_and(self) -> bool:
        """Return True if the unit is an AND whose bias has the wrong sign or is off by one."""
        return any(map(self.is_and, (-self.bias, self.bias + self.step, self.bias - self.step)))
