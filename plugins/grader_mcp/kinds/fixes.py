"""Candidate fixes for the common mistakes in an acyclic net of McCulloch-Pitts units."""

from collections.abc import Iterator
from copy import replace

from grader.api import FieldPath
from grader.toolkit.threshold.diagnoses import CandidateFix, generate_and_or_fixes
from grader.toolkit.threshold.integer_net import IntegerNet
from grader_mcp.messages.units import INHIBITION_AS_WEIGHT, OUTPUT_INVERTED, STRICT_THRESHOLD
from grader_mcp.solvers.feedforward import McpNet, compile_net

MCP_CODES = {
    "inhibition-as-weight": "the answer is right if an inhibitory line only counts as −1",
    "rule-at-zero": "the answer is right if a unit has to exceed its threshold",
    "output-inverted": "the output is the opposite of the target on every input",
}


def generate_fixes(net: McpNet, compiled: IntegerNet, output_path: FieldPath) -> Iterator[CandidateFix]:
    """Yield a fix for each of `MCP_CODES`, and for swapped AND and OR."""
    net_path = output_path[:1]
    if any(unit.inhibit for unit in net.reachable_units.values()):
        weighted = compile_net(net, is_inhibition_absolute=False)
        yield CandidateFix("inhibition-as-weight", INHIBITION_AS_WEIGHT, weighted, net_path)
    if not net.units[net.output].inhibit:
        yield from generate_and_or_fixes(compiled, output_path)
    yield CandidateFix("rule-at-zero", STRICT_THRESHOLD, replace(compiled, at_zero="negative"), net_path)
    # Over the integers, the complement of sum ≥ 0 is −sum − 1 ≥ 0.
    output = compiled.units[-1].reverse_signs()
    complement = IntegerNet([*compiled.units[:-1], replace(output, bias=output.bias - 1)])
    yield CandidateFix("output-inverted", OUTPUT_INVERTED, complement, output_path)
