"""A truth table as text: its outputs in binary counting order, with `-` for a don't-care row."""

import re

from grader.api import DASHES, FieldPath, Message, PluralMessage, Unreadable, quote_input


def parse_outputs(text: str, *, allow_dont_care: bool = True) -> str:
    """Parse the outputs of a truth table, which may be grouped or a list.

    >>> parse_outputs("[0, 1, –, 0]"), parse_outputs("0110 1001")
    ('01-0', '01101001')
    """
    groups = re.findall(r"[^\s,;|\[\]()]+", re.sub(f"[{DASHES}]", "-", text))
    table = "".join(groups)
    has_minus_one = len(groups) > 1 and "-1" in groups
    if table and not table.strip("01-" if allow_dont_care else "01") and not has_minus_one:
        return table
    message = Message("{text} is not a table. Write 0 or 1 for each row.", text=quote_input(text))
    if allow_dont_care:
        message = Message(
            "{text} is not a table. Write 0, 1 or - (for either) for each row.", text=quote_input(text)
        )
    raise Unreadable(message, code="not-a-table")


def check_table_length(table: str, input_count: int, path: FieldPath = ()) -> None:
    """Raise `Unreadable` unless `table` has one output for each row of `input_count` inputs."""
    if len(table) != 1 << input_count:
        message = PluralMessage(
            "A table of {count} input has {expected} rows, but this table has {actual:,}.",
            "A table of {count} inputs has {expected} rows, but this table has {actual:,}.",
            count=input_count,
            expected=f"{1 << input_count:,}" if input_count < 30 else f"2^{input_count}",
            actual=len(table),
        )
        raise Unreadable(message, code="wrong-length", path=path)


def format_outputs(row_mask: int, input_count: int) -> str:
    """Return the table that is 1 in the rows of `row_mask`.

    >>> format_outputs(0b0010, input_count=2)
    '0100'
    """
    return format(row_mask, f"0{1 << input_count}b")[::-1]


def select_rows(output: str, table: str) -> int:
    """Return the mask of the rows in which `table` has `output`.

    >>> bin(select_rows("0", "01-0"))
    '0b1001'
    """
    return int(table[::-1].translate({ord(symbol): "01"[symbol == output] for symbol in "01-"}), 2)
