"""The text of `basic/number`."""

from fractions import Fraction

from grader.api import (
    Block,
    Bullets,
    FieldPath,
    Finding,
    Markdown,
    Message,
    NumericText,
    PluralMessage,
    join_sentences,
    quote_input,
    show_number,
)
from grader.toolkit.algebra.rounding import count_decimal_places, is_rounded_from
from grader.toolkit.algebra.terms import Term, list_subterms, make_number, substitute_variables
from grader.toolkit.algebra.typesetting import typeset_term
from grader_basic.messages.formulas import format_value
from grader_basic.solvers.number import Mistake, Nested, NumberProblem


def describe_question(problem: NumberProblem) -> list[Block]:
    """Return the required precision."""
    precision: str = Message("Give exact values, as integers, decimals or fractions such as `1/3`.")
    if problem.decimals is not None:
        precision = PluralMessage(
            "Round to {count} decimal place, or give more. "
            "A number is right within {tolerance} of the true value.",
            "Round to {count} decimal places, or give more. "
            "A number is right within {tolerance} of the true value.",
            count=problem.decimals,
            tolerance=NumericText(f"0.{'1'.zfill(problem.decimals)}") if problem.decimals else "1",
        )
    return [join_sentences(Message("Answer with numbers, not with formulas."), precision)]


def format_layout(expected: Nested[Term]) -> str:
    """Return a matrix as a file has it. The template explains the other shapes."""
    if isinstance(expected, tuple) and isinstance(expected[0], tuple):
        row = f"[{', '.join('?' * len(expected[0]))}]"
        return f"[{row}, …]"
    return ""


def explain_values(problem: NumberProblem) -> list[Block]:
    """Return each calculation, with the values of its variables inserted."""
    numbers = {name: make_number(value) for name, value in problem.variables.items()}
    steps = []
    for path, term in problem.terms.items():
        if term.operator == "number":
            continue
        calculation: str = typeset_term(term)
        if any(subterm.operator == "variable" for subterm in list_subterms(term)):
            inserted = typeset_term(substitute_variables(term, numbers))
            calculation = Message("{left} = {right}", left=calculation, right=inserted)
        value = format_value(problem.values[path], (problem.decimals or 0) + 3)
        steps.append(
            Message(
                "{cell}: {calculation} {value}", cell=_name_cell(path), calculation=calculation, value=value
            )
        )
    return [Bullets(steps)] if steps else []


def report_wrong_value(
    problem: NumberProblem, path: FieldPath, written: Fraction, mistake: Mistake | None
) -> Finding:
    """Return the finding for a cell. Only the spoiler tells the direction or the size of the error."""
    real, places = problem.values[path], count_decimal_places(written)
    code, blocks = "wrong-value", []
    message: str = Message(
        "{cell}: {written} is not the right value.", cell=_name_cell(path), written=show_number(written)
    )
    if mistake:
        code, blocks = "known-mistake", [Markdown(mistake.feedback)]
    elif places and is_rounded_from(written, real.value):
        advice = (
            Message("Give the exact value.")
            if problem.decimals is None
            else Message("Give more decimal places.")
        )
        code, message = "too-few-decimals", join_sentences(message, advice)
    value = format_value(real, (problem.decimals or 0) + 3)
    spoiler: str = Message("The right value: {cell} {value}.", cell=_name_cell(path), value=value)
    if written == -real.value or (places and is_rounded_from(-written, real.value)):
        spoiler = join_sentences(spoiler, Message("Your value has the opposite sign."))
    return Finding(code, message, ("value", *path), {"value": written}, blocks, [spoiler])


def _name_cell(path: FieldPath) -> str:
    """Return a name such as `value` or `weights[2, 1]`, with indexes from 1."""
    name = next((step for step in path if isinstance(step, str)), "value")
    indexes = [str(step + 1) for step in path if isinstance(step, int)]
    return quote_input(f"{name}[{', '.join(indexes)}]" if indexes else name)
