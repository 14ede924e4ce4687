"""Gates of any number n of inputs, made by one unit whose weight and bias depend on n."""

from collections.abc import Sequence
from copy import replace

from msgspec import Struct

from grader.api import Budget, Message
from grader.toolkit.algebra.expression import Expression
from grader.toolkit.algebra.polynomial import Polynomial, add_polynomials, multiply_polynomials
from grader.toolkit.algebra.rational_functions import ONE
from grader.toolkit.algebra.roots import find_first_with_sign
from grader.toolkit.threshold.unit import AT_ZERO_NAMES, compute_activation

MAX_STEPS = 20_000_000


class GateConstraint(Struct, frozen=True):
    """If `per_input`·n + `offset` of the n inputs are on, the gate's output is `fires`."""

    per_input: int
    offset: int
    fires: bool

    def count_active_inputs(self, n: int) -> int:
        """Return how many of `n` inputs are on."""
        return self.per_input * n + self.offset


def _negate_constraints(constraints: Sequence[GateConstraint]) -> Sequence[GateConstraint]:
    return [replace(constraint, fires=not constraint.fires) for constraint in constraints]


# The sum is linear in the number of inputs that are on, so the endpoints of each range suffice.
_AND = [GateConstraint(0, 0, False), GateConstraint(1, -1, False), GateConstraint(1, 0, True)]
_OR = [GateConstraint(0, 0, False), GateConstraint(0, 1, True), GateConstraint(1, 0, True)]
GATES = {"and": _AND, "or": _OR, "nand": _negate_constraints(_AND), "nor": _negate_constraints(_OR)}

WRONG_SIGNS = {
    (must_fire, at_zero): [sign for sign in (-1, 0, 1) if compute_activation(sign, at_zero) is not must_fire]
    for must_fire in (False, True)
    for at_zero in AT_ZERO_NAMES
}
"""The signs that a sum must not have, by whether the unit must fire and by the rule at zero."""


class Counterexample(Struct, frozen=True):
    """The `constraint` that is violated at `n`, or None if the weight or the bias divides by zero there."""

    n: int
    constraint: GateConstraint | None


def make_recipe_budget() -> Budget:
    """Return the step limit for `find_smallest_counterexample`."""
    return Budget(MAX_STEPS, Message("The search for a size at which the recipe fails"))


def find_smallest_counterexample(
    gate: str, weight: Expression, bias: Expression, at_zero: str, values: tuple[int, int], budget: Budget
) -> Counterexample | None:
    """Return the smallest n for which the unit does not compute `gate`, or None."""

    def multiply_within_budget(p: Polynomial, q: Polynomial) -> Polynomial:
        if q == ONE:
            return p
        bits = max(map(int.bit_length, [0, *p.values(), *q.values()]))
        budget.spend(len(p) * len(q) * (1 + bits // 512) ** 2)
        return multiply_polynomials(p, q)

    counterexamples = [
        Counterexample(n, None)
        for divisor in (*weight.divisors, *bias.divisors)
        if (n := find_first_with_sign(divisor, [0], budget))
    ]
    # A sum times its denominator is a polynomial. A denominator that may be negative is squared.
    denominator = multiply_within_budget(weight.denominator, bias.denominator)
    denominator = ONE if min(denominator.values()) > 0 else denominator
    w, b = (
        multiply_within_budget(multiply_within_budget(weight.numerator, bias.denominator), denominator),
        multiply_within_budget(multiply_within_budget(bias.numerator, weight.denominator), denominator),
    )
    off, on = values
    w_n = multiply_polynomials(w, {1: 1})
    for constraint in GATES[gate]:
        total = add_polynomials(
            add_polynomials(b, w_n, off + (on - off) * constraint.per_input),
            w,
            (on - off) * constraint.offset,
        )
        if n := find_first_with_sign(total, WRONG_SIGNS[constraint.fires, at_zero], budget):
            counterexamples.append(Counterexample(n, constraint))
    return min(counterexamples, key=lambda counterexample: counterexample.n, default=None)
