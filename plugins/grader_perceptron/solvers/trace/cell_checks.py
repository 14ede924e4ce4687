"""One check for each cell of a row. Each computes its expected value from the student's earlier cells."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from grader.toolkit.linear.rational import Rational
from grader_perceptron.solvers.trace.learning import (
    TrainingState,
    Weights,
    get_sign,
)
from grader_perceptron.solvers.trace.problem import TraceProblem
from grader_perceptron.solvers.trace.rows import DASH, WrittenRow
lazy from grader_perceptron.solvers.trace.approximations import (
    is_accepted,
    is_rounding_error,
    is_sum_of_rounded_weights,
)
lazy from grader_perceptron.solvers.trace.misconceptions import is_explained_update


class CellError(Struct, frozen=True):
    """A wrong cell, whose value depends on `weights`, `example` and `source`, the cell before it.

    For a weight or its change, `expected` and `written` are vectors. `written` is None for an empty cell.
    """

    cell: str
    expected: Any
    written: Any
    weights: Weights
    example: int | None
    source: Rational = 0
    is_rounding: bool = False


class StepChecker:
    """Checks the cells of one step, collects `errors`, and returns the values to continue from.

    After the stop, which `is_optional` indicates, a cell may be empty and the examples have no order.
    """

    def __init__(
        self, problem: TraceProblem, state: TrainingState, row: WrittenRow, *, is_optional: bool
    ) -> None:
        self.problem, self.state, self.rule, self.row = problem, state, state.rule, row
        self.is_optional = is_optional
        self.example = state.next_example if row.example is None else row.example
        self.errors: list[CellError] = []

    def check_example(self) -> None:
        """Check that the example is the next one, and a mistake if rows are updates."""
        if self.row.example is None and self._is_required("example", None):
            self._add_error("example", self.state.next_example, None)
        elif self.rule.has_update_rows and not self.state.is_misclassified(self.example):
            self._add_error("example", None, self.example)
        elif self.example != self.state.next_example and not (self.is_optional or self.rule.has_free_order):
            self._add_error("example", self.state.next_example, self.example)

    def check_work(self) -> Rational:
        """Check the cells from the sum to the action, and return the student's multiple of η·x."""
        output = self._check_output(self._check_sum(self.state.compute_sum(self.example)))
        error = self.rule.classes[self.example] - output
        if "error" in self.problem.columns:
            error = self._check_number("error", self.row.error, error, source=output)
        return self._check_action(error)

    def check_changes(self, expected: Weights) -> Weights:
        """Return the update to continue from: the written one, if one mistake explains it."""
        if self.is_optional and not any(self.row.changes):
            return expected
        difference = _find_difference(
            self.problem, self.row.changes, expected, "dw", is_optional=self.is_optional
        )
        if not difference:
            return expected
        cell, written, is_rounding = difference
        self._add_error(cell, expected, written, is_rounding=is_rounding)
        return written if written and is_explained_update(written, expected, self.state) else expected

    def _check_number(
        self, name: str, written: Rational | None, expected: Rational, scale: int = 1, source: Rational = 0
    ) -> Rational:
        """Return the value to continue from: usually the exact one, unless the written one is wrong."""
        if written is None:
            if self._is_required(name, None):
                self._add_error(name, expected, None)
            return expected
        if is_accepted(self.problem, written, expected, scale):
            return written if self.row.continues_rounded else expected
        is_rounding = is_rounding_error(self.problem, written, expected, scale)
        self._add_error(name, expected, written, source, is_rounding=is_rounding)
        return written

    def _check_sum(self, expected: Rational) -> Rational:
        written, point = self.row.total, self.rule.points[self.example]
        if written == expected or (
            written is not None
            and is_sum_of_rounded_weights(
                self.problem, written, self.state.weights, self.row.input_weights, point
            )
        ):
            return expected
        return self._check_number("sum", written, expected, self.rule.sum_scale)

    def _check_output(self, total: Rational) -> Rational:
        """Return the output to continue from: the written one, if the unit can have it."""
        written, expected = self.row.output, self.rule.compute_output(total, self.example)
        if self.rule.is_linear:
            return self._check_number("output", written, expected, source=total)
        if written == expected or not self._is_required("output", written):
            return expected
        # A sum that was accepted as rounded can lie on the other side of the threshold.
        written_sum = self.row.total
        is_rounding = written_sum is not None and written == self.rule.compute_output(
            written_sum, self.example
        )
        self._add_error("output", expected, written, total, is_rounding=is_rounding)
        return written if written is not None and written in self.rule.outputs else expected

    def _check_action(self, error: Rational) -> Rational:
        written, change = self.row.action, self.rule.compute_change(error, self.example)
        if "action" not in self.problem.columns or get_sign(change) in written:
            return change
        if self.is_optional and (self.row.is_bare or not written):
            return change
        output = self.rule.classes[self.example] - error
        self._add_error("action", get_sign(change), written[0] if written else None, output)
        if not written:
            return change
        size = change or self.rule.get_mistake_change(self.example)
        return size * get_sign(size) * written[0]

    def _is_required(self, column: str, written: object) -> bool:
        return column in self.problem.columns and not (self.is_optional and written is None)

    def _add_error(
        self,
        cell: str,
        expected: Any,
        written: Any,
        source: Rational = 0,
        *,
        is_rounding: bool = False,
    ) -> None:
        self.errors.append(
            CellError(cell, expected, written, self.state.weights, self.example, source, is_rounding)
        )


def resolve_dashes(problem: TraceProblem, written: Sequence[Any], unchanged: Weights) -> tuple[Any, ...]:
    """Return the weights of a row, with those of `unchanged` for its dashes."""
    return tuple(
        [
            unchanged[index] if value is DASH else value
            for index, value in enumerate(written, problem.first_weight_index)
        ]
    )


def check_weights(
    problem: TraceProblem, state: TrainingState, written: Sequence[Rational | None], *, is_optional: bool
) -> CellError | None:
    """Return the error in the weights of a row, if it has one."""
    if difference := _find_difference(problem, written, state.weights, "w", is_optional=is_optional):
        cell, own, is_rounding = difference
        return CellError(
            cell, state.weights, own, state.previous_weights, state.last_example, is_rounding=is_rounding
        )
    return None


def _find_difference(
    problem: TraceProblem,
    written: Sequence[Rational | None],
    expected: Weights,
    prefix: str,
    *,
    is_optional: bool,
) -> tuple[str, Weights | None, bool] | None:
    """Return the first wrong cell, the student's vector, and whether all wrong cells are merely rounded.

    The cells are named by `prefix` and their index. The vector is None if the returned cell is empty.
    """
    if written == expected[problem.first_weight_index :]:
        return None
    own, scale = list(expected), problem.rule.weight_scale
    wrong: dict[str, Rational | None] = {}
    rounded: dict[str, Rational] = {}
    for index, value in enumerate(written, problem.first_weight_index):
        name = f"{prefix}{index}"
        if value is None:
            wrong |= {} if is_optional else {name: None}
        elif is_accepted(problem, value, expected[index], scale):
            continue
        elif is_rounding_error(problem, value, expected[index], scale):
            rounded[name] = value
        else:
            # A wrong weight that is also rounded stands for the nearest one that learning can reach.
            is_reachable = not problem.rule.is_linear and is_accepted(problem, value, round(value), scale)
            wrong[name] = own[index] = round(value) if is_reachable else value
    if not (cells := wrong or rounded):
        return None
    cell = min(cells, key=problem.cell_names.index)
    return cell, None if cells[cell] is None else tuple(own), not wrong
