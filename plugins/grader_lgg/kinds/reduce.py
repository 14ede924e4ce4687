"""lgg/reduce: a clause without its redundant literals."""

from fractions import Fraction
from functools import cached_property
from typing import override

from grader.api import Block, ExportedAnswer, Finding, Kind, Message, Record, Shape, Verdict
from grader_lgg.kinds import lgg_answers
from grader_lgg.kinds.given import GIVEN_CLAUSE, VARIABLES, UnresolvedText
from grader_lgg.kinds.lgg_answers import Answer
from grader_lgg.kinds.notations import build_clause_shape
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import Clause
lazy from grader_lgg.generators.reduce import ReduceGenerator
lazy from grader_lgg.kinds.diagnosis import (
    diagnose_letter_case,
    diagnose_unreduced_clause,
    diagnose_with_fallback,
    validate_solvable,
)
lazy from grader_lgg.kinds.exports import export_field
lazy from grader_lgg.messages import clauses as messages
lazy from grader_lgg.messages import explanations, questions
lazy from grader_lgg.solvers.clause_diagnosis import create_diagnosis_budget, find_conflict
lazy from grader_lgg.solvers.clause_index import ClauseIndex
lazy from grader_lgg.solvers.reduction import ReductionStep, apply_reduction, iter_reduction_steps
lazy from grader_lgg.solvers.subsumption import create_budget, subsumes


class ReduceProblem:
    """A clause and its reduction."""

    def __init__(self, clause: UnresolvedText[Clause], variables: VariableConvention) -> None:
        self.clause, self.convention = clause.resolve_variables(variables, "clause"), variables

    @cached_property
    def steps(self) -> list[ReductionStep]:
        return list(iter_reduction_steps(self.clause, create_budget()))

    @cached_property
    def reduced(self) -> ClauseIndex:
        return ClauseIndex(apply_reduction(self.clause, self.steps))

    @cached_property
    def clause_index(self) -> ClauseIndex:
        return ClauseIndex(self.clause)


class ReduceKind(Kind[ReduceProblem, Answer]):
    """A reduced clause that is θ-equivalent to the given one.

    Its variables may be renamed and its literals reordered. An equivalent clause that is shorter but still
    has a redundant literal is `partial`: without k of the r redundant literals, it earns (k/r)² of `shorter`,
    because one or two can be dropped by luck. One that is no shorter earns nothing, unless the given clause
    was reduced.
    """

    name = "lgg/reduce"
    given = Record(ReduceProblem, clause=GIVEN_CLAUSE.about("The clause to reduce."), variables=VARIABLES)
    example = "clause: hub(X) :- road(X, Y), road(Y, X), road(X, Z), road(W, X), port(Y)\n"
    criteria = {
        "shorter": Message(
            "the clause is equivalent; the square of the share of redundant literals that it drops"
        ),
        "reduced": Message("it is equivalent and has no redundant literal"),
    }
    codes = {
        "not-a-generalisation": "a literal of the answer has no image in the given clause",
        "too-general": "a literal of the given clause has no image in the answer",
        "not-reduced": "a literal is redundant",
        "constant-for-variable": lgg_answers.LGG_CODES["constant-for-variable"],
    }

    @property
    @override
    def generator(self) -> ReduceGenerator:
        return ReduceGenerator()

    @override
    def verify(self, problem: ReduceProblem) -> list[Finding]:
        return validate_solvable(lambda: problem.steps, "clause")

    @override
    def describe(self, problem: ReduceProblem) -> list[Block]:
        return questions.describe_reduce_problem(problem.clause, problem.convention)

    @override
    def answer_shape(self, problem: ReduceProblem) -> Shape[Answer]:
        shape = build_clause_shape(problem.convention, [problem.clause])
        return Record(
            dict,
            clause=shape.about(
                questions.describe_clause_field(problem.convention), label=Message("reduced clause")
            ),
        )

    @override
    def solve(self, problem: ReduceProblem) -> Answer:
        return {"clause": problem.reduced.clause}

    @override
    def explain(self, problem: ReduceProblem) -> list[Block]:
        return explanations.explain_reduction(problem.steps, problem.reduced.clause)

    @override
    def export_answer(self, problem: ReduceProblem, answer: Answer, field: str, key: str) -> ExportedAnswer:
        return export_field(self.answer_shape(problem), answer, field or "clause", key, problem.convention)

    @override
    def grade(self, problem: ReduceProblem, answer: Answer) -> Verdict:
        clause, reduced = answer["clause"], problem.reduced.clause
        if findings := _check_equivalence(problem, clause):
            return Verdict({"shorter": 0, "reduced": 0}, findings)
        if len(clause) <= len(reduced):
            return Verdict({"shorter": 1, "reduced": 1})
        dropped_count = len(problem.clause) - len(clause)
        redundant_count = len(problem.clause) - len(reduced)
        shorter = Fraction(dropped_count, redundant_count) ** 2 if dropped_count > 0 else 0
        return Verdict(
            {"shorter": shorter, "reduced": 0}, [diagnose_unreduced_clause(clause, reduced, "clause")]
        )


def _check_equivalence(problem: ReduceProblem, answer: Clause) -> list[Finding]:
    """Return the findings on `answer`, which are none if it is equivalent to the given clause."""
    reduced, budget = problem.reduced, create_budget()
    if not subsumes(answer, reduced, budget):
        finding = _diagnose_conflict(messages.DOES_NOT_SUBSUME_GIVEN, answer, problem.clause_index, reduced)
        return [finding, *diagnose_letter_case(answer, problem.clause, problem.convention, "clause")]
    answer_index = ClauseIndex(answer)
    if not subsumes(reduced.clause, answer_index, budget):
        return [_diagnose_conflict(messages.NOT_SUBSUMED_BY_GIVEN, problem.clause, answer_index, reduced)]
    return []


def _diagnose_conflict(
    finding: Finding, general: Clause, specific: ClauseIndex, reduced: ClauseIndex
) -> Finding:
    """Add to `finding` the literals of `general` that have no image in `specific`."""

    def locate_mistake() -> Finding:
        budget = create_diagnosis_budget()
        conflict = find_conflict(general, specific, budget)
        literals = (*conflict.others, conflict.literal)
        if subsumes(literals, reduced, budget) and subsumes(reduced.clause, ClauseIndex(literals), budget):
            return messages.add_conflict_as_spoiler(finding, conflict, specific.clause)
        return messages.add_conflict(finding, conflict, specific.clause)

    return diagnose_with_fallback(locate_mistake, finding)
