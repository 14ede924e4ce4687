"""Compares systems of inequalities in the weights and the bias of a unit."""

from collections.abc import Sequence
from copy import replace
from functools import cached_property

from msgspec import Struct

from grader.api import Budget
from grader.toolkit.boolean.target import Example
from grader.toolkit.linear.inequalities import Inequality, find_counterexample
from grader.toolkit.linear.rational import Rational
from grader_perceptron.solvers.separation import SeparationProblem, build_constraint

type System = Sequence[Inequality]


class InequalitiesProblem(SeparationProblem):
    """A separable target whose rows can be listed."""

    @cached_property
    def rows_by_constraint(self) -> dict[Inequality, Example]:
        return {build_constraint(row, self.at_zero).normalize_scale(): row for row in self.target.rows}


class Violation(Struct, frozen=True):
    """A solution of one system, and an inequality of another system that is false for it."""

    point: Sequence[Rational]
    inequality: Inequality


def find_violation(premises: System, claims: System, budget: Budget) -> Violation | None:
    """Return a violation of the first of `claims` that `premises` do not imply, or None."""
    known = set(premises)
    for claim in claims:
        if claim not in known and (point := find_counterexample(premises, claim, budget)):
            return Violation(point, claim)
    return None


def find_interior_violation(premises: System, claims: System, budget: Budget) -> Violation | None:
    """Return a violation that is on the boundary of neither `premises` nor its claim, or None."""
    interior, known = [replace(premise, strict=True) for premise in premises], set(_close_system(premises))
    for claim, closed_claim in zip(claims, _close_system(claims), strict=True):
        if closed_claim not in known and (point := find_counterexample(interior, closed_claim, budget)):
            return Violation(point, claim)
    return None


def have_equal_closures(first: System, second: System, budget: Budget) -> bool:
    """Return True if the systems are equivalent once every inequality is made non-strict."""
    first, second = _close_system(first), _close_system(second)
    return not (find_violation(second, first, budget) or find_violation(first, second, budget))


def apply_signs(system: System, weight_sign: int, bias_sign: int) -> System:
    """Multiply the coefficients of the weights, and that of the bias, by ±1."""
    signed = []
    for inequality in system:
        *weights, bias = inequality.coefficients
        coefficients = (*[weight_sign * weight for weight in weights], bias_sign * bias)
        signed.append(replace(inequality, coefficients=coefficients))
    return signed


def _close_system(system: System) -> System:
    return [Inequality(inequality.coefficients, inequality.constant) for inequality in system]
