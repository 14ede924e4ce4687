"""Gradient descent on an expression."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from grader.toolkit.algebra.derivatives import differentiate_term
from grader.toolkit.algebra.evaluation import Real, evaluate_term
from grader.toolkit.algebra.terms import Term, list_subterms, make_number, make_variable
from grader_mlp.solvers.network import Values


@dataclass(frozen=True)
class Descent:
    """`step_count` steps of x ← x − rate·∂f/∂x from `start`. Evaluation may raise `ArithmeticError`."""

    f: Term
    start: Values
    rate: Fraction
    step_count: int

    @cached_property
    def gradient(self) -> Mapping[str, Term]:
        return {name: differentiate_term(self.f, name) for name in self.start}

    @cached_property
    def _updates(self) -> Mapping[str, Term]:
        rate = make_number(self.rate)
        return {name: make_variable(name) - rate * partial for name, partial in self.gradient.items()}

    def update_variable(self, name: str, point: Values) -> Real:
        """Return the variable `name` after one step from `point`."""
        return evaluate_term(self._updates[name], point)

    def evaluate_function(self, point: Values) -> Fraction:
        """Return f at `point`."""
        return evaluate_term(self.f, point).value

    @cached_property
    def _trajectory(self) -> tuple[list[Values], bool]:
        points, is_exact = [self.start], True
        for _ in range(self.step_count):
            updated = {name: self.update_variable(name, points[-1]) for name in self.start}
            points.append({name: real.value for name, real in updated.items()})
            is_exact &= all(real.is_exact for real in updated.values())
        return points, is_exact

    @property
    def points(self) -> Sequence[Values]:
        """`start`, and the point after each step."""
        return self._trajectory[0]

    @property
    def is_exact(self) -> bool:
        return self._trajectory[1]

    @cached_property
    def comparisons(self) -> Sequence[Term]:
        """The terms whose sign selects a branch of f."""
        subterms = list_subterms(self.f)
        return [term.operands[0] for term in subterms if term.operator in ("abs", "relu", "sign")] + [
            term.operands[0] - term.operands[1] for term in subterms if term.operator in ("min", "max")
        ]
