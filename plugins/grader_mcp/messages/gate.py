"""The text of mcp/gate."""

from grader.api import Block, Finding, Grid, Message, PluralMessage, join_sentences, listing, quote_input
from grader.toolkit.boolean.messages import describe_expected_output, describe_target, introduce_row
from grader.toolkit.boolean.target import Example, TargetFunction
from grader.toolkit.threshold.messages import UNIT_GOALS
from grader_mcp.messages import diagrams
from grader_mcp.messages.units import describe_rules, describe_unit_output, format_copies
from grader_mcp.solvers.feedforward import McpNet, build_single_unit_net, evaluate_lines
from grader_mcp.solvers.unit import McpUnit, add_inverted_lines

_MAX_GRID_INPUTS = 4


def describe_problem(target: TargetFunction, *, inverted: bool) -> list[Block]:
    """Return the question."""
    task = join_sentences(Message("Give one McCulloch-Pitts unit."), UNIT_GOALS[target.source])
    return [task, *describe_target(target), describe_rules(target.inputs, inverted=inverted)]


def explain_solution(target: TargetFunction, unit: McpUnit) -> list[Block]:
    """Derive the lines of `unit`, and check it on each row of a small `target`."""
    blocks: list[Block] = []
    if unit.inhibit:
        blocks.append(
            PluralMessage(
                "The output is never 1 while {lines} is active, so this line is inhibitory.",
                "The output is never 1 while {lines} is active, so these lines are inhibitory.",
                count=len(unit.inhibit),
                lines=listing(map(quote_input, unit.inhibit), "or"),
            )
        )
    blocks.append(_explain_excitation(unit))
    if len(target.inputs) <= _MAX_GRID_INPUTS:
        rows = [
            [*row.name, *diagrams.build_activation_cells(unit, add_inverted_lines(target.get_bits(row)))]
            for row in target.rows
        ]
        blocks.append(Grid([*target.inputs, *diagrams.ACTIVATION_HEADINGS], rows))
    return blocks + diagrams.build_net_diagram(build_single_unit_net(target.inputs, unit), diagrams.THE_UNIT)


def _explain_excitation(unit: McpUnit) -> Message:
    if unit.excite:
        return PluralMessage(
            "Use the excitatory lines {lines}. Unless the unit is inhibited, the output must be 1 exactly "
            "when at least {count} of them is active.",
            "Use the excitatory lines {lines}. Unless the unit is inhibited, the output must be 1 exactly "
            "when at least {count} of them are active.",
            count=unit.threshold,
            lines=listing(format_copies(quote_input(line), copies) for line, copies in unit.excite.items()),
        )
    if unit.threshold:
        return Message(
            "No excitatory line is needed. With the threshold {threshold} the unit never fires.",
            threshold=unit.threshold,
        )
    return Message(
        "No excitatory line is needed. With the threshold 0 the unit fires unless it is inhibited."
    )


def report_wrong_row(target: TargetFunction, net: McpNet, row: Example) -> Finding:
    """Report a `row` on which the only unit of `net` is wrong."""
    lines = evaluate_lines(net, target.get_bits(row))
    message = join_sentences(
        introduce_row(target, row),
        describe_unit_output(net.units[net.output], lines),
        describe_expected_output(target, row),
    )
    blocks = diagrams.build_net_diagram(net, diagrams.YOUR_UNIT_WITH_VALUES, lines)
    return Finding("wrong-output", message, (), target.make_witness(row), blocks)
