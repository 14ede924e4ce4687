"""Finds a single unit for a target, or shows that there is none."""

from collections.abc import Callable, Sequence

from grader.api import Budget, Message
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.linear.inequalities import Inequality, Solution, make_linear_budget, solve_system

_MAX_LISTED_INPUTS = 5
_MAX_ROUNDS = 1000


def fit_weights(
    rows: Sequence[Example],
    input_count: int,
    budget: Budget,
    *,
    allow_zero_sum: bool = False,
    is_nonnegative: bool = False,
) -> tuple[list[int], int] | None:
    """Return integer weights and a bias that separate `rows`, or None.

    With `allow_zero_sum` a positive row may have the sum 0. With `is_nonnegative` no weight is negative.
    """
    if not rows:
        return [0] * input_count, -1
    system = [
        Inequality([*row.x, 1], strict=not allow_zero_sum)
        if row.is_positive
        else Inequality([-value for value in (*row.x, 1)], strict=True)
        for row in rows
    ]
    if is_nonnegative:
        system += [Inequality([int(i == j) for j in range(input_count + 1)]) for i in range(input_count)]
    result = solve_system(system, budget)
    if not isinstance(result, Solution):
        return None
    *weights, bias = map(int, result.point)
    return weights, bias


def fit_incrementally[U](
    target: TargetFunction,
    fit_rows: Callable[[Sequence[Example], Budget], U | None],
    find_wrong_row: Callable[[U], Example | None],
    max_listed_inputs: int = _MAX_LISTED_INPUTS,
) -> U | None:
    """Fit a unit to some rows, and add a row on which it is wrong until there is none.

    If no unit fits a subset of the rows, none fits all of them. So a large table is never enumerated.
    """
    rows = list(target.rows) if target.examples or len(target.inputs) <= max_listed_inputs else []
    budget, rounds = make_linear_budget(), Budget(_MAX_ROUNDS, Message("The search for a single unit"))
    while (unit := fit_rows(rows, budget)) is not None:
        rounds.spend()
        if not (row := find_wrong_row(unit)):
            break
        rows.append(row)
    return unit
