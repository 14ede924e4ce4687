"""The LGG of any number of clauses, two at a time, with the steps kept for the worked solution."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from msgspec import Struct

from grader.api import Budget, Undecided
from grader_lgg.solvers.terms import Clause, Literal, Pairs, Substitution, apply_substitution, list_variables
lazy from grader_lgg.solvers.clause_index import ClauseIndex
lazy from grader_lgg.solvers.generalisation import Generaliser, iter_selections
lazy from grader_lgg.solvers.reduction import ReductionStep, apply_reduction, iter_reduction_steps
lazy from grader_lgg.solvers.subsumption import MAX_STEPS, create_budget


class LiteralFilter(Protocol):
    """Selects literals from the product of two clauses."""

    def __call__(self, product: Clause, *, is_last: bool) -> Clause:
        """Return the literals to keep. `is_last` is True for the product with the last input."""


class LggStep(Struct, frozen=True, kw_only=True):
    """The generalisation of the LGG so far with one more input."""

    selections: list[tuple[Literal, Literal, Literal]]
    """Each pair of compatible literals, and its LGG."""
    pairs: Pairs
    product: Clause
    kept: Clause
    reduction_steps: list[ReductionStep]
    result: Clause


class ClauseLgg:
    """The LGG of `inputs`. Unless `must_reduce`, it is reduced only as far as a short search gets."""

    def __init__(
        self,
        inputs: Sequence[Clause],
        fresh_names: Iterator[str],
        *,
        must_reduce: bool,
        literal_filter: LiteralFilter | None = None,
    ) -> None:
        self.inputs = [ClauseIndex(clause) for clause in inputs]
        self.clause, self.is_reduced = inputs[0], True
        self.steps: list[LggStep] = []
        self.thetas: list[Substitution] = [{}]
        """The substitution from the LGG into each input."""
        self._fresh_names, self._must_reduce, self._literal_filter = fresh_names, must_reduce, literal_filter
        self._pairing_budget = Budget(1_000_000, "Pairing the literals")
        self._search_budget = create_budget(MAX_STEPS if must_reduce else MAX_STEPS // 10)
        for number, clause in enumerate(inputs[1:], 2):
            self._add_input(clause, is_last=number == len(inputs))
        self.target = ClauseIndex(self.clause)

    @property
    def pairs(self) -> Pairs:
        """The value of each variable in each input."""
        return {name: tuple(theta[name] for theta in self.thetas) for name in self.thetas[0]}

    def _add_input(self, clause: Clause, *, is_last: bool) -> None:
        generaliser, selections = Generaliser(self._fresh_names), []
        for left, right in iter_selections(self.clause, clause):
            self._pairing_budget.spend(len(left))
            selections.append((left, right, generaliser.generalise_pair(left, right)))
        product = tuple(general for _, _, general in selections)
        kept = self._literal_filter(product, is_last=is_last) if self._literal_filter else product
        # A filter treats equivalent clauses differently, so nothing is reduced before it was last applied.
        reduction_steps = self._reduce_clause(kept) if is_last or not self._literal_filter else []
        self.clause, pairs = apply_reduction(kept, reduction_steps), generaliser.pairs
        self.steps.append(
            LggStep(
                selections=selections,
                pairs=pairs,
                product=product,
                kept=kept,
                reduction_steps=reduction_steps,
                result=self.clause,
            )
        )
        names = list_variables(self.clause)
        self.thetas = [
            {name: apply_substitution(pairs[name][0], theta) for name in names} for theta in self.thetas
        ]
        self.thetas.append({name: pairs[name][1] for name in names})

    def _reduce_clause(self, clause: Clause) -> list[ReductionStep]:
        steps = []
        try:
            for step in iter_reduction_steps(clause, self._search_budget):
                steps.append(step)
        except Undecided:
            if self._must_reduce:
                raise
            self.is_reduced = False
        return steps
