"""What the kinds with a table share."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, override

from grader.api import Column, Finding, Number, Verdict, quote_input, typeset
from grader.toolkit.algebra.rounding import is_within_decimals
from grader.toolkit.tables import grading
from grader.toolkit.tables.calculation import Calculation, CheckedCell
from grader.toolkit.tables.findings import Diagnosis, Rows
from grader.toolkit.tables.follow_through import check_rows
from grader_mlp.messages import findings
from grader_mlp.solvers.misconceptions import Mistakes

type TableAnswer = Mapping[str, Rows]

TABLE_CODES = grading.CODES | {
    "wrong-cell": "a value follows neither from the question nor from the student's earlier values",
    "constant-table": "a wrong table repeats the same numbers throughout, and earns nothing",
}


def make_number_columns(names: Sequence[str]) -> list[Column]:
    """Return a column of numbers for each of `names`."""
    return [Column(name, Number(), name) for name in names]


class NumericCalculation(Calculation):
    """A table of numbers, which must be exact unless `decimals` is given."""

    @override
    def accepts(self, name: str, written: Any, exact: Any) -> bool:
        return is_within_decimals(
            written, exact, None if name in self.exact_names else self.tolerance.decimals
        )

    def match_mistake(self, cell: CheckedCell, mistakes: Mistakes) -> Diagnosis:
        """Return the diagnosis of the first of `mistakes` that gives the value of `cell`."""
        for code, value in mistakes:
            if self.accepts(cell.name, cell.written, value):
                return code, findings.describe_mistake(code, typeset(cell.name), cell.written)
        return super().diagnose_cell(cell)

    def verify_headings(self, key: str) -> Iterator[Finding]:
        """Report the names under `key` that a table cannot tell from another heading."""
        for column in self.shape.find_confusable_columns():
            message = f"{quote_input(column.name)} reads like another heading of the table. Rename it."
            yield Finding("confusable-name", message, (key,))

    def grade_rows(self, rows: Rows) -> Verdict:
        """Grade `rows`. Constant rows may follow from one another, but earn nothing."""
        grade = grading.grade_table(self, rows)
        errors = [finding for finding in grade.findings if finding.code != "unsupported-cells"]
        if 0 < grade.credit < 1 and self._is_filler(rows):
            return Verdict({"table": 0}, [*errors, findings.report_constant_table()])
        # One wrong value cannot make independent rows easy, so it never costs the guessable cells.
        if grade.credit and not self.start and len(errors) < len(grade.findings):
            cell_count = len(self.reference) * len(self.columns)
            if sum(len(row.state.valid_cells) for row in check_rows(self, rows)) == cell_count - 1:
                return Verdict({"table": 1 - Fraction(1, cell_count)}, errors)
        return Verdict({"table": grade.credit}, grade.findings)

    def _is_filler(self, rows: Rows) -> bool:
        """Return True if `rows` are constant, and the true rows are not."""
        if not self._is_constant([values for _, *values in rows]):
            return False
        return not self._is_constant(
            [[row[column.name] for column in self.columns] for row in self.reference]
        )

    def _is_constant(self, rows: Rows) -> bool:
        """Return True if `rows` repeat one row or, if they are independent, one number."""
        columns = [[value for value in column if value is not None] for column in zip(*rows, strict=True)]
        groups = columns if self.start else [[value for column in columns for value in column]]
        return all(
            len(group) > 1 and is_within_decimals(min(group), max(group), self.tolerance.decimals)
            for group in groups
        )
