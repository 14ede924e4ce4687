from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.api import Budget, Undecided
from grader.toolkit.algebra.polynomial import add_polynomials, multiply_polynomials
from grader.toolkit.algebra.roots import find_first_with_sign


def find_first(p, signs):
    return find_first_with_sign(p, signs, Budget(10**7, "A search"))


@settings(max_examples=400)
@given(
    st.lists(st.tuples(st.sampled_from([-2, -1, 1, 2, 3]), st.integers(-40, 40).filter(bool)), max_size=5),
    st.integers(-3, 3),
    st.sets(st.sampled_from([-1, 0, 1])),
)
def test_first_sign_agrees_with_enumeration(factors, shift, signs):
    p = add_polynomials(
        reduce(multiply_polynomials, [{1: a, 0: b} for a, b in factors], {0: 1}), {0: 1}, shift
    )
    values = {n: sum(c * n**e for e, c in p.items()) for n in range(1, 60)}
    assert find_first(p, signs) == next((n for n, v in values.items() if (v > 0) - (v < 0) in signs), None)


def test_large_double_root_is_found():
    square = multiply_polynomials(*[{1: 1, 0: -(10**100)}] * 2)
    assert (find_first(square, [0]), find_first(square, [-1])) == (10**100, None)


def test_sign_change_between_consecutive_integers_is_ignored():
    assert find_first(multiply_polynomials({1: 3, 0: -3001}, {1: 3, 0: -3002}), [-1, 0]) is None


def test_the_budget_ends_the_search():
    with pytest.raises(Undecided):
        find_first_with_sign({2: 1, 0: -(10**100)}, [1], Budget(100, "A search"))
