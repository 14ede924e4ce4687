"""Activation functions and their derivatives."""

from fractions import Fraction
from functools import lru_cache, reduce
from operator import add

from grader.toolkit.algebra.evaluation import Real, evaluate_term, evaluate_terms
from grader.toolkit.algebra.terms import make_call, make_number, make_variable

ACTIVATIONS = ("step", "linear", "relu", "sigmoid", "tanh")
SOFTMAX = "softmax"

_SMOOTH_TERMS = {name: make_call(name, make_variable("z")) for name in ("sigmoid", "tanh")}


@lru_cache(maxsize=4096)
def apply_activation(activation: str, z: Fraction) -> Real:
    """Return the output for the weighted sum `z`. Raise `ArithmeticError` if it is out of range."""
    if activation in _SMOOTH_TERMS:
        return evaluate_term(_SMOOTH_TERMS[activation], {"z": z})
    outputs = {"step": Fraction(z >= 0), "linear": z, "relu": max(z, Fraction(0))}
    return Real(outputs[activation], is_exact=True)


@lru_cache(maxsize=256)
def apply_softmax(sums: tuple[Fraction, ...]) -> list[Real]:
    """Return exp(z) / Σ exp(z) for each z of `sums`."""
    powers = [make_call("exp", make_number(z - max(sums))) for z in sums]
    total = reduce(add, powers)
    return evaluate_terms([power / total for power in powers], {})


def compute_derivative(activation: str, y: Fraction) -> Fraction:
    """Return f′(z) from the output y = f(z).

    >>> compute_derivative("sigmoid", Fraction(1, 2))
    Fraction(1, 4)
    """
    match activation:
        case "sigmoid":
            return y * (1 - y)
        case "tanh":
            return 1 - y * y
        case "relu":
            return Fraction(y > 0)
    return Fraction(1)
