"""Converts a formula to the keys of another problem's `given`, for `Kind.export_answer`."""

from collections.abc import Sequence

from grader.api import ExportedAnswer
from grader.toolkit.boolean.formula import Formula
from grader.toolkit.boolean.target import is_trivial_function, tabulate_function


def export_formula(formula: Formula, key: str, inputs: Sequence[str]) -> ExportedAnswer:
    """Return `formula` as the `key` `table`, or else as `formula`, with all `inputs`."""
    is_trivial = len(formula.variables) < min(2, len(inputs)) or is_trivial_function(
        inputs, formula.build_function
    )
    if key == "table":
        table = tabulate_function(inputs, formula.build_function).table
        return ExportedAnswer({key: table, "inputs": inputs}, is_trivial)
    return ExportedAnswer({"formula": formula.text, "inputs": inputs}, is_trivial)
