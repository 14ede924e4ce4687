"""Decides whether a clause is equivalent to an LGG, and diagnoses it if it is not."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from grader.api import Finding
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import Clause, Skeleton, number_variables
lazy from grader_lgg.kinds.diagnosis import diagnose_letter_case, diagnose_with_fallback
lazy from grader_lgg.messages import clauses as messages
lazy from grader_lgg.messages.highlights import highlight_clauses
lazy from grader_lgg.messages.terms import report_general_variable, report_overloaded_variable
lazy from grader_lgg.solvers.clause_diagnosis import (
    MissingLiteral,
    create_diagnosis_budget,
    diagnose_general_clause,
    find_conflict,
    find_overloaded_variable,
)
lazy from grader_lgg.solvers.clause_index import MAX_CACHE_SIZE, ClauseIndex
lazy from grader_lgg.solvers.plotkin import ClauseLgg
lazy from grader_lgg.solvers.relative import KeepRule, find_excluded_literal
lazy from grader_lgg.solvers.subsumption import create_budget, subsumes
lazy from grader_lgg.solvers.term_diagnosis import Pair

_MAX_CACHED_LENGTH = 200


class LggChecker:
    """Checks answers against `lgg`. If `rule` filtered it, a common generalisation may be too specific."""

    def __init__(self, lgg: ClauseLgg, convention: VariableConvention, rule: KeepRule | None = None) -> None:
        self._lgg, self._convention, self._rule = lgg, convention, rule
        # A class submits the same few correct clauses with different variable names.
        self._correct_skeletons: set[Skeleton] = set()

    def check_clause(self, answer: Clause) -> list[Finding]:
        """Return the findings on `answer`, which are none if it is correct."""
        skeleton = number_variables(tuple(chain.from_iterable(answer)))[0]
        if skeleton in self._correct_skeletons:
            return []
        budget = create_budget()
        for number, target in enumerate(self._lgg.inputs, 1):
            if not subsumes(answer, target, budget):
                fallback = messages.report_uncovered_input(number)
                finding = diagnose_with_fallback(
                    partial(self._diagnose_uncovered_input, answer, number), fallback
                )
                literals = chain.from_iterable(index.clause for index in self._lgg.inputs)
                return [finding, *diagnose_letter_case(answer, literals, self._convention, "lgg")]
        if self._rule and not subsumes(answer, self._lgg.target, budget):
            return [
                diagnose_with_fallback(
                    partial(self._diagnose_specific_clause, answer, self._rule), messages.TOO_SPECIFIC
                )
            ]
        answer_index = ClauseIndex(answer)
        if not subsumes(self._lgg.clause, answer_index, budget):
            return [
                diagnose_with_fallback(
                    partial(self._diagnose_general_clause, answer_index), messages.TOO_GENERAL
                )
            ]
        if len(skeleton) < _MAX_CACHED_LENGTH and len(self._correct_skeletons) < MAX_CACHE_SIZE:
            self._correct_skeletons.add(skeleton)
        return []

    def _diagnose_uncovered_input(self, answer: Clause, number: int) -> Finding:
        uncovered, budget = self._lgg.inputs[number - 1], create_diagnosis_budget()
        finding, conflict = messages.report_uncovered_input(number), find_conflict(answer, uncovered, budget)
        if overloaded := find_overloaded_variable(answer, self._lgg.inputs, uncovered, conflict, budget):
            finding = report_overloaded_variable(finding.message, overloaded, number)
            return self._highlight_pairs(finding, answer, [overloaded.name], overloaded.pairs)
        finding = messages.add_conflict(finding, conflict, uncovered.clause)
        literals = [conflict.literal, *conflict.others]
        predicates = {literal[:2] for literal in literals}
        candidates = [literal for literal in uncovered.clause if literal[:2] in predicates]
        return highlight_clauses(finding, answer, literals, [(number, uncovered.clause, candidates)])

    def _diagnose_specific_clause(self, answer: Clause, rule: KeepRule) -> Finding:
        literal, reason = find_excluded_literal(answer, self._lgg.target, rule, create_diagnosis_budget())
        return highlight_clauses(
            messages.report_excluded_literal(literal, reason, rule), answer, [literal], []
        )

    def _diagnose_general_clause(self, answer: ClauseIndex) -> Finding:
        mistake = diagnose_general_clause(answer, self._lgg, create_diagnosis_budget())
        if isinstance(mistake, MissingLiteral):
            finding = messages.report_missing_literal(mistake)
            # A literal that is the same in all inputs is a part of the solution.
            is_spoiler = len(set(mistake.sources)) == 1
            return (
                finding
                if is_spoiler
                else self._highlight_pairs(finding, answer.clause, [], [mistake.sources])
            )
        return self._highlight_pairs(
            report_general_variable(mistake), answer.clause, mistake.names, [mistake.pair]
        )

    def _highlight_pairs(
        self, finding: Finding, answer: Clause, names: Sequence[str], pairs: Sequence[Pair]
    ) -> Finding:
        inputs = [
            (index + 1, target.clause, [pair[index] for pair in pairs])
            for index, target in enumerate(self._lgg.inputs)
        ]
        return highlight_clauses(finding, answer, [(name,) for name in names], inputs)
