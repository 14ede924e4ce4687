"""Minsky's net for an automaton: a unit for each transition, of which exactly one is on at each tick."""

from collections.abc import Mapping

from msgspec import Struct

from grader_mcp.solvers.automaton import Automaton
from grader_mcp.solvers.recurrent import RecurrentNet
from grader_mcp.solvers.unit import McpUnit


class MinskyNet(Struct, frozen=True):
    """The net, and the state and symbol of each transition's unit."""

    net: RecurrentNet
    transitions: Mapping[str, tuple[str, str]]


def build_minsky_net(automaton: Automaton) -> MinskyNet:
    """Return a net that accepts the words of `automaton`, with a delay of 1."""
    used_names = {*automaton.alphabet, *(f"not {symbol}" for symbol in automaton.alphabet)}

    def reserve_name(name: str) -> str:
        while name in used_names:
            name += "_"
        used_names.add(name)
        return name

    states, begin, output = automaton.list_reachable_states(), reserve_name("begin"), reserve_name("y")
    transitions = {
        reserve_name(f"{state}_{symbol}"): (state, symbol)
        for state in states
        for symbol in automaton.alphabet
    }
    incoming = {state: [begin] if state == automaton.start else [] for state in states}
    for name, (state, symbol) in transitions.items():
        incoming[automaton.transitions[state][symbol]].append(name)

    units = {begin: McpUnit({}, (), 1)}
    for name, (state, symbol) in transitions.items():
        units[name] = McpUnit(dict.fromkeys([symbol, *incoming[state]], 1), (), 2)
    accepting = [name for state in states if state in automaton.accepting for name in incoming[state]]
    units[output] = McpUnit(dict.fromkeys(accepting, 1), (), 1)
    return MinskyNet(RecurrentNet(units, output, (begin,), 1), transitions)
