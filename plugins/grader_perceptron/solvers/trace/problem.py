"""A trace as the instructor states it, with its reference run."""

import itertools
from collections.abc import Hashable, Mapping, Sequence
from copy import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from msgspec import Struct

from grader.api import Message
from grader.toolkit.boolean.target import TargetFunction
from grader.toolkit.linear.rational import Rational
from grader_perceptron.solvers.trace.conflicts import Conflict, find_conflicts
from grader_perceptron.solvers.trace.learning import (
    Conventions,
    LearningRule,
    TraceRow,
    TrainingState,
    Weights,
    start_training,
)

MAX_ROWS = 50_000
_DEFAULT_HEADINGS = {
    "example": Message("example"),
    "sum": Message("sum"),
    "output": Message("output"),
    "error": Message("error"),
    "action": Message("action"),
}
_MAX_STEPS = 200_000
_MAX_WEIGHT_BITS = 100
_MAX_WRITTEN_DENOMINATOR_BITS = 1_400
_MAX_DENOMINATOR_BITS = 10_000
WORK_COLUMNS = ("sum", "output", "error", "action")
_CONVENTION_VALUES: Mapping[str, Sequence[Any]] = {
    "update": ("error", "sign"),
    "at_zero": ("positive", "negative", "mistake", "zero"),
    "bias_input": ("1", "-1", "none"),
    "mode": ("online", "batch"),
    "show": ("after", "before"),
    "order": ("cyclic", "restart"),
    "normalise": (False, True),
}


class ReferenceTrace(Struct, frozen=True):
    """The valid trace. Unless `has_stopped`, it was cut off at a limit or at a repeated state."""

    rows: Sequence[TraceRow]
    end: TrainingState
    has_stopped: bool = True
    cycle_start: int | None = None
    """The step after which the state was the same as at `end`."""
    has_long_numbers: bool = False


class TraceProblem:
    """`start` has the weights in the order in which the table shows them."""

    def __init__(
        self,
        *,
        target: TargetFunction,
        start: Mapping[str, Fraction],
        conventions: Conventions,
        columns: Sequence[str],
        headings: Mapping[str, str],
        ask: Sequence[str],
        tolerance: Fraction,
    ) -> None:
        self.target, self.start, self.conventions = target, start, conventions
        self.columns, self.headings, self.ask, self.tolerance = columns, headings, ask, tolerance
        self.first_weight_index = int(conventions.bias_input == "none")
        self.weight_names = [f"w{index}" for index in range(self.first_weight_index, len(target.inputs) + 1)]
        self.weight_indices = {name: int(name[1:]) for name in start}
        self.change_indices = {f"d{name}": index for name, index in self.weight_indices.items()}
        self.example_names = [example.name for example in target.examples]
        self.max_steps = _MAX_STEPS * 10 // max(10, len(start))
        self.rule = self._build_rule(conventions)

    def _build_rule(self, conventions: Conventions) -> LearningRule:
        start = [self.start.get(f"w{index}", Fraction(0)) for index in range(len(self.target.inputs) + 1)]
        return LearningRule(self.target, start, conventions)

    @cached_property
    def cell_names(self) -> list[str]:
        """The names of a row's cells, in the order of the table."""
        return self.list_cell_names(self.columns)

    def list_cell_names(self, columns: Sequence[str]) -> list[str]:
        """Return the cells of `columns` in the order in which they are calculated."""
        label = ["example"] if "example" in columns else []
        work = [name for name in WORK_COLUMNS if name in columns]
        work += self.change_indices if "changes" in columns else ()
        weights = list(self.start) if "weights" in columns else []
        return label + (weights + work if self.rule.shows_before else work + weights)

    def get_heading(self, cell_name: str) -> str:
        """Return the course's heading for a cell."""
        if cell_name in self.change_indices and cell_name not in self.headings:
            return f"Δ{self.get_heading(cell_name[1:])}"
        return self.headings.get(cell_name, _DEFAULT_HEADINGS.get(cell_name, cell_name))

    def get_point(self, example: int) -> tuple[Rational, ...]:
        """Return the constant input and the inputs of `example`, normalised if the rule says so."""
        return tuple(
            [self.rule.signs[example] * x for x in (self.rule.constant, *self.target.examples[example].x)]
        )

    def unscale_weight(self, scaled: Rational) -> Fraction:
        """Return the true value of one of `Weights`."""
        return Fraction(scaled, self.rule.weight_scale)

    def unscale_sum(self, scaled: Rational) -> Fraction:
        """Return the true value of a scaled sum."""
        return Fraction(scaled, self.rule.sum_scale)

    def name_weights(self, weights: Weights) -> dict[str, Fraction]:
        """Return the true values of `weights` by name, in the order of the table."""
        return {name: self.unscale_weight(weights[index]) for name, index in self.weight_indices.items()}

    def round_value(self, value: Rational, scale: int = 1) -> Rational:
        """Round a value of the LMS rule, whose decimals grow at every step, as far as `tolerance` allows."""
        if not (self.rule.is_linear and self.tolerance):
            return value
        decimal_places = next(count for count in itertools.count() if self.tolerance * 10**count >= 1)
        return round(Fraction(value, scale), decimal_places) * scale

    def round_weights(self, weights: Weights) -> Weights:
        """Apply `round_value` to each of `weights`."""
        return tuple([self.round_value(weight, self.rule.weight_scale) for weight in weights])

    def _is_too_long(self, scaled: Rational) -> bool:
        """Return True for a weight that has diverged, or that needs too many digits."""
        numerator_bits, denominator_bits = map(int.bit_length, self.unscale_weight(scaled).as_integer_ratio())
        max_bits = _MAX_DENOMINATOR_BITS if self.tolerance else _MAX_WRITTEN_DENOMINATOR_BITS
        return denominator_bits > max_bits or numerator_bits - denominator_bits > _MAX_WEIGHT_BITS

    def list_conflicts(self, conventions: Conventions) -> list[Conflict]:
        """Return the conflicts that this problem has under `conventions`."""
        return list(
            find_conflicts(conventions, self.target.values, self.columns if "table" in self.ask else ())
        )

    @cached_property
    def reference(self) -> ReferenceTrace:
        state, rows, first_steps = start_training(self.rule), list[TraceRow](), dict[Hashable, int]()
        has_limit = self.rule.max_steps or self.rule.max_epochs
        while row := state.compute_next_row():
            rows.append(row)
            if not has_limit and first_steps.setdefault(state.key, state.step_count) < state.step_count:
                return ReferenceTrace(rows, state, has_stopped=False, cycle_start=first_steps[state.key])
            if self.rule.is_linear and any(map(self._is_too_long, state.weights)):
                return ReferenceTrace(rows, state, has_stopped=False, has_long_numbers=True)
            if state.step_count > self.max_steps or (len(rows) > MAX_ROWS and "table" in self.ask):
                return ReferenceTrace(rows, state, has_stopped=False)
        return ReferenceTrace(rows, state)

    @cached_property
    def other_rules(self) -> list[tuple[str, LearningRule]]:
        """The rules that differ from the question's in one setting, each with the name of that setting."""
        rules = []
        for setting, values in _CONVENTION_VALUES.items():
            own_value = getattr(self.conventions, setting)
            if setting == "order" and own_value not in values:
                continue
            for value in values:
                changes: dict[str, Any] = {setting: value}
                if setting == "normalise":
                    changes["at_zero"] = "mistake"
                other = replace(self.conventions, **changes)
                if value != own_value and not self.list_conflicts(other):
                    rules.append((setting, self._build_rule(other)))
        return rules
