"""Reduced ordered binary decision diagrams. They decide counting problems that are hard for SAT."""

from collections.abc import Iterable
from typing import override

from grader.api import Budget
from grader.toolkit.boolean.backend import BooleanBackend

MAX_BDD_INPUTS = 500
"""`build_ite` recurses once for each input."""


class BddManager(BooleanBackend):
    """A function is twice the index of its node, plus 1 if complemented. The last input is tested first.

    The representation is canonical, so every function but 0 is satisfiable.
    """

    true = 1

    def __init__(self, input_count: int, budget: Budget) -> None:
        self._budget = budget
        self._nodes = [(-1, 0, 0), *((variable, 1, 0) for variable in range(input_count))]
        self._unique_table = {node: 2 * index for index, node in enumerate(self._nodes)}
        self._ite_cache: dict[tuple[int, int, int], int] = {}
        self.inputs = range(2, 2 * input_count + 2, 2)

    @override
    def build_and(self, functions: Iterable[int]) -> int:
        result = 1
        for function in functions:
            result = self.build_ite(function, result, 0)
        return result

    @override
    def build_ite(self, condition: int, then: int, otherwise: int) -> int:
        if condition < 2 or then == otherwise:
            return then if condition else otherwise
        if then < 2 and otherwise < 2:
            return condition ^ otherwise
        key = condition, then, otherwise
        if key not in self._ite_cache:
            self._budget.spend()
            variable = max([self._nodes[function >> 1][0] for function in key])
            high, low = zip(*[self._get_cofactors(function, variable) for function in key], strict=True)
            self._ite_cache[key] = self._make_node(variable, self.build_ite(*high), self.build_ite(*low))
        return self._ite_cache[key]

    def find_model(self, function: int) -> tuple[int, ...] | None:
        """Return values of the inputs that satisfy `function`, or None if it is unsatisfiable."""
        bits = [0] * len(self.inputs)
        while function > 1:
            variable = self._nodes[function >> 1][0]
            high, low = self._get_cofactors(function, variable)
            bits[variable], function = (0, low) if low else (1, high)
        return tuple(bits) if function else None

    def _get_cofactors(self, function: int, variable: int) -> tuple[int, int]:
        root_variable, high, low = self._nodes[function >> 1]
        if root_variable != variable:
            return function, function
        return high ^ function & 1, low ^ function & 1

    def _make_node(self, variable: int, high: int, low: int) -> int:
        if high == low:
            return high
        complement = low & 1
        node = variable, high ^ complement, low ^ complement
        function = self._unique_table.setdefault(node, 2 * len(self._nodes))
        if function == 2 * len(self._nodes):
            self._nodes.append(node)
        return function ^ complement
