"""The values of a student's net on inputs that they choose, for the net editor."""

from collections.abc import Sequence

from grader.api import Frame, Message, NetEditor, NetInputs, join_sentences, quote_input
from grader_mcp.messages.units import describe_net_output
from grader_mcp.solvers.feedforward import McpNet, evaluate_lines
from grader_mcp.solvers.recurrent import RecurrentNet, RecurrentNetSimulator, encode_symbol


def make_net_editor(inputs: Sequence[str], *, inverted: bool, is_recurrent: bool = False) -> NetEditor:
    """Return the editor of a net over `inputs`, and over their negations if those are allowed."""
    negations = [f"not {name}" for name in inputs] if inverted else []
    return NetEditor("mcp", inputs, negated_inputs=negations, is_recurrent=is_recurrent)


def simulate_net(net: McpNet, inputs: NetInputs) -> list[Frame]:
    """Return the one frame of a net without cycles."""
    lines = evaluate_lines(net, {name: int(value > 0) for name, value in inputs[0].items()})
    return [Frame(describe_net_output(net.output, net.units[net.output], lines), values=lines)]


def simulate_recurrent_net(net: RecurrentNet, alphabet: Sequence[str], inputs: NetInputs) -> list[Frame]:
    """Return a frame for tick 0, and one for each symbol of `inputs`."""
    simulator = RecurrentNetSimulator(net, alphabet)
    word = [max(alphabet, key=tick.__getitem__) for tick in inputs]
    states = list(map(simulator.decode_state, simulator.trace_states(list(map(alphabet.index, word)))))
    frames = [Frame(Message("This is tick 0. No symbol has been read yet."), values=states[0])]
    for tick, symbol in enumerate(word, 1):
        lines, prefix = encode_symbol(alphabet, symbol), quote_input(" ".join(word[:tick]), 400)
        caption = join_sentences(
            Message("This is tick {tick}, after {word}.", tick=tick, word=prefix),
            describe_net_output(net.output, net.units[net.output], lines | states[tick - 1]),
        )
        frames.append(Frame(caption, values=lines | states[tick]))
    return frames
