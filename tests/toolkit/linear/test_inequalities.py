import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple

from grader.api import Budget, Undecided
from grader.toolkit.linear.inequalities import (
    Inequality,
    InfeasibleSubsystem,
    Solution,
    find_counterexample,
    solve_system,
)
from tests.oracles.fourier_motzkin import is_satisfiable

numbers = st.one_of(st.integers(-3, 3), st.fractions(-2, 2, max_denominator=3))


@st.composite
def systems(draw):
    size = draw(st.integers(0, 3))
    constants = draw(st.sampled_from([st.just(0), numbers]))
    inequality = st.builds(Inequality, st.tuples(*[numbers] * size), constants, st.booleans())
    return draw(st.lists(inequality, min_size=1, max_size=7))


def assert_certificate(system, result):
    if isinstance(result, Solution):
        for a, c, strict in map(astuple, system):
            value = sum(x * y for x, y in zip(a, result.point, strict=True)) + c
            assert value > 0 if strict else value >= 0
        return
    used = [(y, system[i]) for i, y in result.multipliers.items()]
    assert all(y > 0 for y, _ in used)
    for j in range(len(system[0].coefficients)):
        assert sum(y * row.coefficients[j] for y, row in used) == 0
    total = sum(y * row.constant for y, row in used)
    assert total < 0 or (total == 0 and any(row.strict for _, row in used))


@given(systems())
def test_agrees_with_elimination_and_proves_it(system):
    result = solve_system(system)
    assert isinstance(result, Solution) == is_satisfiable(map(astuple, system))
    assert_certificate(system, result)
    if isinstance(result, InfeasibleSubsystem):
        for omitted in result.multipliers:
            assert is_satisfiable(map(astuple, [system[i] for i in result.multipliers if i != omitted]))


def test_infeasible_subsystem_with_constants_is_irreducible():
    system = [Inequality([0], 1, True), Inequality([1], -1), Inequality([-1])]
    assert solve_system(system) == InfeasibleSubsystem({1: 1, 2: 1})


def test_a_gap_too_thin_for_floats():
    gap = Fraction(1, 10**40)
    assert_certificate(
        system := [Inequality([1], -1, True), Inequality([-1], 1 + gap, True)], solve_system(system)
    )
    assert isinstance(solve_system([Inequality([1], -1, True), Inequality([-1], 1)]), InfeasibleSubsystem)


def test_small_system_has_small_solution():
    rows = [(0, -1, -1), (-2, 0, -1), (1, 1, 1)]
    assert solve_system([Inequality(row, strict=True) for row in rows]).point == (2, 4, -5)


@pytest.mark.parametrize("noise", [0, 5])
def test_many_rows(noise):
    rng = random.Random(noise)
    normal = [rng.randint(-50, 50) for _ in range(8)]
    rows = [[rng.randint(-99, 99) for _ in normal] for _ in range(300)]
    signs = [1 if sum(a * b for a, b in zip(row, normal, strict=True)) > 0 else -1 for row in rows]
    signs[:noise] = [-sign for sign in signs[:noise]]
    system = [Inequality([s * a for a in row], strict=True) for s, row in zip(signs, rows, strict=True)]
    result = solve_system(system)
    assert isinstance(result, InfeasibleSubsystem if noise else Solution)
    assert_certificate(system, result)


def test_counterexample_exists_unless_claim_is_implied():
    assert find_counterexample([Inequality([1], -1)], Inequality([1], strict=True)) is None
    assert find_counterexample([Inequality([1])], Inequality([1], strict=True)) == (0,)


def test_the_budget_ends_the_search():
    with pytest.raises(Undecided):
        solve_system(
            [Inequality([1, 2], strict=True), Inequality([-3, 1], strict=True)], Budget(10, "A search")
        )
