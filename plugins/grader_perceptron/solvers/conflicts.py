"""Conflicts: sets of rows that no unit fits."""

from collections.abc import Mapping, Sequence
from copy import replace
from itertools import combinations

from grader.toolkit.boolean.backend import ONE_ROW
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.linear.inequalities import make_linear_budget
from grader.toolkit.threshold.unit import ThresholdUnit
from grader_perceptron.solvers.separation import InfeasibilityCertificate, SeparationProblem, fit_unit

_MAX_ATTEMPTS = 8
_MAX_REDUNDANT_ROWS = 2
_OMITTED_ROWS_PER_REDUNDANT_ROW = 3


def select_rows(target: TargetFunction, names: Sequence[str]) -> dict[str, Example]:
    """Return the rows with these `names`, except those whose output is unspecified."""
    if target.examples:
        requested = set(names)
        return {row.name: row for row in target.examples if row.name in requested}
    rows = {}
    for name in names:
        bits = list(map(int, name))
        if target.is_enumerable:
            output = target.outputs[int(name, 2)]
        else:
            assert target.formula
            output = str(target.formula.build_function(ONE_ROW, dict(zip(target.inputs, bits, strict=True))))
        if output != "-":
            rows[name] = target.make_row(bits, output == "1")
    return rows


def is_nearly_minimal(target: TargetFunction, rows: Sequence[Example], listed_count: int) -> bool:
    """Return True if `rows` are a minimal conflict and few others. Most long lists contain one by chance."""
    row_count = len(target.examples) or (1 << len(target.inputs)) - target.table.count("-")
    max_redundant = min(_MAX_REDUNDANT_ROWS, (row_count - len(rows)) // _OMITTED_ROWS_PER_REDUNDANT_ROW)
    min_size, budget = max(1, listed_count - max_redundant), make_linear_budget()
    # By Kirchberger's theorem, a minimal conflict has at most two more rows than there are inputs.
    sizes = range(min_size, min(len(rows), len(target.inputs) + 2) + 1)
    subsets = (subset for size in reversed(sizes) for subset in combinations(rows, size))
    outcomes = (fit_unit(target.inputs, subset, budget) for subset in subsets)
    return any(
        isinstance(outcome, InfeasibilityCertificate) and len(outcome.rows) >= min_size
        for outcome in outcomes
    )


def find_partial_fit(
    problem: SeparationProblem, rows: Mapping[str, Example], unit: ThresholdUnit
) -> ThresholdUnit | None:
    """Return a unit that fits `rows`, as `unit` does, but does not compute the target. May return None."""
    if isinstance(problem.outcome, InfeasibilityCertificate) or not problem.is_solution_under_some_rule(unit):
        return unit
    other_rows = [row for row in problem.target.rows if row.name not in rows] if problem.is_listed else []
    for row in other_rows[:_MAX_ATTEMPTS]:
        outcome = fit_unit(unit.inputs, [*rows.values(), replace(row, is_positive=not row.is_positive)])
        if isinstance(outcome, ThresholdUnit):
            return outcome
    return None
