"""Separation by a polynomial, as linear separation over its monomials."""

from collections.abc import Iterator
from copy import replace
from functools import cached_property
from itertools import combinations, combinations_with_replacement
from math import prod
from typing import Any

from grader.api import Budget
from grader.toolkit.algebra.polynomial import (
    Polynomial,
    evaluate_polynomial,
    get_degree,
    iter_powers,
    make_monomial,
)
from grader.toolkit.boolean.target import Example
from grader.toolkit.boolean.target_shape import make_target
from grader.toolkit.linear.inequalities import make_linear_budget
from grader.toolkit.threshold.unit import ThresholdUnit, compute_activation
from grader_perceptron.solvers.separation import InfeasibilityCertificate, fit_unit


def iter_monomials(input_count: int, max_degree: int, *, is_multilinear: bool = False) -> Iterator[int]:
    """Yield the monomials of degree 1 to `max_degree`. In a multilinear one, no exponent exceeds 1."""
    choose_factors = combinations if is_multilinear else combinations_with_replacement
    for degree in range(1, max_degree + 1):
        for factors in choose_factors(range(input_count), degree):
            yield sum(map(make_monomial, factors))


class PolynomialProblem:
    """A target, the maximum degree of its separator, and the rule for a value of 0."""

    def __init__(self, at_zero: str, degree: int, **target_fields: Any) -> None:
        self.target, self.at_zero, self.degree = make_target(**target_fields), at_zero, degree

    @cached_property
    def outcome(self) -> Polynomial | InfeasibilityCertificate:
        """A separator of minimum degree, or the certificate that none has the maximum degree."""
        target, budget = self.target, make_linear_budget()
        for degree in range(1, self.degree + 1):
            features = []
            # The square of a Boolean input is linear in that input.
            for monomial in iter_monomials(len(target.inputs), degree, is_multilinear=not target.examples):
                budget.spend(200 * len(target.rows))
                features.append(monomial)
            rows = [
                replace(row, x=tuple(evaluate_polynomial({monomial: 1}, row.x) for monomial in features))
                for row in target.rows
            ]
            outcome = fit_unit(("",) * len(features), rows, budget)
            if isinstance(outcome, ThresholdUnit):
                weights, bias = outcome.scale_to_integers()
                return {m: c for m, c in zip([*features, 0], [*weights, bias], strict=True) if c}
        assert isinstance(outcome, InfeasibilityCertificate)
        return outcome

    @property
    def solution(self) -> Polynomial:
        """The separator. One must exist."""
        assert isinstance(self.outcome, dict)
        return self.outcome

    def find_misclassified(self, g: Polynomial, at_zero: str, budget: Budget) -> Example | None:
        """Return the first row that `g` misclassifies, or None."""
        terms = [(coefficient, list(iter_powers(monomial))) for monomial, coefficient in g.items()]
        row_cost = sum(2 + len(powers) for _, powers in terms) * self._estimate_product_cost(get_degree(g))
        for row in self.target.rows:
            budget.spend(row_cost)
            total = sum([c * prod([row.x[j] ** n for j, n in powers]) for c, powers in terms])
            if compute_activation(total, at_zero) is not row.is_positive:
                return row
        return None

    def _estimate_product_cost(self, degree: int) -> int:
        """Return the cost of a product of coordinates, relative to one of small integers."""
        return (8 if self._has_fractions else 1) * (1 + self._max_bit_length * degree // 1024) ** 2

    @cached_property
    def _max_bit_length(self) -> int:
        return max((x.numerator * x.denominator).bit_length() for row in self.target.rows for x in row.x)

    @cached_property
    def _has_fractions(self) -> bool:
        return any(x.denominator != 1 for row in self.target.rows for x in row.x)
