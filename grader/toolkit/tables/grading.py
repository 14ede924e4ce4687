"""The credit and the findings of a table that a `Calculation` defines."""

from collections.abc import Sequence
from copy import replace
from fractions import Fraction

from msgspec import Struct

from grader.api import Finding, Message, PluralMessage, listing
from grader.toolkit.tables.calculation import UNCHANGED, Calculation, Values
from grader.toolkit.tables.findings import Rows, TableReporter, diagnose_empty_cell, format_cell
from grader.toolkit.tables.follow_through import CheckedRow, check_rows

CRITERIA = {
    "table": Message("the share of the cells that are true, or follow from the student's earlier cells")
}
CODES = {
    "empty-cell": "a cell is empty or cannot be read",
    "wrong-label": "a row has another example or step number than the one that is due",
    "row-left-out": "one or more rows are missing",
    "unsupported-cells": "cells that are easy to guess earn less, since much of the table is wrong",
}
"""A kind adds the codes of its `diagnose_cell`, and `stopped-early` if its calculation has a `start`."""


class CheckedTable(Struct, frozen=True):
    """`end` is the student's last row, if the calculation ends there."""

    findings: Sequence[Finding]
    rows: Sequence[CheckedRow]
    end: Values | None


class TableGrade(Struct, frozen=True):
    """The credit from 0 to 1, and the findings."""

    credit: Fraction
    findings: Sequence[Finding]


def grade_table(calculation: Calculation, rows: Rows) -> TableGrade:
    """Grade `rows`. Each wrong or missing cell costs one cell, and so do all wrong labels together.

    Guessable cells count in full if at least half of the other cells are valid, and less below that.
    If all cells are guessable, each wrong one cancels a valid one.
    """
    checked = check_table(calculation, rows)
    if not checked.findings:
        return TableGrade(Fraction(1), ())
    credit, is_reduced = _compute_credit(calculation, checked.rows)
    if not is_reduced:
        return TableGrade(credit, checked.findings)
    message = Message("Some of your valid cells are easy to guess. Your errors reduce their marks too.")
    return TableGrade(credit, [*checked.findings, Finding("unsupported-cells", message, ("table",))])


def check_table(calculation: Calculation, rows: Rows) -> CheckedTable:
    """Check and report the student's `rows`, for a kind that computes its own credit."""
    initial_row_count = int(bool(rows) and _is_initial_row(calculation, rows[0]))
    reporter = TableReporter(calculation.shape.columns, rows, initial_row_count)
    checked = check_rows(calculation, rows[initial_row_count:])
    findings = reporter.summarize_errors(
        [index for index, row in enumerate(checked) if row.error_count],
        lambda index: _report_row(calculation, reporter, checked[index], index),
    )
    end = None
    if not calculation.start:
        findings += _report_missing_labels(calculation, checked)
    elif checked and calculation.is_finished(checked[-1].state.row_count, checked[-1].state.exact):
        end = checked[-1].state.exact
    else:
        findings.append(reporter.report_early_end(calculation.describe_stop()))
    return CheckedTable(findings, checked, end)


def _is_initial_row(calculation: Calculation, row: Sequence[object]) -> bool:
    """Return True if `row` has no label, and shows at most the start values."""
    label, *values = row
    if label is not None or not calculation.start:
        return False
    return all(
        value in (None, UNCHANGED)
        or (
            column.name in calculation.start
            and calculation.accepts(column.name, value, calculation.start[column.name])
        )
        for column, value in zip(calculation.columns, values, strict=True)
    )


def _compute_credit(calculation: Calculation, rows: Sequence[CheckedRow]) -> tuple[Fraction, bool]:
    """Return the credit of a table with errors, and whether the rule for guessable cells reduced it."""
    label_name = calculation.label_column.name
    valid = [cell for row in rows for cell in row.state.valid_cells]
    wrong = [cell for row in rows for cell in row.errors if cell.name != label_name]
    has_wrong_label = any(cell.name == label_name for row in rows for cell in row.errors)
    guessable_count = sum(map(calculation.is_guessable, valid))
    calculated_count = len(valid) - guessable_count
    attempted_count = calculated_count + sum(not calculation.is_guessable(cell) for cell in wrong)
    earned = Fraction(len(valid))
    if not attempted_count:
        earned -= len(wrong)
    elif 2 * calculated_count < attempted_count:
        supported = Fraction(2 * calculated_count * guessable_count, attempted_count)
        # The only mistake of a table never costs the cell that follows from it.
        earned = calculated_count + max(supported, Fraction(guessable_count > 0 and len(wrong) == 1))
    cell_count = max(
        len(calculation.reference) * len(calculation.columns),
        len(valid) + max(1, len(wrong)) - has_wrong_label,
    )
    return max(Fraction(0), earned - has_wrong_label) / cell_count, earned < len(valid)


def _report_row(calculation: Calculation, reporter: TableReporter, row: CheckedRow, index: int) -> Finding:
    if row.missing_row_count:
        return reporter.report_gap(index, row.missing_row_count)
    cell = row.errors[0]
    if cell.name == calculation.label_column.name:
        message = Message(
            "`{heading}` must be {label} in this row.",
            heading=calculation.label_column.heading,
            label=format_cell(cell.expected),
        )
        return reporter.report_cell(index, cell.name, ("wrong-label", message))
    heading = calculation.get_heading(cell.name)
    diagnosis = diagnose_empty_cell(heading) if cell.written is None else calculation.diagnose_cell(cell)
    finding = reporter.report_cell(
        index, cell.name, diagnosis, calculation.show_value(cell.name, cell.expected)
    )
    return replace(
        finding, witness={**finding.witness, calculation.label_column.name: calculation.get_label(cell.index)}
    )


def _report_missing_labels(calculation: Calculation, rows: Sequence[CheckedRow]) -> list[Finding]:
    present = {row.state.row_count - 1 for row in rows}
    missing = [label for index, label in enumerate(calculation.labels) if index not in present]
    if not missing:
        return []
    message = PluralMessage(
        "The row for {labels} is missing.",
        "The rows for {labels} are missing.",
        count=len(missing),
        labels=listing(map(format_cell, missing)),
    )
    return [Finding("row-left-out", message, ("table",), {calculation.label_column.name: missing[0]})]
