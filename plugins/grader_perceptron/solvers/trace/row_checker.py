"""The perceptron rule as a `RowChecker`: it checks a row, and lists the other ways to interpret it."""

from collections.abc import Hashable, Iterator, Sequence
from copy import copy
from functools import lru_cache
from typing import override

from msgspec import Struct
from msgspec.structs import replace

from grader.api import Budget, Message
from grader.toolkit.linear.rational import Rational
from grader.toolkit.tables.alignment import RowAlignment, RowChecker
from grader_perceptron.solvers.trace.cell_checks import CellError, StepChecker, check_weights, resolve_dashes
from grader_perceptron.solvers.trace.learning import (
    LearningRule,
    TrainingState,
    Weights,
    add_vectors,
    start_training,
    subtract_vectors,
)
from grader_perceptron.solvers.trace.problem import TraceProblem
from grader_perceptron.solvers.trace.rows import WrittenRow, overwrite_weights
lazy from grader_perceptron.solvers.trace.misconceptions import has_single_cause

_MAX_STEPS = 1_000_000
_BUDGET_NAME = Message("The check of this table")
_MAX_CACHED_ROWS = 2000
_LOOKAHEAD = 2
_MAX_MISSING_ROWS = 40
_MAX_MISSING_UNNAMED_ROWS = 3
_DECISION_COLUMNS = {"output", "error", "action"}
"""The columns that show whether the student saw a mistake."""


class TableState(Struct, frozen=True):
    """The student's own run after a row. The training states are copied before they are modified."""

    training: TrainingState
    row_start: TrainingState
    """The state before the step of the row."""
    end: TrainingState | None = None
    """The state at which the table reached its stop, validly or not."""
    has_diverged: bool = False
    """Whether some weights had no explanation. Wrong values are not followed from then on."""
    change_count: int = 0
    """How often the step of the row changed the weights, if its cells other than the weights are valid."""


type Alignment = RowAlignment[TableState, CellError]


@lru_cache(maxsize=128)
def _get_shared_states(rule: LearningRule) -> tuple[TableState, dict[Hashable, tuple[Alignment, int]]]:
    """Return the state before the first row, and a cache of checked rows with their costs in steps.

    Training states hash by identity, so tables that begin alike share the checks of those rows.
    """
    training = start_training(rule)
    return TableState(training, training, training if training.has_ended() else None), {}


class TraceRowChecker(RowChecker[TableState, CellError]):
    """Checks `rows` under `rule`, which need not be the rule of `problem`."""

    def __init__(self, problem: TraceProblem, rule: LearningRule, rows: Sequence[WrittenRow]) -> None:
        self.problem, self.rule, self.rows, self.row_count = problem, rule, rows, len(rows)
        # The changes of a batch show only at the end of its epoch.
        self.lookahead = _LOOKAHEAD + (len(rule.points) if rule.is_batch and not rule.has_epoch_rows else 0)
        self.budget = Budget(_MAX_STEPS, _BUDGET_NAME)
        self._columns = set(problem.columns)
        self.initial_state, self._cache = _get_shared_states(rule)

    @override
    def is_complete(self, state: TableState) -> bool:
        return state.end is not None

    def _is_optional(self, state: TableState) -> bool:
        """Return True after the stop. Another rule may stop sooner, and must not excuse later rows."""
        return state.end is not None and self.rule is self.problem.rule

    @override
    def check_row(self, state: TableState, index: int) -> Alignment:
        # If rows show the weights before their step, the check also reads the next row.
        key = (state, *self.rows[index : index + 1 + self.rule.shows_before])
        if cached := self._cache.get(key):
            alignment, step_count = cached
            self.budget.spend(step_count)
            return alignment
        remaining_steps = self.budget.remaining_steps
        alignment = self._check_cells(state, index, self.rows[index])
        if len(self._cache) >= _MAX_CACHED_ROWS:
            self._cache.clear()
        self._cache[key] = alignment, remaining_steps - self.budget.remaining_steps
        return alignment

    def _check_cells(
        self, state: TableState, index: int, row: WrittenRow, *, is_carried: bool = True
    ) -> Alignment:
        """Check `row`. Unless `is_carried`, its wrong values are copying errors that later rows ignore."""
        is_carried = is_carried and not state.has_diverged
        training = copy(state.training)
        self.budget.spend()
        if self._is_optional(state) and row.is_bare and self._columns & {"example", "sum", "output"}:
            # A closing row only shows the final weights.
            written = resolve_dashes(self.problem, row.weights, training.weights)
            error = check_weights(self.problem, training, written, is_optional=True)
            return RowAlignment(replace(state, change_count=0), (error,) if error else ())
        errors: list[CellError] = []
        has_diverged = state.has_diverged
        if self.rule.shows_before:
            errors, has_diverged = self._follow_weights(
                state, state.row_start, training, row, is_carried=is_carried
            )
        row_start = copy(training) if self.rule.shows_before else state.training
        step_errors = self._run_step(state, training, index, row, is_carried=is_carried and not has_diverged)
        self.budget.spend(training.step_count - row_start.step_count)
        errors += step_errors
        if not self.rule.shows_before:
            weight_errors, has_diverged = self._follow_weights(
                state, row_start, training, row, is_carried=is_carried
            )
            errors += weight_errors
        is_counted = all(error.is_rounding for error in step_errors) and not (
            state.end and row_start.is_at_limit()
        )
        change_count = training.change_count - row_start.change_count if is_counted else 0
        end = _find_end(state.end, training, is_resumed=bool(change_count) and not errors)
        return RowAlignment(TableState(training, row_start, end, has_diverged, change_count), tuple(errors))

    def _follow_weights(
        self,
        state: TableState,
        before: TrainingState,
        training: TrainingState,
        row: WrittenRow,
        *,
        is_carried: bool,
    ) -> tuple[list[CellError], bool]:
        """Check the weights, adopt wrong ones that one mistake explains, and return `has_diverged` too."""
        is_optional = self._is_optional(state)
        written = resolve_dashes(self.problem, row.weights, training.previous_weights)
        error = check_weights(self.problem, training, written, is_optional=is_optional) if written else None
        if row.continues_rounded and is_carried and (not error or error.is_rounding):
            training.weights = overwrite_weights(training.weights, written)
        if not error:
            return [], state.has_diverged
        if error.written is None or error.is_rounding or state.has_diverged:
            return [error], state.has_diverged
        if not has_single_cause(error.written, before, training, self.budget):
            return [error], not is_optional
        if is_carried:
            training.weights = overwrite_weights(error.written, written if row.continues_rounded else ())
            if self.rule.has_epoch_rows and training.weights == training.previous_weights:
                training.correct_mask = self.rule.all_examples_mask
        return [error], False

    def _run_step(
        self, state: TableState, training: TrainingState, index: int, row: WrittenRow, *, is_carried: bool
    ) -> list[CellError]:
        """Advance `training` by the work of `row`, and return the errors in that work."""
        rule, is_optional = self.rule, self._is_optional(state)
        training.previous_weights = training.weights
        if rule.has_epoch_rows:
            if not (rule.has_update_rows and training.compute_next_row()):
                training.run_epoch(ignores_stop=is_optional)
            return []
        if (
            rule.has_update_rows
            and not training.skip_to_mistake(ignores_stop=True)
            and is_optional
            and row.is_bare
        ):
            return []
        checker = StepChecker(self.problem, training, row, is_optional=is_optional)
        example = training.last_example = checker.example
        checker.check_example()
        if checker.errors and rule.has_update_rows and not rule.has_free_order:
            training.skip_to_example(example)
        change = checker.check_work()
        update = rule.compute_update(change, example) if change else None
        if row.changes:
            change, update = self._follow_changes(checker, change)
        if not is_carried:
            change = training.compute_step(example).change
            update = rule.compute_update(change, example) if change else None
        is_mistake = self._infer_mistake(training, index, example, change) if is_carried else change != 0
        training.present_example(
            example, update, is_mistake=is_mistake or rule.has_update_rows or rule.always_updates
        )
        return checker.errors

    def _follow_changes(self, checker: StepChecker, change: Rational) -> tuple[Rational, Weights | None]:
        """Return the student's change, which is 0 if they saw no mistake, and the update that they wrote."""
        expected = self.rule.compute_update(change, checker.example)
        update = checker.check_changes(expected)
        if update != expected and not self._columns & _DECISION_COLUMNS:
            change = int(any(update))
        return change, update if change or any(update) else None

    def _infer_mistake(self, training: TrainingState, index: int, example: int, change: Rational) -> bool:
        """Return True if the student saw a mistake. If no other cell shows it, their weights do."""
        rule, is_mistake = self.rule, change != 0
        index += rule.shows_before
        if self._columns & {*_DECISION_COLUMNS, "changes"} or rule.is_batch or index >= self.row_count:
            return is_mistake
        updated = add_vectors(
            training.weights, rule.compute_update(rule.get_mistake_change(example), example)
        )
        if updated == training.weights:
            return is_mistake
        written = resolve_dashes(self.problem, self.rows[index].weights, training.weights)
        return is_mistake != (
            written == (training.weights if is_mistake else updated)[self.problem.first_weight_index :]
        )

    @override
    def list_alternatives(self, state: TableState, index: int, literal: Alignment) -> Iterator[Alignment]:
        # Under another rule the first error ends the grading, however it is interpreted.
        if state.end or self.rule is not self.problem.rule:
            return
        row = self.rows[index]
        has_wrong_example = any(error.cell == "example" for error in literal.errors)
        if not has_wrong_example:
            yield self._check_cells(state, index, row, is_carried=False)
        is_cyclic = self.rule.conventions.order == "cyclic" and not self.rule.has_update_rows
        if self.rule.has_free_order or (is_cyclic and "example" in self._columns and not has_wrong_example):
            return
        yield from self._check_after_gap(state, index)
        if index and row.has_same_cells(self.rows[index - 1]) and self._columns & {"example", "sum"}:
            yield RowAlignment(replace(state, change_count=0), literal.errors[:1], is_surplus=True)
        yield from self._check_with_other_example(state, index, literal)

    def _check_after_gap(self, state: TableState, index: int) -> Iterator[Alignment]:
        """Interpret the row as following steps that were computed but not written."""
        training, is_named = copy(state.training), self.rows[index].example is not None
        limit = min(2 * len(self.rule.order), _MAX_MISSING_ROWS) if is_named else _MAX_MISSING_UNNAMED_ROWS
        for missing_row_count in range(1, limit + 1):
            row_start = copy(training)
            if not training.compute_next_row() or training.has_ended():
                return
            alignment = self.check_row(replace(state, training=copy(training), row_start=row_start), index)
            if not alignment.errors or (
                is_named and all(error.cell != "example" for error in alignment.errors)
            ):
                yield replace(alignment, missing_row_count=missing_row_count)
                return

    def _check_with_other_example(
        self, state: TableState, index: int, literal: Alignment
    ) -> Iterator[Alignment]:
        """Interpret the row as mislabelled, or as skipping some examples."""
        rule, row = self.rule, self.rows[index]
        if row.example is not None:
            examples: Sequence[int | None] = [None if rule.has_update_rows else state.training.next_example]
            training = copy(state.training)
            if not rule.has_update_rows and (skipped_count := training.skip_to_example(row.example)):
                self.budget.spend(skipped_count)
                alignment = self.check_row(replace(state, training=training), index)
                yield replace(alignment, missing_row_count=skipped_count)
        else:
            examples = [*self._find_updated_examples(state, literal)][:1]
        for example in examples:
            alignment = self._check_cells(state, index, replace(row, example=example))
            others = (error for error in alignment.errors if error.cell != "example")
            yield RowAlignment(replace(alignment.state, change_count=0), (literal.errors[0], *others))

    def _find_updated_examples(self, state: TableState, literal: Alignment) -> Iterator[int]:
        """Yield the examples whose update gives the weights of a row that names none."""
        rule = self.rule
        if rule.has_update_rows and not (rule.shows_before or rule.is_batch):
            self.budget.spend(len(rule.points))
            update = subtract_vectors(literal.state.training.weights, state.training.weights)
            for example in range(len(rule.points)):
                if update == rule.compute_update(rule.get_mistake_change(example), example):
                    yield example


def _find_end(
    end: TrainingState | None, training: TrainingState, *, is_resumed: bool
) -> TrainingState | None:
    """Return the state at the stop. A valid update after the stop shows that learning had not ended."""
    if end and not is_resumed:
        return end
    return training if training.has_ended() else None
