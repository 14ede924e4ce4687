"""Grades a net against a region, and diagnoses the usual mistakes."""

from contextlib import suppress
from itertools import chain

from grader.api import Budget, Finding, Undecided, Verdict, serialize_number
from grader.toolkit.threshold import diagnoses
from grader.toolkit.threshold.integer_net import IntegerNet
from grader.toolkit.threshold.weighted_net import WeightedNet, run_forward_pass
from grader_perceptron.solvers.formula_region import FormulaRegion
from grader_perceptron.solvers.polygon_union import PolygonUnion
from grader_perceptron.solvers.region import RegionProblem
from grader_perceptron.solvers.region_checker import MismatchedCells, Region, RegionChecker
lazy from grader_perceptron.messages import region as messages
lazy from grader_perceptron.solvers.geometry import list_edges

_MAX_DIAGNOSIS_STEPS = 300_000
_PATH = ("units",)
_FIX_CODES = ("and-or-swapped", "other-output", "bias-threshold-confused", "signs-flipped", "other-values")
_NET_CODES = diagnoses.NET_CODES | diagnoses.WEIGHT_CODES
REGION_CODES = {
    "fires-outside": "the net fires at a point outside the region",
    "off-inside": "the net stays off at a point of the region",
    "rule-at-zero": "the net is wrong only on lines, where a sum is exactly 0",
    "convex-hull": "the net fires on the convex hull of a region that is not convex",
    "edge-missing": "no unit has the line of an edge",
    **{code: _NET_CODES[code] for code in (*_FIX_CODES, "unused-units", "weights-for-hidden-units")},
}


def grade_net(problem: RegionProblem, net: WeightedNet) -> Verdict:
    """Grade one reading of an answer."""
    checker, violations = problem.make_checker(net), list(problem.limits.find_violations(net))
    mismatch = checker.find_mismatch()
    if not mismatch:
        return Verdict({"function": 1, "limits": int(not violations)}, violations)
    causes = _diagnose_mismatch(problem, net, checker, mismatch) or diagnoses.report_unused_units(net)
    return Verdict(
        {"function": 0, "limits": 0}, [_report_witness(problem, net, mismatch), *causes, *violations]
    )


def _report_witness(problem: RegionProblem, net: WeightedNet, mismatch: MismatchedCells) -> Finding:
    point = mismatch.choose_point()
    forward_pass = run_forward_pass(net, point, problem.at_zero, problem.values)
    return Finding(
        "fires-outside" if forward_pass.fired else "off-inside",
        messages.describe_wrong_point(point, forward_pass),
        (*_PATH, net.output),
        {"point": list(map(serialize_number, point))},
        messages.explain_wrong_point(problem, point, forward_pass),
    )


def _diagnose_mismatch(
    problem: RegionProblem, net: WeightedNet, checker: RegionChecker, mismatch: MismatchedCells
) -> list[Finding]:
    if not mismatch.has_area:
        return [Finding("rule-at-zero", messages.describe_boundary_error(problem), _PATH)]
    region, budget = problem.region, Budget(_MAX_DIAGNOSIS_STEPS, "The diagnosis")

    def has_equal_area(area: Region, candidate: IntegerNet) -> bool:
        candidate_checker = RegionChecker(area, candidate, checks_boundary=False, budget=budget)
        return not any(candidate_checker.iter_mismatches(mismatch.cells.line))

    fixes = chain(
        diagnoses.generate_output_fixes(net, problem.compile_net),
        diagnoses.generate_encoding_fixes(checker.net),
        diagnoses.generate_and_or_fixes(checker.net, (*_PATH, net.output)),
        diagnoses.generate_weight_fixes(checker.net, ()),
    )
    with suppress(Undecided):
        for fix in fixes:
            if fix.code in _FIX_CODES and has_equal_area(region, fix.net):
                return [Finding(fix.code, fix.message, fix.path)]
        if (
            isinstance(region, PolygonUnion)
            and region.hull != region.polygons[0]
            and has_equal_area(region.hull_region, checker.net)
        ):
            return [Finding("convex-hull", messages.CONVEX_HULL, _PATH)]
    # A unit with both inputs and units as its sources has no fixed line.
    return [] if checker.has_mixed_units else _find_missing_edge(region, checker)


def _find_missing_edge(region: PolygonUnion | FormulaRegion, checker: RegionChecker) -> list[Finding]:
    net_lines = {line for line, _ in checker.first_layer.values()}
    if isinstance(region, FormulaRegion):
        missing = next((line for line in region.boundary_lines if line not in net_lines), None)
        return [Finding("edge-missing", messages.describe_missing_line(missing), _PATH)] if missing else []
    if len(region.polygons) > 1:  # An edge may then be in the interior of the union.
        return []
    for edge, line in zip(list_edges(region.polygons[0]), region.edge_lines[0], strict=True):
        if line not in net_lines:
            return [
                Finding("edge-missing", messages.describe_missing_edge(*region.unscale_corners(edge)), _PATH)
            ]
    return []
