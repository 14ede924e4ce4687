"""Linear separation: the inequalities that a target imposes on one unit, and their solution."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from operator import mul
from typing import Any

from msgspec import Struct

from grader.api import Budget
from grader.toolkit.boolean.backend import BooleanBackend
from grader.toolkit.boolean.equivalence import find_wrong_row
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.boolean.target_shape import make_target
from grader.toolkit.linear.inequalities import Inequality, InfeasibleSubsystem, solve_system
from grader.toolkit.linear.rational import scale_to_coprime_integers
from grader.toolkit.threshold.fitting import fit_incrementally
from grader.toolkit.threshold.unit import ThresholdUnit, compute_activation
from grader_perceptron.solvers.closed_form import derive_unit_from_formula

_MAX_LISTED_INPUTS = 6
_SEARCH_STEPS_PER_INPUT = 20_000
"""The cost of one search for a misclassified row."""


class InfeasibilityCertificate(Struct, frozen=True):
    """A minimal set of rows that no unit fits, and the Farkas multipliers of their inequalities."""

    rows: Sequence[Example]
    multipliers: Sequence[int]


type FitOutcome = ThresholdUnit | InfeasibilityCertificate


def build_constraint(row: Example, at_zero: str = "mistake") -> Inequality:
    """Return the inequality that `row` imposes on the weights and, as the last unknown, the bias."""
    sign = 1 if row.is_positive else -1
    is_strict = compute_activation(0, at_zero) is not row.is_positive
    return Inequality([sign * x for x in (*row.x, 1)], 0, is_strict)


def fit_unit(inputs: tuple[str, ...], rows: Sequence[Example], budget: Budget | None = None) -> FitOutcome:
    """Return a unit that fits `rows` with no sum of 0, or a certificate that none exists.

    A line through some of the rows can always be shifted, so both results hold under every `at_zero`.
    """
    constraints = [build_constraint(row) for row in rows] or [Inequality([0] * (len(inputs) + 1))]
    outcome = solve_system(constraints, budget)
    if isinstance(outcome, InfeasibleSubsystem):
        conflict = [rows[index] for index in outcome.multipliers]
        return InfeasibilityCertificate(conflict, list(outcome.multipliers.values()))
    return ThresholdUnit(inputs, outcome.point[:-1], outcome.point[-1])


class SeparationProblem:
    """A target for one unit, and the rule for a sum of 0."""

    def __init__(self, at_zero: str, **target_fields: Any) -> None:
        self.target: TargetFunction = make_target(**target_fields)
        self.at_zero = at_zero
        self.is_listed = bool(self.target.examples) or len(self.target.inputs) <= _MAX_LISTED_INPUTS
        """True if rows are checked one by one, and False if a truth table or the SAT solver is used."""

    @cached_property
    def outcome(self) -> FitOutcome:
        target = self.target

        def fit_rows(rows: Sequence[Example], budget: Budget) -> FitOutcome:
            budget.spend(_SEARCH_STEPS_PER_INPUT * len(target.inputs))
            ordered_rows = rows if target.examples else sorted(rows, key=lambda row: row.name)
            return fit_unit(target.inputs, ordered_rows, budget)

        def find_next_row(candidate: FitOutcome) -> Example | None:
            if isinstance(candidate, InfeasibilityCertificate):
                return None
            return self.find_misclassified(*candidate.scale_to_integers(), "mistake")

        outcome = derive_unit_from_formula(target) or fit_incrementally(target, fit_rows, find_next_row)
        assert outcome
        return outcome

    @property
    def unit(self) -> ThresholdUnit:
        """The solution. The target must be separable."""
        assert isinstance(self.outcome, ThresholdUnit)
        return self.outcome

    def find_misclassified(self, weights: Sequence[int], bias: int, at_zero: str) -> Example | None:
        """Return the first row that the unit misclassifies, or None."""
        if self.is_listed:
            coefficients = (*weights, bias)
            for row, x in self._integer_rows:
                total = sum(map(mul, coefficients, x, strict=True))
                if compute_activation(total, at_zero) is not row.is_positive:
                    return row
            return None
        off, on = self.target.values
        threshold = -bias - off * sum(weights)

        def evaluate_unit(backend: BooleanBackend, values: Mapping[str, int]) -> tuple[int, int]:
            terms = [((on - off) * w, values[x]) for w, x in zip(weights, self.target.inputs, strict=True)]
            output = backend.build_threshold(terms, threshold + (at_zero != "positive"))
            if at_zero != "mistake":
                return output, 0
            return output, backend.build_xor(output, backend.build_threshold(terms, threshold))

        return find_wrong_row(self.target, evaluate_unit, len(weights))

    def is_solution_under_some_rule(self, unit: ThresholdUnit) -> bool:
        """Return True if `unit` computes the target under some `at_zero`. A hint must not show it then."""
        weights, bias = unit.scale_to_integers()
        return not all(self.find_misclassified(weights, bias, rule) for rule in ("positive", "negative"))

    @cached_property
    def _integer_rows(self) -> list[tuple[Example, list[int]]]:
        return [(row, scale_to_coprime_integers([*row.x, 1])) for row in self.target.rows]
