"""Converts a net to the keys of another problem."""

from collections.abc import Sequence

from grader.api import ExportedAnswer
from grader.toolkit.boolean.target import is_trivial_function
from grader_mcp.kinds.notations import MCP_NET, NET_FIELDS
from grader_mcp.solvers.feedforward import McpNet, compile_net


def export_net(net: McpNet, inputs: Sequence[str], *, inverted: bool) -> ExportedAnswer:
    """Return `net` as the key `net`, with the inputs that it may read."""
    written = NET_FIELDS.refine(MCP_NET, inputs=list(inputs), inverted=inverted).write(net)
    given = {"net": written, "inputs": inputs, "inverted_inputs": inverted}
    return ExportedAnswer(given, is_trivial_function(inputs, compile_net(net).evaluate_output))
