"""Finds the first positive integer at which a univariate polynomial has a given sign."""

from collections.abc import Container
from itertools import pairwise

from grader.api import Budget
from grader.toolkit.algebra.polynomial import Polynomial

_UNBOUNDED = 0


def find_first_with_sign(p: Polynomial, signs: Container[int], budget: Budget) -> int | None:
    """Return the smallest n ≥ 1 at which the sign of `p` (−1, 0 or 1) is in `signs`, or None.

    >>> find_first_with_sign({0: 10**12, 2: -1}, [-1], Budget(10**6, "A search"))
    1000001
    """
    if max(p, default=0) <= 1:
        return find_first_on_line(p.get(1, 0), p.get(0, 0), signs)
    for endpoint in _isolate_roots(p, budget):
        for n in (endpoint, endpoint + 1):
            if compute_sign(p, n, budget) in signs:
                return n
    return None


def find_first_on_line(slope: int, intercept: int, signs: Container[int]) -> int | None:
    """Return the smallest n ≥ 1 at which the sign of slope·n + intercept is in `signs`, or None."""
    root_floor = -intercept // slope if slope else 0
    candidates = (1, root_floor, root_floor + 1) if root_floor > 0 else (1,)
    for n in candidates:
        value = slope * n + intercept
        if (value > 0) - (value < 0) in signs:
            return n
    return None


def compute_sign(p: Polynomial, n: int, budget: Budget) -> int:
    """Return the sign of `p` at `n`: −1, 0 or 1."""
    word_count = (max(p, default=0) * n.bit_length()) >> 9
    budget.spend(8 + len(p) * (2 + word_count * (4 + word_count // 4)))
    value: int = sum([coefficient * n**exponent for exponent, coefficient in p.items()])
    return (value > 0) - (value < 0)


def _isolate_roots(p: Polynomial, budget: Budget) -> list[int]:
    """Return ascending integers from 1. Each root above 1 is one of them, or between two that differ by 1."""
    # By Descartes's rule, a polynomial whose coefficients have one sign has no positive root.
    derivatives = []
    while p and min(p.values()) < 0 < max(p.values()):
        derivatives.append(p)
        budget.spend(len(p) * (4 + len(derivatives)))
        p = {exponent - 1: exponent * coefficient for exponent, coefficient in p.items() if exponent}
    # A polynomial is monotonic on each longer interval between the endpoints of its derivative.
    endpoints = [1]
    for q in reversed(derivatives):
        intervals = [(low, high) for low, high in pairwise([*endpoints, _UNBOUNDED]) if high != low + 1]
        brackets = [n for low, high in intervals for n in _bracket_root(q, low, high, budget)]
        endpoints = sorted({*endpoints, *brackets})
    return endpoints


def _bracket_root(p: Polynomial, low: int, high: int, budget: Budget) -> tuple[int, ...]:
    """Return consecutive integers around the root of `p`, which is monotonic on the interval, or ()."""
    low_sign = compute_sign(p, low, budget)
    high_sign = p[max(p)] if high == _UNBOUNDED else compute_sign(p, high, budget)
    if low_sign * high_sign >= 0:
        return ()
    if high == _UNBOUNDED:
        high = 2 * low
        while compute_sign(p, high, budget) == low_sign:
            low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if compute_sign(p, middle, budget) == low_sign else (low, middle)
    return low, high
