"""The text of `basic/expression`."""

from collections.abc import Iterator

from grader.api import (
    Block,
    Finding,
    Grid,
    Math,
    Message,
    join_sentences,
    listing,
    quote_input,
    show_number,
    typeset,
)
from grader.toolkit.algebra.terms import FUNCTIONS, Term
from grader.toolkit.algebra.typesetting import typeset_term
from grader_basic.messages.formulas import format_point, format_value
from grader_basic.solvers.equivalence import Difference
from grader_basic.solvers.expression import Diagnosis, ExpressionProblem
from grader_basic.solvers.sampling import Point

NOTATION_HINT = Message(
    "Write a product as `a*b` or `a b`. Use brackets in `a/(b c)`, `a^(b c)` and `ln(a)`."
)
COMPARISON = Message("The comparison of the two functions")
OUT_OF_RANGE = Message("its values are too large or too small to compare")

_MAX_STEP_COUNT = 12
_ADVICE_BY_DIAGNOSIS: frozendict[Diagnosis, str] = frozendict(
    {
        "missing-inner-derivative": Message("An inner derivative is missing. Check the chain rule."),
        "wrong-sign": Message("Check the sign."),
        "constant-factor": Message("A constant factor is wrong."),
        "different-function": "",
    }
)


def describe_question(problem: ExpressionProblem) -> list[Block]:
    """Return the definitions, the task and the conventions."""
    blocks: list[Block] = [
        _typeset_definition(name, problem.definitions[name]) for name in problem.list_public_definitions()
    ]
    if problem.by:
        function, name = typeset_term(problem.source), typeset(problem.by)
        blocks.append(
            Message("Find the derivative of {function} with respect to {name}.", function=function, name=name)
        )
    return [*blocks, join_sentences(*_describe_conventions(problem))]


def _describe_conventions(problem: ExpressionProblem) -> Iterator[str]:
    if names := [quote_input(name) for name in problem.names if name not in problem.forbidden]:
        names_text = listing(names, max_count=len(names))
        yield Message("Give an expression that uses no other variables than {names}.", names=names_text)
    else:
        yield Message("Give an expression without variables.")
    if functions := [f"`{name}`" for name in FUNCTIONS if name not in (*problem.forbidden, *problem.names)]:
        yield Message("You may use {functions}.", functions=listing(functions))
    yield Message("Any equivalent form is right.")
    ranges = [
        typeset(f"{show_number(bounds[0])} ≤ {name} ≤ {show_number(bounds[1])}")
        for name, bounds in problem.domain.items()
        if bounds
    ]
    if ranges:
        yield Message("It must hold for {ranges}.", ranges=listing(ranges, max_count=len(ranges)))


def describe_forbidden_name(name: str) -> str:
    """Return the error for a name that is not in `allowed`."""
    return Message("You may not use {name} in this answer.", name=quote_input(name))


def describe_smaller_domain(point: Point) -> str:
    """Return why an answer requires manual review."""
    return Message(
        "it is right where it is defined, but it is undefined at {point}", point=format_point(point)
    )


def explain_solution(problem: ExpressionProblem) -> list[Block]:
    """Return the derivatives from the inside out, or else the key."""
    if not problem.by:
        return [Message("The function is {function}.", function=typeset_term(problem.source))]

    def typeset_expanded(term: Term) -> str:
        return typeset_term(problem.abbreviate_term(term))

    steps = [
        (term, derivative)
        for term, derivative in problem.differentiate_subterms().items()
        if term is problem.expanded_source or (term.operands and derivative.value != 0)
    ]
    rows = {
        typeset_expanded(term): typeset_expanded(derivative) for term, derivative in steps[-_MAX_STEP_COUNT:]
    }
    heading = Message("Derivative with respect to {name}", name=typeset(problem.by))
    return [
        Message("Differentiate from the inside out, with the sum, product, quotient and chain rules."),
        Grid([Message("Expression"), heading], list(rows.items())),
    ]


def report_difference(diagnosis: Diagnosis, difference: Difference) -> Finding:
    """Return the finding for a wrong answer. The right value is a spoiler, since it may be the whole key."""
    location = Message("Take {point}.", point=format_point(difference.point)) if difference.point else ""
    comparison = Message("Your expression is undefined, but the right one has a value.")
    if difference.actual:
        comparison = Message(
            "Your expression {value}, but the right one has another value.",
            value=format_value(difference.actual),
        )
    message = join_sentences(location, comparison, _ADVICE_BY_DIAGNOSIS[diagnosis])
    spoiler = Message("The right expression {value} at this point.", value=format_value(difference.expected))
    return Finding(diagnosis, message, ("expression",), {"point": dict(difference.point)}, spoiler=[spoiler])


def _typeset_definition(name: str, term: Term) -> Math:
    value = typeset_term(term)
    return Math(f"{name} = {value}", f"{typeset(name).latex} = {value.latex}")
