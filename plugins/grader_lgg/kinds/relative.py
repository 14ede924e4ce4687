"""lgg/relative: the LGG of examples relative to background facts."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import override

from grader.api import (
    Block,
    Choice,
    ExportedAnswer,
    Finding,
    Kind,
    ListOf,
    Message,
    Part,
    Record,
    Shape,
    Unreadable,
    Verdict,
    quote_input,
)
from grader_lgg.kinds import lgg_answers
from grader_lgg.kinds.given import GIVEN_CLAUSE, VARIABLES, UnresolvedText, resolve_texts
from grader_lgg.kinds.lgg_answers import Answer
from grader_lgg.kinds.notations import build_clause_shape
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.prolog.writer import write_clause
from grader_lgg.solvers.terms import BODY, HEAD, Clause, list_variables
lazy from grader_lgg.generators.relative import RelativeGenerator
lazy from grader_lgg.kinds.diagnosis import validate_solvable
lazy from grader_lgg.kinds.exports import export_field
lazy from grader_lgg.kinds.lgg_checker import LggChecker
lazy from grader_lgg.messages import explanations, questions
lazy from grader_lgg.solvers.plotkin import ClauseLgg
lazy from grader_lgg.solvers.relative import KeepRule, filter_literals


def _resolve_facts(
    texts: Sequence[UnresolvedText[Clause]], convention: VariableConvention, key: str
) -> Clause:
    clauses = resolve_texts(texts, convention, key)
    for index, clause in enumerate(clauses):
        if len(clause) != 1 or clause[0][0] != HEAD or list_variables(clause):
            message = (
                f"{quote_input(write_clause(clause))} is not a ground fact: one atom, without variables."
            )
            raise Unreadable(message, code="not-a-fact", path=(key, index))
    return tuple(fact for (fact,) in clauses)


class RelativeProblem:
    """Ground examples, background facts, and their relative LGG."""

    def __init__(
        self,
        examples: Sequence[UnresolvedText[Clause]],
        background: Sequence[UnresolvedText[Clause]],
        keep: str,
        variables: VariableConvention,
    ) -> None:
        self.examples = _resolve_facts(examples, variables, "examples")
        facts = _resolve_facts(background, variables, "background")
        self.background = tuple(dict.fromkeys((BODY, *fact[1:]) for fact in facts))
        self.keep, self.convention = KeepRule(keep), variables

    @cached_property
    def lgg(self) -> ClauseLgg:
        return ClauseLgg(
            [(example, *self.background) for example in self.examples],
            self.convention.iter_fresh_names([]),
            must_reduce=False,
            literal_filter=None if self.keep is KeepRule.ALL else partial(filter_literals, self.keep),
        )

    @cached_property
    def checker(self) -> LggChecker:
        return LggChecker(self.lgg, self.convention, self.keep)


class RelativeKind(Kind[RelativeProblem, Answer]):
    """The relative LGG of ground examples: the LGG of the clauses `example :- background`.

    `keep` says which of its body literals are kept, since courses differ. Any clause that is θ-equivalent to
    the result is correct, reduced or not.
    """

    name = "lgg/relative"
    given = Record(
        RelativeProblem,
        examples=ListOf(GIVEN_CLAUSE, least=2, split_at_periods=True).about(
            "Two or more ground facts, to be generalised."
        ),
        background=ListOf(GIVEN_CLAUSE, split_at_periods=True).about(
            "Ground facts: a list, or text like `p(a). q(b).`"
        ),
        keep=Choice(*map(str, KeepRule)).about(
            "The body literals to keep: `all`; the `nonground` ones; of these, the ones with only "
            "`head_variables`; or the ones with `fewer_variables`, a proper subset of the head's."
        ),
        variables=VARIABLES,
    )
    example = (
        "examples:\n  - hunts(owl, vole)\n  - hunts(pike, carp)\n"
        "background:\n  - bigger(owl, vole)\n  - bigger(pike, "
        "carp)\n  - fierce(owl)\n  - fierce(pike)\n  - swims(carp)\n"
        "keep: head_variables\n"
    )
    criteria = {"lgg": Message("the clause is equivalent to the relative LGG")}
    codes = {**lgg_answers.LGG_CODES, "too-specific": "the clause has a literal that `keep` excludes"}

    @property
    @override
    def generator(self) -> RelativeGenerator:
        return RelativeGenerator()

    @override
    def verify(self, problem: RelativeProblem) -> list[Finding]:
        return validate_solvable(lambda: problem.lgg, "background")

    @override
    def describe(self, problem: RelativeProblem) -> list[Block]:
        return questions.describe_relative_problem(
            problem.examples, problem.background, problem.keep, problem.convention
        )

    @override
    def answer_shape(self, problem: RelativeProblem) -> Shape[Answer]:
        shape = build_clause_shape(problem.convention, [problem.examples, problem.background])
        return Record(
            dict,
            lgg=Part(shape).about(questions.describe_clause_field(problem.convention), label=Message("LGG")),
        )

    @override
    def solve(self, problem: RelativeProblem) -> Answer:
        return {"lgg": problem.lgg.clause}

    @override
    def explain(self, problem: RelativeProblem) -> list[Block]:
        return explanations.explain_relative_lgg(problem.lgg, problem.keep)

    @override
    def export_answer(self, problem: RelativeProblem, answer: Answer, field: str, key: str) -> ExportedAnswer:
        return export_field(self.answer_shape(problem), answer, field or "lgg", key, problem.convention)

    @override
    def grade(self, problem: RelativeProblem, answer: Answer) -> Verdict:
        if answer["lgg"] is None:
            return Verdict({"lgg": 0})
        findings = problem.checker.check_clause(answer["lgg"])
        return Verdict({"lgg": int(not findings)}, findings)
