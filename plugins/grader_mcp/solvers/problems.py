"""The problems that generators draw and kinds grade, with the results that do not depend on an answer."""

from collections.abc import Mapping, Sequence
from copy import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from grader.toolkit.boolean.equivalence import find_differing_row
from grader.toolkit.boolean.target import Example, TargetFunction, make_input_names, tabulate_function
from grader.toolkit.boolean.target_shape import make_target
from grader.toolkit.threshold.integer_net import IntegerNet, IntegerUnit
from grader.toolkit.threshold.unit import ThresholdUnit
from grader_mcp.solvers.automaton import Automaton
from grader_mcp.solvers.feedforward import McpNet, compile_net
from grader_mcp.solvers.synthesis import find_single_unit
from grader_mcp.solvers.unit import McpUnit


class GateProblem:
    """A target for one unit."""

    def __init__(self, *, inverted_inputs: bool, **target: Any) -> None:
        self.target, self.inverted = make_target(**target), inverted_inputs

    @cached_property
    def solution(self) -> McpUnit | None:
        return find_single_unit(self.target, inverted=self.inverted)


class UnweightProblem:
    """A unit with positive `weights`, which fires when w·x ≥ `threshold`."""

    def __init__(self, weights: tuple[Fraction, ...], threshold: Fraction) -> None:
        self.weights, self.threshold = weights, threshold
        self.inputs = make_input_names(len(weights))

    @cached_property
    def compiled(self) -> IntegerNet:
        """The given unit with its denominators cleared."""
        weights, bias = ThresholdUnit(self.inputs, self.weights, -self.threshold).scale_to_integers()
        return IntegerNet([IntegerUnit("y", self.inputs, weights, bias)])

    @property
    def solution(self) -> McpUnit:
        scaled = self.compiled.units[0]
        return McpUnit(dict(zip(self.inputs, scaled.weights, strict=True)), (), max(0, -scaled.bias))

    def find_differing_row(self, unit: McpUnit, at_zero: str = "positive") -> Example | None:
        """Return a row on which `unit` differs from the given unit under the rule `at_zero`, or None."""
        given = replace(self.compiled, at_zero=at_zero)
        return find_differing_row(self.inputs, given.evaluate_output, unit.build_function, 2 * given.size)


class AnalyseProblem:
    """A net whose function is asked for."""

    def __init__(self, inputs: tuple[str, ...], net: McpNet) -> None:
        self.inputs, self.net, self.compiled = inputs, net, compile_net(net)

    @cached_property
    def target(self) -> TargetFunction:
        """The truth table of the net, which must have few inputs."""
        return tabulate_function(self.inputs, self.compiled.evaluate_output)


class AutomatonProblem(Automaton):
    """An automaton that a recurrent net must simulate."""

    def __init__(
        self,
        *,
        alphabet: Sequence[str],
        start: str,
        accept: Sequence[str],
        next: Mapping[str, Mapping[str, str]],
        inverted_inputs: bool,
    ) -> None:
        super().__init__(alphabet, start, accept, next)
        self.inverted = inverted_inputs
