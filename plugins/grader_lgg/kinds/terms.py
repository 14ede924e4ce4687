"""lgg/terms: the least general generalisation of two or more terms."""

from collections.abc import Sequence
from functools import cached_property
from typing import override

from grader.api import (
    Block,
    Chosen,
    ExportedAnswer,
    Finding,
    Kind,
    ListOf,
    Message,
    Part,
    Record,
    Shape,
    Verdict,
)
from grader_lgg.kinds import lgg_answers
from grader_lgg.kinds.given import GIVEN_TERM, VARIABLES, UnresolvedText, make_ask_field, resolve_texts
from grader_lgg.kinds.lgg_answers import Answer
from grader_lgg.kinds.notations import build_term_shape
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import Pairs, Skeleton, Term, is_variable, number_variables
lazy from grader_lgg.generators.terms import TermsGenerator
lazy from grader_lgg.kinds.diagnosis import diagnose_letter_case
lazy from grader_lgg.kinds.exports import export_field
lazy from grader_lgg.messages import explanations, questions
lazy from grader_lgg.messages import terms as messages
lazy from grader_lgg.messages.highlights import highlight_terms
lazy from grader_lgg.solvers.generalisation import generalise_terms
lazy from grader_lgg.solvers.matching import find_mismatch, match_term
lazy from grader_lgg.solvers.substitution_target import SubstitutionTarget
lazy from grader_lgg.solvers.term_diagnosis import (
    compute_pairs,
    diagnose_general_term,
    find_overloaded_variable,
)


class TermsProblem:
    """Two or more terms and their LGG."""

    def __init__(
        self, terms: Sequence[UnresolvedText[Term]], ask: Sequence[str], variables: VariableConvention
    ) -> None:
        self.terms = resolve_texts(terms, variables, "terms")
        self.asks_substitution, self.convention = "substitution" in ask, variables

    @cached_property
    def lgg(self) -> Term:
        return generalise_terms(self.terms, self.convention.iter_fresh_names(self.terms))

    @cached_property
    def lgg_skeleton(self) -> Skeleton:
        return number_variables(self.lgg)[0]

    @cached_property
    def pairs(self) -> Pairs:
        return compute_pairs(self.lgg, self.terms)

    @cached_property
    def targets(self) -> list[SubstitutionTarget]:
        return [SubstitutionTarget((term,)) for term in self.terms]


class TermsKind(Kind[TermsProblem, Answer]):
    """The least general generalisation (LGG) of two or more terms, and if asked its substitution.

    The LGG is correct up to the names of its variables. Terms are ISO Prolog and are compared as syntax: `1`
    is not `1.0`, `'a'` is `a`, and each `_` is a new variable. Variables in the inputs are rigid. The
    substitution is applied to the student's own term, and is only marked if the LGG is correct.
    It is written for each variable, as in `X/{a, b}`, or for each input, as in `θ1 = {X/a}, θ2 = {X/b}`.
    """

    name = "lgg/terms"
    given = Record(
        TermsProblem,
        terms=ListOf(GIVEN_TERM, least=2).about("Two or more terms."),
        ask=make_ask_field("lgg", ("lgg",)),
        variables=VARIABLES,
    )
    example = (
        "terms:\n  - route(rome, [rome, pisa], 2 + 1)\n  - route(oslo, [oslo, bern, pisa], 2 + 3)\n"
        "ask: [lgg, substitution]\n"
    )
    criteria = {"lgg": Message("the term is the LGG"), "substitution": lgg_answers.SUBSTITUTION_CRITERION}
    codes = {
        **lgg_answers.LGG_CODES,
        "unified": "the term is a common instance of the inputs, not a generalisation",
        **lgg_answers.PAIRS_CODES,
    }

    @property
    @override
    def generator(self) -> TermsGenerator:
        return TermsGenerator()

    @override
    def describe(self, problem: TermsProblem) -> list[Block]:
        return questions.describe_terms_problem(
            problem.terms, problem.convention, asks_substitution=problem.asks_substitution
        )

    @override
    def answer_shape(self, problem: TermsProblem) -> Shape[Answer]:
        convention = problem.convention
        field = Part(build_term_shape(convention)).about(
            questions.describe_term_field(convention), label=Message("LGG")
        )
        return lgg_answers.build_answer_shape(
            field, convention, len(problem.terms), asks_substitution=problem.asks_substitution
        )

    @override
    def solve(self, problem: TermsProblem) -> Answer:
        if problem.asks_substitution:
            return {"lgg": problem.lgg, "substitution": Chosen("text", problem.pairs)}
        return {"lgg": problem.lgg}

    @override
    def explain(self, problem: TermsProblem) -> list[Block]:
        return explanations.explain_term_lgg(problem.lgg, problem.pairs, len(problem.terms))

    @override
    def export_answer(self, problem: TermsProblem, answer: Answer, field: str, key: str) -> ExportedAnswer:
        return export_field(self.answer_shape(problem), answer, field or "lgg", key, problem.convention)

    @override
    def grade(self, problem: TermsProblem, answer: Answer) -> Verdict:
        term = answer["lgg"]
        if term is None:
            verdict = Verdict({"lgg": 0})
        elif number_variables(term)[0] == problem.lgg_skeleton:
            verdict = Verdict({"lgg": 1})
        else:
            verdict = Verdict({"lgg": 0}, _diagnose_term(problem, term))
        if not problem.asks_substitution:
            return verdict
        general = None if term is None else (term,)
        return lgg_answers.grade_substitution(
            verdict, general, answer["substitution"], problem.targets, problem.convention
        )


def _diagnose_term(problem: TermsProblem, answer: Term) -> list[Finding]:
    for number, term in enumerate(problem.terms, 1):
        if mismatch := find_mismatch(answer, term):
            overloaded = find_overloaded_variable(answer, problem.terms, mismatch)
            finding = messages.report_uncovered_input(answer, number, mismatch, overloaded)
            indices = {mismatch.index, mismatch.earlier_index or mismatch.index}
            inputs = enumerate(problem.terms, 1) if overloaded else [(number, term)]
            findings = [highlight_terms(finding, answer, indices, inputs)]
            findings += diagnose_letter_case(
                [(answer[mismatch.index],)], problem.terms, problem.convention, "lgg"
            )
            if all(match_term(pattern, answer) is not None for pattern in problem.terms):
                findings.append(messages.UNIFIED)
            return findings
    if is_variable(answer):
        return [messages.report_single_variable(answer)]
    mistake = diagnose_general_term(answer, problem.terms)
    indices = {index for index, symbol in enumerate(answer) if symbol in mistake.names}
    finding = messages.report_general_variable(mistake)
    return [highlight_terms(finding, answer, indices, enumerate(problem.terms, 1))]
