"""Multivariate polynomials with integer coefficients, as mappings from monomials to coefficients.

A monomial is one integer with 16 bits for each exponent. So the product of monomials is their sum, and a
univariate monomial is its degree. No coefficient is 0, and no function modifies its arguments.
"""

from collections.abc import Iterator, Sequence
from math import prod

from grader.toolkit.linear.rational import Rational

type Polynomial = dict[int, int]

_EXPONENT_BITS = 16
_EXPONENT_MASK = (1 << _EXPONENT_BITS) - 1


def make_monomial(index: int) -> int:
    """Return the monomial of the variable with the zero-based `index`."""
    return 1 << (_EXPONENT_BITS * index)


def iter_powers(monomial: int) -> Iterator[tuple[int, int]]:
    """Yield the index and the exponent of each variable in `monomial`.

    >>> list(iter_powers(make_monomial(0) + 3 * make_monomial(2)))
    [(0, 1), (2, 3)]
    """
    while monomial:
        index = ((monomial & -monomial).bit_length() - 1) // _EXPONENT_BITS
        exponent = (monomial >> (_EXPONENT_BITS * index)) & _EXPONENT_MASK
        yield index, exponent
        monomial -= exponent * make_monomial(index)


def get_monomial_degree(monomial: int) -> int:
    """Return the sum of the exponents in `monomial`."""
    # A number is congruent to its digit sum in base 2¹⁶, modulo 2¹⁶ − 1.
    return monomial % _EXPONENT_MASK


def get_degree(p: Polynomial) -> int:
    """Return the total degree of `p`, or 0 for the zero polynomial."""
    return max(map(get_monomial_degree, p), default=0)


def add_polynomials(p: Polynomial, q: Polynomial, factor: int = 1) -> Polynomial:
    """Return p + factor·q."""
    total = p.copy()
    for monomial, coefficient in q.items():
        if value := total.pop(monomial, 0) + factor * coefficient:
            total[monomial] = value
    return total


def multiply_polynomials(p: Polynomial, q: Polynomial) -> Polynomial:
    """Return p·q.

    >>> multiply_polynomials({1: 1, 0: 1}, {1: 1, 0: -1})
    {2: 1, 0: -1}
    """
    product: Polynomial = {}
    for m, a in p.items():
        for n, b in q.items():
            if value := product.pop(m + n, 0) + a * b:
                product[m + n] = value
    return product


def evaluate_polynomial(p: Polynomial, point: Sequence[Rational]) -> Rational:
    """Return the value of `p` at `point`."""
    return sum([c * prod([point[j] ** n for j, n in iter_powers(m)]) if m else c for m, c in p.items()])
