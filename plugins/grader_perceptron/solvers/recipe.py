"""Units for AND, OR, NAND and NOR whose weight and bias are expressions in the number of inputs."""

from fractions import Fraction

from msgspec import Struct

from grader.toolkit.algebra.expression import Expression


class GateRecipeProblem(Struct, frozen=True):
    """A gate, and the letter `size` for its number of inputs."""

    gate: str
    size: str
    at_zero: str
    values: tuple[int, int]


class ParametricUnit(Struct, frozen=True):
    """The common weight of all inputs, and a `constant` that was written under `constant_key`."""

    weight: Expression
    constant: Expression
    constant_key: str

    @property
    def bias(self) -> Expression:
        return self.constant.apply_sign(1 if self.constant_key == "bias" else -1)


class LinearRecipe(Struct, frozen=True):
    """A constant weight, and the bias `bias_slope`·n + `bias_intercept` for n inputs."""

    weight: int
    bias_slope: int
    bias_intercept: Fraction


def construct_recipe(problem: GateRecipeProblem) -> LinearRecipe:
    """Put the threshold halfway between the two sums at which the gate changes its output."""
    off, on = problem.values
    half_step = Fraction(on - off, 2)
    slope, intercept = (-on, half_step) if problem.gate in ("and", "nand") else (-off, -half_step)
    sign = -1 if problem.gate in ("nand", "nor") else 1
    return LinearRecipe(sign, sign * slope, sign * intercept)
