"""Converts a target to a normal form, and compares a formula with it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from grader.toolkit.boolean.backend import ONE_ROW, BooleanBackend
from grader.toolkit.boolean.equivalence import find_wrong_row
from grader.toolkit.boolean.formula import Formula
from grader.toolkit.boolean.normal_forms import CNF, DNF, Group, compute_normal_form, extract_groups
from grader.toolkit.boolean.target import Example
from grader.toolkit.boolean.target_shape import make_target


class ConvertProblem:
    """A target, and the normal form to write it in."""

    def __init__(self, form: str, **target: Any) -> None:
        self.form = CNF if form == "cnf" else DNF
        self.target = make_target(**target)

    @cached_property
    def groups(self) -> list[Group] | None:
        """The clauses or terms of the solution, or None if there are too many."""
        return compute_normal_form(self.target, self.form)

    def find_wrong_row(self, formula: Formula, *, is_negated: bool = False) -> Example | None:
        """Return a row on which `formula`, or its negation if `is_negated`, differs from the target."""

        def build_output(backend: BooleanBackend, inputs: Mapping[str, int]) -> tuple[int, int]:
            output = formula.build_function(backend, inputs)
            return (output ^ backend.true if is_negated else output), 0

        return find_wrong_row(self.target, build_output, len(formula.nodes))

    def find_deciding_group(self, formula: Formula, row: Example) -> Group | None:
        """Return the false clause or the true term that makes `formula` wrong on `row`, if there is one."""
        if row.is_positive != (self.form is CNF):
            return None
        bits = self.target.get_bits(row)
        for group in extract_groups(formula, self.form) or ():
            if self.form.evaluate_group(ONE_ROW, group, bits) != row.is_positive:
                return group
        return None
