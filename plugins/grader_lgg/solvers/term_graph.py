"""Terms as a graph with one node for each distinct subterm, because a unifier can be exponentially long."""

from collections.abc import Mapping
from math import inf

from grader_lgg.solvers.terms import Symbol, Term

type NodeBindings = Mapping[int, int]
"""A substitution in triangular form, from the node of a variable to the node of its value."""


class TermGraph:
    """A node is an index into `symbols` and `arguments`. Equal terms have the same node."""

    def __init__(self) -> None:
        self.symbols: list[Symbol] = []
        self.arguments: list[tuple[int, ...]] = []
        self._nodes: dict[tuple[Symbol, tuple[int, ...]], int] = {}

    def add_term(self, term: Term, values: Mapping[str, int] = frozendict()) -> int:
        """Return the node of `term`, in which each variable of `values` is replaced by its node."""
        stack: list[int] = []
        for symbol in reversed(term):
            if isinstance(symbol, str):
                stack.append(values[symbol] if symbol in values else self._add_node(symbol, ()))
            else:
                stack.append(self._add_node(symbol, tuple([stack.pop() for _ in range(symbol[1])])))
        return stack[0]

    def _add_node(self, symbol: Symbol, arguments: tuple[int, ...]) -> int:
        node = self._nodes.setdefault((symbol, arguments), len(self.symbols))
        if node == len(self.symbols):
            self.symbols.append(symbol)
            self.arguments.append(arguments)
        return node

    def is_variable(self, node: int) -> bool:
        """Return True if `node` is a variable."""
        return isinstance(self.symbols[node], str)

    def build_term(self, node: int, bindings: NodeBindings = frozendict(), max_length: float = inf) -> Term:
        """Return the term of `node` under `bindings`, truncated after `max_length` symbols."""
        symbols: list[Symbol] = []
        pending = [node]
        while pending and len(symbols) < max_length:
            node = pending.pop()
            if node in bindings:
                pending.append(bindings[node])
            else:
                symbols.append(self.symbols[node])
                pending += reversed(self.arguments[node])
        return tuple(symbols)

    def find_disagreement(self, left: int, right: int) -> tuple[int, int]:
        """Return the leftmost subterms with different symbols. `left` and `right` must differ."""
        while self.symbols[left] == self.symbols[right]:
            pairs = zip(self.arguments[left], self.arguments[right], strict=True)
            left, right = next(pair for pair in pairs if pair[0] != pair[1])
        return left, right
