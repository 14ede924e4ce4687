"""The weights, sums and examples of a trace as notation, for the parameters of messages."""

from collections.abc import Iterable, Sequence

from grader.api import Block, Line, Math, NumericText, show_number, typeset
from grader.toolkit.linear.rational import Rational
from grader_perceptron.solvers.trace.learning import Weights
from grader_perceptron.solvers.trace.problem import TraceProblem
lazy from grader.toolkit.algebra.formatting import format_factor, format_sum
lazy from grader.toolkit.boolean.messages import format_row, plot_target

_MAX_SHOWN_PRODUCTS = 12


def format_vector(values: Iterable[Rational]) -> str:
    """Format `values` as `(1, −2)`."""
    return NumericText(f"({', '.join(map(show_number, values))})")


def format_example(problem: TraceProblem, example: int) -> str:
    """Format `example` as `a = (1, −2)`."""
    return format_row(problem.target, problem.target.examples[example])


def format_weights(problem: TraceProblem, weights: Weights) -> Math:
    """Format `weights` as `w0 = 1, w1 = −2`."""
    named = problem.name_weights(weights)
    return typeset(", ".join(f"{problem.get_heading(name)} = {show_number(named[name])}" for name in named))


def format_products(problem: TraceProblem, weights: Weights, example: int) -> Math:
    """Format the terms of w·x, without their total."""
    if len(problem.start) > _MAX_SHOWN_PRODUCTS:
        return typeset("w·x")
    x, indices = problem.get_point(example), problem.weight_indices.values()
    weights = problem.round_weights(weights) if weights != problem.rule.start else weights
    return typeset(
        format_sum(
            [(problem.unscale_weight(weights[index]), f"·{format_factor(x[index])}") for index in indices]
        )
    )


def plot_weights(
    problem: TraceProblem, weights: Weights, caption: str, marked: Sequence[str] = ()
) -> list[Block]:
    """Plot the examples with the line of `weights`. Return [] if that is no line in a plane."""
    if len(weights) != 3 or not any(weights[1:]):
        return []
    return plot_target(problem.target, caption, [convert_to_line(problem, weights)], marked)


def convert_to_line(problem: TraceProblem, weights: Weights) -> Line:
    """Return the line of the three `weights`, under the problem's bias input and threshold."""
    bias, a, b = map(problem.unscale_weight, weights)
    return Line(a, b, bias * problem.rule.constant - problem.conventions.threshold)
