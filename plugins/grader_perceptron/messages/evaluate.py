"""What a student reads about the evaluation of a unit or a polynomial."""

from collections.abc import Sequence
from fractions import Fraction

from grader.api import (
    Block,
    Bullets,
    Finding,
    Grid,
    Message,
    NumericText,
    Plot,
    PlotPoint,
    PolynomialCurve,
    join_sentences,
    show_number,
    typeset,
)
from grader.toolkit.algebra.expression import Expression
from grader.toolkit.algebra.formatting import format_sum, format_terms
from grader.toolkit.algebra.polynomial import iter_powers
from grader.toolkit.linear.rational import Rational
from grader.toolkit.tables.calculation import MAX_GRID_ROWS, Calculation, CheckedCell
from grader.toolkit.tables.findings import Diagnosis, format_cell
from grader.toolkit.tables.points import Points
from grader.toolkit.threshold.unit import ThresholdUnit
from grader_perceptron.messages.trace.notation import format_vector
from grader_perceptron.messages.trace.question import request_table
from grader_perceptron.solvers.evaluate import Classifier, list_term_values

TABLE_DOC = Message("Write one row for each example, in any order.")
_MAX_DERIVED_POINTS = 12


def describe_question(classifier: Classifier, points: Points, table: Calculation) -> list[Block]:
    """Return the function, the points and the conventions."""
    off, on = classifier.values
    output_rule: str = Message(
        "The output is {on} if the sum is above 0, and {off} if it is below 0.", on=on, off=off
    )
    if classifier.at_zero != "mistake":
        tie = Message("A sum of exactly 0 gives the output {output}.", output=classifier.compute_output(0))
        output_rule = join_sentences(output_rule, tie)
    headings = [column.heading for column in table.shape.columns]
    return [
        join_sentences(Message("Evaluate a unit on these examples."), _describe_sum(classifier), output_rule),
        Grid(
            [Message("example"), *map(typeset, classifier.inputs)],
            [[name, *map(show_number, x)] for name, x in points.items()],
        ),
        join_sentences(
            request_table(headings), TABLE_DOC, table.tolerance.describe() if "sum" in headings else ""
        ),
    ]


def explain_evaluation(classifier: Classifier, points: Points, table: Calculation) -> list[Block]:
    """Return the arithmetic for the first points, and a plot of the boundary."""
    steps = [
        Message(
            "Example {example} has the sum {arithmetic}, so its output is {output}.",
            example=NumericText(f"{name} = {format_vector(x)}"),
            arithmetic=_format_arithmetic(classifier.function, x),
            output=classifier.compute_output(classifier.compute_sum(x)),
        )
        for name, x in list(points.items())[:_MAX_DERIVED_POINTS]
    ]
    return [Bullets(steps), table.build_grid(), *_plot_boundary(classifier, points)]


def diagnose_sum(classifier: Classifier, name: str, x: Sequence[Rational], cell: CheckedCell) -> Diagnosis:
    """Explain the wrong sum of the point `name` = `x`."""
    difference, constant = cell.expected - cell.written, classifier.constant
    if difference == constant:
        code, explanation = "bias-not-in-sum", Message("Your sum does not include the constant term.")
    elif difference == 2 * constant:
        code, explanation = "bias-sign", Message("The constant term has the wrong sign in your sum.")
    elif cell.written == classifier.compute_sum(x[::-1]):
        code, explanation = "inputs-swapped", Message("Your sum uses the inputs in the wrong order.")
    else:
        code, explanation = "wrong-sum", Message("Check each term and its sign.")
    facts = Message(
        "The sum of example {example} is not {total}.",
        example=NumericText(f"{name} = {format_vector(x)}"),
        total=cell.written,
    )
    return code, join_sentences(facts, explanation, _describe_sum(classifier))


def diagnose_output(name: str, cell: CheckedCell) -> Diagnosis:
    """Explain the wrong output of the point `name`."""
    facts = Message(
        "The output of example {name} is not {output}.", name=name, output=format_cell(cell.written)
    )
    if cell.row["sum"] == 0:
        return "rule-at-zero", join_sentences(facts, Message("Read the question's rule for this sum again."))
    return "wrong-output", join_sentences(facts, Message("Compare its sum with 0."))


def report_omitted_constant() -> Finding:
    """Report a table that is valid except that no sum includes the constant term."""
    message = Message(
        "Your outputs are correct, but none of your sums includes the constant term. "
        "This earns half of the marks."
    )
    return Finding("other-convention", message, ("table",), {"column": "sum"})


def _describe_sum(classifier: Classifier) -> str:
    function = classifier.function
    if isinstance(function, ThresholdUnit):
        text = format_terms([*zip(function.weights, classifier.inputs, strict=True), (function.bias, "")])
    else:
        text = function.text
    return Message("The unit's sum is {formula}.", formula=typeset(text))


def _format_arithmetic(function: ThresholdUnit | Expression, x: Sequence[Rational]) -> str:
    if isinstance(function, ThresholdUnit):
        return function.format_arithmetic(x)
    terms = format_sum([(value, "") for value in list_term_values(function, x)]) or "0"
    return typeset(f"{terms} = {show_number(function.evaluate_at(*x))}")


def _plot_boundary(classifier: Classifier, points: Points) -> list[Block]:
    function, inputs = classifier.function, classifier.inputs
    if len(inputs) != 2 or len(points) > MAX_GRID_ROWS:
        return []
    plotted = [
        PlotPoint(
            (Fraction(x[0]), Fraction(x[1])),
            name,
            "on" if classifier.compute_output(classifier.compute_sum(x)) == 1 else "off",
        )
        for name, x in points.items()
    ]
    caption, axes = (
        Message("The examples with their outputs. The sum is positive in the shaded region."),
        (inputs[0], inputs[1]),
    )
    if isinstance(function, ThresholdUnit):
        return [Plot(caption, plotted, [function.to_line()], axes=axes)] if any(function.weights) else []
    powers = {monomial: dict(iter_powers(monomial)) for monomial in function.numerator}
    terms = [
        (function.get_coefficient(monomial), power.get(0, 0), power.get(1, 0))
        for monomial, power in powers.items()
    ]
    return [Plot(caption, plotted, axes=axes, curves=[PolynomialCurve(terms)])]
