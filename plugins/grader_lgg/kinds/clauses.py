"""lgg/clauses: Plotkin's least general generalisation of two or more clauses."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import override

from grader.api import (
    Block,
    Choice,
    Chosen,
    ExportedAnswer,
    Finding,
    Kind,
    Message,
    Part,
    Record,
    Shape,
    Verdict,
)
from grader_lgg.kinds import lgg_answers
from grader_lgg.kinds.given import GIVEN_CLAUSES, VARIABLES, UnresolvedText, make_ask_field, resolve_texts
from grader_lgg.kinds.lgg_answers import Answer
from grader_lgg.kinds.notations import build_clause_shape
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import Clause
lazy from grader_lgg.generators.clauses import ClausesGenerator
lazy from grader_lgg.kinds.diagnosis import diagnose_unreduced_clause, validate_solvable
lazy from grader_lgg.kinds.exports import export_field
lazy from grader_lgg.kinds.lgg_checker import LggChecker
lazy from grader_lgg.messages import explanations, questions
lazy from grader_lgg.solvers.plotkin import ClauseLgg
lazy from grader_lgg.solvers.substitution_target import SubstitutionTarget


class ClausesProblem:
    """Two or more clauses and their LGG."""

    def __init__(
        self,
        clauses: Sequence[UnresolvedText[Clause]],
        ask: Sequence[str],
        form: str,
        variables: VariableConvention,
    ) -> None:
        self.clauses = resolve_texts(clauses, variables, "clauses")
        self.asks_substitution = "substitution" in ask
        self.must_reduce = form == "reduced"
        self.convention = variables

    @cached_property
    def lgg(self) -> ClauseLgg:
        fresh_names = self.convention.iter_fresh_names(chain(*self.clauses))
        return ClauseLgg(self.clauses, fresh_names, must_reduce=self.must_reduce)

    @cached_property
    def checker(self) -> LggChecker:
        return LggChecker(self.lgg, self.convention)

    @cached_property
    def targets(self) -> list[SubstitutionTarget]:
        return [SubstitutionTarget(clause) for clause in self.clauses]


class ClausesKind(Kind[ClausesProblem, Answer]):
    """The least general generalisation (LGG) of two or more clauses, and if asked its substitution.

    Any clause that θ-subsumes Plotkin's LGG and is θ-subsumed by it is correct. With `form: reduced`, one
    that still has a redundant literal earns half of `lgg`. Where the heads differ the LGG has none, as in
    `:- r(X)`, and the empty clause is `:- true`. The substitution must map the student's own clause into
    each input. It is written for each variable, as in `X/{a, b}`, or for each input, as in
    `θ1 = {X/a}, θ2 = {X/b}`. In every kind, and in `given`, a clause may be a rule, an implication with `→`
    or `=>`, a disjunction with `∨` or `|` and `¬` or `~`, or a set such as `{h(X), ¬p(X)}`. In `given`,
    `\\+`, `not` and `-` are ordinary predicates.
    """

    name = "lgg/clauses"
    given = Record(
        ClausesProblem,
        clauses=GIVEN_CLAUSES.about("Two or more clauses, each on its own line after `- `."),
        ask=make_ask_field("lgg", ("lgg",)),
        form=Choice("any", "reduced").optional("any", "Whether the LGG must be reduced."),
        variables=VARIABLES,
    )
    example = (
        "clauses:\n  - hunts(owl) :- eats(owl, vole), eats(owl, moth), flies(owl)\n"
        "  - hunts(fox) :- eats(fox, vole), runs(fox)\nform: reduced\n"
    )
    criteria = {
        "lgg": Message("the clause is equivalent to the LGG; half if it had to be reduced and is not"),
        "substitution": lgg_answers.SUBSTITUTION_CRITERION,
    }
    codes = {**lgg_answers.LGG_CODES, "not-reduced": "a literal is redundant", **lgg_answers.PAIRS_CODES}

    @property
    @override
    def generator(self) -> ClausesGenerator:
        return ClausesGenerator()

    @override
    def verify(self, problem: ClausesProblem) -> list[Finding]:
        return validate_solvable(lambda: problem.lgg, "clauses")

    @override
    def describe(self, problem: ClausesProblem) -> list[Block]:
        return questions.describe_clauses_problem(
            problem.clauses,
            problem.convention,
            asks_substitution=problem.asks_substitution,
            must_reduce=problem.must_reduce,
        )

    @override
    def answer_shape(self, problem: ClausesProblem) -> Shape[Answer]:
        convention = problem.convention
        field = Part(build_clause_shape(convention, problem.clauses)).about(
            questions.describe_clause_field(convention), label=Message("LGG")
        )
        return lgg_answers.build_answer_shape(
            field, convention, len(problem.clauses), asks_substitution=problem.asks_substitution
        )

    @override
    def solve(self, problem: ClausesProblem) -> Answer:
        if problem.asks_substitution:
            return {"lgg": problem.lgg.clause, "substitution": Chosen("text", problem.lgg.pairs)}
        return {"lgg": problem.lgg.clause}

    @override
    def explain(self, problem: ClausesProblem) -> list[Block]:
        return explanations.explain_clause_lgg(problem.lgg)

    @override
    def export_answer(self, problem: ClausesProblem, answer: Answer, field: str, key: str) -> ExportedAnswer:
        return export_field(self.answer_shape(problem), answer, field or "lgg", key, problem.convention)

    @override
    def grade(self, problem: ClausesProblem, answer: Answer) -> Verdict:
        clause = answer["lgg"]
        if clause is None:
            verdict = Verdict({"lgg": 0})
        elif findings := problem.checker.check_clause(clause):
            verdict = Verdict({"lgg": 0}, findings)
        elif problem.must_reduce and len(clause) > len(problem.lgg.clause):
            # Equivalent reduced clauses are renamings of each other, so a longer one is not reduced.
            verdict = Verdict(
                {"lgg": Fraction(1, 2)}, [diagnose_unreduced_clause(clause, problem.lgg.clause, "lgg")]
            )
        else:
            verdict = Verdict({"lgg": 1})
        if not problem.asks_substitution:
            return verdict
        return lgg_answers.grade_substitution(
            verdict, clause, answer["substitution"], problem.targets, problem.convention
        )
