"""lgg/unify: a most general unifier of two or more terms."""

from collections.abc import Sequence
from functools import cached_property
from typing import override

from grader.api import Block, Chosen, Finding, Kind, ListOf, Message, Record, Shape, Verdict
from grader_lgg.kinds.given import GIVEN_TERM, VARIABLES, UnresolvedText, resolve_texts
from grader_lgg.kinds.lgg_answers import LGG_CODES, Answer
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import Substitution, Term, is_anonymous
lazy from grader_lgg.generators.unify import UnifyGenerator
lazy from grader_lgg.kinds.diagnosis import diagnose_letter_case, validate_solvable
lazy from grader_lgg.kinds.unifier_notation import build_unifier_shape
lazy from grader_lgg.messages import unification as messages
lazy from grader_lgg.solvers.subsumption import create_budget
lazy from grader_lgg.solvers.unification import Disagreement, Unification, find_unifier_mistake, unify_terms


class UnifyProblem:
    """Terms that share their variables, and their unification."""

    def __init__(self, terms: Sequence[UnresolvedText[Term]], variables: VariableConvention) -> None:
        self.terms, self.convention = resolve_texts(terms, variables, "terms"), variables

    @cached_property
    def unification(self) -> Unification:
        return unify_terms(self.terms, create_budget())


class UnifyKind(Kind[UnifyProblem, Answer]):
    """A most general unifier (MGU) of two or more terms, with the occurs check, or `none`.

    The bindings may be in any order, and idempotent or triangular, as in `X/f(Y), Y/a`. They are applied
    until no bound variable is left, and only their effect on the variables of the terms counts: free
    variables may be renamed, and `X/X` is ignored. `f(a)/X` and `f(a) = X` are read as `X/f(a)`.
    `none` means that there is no unifier, and `{}` is the empty one.
    """

    name = "lgg/unify"
    given = Record(
        UnifyProblem,
        terms=ListOf(GIVEN_TERM, least=2).about("Two or more terms, which share their variables."),
        variables=VARIABLES,
    )
    example = "terms:\n  - route(X, via(Y, Z), Y)\n  - route(port(W), via(X, rome), Y)\n"
    criteria = {
        "unifier": Message(
            "the bindings are a most general unifier, or the answer is `none` and there is none"
        )
    }
    codes = {
        "not-a-unifier": "the instances of two terms differ; the finding shows where",
        "too-specific": "a unifier binds a variable that can stay free, or makes two such variables equal",
        "occurs-check": "a variable depends on itself",
        "unifiable": "the answer is `none`, but there is a unifier",
        "constant-for-variable": LGG_CODES["constant-for-variable"],
    }

    @property
    @override
    def generator(self) -> UnifyGenerator:
        return UnifyGenerator()

    @override
    def verify(self, problem: UnifyProblem) -> list[Finding]:
        for index, term in enumerate(problem.terms):
            if any(map(is_anonymous, term)):
                message = "A unifier cannot refer to `_`. Give each variable a name."
                return [Finding("anonymous-variable", message, ("terms", index))]
        return validate_solvable(lambda: problem.unification, "terms")

    @override
    def describe(self, problem: UnifyProblem) -> list[Block]:
        return messages.describe_problem(problem.terms, problem.convention)

    @override
    def answer_shape(self, problem: UnifyProblem) -> Shape[Answer]:
        shape = build_unifier_shape(problem.convention)
        return Record(
            dict, unifier=shape.about(messages.describe_field(problem.convention), label=Message("unifier"))
        )

    @override
    def solve(self, problem: UnifyProblem) -> Answer:
        unification = problem.unification
        return {"unifier": Chosen("text", None if unification.failure else unification.build_unifier())}

    @override
    def explain(self, problem: UnifyProblem) -> list[Block]:
        return messages.explain_unification(problem.unification)

    @override
    def grade(self, problem: UnifyProblem, answer: Answer) -> Verdict:
        findings = _check_unifier(problem, answer["unifier"].value)
        return Verdict({"unifier": int(not findings)}, findings)


def _check_unifier(problem: UnifyProblem, theta: Substitution | None) -> list[Finding]:
    """Return the findings on `theta`, which are none if it is correct. None is the answer `none`."""
    unification, convention = problem.unification, problem.convention
    if theta is None:
        return [] if unification.failure else [messages.report_unifiable(unification)]
    for name, value in theta.items():
        if not convention.is_variable(name) and value != ((name, 0),):
            return [messages.report_bound_constant(name)]
    if (mistake := find_unifier_mistake(theta, problem.terms, unification)) is None:
        return []
    findings = [messages.report_mistake(mistake, unification)]
    if isinstance(mistake, Disagreement):
        findings += diagnose_letter_case(mistake.subterms, problem.terms, convention, "unifier")
    return findings
