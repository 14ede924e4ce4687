"""The question and the worked solution of mcp/automaton."""

from grader.api import Block, Diagram, Edge, Grid, Message, Vertex, listing, quote_input, typeset
from grader.toolkit.boolean.threshold_gates import make_unique_name
from grader.toolkit.threshold.net import MAX_DRAWN_UNITS
from grader_mcp.messages.diagrams import THE_NET, build_recurrent_diagram
from grader_mcp.messages.units import describe_rules
from grader_mcp.solvers.automaton import Automaton
from grader_mcp.solvers.minsky import MinskyNet

INITIALLY_FIELD = Message("The units that are on at tick 0. By default all units are off.")
DELAY_FIELD = Message("How many ticks after a word's last symbol the output is read.")
_MAX_LISTED_UNITS = 60


def describe_problem(automaton: Automaton, *, inverted: bool) -> list[Block]:
    """Return the question."""
    task = Message(
        "Give a net of McCulloch-Pitts units that accepts the same words as this automaton. "
        "The net may have cycles. The automaton starts in {state}.",
        state=quote_input(automaton.start),
    )
    timing = Message(
        "The net has an input line for each symbol: {symbols}. At tick 0, only the units that you list as "
        "initially on are active. At each tick {ticks}, the line of the word's symbol number {tick} is "
        "active. Every unit then reads the input lines, and the values that the units had at tick "
        "{previous_tick}.",
        symbols=listing(map(quote_input, automaton.alphabet), max_count=100),
        ticks=typeset("t ≥ 1"),
        tick=typeset("t"),
        previous_tick=typeset("t − 1"),
    )
    acceptance = Message(
        "You choose the delay. For every word of length {lengths}, the output at tick {length} + delay must "
        "be on exactly if the word is accepted. This includes the empty word, and it must hold for any "
        "symbols that follow the word.",
        lengths=typeset("L ≥ 0"),
        length=typeset("L"),
    )
    blocks: list[Block] = [task, _build_transition_table(automaton)]
    if len(automaton.transitions) <= MAX_DRAWN_UNITS:
        blocks.append(_build_state_diagram(automaton))
    return [*blocks, timing, acceptance, describe_rules(automaton.alphabet, inverted=inverted)]


def _build_transition_table(automaton: Automaton) -> Grid:
    headings = [Message("after {symbol}", symbol=symbol) for symbol in automaton.alphabet]
    rows = []
    for state, successors in automaton.transitions.items():
        accepts = Message("yes") if state in automaton.accepting else Message("no")
        rows.append([state, *(successors[symbol] for symbol in automaton.alphabet), accepts])
    return Grid([Message("state"), *headings, Message("accepts")], rows)


def _build_state_diagram(automaton: Automaton) -> Diagram:
    entry = make_unique_name("start", list(automaton.transitions))
    vertices = [Vertex(entry, "input")]
    symbols_by_edge: dict[tuple[str, str], list[str]] = {(entry, automaton.start): []}
    for state, successors in automaton.transitions.items():
        vertices.append(Vertex(state, "output" if state in automaton.accepting else "unit"))
        for symbol in automaton.alphabet:
            symbols_by_edge.setdefault((state, successors[symbol]), []).append(symbol)
    edges = [Edge(*endpoints, ", ".join(symbols)) for endpoints, symbols in symbols_by_edge.items()]
    if not automaton.accepting:
        return Diagram(Message("The automaton, which has no accepting state."), vertices, edges)
    caption = Message("The automaton, which accepts in {states}.", states=listing(automaton.accepting))
    return Diagram(caption, vertices, edges)


def explain_solution(automaton: Automaton, solution: MinskyNet) -> list[Block]:
    """Explain Minsky's construction, and list the units of `solution`."""
    net = solution.net
    rows = [
        [name, _describe_unit(automaton, solution, name), listing(unit.excite) or "–", str(unit.threshold)]
        for name, unit in list(net.units.items())[:_MAX_LISTED_UNITS]
    ]
    caption = ""
    if len(rows) < len(net.units):
        caption = Message("The first {count} of {total:,} units.", count=len(rows), total=len(net.units))
    headings = [Message("unit"), Message("on when"), Message("excited by"), Message("threshold")]
    return [
        Message(
            "Give each transition a unit, which is on when the automaton has just taken that transition. "
            "One more unit, {name}, is on only at tick 0. "
            "So exactly one of these units is on at each tick, and it determines the state.",
            name=quote_input(net.initially[0]),
        ),
        Message(
            "A transition's unit is excited by its symbol, and by each unit that leads into its state. "
            "At most one of those units is on, so the threshold 2 requires both the symbol and the state."
        ),
        Grid(headings, rows, caption=caption),
        Message(
            "The output {name} is the OR of the units that lead into an accepting state. "
            "It reads them one tick later, so the delay is 1.",
            name=quote_input(net.output),
        ),
        *build_recurrent_diagram(net, THE_NET),
    ]


def _describe_unit(automaton: Automaton, solution: MinskyNet, name: str) -> Message:
    if name == solution.net.output:
        return Message("the state was accepting one tick ago")
    if name not in solution.transitions:
        return Message("no symbol is read yet, so the state is {state}", state=automaton.start)
    state, symbol = solution.transitions[name]
    return Message(
        "{symbol} was read in {state}, so the state is {next_state}",
        symbol=symbol,
        state=state,
        next_state=automaton.transitions[state][symbol],
    )
