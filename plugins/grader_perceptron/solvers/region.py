"""A region of the plane, and the conventions of the net that must fire on it."""

from copy import replace

from msgspec import Struct

from grader.toolkit.threshold.constraints import NetConstraints
from grader.toolkit.threshold.integer_net import IntegerNet, compile_units
from grader.toolkit.threshold.unit import ThresholdUnit
from grader.toolkit.threshold.weighted_net import WeightedNet
from grader_perceptron.solvers.formula_region import FormulaRegion
from grader_perceptron.solvers.polygon_union import PolygonUnion
from grader_perceptron.solvers.region_checker import RegionChecker
lazy from grader.toolkit.boolean.threshold_gates import ThresholdGate
lazy from grader.toolkit.threshold.construction import implement_gate


class RegionProblem(Struct, frozen=True, kw_only=True):
    """Unless `checks_boundary`, a net may differ from `region` on a set without area."""

    region: PolygonUnion | FormulaRegion
    checks_boundary: bool
    at_zero: str
    values: tuple[int, int]
    limits: NetConstraints

    def compile_net(self, net: WeightedNet) -> IntegerNet:
        """Scale `net` to integers, under the conventions of this problem."""
        return IntegerNet(compile_units(net), self.at_zero, self.values)

    def make_checker(self, net: WeightedNet) -> RegionChecker:
        """Return the comparison of `net` with the region."""
        return RegionChecker(self.region, self.compile_net(net), checks_boundary=self.checks_boundary)

    def implement_gate(self, gate: ThresholdGate) -> ThresholdUnit:
        """Return the unit for `gate`, written with a threshold."""
        return replace(implement_gate(gate, self.values), as_threshold=True)
