"""The syntax tree that shapes read: text with line numbers, and no type inference.

Every node keeps its source as `text`, so a term that YAML parsed as a list is still available as typed.
"""

import re
from textwrap import dedent

from msgspec import Struct

from grader.messages.findings import FieldPath

type TextTree = str | list[TextTree] | dict[str, TextTree]
"""The serialized form of a value: the output of shapes, and the content of forms and stored variants."""

AMBIGUOUS_INDENTATION = "ambiguous-indentation"
"""The code of an `ErrorNode` whose structure depends on the tab width."""

# A quote opens only where a value can start, since `A'` is a formula and `0'a` a number.
# It spans lines only if it closes where a value can end; otherwise it is probably unclosed.
_QUOTED = (
    r"""(?<![^\s\[{(,:])(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'(?!')"""
    r"""|(?:"(?:[^"\\]|\\[\s\S])*"|'(?:[^']|'')*')(?=[],}]))"""
)
_COMMENT = rf"({_QUOTED})|(?<!\S)#.*"
_PUNCTUATION = rf"{_QUOTED}|[][(){{}},]"


class ScalarNode(Struct, eq=False, gc=False):
    """A YAML scalar. `quoted` is True for quoted and block scalars, whose text is literal."""

    text: str
    line: int
    quoted: bool = False


class _CollectionNode:
    __slots__ = ("end", "line", "source", "start")

    def __init__(self, source: str, start: int, line: int) -> None:
        self.source, self.start, self.end, self.line = source, start, len(source), line

    @property
    def inline(self) -> bool:
        """True for YAML's flow style, between brackets."""
        return self.source.startswith(("[", "{"), self.start)

    @property
    def text(self) -> str:
        return extract_source_text(self.source, self.start, self.end)


class SequenceNode(_CollectionNode):
    """A YAML sequence."""

    __slots__ = ("items",)
    items: list[Node]


class MappingNode(_CollectionNode):
    """A YAML mapping, in source order and with any repeated keys."""

    __slots__ = ("entries",)
    entries: list[MappingEntry]


class ErrorNode:
    """Source that is not valid YAML. Unless `text` is empty, it may still be a valid term or table."""

    __slots__ = ("code", "error_line", "line", "message", "text")

    def __init__(self, text: str, line: int, message: str, error_line: int, code: str = "yaml") -> None:
        self.text, self.line = text, line
        self.message, self.error_line, self.code = message, error_line, code


type Node = ScalarNode | SequenceNode | MappingNode | ErrorNode
type MappingEntry = tuple[Node, Node]

_NULL_SPELLINGS = frozenset(["", "~", "null", "Null", "NULL"])


def is_empty(node: Node) -> bool:
    """Return True if `node` is null or whitespace."""
    if type(node) is not ScalarNode:
        return False
    return not node.text.strip() if node.quoted else node.text in _NULL_SPELLINGS


def extract_source_text(source: str, start: int, end: int) -> str:
    """Return `source[start:end]` without comments and common indentation."""
    column = start - source.rfind("\n", 0, start) - 1
    return dedent(" " * column + strip_comments(source[start:end])).rstrip()


def get_unformatted_text(node: Node) -> str:
    """Return `node.text` with any whitespace, which is faster than removing its indentation."""
    if isinstance(node, _CollectionNode):
        return strip_comments(node.source[node.start : node.end])
    return node.text


def strip_comments(text: str) -> str:
    """Remove the YAML comments from `text`."""
    return re.sub(_COMMENT, r"\1", text) if "#" in text else text


def split_at_commas(text: str, *, match_parentheses: bool = True) -> list[str] | None:
    """Split `text` at the commas outside brackets and quotes. Return None if the brackets are unbalanced.

    >>> split_at_commas("f(a,b), [c,d],'e,f'")
    ['f(a,b)', ' [c,d]', "'e,f'"]
    """
    parts, start, depth = [], 0, 0
    for match in re.finditer(_PUNCTUATION, text):
        token = match[0]
        if not match_parentheses and token in "()":
            continue
        depth += (token in "([{") - (token in ")]}")
        if depth < 0:
            return None
        if token == "," and not depth:
            parts.append(text[start : match.start()])
            start = match.end()
    return None if depth else [*parts, text[start:]]


def resolve_path(node: Node, path: FieldPath) -> tuple[Node, FieldPath]:
    """Return the deepest node that `path` reaches, and the unresolved rest of `path`."""
    for depth, step in enumerate(path):
        matches: list[Node] = []
        if isinstance(node, SequenceNode) and isinstance(step, int):
            matches = node.items[step : step + 1]
        elif isinstance(node, MappingNode):
            matches = [value for key, value in node.entries if key.text == step] or [
                value for key, value in node.entries if key.text.strip().casefold() == str(step).casefold()
            ]
        if not matches:
            return node, path[depth:]
        node = matches[-1]
    return node, ()


def find_child(node: Node, key: str) -> Node | None:
    """Return the value of `key`, in any letter case, or None if `node` is no mapping with that key."""
    child, remaining_path = resolve_path(node, (key,))
    return None if remaining_path else child


def make_mapping(entries: list[MappingEntry], line: int) -> MappingNode:
    """Return a mapping of existing nodes. It has no source text of its own."""
    mapping = MappingNode("{}", 0, line)
    mapping.entries = entries
    return mapping


def merge_mappings(*nodes: Node) -> MappingNode:
    """Return the entries of all `nodes`, of which a later one overrides a key in any letter case."""
    entries: list[MappingEntry] = []
    for node in nodes:
        if isinstance(node, MappingNode):
            names = {key.text.strip().casefold() for key, _ in node.entries}
            entries = [entry for entry in entries if entry[0].text.strip().casefold() not in names]
            entries += node.entries
    return make_mapping(entries, nodes[-1].line)


def node_to_text_tree(node: Node) -> TextTree:
    """Convert `node` to strings, lists and dicts."""
    if isinstance(node, SequenceNode):
        return [node_to_text_tree(item) for item in node.items]
    if isinstance(node, MappingNode):
        return {key.text: node_to_text_tree(value) for key, value in node.entries}
    return node.text


def text_tree_to_node(value: TextTree, line: int) -> Node:
    """Convert a value without source text, such as a generated problem, to nodes that are all on `line`."""
    if isinstance(value, str):
        return ScalarNode(value, line, quoted=True)
    if isinstance(value, list):
        items = [text_tree_to_node(item, line) for item in value]
        sequence = SequenceNode(f"[{', '.join(map(_get_source, items))}]", 0, line)
        sequence.items = items
        return sequence
    entries: list[MappingEntry] = [
        (ScalarNode(key, line), text_tree_to_node(item, line)) for key, item in value.items()
    ]
    body = ", ".join(f"{key.text}: {_get_source(item)}" for key, item in entries)
    mapping = MappingNode(f"{{{body}}}", 0, line)
    mapping.entries = entries
    return mapping


def _get_source(node: Node) -> str:
    return node.source if isinstance(node, _CollectionNode) else node.text
