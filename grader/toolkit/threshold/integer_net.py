"""A net compiled to integers, and evaluated on all rows of a target at once."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import lcm
from operator import mul

from msgspec import Struct

from grader.api import Budget, Message
from grader.toolkit.boolean.backend import BooleanBackend
from grader.toolkit.boolean.equivalence import find_wrong_row
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.linear.rational import Rational
from grader.toolkit.threshold.unit import compute_activation
from grader.toolkit.threshold.weighted_net import WeightedNet

MAX_PRODUCTS = 40_000_000


class IntegerUnit(Struct, frozen=True):
    """A unit with an integer bias and nonzero integer weights."""

    name: str
    sources: Sequence[str]
    weights: Sequence[int]
    bias: int

    def reverse_signs(self) -> IntegerUnit:
        """Reverse the sign of each weight and of the bias."""
        return IntegerUnit(self.name, self.sources, [-weight for weight in self.weights], -self.bias)


class IntegerNet(Struct, frozen=True):
    """Units in topological order, with the output last."""

    units: Sequence[IntegerUnit]
    at_zero: str = "positive"
    values: tuple[int, int] = (0, 1)

    def evaluate_units(
        self, backend: BooleanBackend, inputs: Mapping[str, int]
    ) -> tuple[dict[str, int], dict[str, int]]:
        """Return the function of each input and unit, and where each unit has a forbidden sum of 0."""
        on, zero = dict(inputs), {}
        min_sum, is_bipolar = int(self.at_zero != "positive"), self.values[0]
        for unit in self.units:
            name, sources, weights, bias = unit.name, unit.sources, unit.weights, unit.bias
            if is_bipolar:  # An input of ±1 is 2·bit − 1.
                weights, bias = [2 * weight for weight in weights], bias - sum(weights)
            terms = list(zip(weights, map(on.__getitem__, sources), strict=True))
            on[name] = backend.build_threshold(terms, min_sum - bias)
            if self.at_zero == "mistake":
                zero[name] = backend.build_xor(on[name], backend.build_threshold(terms, -bias))
        return on, zero

    def evaluate_net(self, backend: BooleanBackend, inputs: Mapping[str, int]) -> tuple[int, int]:
        """Return the function of the output, and where any unit has a forbidden sum of 0."""
        on, zero = self.evaluate_units(backend, inputs)
        return on[self.units[-1].name], backend.build_or(zero.values()) if zero else 0

    def evaluate_output(self, backend: BooleanBackend, inputs: Mapping[str, int]) -> int:
        """Return the function of the output."""
        return self.evaluate_net(backend, inputs)[0]

    @property
    def size(self) -> int:
        return sum([1 + len(unit.sources) for unit in self.units])

    def find_wrong_row(self, target: TargetFunction) -> Example | None:
        """Return a row of `target` on which the net is wrong, or None."""
        if target.examples:
            return self._find_misclassified(target)
        return find_wrong_row(target, self.evaluate_net, self.size)

    def computes_target(self, target: TargetFunction, row: Example) -> bool:
        """Check quickly that the net computes `target`. Most fixes fail on `row` or on the first row."""
        probes = (row, target.rows[0]) if len(target.inputs) <= 8 else (row,)
        if any(self._compute_activation(target.inputs, probe.x) != probe.is_positive for probe in probes):
            return False
        if target.examples:
            return not self._find_misclassified(target)
        return not find_wrong_row(target, self.evaluate_net, self.size, is_quick=True)

    def _compute_activation(self, inputs: Sequence[str], x: Sequence[Rational]) -> bool | None:
        values, fired = dict(zip(inputs, x, strict=True)), None
        for unit in self.units:
            name, sources, weights, bias = unit.name, unit.sources, unit.weights, unit.bias
            fired = compute_activation(
                sum(map(mul, weights, map(values.__getitem__, sources), strict=True), bias), self.at_zero
            )
            if fired is None:
                break
            values[name] = self.values[fired]
        return fired

    def _find_misclassified(self, target: TargetFunction) -> Example | None:
        rows = target.examples
        scale, given = _scale_columns(target)
        columns, (off, on) = dict(given), [scale * value for value in self.values]
        budget = Budget(MAX_PRODUCTS, Message("Running the net on the examples"))
        min_sum, wrong = int(self.at_zero != "positive"), []
        for unit in self.units:
            name, sources, weights, bias = unit.name, unit.sources, unit.weights, unit.bias
            budget.spend(len(rows) * (2 + sum([1 + weight.bit_length() // 256 for weight in weights])))
            sums = [bias * scale] * len(rows)
            for source, weight in zip(sources, weights, strict=True):
                sums = [total + weight * value for total, value in zip(sums, columns[source], strict=True)]
            columns[name] = [on if total >= min_sum else off for total in sums]
            if self.at_zero == "mistake" and 0 in sums:
                wrong.append(sums.index(0))
        outputs = columns[self.units[-1].name]
        wrong += [index for index, row in enumerate(rows) if (outputs[index] == on) != row.is_positive]
        return rows[min(wrong)] if wrong else None


@lru_cache(maxsize=16)
def _scale_columns(target: TargetFunction) -> tuple[int, dict[str, list[int]]]:
    scale = lcm(*{value.denominator for row in target.examples for value in row.x})
    columns = zip(*[[int(value * scale) for value in row.x] for row in target.examples], strict=True)
    return scale, dict(zip(target.inputs, map(list, columns), strict=True))


def compile_units(net: WeightedNet) -> list[IntegerUnit]:
    """Scale the reachable units of `net` to integers."""
    units = []
    for name, unit in net.reachable_units.items():
        weights, bias = unit.scale_to_integers()
        units.append(IntegerUnit(name, net.sources[name], list(filter(None, weights)), bias))
    return units
