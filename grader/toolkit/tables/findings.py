"""Findings about the cells of a table. The right value of a cell is only ever in the spoiler."""

from collections.abc import Callable, Sequence
from copy import replace
from typing import Any

from msgspec import Struct

from grader.api import (
    Block,
    Column,
    Finding,
    Grid,
    Message,
    PluralMessage,
    join_sentences,
    listing,
    show_number,
)

type Rows = Sequence[Sequence[Any]]
"""The value of a `Table`."""
type Diagnosis = tuple[str, str]
"""A finding's code, and the sentences that explain it."""

_MAX_EXPLAINED_ROWS = 4
_EXCERPT_ROWS_ABOVE = 3
_MAX_EXCERPT_COLUMNS = 18


def format_cell(value: Any) -> str:
    """Format the value of a cell for a `Grid` or a sentence."""
    return "" if value is None else value if isinstance(value, str) else show_number(value)


def diagnose_empty_cell(heading: str) -> Diagnosis:
    """Return the diagnosis of a cell without a value."""
    return "empty-cell", Message("The cell `{heading}` is empty or cannot be read.", heading=heading)


class TableReporter(Struct, frozen=True):
    """Builds the findings about a student's `rows`, which are in the answer's field `table`.

    Row indices and witnesses omit the `initial_row_count` rows that only show start values. Sentences count
    every row, as the student's grid does.
    """

    columns: Sequence[Column]
    rows: Rows
    initial_row_count: int = 0

    def get_row_number(self, index: int) -> int:
        """Return the number by which a sentence names row `index`."""
        return index + self.initial_row_count + 1

    def report_cell(self, index: int, name: str, diagnosis: Diagnosis, expected: Any = None) -> Finding:
        """Return the finding about the cell `name` of row `index`, with `expected` in its spoiler."""
        code, explanation = diagnosis
        finding = self._make_finding(
            code,
            Message("Row {row}: {explanation}", row=self.get_row_number(index), explanation=explanation),
            index,
            name,
        )
        if expected is None:
            return finding
        heading = next(column.heading for column in self.columns if column.name == name)
        spoiler = Message(
            "From your earlier values, `{heading}` is {value}.", heading=heading, value=format_cell(expected)
        )
        return replace(finding, spoiler=[spoiler])

    def report_gap(self, index: int, missing_row_count: int) -> Finding:
        """Return the finding about the rows that are missing above row `index`."""
        message = PluralMessage(
            "{count} row is missing above row {row}.",
            "{count} rows are missing above row {row}.",
            count=missing_row_count,
            row=self.get_row_number(index),
        )
        return self._make_finding("row-left-out", message, index, self.columns[0].name)

    def report_early_end(self, stop_rule: str) -> Finding:
        """Return the finding about a table that ends before `stop_rule` allows it."""
        row_count = len(self.rows) - self.initial_row_count
        message = Message("Your table has no rows.")
        if row_count:
            message = Message(
                "Your table ends after row {row:,}, but it is not complete there.", row=len(self.rows)
            )
        path = ("table", max(0, len(self.rows) - 1))
        return Finding("stopped-early", join_sentences(message, stop_rule), path, {"row": row_count + 1})

    def summarize_errors(self, indices: Sequence[int], report_row: Callable[[int], Finding]) -> list[Finding]:
        """Report each distinct code in the first of the invalid rows `indices`, and list the other rows."""
        by_code: dict[str, Finding] = {}
        for finding in map(report_row, indices[:_MAX_EXPLAINED_ROWS]):
            by_code.setdefault(finding.code, finding)
        findings = list(by_code.values())
        if findings:
            findings[0] = replace(
                findings[0], blocks=[*self._build_excerpt(findings[0]), *findings[0].blocks]
            )
        reported = {finding.witness["row"] for finding in findings}
        if others := [str(self.get_row_number(index)) for index in indices if index + 1 not in reported]:
            addition = PluralMessage(
                "Row {rows} also has an error.",
                "Rows {rows} also have errors.",
                count=len(others),
                rows=listing(others),
            )
            findings[-1] = replace(findings[-1], message=join_sentences(findings[-1].message, addition))
        return findings

    def _make_finding(self, code: str, message: str, index: int, name: str) -> Finding:
        path = ("table", index + self.initial_row_count, name)
        return Finding(code, message, path, {"row": index + 1, "column": name})

    def _build_excerpt(self, finding: Finding) -> list[Block]:
        """Return the student's rows around the cell of `finding`, which is marked."""
        if len(self.columns) > _MAX_EXCERPT_COLUMNS:
            return []
        index, name = int(finding.path[1]), str(finding.path[2])
        first = max(0, index - _EXCERPT_ROWS_ABOVE)
        rows = [
            [str(number), *map(format_cell, map(Column.get_label, self.columns, row, strict=True))]
            for number, row in enumerate(self.rows[first : index + 2], first + 1)
        ]
        headings = [Message("row"), *(column.heading for column in self.columns)]
        marked = [(index - first, 1 + [column.name for column in self.columns].index(name))]
        return [Grid(headings, rows, marked, Message("Your table around this cell."))]
