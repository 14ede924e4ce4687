"""Tests whether a given substitution maps a clause into another."""

from grader_lgg.solvers.terms import (
    Clause,
    Literal,
    Substitution,
    Term,
    apply_substitution,
    is_anonymous,
    list_variables,
)
lazy from grader_lgg.solvers.clause_diagnosis import find_unmatched_literal
lazy from grader_lgg.solvers.clause_index import ClauseIndex
lazy from grader_lgg.solvers.subsumption import create_budget, subsumes

_ANONYMOUS_WRAPPER = ("<_>", 1)


class SubstitutionTarget:
    """A clause that an instance must be a subset of. A term is a clause with one member."""

    def __init__(self, clause: Clause) -> None:
        self.clause = clause
        self._literals = frozenset(clause)
        self._max_length = max(map(len, clause), default=0)

    def find_missing_literal(self, general: Clause, theta: Substitution) -> Literal | None:
        """Return the first literal of `general` that `theta` does not map into the clause, or None."""
        for literal in general:
            if apply_substitution(literal, theta, self._max_length) not in self._literals:
                if any(map(is_anonymous, list_variables([*general, *theta.values()]))):
                    return self._search_anonymous_variables(general, theta)
                return literal
        return None

    def _search_anonymous_variables(self, general: Clause, theta: Substitution) -> Literal | None:
        """Let a `_` in a value match any `_` of the clause, and an unbound `_` of `general` any term."""
        for literal in general:
            if len(apply_substitution(literal, theta, self._max_length)) > self._max_length:
                return literal
        names = list_variables([*general, *theta.values(), *self.clause])
        constants: dict[str, Term] = {name: ((f"<{name}>", 0),) for name in names if not is_anonymous(name)}
        grounding = constants | {
            name: (_ANONYMOUS_WRAPPER, (name, 0)) for name in names if name not in constants
        }
        bindings = dict(constants)
        for name, value in theta.items():
            renaming = {
                variable: constants.get(variable) or (_ANONYMOUS_WRAPPER, f"<{name} {variable}>")
                for variable in list_variables([value])
            }
            bindings[name] = apply_substitution(value, renaming)
        instances = tuple(apply_substitution(literal, bindings) for literal in general)
        target = ClauseIndex(tuple(apply_substitution(literal, grounding) for literal in self.clause))
        budget = create_budget()
        if subsumes(instances, target, budget):
            return None
        return general[find_unmatched_literal(instances, target, budget)]
