"""What a student reads in `perceptron/polynomial`."""

from collections.abc import Collection, Sequence
from copy import replace
from fractions import Fraction

from grader.api import (
    Block,
    Grid,
    Message,
    NumericText,
    Plot,
    PolynomialCurve,
    join_sentences,
    listing,
    show_number,
    typeset,
)
from grader.toolkit.algebra.expression import Expression
from grader.toolkit.algebra.formatting import format_factor, format_sum, format_terms
from grader.toolkit.algebra.polynomial import (
    Polynomial,
    evaluate_polynomial,
    get_degree,
    get_monomial_degree,
    iter_powers,
)
from grader.toolkit.boolean.messages import (
    describe_expected_output,
    describe_target,
    introduce_row,
    plot_target,
)
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.linear.rational import Rational
from grader.toolkit.threshold.messages import AT_ZERO_RULES, UNIT_GOALS, describe_mismatch
from grader_perceptron.messages.separation import MAX_SHOWN_ROWS, get_row_heading
from grader_perceptron.solvers.polynomial import PolynomialProblem

_MAX_SHOWN_TERMS = 12
_MAX_DRAWN_DEGREE = 20
_MAX_DRAWN_BITS = 256


def describe_question(problem: PolynomialProblem) -> list[Block]:
    """Return the question."""
    target = problem.target
    task = Message(
        "Give a polynomial g in {inputs}, of degree at most {degree}, as the sum of a unit.",
        inputs=listing(map(typeset, target.inputs)),
        degree=problem.degree,
    )
    conventions = join_sentences(
        Message(
            "Where g is above 0 the unit fires and gives {on}; below 0 it stays off and gives {off}.",
            off=target.values[0],
            on=target.values[1],
        ),
        AT_ZERO_RULES[problem.at_zero],
        Message("The degree is that of the expanded g, without using x² = x."),
    )
    return [join_sentences(task, UNIT_GOALS[target.source]), *describe_target(target), conventions]


def describe_field(inputs: Sequence[str]) -> Message:
    """Return the hint for the field `g`."""
    example = f"7 {inputs[0]}^2 - {inputs[-1]}/9 + 70"
    return Message("A polynomial with + - * / ^ and brackets, such as `{example}`.", example=example)


def explain_solution(problem: PolynomialProblem) -> list[Block]:
    """Name the products that the solution needs, evaluate it on each row, and plot its curve."""
    g, target = problem.solution, problem.target
    method = Message("A linear polynomial is enough here.")
    if products := [typeset(_format_monomial(m, target.inputs)) for m in g if get_monomial_degree(m) > 1]:
        method = Message(
            "No line separates the classes, so give the unit more inputs: {products}. "
            "Then each point gives one linear inequality in the coefficients.",
            products=listing(products),
        )
    solution = typeset(f"g = {format_polynomial(g, target.inputs)}")
    blocks: list[Block] = [method, Message("One solution is {solution}.", solution=solution)]
    if len(target.rows) <= MAX_SHOWN_ROWS:
        rows = [
            [row.name, _format_arithmetic(g, 1, row.x), show_number(target.values[row.is_positive])]
            for row in target.rows
        ]
        blocks.append(Grid([get_row_heading(target), "g", Message("output")], rows))
    caption = Message("The curve where g is 0. In the shaded area, g is above 0.")
    return [*blocks, *_plot_polynomial(target, g, caption)]


def describe_misclassified(problem: PolynomialProblem, g: Expression, row: Example, value: Rational) -> str:
    """Evaluate `g` on a `row` where its `value` is wrong."""
    arithmetic = _format_arithmetic(g.numerator, g.denominator[0], row.x)
    return join_sentences(
        introduce_row(problem.target, row),
        Message("It gives g = {arithmetic}.", arithmetic=arithmetic),
        describe_mismatch(value, problem.at_zero, describe_expected_output(problem.target, row)),
    )


def describe_excess_degree(problem: PolynomialProblem, monomial: int) -> Message:
    """Say that `monomial` exceeds the maximum degree."""
    return Message(
        "Your g classifies every point correctly. But the expanded g has a term with {monomial}, "
        "of degree {degree}. The limit is {limit}.",
        monomial=typeset(_format_monomial(monomial, problem.target.inputs)),
        degree=get_monomial_degree(monomial),
        limit=problem.degree,
    )


def plot_answer(target: TargetFunction, g: Expression, marked: Collection[str] = ()) -> list[Block]:
    """Plot the rows and the curve of the student's `g`. Return [] unless there are two inputs."""
    caption = Message("The curve where your g changes its sign. In the shaded area, g is above 0.")
    # The denominator is constant, so only its sign matters.
    signed = g.apply_sign(1 if g.denominator[0] > 0 else -1)
    return _plot_polynomial(target, signed.numerator, caption, marked)


def format_polynomial(g: Polynomial, inputs: Sequence[str]) -> str:
    """Format `g` so that `parse_expression` accepts it."""
    return format_terms((coefficient, _format_monomial(m, inputs)) for m, coefficient in g.items())


def _format_monomial(monomial: int, inputs: Sequence[str]) -> str:
    return " ".join(_format_power(inputs[index], exponent) for index, exponent in iter_powers(monomial))


def _format_power(base: str, exponent: int) -> str:
    return f"{base}^{exponent}" if exponent > 1 else base


def _format_arithmetic(g: Polynomial, divisor: int, x: Sequence[Rational]) -> str:
    """Format the value of `g`/`divisor` at `x`, term by term unless there are too many."""
    total = show_number(Fraction(evaluate_polynomial(g, x), divisor))
    if not any(g) or len(g) > _MAX_SHOWN_TERMS:
        return total
    terms = []
    for monomial in sorted(g, key=lambda monomial: monomial == 0):
        factors = [f"·{_format_power(format_factor(x[j]), n)}" for j, n in iter_powers(monomial)]
        terms.append((Fraction(g[monomial], divisor), "".join(factors)))
    return NumericText(f"{format_sum(terms)} = {total}")


def _plot_polynomial(
    target: TargetFunction, g: Polynomial, caption: str, marked: Collection[str] = ()
) -> list[Block]:
    match plot_target(target, caption, (), marked):
        case [Plot() as plot] if _is_drawable(g, plot):
            terms = []
            for monomial, coefficient in g.items():
                exponents = dict(iter_powers(monomial))
                terms.append((coefficient, exponents.get(0, 0), exponents.get(1, 0)))
            return [replace(plot, curves=[PolynomialCurve(terms)])]
        case [Plot() as plot]:
            return [replace(plot, caption=Message("The curve of g is too complex to draw."))]
    return []


def _is_drawable(g: Polynomial, plot: Plot) -> bool:
    """Bound the cost of sampling `g` exactly."""
    coordinates = (x.numerator * x.denominator for point in plot.points for x in point.position)
    max_bit_length = max(map(int.bit_length, [*g.values(), *coordinates]))
    return get_degree(g) <= _MAX_DRAWN_DEGREE and max_bit_length <= _MAX_DRAWN_BITS
