"""The findings of mcp/automaton: what a net does on a counterexample, and the common mistakes."""

from collections.abc import Sequence

from grader.api import Finding, Grid, Message, join_sentences, quote_input
from grader.toolkit.threshold.net import MAX_DRAWN_UNITS
from grader_mcp.messages.diagrams import build_recurrent_diagram
from grader_mcp.messages.units import describe_net_output
from grader_mcp.solvers.automaton import Automaton
from grader_mcp.solvers.product_search import CounterexampleWord
from grader_mcp.solvers.recurrent import RecurrentNet, RecurrentNetSimulator, encode_symbol

WRONG_INITIALLY = Finding(
    "wrong-initially",
    Message("The lines are correct, but the start is not. Check which units are on at tick 0."),
    ("initially",),
)
DEPENDS_ON_LATER_SYMBOLS = Finding(
    "depends-on-later-symbols",
    Message(
        "With other symbols after this word, the output is correct. It must be correct for all of them. "
        "Check which symbols can reach the output before it is read."
    ),
    ("delay",),
)
_MAX_SHOWN_TICKS = 16
_MAX_SHOWN_SYMBOLS = 40


def report_counterexample(
    automaton: Automaton, net: RecurrentNet, simulator: RecurrentNetSimulator, example: CounterexampleWord
) -> Finding:
    """Report the runs of `automaton` and of `net` on `example`."""
    word = [automaton.alphabet[index] for index in example.word]
    suffix = [automaton.alphabet[index] for index in example.suffix]
    symbols, states = word + suffix, automaton.trace_states(word)
    net_states = simulator.trace_states(example.word + example.suffix)
    is_accepted = states[-1] in automaton.accepting
    lines_by_symbol = {symbol: encode_symbol(automaton.alphabet, symbol) for symbol in set(symbols)}
    ticks, lines = [lines_by_symbol[symbol] for symbol in symbols], {}
    if symbols:
        lines = ticks[-1] | simulator.decode_state(net_states[-2])
        output = describe_net_output(net.output, net.units[net.output], lines)
    elif is_accepted:
        output = Message(
            "The output unit {name} is off, because it is not listed as initially on.",
            name=quote_input(net.output),
        )
    else:
        output = Message(
            "The output unit {name} is on, because it is listed as initially on.",
            name=quote_input(net.output),
        )
    message = join_sentences(
        Message("Consider the word {word}.", word=_format_word(word))
        if word
        else Message("Consider the empty word."),
        _describe_expectation(states[-1], len(symbols), is_accepted=is_accepted),
        Message("Let {suffix} follow the word.", suffix=_format_word(suffix)) if suffix else "",
        output,
    )
    caption = Message("Your net, with the value of each unit at tick {tick:,}.", tick=len(symbols))
    blocks = [
        _build_tick_table(net, simulator, net_states, symbols, states),
        *build_recurrent_diagram(net, caption, simulator.decode_state(net_states[-1]), lines, ticks),
    ]
    return Finding("wrong-word", message, ("units", net.output), {"word": word, "then": suffix}, blocks)


def _describe_expectation(state: str, tick: int, *, is_accepted: bool) -> Message:
    parameters = {"state": quote_input(state), "tick": tick}
    if is_accepted:
        return Message(
            "It ends in the state {state} and is accepted, so the output must be on at tick {tick:,}.",
            **parameters,
        )
    return Message(
        "It ends in the state {state} and is rejected, so the output must be off at tick {tick:,}.",
        **parameters,
    )


def _format_word(word: Sequence[str]) -> str:
    if len(word) <= _MAX_SHOWN_SYMBOLS:
        return quote_input(" ".join(word), 400)
    abbreviation = quote_input(" ".join([*word[:10], "…", *word[-10:]]), 400)
    return Message("{word} ({count:,} symbols)", word=abbreviation, count=len(word))


def _build_tick_table(
    net: RecurrentNet,
    simulator: RecurrentNetSimulator,
    net_states: Sequence[int],
    symbols: Sequence[str],
    states: Sequence[str],
) -> Grid:
    names = list(simulator.bits) if len(simulator.bits) <= MAX_DRAWN_UNITS else [net.output]
    headings = [Message("tick"), Message("symbol"), Message("state")]
    rows = []
    for tick in range(len(net_states))[-_MAX_SHOWN_TICKS:]:
        symbol = symbols[tick - 1] if tick else ""
        state = states[tick] if tick < len(states) else ""
        values = ["1" if net_states[tick] & simulator.bits[name] else "0" for name in names]
        rows.append([str(tick), symbol, state, *values])
    output_cell = (len(rows) - 1, len(headings) + names.index(net.output))
    return Grid([*headings, *names], rows, [output_cell], Message("The automaton's state and your units."))


def report_wrong_delay(*, is_too_early: bool) -> Finding:
    """Report a net that is correct with another delay."""
    if is_too_early:
        summary = Message("The net recognises the words, but its output is read too early.")
    else:
        summary = Message("The net recognises the words, but its output is read too late.")
    advice = Message(
        "After the first unit that reads a symbol, each unit takes one more tick. Check the delay."
    )
    return Finding("wrong-delay", join_sentences(summary, advice), ("delay",))


def report_negated_output(output: str) -> Finding:
    """Report that the unit `output` recognises the complement of the language."""
    message = Message("The output is on exactly for the words that the automaton rejects.")
    return Finding("output-negated", message, ("units", output))
