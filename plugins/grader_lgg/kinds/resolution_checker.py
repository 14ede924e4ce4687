"""Decides whether clauses have a given resolvent, and diagnoses them if they do not."""

from collections.abc import Sequence
from itertools import islice

from grader.api import Budget, FieldPath, Finding
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import Clause
lazy from grader_lgg.kinds.diagnosis import diagnose_letter_case, diagnose_with_fallback
lazy from grader_lgg.messages import resolution as messages
lazy from grader_lgg.solvers.clause_diagnosis import create_diagnosis_budget
lazy from grader_lgg.solvers.clause_index import ClauseIndex
lazy from grader_lgg.solvers.inverse_resolution import InverseResolver
lazy from grader_lgg.solvers.resolution import is_equivalent, list_complementary_literals, negate_literal
lazy from grader_lgg.solvers.subsumption import create_budget, subsumes

_MAX_SHOWN_RESOLVENTS = 6


class ResolutionChecker:
    """Checks one answer. All of its clauses share one step limit."""

    def __init__(self, resolver: InverseResolver, convention: VariableConvention) -> None:
        self._resolver, self._convention = resolver, convention
        self._budget, self._diagnosis_budget = create_budget(), create_diagnosis_budget()

    def check_parents(self, first: Clause, second: Clause) -> list[Finding]:
        """Return the findings on two parents, which are none if they are correct."""
        for index, clause in enumerate((first, second)):
            if literals := list_complementary_literals(clause):
                return [messages.report_tautology(literals[0], ("parents", index))]
        return self._check_step(first, second, ("parents",))

    def check_clauses(self, clauses: Sequence[Clause], parent: Clause) -> tuple[int, list[Finding]]:
        """Return the number of correct clauses up to θ-equivalence, and the findings on the others."""
        correct: dict[int, ClauseIndex] = {}
        findings: list[Finding] = []
        for index, clause in enumerate(clauses):
            if mistakes := self._check_step(clause, parent, ("clauses", index)):
                findings += mistakes
                continue
            for earlier_index, earlier in correct.items():
                if is_equivalent(clause, earlier, self._budget):
                    findings.append(messages.report_equivalent_clauses(index, earlier_index))
                    break
            else:
                correct[index] = ClauseIndex(clause)
        return len(correct), findings

    def _check_step(self, clause: Clause, parent: Clause, path: FieldPath) -> list[Finding]:
        resolver = self._resolver
        if resolver.find_derivation(clause, parent, self._budget):
            return []
        resolvents = self._list_first_resolvents(clause, parent, self._budget)
        if resolvents:
            fallback = messages.report_wrong_resolvents("wrong-resolvent", "", resolvents, path)
        else:
            fallback = messages.report_no_resolvent(None, path)

        def locate_mistake() -> Finding:
            if resolvents:
                return self._diagnose_resolvents(resolvents, path) or fallback
            return self._diagnose_sign(clause, parent, path) or fallback

        arguments, given = [literal[2:] for literal in clause], (*resolver.resolvent, *parent)
        letter_case = diagnose_letter_case(arguments, given, self._convention, str(path[0]))
        return [diagnose_with_fallback(locate_mistake, fallback), *letter_case]

    def _list_first_resolvents(self, clause: Clause, parent: Clause, budget: Budget) -> list[Clause]:
        derivations = islice(self._resolver.iter_derivations(clause, parent, budget), _MAX_SHOWN_RESOLVENTS)
        return list(dict.fromkeys(derivation.step.resolvent for derivation in derivations))

    def _diagnose_resolvents(self, resolvents: Sequence[Clause], path: FieldPath) -> Finding | None:
        target, budget = self._resolver.target, self._diagnosis_budget
        for resolvent in resolvents:
            if subsumes(resolvent, target, budget):
                return messages.report_wrong_resolvents("too-general", messages.TOO_GENERAL, resolvents, path)
            pairs = set(list_complementary_literals(resolvent))
            remainder = tuple(literal for literal in resolvent if literal not in pairs)
            if pairs and is_equivalent(remainder, target, budget):
                return messages.report_wrong_resolvents(
                    "several-pairs", messages.SEVERAL_PAIRS, resolvents, path
                )
        return None

    def _diagnose_sign(self, clause: Clause, parent: Clause, path: FieldPath) -> Finding | None:
        """Find a literal whose sign is the only mistake."""
        target, budget = self._resolver.target, self._diagnosis_budget
        for index, literal in enumerate(clause):
            budget.spend(500 + 20 * sum(map(len, (*clause, *parent))))
            corrected = (*clause[:index], negate_literal(literal), *clause[index + 1 :])
            resolvents = self._list_first_resolvents(corrected, parent, budget)
            if any(is_equivalent(resolvent, target, budget) for resolvent in resolvents):
                return messages.report_no_resolvent(literal, path)
        return None
