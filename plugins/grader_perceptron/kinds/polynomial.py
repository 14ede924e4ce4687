"""The kind `perceptron/polynomial`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from copy import replace
from typing import override

from grader.api import (
    Block,
    Budget,
    ExportedAnswer,
    Finding,
    Kind,
    Message,
    Notation,
    Record,
    Shape,
    Text,
    Verdict,
    Whole,
    listing,
)
from grader.toolkit.algebra.expression import EXPRESSION, Expression, parse_expression
from grader.toolkit.algebra.polynomial import get_degree, get_monomial_degree
from grader.toolkit.boolean.target import Example
from grader.toolkit.boolean.target_shape import TARGET_FIELDS, find_contradictions
from grader.toolkit.threshold.misconceptions import (
    MISCONCEPTION_CODES,
    confirm_hypothesis,
    list_common_hypotheses,
)
from grader.toolkit.threshold.unit_shape import AT_ZERO
from grader_perceptron.kinds.separation import validate_decidable, validate_row_count
from grader_perceptron.solvers.polynomial import PolynomialProblem
from grader_perceptron.solvers.separation import InfeasibilityCertificate
lazy from grader.toolkit.algebra.formatting import to_ascii_operators
lazy from grader_perceptron.generators.targets import PolynomialGenerator
lazy from grader_perceptron.messages import polynomial as messages

MAX_ROWS = 4096
MAX_STEPS = 8_000_000
_PATH = ("g",)

type Answer = Mapping[str, Expression]


def _parse_polynomial(text: str, names: Sequence[str]) -> Expression:
    # Spaces replace a leading `g(x1, x2) =`, which keeps the column of a syntax error.
    prefix = re.match(r"g *(\([\w ,]*\) *)?=(?![<>=])", text) if "g" not in names else None
    body = " " * prefix.end() + text[prefix.end() :] if prefix else text
    return replace(parse_expression(body, names, "polynomial"), text=text)


POLYNOMIAL: Notation[str, Expression] = Notation(
    "polynomial", _parse_polynomial, lambda g, **_: g.text, typeset=EXPRESSION.typeset
)


class PolynomialKind(Kind[PolynomialProblem, Answer]):
    """Find a polynomial g that, taken as a unit's sum, computes a target that no line may separate.

    One that classifies everything but has too high a degree earns half. The degree is the total degree of
    the expanded g, without using x² = x. With two inputs, the worked solution and the feedback draw the curve
    of g, up to the degree 20.

    Limits: 4,096 rows or examples, and a `degree` of 20. An answer may have the degree 1,000, and take
    2,000,000 products to expand.
    """

    name = "perceptron/polynomial"
    given = Record(
        PolynomialProblem,
        **TARGET_FIELDS,
        degree=Whole(1, 20).optional(2, "The maximum total degree of g."),
        at_zero=AT_ZERO,
    )
    example = "formula: x1 <-> x2\n"
    criteria = {
        "function": Message("g classifies everything"),
        "degree": Message("and its degree is within the limit"),
    }
    codes = {
        "misclassified": "g misclassifies an example or a row",
        "degree-too-high": "g has a term above the maximum degree",
        **{code: MISCONCEPTION_CODES[code] for code in ("rule-at-zero", "signs-flipped")},
    }

    @property
    @override
    def generator(self) -> PolynomialGenerator:
        return PolynomialGenerator()

    @override
    def verify(self, problem: PolynomialProblem) -> Iterable[Finding]:
        target = problem.target
        if errors := validate_row_count(target, MAX_ROWS):
            return errors
        if invalid_names := [name for name in target.inputs if not name[0].isalpha()]:
            message = (
                f"Start each input's name with a letter, so that g can use it: {listing(invalid_names)}."
            )
            return [Finding("bad-name", message, ("inputs",))]
        if errors := list(find_contradictions(target)) or validate_decidable(problem):
            return errors
        if not isinstance(problem.outcome, InfeasibilityCertificate):
            return []
        names = [row.name for row in problem.outcome.rows]
        message = f"No polynomial of degree {problem.degree} fits {listing(names)}. Raise `degree`."
        return [Finding("not-separable", message, target.path, {"conflict": names})]

    @override
    def describe(self, problem: PolynomialProblem) -> Sequence[Block]:
        return messages.describe_question(problem)

    @override
    def answer_shape(self, problem: PolynomialProblem) -> Shape[Answer]:
        inputs = problem.target.inputs
        polynomial = Text().refine(POLYNOMIAL, names=list(inputs))
        return Record(
            dict, g=polynomial.about(messages.describe_field(inputs), label=Message("polynomial g"))
        )

    @override
    def solve(self, problem: PolynomialProblem) -> Answer:
        inputs = problem.target.inputs
        text = to_ascii_operators(messages.format_polynomial(problem.solution, inputs))
        return {"g": _parse_polynomial(text, inputs)}

    @override
    def explain(self, problem: PolynomialProblem) -> Sequence[Block]:
        return messages.explain_solution(problem)

    @override
    def export_answer(
        self, problem: PolynomialProblem, answer: Answer, field: str, key: str
    ) -> ExportedAnswer:
        target = problem.target
        conventions = {"inputs": target.inputs, "at_zero": problem.at_zero, "values": target.values}
        return ExportedAnswer(
            conventions, is_trivial=answer["g"].is_number() or answer["g"].text in target.inputs
        )

    @override
    def grade(self, problem: PolynomialProblem, answer: Answer) -> Verdict:
        g, budget = answer["g"], Budget(MAX_STEPS, "Evaluating g on every row")
        if row := problem.find_misclassified(g.numerator, problem.at_zero, budget):
            return Verdict({"function": 0, "degree": 0}, _report_misclassified(problem, g, row, budget))
        degree = get_degree(g.numerator)
        if degree <= problem.degree:
            return Verdict({"function": 1, "degree": 1})
        message = messages.describe_excess_degree(problem, max(g.numerator, key=get_monomial_degree))
        finding = Finding("degree-too-high", message, _PATH, {"degree": degree})
        return Verdict({"function": 1, "degree": 0}, [finding])

    @override
    def sketch(self, problem: PolynomialProblem, answer: Answer) -> Sequence[Block]:
        return messages.plot_answer(problem.target, answer["g"])


def _report_misclassified(
    problem: PolynomialProblem, g: Expression, row: Example, budget: Budget
) -> list[Finding]:
    def is_correct(sign: int, _bias_sign: int, rule: str) -> bool:
        return not problem.find_misclassified(g.apply_sign(sign).numerator, rule, budget)

    target, value = problem.target, g.evaluate_at(*row.x)
    message = messages.describe_misclassified(problem, g, row, value)
    plot = messages.plot_answer(target, g, [row.name])
    return [
        Finding("misclassified", message, _PATH, target.make_witness(row), plot),
        *confirm_hypothesis(list_common_hypotheses(is_correct, problem.at_zero, value), _PATH),
    ]
