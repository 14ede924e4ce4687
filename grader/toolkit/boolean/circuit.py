"""Functions of many inputs as a structurally hashed circuit, and their satisfiability."""

from bisect import bisect, insort
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate
from math import gcd
from typing import override

lazy from pysat.solvers import Minisat22

from grader.api import Budget, Message, Undecided
from grader.toolkit.boolean.backend import BooleanBackend, WeightedTerms
from grader.toolkit.boolean.bdd import MAX_BDD_INPUTS, BddManager

MAX_WIRES = 1_000_000
MAX_PROPAGATIONS = 20_000_000
MAX_CONFLICTS = 100_000
"""Propagations alone do not bound the time, since long learned clauses make each one slower."""
MAX_BDD_STEPS = 400_000
_MAX_THRESHOLD_BDD_SIZE = 100_000
_AND, _ITE = -1, -2


class Circuit(BooleanBackend):
    """A function is twice the index of its gate, plus 1 if negated. Gate 0 is false, and the inputs follow.

    Every step limit is divided by `limit_divisor`.
    """

    true = 1

    def __init__(self, input_count: int, limit_divisor: int = 1) -> None:
        self.inputs = range(2, 2 * input_count + 2, 2)
        self._limit_divisor = limit_divisor
        self._gates: list[tuple[int, ...]] = [()] * (input_count + 1)
        self._unique_table: dict[tuple[int, ...], int] = {}
        self._threshold_cache: dict[tuple[WeightedTerms, int], int] = {}
        self._budget = Budget(MAX_WIRES // limit_divisor, Message("Building the circuit"))

    @override
    def build_and(self, functions: Iterable[int]) -> int:
        distinct = set(functions) - {1}
        if 0 in distinct or not distinct.isdisjoint([function ^ 1 for function in distinct]):
            return 0
        return self._make_gate((_AND, *sorted(distinct))) if len(distinct) > 1 else max(distinct, default=1)

    @override
    def build_ite(self, condition: int, then: int, otherwise: int) -> int:
        if condition & 1:
            condition, then, otherwise = condition ^ 1, otherwise, then
        if not condition or then == otherwise:
            return otherwise
        if condition >> 1 == then >> 1:
            return self.build_ite(condition, then ^ condition ^ 1, otherwise)
        if condition >> 1 == otherwise >> 1:
            return self.build_ite(condition, then, otherwise ^ condition)
        if then < 2 and otherwise < 2:
            return condition ^ otherwise
        complement = then & 1
        return self._make_gate((_ITE, condition, then ^ complement, otherwise ^ complement)) ^ complement

    @override
    def build_positive_threshold(self, terms: WeightedTerms, threshold: int) -> int:
        # An OR or an AND remains one when it has extra terms whose weights are too small to matter.
        slack = sum(weight for weight, _ in terms) - threshold
        for limit, build_gate in ((threshold - 1, self.build_or), (slack, self.build_and)):
            if sum(weight for weight, _ in terms if weight <= limit) <= limit:
                return build_gate([function for weight, function in terms if weight > limit])
        divisor = gcd(*[weight for weight, _ in terms])
        # With one variable order for all units, the BDDs of equal functions are the same gates.
        ordered = tuple(sorted([(w // divisor, f) for w, f in terms], key=lambda term: -term[1]))
        key = ordered, -(-threshold // divisor)
        if key not in self._threshold_cache:
            bdd = self._build_threshold_bdd(*key)
            self._threshold_cache[key] = super().build_positive_threshold(*key) if bdd is None else bdd
        return self._threshold_cache[key]

    def find_model(self, function: int) -> tuple[int, ...] | None:
        """Return values of the inputs that satisfy `function`, or None if it is unsatisfiable."""
        if function < 2:
            return (0,) * len(self.inputs) if function else None
        cone, max_propagations = self._list_cone(function), MAX_PROPAGATIONS // self._limit_divisor
        max_conflicts = MAX_CONFLICTS // self._limit_divisor
        with Minisat22(bootstrap_with=self._encode_tseitin(function, cone)) as solver:
            solver.prop_budget(max_propagations // 40)
            solver.conf_budget(max_conflicts // 4)
            is_satisfiable = solver.solve_limited()
            if is_satisfiable is None and len(self.inputs) <= MAX_BDD_INPUTS:
                with suppress(Undecided):
                    return self._find_model_with_bdd(function, cone)
            if is_satisfiable is None:
                solver.prop_budget(max_propagations)
                solver.conf_budget(max_conflicts - solver.accum_stats()["conflicts"])
                is_satisfiable = solver.solve_limited()
            if is_satisfiable is None:
                message = Message(
                    "The search for a wrong input reached its limit of {steps:,} steps "
                    "or {conflicts:,} conflicts",
                    steps=max_propagations,
                    conflicts=max_conflicts,
                )
                raise Undecided(message)
            model = set(solver.get_model() or ())
        return tuple(int(_to_literal(wire) in model) for wire in self.inputs) if is_satisfiable else None

    def _make_gate(self, gate: tuple[int, ...]) -> int:
        self._budget.spend(len(gate) - 1)
        function = self._unique_table.setdefault(gate, 2 * len(self._gates))
        if function == 2 * len(self._gates):
            self._gates.append(gate)
        return function

    def _build_threshold_bdd(self, terms: WeightedTerms, threshold: int) -> int | None:
        """Return the BDD of a threshold function as gates, or None if it is too large.

        Each level stores (minimum, maximum, function): an interval of thresholds for which the terms from
        that level on give the same function.
        """
        suffix_sums = [*accumulate((weight for weight, _ in reversed(terms)), initial=0)][::-1]
        bound = suffix_sums[0] + 1
        levels = [[(-bound, 0, 1), (total + 1, bound, 0)] for total in suffix_sums]
        node_cost = 1 + bound.bit_length() // 256

        def find_interval(level: int, remainder: int) -> tuple[int, int, int] | None:
            interval = levels[level][bisect(levels[level], (remainder + 1,)) - 1]
            return interval if remainder <= interval[1] else None

        stack, size = [(0, threshold)], 0
        while stack and size < _MAX_THRESHOLD_BDD_SIZE:
            level, remainder = stack[-1]
            weight, function = terms[level]
            if not (high := find_interval(level + 1, remainder - weight)):
                stack.append((level + 1, remainder - weight))
            elif not (low := find_interval(level + 1, remainder)):
                stack.append((level + 1, remainder))
            else:
                node = self.build_ite(function, high[2], low[2])
                insort(levels[level], (max(high[0] + weight, low[0]), min(high[1] + weight, low[1]), node))
                stack.pop()
                size += node_cost
                self._budget.spend(node_cost - 1)
        return None if stack else node

    def _list_cone(self, function: int) -> list[int]:
        """Return the ascending indexes of the gates that `function` depends on."""
        cone = {function >> 1}
        for index in range(function >> 1, len(self.inputs), -1):
            if index in cone:
                cone.update([wire >> 1 for wire in self._gates[index][1:]])
        return sorted(index for index in cone if index > len(self.inputs))

    def _find_model_with_bdd(self, function: int, cone: list[int]) -> tuple[int, ...] | None:
        budget = Budget(MAX_BDD_STEPS // self._limit_divisor, Message("Building the decision diagram"))
        manager = BddManager(len(self.inputs), budget)
        bdds = dict(enumerate([0, *manager.inputs]))
        for index in cone:
            gate_type, *wires = self._gates[index]
            operands = [bdds[wire >> 1] ^ wire & 1 for wire in wires]
            bdds[index] = manager.build_and(operands) if gate_type == _AND else manager.build_ite(*operands)
        return manager.find_model(bdds[function >> 1] ^ function & 1)

    def _encode_tseitin(self, function: int, cone: list[int]) -> Iterator[list[int]]:
        yield from ([_to_literal(1)], [_to_literal(function)])
        for index in cone:
            gate_type, *wires = self._gates[index]
            output, operands = _to_literal(2 * index), [_to_literal(wire) for wire in wires]
            if gate_type == _AND:
                yield from ([-output, operand] for operand in operands)
                yield [output, *[-operand for operand in operands]]
            else:
                condition, then, otherwise = operands
                for guard, value in ((-condition, then), (condition, otherwise)):
                    yield from ([guard, -value, output], [guard, value, -output])
                yield from ([-then, -otherwise, output], [then, otherwise, -output])


def _to_literal(function: int) -> int:
    variable = (function >> 1) + 1
    return -variable if function & 1 else variable
