"""A question whose answer is an expression, and the diagnosis of a wrong one."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Literal

from msgspec import Struct

from grader.api import Budget
from grader.toolkit.algebra.derivatives import apply_derivative_rule
from grader.toolkit.algebra.terms import (
    Term,
    find_variables,
    fold_subterms,
    fold_term,
    list_subterms,
    make_number,
    make_variable,
    number_structures,
    substitute_variables,
)
from grader_basic.solvers.equivalence import Difference, Target, compare_values
from grader_basic.solvers.fitting import fit_polynomial
from grader_basic.solvers.sampling import Domain, try_evaluate

type Diagnosis = Literal["missing-inner-derivative", "wrong-sign", "constant-factor", "different-function"]

_DIAGNOSIS_POINT_COUNT = 10
_MAX_COMPOSITION_COUNT = 12


class ExpressionProblem(Struct, frozen=True, dict=True):
    """The answer is `source`, or its derivative if `by` is a name. `domain` has every variable."""

    domain: Domain
    definitions: Mapping[str, Term]
    source: Term
    by: str | None
    forbidden: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return [*self.domain, *self.definitions]

    @cached_property
    def expansions(self) -> dict[str, Term]:
        """Each definition in the variables alone. Raises `CycleError`."""
        expansions: dict[str, Term] = {}
        graph = {name: find_variables(term) for name, term in self.definitions.items()}
        for name in TopologicalSorter(graph).static_order():
            if name in self.definitions:
                expansions[name] = substitute_variables(self.definitions[name], expansions)
        return expansions

    @cached_property
    def expanded_source(self) -> Term:
        return substitute_variables(self.source, self.expansions)

    @cached_property
    def target(self) -> Target:
        source = self.expanded_source
        return Target(self.differentiate_subterms()[source] if self.by else source, source, self.domain)

    def differentiate_subterms(self, without_inner: Collection[Term] = ()) -> dict[Term, Term]:
        """Return the derivative of each subterm. Those in `without_inner` omit the chain rule's factor."""

        def differentiate_node(term: Term, derivatives: list[Term]) -> Term:
            if term is self.expansions.get(self.by or "") or term.value == self.by:
                return make_number(1)
            if term in without_inner:
                derivatives = [inner if inner.value == 0 else make_number(1) for inner in derivatives]
            return apply_derivative_rule(term, derivatives)

        return fold_subterms(list_subterms(self.expanded_source), differentiate_node)

    def abbreviate_term(self, root: Term) -> Term:
        """Put the name of an allowed definition wherever its expansion occurs in `root`."""
        allowed = {name: value for name, value in self.expansions.items() if name not in self.forbidden}
        structures = number_structures(root, *allowed.values())
        names = {structures[value]: name for name, value in allowed.items()}

        def abbreviate_node(term: Term, operands: list[Term]) -> Term:
            name = names.get(structures[term])
            return make_variable(name) if name else Term(term.operator, tuple(operands), term.value)

        return fold_term(root, abbreviate_node)

    @cached_property
    def solution(self) -> Term:
        """The target in the allowed names, if a way to write it is found."""
        term = self.abbreviate_term(self.target.term)
        if set(find_variables(term)).isdisjoint(self.forbidden):
            return term
        allowed = [name for name in self.names if name not in self.forbidden]
        functions = {name: self.expansions.get(name) or make_variable(name) for name in allowed}
        return fit_polynomial(self.target, functions) or term

    def list_public_definitions(self) -> list[str]:
        """Return the definitions that the question needs. The others are part of the key."""
        pending = [name for name in self.definitions if name not in self.forbidden]
        pending += [self.by, *find_variables(self.source)] if self.by else []
        needed = set()
        while pending:
            if (name := pending.pop()) in self.definitions and name not in needed:
                needed.add(name)
                pending += find_variables(self.definitions[name])
        return [name for name in self.definitions if name in needed]

    def diagnose_answer(self, answer: Term, difference: Difference, budget: Budget) -> Diagnosis:
        """Return the first usual mistake that gives the values of `answer`."""
        samples = self.target.samples[:_DIAGNOSIS_POINT_COUNT]

        def agrees_with(candidate: Term) -> bool:
            points = [difference.point, *(point for point, _ in samples)]
            values = [(point, real) for point in points if (real := try_evaluate(candidate, point, budget))]
            comparison = compare_values(answer, values, budget)
            return not comparison.difference and comparison.agreeing_count == len(points)

        if any(map(agrees_with, self._generate_chain_rule_mistakes())):
            return "missing-inner-derivative"
        if difference.actual and difference.actual.value and difference.expected.value:
            factor = difference.actual.value / difference.expected.value
            if agrees_with(-self.target.term):
                return "wrong-sign"
            # Every number is a multiple of a constant target.
            if find_variables(self.target.term) and agrees_with(make_number(factor) * self.target.term):
                return "constant-factor"
        return "different-function"

    def _generate_chain_rule_mistakes(self) -> Iterator[Term]:
        if not self.by:
            return
        source = self.expanded_source
        compositions = [
            term
            for term in list_subterms(source)
            if term.operator not in ("+", "-", "*", "neg")
            and any(operand.operands for operand in term.operands)
        ]
        for omitted in [*([term] for term in compositions[:_MAX_COMPOSITION_COUNT]), compositions]:
            yield self.differentiate_subterms(omitted)[source]
