"""Decides systems of strict and non-strict linear inequalities, with a certificate for either result."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

from msgspec import Struct

from grader.api import Budget, Message
from grader.toolkit.linear.rational import Rational, scale_to_coprime_integers
from grader.toolkit.linear.simplex import solve_farkas_alternative

MAX_STEPS = 300_000_000
_MAX_SMALL_SYSTEM_ENTRIES = 2000
_MAX_SMALL_COORDINATE = 60


class Inequality(Struct, frozen=True):
    """coefficients·x + constant ≥ 0, or > 0 if `strict`."""

    coefficients: Sequence[Rational]
    constant: Rational = 0
    strict: bool = False

    def evaluate_at(self, point: Sequence[Rational]) -> Rational:
        """Return coefficients·point + constant."""
        total: Rational = sum(map(mul, self.coefficients, point, strict=False), self.constant)
        return total

    def holds_at(self, point: Sequence[Rational]) -> bool:
        """Return True if `point` satisfies the inequality."""
        value = self.evaluate_at(point)
        return value > 0 or (value == 0 and not self.strict)

    def get_complement(self) -> Inequality:
        """Return the inequality that holds exactly where this one does not."""
        return Inequality(tuple(-a for a in self.coefficients), -self.constant, not self.strict)

    def normalize_scale(self) -> Inequality:
        """Scale to coprime integers, so that positive multiples of an inequality become equal."""
        *coefficients, constant = scale_to_coprime_integers([*self.coefficients, self.constant])
        return Inequality(tuple(coefficients), constant, self.strict)


class Solution(Struct, frozen=True):
    """A point that satisfies every inequality of a system."""

    point: tuple[Fraction, ...]


class InfeasibleSubsystem(Struct, frozen=True):
    """An irreducible infeasible subsystem, as a positive multiplier for the index of each inequality.

    The weighted sum of the inequalities is 0 > 0, or says that a negative number is at least 0.
    """

    multipliers: dict[int, int]


def make_linear_budget() -> Budget:
    """Return the default step limit, which several calls may share."""
    return Budget(MAX_STEPS, Message("Solving the linear inequalities"))


def solve_system(
    system: Sequence[Inequality], budget: Budget | None = None
) -> Solution | InfeasibleSubsystem:
    """Solve the non-empty `system`.

    The solution of a small system has small coordinates. Those of a system without constants are integers.

    >>> solve_system([Inequality([1], -1, strict=True), Inequality([-1], 2, strict=True)])
    Solution(point=(Fraction(3, 2),))
    >>> solve_system([Inequality([2], -4), Inequality([1]), Inequality([-1], 1)])
    InfeasibleSubsystem(multipliers={0: 1, 2: 2})
    """
    budget = budget or make_linear_budget()
    is_affine = any(inequality.constant for inequality in system)
    # Homogenization: the constants become the coefficients of one more unknown, which must be positive.
    # Solutions then scale, so "> 0" is equivalent to "≥ 1".
    exact_rows = [[*row.coefficients, row.constant] if is_affine else row.coefficients for row in system]
    rows = [
        [*scale_to_coprime_integers(row), int(inequality.strict)]
        for row, inequality in zip(exact_rows, system, strict=True)
    ]
    if is_affine:
        rows.append([0] * len(system[0].coefficients) + [1, 1])
    result = solve_farkas_alternative(rows, budget)
    if isinstance(result, list):
        point = _shrink_solution(scale_to_coprime_integers(result), rows)
        divisor = point.pop() if is_affine else 1
        return Solution(tuple(Fraction(x, divisor) for x in point))
    # If the certificate does not use the extra unknown's row, it may be reducible once that row is added.
    may_be_reducible = is_affine and not result.pop(len(system), 0)
    if may_be_reducible and (subsystem := _reduce_subsystem(system, list(result), budget)):
        return subsystem
    multipliers = [y * _get_scale_factor(rows[i], exact_rows[i]) for i, y in result.items()]
    return InfeasibleSubsystem(dict(zip(result, scale_to_coprime_integers(multipliers), strict=True)))


def find_counterexample(
    premises: Sequence[Inequality], claim: Inequality, budget: Budget | None = None
) -> tuple[Fraction, ...] | None:
    """Return a point that satisfies `premises` but not `claim`, or None if they imply `claim`."""
    result = solve_system([*premises, claim.get_complement()], budget)
    return result.point if isinstance(result, Solution) else None


def _reduce_subsystem(
    system: Sequence[Inequality], indexes: Sequence[int], budget: Budget
) -> InfeasibleSubsystem | None:
    for omitted in indexes:
        remaining = [i for i in indexes if i != omitted]
        result = solve_system([system[i] for i in remaining], budget) if remaining else None
        if isinstance(result, InfeasibleSubsystem):
            return InfeasibleSubsystem({remaining[i]: y for i, y in result.multipliers.items()})
    return None


def _get_scale_factor(scaled_row: Sequence[int], row: Sequence[Rational]) -> Rational:
    return next((Fraction(scaled_row[j]) / a for j, a in enumerate(row) if a), 1)


def _shrink_solution(point: list[int], rows: Sequence[Sequence[int]]) -> list[int]:
    """Scale `point` down and round it, then move each coordinate towards 0, while it remains a solution."""

    def is_solution(candidate: list[int]) -> bool:
        return all(sum(map(mul, candidate, row, strict=False)) >= row[-1] for row in rows)

    norm = max(map(abs, point), default=0)
    is_small = len(rows) * len(point) <= _MAX_SMALL_SYSTEM_ENTRIES
    small_norms = range(1, _MAX_SMALL_COORDINATE) if is_small else ()
    for new_norm in [*small_norms, *(10**exponent for exponent in range(2, 16))]:
        if new_norm >= norm:
            break
        if is_solution(rounded := [(2 * x * new_norm + norm) // (2 * norm) for x in point]):
            point = rounded
            break
    if is_small:
        for j, x in enumerate(point):
            smaller = range(0, x, 1 if x > 0 else -1)[:_MAX_SMALL_COORDINATE]
            point[j] = next((y for y in smaller if is_solution([*point[:j], y, *point[j + 1 :]])), x)
    return scale_to_coprime_integers(point)
