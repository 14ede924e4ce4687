"""Decides for all sizes whether the layers of a recipe compute a normal form."""

from msgspec import Struct
from msgspec.structs import astuple

from grader.toolkit.algebra.expression import Expression
from grader.toolkit.algebra.roots import find_first_on_line
from grader.toolkit.boolean.normal_forms import CNF, DNF, NormalForm
from grader.toolkit.linear.rational import Rational, scale_to_coprime_integers
from grader.toolkit.threshold.parametric_gates import (
    WRONG_SIGNS,
    find_smallest_counterexample,
    make_recipe_budget,
)
from grader.toolkit.threshold.unit import ThresholdUnit

VALUES = (0, 1)


class GroupCase(Struct, frozen=True):
    """A clause or a term of `p` positive and `k` negated literals, and how many of each are true."""

    form: NormalForm
    p: int
    k: int
    true_positive: int
    true_negated: int

    @property
    def is_true(self) -> bool:
        true_count = self.true_positive + self.true_negated
        return true_count > 0 if self.form is CNF else true_count == self.p + self.k

    @property
    def active_counts(self) -> tuple[int, int]:
        """How many variables are 1, of the positive literals and of the negated ones."""
        return self.true_positive, self.k - self.true_negated

    def add_literals(self, positive_count: int, negated_count: int) -> GroupCase:
        """Add literals that do not change the value: false ones to a clause, and true ones to a term."""
        p, k = self.p + positive_count, self.k + negated_count
        if self.form is CNF:
            return GroupCase(CNF, p, k, self.true_positive, self.true_negated)
        return GroupCase(DNF, p, k, self.true_positive + positive_count, self.true_negated + negated_count)


def _list_rays(form: NormalForm) -> list[tuple[GroupCase, int, int]]:
    """Return the cases in which a rule can first fail, as rays: a single literal, and a direction in (p, k).

    The sum is linear. So it is first wrong on a boundary of the possible (p, k), and with at most one
    literal that decides the value: a true one in a clause, or a false one in a term.
    """
    neutral, deciding = (0, 1) if form is CNF else (1, 0)
    return [
        (GroupCase(form, 1, 0, neutral, 0), 1, 0),
        (GroupCase(form, 0, 1, 0, neutral), 0, 1),
        (GroupCase(form, 1, 0, deciding, 0), 1, 0),
        (GroupCase(form, 1, 0, deciding, 0), 0, 1),
        (GroupCase(form, 0, 1, 0, deciding), 0, 1),
        (GroupCase(form, 0, 1, 0, deciding), 1, 0),
    ]


_RAYS = {form: _list_rays(form) for form in (CNF, DNF)}


class HiddenRule(Struct, frozen=True):
    """The weights of positive and of negated literals, and the bias `per_p`·p + `per_k`·k + `constant`."""

    positive: Rational
    negated: Rational
    per_p: Rational
    per_k: Rational
    constant: Rational

    def apply_signs(self, weight_sign: int, bias_sign: int) -> HiddenRule:
        """Multiply the weights and the bias, each by ±1."""
        weights = [weight_sign * weight for weight in (self.positive, self.negated)]
        return HiddenRule(*weights, *[bias_sign * term for term in (self.per_p, self.per_k, self.constant)])

    def build_unit(self, case: GroupCase) -> ThresholdUnit:
        """Return the unit for `case`. Its inputs are the `active_counts`."""
        return ThresholdUnit((), (self.positive, self.negated), self._compute_bias(case))

    def find_failure(self, form: NormalForm, at_zero: str, *, is_negated: bool) -> GroupCase | None:
        """Return a shortest case in which the unit does not compute its group, or its negation."""
        scaled = HiddenRule(*scale_to_coprime_integers(astuple(self)))
        failures = []
        for start, p_step, k_step in _RAYS[form]:
            first_sum = scaled._compute_sum(start)
            slope = scaled._compute_sum(start.add_literals(p_step, k_step)) - first_sum
            wrong_signs = WRONG_SIGNS[start.is_true != is_negated, at_zero]
            if n := find_first_on_line(int(slope), int(first_sum - slope), wrong_signs):
                failures.append(start.add_literals((n - 1) * p_step, (n - 1) * k_step))
        return min(failures, key=lambda case: case.p + case.k, default=None)

    def _compute_bias(self, case: GroupCase) -> Rational:
        return self.per_p * case.p + self.per_k * case.k + self.constant

    def _compute_sum(self, case: GroupCase) -> Rational:
        positive_count, negated_count = case.active_counts
        return self.positive * positive_count + self.negated * negated_count + self._compute_bias(case)


class OutputCase(Struct, frozen=True):
    """An output unit with `c` hidden units, of which `active_count` fire."""

    c: int
    active_count: int


class OutputRule(Struct, frozen=True):
    """The weight of each hidden unit, and the bias as a linear function of c."""

    weight: Expression
    bias: Expression

    def apply_signs(self, weight_sign: int, bias_sign: int) -> OutputRule:
        """Multiply the weight and the bias, each by ±1."""
        return OutputRule(self.weight.apply_sign(weight_sign), self.bias.apply_sign(bias_sign))

    def build_unit(self, case: OutputCase) -> ThresholdUnit:
        """Return the unit for `case`. Its input is the `active_count`."""
        return ThresholdUnit((), (self.weight.evaluate_at(case.c),), self.bias.evaluate_at(case.c))

    def find_failure(self, gate: str, at_zero: str) -> OutputCase | None:
        """Return a smallest case in which the unit does not compute `gate`."""
        budget = make_recipe_budget()
        failure = find_smallest_counterexample(gate, self.weight, self.bias, at_zero, VALUES, budget)
        if failure is None:
            return None
        assert failure.constraint, "a linear bias never divides by zero"
        return OutputCase(failure.n, failure.constraint.count_active_inputs(failure.n))
