"""How a list of clauses is written in an answer. Commas separate both its items and their literals."""

import re

from grader.api import ListOf, Message, Notation, Shape, TextTree, Unreadable
from grader.parsing.nodes import ErrorNode, Node, ScalarNode, SequenceNode, split_at_commas, text_tree_to_node
from grader_lgg.kinds.notations import build_clause_shape, may_be_one_clause
from grader_lgg.prolog.variables import VariableConvention
from grader_lgg.solvers.terms import Clause

_ARROW = re.compile(r":[-–—−]|<-|->|=>|[←⟵⇐⟸→⟶⇒⟹]")
_LINE_BREAK = re.compile(r"(?<![,;∨∧&|←→\s])(?<!:-)[ \t]*\n")


def _split_clauses(node: Node, count: int, **_: object) -> Node:
    """Keep the body of a rule in one item, unless that leaves a single line with under `count` clauses."""
    text = node.text.strip()
    if isinstance(node, SequenceNode):
        if not node.inline or any(isinstance(item, ScalarNode) and item.quoted for item in node.items):
            return node
        text = text[1:-1]
    elif isinstance(node, ErrorNode) or text.startswith("[") or text.endswith("."):
        return node
    lines = [_split_line(line.strip().removeprefix("- ")) for line in _LINE_BREAK.split(text) if line.strip()]
    clauses: list[TextTree] = [clause for line in lines for clause in line]
    if not all(lines) or (len(lines) < 2 and len(clauses) < count):
        return node
    return text_tree_to_node(clauses, node.line)


def _split_line(line: str) -> list[str]:
    """Return the clauses of `line`, or none unless it is one clause or a sequence of `:-` rules."""
    parts = split_at_commas(line) or [line]
    if len(parts) == 1 or len(_ARROW.findall(line)) == 1:
        return [line]
    if ":-" not in parts[0]:
        return []
    rules: list[list[str]] = []
    for part in parts:
        if ":-" in part:
            rules.append([part])
        elif may_be_one_clause(rules[-1][0], part):
            rules[-1].append(part)
        else:
            return []
    return [",".join(rule).strip() for rule in rules]


def _check_length(clauses: tuple[Clause, ...], count: int, *, is_exact: bool) -> tuple[Clause, ...]:
    if is_exact and len(clauses) != count:
        message = Message("Expected {count} clauses, but found {found}.", count=count, found=len(clauses))
        raise Unreadable(message, code="wrong-length")
    return clauses


CLAUSE_LIST: Notation[tuple[Clause, ...], tuple[Clause, ...]] = Notation(
    "lgg/clause-list", _check_length, lambda clauses, **_: clauses, _split_clauses
)


def build_clause_list_shape(
    convention: VariableConvention, given: Clause, count: int, *, is_exact: bool
) -> Shape[tuple[Clause, ...]]:
    """Return the shape of `count` clauses. With `is_exact`, any other number is unreadable."""
    item = build_clause_shape(convention, [given])
    shape = ListOf(item, least=1, split_at_periods=True)
    return shape.refine(CLAUSE_LIST, count=count, is_exact=is_exact)
