"""The text of mcp/net."""

from grader.api import Block, Finding, Message, join_sentences
from grader.toolkit.boolean.messages import describe_expected_output, describe_target, introduce_row
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.threshold.gate_circuits import GateCircuit, format_gate
from grader.toolkit.threshold.messages import NET_GOALS
from grader.toolkit.threshold.net import MAX_DRAWN_UNITS
from grader_mcp.messages.diagrams import THE_NET, build_evaluation_blocks, build_net_diagram, build_unit_table
from grader_mcp.messages.units import describe_net_output, describe_rules
from grader_mcp.solvers.feedforward import McpNet, evaluate_lines


def describe_problem(target: TargetFunction, *, inverted: bool) -> list[Block]:
    """Return the question, without its limits."""
    task = join_sentences(Message("Give a net of McCulloch-Pitts units."), NET_GOALS[target.source])
    return [task, *describe_target(target), describe_rules(target.inputs, inverted=inverted)]


def explain_circuit(circuit: GateCircuit, net: McpNet, *, inverted: bool) -> list[Block]:
    """Derive `circuit`, and convert its gates to the units of `net`."""
    if inverted:
        and_rule = Message("An AND is excited by each of its literals, and its threshold is their number.")
    else:
        and_rule = Message(
            "An AND is excited by its positive literals, and its threshold is their number. "
            "It is inhibited by the variables of its negated literals."
        )
    blocks = [*circuit.explain(), join_sentences(and_rule, Message("An OR has the threshold 1."))]
    if len(circuit.gates) <= MAX_DRAWN_UNITS:
        blocks.append(
            build_unit_table(net, {name: format_gate(gate) for name, gate in circuit.gates.items()})
        )
    return blocks + build_net_diagram(net, THE_NET)


def explain_single_unit(net: McpNet) -> list[Block]:
    """Present a `net` of one unit."""
    return [Message("One unit is enough."), build_unit_table(net), *build_net_diagram(net, THE_NET)]


def report_wrong_row(target: TargetFunction, net: McpNet, row: Example) -> Finding:
    """Report a `row` on which `net` is wrong."""
    lines = evaluate_lines(net, target.get_bits(row))
    message = join_sentences(
        introduce_row(target, row),
        describe_net_output(net.output, net.units[net.output], lines),
        describe_expected_output(target, row),
    )
    caption = Message("Your net, with the value of each line for this input.")
    blocks = build_evaluation_blocks(net, caption, lines)
    return Finding("wrong-output", message, ("units", net.output), target.make_witness(row), blocks)
