"""Replaces the tabs that indent YAML with spaces, and keeps the tabs that separate table cells."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter, itemgetter

from msgspec import Struct

from grader.parsing.yaml_text.fragments import KEY

_TAB_WIDTHS = (4, 2, 8)
_MAX_EXPANDED_LINES = 120_000
"""The limit for one file. It admits a table of the maximum length."""
_MIN_LINES_PER_ENTRY = 10
"""A shorter entry takes as long to expand."""
_UNNAMED_KEY = KEY.replace("?P<key>", "?:")
# A dash before several tab-separated cells is itself a cell.
_LINE = (
    rf"(?P<prefix>[ \t]*(?:[-–—•][ \t]+(?={_UNNAMED_KEY}|[^\t]*$)){{0,100}})(?:(?=[^:]*:){KEY})?"
    r"(?P<no_value>\s*+(?:&\S+\s*)?(?P<block>[|>][-+0-9]*\s*)?(?:#.*)?\Z)?"
)


class _LineStyle(Struct, frozen=True):
    """The properties of a line that affect the layout."""

    prefix: str
    """The indentation and any list dashes."""
    has_key: bool
    has_content: bool
    expects_value: bool
    opens_block: bool


type _Run = tuple[_LineStyle, list[str]]
"""Consecutive lines that have the same style and the same role in every layout."""


class _Layout(Struct, frozen=True):
    """The structure of an entry under one tab width."""

    tab_width: int
    cost: tuple[int, int]
    """The number of misaligned lines, then a penalty for improbable nesting."""
    depths: dict[int, int]
    """The nesting depth of each run of keys or list items, by its index."""
    parent_columns: list[int | None]
    """For each run in a multi-line value, the column of the value's key. None for keys and list items."""


def expand_indentation(text: str) -> str:
    r"""Indent `text` with spaces. An entry keeps its tabs if their width matters, or past the limit.

    >>> expand_indentation("q:\n\ttable: |\n\t\ta\tb\n\t\t\t2")
    'q:\n    table: |\n      a\tb\n      \t2'
    """
    if "\t" not in text:
        return text
    entries = re.split(rf"\n(?={_UNNAMED_KEY})", text.replace("\r\n", "\n").replace("\r", "\n"))
    remaining_lines = _MAX_EXPANDED_LINES
    for index, entry in enumerate(entries):
        if "\t" in entry and (line_count := max(entry.count("\n"), _MIN_LINES_PER_ENTRY)) <= remaining_lines:
            entries[index] = _expand_entry(entry)
            remaining_lines -= line_count
    return "\n".join(entries)


def _expand_entry(entry: str) -> str:
    runs = list(_group_lines(entry.split("\n")))
    prefixes = "".join({style.prefix for style, _ in runs})
    if "\t" not in prefixes:
        return entry
    # If the prefixes are only tabs, all widths give the same structure.
    tab_widths = _TAB_WIDTHS if prefixes.strip("\t") else _TAB_WIDTHS[:1]
    best, *others = sorted((_compute_layout(runs, width) for width in tab_widths), key=attrgetter("cost"))
    if any(other.cost == best.cost and other.depths != best.depths for other in others):
        return entry
    expanded: list[str] = []
    for parent_column, group in groupby(zip(runs, best.parent_columns, strict=True), itemgetter(1)):
        if parent_column is not None:
            expanded += _indent_value([run for run, _ in group], parent_column, best.tab_width)
            continue
        for (style, lines), _ in group:
            spaces = style.prefix.expandtabs(best.tab_width)
            expanded += [spaces + line.removeprefix(style.prefix) for line in lines]
    return "\n".join(expanded)


def _group_lines(lines: list[str]) -> Iterator[_Run]:
    pattern = re.compile(_LINE)

    def classify_line(line: str) -> _LineStyle:
        match = pattern.match(line)
        assert match
        prefix, key, no_value, block = match.groups()
        return _LineStyle(
            prefix, bool(key), line.lstrip()[:1] not in ("", "#"), no_value is not None, bool(block)
        )

    styles = {line: classify_line(line) for line in set(lines)}
    for style, group in groupby(lines, styles.__getitem__):
        # Only the first line can change the nesting. All the others are its siblings.
        first, *others = group
        yield style, [first]
        if others:
            yield style, others


def _compute_layout(runs: list[_Run], tab_width: int) -> _Layout:
    columns_by_style = {style: _measure_columns(style, tab_width) for style in {style for style, _ in runs}}
    open_columns: list[float] = []
    depths: dict[int, int] = {}
    parent_columns: list[int | None] = []
    misaligned_count = penalty = parent_column = 0
    expects_value, in_block = True, False
    for index, (style, lines) in enumerate(runs):
        indentation_width, columns = columns_by_style[style]
        if not columns or (in_block and indentation_width > parent_column):
            parent_columns.append(parent_column)
            if style.has_content:
                penalty += len(lines) * (bool(columns) + 2 * (indentation_width <= parent_column))
                expects_value = False
            continue
        if open_columns and columns[0] <= open_columns[-1]:
            misaligned_count += len(lines) * (columns[0] not in open_columns)
            penalty += len(lines) * 2 * expects_value
        elif in_block or not expects_value:
            misaligned_count += len(lines)
        while open_columns and open_columns[-1] >= columns[0]:
            open_columns.pop()
        depths[index] = len(open_columns)
        open_columns += columns
        parent_column = int(columns[-1])
        parent_columns.append(None)
        expects_value, in_block = style.expects_value, style.opens_block
    return _Layout(tab_width, (misaligned_count, penalty), depths, parent_columns)


def _measure_columns(style: _LineStyle, tab_width: int) -> tuple[int, list[float]]:
    """Return the width of the indentation, and the columns of the line's dashes and key."""
    prefix = style.prefix.expandtabs(tab_width)
    # The extra half column nests a list item in a key that has the same indentation.
    columns = [dash.start() + 0.5 for dash in re.finditer(r"\S", prefix)]
    if style.has_key:
        columns.append(len(prefix))
    return len(_get_indentation(prefix)), columns


def _indent_value(runs: list[_Run], parent_column: int, tab_width: int) -> list[str]:
    """Replace only the smallest indentation, because a tab after it ends an empty first cell."""
    content = [(_get_indentation(style.prefix), lines) for style, lines in runs if style.has_content]
    indentations = [indentation for indentation, _ in content if indentation]
    base = min(indentations, key=lambda indentation: len(indentation.expandtabs(tab_width)), default="")
    spaces = base if "\t" not in base and len(base) > parent_column else " " * (parent_column + 2)
    # If a table was pasted at the cursor, only its first line is indented.
    is_pasted = any("\t" in "".join(lines) for indentation, lines in content if not indentation)
    indented: list[str] = []
    for style, lines in runs:
        if is_pasted:
            is_first = lines is content[0][1] and lines[0][0].isspace()
            indented += [spaces + lines[0].lstrip()] if is_first else lines
        elif base and style.prefix.startswith(base):
            indented += [spaces + line.removeprefix(base) if line.strip() else "" for line in lines]
        elif style.has_content and _get_indentation(style.prefix):
            indented += [spaces + line.lstrip() for line in lines]
        else:
            indented += [line if line.strip() else "" for line in lines]
    return indented


def _get_indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]
