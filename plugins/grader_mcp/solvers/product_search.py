"""Breadth-first search in the product of an automaton and a net, for a shortest counterexample."""

from msgspec import Struct

from grader.api import Budget
from grader_mcp.solvers.automaton import Automaton
from grader_mcp.solvers.recurrent import RecurrentNetSimulator

_STEPS_PER_EDGE = 12

type _Parents[N] = dict[N, tuple[N, int] | None]
"""For each visited node, its parent and the index of the symbol between them."""
type _DelayNode = tuple[int, int, bool]
"""A net state, the number of ticks since a word ended, and the expected output."""


class CounterexampleWord(Struct, frozen=True):
    """The output is wrong for `word` if `suffix` follows it. Both hold indexes into the alphabet."""

    word: list[int]
    suffix: list[int]


class ProductSearch:
    """One search, in which the output is read `delay` ticks after a word."""

    def __init__(
        self, automaton: Automaton, simulator: RecurrentNetSimulator, delay: int, budget: Budget
    ) -> None:
        self._automaton, self._simulator, self._delay, self._budget = automaton, simulator, delay, budget
        # Shared by all words: the search continues only while no visited node leads to a wrong output.
        self._delay_parents: _Parents[_DelayNode] = {}

    def find_counterexample(self, start: int, *, is_negated: bool = False) -> CounterexampleWord | None:
        """Return a shortest word on which the net fails from the state `start`, or None.

        With `is_negated`, the output must be on for the rejected words.
        """
        automaton = self._automaton
        queue = [(automaton.start, start)]
        parents: _Parents[tuple[str, int]] = {queue[0]: None}
        for node in queue:
            state, net_state = node
            suffix = self.find_wrong_suffix(net_state, expected=(state in automaton.accepting) != is_negated)
            if suffix is not None:
                return CounterexampleWord(_trace_path(node, parents), suffix)
            for index, next_net_state in enumerate(self._expand_state(net_state)):
                child = (automaton.transitions[state][automaton.alphabet[index]], next_net_state)
                if child not in parents:
                    parents[child] = node, index
                    queue.append(child)
        return None

    def find_wrong_suffix(self, net_state: int, *, expected: bool) -> list[int] | None:
        """Return `delay` symbols that lead from `net_state` to an output other than `expected`, or None."""
        queue, parents = [(net_state, 0, expected)], self._delay_parents
        if queue[0] in parents:
            return None
        parents[queue[0]] = None
        for node in queue:
            state, tick_count, _ = node
            if tick_count == self._delay:
                if bool(state & self._simulator.output_bit) != expected:
                    return _trace_path(node, parents)
                continue
            for index, next_state in enumerate(self._expand_state(state)):
                if (child := (next_state, tick_count + 1, expected)) not in parents:
                    parents[child] = node, index
                    queue.append(child)
        return None

    def _expand_state(self, net_state: int) -> list[int]:
        simulator = self._simulator
        simulation_cost = 0 if net_state in simulator.successor_cache else simulator.step_cost
        self._budget.spend(_STEPS_PER_EDGE * len(self._automaton.alphabet) + simulation_cost)
        return simulator.get_successors(net_state)


def _trace_path[N](node: N, parents: _Parents[N]) -> list[int]:
    symbols = []
    while edge := parents[node]:
        node, symbol = edge
        symbols.append(symbol)
    return symbols[::-1]
