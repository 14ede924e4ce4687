"""McCulloch-Pitts units and their nets."""

from typing import Any

from grader.api import KindFactories, Notation, hookimpl
lazy from grader.toolkit.boolean.formula import FORMULA
lazy from grader_mcp.kinds.analyse import TABLE, AnalyseKind
lazy from grader_mcp.kinds.automaton import AutomatonKind
lazy from grader_mcp.kinds.gate import GateKind
lazy from grader_mcp.kinds.net import McpNetKind
lazy from grader_mcp.kinds.notations import MCP_GATE, MCP_NET, MCP_UNIT, RECURRENT_NET
lazy from grader_mcp.kinds.unweight import UnweightKind


@hookimpl
def grader_kinds() -> KindFactories:
    """Return the kinds of this plugin."""
    return {
        "mcp/gate": lambda: GateKind(),
        "mcp/net": lambda: McpNetKind(),
        "mcp/unweight": lambda: UnweightKind(),
        "mcp/analyse": lambda: AnalyseKind(),
        "mcp/automaton": lambda: AutomatonKind(),
    }


@hookimpl
def grader_notations() -> list[Notation[Any, Any]]:
    """Return the notations in which answers are written."""
    return [FORMULA, TABLE, MCP_UNIT, MCP_GATE, MCP_NET, RECURRENT_NET]
