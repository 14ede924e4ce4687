"""Robinson's unification with the occurs check, and the test whether a substitution is its result."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from msgspec import Struct

from grader.api import Budget
from grader_lgg.solvers.term_graph import TermGraph
from grader_lgg.solvers.terms import Substitution, Term, list_variables

MAX_VALUE_LENGTH = 200
"""A longer value is truncated in a witness, and makes a solution triangular."""
_STEP_COST = 4
"""The time to visit a node, in steps of the subsumption search."""


class Unification:
    """Unifies the nodes `roots`. `failure` is the equation that has no solution, if there is one.

    >>> graph = TermGraph()
    >>> roots = [graph.add_term(term) for term in [(("f", 2), "X", "Y"), (("f", 2), "Y", ("a", 0))]]
    >>> Unification(graph, roots, Budget(1000, "Unification")).build_unifier()
    {'X': (('a', 0),), 'Y': (('a', 0),)}
    """

    def __init__(self, graph: TermGraph, roots: Sequence[int], budget: Budget) -> None:
        self.graph, self._budget = graph, budget
        self.bindings: dict[int, int] = {}
        self.failure = self._solve_equations([(roots[0], root) for root in reversed(roots[1:])])

    def _solve_equations(self, pending: list[tuple[int, int]]) -> tuple[int, int] | None:
        graph, decomposed = self.graph, set()
        while pending:
            left, right = map(self._dereference, pending.pop())
            if left == right or (left, right) in decomposed:
                continue
            if graph.is_variable(right) and not graph.is_variable(left):
                left, right = right, left
            if graph.is_variable(left):
                if self._occurs_in(left, right):
                    return left, right
                self.bindings[left] = right
            elif graph.symbols[left] == graph.symbols[right]:
                decomposed.add((left, right))
                pending += zip(graph.arguments[left][::-1], graph.arguments[right][::-1], strict=True)
            else:
                return left, right
        return None

    def _dereference(self, node: int) -> int:
        step_count = 1
        while node in self.bindings:
            node, step_count = self.bindings[node], step_count + 1
        self._budget.spend(_STEP_COST * step_count)
        return node

    def _occurs_in(self, variable: int, node: int) -> bool:
        visited, pending = set(), [node]
        while pending:
            if (node := pending.pop()) not in visited:
                visited.add(node)
                pending += [self.bindings[node]] if node in self.bindings else self.graph.arguments[node]
        self._budget.spend(_STEP_COST * len(visited))
        return variable in visited

    def build_unifier(self) -> dict[str, Term]:
        """Return the idempotent unifier, or the triangular one if a value exceeds `MAX_VALUE_LENGTH`."""
        graph, theta = self.graph, {}
        for variable in self.bindings:
            value = graph.build_term(variable, self.bindings, MAX_VALUE_LENGTH)
            if len(value) == MAX_VALUE_LENGTH:
                return {
                    str(graph.symbols[key]): graph.build_term(node) for key, node in self.bindings.items()
                }
            theta[str(graph.symbols[variable])] = value
        return theta

    def iter_steps(self) -> Iterator[tuple[Term, Term]]:
        """Yield each variable in the order of binding, with its value under the earlier bindings."""
        earlier: dict[int, int] = {}
        for variable, value in self.bindings.items():
            yield self.graph.build_term(variable), self.graph.build_term(value, earlier, MAX_VALUE_LENGTH)
            earlier[variable] = value

    def build_failure(self) -> list[Term]:
        """Return the two sides of `failure`. The first is a variable if the occurs check failed."""
        return [self.graph.build_term(node, self.bindings, MAX_VALUE_LENGTH) for node in self.failure or ()]


def unify_terms(terms: Iterable[Term], budget: Budget) -> Unification:
    """Unify `terms`, which share their variables."""
    graph = TermGraph()
    return Unification(graph, [graph.add_term(term) for term in terms], budget)


class BindingCycle(Struct, frozen=True):
    """The value of each of `variables` contains the next one, and that of the last contains the first."""

    variables: Sequence[str]


class Disagreement(Struct, frozen=True):
    """The `instances` of term 1 and term `term_number` differ at `subterms`."""

    term_number: int
    instances: Sequence[Term]
    subterms: Sequence[Term]


class NeedlessBinding(Struct, frozen=True):
    """One or two `variables` get `value`, but a most general unifier leaves them distinct variables."""

    variables: Sequence[str]
    value: Term


type UnifierMistake = BindingCycle | Disagreement | NeedlessBinding


def find_unifier_mistake(
    theta: Substitution, terms: Sequence[Term], unification: Unification
) -> UnifierMistake | None:
    """Return None if `theta`, read in triangular form, is most general on the variables of `terms`."""
    dependencies = {name: list_variables([value]) for name, value in theta.items() if value != (name,)}
    try:
        order = list(TopologicalSorter(dependencies).static_order())
    except CycleError as error:
        return BindingCycle(error.args[1][:0:-1])
    graph = TermGraph()
    values: dict[str, int] = {}
    for name in order:
        values[name] = graph.add_term(theta.get(name, (name,)), values)

    def build_terms(nodes: Iterable[int]) -> list[Term]:
        return [graph.build_term(node, max_length=MAX_VALUE_LENGTH) for node in nodes]

    first, *others = [graph.add_term(term, values) for term in terms]
    for number, other in enumerate(others, 2):
        if other != first:
            subterms = build_terms(graph.find_disagreement(first, other))
            return Disagreement(number, build_terms([first, other]), subterms)
    bound = {unification.graph.symbols[variable] for variable in unification.bindings}
    free = {name: graph.add_term((name,), values) for name in list_variables(terms) if name not in bound}
    return _find_needless_binding(graph, free)


def _find_needless_binding(graph: TermGraph, free: Mapping[str, int]) -> NeedlessBinding | None:
    """Test for a renaming: a unifier is most general if it only renames what the MGU leaves `free`."""
    names_by_value: dict[int, str] = {}
    for name, node in free.items():
        if not graph.is_variable(node):
            return NeedlessBinding([name], graph.build_term(node, max_length=MAX_VALUE_LENGTH))
        if names_by_value.setdefault(node, name) != name:
            return NeedlessBinding([names_by_value[node], name], graph.build_term(node))
    return None
