"""Deterministic finite automata."""

from collections.abc import Mapping, Sequence


class Automaton:
    """`transitions[state][symbol]` is the next state."""

    def __init__(
        self,
        alphabet: Sequence[str],
        start: str,
        accepting: Sequence[str],
        transitions: Mapping[str, Mapping[str, str]],
    ) -> None:
        self.alphabet, self.start, self.transitions = alphabet, start, transitions
        self.accepting = dict.fromkeys(accepting)

    def trace_states(self, word: Sequence[str]) -> list[str]:
        """Return the state before `word`, and after each of its symbols."""
        states = [self.start]
        for symbol in word:
            states.append(self.transitions[states[-1]][symbol])
        return states

    def list_reachable_states(self) -> list[str]:
        """Return the reachable states in breadth-first order."""
        queue, visited = [self.start], {self.start}
        for state in queue:
            for symbol in self.alphabet:
                if (successor := self.transitions[state][symbol]) not in visited:
                    visited.add(successor)
                    queue.append(successor)
        return queue

    def is_minimal(self) -> bool:
        """Return True if every state is reachable, and Moore's refinement separates all states."""
        classes = {state: int(state in self.accepting) for state in self.transitions}
        for _ in self.transitions:
            signatures = {
                state: (classes[state], *(classes[successors[symbol]] for symbol in self.alphabet))
                for state, successors in self.transitions.items()
            }
            numbers = {signature: number for number, signature in enumerate(signatures.values())}
            classes = {state: numbers[signature] for state, signature in signatures.items()}
        return len(set(classes.values())) == len(self.transitions) == len(self.list_reachable_states())
