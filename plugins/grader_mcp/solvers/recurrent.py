"""Nets of McCulloch-Pitts units with cycles, and their synchronous simulation."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from grader.api import Message, Undecided
from grader_mcp.solvers.unit import McpUnit, add_inverted_lines

MAX_UNITS = 10_000

type _WiredUnit = tuple[int, int, int, list[tuple[int, int]]]
"""A unit's bit, the mask of its inhibitors, its remaining threshold, and a mask for each number of copies."""


class RecurrentNet(Struct, frozen=True):
    """The units in `initially` are on at tick 0. The output is read `delay` ticks after a word.

    `fallback` is the net with its last unit as the output, if the default output is another unit.
    """

    units: Mapping[str, McpUnit]
    output: str
    initially: Sequence[str]
    delay: int
    fallback: RecurrentNet | None = None

    def select_reachable_units(self) -> dict[str, McpUnit]:
        """Return the units that the output depends on, in the order written."""
        queue, visited = [self.output], {self.output}
        for name in queue:
            sources = [
                line for line in self.units[name].sources if line in self.units and line not in visited
            ]
            visited.update(sources)
            queue += sources
        return {name: unit for name, unit in self.units.items() if name in visited}


def encode_symbol(alphabet: Sequence[str], symbol: str) -> dict[str, int]:
    """Return the values of the input lines, and of their negations, while `symbol` is read."""
    return add_inverted_lines({name: int(name == symbol) for name in alphabet})


class RecurrentNetSimulator:
    """Runs a net. A net state is a mask with the `bits` of the reachable units that are on.

    `step_cost` is the number of budget steps for computing the successors of a new state.
    """

    def __init__(self, net: RecurrentNet, alphabet: Sequence[str]) -> None:
        units = net.select_reachable_units()
        if len(units) > MAX_UNITS:
            raise Undecided(Message("The net exceeds the limit of {count:,} units", count=MAX_UNITS))
        self.bits = {name: 1 << index for index, name in enumerate(units)}
        self.start, self.output_bit = self._encode_state(net.initially), self.bits[net.output]
        self._wirings = [
            list(self._wire_units(units, encode_symbol(alphabet, symbol))) for symbol in alphabet
        ]
        mask_count = sum([len(masks) + 1 for wiring in self._wirings for *_, masks in wiring])
        self.step_cost = 1 + mask_count * (1 + len(units) // 1500)
        self.successor_cache: dict[int, list[int]] = {}

    def get_successors(self, state: int) -> list[int]:
        """Return the next state for each symbol."""
        if state not in self.successor_cache:
            self.successor_cache[state] = [_compute_next_state(wiring, state) for wiring in self._wirings]
        return self.successor_cache[state]

    def trace_states(self, symbol_indexes: Sequence[int]) -> list[int]:
        """Return the state at tick 0, and after each symbol."""
        states = [self.start]
        for index in symbol_indexes:
            states.append(self.get_successors(states[-1])[index])
        return states

    def decode_state(self, state: int) -> dict[str, int]:
        """Return the value, 0 or 1, of each unit in `state`."""
        return {name: int(bool(state & bit)) for name, bit in self.bits.items()}

    def _encode_state(self, names: Sequence[str]) -> int:
        return sum([self.bits.get(name, 0) for name in dict.fromkeys(names)])

    def _wire_units(self, units: Mapping[str, McpUnit], inputs: Mapping[str, int]) -> Iterator[_WiredUnit]:
        """Specialise each unit for the values of `inputs`. Omit a unit that they inhibit."""
        bits = self.bits
        for name, unit in units.items():
            if any(inputs[line] for line in unit.inhibit if line not in bits):
                continue
            threshold = unit.threshold
            masks: dict[int, int] = {}
            for line, copies in unit.excite.items():
                if line in bits:
                    masks[copies] = masks.get(copies, 0) | bits[line]
                elif copies:
                    threshold -= copies * inputs[line]
            yield bits[name], self._encode_state(unit.inhibit), threshold, list(masks.items())


def _compute_next_state(wiring: Sequence[_WiredUnit], state: int) -> int:
    next_state = 0
    for bit, inhibitors, threshold, masks in wiring:
        if not state & inhibitors:
            for copies, mask in masks:
                threshold -= copies * (state & mask).bit_count()
            if threshold <= 0:
                next_state |= bit
    return next_state
