"""Parses an essay, in which `#` and YAML's other punctuation are text."""

import re
from textwrap import dedent

from grader.parsing.nodes import Node, ScalarNode

# After the key, `# Hint` is a comment, but `#3` and `# 3` start the essay.
_BLOCK_HEADER = re.compile(r"\s*(?:[|>][-+0-9]*\s*)?(?:#(?!\S| \d).*)?")
_QUESTION_HEADING = re.compile(r"# \S+ .+ \([0-9.]+ points?\)")


def read_essay(source: str, line: int, node: Node) -> Node:
    """Return the essay in `source`, the text after the key. `node`, its YAML value, is used if complete."""
    first_line, *lines = source.split("\n")
    lines = _remove_template_comments(lines)
    first_line = "" if _BLOCK_HEADER.fullmatch(first_line) else first_line.strip()
    text = (first_line + "\n" + dedent("\n".join(lines))).strip()
    if isinstance(node, ScalarNode) and node.text.count("#") >= text.count("#"):
        return node
    return ScalarNode(text, line if first_line else line + 1, quoted=True)


def _remove_template_comments(lines: list[str]) -> list[str]:
    """Remove the unindented comments that follow a question's heading or end the essay."""
    kept_lines, in_question = [], False
    for line in lines:
        in_question = bool(_QUESTION_HEADING.match(line)) or (in_question and line.startswith("#"))
        if not in_question:
            kept_lines.append(line)
    while kept_lines and (not kept_lines[-1].strip() or re.match(r"#(?!\S)", kept_lines[-1])):
        kept_lines.pop()
    return kept_lines
