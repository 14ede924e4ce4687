"""Functions that split a line into cells, one for each convention."""

import re
from collections.abc import Callable

type Splitter = Callable[[str], list[str]]


def split_at_pipes(line: str) -> list[str]:
    """Split a row of a Markdown or box-drawing table.

    >>> split_at_pipes("| a | | 1 |")
    [' a ', ' ', ' 1 ']
    """
    return line.replace("│", "|").strip().removeprefix("|").removesuffix("|").split("|")


def split_at_ampersands(line: str) -> list[str]:
    """Split a row of a LaTeX table."""
    return line.partition("\\\\")[0].replace("\\hline", "").split("&")


def split_at_tabs(line: str) -> list[str]:
    """Split a row that was copied from a spreadsheet."""
    return _split_at_delimiter(line, "\t")


def split_at_semicolons(line: str) -> list[str]:
    """Split a CSV row of a locale that has decimal commas."""
    return _split_at_delimiter(line, ";")


def split_at_commas(line: str) -> list[str]:
    """Split a CSV row, except inside quotes and parentheses.

    >>> split_at_commas('a, "0,5",(0, 1),')
    ['a', ' "0,5"', '(0, 1)', '']
    """
    return _split_at_delimiter(line, ",")


def _split_at_delimiter(line: str, delimiter: str) -> list[str]:
    if '"' not in line and "(" not in line:
        return line.split(delimiter)
    # A quotation mark before a delimiter is a ditto mark, and opens no quoted cell.
    return re.findall(rf'{delimiter}((?:"(?![\s,;"])[^"\t]*"|\([^()]*\)|[^{delimiter}])*)', delimiter + line)


def split_at_wide_spaces(line: str) -> list[str]:
    """Split at two or more spaces, so that a cell can have several words."""
    return re.split(r"\s{2,}|\t", line.strip())


def split_outside_equations(line: str) -> list[str]:
    """Split at spaces, except inside an equation.

    >>> split_outside_equations("a 0 + 1 * 1 = 1 -1 - 2")
    ['a', '0 + 1 * 1 = 1', '-1', '-', '2']
    """
    if "=" not in line:
        return line.split()
    return re.findall(r"\S*[\d)](?: [-+−*·×/=] \S*[\d)]){0,60} [=≈] \S+|\S+", line)


def split_outside_brackets(line: str) -> list[str]:
    """Split at spaces, except inside quotes and brackets."""
    return re.findall(r'(?:"[^"]*"|\([^()]*\)|\[[^][]*\]|\S)+', line)


def split_at_punctuation(line: str) -> list[str]:
    """Split at spaces, brackets and delimiters, except at decimal commas.

    >>> split_at_punctuation("a (0,5, -1) | 2")
    ['a', '0,5', '-1', '2']
    """
    return re.sub(r"[][()|;]|,(?!\d)", " ", line).split()


WHITESPACE_SPLITTERS: tuple[Splitter, ...] = (
    str.split,
    split_at_wide_spaces,
    split_outside_equations,
    split_outside_brackets,
    split_at_punctuation,
)
_SPLITTERS_BY_DELIMITER = {
    "|": split_at_pipes,
    "│": split_at_pipes,
    "&": split_at_ampersands,
    "\t": split_at_tabs,
    ";": split_at_semicolons,
    ",": split_at_commas,
}


def list_delimiter_splitters(line: str) -> list[Splitter]:
    """Return the splitters for the delimiters in `line`, the least ambiguous first."""
    return [split for delimiter, split in _SPLITTERS_BY_DELIMITER.items() if delimiter in line]


def is_separator_line(line: str) -> bool:
    """Return True if `line` has no content: it is empty, a border or a code fence.

    >>> [is_separator_line(line) for line in ("|:--|--:|", ",,,", "```", "- 1")]
    [True, True, True, False]
    """
    content = line.strip(' \t\r\xa0-–—_=+:|,;"`>.…─━═│┌┬┐├┼┤└┴┘')
    return not content or (content[0] == "\\" and "&" not in content)
