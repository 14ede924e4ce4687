"""`basic/expression`: a formula, or a derivative."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from graphlib import CycleError
from typing import override

from grader.api import (
    Block,
    Budget,
    ExportedAnswer,
    FieldPath,
    Finding,
    Kind,
    ListOf,
    MapOf,
    Message,
    Number,
    Record,
    Row,
    Shape,
    Text,
    Undecided,
    Unreadable,
    Verdict,
    listing,
    quote_input,
    suggest_spelling,
)
from grader.toolkit.algebra.term_syntax import BUILTIN_NAMES, format_term
from grader.toolkit.algebra.terms import FUNCTIONS, find_variables, substitute_variables
from grader.toolkit.algebra.typesetting import typeset_term
from grader_basic.kinds.given import check_names, parse_given_term
from grader_basic.kinds.notations import TERM, WrittenTerm, make_answer_shape
from grader_basic.messages import expression as messages
from grader_basic.solvers.equivalence import MIN_POINT_COUNT
from grader_basic.solvers.expression import ExpressionProblem

MAX_STEPS = 1_000_000


def build_problem(
    variables: Sequence[str],
    definitions: Mapping[str, str],
    expected: str | None,
    derivative: Mapping[str, str] | None,
    allowed: Sequence[str] | None,
    domain: Mapping[str, tuple[Fraction, Fraction]],
) -> ExpressionProblem:
    """Parse the expressions of `given`, and check its names."""
    check_names(variables, ("variables",))
    check_names(definitions, ("definitions",))
    names = [*variables, *definitions]
    for name in definitions.keys() & variables:
        message = f"{quote_input(name)} is both a variable and a definition."
        raise Unreadable(message, code="repeated-key", path=("definitions", name))
    for name, (minimum, maximum) in domain.items():
        _check_declared(name, variables, ("domain", name))
        if minimum >= maximum:
            raise Unreadable(
                "The minimum must be below the maximum.", code="out-of-range", path=("domain", name)
            )
    if derivative and not expected:
        _check_declared(derivative["by"], names, ("derivative", "by"))
        source = parse_given_term(derivative["of"], names, "derivative", "of")
    elif expected and not derivative:
        source = parse_given_term(expected, names, "expected")
    else:
        raise Unreadable("Give either `expected` or `derivative`.", code="missing-key")
    return ExpressionProblem(
        domain={name: domain.get(name) for name in variables},
        definitions={
            name: parse_given_term(text, names, "definitions", name) for name, text in definitions.items()
        },
        source=source,
        by=derivative["by"] if derivative else None,
        forbidden=() if allowed is None else _list_forbidden_names(names, allowed),
    )


def _check_declared(name: str, names: Sequence[str], path: FieldPath) -> None:
    if name not in names:
        message = f"{quote_input(name)} in `{path[0]}` is not declared. {suggest_spelling(name, names)}"
        raise Unreadable(message, code="unknown-word", path=path)


def _list_forbidden_names(names: Sequence[str], allowed: Sequence[str]) -> tuple[str, ...]:
    builtins = {BUILTIN_NAMES[name] for name in allowed if name in BUILTIN_NAMES and name not in names}
    for index, name in enumerate(allowed):
        if name not in BUILTIN_NAMES:
            _check_declared(name, names, ("allowed", index))
    candidates = [*names, *(name for name in FUNCTIONS if builtins and name not in builtins)]
    return tuple(name for name in candidates if name not in allowed)


class ExpressionKind(Kind[ExpressionProblem, WrittenTerm]):
    """Give a formula, or a derivative, in any equivalent form.

    The answer must be the same function once the definitions are expanded. For rational functions this is
    decided exactly. For all others it is a test, not a proof: the two are compared to 30 digits at 20 or more
    seeded points, and between the kinks of `abs`, `min`, `max` and `relu` that a search finds.

    Points at which the key, or the function to differentiate, is undefined are not compared. An answer that
    agrees wherever it is defined, but is undefined on part of the rest, such as `ln(x) + ln(y)` for
    `ln(x y)`, requires manual review unless `domain` settles it.

    Expressions have `+ - * / ^`, `exp`, `ln` or `log`, `sqrt`, `abs`, `sign`, `min`, `max`, `tanh`,
    `sigmoid` or `σ`, `relu`, `e` and `pi`. A declared name shadows any of these.
    """

    name = "basic/expression"
    given = Record(
        build_problem,
        variables=ListOf(Text()).about("the names of the variables"),
        definitions=MapOf(Text()).optional({}, "names for expressions, which may use one another"),
        expected=Text().optional(None, "the right expression; secret"),
        derivative=Record(
            dict,
            of=Text().about("the expression to differentiate"),
            by=Text().about("a variable or a definition"),
        ).optional(None, "instead of `expected`"),
        allowed=ListOf(Text()).optional(
            None,
            "the names that the answer may use, by default all; functions are limited only if one is listed",
        ),
        domain=MapOf(Row(Number(), ["minimum", "maximum"]), "variable").optional(
            {}, "where to compare; by default all real numbers"
        ),
    )
    example = """\
variables: [w, x, y]
definitions: {h: sigmoid(w x)}
derivative: {of: (h - y)^2 / 2, by: w}
"""
    criteria = {"answer": Message("the expression is the same function")}
    codes = {
        "different-function": "the functions differ; every finding has such a `point` as its witness",
        "wrong-sign": "the answer is the negative of the right one",
        "constant-factor": "the answer is another multiple of the right one",
        "missing-inner-derivative": "the answer omits a factor of the chain rule",
        "forbidden-name": "the answer uses a name that is not in `allowed`, so it is invalid",
    }
    marking_keys = ("expected", "domain")

    @override
    def verify(self, problem: ExpressionProblem) -> Iterator[Finding]:
        try:
            _ = problem.expansions
        except CycleError as error:
            names = listing(map(quote_input, error.args[1][1:]))
            yield Finding("cycle", f"The definition of {names} refers to itself.", ("definitions",))
            return
        if len(problem.target.samples) < MIN_POINT_COUNT:
            message = (
                "The function is undefined or too large at nearly all points that were tried. "
                "Give a `domain` on which it is defined."
            )
            yield Finding("undefined", message, ("derivative" if problem.by else "expected",))

    @override
    def describe(self, problem: ExpressionProblem) -> Sequence[Block]:
        return messages.describe_question(problem)

    @override
    def answer_shape(self, problem: ExpressionProblem) -> Shape[WrittenTerm]:
        names = [*problem.domain, *problem.list_public_definitions()]
        secret_names = problem.definitions.keys() - set(names)
        forbidden = [name for name in problem.forbidden if name not in secret_names]
        shape = Text().refine(TERM, names=names, forbidden=forbidden)
        return make_answer_shape(
            "expression", shape.about(messages.NOTATION_HINT, label=Message("expression"))
        )

    @override
    def solve(self, problem: ExpressionProblem) -> WrittenTerm:
        return WrittenTerm(format_term(problem.solution), problem.solution)

    @override
    def explain(self, problem: ExpressionProblem) -> Sequence[Block]:
        return messages.explain_solution(problem)

    @override
    def sketch(self, problem: ExpressionProblem, answer: WrittenTerm) -> Sequence[Block]:
        return [typeset_term(answer.term)]

    @override
    def export_answer(
        self, problem: ExpressionProblem, answer: WrittenTerm, field: str, key: str
    ) -> ExportedAnswer:
        term = substitute_variables(answer.term, problem.expansions)
        text = format_term(term)
        is_trivial = not find_variables(term) or text.isidentifier()
        return ExportedAnswer({"variables": list(problem.domain), key: text}, is_trivial)

    @override
    def grade(self, problem: ExpressionProblem, answer: WrittenTerm) -> Verdict:
        target, term = problem.target, substitute_variables(answer.term, problem.expansions)
        is_equal = target.decide_exactly(term)
        if is_equal:
            return Verdict({"answer": 1})
        budget = Budget(MAX_STEPS, messages.COMPARISON)
        comparison = target.compare_at_points(term, budget)
        difference, has_enough_points = comparison.difference, comparison.agreeing_count >= MIN_POINT_COUNT
        if not difference and is_equal is False:
            difference = target.find_exact_difference(term, budget)
        if not difference:
            if is_equal is None and has_enough_points:
                return Verdict({"answer": 1})
            raise Undecided(messages.OUT_OF_RANGE)
        difference = target.simplify_difference(term, difference, budget)
        # Without a stated domain, the question may be meant only where the answer is defined.
        if (
            not difference.actual
            and has_enough_points
            and not all(map(problem.domain.get, find_variables(term)))
        ):
            raise Undecided(messages.describe_smaller_domain(difference.point))
        diagnosis = problem.diagnose_answer(term, difference, Budget(MAX_STEPS, messages.COMPARISON))
        return Verdict({"answer": 0}, [messages.report_difference(diagnosis, difference)])
